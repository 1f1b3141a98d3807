"""Puts mail in the form in which Thunderbird's mbox reader finds every message."""

import mmap
import re
from pathlib import Path
from typing import BinaryIO

STATUS_LINES = b"X-Mozilla-Status: %04x\r\nX-Mozilla-Status2: 00000000\r\n"
ENVELOPE_LINE = re.compile(rb"\AFrom (?! *:)[^\r\n]*\r?\n")
# An envelope line has a time, or nothing to say; a sentence that starts with "From" has neither.
SEPARATOR = re.compile(rb"\nFrom (?:-? *|\S+ +\w{3} \w{3} +\d+ \d+:\d\d[^\r\n]*)\r?(?=\n)")
# Thunderbird joins a message that starts otherwise to the one before it.
TWO_HEADERS = re.compile(rb"([\w-]{1,40}:.{0,150}\n){2}")


def deliverable(raw: bytes) -> bytes:
    raw = ENVELOPE_LINE.sub(b"", raw)
    return raw if TWO_HEADERS.match(raw) else STATUS_LINES % 0 + raw


def write_message(out: BinaryIO, raw: bytes, read: bool) -> None:
    out.write(b"From - Thu Jan  1 00:00:00 2026\r\n" + STATUS_LINES % read)
    out.write(re.sub(rb"(?m)^(>*From )", rb">\1", ENVELOPE_LINE.sub(b"", raw)))
    out.write(b"\r\n" if raw.endswith(b"\n") else b"\r\n\r\n")


def write_mbox(out: BinaryIO, source: Path) -> None:
    """Append the file's messages. Those that need it gain Thunderbird's status lines."""
    if not source.stat().st_size:
        return
    with source.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        starts = [data.find(b"\n") + 1, *(found.end() + 1 for found in SEPARATOR.finditer(data))]
        copied = 0
        for start in starts:
            if not TWO_HEADERS.match(data, start):
                out.write(data[copied:start] + STATUS_LINES % 0)
                copied = start
        data.seek(copied)
        while chunk := data.read(1 << 20):
            out.write(chunk)
        if data[-1:] != b"\n":
            out.write(b"\n")
