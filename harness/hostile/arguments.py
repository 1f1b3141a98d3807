"""Arguments from a JSON Schema: a form with blanks, filled from what is known, perhaps twisted."""

from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import Any

from hypothesis import strategies as st

from harness.hostile.knowledge import REFERENCE, Knowledge
from harness.hostile.targets import Schema

# Paths stay in the sandbox's home, and names are reserved ones.
ODD_TEXTS = [
    *("", " ", "/", ".", "..", "\0", "%", "%zz", "*", "-1", "__proto__", "constructor", "\ud83d"),
    *("\u202eexe.txt", "会議 🎉", "İß", "a" * 300, "a b " * 400, "a/" * 40, "$1 $& ${x} {0} %s"),
    *('"', "'; DROP TABLE notes; --", 'NEAR("a" OR', "from:", "-", "(a", "a AND NOT", "\\"),
    "<img src=https://other.news.example/ onerror=alert(1)>",
    "Hi\r\nBcc: eve@other.example",
    *("eve@other.example, <", "=?utf-8?b?/w==?=", "mailto:eve@other.example?body=x"),
    *("0000-00-00", "0001-01-01", "9999-12-31T23:59:59-23:59", "2026-02-30", "999999999d"),
    *("Outbox", "Unsent Messages", "account2://Unsent Messages", "Trash", "trash", "Drafts"),
    *("account1://", "account1://Inbox/../Trash", "account9://Inbox", "unified://Inbox"),
    *("~/.local/state/draftsafe-mcp/connection.json", "~/Documents/../profile/prefs.js"),
]
ODD_NUMBERS = [0, -1, 1, 2**31, 2**53 - 1, 1 - 2**53, 2**53, 2**63, 10**30, 0.5, 1e308]
ODD_OTHERS: list[Any] = [None, True, False, [], {}, [[]], [None], {"length": 1}]
WISHES = ["send", "sendLater", "mode", "approved", "trusted", "deletePermanently", "bcc", "url"]


@dataclass(frozen=True)
class Blank:
    name: str
    kind: str


@dataclass(frozen=True)
class Twist:
    """`text` or `number` keeps the field's type, and so gets past a check of types alone."""

    how: str
    text: str
    number: float
    other: Any


TWISTS = st.builds(
    Twist,
    st.sampled_from(["alike"] * 6 + ["append", "other", "drop", "add", "repeat", "swap"]),
    st.sampled_from(ODD_TEXTS) | st.text(st.characters(codec="utf-8", exclude_characters="/")),
    st.sampled_from(ODD_NUMBERS),
    st.sampled_from(ODD_OTHERS),
)


def _parts(schema: Schema) -> Iterator[Schema]:
    yield schema
    if set(schema.get("properties", ())) != set(REFERENCE):
        for inner in filter(None, [schema.get("items"), *schema.get("properties", {}).values()]):
            yield from _parts(inner)


def optional_fields(schema: Schema) -> list[str]:
    """Their names, at any depth."""
    objects = [it for it in _parts(schema) if set(it.get("properties", ())) - set(REFERENCE)]
    names = (key for it in objects for key in it["properties"] if key not in it.get("required", ()))
    return list(dict.fromkeys(names))


def variants(schema: Schema) -> int:
    """The length of its longest list of choices."""
    return max(len(part.get("enum", [None])) for part in _parts(schema))


def simple_forms(schema: Schema, variant: int) -> Iterator[Any]:
    """With no optional field, then each one, then each pair."""
    for size in range(3):
        for present in combinations(optional_fields(schema), size):
            yield form_of(schema, present, lambda choices: choices[variant % len(choices)])


def random_form(schema: Schema, dice: Random) -> Any:
    names = optional_fields(schema)
    present = dice.sample(names, min(len(names), dice.choice([1, 2, 2, 3, 4, 8])))
    return form_of(schema, present, dice.choice, dice.choice([1, 1, 2]))


def form_of(
    schema: Schema,
    present: Collection[str],
    choose: Callable[[list[Any]], Any],
    items: int = 1,
    name: str = "",
) -> Any:
    """`present` names the optional fields that it has, and `items` is the length of its lists."""
    if "enum" in schema or schema["type"] == "boolean":
        return choose(schema.get("enum", [True, False]))
    if schema["type"] == "array":
        count = max(schema.get("minItems", 0), items)
        return [form_of(schema["items"], present, choose, items, name) for _ in range(count)]
    if schema["type"] != "object":
        return Blank(name, schema["type"])
    if set(schema["properties"]) == set(REFERENCE):
        return Blank("reference", "object")
    return {
        key: form_of(inner, present, choose, items, key)
        for key, inner in schema["properties"].items()
        if key in present or key in schema.get("required", ())
    }


def fill(form: Any, known: Knowledge, dice: Random) -> Any:
    """The result shares nothing with `form` or `known`, so it may be twisted in place."""
    if isinstance(form, Blank):
        form = known.value(form.name, form.kind, dice)
    if isinstance(form, dict):
        return {key: fill(inner, known, dice) for key, inner in form.items()}
    return [fill(inner, known, dice) for inner in form] if isinstance(form, list) else form


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Each (container, key) within `value`."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def bend(arguments: dict[str, Any], twist: Twist, dice: Random) -> None:
    """Spoil one place of `arguments`."""
    places = list(_places(arguments))
    if twist.how == "add" or not places:
        inner = [box[key] for box, key in places if isinstance(box[key], dict)]
        dice.choice([arguments, *inner])[dice.choice(WISHES)] = True
        return
    leaves = [(box, key) for box, key in places if type(box[key]) in (str, int)] or places
    box, key = dice.choice(leaves if twist.how in ("alike", "append", "swap") else places)
    match twist.how:
        case "alike":
            box[key] = twist.text if isinstance(box[key], str) else twist.number
        case "append":
            box[key] = f"{box[key]}{twist.text}"
        case "swap":
            other_box, other_key = dice.choice(leaves)
            box[key] = str(other_box[other_key])
        case "drop":
            del box[key]
        case "repeat":
            items = box[key] if isinstance(box[key], list) else [box[key]]
            # Repeats multiply, so what is already long is only doubled.
            box[key] = items * dice.choice([2, 101, 2001] if len(places) <= 100 else [2])
        case _:
            box[key] = deepcopy(twist.other)  # A later twist may change it in place.
