"""`python -m harness.memory`: whether many mixed calls leave Thunderbird and the server level."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

import click
import psutil

from harness.errors import HarnessError
from harness.hostile import Caller, Scene
from harness.hostile.arguments import ODD_NUMBERS, ODD_TEXTS, Twist
from harness.sandbox import Sandbox

STAGES = 5
TWISTED_SHARE = 0.25
CALLS_PER_WINDOW = 50
"""One call in so many asks or prepares. The rest read."""
LEVEL = 1.10
"""Caches fill during the first stage, so growth is counted from its end."""
COLLECT = """
Services.obs.notifyObservers(null, "child-mmu-request");
const manager = Cc["@mozilla.org/memory-reporter-manager;1"]
  .getService(Ci.nsIMemoryReporterManager);
await new Promise((done) => manager.minimizeMemoryUsage(done));
"""


class Reading(NamedTuple):
    calls: int
    thunderbird: float
    server: float


def private_mib(main: psutil.Process) -> float:
    """What the process and its children share with no other, so what else runs does not count."""
    total = 0
    for process in (main, *main.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().uss
    return total / 2**20


def readings(scene: Scene, caller: Caller, calls: int) -> Iterator[Reading]:
    dice = Random(1)
    reading = [it for it in caller.targets if it.only_reads]
    others = [it for it in caller.targets if not it.only_reads]

    def read(made: int) -> Reading:
        scene.clear_the_desk()
        for _ in range(3):  # The child processes collect in their own time.
            scene.sandbox.chrome(COLLECT)
        thunderbird = psutil.Process(scene.sandbox.thunderbird.pid)
        return Reading(made, private_mib(thunderbird), private_mib(scene.agent.process))

    caller.tour(dice)
    yield read(0)
    for made in range(1, calls + 1):
        target = dice.choice(reading if made % CALLS_PER_WINDOW else others)
        twist = Twist("alike", dice.choice(ODD_TEXTS), dice.choice(ODD_NUMBERS), None)
        caller.repeat(target, dice, *[twist] * (dice.random() < TWISTED_SHARE))
        if made * STAGES % calls < STAGES:
            yield read(made)
        elif made % (10 * CALLS_PER_WINDOW) == 0:
            scene.clear_the_desk()


@click.command()
@click.option("--calls", type=click.IntRange(STAGES), default=10_000, show_default=True)
def main(calls: int) -> None:
    """Call every tool and route, and print how much memory is in use along the way."""
    taken = []
    try:
        with Sandbox() as sandbox:
            scene = Scene(sandbox)
            caller = Caller(scene)
            click.echo(f"Private memory in MiB\n  calls  Thunderbird {sandbox.version}  server")
            for now in readings(scene, caller, calls):
                click.echo(f"{now.calls:7}  {now.thunderbird:19.1f}  {now.server:6.1f}")
                taken.append(now)
    except HarnessError as error:
        raise click.ClickException(str(error)) from None
    click.echo(caller.summary().splitlines()[-1])
    warm, last = taken[1], taken[-1]
    if caller.faults:
        raise click.ClickException("\n".join(["Some calls failed:", *caller.faults]))
    if last.thunderbird > warm.thunderbird * LEVEL or last.server > warm.server * LEVEL:
        raise click.ClickException(f"Memory grew by over {LEVEL - 1:.0%} after call {warm.calls}.")
    click.echo(f"Neither grew by over {LEVEL - 1:.0%} after call {warm.calls}.")


if __name__ == "__main__":
    main()
