"""Finds where HTML becomes too tangled to parse. The standard's algorithm takes quadratic time
on deep nesting, and copies unclosed formatting tags into every later paragraph."""

import re
from collections import Counter

from .. import limits

_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-zA-Z][^\s/>]*+)[^>]*+>?", re.DOTALL)
_NEVER_NESTS = re.compile(
    "area|base|body|br|col|embed|head|hr|html|img|input|link|meta|wbr|p|li|dd|dt|option|tbody|table"
)
_FORMATTING = ("b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u")
# No page with fewer tags can do harm, and most mail has fewer.
_HARMLESS_TAGS = 1000


def parsable_length(html: str) -> int:
    if html.count("<") < _HARMLESS_TAGS:
        return len(html)
    # What is open in each table's current cell. The end of a cell closes all of it.
    cells: list[Counter[str]] = [Counter()]
    formatting: set[str] = set()
    depth = copies = 0
    for tag in _TAG.finditer(html):
        name, closes = (tag[2] or "br").lower(), bool(tag[1])
        if name == "table" and not closes:
            cells.append(Counter())
        elif name in ("table", "tr", "td", "th"):
            if len(cells) > 1:
                depth -= cells.pop().total()
                cells += [Counter()] * (name != "table")
        elif not _NEVER_NESTS.fullmatch(name) and (not closes or cells[-1][name]):
            step = -1 if closes else 1
            cells[-1][name] += step
            depth += step
            if name in _FORMATTING:
                formatting.add(tag[0])
        if name in ("p", "div", "li"):
            # Of identical tags, three are copied at most.
            unclosed = sum(cells[-1].get(key, 0) for key in _FORMATTING)
            copies += min(unclosed, 3 * len(formatting))
        if depth + len(cells) > limits.HTML_DEPTH or copies > limits.HTML_COPIES:
            return tag.start()
    return len(html)
