"""Runs the tests that need no Thunderbird on each supported Python, with the locked packages."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from release.programs import run, tool, tool_path

SUPPORTED = ("3.11", "3.12", "3.13")
WITHOUT_THUNDERBIRD = ("tests/unit", "tests/release")


def run_on_other_pythons(root: Path) -> str:
    """The gate's own Python has run them already."""
    ours = f"{sys.version_info.major}.{sys.version_info.minor}"
    return "; ".join(f"{it}: {_test_on(it, root)}" for it in SUPPORTED if it != ours)


def _test_on(version: str, root: Path) -> str:
    with TemporaryDirectory() as scratch:
        env = {"UV_PROJECT_ENVIRONMENT": scratch, "PATH": tool_path()}
        uv = (tool("uv"), "run", "--quiet", "--locked", "--python", _interpreter(version))
        pytest = ("pytest", "-q", "-n", "auto", "--dist=worksteal", *WITHOUT_THUNDERBIRD)
        return run(*uv, *pytest, cwd=root, env=env).splitlines()[-1]


def _interpreter(version: str) -> str:
    """uv finds or fetches a Python by its number, but does not see pyenv's inactive ones."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return str(next(pyenv.glob(f"versions/{version}.*/bin/python"), version))
