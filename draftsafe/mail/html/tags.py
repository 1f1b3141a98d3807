"""What HTML's tags and attributes mean before any style sheet has its say."""

# ruff: noqa: SIM905 (lists of tags read better as words)

import re
from collections.abc import Mapping

from .css import Declarations
from .values import colour, pixels

Attributes = Mapping[str, str | None]

# Never text of the page, and no sign of hiding.
NOT_CONTENT = frozenset("head style script title meta link base xml rp".split())
PARAGRAPHS = frozenset("p h1 h2 h3 h4 h5 h6 pre dl hr".split())
DISPLAY = {
    **dict.fromkeys(PARAGRAPHS, "block"),
    **dict.fromkeys(
        "address article aside blockquote body caption center dd details dialog div dt fieldset "
        "figcaption figure footer form header html legend li main menu nav ol option section "
        "summary ul".split(),
        "block",
    ),
    **dict.fromkeys(("button", "img", "select", "textarea", "svg"), "inline-block"),
    "table": "table",
    "tr": "table-row",
    "td": "table-cell",
    "th": "table-cell",
}
_NOT_SHOWN = frozenset(
    "audio datalist defs desc iframe metadata noembed noframes symbol template video".split()
)
_SVG_STYLES = ("display", "visibility", "opacity", "font-size")
_PREVIEW_NAME = re.compile("pre-?header|preview|teaser", re.IGNORECASE)
_BARRED = re.compile("border-left:[^;]{0,60}solid", re.IGNORECASE)
_QUOTE_CLASS = re.compile(r"yahoo_quoted|protonmail_quote|zmail_extra\b|tutanota_quote")


def implied(tag: str, attributes: Attributes, quirks: bool) -> Declarations:
    found: dict[str, str | None] = {}
    if (
        tag in _NOT_SHOWN
        or "hidden" in attributes
        or (tag == "dialog" and "open" not in attributes)
    ):
        found["display"] = "none"
    elif tag == "a" and "href" in attributes:
        found["color"] = "#00e"
    elif tag == "font":
        found["color"] = attributes.get("color")
        found["font-size"] = "medium" if attributes.get("size") else None
    elif tag in ("pre", "textarea", "xmp"):
        found["white-space"] = "pre"
    elif tag in ("table", "tr", "td", "th", "tbody", "thead", "tfoot", "body"):
        found["background-color"] = paint = attributes.get("bgcolor")
        # Browsers make some colour out of any `bgcolor`, so a misspelt one is an unknown picture.
        misspelt = paint if paint and not colour(paint.strip().lower()) else None
        found["background-image"] = attributes.get("background") or misspelt
        found["color"] = attributes.get("text") if tag == "body" else None
        found["font-size"] = "medium" if quirks and tag == "table" else None
    elif tag in ("svg", "g", "text", "tspan"):
        found = {name: attributes.get(name) for name in _SVG_STYLES}
        found["color"] = (attributes.get("fill") or "").replace("none", "transparent")
    elif tag in ("mark", "button"):
        found = {"color": "black", "background-color": "silver"}
    return tuple((name, value.strip().lower(), False) for name, value in found.items() if value)


def is_citation(tag: str, attributes: Attributes) -> bool:
    """Whether a mail program marked this as another message's text, not just as indented."""
    names = attributes.get("class") or ""
    if tag == "blockquote" and (
        attributes.get("type") == "cite"
        or "gmail_quote" in names
        or _BARRED.search(attributes.get("style") or "")
    ):
        return True
    return bool(names and _QUOTE_CLASS.search(names))


def is_preview(attributes: Attributes) -> bool:
    return bool(_PREVIEW_NAME.search(f"{attributes.get('class')} {attributes.get('id')}"))


def is_speck(attributes: Attributes, style: Mapping[str, str]) -> bool:
    """Whether a picture is too small to show its alternative text."""
    sizes = (style.get(axis) or attributes.get(axis) or "" for axis in ("width", "height"))
    return any((size := pixels(value)) is not None and size <= 4 for value in sizes)
