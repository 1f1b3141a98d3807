"""Where a checkout keeps its version, its metadata and its channel.

The wheel's build hook imports this, so it needs the standard library alone.
"""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from release.errors import ReleaseError

ROOT = Path(__file__).resolve().parent.parent
VERSION_FILE = "draftsafe/__init__.py"
VERSION_LINE = re.compile(r'^__version__ = "([^"]*)"$', re.MULTILINE)
CHANNEL_FILE = "updates/channel.json"
PUBLIC_KEY_FILE = "updates/public-key.txt"
KEY_CHANGE_FILE = "updates/key-change.json"
ADDON_UPDATES = "updates.json"
NATIVE_ADDON_UPDATES = "updates-native.json"


def read_version(root: Path = ROOT) -> str:
    found = VERSION_LINE.search((root / VERSION_FILE).read_text("utf-8"))
    if not found:
        raise ReleaseError(f'{VERSION_FILE} has no line `__version__ = "X.Y.Z"`. Restore it.')
    return found[1]


def read_metadata(root: Path) -> dict[str, Any]:
    """The `[project]` table of pyproject.toml."""
    return dict(tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"])


def feed_address(root: Path = ROOT) -> str | None:
    """The pinned feed's folder, ending in a slash; None until `release keygen` has run."""
    try:
        return str(json.loads((root / CHANNEL_FILE).read_bytes())["url"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise ReleaseError(f"{CHANNEL_FILE} is damaged ({error!r}). Restore it.") from error
