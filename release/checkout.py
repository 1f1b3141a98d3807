"""What git says of a checkout."""

import shutil
from pathlib import Path

from release.errors import ReleaseError
from release.programs import run


def commit(root: Path) -> str:
    return run("git", "rev-parse", "HEAD", cwd=root).strip()


def version_tags(root: Path) -> list[str]:
    return run("git", "tag", "--points-at", "HEAD", "v[0-9]*", cwd=root).split()


def tracked_files(root: Path) -> list[str]:
    return run("git", "ls-files", "-z", cwd=root).split("\0")[:-1]


def require_clean(root: Path) -> None:
    if changes := run("git", "status", "--porcelain", "--untracked-files=normal", cwd=root):
        raise ReleaseError(f"The tree is dirty. Commit or remove these:\n{changes.rstrip()}")


def copy_tracked(root: Path, to: Path) -> Path:
    for name in tracked_files(root):
        (to / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, to / name)
    return to
