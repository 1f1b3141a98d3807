"""The steps of `release check`, quickest first. A new one is a function and a row in `STEPS`."""

import json
import re
import shutil
from email import message_from_bytes
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from release import checkout, pythons, rehearsal, versions
from release.archive import read_zip
from release.build import ADDONS, Dist, build, sha256, xpi_manifest
from release.check import Step, Subject
from release.errors import ReleaseError
from release.leaks import find_leaks
from release.programs import python, run, tool, tool_path

PERMISSIONS_FILE = "release/permissions.json"
# Every key of the add-on's manifest but these can give it a power, so any other is reviewed.
HARMLESS_KEYS = {
    "author",
    "background",
    "browser_action",
    "browser_specific_settings",
    "commands",
    "compose_action",
    "default_locale",
    "description",
    "homepage_url",
    "icons",
    "message_display_action",
    "name",
    "options_ui",
    "version",
}
INSTALLED_THUNDERBIRD = ""  # To the harness: THUNDERBIRD, or else the one on the PATH.
BOTH_TIERS = ("-m", "release or not release")


def changelog(subject: Subject) -> None:
    versions.require_well_formed(subject.dist.version)
    versions.require_changelog_entry(subject.root, subject.dist.version)


def clean_tree(subject: Subject) -> None:
    checkout.require_clean(subject.root)


def two_builds(subject: Subject) -> str:
    """The second has only tracked files, and another folder, time zone and set of file times."""
    ours = build(subject.root, subject.dist.folder).hashes()
    with TemporaryDirectory() as scratch:
        copy = checkout.copy_tracked(subject.root, Path(scratch, "another földer"))
        elsewhere = {"TZ": "XXX-13:45", "PYTHONPATH": str(copy), "PATH": tool_path()}
        python("-m", "release", "build", cwd=copy, env=elsewhere)
        theirs = Dist(copy / "dist", subject.dist.version).hashes()
    if differing := {name for name, _ in ours.items() ^ theirs.items()}:
        raise ReleaseError(f"Two builds differ in {', '.join(sorted(differing))}.")
    return f"{len(ours)} artefacts match"


def one_version(subject: Subject) -> str:
    dist = subject.dist
    metadata = read_zip(dist.wheel)[f"draftsafe-{dist.version}.dist-info/METADATA"]
    found = {dist.wheel.name: message_from_bytes(metadata)["Version"]}
    found |= {f"the tag {tag}": tag[1:] for tag in checkout.version_tags(subject.root)}
    for addon in ADDONS:
        (entry,) = json.loads((dist.folder / addon.updates).read_bytes())["addons"].values()
        stated = {
            dist.xpi(addon).name: xpi_manifest(dist.xpi(addon)),
            addon.updates: entry["updates"][0],
        }
        found |= {
            name: it["version"].removesuffix(addon.version_ending) for name, it in stated.items()
        }
    found[dist.mcpb.name] = json.loads(read_zip(dist.mcpb)["manifest.json"])["version"]
    for place, version in found.items():
        if version != dist.version:
            raise ReleaseError(f"Versions differ: {place} has {version}, not {dist.version}.")
    return dist.version


def powers(manifest: dict[str, Any]) -> dict[str, Any]:
    return {
        key: sorted(value, key=str) if isinstance(value, list) else value
        for key, value in manifest.items()
        if key not in HARMLESS_KEYS
    }


def permissions(subject: Subject) -> None:
    """Thunderbird grants an Experiment add-on's new permissions with no prompt: this is the one."""
    reviewed = json.loads((subject.root / PERMISSIONS_FILE).read_bytes())
    for addon in ADDONS:
        asked = powers(xpi_manifest(subject.dist.xpi(addon)))
        allowed = powers(reviewed.get(addon.stem, {}))
        for key in sorted(asked | allowed):
            if asked.get(key) != allowed.get(key):
                raise ReleaseError(
                    f"{addon.stem}'s {key} is not as reviewed. If that is meant, change "
                    f"{PERMISSIONS_FILE}.\nXPI:      {asked.get(key)}\nReviewed: {allowed.get(key)}"
                )


def no_secrets(subject: Subject) -> str:
    files = {name: subject.root / name for name in checkout.tracked_files(subject.root)}
    files |= {f"dist/{name}": subject.dist.folder / name for name in subject.dist.hashes()}
    places = (subject.root, Path.home())
    leaks = [
        leak for name, path in files.items() for leak in find_leaks(name, path.read_bytes(), places)
    ]
    if leaks:
        raise ReleaseError("Remove these, and revoke any real secret:\n" + "\n".join(leaks))
    return f"{len(files)} files"


