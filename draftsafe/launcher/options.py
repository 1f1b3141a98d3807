"""The options of `draftsafe launch`, which are for a person at a terminal."""

import json
import os
import sys

import click

from draftsafe import __version__
from draftsafe.launcher import check
from draftsafe.launcher.channel import require_channel
from draftsafe.launcher.errors import UpdateError, from_disk
from draftsafe.launcher.status import describe, read_status
from draftsafe.launcher.store import Store


@click.command()
@click.option("--update-now", is_flag=True, help="Check for an update and install it.")
@click.option("--update-status", is_flag=True, help="Tell what is selected, and the last outcome.")
@click.option("--json", "as_json", is_flag=True, help="Give --update-status as JSON.")
@click.option("--rollback", is_flag=True, help="Select the previous version.")
def launch(update_now: bool, update_status: bool, as_json: bool, rollback: bool) -> None:
    """Run the newest verified server on standard input and output."""
    if update_now + update_status + rollback != 1 or (as_json and not update_status):
        raise click.UsageError("Give one of --update-now, --update-status [--json] and --rollback.")
    if update_status:
        status = read_status()
        click.echo(json.dumps(status, indent=2) if as_json else describe(status))
        return
    try:
        store = Store(require_channel(os.environ))
        if update_now:
            sys.exit(check.run(store))
        click.echo(_roll_back(store))
    except OSError as error:
        raise click.ClickException(from_disk(error).message) from None
    except UpdateError as error:
        raise click.ClickException(error.message) from None


def _roll_back(store: Store) -> str:
    if not (installs := store.read()[0].newer_than(__version__)):
        raise UpdateError(
            "nothing_to_roll_back",
            f"There is nothing to roll back: {__version__} is the version that you installed.",
        )
    state = store.change(lambda state: state.roll_back(installs[0]))
    selected = next((install.version for install in state.newer_than(__version__)), __version__)
    message = f"Rolled back from {installs[0].version} to {selected}, as of the next start."
    store.record("fallback", "rolled_back", message)
    return message
