"""Leads the person to Thunderbird's own install prompt, which nothing here can answer for them."""

import shutil
import time
from contextlib import closing, suppress
from pathlib import Path

import click
import platformdirs

from draftsafe.bridge import Bridge, Failure
from draftsafe.setup.addon import Xpi

POLL_SECONDS = 0.5
HEALTH_SECONDS = 10
STEPS = """\
The add-on is now at {file}
In Thunderbird:
  1. Open the main menu and choose Add-ons and Themes.
  2. Click the gear, choose Install Add-on From File, and pick that file.
     If Draftsafe is there already, do not remove it first: that erases what it has stored.
  3. Read the prompt, and click Add. {prompt}"""
FULL_ACCESS = (
    "It speaks of full access, because the add-on opens\n"
    "     a local port with an Experiment. `draftsafe setup --native` has a build without one."
)
LISTED_ACCESS = "It lists all that this build can do."


def health() -> dict[str, str] | Failure:
    with closing(Bridge()) as bridge:
        bridge.client_name = "draftsafe setup"
        try:
            return bridge.call("health", timeout=HEALTH_SECONDS)
        except Failure as failure:
            return failure


def hand_over(xpi: Xpi) -> None:
    """Downloads is easy to find in a file picker, and open to a Snap and a Flatpak too."""
    file = Path(platformdirs.user_downloads_path(), xpi.release_name)
    file.parent.mkdir(parents=True, exist_ok=True)
    with suppress(shutil.SameFileError):
        shutil.copyfile(xpi.path, file)
    click.echo(STEPS.format(file=file, prompt=LISTED_ACCESS if xpi.native else FULL_ACCESS))


def await_connection(seconds: float, not_run: str | None) -> None:
    """`not_run` names the run of an add-on that is about to be replaced."""
    deadline, told = time.monotonic() + seconds, False
    while isinstance(answer := health(), Failure) or answer["run"] == not_run:
        if time.monotonic() >= deadline:
            why = answer.message if isinstance(answer, Failure) else "The old add-on still runs."
            raise click.ClickException(f"{why} When it is installed, run `draftsafe doctor`.")
        if not told:
            click.echo("Waiting for Thunderbird. Ctrl+C stops the wait and keeps all of the above.")
            told = True
        time.sleep(POLL_SECONDS)
    click.echo(
        f"Connected to Thunderbird {answer['thunderbirdVersion']}, "
        f"with the add-on {answer['addonVersion']}."
    )
