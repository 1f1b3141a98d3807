"""Runs the other programs that a release needs, and turns their failure into its cause."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from release.errors import ReleaseError
from release.project import ROOT

SHOWN_LINES = 40


def run(*command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Returns its standard output. `env` adds to this process's environment."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise ReleaseError(f"{words[0]} cannot be run: {error.strerror}.") from error
    if done.returncode:
        name = " ".join([Path(words[0]).name, *words[1:3]])
        tail = "\n".join((done.stdout + done.stderr).splitlines()[-SHOWN_LINES:])
        raise ReleaseError(f"`{name}` failed with status {done.returncode}:\n{tail}")
    return done.stdout


def python(
    *words: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> str:
    return run(sys.executable, *words, cwd=cwd, env=env)


def tool_path() -> str:
    """A PATH with the locked tools, whether or not `./dev run` has put them there."""
    folders = (Path(sys.executable).parent, ROOT / ".tools/uv/bin", ROOT / "node_modules/.bin")
    return os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])


def tool(name: str) -> str:
    if not (found := shutil.which(name, path=tool_path())):
        raise ReleaseError(f"{name} is not installed. Run this through `./dev run`.")
    return found


def locked_requirements(root: Path, *, hashes: bool) -> str:
    """What uv.lock pins for the server on every platform, in the form of a requirements file."""
    only_pins = ["--no-dev", "--no-emit-project", "--no-header", "--no-annotate"]
    if not hashes:
        only_pins.append("--no-hashes")
    return run(tool("uv"), "export", "--frozen", "--color=never", "--quiet", *only_pins, cwd=root)
