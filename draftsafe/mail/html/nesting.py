"""Finds where HTML becomes too tangled to parse. The standard's algorithm takes quadratic time
on deep nesting, and copies unclosed formatting tags into every later paragraph."""

# ruff: noqa: SIM905 (lists of tags read better as words)

import re
from collections import Counter

from .. import limits

_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-zA-Z][^\s/>]*+)[^>]*+>?", re.DOTALL)
_NEVER_NEST = frozenset(
    "area base body br col embed head hr html img input link meta wbr "
    "p li dd dt option td th tr tbody".split()
)
_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())
# No page with fewer tags can do harm, and most mail has fewer.
_HARMLESS_TAGS = 1000
_COPIES = 1_000_000


def parsable_length(html: str) -> int:
    if html.count("<") < _HARMLESS_TAGS:
        return len(html)
    unclosed: Counter[str] = Counter()
    # A table cell closes the formatting that was left open in it.
    before_cell: Counter[str] = Counter()
    depth = formatting = copies = 0
    for tag in _TAG.finditer(html):
        name = (tag[2] or "br").lower()
        if name in ("p", "div", "li"):
            copies += formatting
        if name == "td" and not tag[1]:
            before_cell = Counter({key: unclosed[key] for key in _FORMATTING} if formatting else {})
        elif name == "td" and formatting:
            for key in _FORMATTING:
                closed = max(unclosed[key] - before_cell[key], 0)
                unclosed[key] -= closed
                depth, formatting = depth - closed, formatting - closed
        elif name not in _NEVER_NEST and (not tag[1] or unclosed[name]):
            step = -1 if tag[1] else 1
            unclosed[name] += step
            depth += step
            formatting += step * (name in _FORMATTING)
        if depth > limits.HTML_DEPTH or copies > _COPIES:
            return tag.start()
    return len(html)
