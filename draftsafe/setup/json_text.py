"""Reads and edits JSON as editors save it, with comments and trailing commas.

An edit splices text, so every character outside the member that it names stays as it was.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from draftsafe.setup.errors import Untouchable

_BLANK = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]+|//[^\r\n]*|/\*[^\r\n]*?\*/)*(?=[\r\n])")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_OWN_LINE = re.compile(r"(?:\r\n|\r|\n)([ \t]*)\Z")
_decode = json.JSONDecoder().raw_decode


@dataclass
class _Node:
    start: int
    end: int
    value: Any
    members: list["_Member"] = field(default_factory=list)


@dataclass
class _Member:
    name: str | None  # None in an array.
    start: int
    node: _Node
    comma: int | None


def read(text: str) -> dict[str, Any]:
    return dict(_parse(_or_empty_object(text)).value)


def put(text: str, path: Sequence[str], value: object) -> str:
    """Set the member at `path`, making the objects above it that are missing."""
    text = _or_empty_object(text)
    root = node = _parse(text)
    for depth, name in enumerate(path):
        if not (member := _member(node, name)):
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return _append(text, root, node, name, value)
        node = member.node
    return text[: node.start] + json.dumps(value, ensure_ascii=False) + text[node.end :]


def remove(text: str, path: Sequence[str]) -> str:
    """Take out the member at `path`, which must be there."""
    node = _parse(text)
    for name in path:
        parent, member = node, _member(node, name)
        assert member
        node = member.node
    assert member
    line = _OWN_LINE.search(text, 0, member.start)
    # Its line break goes with it, unless what follows would then join a comment above.
    alone = line and _REST_OF_LINE.match(
        text, node.end if member.comma is None else member.comma + 1
    )
    cuts = [(line.start() if line and alone else member.start, node.end)]
    commas = (it.comma for it in reversed(parent.members) if it.start <= member.start)
    if (comma := next((it for it in commas if it is not None), None)) is not None:
        cuts.append((comma, comma + 1))
    for start, end in sorted(cuts, reverse=True):
        text = text[:start] + text[end:]
    return text


def _or_empty_object(text: str) -> str:
    if _skip(text, 0) < len(text):
        return text
    newline = _newline(text)
    return text + (newline if text.strip() and text[-1] not in "\r\n" else "") + "{}" + newline


def _newline(text: str) -> str:
    return found[0] if (found := _LINE_BREAK.search(text)) else "\n"


def _indent(text: str, node: _Node) -> str | None:
    """That of its last member, if that begins a line."""
    line = _OWN_LINE.search(text, 0, node.members[-1].start) if node.members else None
    return line[1] if line else None


def _append(text: str, root: _Node, parent: _Node, name: str, value: object) -> str:
    last = parent.members[-1] if parent.members else None
    after = (
        parent.start + 1 if not last else last.node.end if last.comma is None else last.comma + 1
    )
    step, indent, newline = _indent(text, root) or "  ", _indent(text, parent), _newline(text)
    trailing = "," if last and last.comma is not None else ""
    if last and indent is None:  # All on one line, and so it stays.
        at, added = after, json.dumps({name: value}, ensure_ascii=False)[1:-1] + trailing
    else:
        opening = _LINE_BREAK.split(text[: parent.start])[-1]
        outer = opening[: len(opening) - len(opening.lstrip(" \t"))]
        indent = outer + step if indent is None else indent
        lines = f"{json.dumps(name)}: {json.dumps(value, indent=step, ensure_ascii=False)}"
        added = "".join(newline + indent + line for line in lines.split("\n")) + trailing
        if rest := _REST_OF_LINE.match(text, after):
            at = rest.end()  # A comment stays on the line that it speaks of.
        else:
            at, added = after, added + newline + outer
    comma = "," if last and last.comma is None else ""
    return text[:after] + comma + text[after:at] + added + text[at:]


def _member(node: _Node, name: str) -> _Member | None:
    found = [member for member in node.members if member.name == name]
    if len(found) > 1:
        raise Untouchable(f'it has "{name}" twice')
    return found[0] if found else None


def _skip(text: str, at: int) -> int:
    return blank.end() if (blank := _BLANK.match(text, at)) else at


def _parse(text: str) -> _Node:
    try:
        root = _parse_value(text, _skip(text, 0))
        if (end := _skip(text, root.end)) < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise Untouchable(f"it is not valid JSON ({error})") from None
    except (RecursionError, ValueError):
        raise Untouchable("it is nested too deeply, or holds too long a number") from None
    if not isinstance(root.value, dict):
        raise Untouchable("it does not hold a JSON object")
    return root


def _parse_value(text: str, start: int) -> _Node:
    if not (closer := {"{": "}", "[": "]"}.get(text[start : start + 1])):
        value, end = _decode(text, start)
        return _Node(start, end, value)
    members: list[_Member] = []
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        if members and members[-1].comma is None:
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
        name, inner = _parse_name(text, at) if closer == "}" else (None, at)
        node = _parse_value(text, inner)
        after = _skip(text, node.end)
        comma = after if text.startswith(",", after) else None
        members.append(_Member(name, at, node, comma))
        at = after if comma is None else _skip(text, comma + 1)
    if closer == "]":
        return _Node(start, at + 1, [member.node.value for member in members])
    return _Node(start, at + 1, {member.name: member.node.value for member in members}, members)


def _parse_name(text: str, at: int) -> tuple[str, int]:
    """A member's name, and where its value starts."""
    if not text.startswith('"', at):
        raise json.JSONDecodeError("Expecting a name in double quotes", text, at)
    name, end = _decode(text, at)
    if not text.startswith(":", colon := _skip(text, end)):
        raise json.JSONDecodeError("Expecting ':'", text, colon)
    return name, _skip(text, colon + 1)
