"""Opens the wrappers that hold a message's real content: S/MIME's opaque signature, Outlook's
`winmail.dat` and uuencoded files. Their libraries raise anything at all on corrupt input."""

import logging
import re
import struct
from dataclasses import dataclass
from typing import Any

from . import limits
from .charsets import decode
from .mime import from_uuencode

TNEF_SIGNATURE = b"\x78\x9f\x3e\x22"
# The library copies the rest of the file for each record in it.
_TNEF_COPIED_BYTES = 4 * 2**30
_UUENCODED = re.compile(
    rb"^begin [0-7]{3,4} ([^\r\n]{1,255})\r?\n((?:[ -`]{0,90}\r?\n)++)end\r?$", re.MULTILINE
)

# Its warnings quote the mail.
logging.getLogger("tnefparse").disabled = True


@dataclass(frozen=True, slots=True)
class Winmail:
    text: str
    html: str
    files: list[tuple[str, bytes]]


def open_smime(data: bytes) -> tuple[bytes | None, bool]:
    """The content that was signed, if there is any, and whether it is encrypted instead."""
    from asn1crypto.cms import ContentInfo

    try:
        envelope = ContentInfo.load(data)
        kind = envelope["content_type"].native
        if kind != "signed_data":
            return None, "enveloped" in kind or "encrypted" in kind
        content = envelope["content"]["encap_content_info"]["content"].native
    except Exception:
        return None, False
    return content if isinstance(content, bytes) else None, False


def open_winmail(data: bytes) -> Winmail | None:
    from tnefparse import TNEF

    if _records(data) * len(data) > _TNEF_COPIED_BYTES:
        return None
    try:
        tnef = TNEF(data, do_checksum=False)
        html, text = (_text(body, tnef.codepage) for body in (tnef.htmlbody, tnef.body))
        if not (html or text) and len(tnef._rtfbody or b"") < limits.BODY_BYTES // 8:
            text = rtf_text(tnef.rtfbody or b"")
        files = [(_file_name(file, tnef.codepage), bytes(file.data)) for file in tnef.attachments]
    except Exception:
        return None
    return Winmail(text, html, files)


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    text: str = rtf_to_text(decode(data.rstrip(b"\0")), errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes an emoji as its two surrogates.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def take_uuencoded(text: bytes) -> tuple[bytes, list[tuple[str, bytes]]]:
    """The text without the files in it, and each file's name and content."""
    files = [(decode(name), from_uuencode(lines)) for name, lines in _UUENCODED.findall(text)]
    return _UUENCODED.sub(b"", text), files


def _records(data: bytes) -> int:
    count, offset = 0, 6
    while offset + 9 <= len(data):
        count, offset = count + 1, offset + 11 + struct.unpack_from("<I", data, offset + 5)[0]
    return count


def _text(value: object, charset: str | None) -> str:
    text = decode(value, charset) if isinstance(value, bytes) else value
    return text.rstrip("\0") if isinstance(text, str) else ""


def _file_name(file: Any, charset: str | None) -> str:
    try:
        return _text(file.long_filename(), charset)
    except UnicodeError:
        # The library takes every short name for UTF-8.
        return _text(file._name, charset)
