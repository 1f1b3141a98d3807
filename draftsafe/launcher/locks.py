"""Locks that the system releases when their holder dies.

`filelock` is not used: it has no shared lock that survives exec, and is slow to import.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from draftsafe.launcher.errors import UpdateError

POLL_SECONDS = 0.02

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _share(descriptor: int) -> None:
        """An open file is enough: Windows then refuses to rename the folder that holds it."""

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _share(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        os.set_inheritable(descriptor, True)


@contextmanager
def exclusive(path: Path, wait: float = 0) -> Iterator[None]:
    """Raises UpdateError if another process still holds `path` after `wait` seconds."""
    deadline = time.monotonic() + wait
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        while True:
            try:
                _lock(descriptor)
                break
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    raise UpdateError("busy", "Another update is under way. Try later.") from None
                time.sleep(POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def is_held(path: Path) -> bool:
    try:
        with exclusive(path):
            return False
    except UpdateError:
        return True


def lease(path: Path) -> int:
    """Mark the folder of `path` as in use until the returned descriptor closes, even after exec."""
    descriptor = os.open(path, os.O_RDONLY)
    _share(descriptor)
    return descriptor


def rename_unless_leased(path: Path, to: Path) -> None:
    """Rename the folder of `path`. Raises OSError or UpdateError if it is in use."""
    if sys.platform == "win32" or not path.exists():
        path.parent.rename(to)
    else:
        with exclusive(path):
            path.parent.rename(to)
