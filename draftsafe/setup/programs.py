"""This installation's commands, by absolute path: desktop programs do not have the shell's PATH."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import click


def find_program(name: str) -> Path:
    """Beside the running command, whose link in ~/.local/bin outlives a reinstall."""
    beside = Path(sys.argv[0]).absolute()
    folders = (beside.parent, beside.resolve().parent, sysconfig.get_path("scripts"))
    if not (found := next(filter(None, (shutil.which(name, path=it) for it in folders)), None)):
        raise click.ClickException(f"The {name} command is missing. Install Draftsafe again.")
    if any(part.startswith("archive-v") for part in Path(found).parts):
        raise click.ClickException(
            "This copy is in uv's cache, which uv may empty. Install it with `uv tool install`."
        )
    return Path(found).absolute()


def run_own(*arguments: str) -> subprocess.CompletedProcess[str]:
    """Run `draftsafe ARGUMENTS`, which hands over to the selected version where it must."""
    command = [sys.executable, "-P", "-m", "draftsafe", *arguments]
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )


def last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2].removeprefix("Error: ")[:300]
