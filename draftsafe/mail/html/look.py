"""Decides whether a person can see an element's text. Whatever is not understood counts as seen.

Some ways of hiding take a whole subtree with them. Others (size, colour, `visibility`) are
inherited and can be undone further in, as newsletters do all the time with `font-size: 0`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from .css import Declarations, cascade
from .values import (
    BLACK,
    FONT_PIXELS,
    PANE_PIXELS,
    WHITE,
    Colour,
    colour,
    legible,
    over,
    pixels,
    words,
)

SMALLEST_FONT_PIXELS = 3.5
FAINTEST = 0.07
# Layouts pull things a little way out of their boxes; this far is out of the pane.
OFF_PANE_PIXELS = 500
# A long message scrolls, so only a move this far down hides anything.
FAR_BELOW_PIXELS = 9000

_FONT_SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24}
_FONT_SIZES |= {"xx-large": 32, "xxx-large": 48, "initial": 16}
_VARIABLE = re.compile(r"var\(\s?(--[\w-]+)\s?(?:,\s?((?:[^()]|\([^()]*+\))*+))?\)")
_FUNCTION = re.compile(r"([a-z3]{1,12})\(([^()]*)\)")
_VARIABLES = 200


class Look(NamedTuple):
    """What an element passes on to its children."""

    seen: bool = True
    """The conclusion, for text directly inside the element."""
    gone: bool = False
    invisible: bool = False
    font: float = FONT_PIXELS
    scale: float = 1
    opacity: float = 1
    ink: Colour | None = BLACK
    paper: Colour | None = WHITE
    """None over a picture."""
    outlined: bool = False
    indent: float = 0
    spacing: float = 0
    white_space: str = "normal"
    variables: tuple[tuple[str, str], ...] = ()


@lru_cache(maxsize=4096)
def look_of(parent: Look, declarations: Declarations, display: str) -> tuple[Look, str]:
    """An element's look and its `display`, given the one that its tag has by default."""
    style, variables = _resolved(cascade(declarations), parent.variables)
    display = style.get("display", display)
    font = _font(style.get("font-size", ""), parent.font)
    scale = parent.scale * _scale(style)
    opacity = parent.opacity * _opacity(style)
    ink = _ink(style.get("text-fill-color") or style.get("color", "inherit"), parent.ink)
    paper = _paper(style, ink, parent.paper)
    gone = (
        parent.gone
        or display == "none"
        or style.get("content-visibility") == "hidden"
        or opacity < FAINTEST
        or _collapsed(style, display, font)
        or _clipped(style, font)
        or _off_pane(style, font)
    )
    visibility = style.get("visibility", "")
    invisible = visibility in ("hidden", "collapse") or (
        parent.invisible and visibility not in ("visible", "initial")
    )
    outlined = parent.outlined or _outlined(style, paper)
    indent = pixels(style.get("text-indent", ""), font) if display != "inline" else None
    indent = parent.indent if indent is None else indent
    spacing = pixels(style.get("letter-spacing", "").replace("normal", "0"), font)
    spacing = parent.spacing if spacing is None else spacing
    coloured = ink is None or (
        ink[3] >= FAINTEST if paper is None else legible((*ink[:3], ink[3] * opacity), paper)
    )
    seen = (
        not (gone or invisible)
        and font * scale >= SMALLEST_FONT_PIXELS
        and (coloured or outlined)
        and -OFF_PANE_PIXELS < indent < PANE_PIXELS
        and spacing > -0.45 * font
    )
    white_space = style.get("white-space", parent.white_space)
    inherited = (font, scale, opacity, ink, paper, outlined, indent, spacing, white_space)
    return Look(seen, gone, invisible, *inherited, variables), display


def _resolved(
    style: dict[str, str], inherited: tuple[tuple[str, str], ...]
) -> tuple[dict[str, str], tuple[tuple[str, str], ...]]:
    variables = dict(inherited) | {k: v for k, v in style.items() if k.startswith("--")}
    for name, value in style.items():
        for _ in range(4):
            if "var(" in value:
                value = _VARIABLE.sub(lambda m: variables.get(m[1]) or m[2] or "?", value)[:400]
        style[name] = value
    return style, tuple(variables.items())[-_VARIABLES:]


def _font(value: str, inherited: float) -> float:
    size = _FONT_SIZES.get(value) or pixels(value, inherited, inherited)
    if size is None and "(" in value:
        return FONT_PIXELS
    return inherited if size is None or size < 0 else min(size, PANE_PIXELS)


def _ink(value: str, inherited: Colour | None) -> Colour | None:
    if value in ("initial", "revert"):
        return BLACK
    return colour(value) or (None if "(" in value else inherited)


def _paper(style: dict[str, str], ink: Colour | None, below: Colour | None) -> Colour | None:
    if style.get("background-image", "none") != "none":
        return None
    value = style.get("background-color", "transparent")
    paint = ink if value == "currentcolor" else colour(value)
    if paint is None:
        return None if "(" in value else below
    return paint if paint[3] == 1 else below and over(paint, below)