def mcpb(subject: Subject) -> None:
    with TemporaryDirectory() as scratch:
        shutil.unpack_archive(subject.dist.mcpb, scratch, "zip")
        run(tool("mcpb"), "validate", Path(scratch, "manifest.json"))


def lint(subject: Subject) -> None:
    run(subject.root / "dev", "lint", cwd=subject.root)


def install(subject: Subject) -> str:
    return rehearsal.install_and_start(subject.dist)


def rehearse(subject: Subject) -> None:
    rehearsal.update_and_roll_back(subject.dist)


def tests(subject: Subject) -> str:
    """Both tiers, less tests/smoke, which the last step runs on the artefacts."""
    options = ("-q", "-n", "auto", "--dist=worksteal", *BOTH_TIERS, "--ignore", "tests/smoke")
    output = run(tool("pytest"), *options, cwd=subject.root)
    return output.splitlines()[-1]


def other_pythons(subject: Subject) -> str:
    return pythons.run_on_other_pythons(subject.root)


def smoke(subject: Subject) -> str:
    dist, report = subject.dist, subject.dist.folder / "smoke"
    shutil.rmtree(report, ignore_errors=True)
    xpis = [dist.xpi(addon) for addon in ADDONS]
    thunderbirds = subject.thunderbirds or (INSTALLED_THUNDERBIRD, oldest_thunderbird(xpis[0]))
    # The builds differ only in their transport, so the first alone takes the checks of load.
    options = [f"--xpi={xpis[0]}", *(f"--also-xpi={xpi}" for xpi in xpis[1:])]
    options += [f"--thunderbird={it}" for it in thunderbirds]
    options += [f"--wheel={dist.wheel}", f"--report={report}", *BOTH_TIERS]
    python("-m", "harness.smoke", *options, cwd=subject.root)
    return judge_smoke(report / "report.json", [*xpis, dist.wheel], len(thunderbirds) * len(xpis))


def oldest_thunderbird(xpi: Path) -> str:
    """The number of the oldest ESR that the add-on accepts, which the harness can fetch."""
    gecko = xpi_manifest(xpi)["browser_specific_settings"]["gecko"]
    return str(gecko["strict_min_version"].partition(".")[0])


def judge_smoke(path: Path, artefacts: list[Path], least_runs: int) -> str:
    """The harness's exit status is not enough: its report must show what ran, and on what."""
    try:
        report = json.loads(path.read_bytes())
        runs = [
            (run["thunderbird"], [c["outcome"] for c in run["checks"]]) for run in report["runs"]
        ]
        passed, isolation, tested = report["ok"], report["isolation"], report["artefacts"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ReleaseError(f"The smoke run left no readable report: {error!r}") from error
    if len(runs) < max(1, least_runs) or not all("passed" in outcomes for _, outcomes in runs):
        raise ReleaseError(f"The smoke run was empty for some Thunderbird. See {path}.")
    if passed is not True or any({"failed", "error"} & set(outcomes) for _, outcomes in runs):
        raise ReleaseError(f"The smoke run failed. See {path}.")
    if isolation != "namespace":
        raise ReleaseError("The smoke run had no network namespace. Run it where `unshare` works.")
    for artefact in artefacts:
        if sha256(artefact) not in json.dumps(tested):
            raise ReleaseError(f"The smoke run did not test this {artefact.name}.")
    return ", ".join(f"{outcomes.count('passed')} passed on {name}" for name, outcomes in runs)


def sabotage(subject: Subject) -> str:
    """The exit status is not enough: it must say that it tried some, and caught them all."""
    last = python("-m", "harness.sabotage", cwd=subject.root).strip().rpartition("\n")[2]
    if not re.fullmatch(r"([1-9]\d*) of \1 sabotages caught", last):
        raise ReleaseError(f"The sabotage run did not say that all were caught: {last!r}")
    return last


STEPS = (
    Step("changelog", changelog),
    Step("clean-tree", clean_tree),
    Step("build", two_builds, builds=True),
    Step("version", one_version),
    Step("permissions", permissions),
    Step("secrets", no_secrets),
    Step("mcpb", mcpb),
    Step("lint", lint),
    Step("install", install),
    Step("rehearsal", rehearse),
    Step("sabotage", sabotage),
    Step("pythons", other_pythons),
    Step("tests", tests),
    Step("smoke", smoke),
)
