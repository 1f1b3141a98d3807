"""`python -m harness.smoke`: runs tests/smoke on the packed add-on, and writes the report."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from pathlib import Path

import click

from draftsafe.setup.addon import read_xpi
from harness import report as reports
from harness.errors import HarnessError, in_words
from harness.esr import resolve
from harness.report import Report, Run, recorder
from harness.sandbox.enclosure import Enclosure
from harness.sandbox.keeper import MARK
from harness.sandbox.programs import find_thunderbird, require_sandbox_programs
from release.errors import ReleaseError
from release.project import ROOT, read_version
from release.xpi import build_native_xpi, build_xpi

FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
PACKERS = {"experiment": build_xpi, "native": build_native_xpi}


def describe_xpi(xpi: Path) -> tuple[str, str]:
    """Its version, and which build it is."""
    if not (packed := read_xpi(xpi)):
        raise HarnessError(f"{xpi} is not an add-on: it has no readable manifest with a version.")
    return packed.version, "native" if packed.native else "experiment"


def install_wheel(wheel: Path, folder: Path) -> Path:
    """The wheel's `draftsafe` command, in an environment that borrows our locked dependencies."""
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", str(folder / "bin/python"), "--quiet"]
    if subprocess.call([*pip, "install", "--no-deps", "--no-index", str(wheel)]):
        raise HarnessError(f"{wheel} does not install; pip's reason is above.")
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "locked.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin/draftsafe"


def commit() -> str | None:
    argv = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.check_output(argv, cwd=ROOT, text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def summary(report: Report) -> list[str]:
    lines = [f"Thunderbird {name}: not run. {why}" for name, why in report.unavailable.items()]
    for run in report.runs:
        lines += [f"  {c.outcome}: {c.name}" for c in run.checks if not c.acceptable]
        lines.append(
            f"Thunderbird {run.thunderbird} ({run.build}): {run.count('passed')} of "
            f"{len(run.checks)} checks passed; SMTP connections: {run.connections('agent')} by the "
            f"agent, {run.connections('user')} by the person."
        )
    return lines


@click.command()
@click.option(
    "--thunderbird",
    multiple=True,
    metavar="BIN",
    help="A build, or an ESR's number such as 140, to run every check on. May be repeated.",
)
@click.option(
    "--promises-on", multiple=True, metavar="BIN", help="One more, for the promises' checks alone."
)
@click.option(
    "--build",
    "builds",
    type=click.Choice(list(PACKERS)),
    multiple=True,
    help="Which build of the checkout's add-on to test. May be repeated.  [default: experiment]",
)
@click.option("--xpi", type=FILE, multiple=True, help="Test this add-on, not the checkout's.")
@click.option(
    "--also-xpi", type=FILE, multiple=True, help="One more, for all but the checks marked `load`."
)
@click.option("--wheel", type=FILE, help="Test this server, not the checkout's.")
@click.option(
    "--report",
    "folder",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=ROOT / "dist/smoke",
    help="Where the report goes.  [default: dist/smoke]",
)
@click.option("-n", "workers", default="auto", show_default=True, help="Sandboxes side by side.")
@click.option("-k", "keywords", default="", help="Only checks whose names match, as in pytest.")
@click.option("-m", "marks", default="not release", show_default=True, help="As in pytest.")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, resolve_path=True))
def main(
    thunderbird: tuple[str, ...],
    promises_on: tuple[str, ...],
    builds: tuple[str, ...],
    xpi: tuple[Path, ...],
    also_xpi: tuple[Path, ...],
    wheel: Path | None,
    folder: Path,
    workers: str,
    keywords: str,
    marks: str,
    paths: tuple[str, ...],
) -> None:
    """Run the checks in PATHS (tests/smoke) in real Thunderbird. Exits 0 only if all passed."""
    if builds and xpi:
        raise click.UsageError("Give --build or --xpi, not both: an XPI is of one build already.")
    for name in reports.FILES:
        (folder / name).unlink(missing_ok=True)  # An old pass must not outlive a run that breaks.
    # If this process is killed, the enclosure's keeper ends pytest and removes the scratch files.
    with in_words(), closing(Enclosure(namespace=False)) as enclosure:
        scratch = enclosure.root
        require_sandbox_programs(thunderbird=not thunderbird)
        try:
            xpis = xpi or tuple(
                PACKERS[name](scratch / f"draftsafe-{name}-{read_version()}.xpi")
                for name in builds or ["experiment"]
            )
        except ReleaseError as error:
            raise HarnessError(str(error)) from error
        tested = [*xpis, *also_xpi, *filter(None, [wheel])]
        digests = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in tested}
        report = Report(describe_xpi(xpis[0])[0], commit(), digests)
        env = {**os.environ, MARK: str(scratch), recorder.VARIABLE: str(scratch / "results.json")}
        if wheel:
            env["HARNESS_SERVER"] = str(install_wheel(wheel, scratch / "wheel"))
        pytest = [sys.executable, "-m", "pytest", "-p", recorder.__name__, "--tb=short"]
        pytest += ["-n", workers, "--dist=worksteal", "-k", keywords, *(paths or ["tests/smoke"])]

        matrix = [(given, marks) for given in thunderbird or [""]]
        matrix += [(given, f"promise and ({marks or 'promise'})") for given in promises_on]
        for given, wanted in matrix:
            try:
                build = find_thunderbird(resolve(given))
            except HarnessError as error:
                report.unavailable[given or "on the PATH"] = str(error)
                continue
            lighter = f"not load and ({wanted or 'not load'})"
            addons = [(it, wanted) for it in xpis] + [(it, lighter) for it in also_xpi]
            for addon, chosen in addons:
                click.secho(f"Thunderbird {build.version} with {addon.name}", bold=True)
                env |= {"THUNDERBIRD": str(build.binary), "HARNESS_XPI": str(addon)}
                (scratch / "results.json").unlink(missing_ok=True)
                status = subprocess.call([*pytest, "-m", chosen], cwd=ROOT, env=env)
                checks = recorder.read_checks(scratch / "results.json")
                selection = f"-m '{chosen}'" + (f" -k '{keywords}'" if keywords else "")
                kind = describe_xpi(addon)[1]
                report.runs.append(Run(build.version, kind, selection, checks, status))
    reports.write(report, folder)
    click.echo("\n".join(summary(report)))
    click.echo(f"{'PASSED' if report.ok else 'FAILED'}. The report is {folder / 'report.html'}")
    sys.exit(0 if report.ok else 1)


if __name__ == "__main__":
    main(prog_name="python -m harness.smoke")
