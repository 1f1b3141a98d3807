"""Bytes in, readable message out. Nothing here does I/O, and no input makes it raise."""

from .addresses import parse_addresses
from .headers import read_headers
from .message import read_message, read_part, read_parts
from .model import Address, Attachment, Headers, Message, Part

__all__ = [
    "Address",
    "Attachment",
    "Headers",
    "Message",
    "Part",
    "parse_addresses",
    "read_headers",
    "read_message",
    "read_part",
    "read_parts",
]
