"""The add-on's two builds, and the files of them that came with this server."""

import hashlib
import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from draftsafe.launcher import channel

ADDON_ID = "draftsafe@draftsafe.invalid"
OLDEST_THUNDERBIRD = 140


@dataclass(frozen=True)
class Xpi:
    path: Path
    version: str
    native: bool
    sha256: str

    @property
    def release_name(self) -> str:
        """Its name in a release, and so in the signed manifest."""
        return f"{_stem(self.native)}-{self.version}.xpi"

    def makes_needless(self, other: "Xpi") -> bool:
        """Whether it is the very same file, or a newer one of that build."""
        ours, theirs = ([*map(int, re.findall(r"\d+", it.version))] for it in (self, other))
        return self.sha256 == other.sha256 or (self.native == other.native and ours > theirs)


def read_xpi(path: Path) -> Xpi | None:
    """None if that is not a readable add-on."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("manifest.json"))
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        version = ".".join(str(manifest["version"]).split(".")[:3])  # The native build adds ".0".
        return Xpi(path, version, "experiment_apis" not in manifest, digest)
    except (OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
        return None


def shipped_xpi(native: bool) -> Xpi | None:
    """None in a checkout: building the wheel is what packs the add-on."""
    return read_xpi(channel.SHIPPED / f"{_stem(native)}.xpi")


def _stem(native: bool) -> str:
    return "draftsafe-native" if native else "draftsafe"
