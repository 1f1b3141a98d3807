"""Adds Draftsafe to a client or takes it out, showing each change and asking first."""

import textwrap
from collections.abc import Callable

import click

from draftsafe.setup import client_file, entry
from draftsafe.setup.clients import Client
from draftsafe.setup.computer import Computer
from draftsafe.setup.errors import Untouchable

Ask = Callable[[str], bool]
# Clients give a server few of the shell's variables, and with these it must match the shell.
PLACES = ("DRAFTSAFE_CONNECTION_FILE", "XDG_STATE_HOME")
CHANNEL = ("DRAFTSAFE_UPDATE_URL", "DRAFTSAFE_UPDATE_PUBLIC_KEY")


def variables(computer: Computer, auto_update: bool | None) -> dict[str, str]:
    """Those that the entry sets. With `auto_update` None, an earlier choice stands."""
    names = PLACES + CHANNEL if auto_update else PLACES
    env = {name: computer.environ[name] for name in names if computer.environ.get(name)}
    if env.get("XDG_STATE_HOME") == str(computer.home / ".local/state"):
        del env["XDG_STATE_HOME"]
    if auto_update is not None:
        env["DRAFTSAFE_AUTO_UPDATE"] = str(int(auto_update))
    return env


def show_lines(client: Client, wanted: entry.Entry) -> None:
    click.echo(textwrap.indent(entry.as_lines(client, wanted), "    "))


def register(client: Client, wanted: entry.Entry, ask: Ask) -> bool:
    """False if the person has to edit the file."""
    try:
        before = client_file.read(client.file)
        if entry.with_entry(client, before, wanted) == before:
            click.echo(f"{client.title} is set up already, in {client.file}")
            return True
        click.echo(f"{client.title}: this goes into {client.file}\n")
        show_lines(client, wanted)
        if ask("Write it?"):
            _edit(client, lambda data: entry.with_entry(client, data, wanted))
    except Untouchable as reason:
        click.echo(f"{client.title}: {client.file} is left as it is: {reason}. Add this to it:\n")
        show_lines(client, wanted)
        return False
    return True


def unregister(client: Client, ask: Ask) -> bool:
    """False if the person has to edit the file."""
    try:
        before = client_file.read(client.file)
        if entry.without_entry(client, before) != before:
            click.echo(f'{client.title}: the server "{entry.NAME}" goes from {client.file}')
            if ask("Remove it?"):
                _edit(client, lambda data: entry.without_entry(client, data))
    except Untouchable as reason:
        click.echo(
            f"{client.title}: {client.file} is left as it is: {reason}. "
            f'If it has a server "{entry.NAME}", take that out.'
        )
        return False
    return True


def _edit(client: Client, change: Callable[[bytes], bytes]) -> None:
    before = client_file.read(client.file)  # Again: the client may have saved it since we asked.
    backup = client_file.replace(client.file, before, change(before))
    kept = f" The file as it was is {backup}" if backup else ""
    click.echo(f"Done; restart {client.title}.{kept}")
