"""The process that opens documents, so that one that hangs or swells takes only this with it.

It reads a JSON line (`kind`, `charset`, `size`) and that many bytes, and answers with JSON lines:
`["text", …]` and `["warning", …]` as they are found, then `["done", ""]`.
"""

import json
import logging
import os
import sys
import threading
import time
import warnings
from contextlib import suppress
from typing import BinaryIO

from . import limits
from .formats import read
from .pieces import Pieces, Unread

_WATCH_SECONDS = 0.2


def main(memory: int) -> None:
    # The libraries' complaints quote the document, and a stray print would break the protocol.
    logging.disable()
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    _limit(memory)
    _send(answers, "done", "")
    while line := sys.stdin.buffer.readline():
        job = json.loads(line)
        _answer(answers, read(job["kind"], sys.stdin.buffer.read(job["size"]), job["charset"]))
        _send(answers, "done", "")


def _answer(answers: BinaryIO, pieces: Pieces) -> None:
    room = limits.CHARACTERS
    try:
        for piece in pieces:
            if isinstance(piece, Unread):
                _send(answers, "warning", piece.reason)
                continue
            # One character too many tells the reader that there was more.
            _send(answers, "text", piece[: room + 1])
            if (room := room - len(piece)) < 0:
                return
    except MemoryError:
        os._exit(1)
    except Exception:
        _send(answers, "warning", "The file is damaged, so some or all of its text was not read.")


def _send(answers: BinaryIO, kind: str, text: str) -> None:
    answers.write(json.dumps([kind, text]).encode() + b"\n")
    answers.flush()


def _limit(memory: int) -> None:
    """Has this process end when it needs more than `memory` bytes, or when its parent has gone."""
    if sys.platform == "win32":
        return
    import resource

    def watch(parent: int) -> None:
        # macOS accepts RLIMIT_AS and ignores it, so the peak is watched too. `ru_maxrss` is in
        # bytes there; on Linux it is in KiB, and never reaches `memory`.
        while (
            os.getppid() == parent and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < memory
        ):
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()
    # A core file would put the document on disk.
    for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, memory)):
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (value, value))


if __name__ == "__main__":
    main(int(sys.argv[1]))
