"""What a format's reader yields: text as it is found, so that a later failure loses none of it."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Unread:
    """A warning that names what could not be read."""

    reason: str


Pieces = Iterator[str | Unread]

PROTECTED = Unread("The document is encrypted with a password, so its text cannot be read.")
HIDDEN = Unread("Text that the document hides was left out.")
UNSUPPORTED = Unread("Draftsafe cannot draw text from this kind of file.")
