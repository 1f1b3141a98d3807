"""The mailbox as the server knows it: lasting message IDs, the search index, and live reading."""

from draftsafe.index.mailbox import Mailbox

__all__ = ["Mailbox"]
