"""Reads and edits TOML, with the same functions as `json_text`. Others' lines stay as they were."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from draftsafe.setup.errors import Untouchable


def read(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Untouchable(f"it is not valid TOML ({error})") from None


def put(text: str, path: Sequence[str], value: object) -> str:
    """Set the key at `path`. A new table goes at the end, and a dict within it is inline."""
    newline = "\r\n" if "\r\n" in text else "\n"
    *above, name = path
    if isinstance(value, dict) and len(above) == 1:
        lines = [
            f"[{'.'.join(path)}]",
            *(f"{k} = {_item(v).as_string()}" for k, v in value.items()),
        ]
        gap = "" if not text else newline if text.endswith("\n") else 2 * newline
        return text + gap + newline.join(lines) + newline
    document = _document(text)
    table: Any = document
    for step in above:
        table = table[step]
    item = _item(value)
    item.trivia.trail = newline
    table[name] = item
    return document.as_string()


def remove(text: str, path: Sequence[str]) -> str:
    """Take out the tables at and below `path`, or else the key. Comment lines stay."""
    names = r"\s*\.\s*".join(f"""["']?{re.escape(name)}["']?""" for name in path)
    header = re.compile(rf"\s*\[\s*{names}\s*[].]")
    kept: list[str] = []
    inside = found = False
    for line in re.findall(r".*\n|.+", text):
        if line.lstrip().startswith("["):
            inside = bool(header.match(line))
            found |= inside
            if inside and kept and not kept[-1].strip():
                kept.pop()
        if not inside or line.lstrip()[:1] in ("", "#"):
            kept.append(line)
    if found:
        return "".join(kept)
    document = _document(text)
    table: Any = document
    for step in path[:-1]:
        table = table[step]
    del table[path[-1]]
    return document.as_string()


def _item(value: object) -> tomlkit.items.Item:
    if not isinstance(value, dict):
        item: tomlkit.items.Item = tomlkit.item(value)
        return item
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _document(text: str) -> tomlkit.TOMLDocument:
    try:
        if (document := tomlkit.parse(text)).as_string() == text:
            return document
    except TOMLKitError:
        pass
    raise Untouchable("editing it would move other lines")
