"""`python -m release.launch_bench`: what `draftsafe launch` adds to the server's start.

The real wheel is installed and updated, and each start is timed to its first MCP answer.
"""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from nacl.signing import SigningKey

from draftsafe.launcher.channel import MANIFEST
from draftsafe.launcher.install import INITIALIZE
from draftsafe.launcher.store import python_in, updates_folder
from release import rehearsal
from release.build import build
from release.local_feed import LocalFeed
from release.project import ROOT
from release.rehearsal import Installation

REQUEST = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": INITIALIZE})


def time_start(person: Installation, command: list[str]) -> tuple[float, float]:
    """Milliseconds until the process became the server, and until it answered."""
    pipe, env = subprocess.PIPE, os.environ | person.environment()
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, cwd=person.home) as process:
        assert process.stdin
        assert process.stdout
        arguments = Path(f"/proc/{process.pid}/cmdline")
        while not arguments.read_bytes().endswith(b"\0serve\0"):
            if process.poll() is not None or time.perf_counter() - began > 10:
                raise click.ClickException("The launcher did not hand over to the server.")
            time.sleep(0.001)
        handed_over = time.perf_counter()
        process.stdin.write(REQUEST.encode() + b"\n")
        process.stdin.flush()
        if b"serverInfo" not in process.stdout.readline():
            raise click.ClickException("The server did not answer.")
        return (handed_over - began) * 1000, (time.perf_counter() - began) * 1000


def compare(
    name: str, person: Installation, server: list[str], rounds: int, before: Callable[[], None]
) -> None:
    person.answering_version()
    rows = []
    for _ in range(rounds):
        direct = time_start(person, [*server, "serve"])[1]
        before()
        rows.append((*time_start(person, [*person.program, "launch"]), direct))
    own, launch, serve = map(statistics.median, zip(*rows, strict=True))
    click.echo(f"{name:<34}{own:>9.0f}{launch:>9.0f}{serve:>9.0f}{launch / serve:>9.2f}")


@click.command()
@click.option("--rounds", default=15, help="Starts of each kind; the medians are shown.")
def main(rounds: int) -> None:
    """Time the launcher up to its hand-over, and whole starts with and without it (Linux)."""
    key = SigningKey.generate()
    with TemporaryDirectory() as scratch, LocalFeed(Path(scratch)) as feed:
        folder = Path(scratch)
        dist = build(ROOT, folder / "dist")
        wheelhouse = rehearsal.fill_wheelhouse(dist, folder / "wheels")
        person = rehearsal.install_as_older(dist.wheel, wheelhouse, folder)
        updates = updates_folder(person.environment(), person.home)

        def make_check_due() -> None:
            next(updates.glob("*/check.json")).unlink()

        click.echo(f"{'ms':<34}{'launcher':>9}{'launch':>9}{'serve':>9}{'ratio':>9}")
        person.follow(feed, key, wheelhouse)
        compare("as installed", person, person.program, rounds, lambda: None)
        rehearsal.offer(feed, dist, key)
        person.launch("--update-now")
        updated = [str(python_in(next(updates.glob("*/versions/*/env"))).with_name("draftsafe"))]
        compare("updated", person, updated, rounds, lambda: None)
        feed.files[MANIFEST] = lambda request: None  # It hangs up with no answer.
        person.env["DRAFTSAFE_AUTO_UPDATE"] = "1"
        compare("updated, check due, feed down", person, updated, rounds, make_check_due)


if __name__ == "__main__":
    main()
