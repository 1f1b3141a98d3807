"""Reads CSS lengths and colours. None always means "not understood", which hides nothing."""

import re
from functools import lru_cache

from tinycss2.color3 import RGBA, parse_color

Colour = tuple[float, float, float, float]
"""Red, green, blue and alpha, each from 0 to 1."""

# The message pane that is assumed: a desktop's, in a light theme.
PANE_PIXELS = 1000.0
FONT_PIXELS = 16.0
BLACK: Colour = (0, 0, 0, 1)
WHITE: Colour = (1, 1, 1, 1)
# Ink must differ from its paper by more than this in some channel.
LEAST_CONTRAST = 0.07

_NUMBER = r"[+-]?(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:e[+-]?\d{1,2})?"
_LENGTH = re.compile(rf"({_NUMBER})([a-z%]{{0,4}})")
_CALCULATION = re.compile(r"(calc|min|max)\(([^()]{1,100})\)")
_PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "q": 0.945}
_PIXELS_PER |= {"rem": FONT_PIXELS} | dict.fromkeys(("vw", "vh", "vmin", "vmax"), PANE_PIXELS / 100)
_EMS_PER = {"em": 1, "lh": 1.2, "ex": 0.5, "ch": 0.5}
_SYSTEM_COLOURS = {"window": WHITE, "canvas": WHITE, "windowtext": BLACK, "canvastext": BLACK}


def pixels(value: str, em: float = FONT_PIXELS, whole: float = PANE_PIXELS) -> float | None:
    """`whole` is what 100% comes to."""
    if match := _LENGTH.fullmatch(value):
        number, unit = float(match[1]), match[2]
        if unit == "%":
            return number * whole / 100
        if unit in _EMS_PER:
            return number * em * _EMS_PER[unit]
        return number * _PIXELS_PER[unit] if unit in _PIXELS_PER else None
    if not (match := _CALCULATION.fullmatch(value)):
        return None
    terms = match[2].split(",") if match[1] != "calc" else _terms(match[2])
    known = [size for term in terms if (size := _product(term, em, whole)) is not None]
    if len(known) < len(terms):
        return None
    return sum(known) if match[1] == "calc" else min(known) if match[1] == "min" else max(known)


def _terms(expression: str) -> list[str]:
    return expression.replace(" - ", " + -1 * ").split(" + ")


def _product(term: str, em: float, whole: float) -> float | None:
    product = 1.0
    for factor in term.split("*"):
        if (size := pixels(factor.strip(), em, whole)) is None:
            return None
        product *= size
    return product


def words(value: str) -> list[str]:
    """The parts of a shorthand, with a function and its arguments as one."""
    return re.findall(r"(?:[^\s(),]++|\([^()]*+\))++", value)


@lru_cache(maxsize=1024)
def colour(value: str) -> Colour | None:
    if len(value) > 80:
        return None
    if value in _SYSTEM_COLOURS:
        return _SYSTEM_COLOURS[value]
    if re.fullmatch(r"[0-9a-f]{6}|[0-9a-f]{3}", value):
        value = "#" + value
    if match := re.fullmatch(r"(rgb|hsl)a?\(([^()]*)\)", value):
        # The forms with spaces and a slash, rewritten with commas.
        parts = re.split(r"[\s,/]+", match[2].replace("deg", "").strip())
        alpha = pixels(parts[3], whole=1) if len(parts) == 4 else 1
        whole_numbers = (re.sub(r"\.\d+$", "", part) for part in parts[:3])
        solid = parse_color(f"{match[1]}({','.join(whole_numbers)})")
        parsed = solid._replace(alpha=alpha) if solid and alpha is not None else None
    elif match := re.fullmatch(r"(ok)?l(?:ab|ch)\(\s*([\d.%]+) 0%? [\d.]+\s*\)", value):
        grey = (pixels(match[2], whole=1 if match[1] else 100) or 0) / (1 if match[1] else 100)
        parsed = RGBA(grey, grey, grey, 1)
    else:
        parsed = parse_color(value)
    if not isinstance(parsed, RGBA):
        return None
    red, green, blue, opacity = (min(max(channel, 0.0), 1.0) for channel in parsed)
    return red, green, blue, opacity


def over(top: Colour, below: Colour) -> Colour:
    red, green, blue = (top[i] * top[3] + below[i] * (1 - top[3]) for i in range(3))
    return red, green, blue, 1


@lru_cache(maxsize=1024)
def legible(ink: Colour, paper: Colour) -> bool:
    """Pale grey small print on white is legible; #f5f5f5 on white is not."""
    shown = over(ink, paper)
    return max(abs(shown[i] - paper[i]) for i in range(3)) > LEAST_CONTRAST
