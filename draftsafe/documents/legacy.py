"""The text of Office's binary formats from before 2007, after Microsoft's [MS-DOC]."""

import io
import re
import struct
from collections.abc import Iterator

from olefile import OleFileIO

from .pieces import PROTECTED, UNSUPPORTED, Pieces
from .sheets import read_sheets

_WORD_97 = 0xC1
_ENCRYPTED = 0x0100
_SECOND_TABLE = 0x0200
_PIECE_TABLE_FIELD = 0x01A2
_ONE_BYTE_TEXT = 0x4000_0000
# A field is \x13, its code, \x14, what it shows, and \x15.
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*+[\x14\x15]")


def read_ole(data: bytes) -> Pieces:
    storage = OleFileIO(io.BytesIO(data))
    if storage.exists("EncryptedPackage"):
        yield PROTECTED
    elif storage.exists("Workbook") or storage.exists("Book"):
        yield from read_sheets(data)
    elif storage.exists("WordDocument"):
        document = storage.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<H6xH", document, 2)
        if flags & _ENCRYPTED:
            yield PROTECTED
        elif version < _WORD_97:
            yield UNSUPPORTED
        else:
            table = storage.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
            yield word_text(document, table)
    else:
        yield UNSUPPORTED


def word_text(document: bytes, table: bytes) -> str:
    text = _FIELD_CODE.sub("", "".join(_pieces(document, table)))
    text = text.replace("\x15", "")
    # \x07 ends a cell, and once more its row.
    return text.replace("\x07\x07", "\n").replace("\x07", " | ").replace("\x1e", "-")


def _pieces(document: bytes, table: bytes) -> Iterator[str]:
    (offset,) = struct.unpack_from("<I", document, _PIECE_TABLE_FIELD)
    while table[offset] == 1:  # Formatting, which comes before the pieces.
        offset += 3 + struct.unpack_from("<H", table, offset + 1)[0]
    count = (struct.unpack_from("<I", table, offset + 1)[0] - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", table, offset + 5)
    places = offset + 5 + 4 * (count + 1)
    for number in range(count):
        length = bounds[number + 1] - bounds[number]
        (start,) = struct.unpack_from("<I", table, places + 8 * number + 2)
        if start & _ONE_BYTE_TEXT:
            start = (start - _ONE_BYTE_TEXT) // 2
            yield document[start : start + length].decode("cp1252", "replace")
        else:
            yield document[start : start + 2 * length].decode("utf-16-le", "replace")
