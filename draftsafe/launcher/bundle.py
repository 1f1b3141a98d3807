"""Reads an update bundle in memory. It holds two plain files, under names that we choose."""

import io
import stat
import zipfile
import zlib

from draftsafe.launcher import limits
from draftsafe.launcher.errors import UpdateError

REQUIREMENTS = "requirements.txt"


def wheel_name(version: str) -> str:
    return f"draftsafe-{version}-py3-none-any.whl"


def read_bundle(bundle: bytes, version: str) -> dict[str, bytes]:
    """The wheel and the requirements, by file name."""
    try:
        with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
            names = sorted(entry.filename for entry in archive.infolist())
            if names != sorted([REQUIREMENTS, wheel_name(version)]):
                raise _refused(f"does not hold just {version}'s wheel and its requirements")
            _check_entries(archive)
            # `read` with a size stops there, whatever the compressed stream holds.
            files = {
                entry.filename: archive.open(entry).read(entry.file_size)
                for entry in archive.infolist()
            }
        with zipfile.ZipFile(io.BytesIO(files[wheel_name(version)])) as wheel:
            _check_entries(wheel)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise _refused("is not a readable zip archive") from None
    return files


def _check_entries(archive: zipfile.ZipFile) -> None:
    entries = archive.infolist()
    if sum(entry.file_size for entry in entries) > limits.BUNDLE_BYTES:
        raise _refused("unpacks to more than it may")
    for entry in entries:
        parts = entry.filename.replace("\\", "/").split("/")
        if not parts[0] or ":" in parts[0] or ".." in parts:
            raise _refused("names a path outside its folder")
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise _refused("holds a link or a device")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _refused("uses a compression whose output cannot be bounded")


def _refused(why: str) -> UpdateError:
    return UpdateError("bad_bundle", f"The bundle {why}. Tell the feed's maintainer.")
