"""Fetches a Thunderbird ESR from Debian's packages into .tools/, with no need of root."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.errors import HarnessError
from release.project import ROOT

CACHE = ROOT / ".tools/thunderbird"
PROGRAM = "usr/lib/thunderbird/thunderbird"


def resolve(given: str | None) -> str | None:
    """A number such as "140" becomes the path of that ESR. Anything else is left as it is."""
    return str(fetch(given)) if given and given.isdecimal() else given


def newest_offered(listing: str, series: str) -> str | None:
    """From the output of `apt-cache madison`, which has the newest first."""
    rows = (line.split("|") for line in listing.splitlines())
    versions = (row[1].strip() for row in rows if len(row) == 3)
    return next((v for v in versions if v.rpartition(":")[2].startswith(f"{series}.")), None)


def fetch(series: str, cache: Path = CACHE) -> Path:
    if (cache / series / PROGRAM).exists():
        return cache / series / PROGRAM
    if not shutil.which("apt-get"):
        raise HarnessError(f"Thunderbird {series} cannot be fetched without apt. Name a build.")
    print(f"Fetching Thunderbird {series} from Debian's packages into {cache}", file=sys.stderr)
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as name:
        scratch = Path(name)
        try:
            _download(series, scratch, [])
        except HarnessError:
            # The system's lists may be old or missing, and only root can renew those.
            (scratch / "lists/partial").mkdir(parents=True)
            own_lists = ["-o", f"Dir::State::lists={scratch}/lists", "-o", f"Dir::Cache={scratch}"]
            _run(scratch, "apt-get", *own_lists, "-qq", "update")
            _download(series, scratch, own_lists)
        _run(scratch, "dpkg-deb", "--extract", next(scratch.glob("*.deb")).name, "unpacked")
        if not (cache / series).exists():
            (scratch / "unpacked").rename(cache / series)
    return cache / series / PROGRAM


def _download(series: str, folder: Path, options: list[str]) -> None:
    version = newest_offered(_run(folder, "apt-cache", *options, "madison", "thunderbird"), series)
    if not version:
        raise HarnessError(
            f"This system's package sources offer no Thunderbird {series}. "
            "Unpack a build of Mozilla's and name its `thunderbird` file."
        )
    _run(folder, "apt-get", *options, "-qq", "download", f"thunderbird={version}")


def _run(folder: Path, *argv: str) -> str:
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise HarnessError(f"{argv[0]} failed: {done.stderr.strip()}")
    return done.stdout
