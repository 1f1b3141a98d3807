"""The one version number, and the changelog's entry for it."""

import re
from pathlib import Path

from draftsafe.launcher.state import VERSION, order
from release.errors import ReleaseError
from release.project import VERSION_FILE, VERSION_LINE, read_version

CHANGELOG = "CHANGELOG.md"
UNRELEASED = re.compile(r"^## \[?Unreleased\]?[ \t]*$", re.MULTILINE | re.IGNORECASE)


def require_well_formed(version: str) -> None:
    if not VERSION.fullmatch(version):
        raise ReleaseError(f"The version {version!r} is not MAJOR.MINOR.PATCH, such as 1.2.0.")


def bump(root: Path, version: str) -> None:
    """Set the version, and give the changelog's Unreleased section its number."""
    require_well_formed(version)
    old = read_version(root)
    if VERSION.fullmatch(old) and order(version) <= order(old):
        raise ReleaseError(f"{version} is not higher than {old}, so no launcher would take it.")
    source, changelog = root / VERSION_FILE, root / CHANGELOG
    line = f'__version__ = "{version}"'
    source.write_bytes(VERSION_LINE.sub(line, source.read_text("utf-8")).encode())
    if changelog.exists():
        text = UNRELEASED.sub(f"## {version}", changelog.read_text("utf-8"), count=1)
        changelog.write_bytes(text.encode())


def require_changelog_entry(root: Path, version: str) -> None:
    text = (root / CHANGELOG).read_text("utf-8") if (root / CHANGELOG).exists() else ""
    section = rf"^## \[?{re.escape(version)}\]?(?:[ \t][^\n]*)?$(.*?)(?=^## |\Z)"
    found = re.search(section, text, re.MULTILINE | re.DOTALL)
    if not found or not re.search(r"^[^#\s]", found[1], re.MULTILINE):
        raise ReleaseError(f"{CHANGELOG} has no entry for {version}. Add one under `## {version}`.")
