"""Works out which declarations apply to each element: style sheets, `style` and the cascade.

Only the properties that can hide text or shape lines are kept.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from .. import limits
from .values import PANE_PIXELS, colour, pixels, words

Declarations = tuple[tuple[str, str, bool], ...]
"""Each is a property, its value and whether it is important. The last of a rank wins."""

_KEPT = re.compile(
    r"--.+|display|(?:content-|backface-)?visibility|opacity|color|font(?:-size)?"
    r"|background(?:-color|-image|-clip)?|(?:m(?:ax|in)-)?(?:height|width)|line-height"
    r"|overflow(?:-[xy])?|position|left|top|right|bottom|inset|margin(?:-left|-top)?"
    r"|text-(?:indent|shadow|fill-color|stroke)|clip(?:-path)?|transform|scale|translate|zoom"
    r"|filter|white-space|letter-spacing|padding(?:-top|-bottom)?"
)
_FONT_SIZE = re.compile(
    r"(?:^|\s)(0|[\d.]{1,12}(?:[a-z]{1,4}|%)|(?:x+-)?(?:small|large)|medium)[\s/]"
)
_NEEDS_A_PARSER = re.compile(r"[\\{}]|/\*|url\(|&")
_PSEUDO_ELEMENT = re.compile(r"::|:(?:before|after|first-l)")
# No pointer is over the page, and nothing in it has been clicked.
_PASSING_STATE = re.compile(r":(?:hover|active|focus[\w-]*|visited|target)\b")
_SIMPLE_SELECTOR = re.compile(r"(#)[\w-]+|(\.[\w-]+|\[[^\]]*+\]?|:(?!not|is|where)[\w-]+)|:?[\w-]+")
_KEYWORDS = {
    "display": re.compile(
        r"none|contents|(?:-\w+-)?(?:(?:inline|block|flex|grid|flow|root|list|item|ruby|box|table"
        r"|row|cell|column|header|footer|group|caption)[ -]?)+"
    ),
    "visibility": re.compile("visible|hidden|collapse"),
    "overflow": re.compile("(?:(?:visible|hidden|clip|scroll|auto) ?)+"),
    "position": re.compile("static|relative|absolute|fixed|sticky"),
    "font-size": re.compile("(?:x+-)?(?:small|large)(?:e?r)?|medium"),
}
_SIZE = re.compile(r"font-size|opacity|(?:m(?:ax|in)-)?(?:height|width)|left|top|text-indent")
_NESTING = 8


def inline(style: str) -> Declarations:
    """The declarations of a `style` attribute."""
    return _inline(style) if len(style) < 2000 else _inline.__wrapped__(style)


@lru_cache(maxsize=4096)
def _inline(style: str) -> Declarations:
    if _NEEDS_A_PARSER.search(style) or any(";" in s for s in re.split("[\"']", style)[1::2]):
        return _declarations(tinycss2.parse_blocks_contents(style[: limits.CSS_CHARACTERS], True))
    found: list[tuple[str, str, bool]] = []
    for declaration in style.lower().split(";"):
        name, _, value = declaration.partition(":")
        value, _, rank = value.partition("!")
        found += _longhands(name.strip(), value, rank.strip() == "important")
    return tuple(found)


def from_sheets(page: LexborHTMLParser, tags: int, warnings: list[str]) -> dict[int, Declarations]:
    """What the page's style sheets declare, by element, weakest first."""
    sheets = [
        sheet.text()
        for sheet in page.tags("style")
        if _media_applies(sheet.attributes.get("media") or "all")
    ]
    rules: list[tuple[tuple[int, int, int], str, Declarations]] = []
    room = limits.CSS_CHARACTERS
    for sheet in sheets:
        if room > 0:
            rules += _sheet(sheet[:room])
        room -= len(sheet)
    affordable = limits.CSS_MATCHES // max(tags, 1)
    if room < 0 or len(rules) > affordable:
        warnings.append("The style sheets were too large to apply in full: hidden text may show.")
    applied: dict[int, dict[tuple[str, bool], tuple[str, str, bool]]] = {}
    for _, selector, declarations in sorted(rules[:affordable], key=lambda rule: rule[0]):
        try:
            elements = page.css(selector)
        except (SelectolaxError, UnicodeError):
            continue
        keyed = {(entry[0], entry[2]): entry for entry in declarations[-100:]}
        for element in elements:
            applied.setdefault(element.mem_id, {}).update(keyed)
    return {element: tuple(entries.values()) for element, entries in applied.items()}


def cascade(declarations: Declarations) -> dict[str, str]:
    ordinary = {name: value for name, value, _ in declarations}
    return ordinary | {name: value for name, value, important in declarations if important}


@lru_cache(maxsize=32)
def _sheet(text: str) -> tuple[tuple[tuple[int, int, int], str, Declarations], ...]:
    rules = _rules(tinycss2.parse_stylesheet(text, True, True), "", 0)
    return tuple((_specificity(selector), selector, found) for selector, found in rules)


