"""Reads address lists as people and programs really write them. A display name never becomes the
address, whatever it holds, when a real one stands beside it."""

import re

from .characters import one_line
from .fields import decode_words
from .model import Address

# `email.utils.getaddresses` answers a whole list with nothing when one entry is malformed.
_TOKEN = re.compile(
    r"""(?P<word>=\?[^?\s]{1,40}\?[bBqQ]\?[^?]*+\?=)
      | (?<!\\)"(?P<quoted>(?:[^"\\]|\\.)*+)"(?!@)
      | <(?P<angle>[^<>]*+)>?
      | \((?P<comment>(?:[^()]|\([^()]*+\))*+)\)
      | (?P<mark>[,;:])
      | (?P<atom>"[^"]*+"@[^\s,;<>()]++|[^\s,;:<>()"]++)""",
    re.VERBOSE,
)


def parse_addresses(text: str) -> tuple[Address, ...]:
    """The mailboxes in a header's value; a group gives its members."""
    found: list[Address] = []
    words: list[str] = []
    bare = angle = comment = ""

    def finish() -> None:
        nonlocal bare, angle, comment
        name = " ".join(word for word in words if angle or word != bare) or comment
        name = one_line(decode_words(name)).strip("'\" ")
        address = one_line(angle or bare).strip("' ").lower().removeprefix("mailto:")
        if not address and (inner := re.fullmatch(r"([^<>]*)<([^<>\s@]+@[^<>\s]+)>", name)):
            # The whole mailbox was put in one encoded word.
            name, address = inner[1].strip("'\" "), inner[2].lower()
        if name or address:
            found.append(Address(name, address))
        words.clear()
        bare = angle = comment = ""

    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        value = token[kind]
        if kind == "angle":
            if angle:
                finish()
            angle = value.strip()
        elif kind == "comment":
            if words and not (bare or angle):
                words.append(token[0])
            else:
                comment = value
        elif kind != "mark":
            if kind == "atom" and "@" in value:
                bare = value
            words.append(re.sub(r"\\(.)", r"\1", value) if kind == "quoted" else value)
        elif angle or bare:
            finish()
        elif value == ":":
            words.clear()
        elif words:
            # `Doe, Jane <jane@example.test>` is one person.
            words.append(words.pop()[:200] + ",")
    finish()
    return tuple(found)
