"""Reads zip files, and writes ones whose bytes depend on the members' names and contents alone."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

EARLIEST_ZIP_DATE = (1980, 1, 1, 0, 0, 0)
UNIX = 3
PLAIN_FILE = 0o100644


def write_zip(out: Path, members: Mapping[str, bytes]) -> Path:
    """Write `members`, keyed by their POSIX paths inside the archive, to the file `out`."""
    out.parent.mkdir(parents=True, exist_ok=True)
    # Stored, because zlib and zlib-ng deflate the same input to different bytes.
    with zipfile.ZipFile(out, "w", zipfile.ZIP_STORED) as archive:
        for name in sorted(members):
            entry = zipfile.ZipInfo(name, EARLIEST_ZIP_DATE)
            entry.create_system = UNIX
            entry.external_attr = PLAIN_FILE << 16
            archive.writestr(entry, members[name])
    return out


def read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