def _rules(nodes: Iterable[Any], parent: str, depth: int) -> Iterator[tuple[str, Declarations]]:
    for node in nodes:
        if node.type not in ("at-rule", "qualified-rule") or not node.content or depth > _NESTING:
            continue
        prelude = tinycss2.serialize(node.prelude).strip()
        if node.type == "at-rule":
            if _condition_holds(node.lower_at_keyword, prelude):
                inner = tinycss2.parse_blocks_contents(node.content, True, True)
                if parent and (found := _declarations(inner)):
                    yield parent, found
                yield from _rules(inner, parent, depth + 1)
            continue
        inner = tinycss2.parse_blocks_contents(node.content, True, True)
        found = _declarations(inner)
        selectors = [_within(parent, selector) for selector in _selectors(node.prelude)]
        selectors = [s for s in selectors if len(s) < 1000 and not _PSEUDO_ELEMENT.search(s)]
        selectors = [_PASSING_STATE.sub("[in-passing]", selector) for selector in selectors]
        if found:
            yield from ((selector, found) for selector in selectors)
        if selectors:
            yield from _rules(inner, f":is({','.join(selectors)})"[:1000], depth + 1)


def _selectors(prelude: list[Any]) -> Iterator[str]:
    start = 0
    for index, token in enumerate([*prelude, ","]):
        if token == ",":
            if selector := tinycss2.serialize(prelude[start:index]).strip():
                yield selector
            start = index + 1


def _within(parent: str, selector: str) -> str:
    if not parent:
        return selector
    return selector.replace("&", parent, 3) if "&" in selector else f"{parent} {selector}"


def _specificity(selector: str) -> tuple[int, int, int]:
    parts = [
        match
        for match in _SIMPLE_SELECTOR.finditer(selector)
        if match.lastindex or match[0][0] != ":"
    ]
    kinds = [match.lastindex for match in parts]
    return kinds.count(1), kinds.count(2), kinds.count(None)


def _condition_holds(keyword: str, condition: str) -> bool:
    if keyword == "media":
        return _media_applies(condition)
    return keyword == "layer" or (keyword == "supports" and not condition.startswith("not"))


def _media_applies(queries: str) -> bool:
    for query in queries.lower().split(","):
        terms = words(query)
        holds = all(_media_term(term) for term in terms if term not in ("not", "only", "and"))
        if holds != (terms[:1] == ["not"]):
            return True
    return False


def _media_term(term: str) -> bool:
    term = term.replace(" ", "").replace("device-", "")
    if match := re.fullmatch(r"\((?:(min|max)-(?:width|height):|width([<>])=?)(.+)\)", term):
        bound = pixels(match[3])
        lower = match[1] == "min" or match[2] == ">"
        return bound is not None and (bound <= PANE_PIXELS if lower else bound >= PANE_PIXELS)
    return term in ("all", "screen", "(prefers-color-scheme:light)", "(orientation:landscape)")


def _declarations(nodes: Iterable[Any]) -> Declarations:
    return tuple(
        longhand
        for node in nodes
        if node.type == "declaration"
        for longhand in _longhands(
            node.lower_name, tinycss2.serialize(node.value).lower(), node.important
        )
    )


def _is_valid(name: str, value: str) -> bool:
    """A browser skips a value that it does not know, and the one before it stays in force."""
    if "(" in value or value in ("inherit", "initial", "unset", "revert"):
        return True
    if name in _KEYWORDS and _KEYWORDS[name].fullmatch(value):
        return True
    if name.endswith("color"):
        return value == "currentcolor" or colour(value) is not None
    if _SIZE.fullmatch(name):
        return value in ("auto", "none") or value.endswith("content") or pixels(value) is not None
    return name not in _KEYWORDS


def _longhands(name: str, value: str, important: bool) -> list[tuple[str, str, bool]]:
    name = name.removeprefix("-webkit-").removeprefix("-moz-")
    if not _KEPT.fullmatch(name) or not (value := " ".join(value.split())[:400]):
        return []
    if not _is_valid(name, value):
        return []
    found = {name: value}
    if name == "font":
        size = _FONT_SIZE.search(value + " ")
        found = {"font-size": size[1]} if size else {}
    elif name == "background":
        colours = (word for word in words(value) if colour(word) or word.startswith("var("))
        unknown = re.search(r"url\(|gradient\(|image|(?:lab|lch|hwb|color|mix)\(", value)
        found = {
            "background-color": next(
                colours, "currentcolor" if "currentc" in value else "transparent"
            ),
            "background-image": value if unknown else "none",
        }
    elif name in ("margin", "inset", "padding") and (sides := words(value)):
        prefix = "" if name == "inset" else name + "-"
        left = sides[3] if len(sides) > 3 else sides[min(1, len(sides) - 1)]
        found = {prefix + "top": sides[0], prefix + "left": left}
        if name == "padding":
            found["padding-bottom"] = sides[2] if len(sides) > 2 else sides[0]
    return [(longhand, text, important) for longhand, text in found.items()]
