"""`python -m harness.sabotage`"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click

from harness.errors import HarnessError
from harness.sabotage.catalog import SABOTAGES
from harness.sabotage.trial import attempt, require_passing, require_sound
from release.project import ROOT

WHY_CHARACTERS = 160


@click.command()
@click.argument("names", nargs=-1)
@click.option("-n", "workers", type=click.IntRange(1), default=2, help="How many run at once.")
def main(names: tuple[str, ...], workers: int) -> None:
    """Remove each guard in turn, in a scratch copy of the tracked files, and run the check that
    must catch it. NAMES are sabotages or promises (P2); without any, all are tried."""
    if unknown := set(names) - {word for it in SABOTAGES for word in (it.name, it.promise)}:
        known = ", ".join(it.name for it in SABOTAGES)
        raise click.UsageError(f"There is no {', '.join(sorted(unknown))}. There are: {known}.")
    chosen = [it for it in SABOTAGES if not names or {it.name, it.promise} & set(names)]
    missed = []
    pool = ThreadPoolExecutor(workers)
    try:
        require_sound(ROOT, chosen)
        control = pool.submit(require_passing, ROOT, chosen)
        for it, verdict in zip(chosen, pool.map(partial(attempt, ROOT), chosen), strict=True):
            why = verdict.why[:WHY_CHARACTERS] if verdict.caught else verdict.why
            word = "caught" if verdict.caught else "MISSED"
            click.echo(f"{word} {it.promise} {it.name}\n    {it.check}\n    {why}")
            missed += [] if verdict.caught else [it.name]
        control.result()
    except HarnessError as error:
        raise click.ClickException(str(error)) from None
    finally:
        pool.shutdown(cancel_futures=True)
    if missed:
        raise click.ClickException(f"Not caught: {', '.join(missed)}.")
    click.echo(f"{len(chosen)} of {len(chosen)} sabotages caught")


if __name__ == "__main__":
    main()
