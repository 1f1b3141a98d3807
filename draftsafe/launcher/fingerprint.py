"""Tells whether an installed environment has changed: a quick stamp, and a thorough hash.

They find damage. They cannot stop a program that runs as the person and rewrites the state too.
"""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path


def stamp(environment: Path, python: Path) -> str:
    """Changes with any file's name, size or time, and with the Python behind the environment."""
    parts = []
    for entry in _files(environment):
        status = entry.stat(follow_symlinks=False)
        parts.append(f"{entry.name} {status.st_size} {status.st_mtime_ns}")
    # On Windows `python` is a small program that starts the Python named here.
    settings = (environment / "pyvenv.cfg").read_text("utf-8", "replace").splitlines()
    behind = [line.partition(" = ")[2] for line in settings if line.startswith("executable = ")]
    for program in (python, *(behind if os.name == "nt" else ())):
        status = Path(program).stat()
        parts.append(f"{status.st_size} {status.st_mtime_ns}")
    return hashlib.sha256("\n".join(sorted(parts)).encode(errors="replace")).hexdigest()


def contents(environment: Path) -> str:
    """Changes with any file's path or bytes, but for those that Python and Finder write."""
    digest = hashlib.sha256()
    for path in sorted(Path(entry) for entry in _files(environment) if not entry.is_symlink()):
        if path.parent.name != "__pycache__" and path.name != ".DS_Store":
            digest.update(os.fsencode(path.relative_to(environment)) + b"\0")
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _files(top: Path) -> Iterator[os.DirEntry[str]]:
    folders = [str(top)]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    yield entry
