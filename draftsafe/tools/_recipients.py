"""Reads the recipients that an agent wrote. Unlike the reader of received mail this never guesses:
what is not plainly a mailbox is refused, since a wrong guess would address the wrong person."""

import re

_ATOM = r"""[^\s()<>\[\]:;@\\,."]+"""
_LABEL = r"[^\W_](?:[^\s()<>\[\]:;@\\,.\"/_]*[^\W_])?"
_ADDRESS = rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})+"
_MAILBOX = re.compile(
    rf"""\s*(?:(?:"(?P<quoted>(?:[^"\\]|\\.)*)"\s*|(?P<name>[^<>@;]*))<(?P<angle>{_ADDRESS})>
             |(?P<bare>{_ADDRESS}))
         \s*(?:[,;]\s*|\Z)""",
    re.VERBOSE,
)


def read_recipients(text: str) -> list[dict[str, str]]:
    """One, or several with commas between. Raises ValueError."""
    found: list[dict[str, str]] = []
    at = 0
    while at < len(text) or not found:
        match = _MAILBOX.match(text, at)
        address = match and (match["angle"] or match["bare"])
        if not match or not address or not address.isprintable():
            raise ValueError(
                f"{text!r} is not a valid address. Write jane@example.org or "
                "Jane Doe <jane@example.org>"
            )
        name = re.sub(r"\\(.)", r"\1", match["quoted"] or "") or match["name"] or ""
        found.append({"name": name.strip(), "address": address})
        at = match.end()
    return found
