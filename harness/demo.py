"""`python -m harness.demo`: Draftsafe on sample mail, for a client of your own or as a tour."""

import json
import os
import shlex
import signal
import time
from contextlib import suppress
from pathlib import Path

import click

from harness.errors import HarnessError, in_words
from harness.esr import resolve
from harness.sandbox import Sandbox
from harness.tour import play
from release.project import ROOT


def write_server_command(sandbox: Sandbox) -> Path:
    """A program that a client outside can start, and that runs the server inside."""
    settings = [f"{name}={value}" for name, value in sandbox.env.items()]
    script = sandbox.root / "draftsafe-demo"
    words = shlex.join(["env", *settings, *sandbox.command("draftsafe", "serve")])
    script.write_text(f"#!/bin/sh\nexec {words}\n")
    script.chmod(0o700)
    return script


def host(sandbox: Sandbox) -> None:
    # A shell starts a background job with SIGINT ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    command = str(write_server_command(sandbox))
    entry = {"mcpServers": {"draftsafe-demo": {"command": command}}}
    click.echo(f"Give your MCP client this stdio command:\n\n  {command}\n")
    click.echo(f"or this entry:\n\n  {json.dumps(entry)}\n")
    click.echo("Mail that you send goes to a trap. Close Thunderbird, or press Ctrl-C, to end.")
    with suppress(KeyboardInterrupt), sandbox.trap.user_sending():
        while sandbox.thunderbird.running:
            time.sleep(0.2)


@click.command()
@click.option("--display", is_flag=True, help="Show it on your screen, for your own MCP client.")
@click.option(
    "--screenshots",
    type=click.Path(file_okay=False, path_type=Path),
    default=ROOT / "dist/demo",
    help="Where the tour's pictures go.  [default: dist/demo]",
)
@click.option("--thunderbird", metavar="BIN", help="A build, or an ESR's number such as 140.")
def main(display: bool, screenshots: Path, thunderbird: str | None) -> None:
    """Start a throwaway Thunderbird with sample mail. Without --display, play a tour unseen."""
    with in_words():
        screen = os.environ.get("DISPLAY") if display else None
        if display and not screen:
            raise HarnessError("DISPLAY is not set. Leave out --display for the scripted tour.")
        with Sandbox(thunderbird=resolve(thunderbird), display=screen) as sandbox:
            if display:
                host(sandbox)
            else:
                play(sandbox, screenshots, click.echo)
                click.echo("To try your own MCP client: ./dev demo --display")


if __name__ == "__main__":
    main(prog_name="python -m harness.demo")