def _outlined(style: dict[str, str], paper: Colour | None) -> bool:
    """Letters can be drawn by a shadow, a stroke or a background cut to their shape."""
    drawn = words(f"{style.get('text-shadow', '')} {style.get('text-stroke', '')}")
    return style.get("background-clip") == "text" or any(
        (paint := colour(word)) and (paper is None or legible(paint, paper)) for word in drawn
    )


def _functions(value: str) -> list[tuple[str, list[str]]]:
    return [(name, words(arguments)) for name, arguments in _FUNCTION.findall(value)]


def _opacity(style: dict[str, str]) -> float:
    values = [style.get("opacity", "1")]
    for name, arguments in _functions(style.get("filter", "")):
        if name == "opacity":
            values += arguments
        elif name == "blur" and arguments and (pixels(arguments[0]) or 0) >= 8:
            return 0
    return min([1.0, *(v for value in values if (v := pixels(value, whole=1)) is not None)])


def _scale(style: dict[str, str]) -> float:
    factors = words(style.get("scale", ""))[:2]
    if pixels(zoom := style.get("zoom", "")):  # A zoom of 0 means 1.
        factors.append(zoom)
    for name, arguments in _functions(style.get("transform", "")):
        if name in ("scale", "scalex", "scaley", "scale3d"):
            factors += arguments[:2]
        elif name == "matrix" and len(arguments) == 6:
            a, b, c, d = (pixels(argument) or 0 for argument in arguments[:4])
            factors.append(f"{abs(a * d - b * c) ** 0.5:.3f}")
        elif name in ("rotatex", "rotatey") and arguments in (["90deg"], ["-90deg"], ["270deg"]):
            return 0
    sizes = (abs(size) for factor in factors if (size := pixels(factor, whole=1)) is not None)
    return min(sizes, default=1)


def _collapsed(style: dict[str, str], display: str, em: float) -> bool:
    """Whether the box has no room, and shows nothing that overflows it."""

    def closed(axis: str) -> bool:
        sizes = (pixels(style.get(name, ""), em) for name in (axis, "max-" + axis))
        size = min((size for size in sizes if size is not None and size >= 0), default=PANE_PIXELS)
        return max(size, pixels(style.get("min-" + axis, ""), em) or 0) <= 2

    overflow = " ".join(style.get(name, "") for name in ("overflow", "overflow-x", "overflow-y"))
    if not re.search("hidden|clip|auto|scroll", overflow):
        return False
    # Sizes do nothing to a span, and a table's cells grow to fit their text.
    if (display == "inline" or display.startswith("table")) and not _lifted(style):
        return False
    padded = any((pixels(style.get("padding-" + side, "")) or 0) > 8 for side in ("top", "bottom"))
    flat = closed("height") or (pixels(style.get("line-height", "")) == 0 and "height" not in style)
    return closed("width") or (flat and not padded)


def _lifted(style: dict[str, str]) -> bool:
    return style.get("position") in ("absolute", "fixed")


def _clipped(style: dict[str, str], em: float) -> bool:
    shapes = style.get("clip-path", "") + (style.get("clip", "") if _lifted(style) else "")
    for name, arguments in _functions(shapes):
        sizes = [size for argument in arguments if (size := pixels(argument, em)) is not None]
        if name == "rect" and len(sizes) == 4:
            return sizes[2] - sizes[0] <= 2 or sizes[1] - sizes[3] <= 2
        if name == "inset" and sizes:
            top, right, bottom, left = (sizes * 4)[:4] if len(sizes) != 3 else (*sizes, sizes[1])
            return max(top + bottom, left + right) >= PANE_PIXELS
        if name in ("circle", "ellipse") and arguments:
            return pixels(arguments[0]) == 0
        if name == "polygon":
            return 1 in (len(set(sizes[::2])), len(set(sizes[1::2])))
    return False


def _off_pane(style: dict[str, str], em: float) -> bool:
    def offset(value: str) -> float:
        # A percentage is of a box whose size is not known here, so it counts for less.
        return pixels(value, em, whole=OFF_PANE_PIXELS / 2) or 0

    across, down = (offset(style.get(name, "")) for name in ("margin-left", "margin-top"))
    if style.get("position") in ("absolute", "fixed", "relative"):
        across += offset(style.get("left", "")) or -offset(style.get("right", ""))
        down += offset(style.get("top", "")) or -offset(style.get("bottom", ""))
    moves = [
        *_functions(style.get("transform", "")),
        ("translate", words(style.get("translate", ""))),
    ]
    for name, arguments in moves:
        if name.startswith("translate"):
            x, y, *_ = [*["0"] * (name == "translatey"), *arguments, "0", "0"]
            across, down = across + offset(x), down + offset(y)
    return not (
        -OFF_PANE_PIXELS < across < 2 * PANE_PIXELS and -OFF_PANE_PIXELS < down < FAR_BELOW_PIXELS
    )
