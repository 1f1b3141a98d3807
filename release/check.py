"""`release check`: runs the steps that it is given, and records what passed on which bytes."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from release import checkout, statements
from release.build import Dist
from release.errors import ReleaseError
from release.project import read_version

RECORD = "release-check.json"
RECORD_FORMAT = 1


@dataclass(frozen=True)
class Subject:
    """What is being checked."""

    root: Path
    dist: Dist
    thunderbirds: tuple[str, ...] = ()  # With none: the installed one, and the oldest supported.


@dataclass(frozen=True)
class Step:
    name: str
    run: Callable[[Subject], str | None]  # Raises ReleaseError, or may return a short remark.
    builds: bool = False  # The artefacts are those that the last such step leaves.


def run_steps(
    subject: Subject, steps: Sequence[Step], say: Callable[[str], None], *, whole: bool = True
) -> None:
    """Stops at the first failure. A run that is not `whole` leaves a record that cannot pass."""
    path = subject.dist.folder / RECORD
    path.unlink(missing_ok=True)
    rows: list[dict[str, Any]] = []
    record: dict[str, Any] = {
        "schema": RECORD_FORMAT,
        "ok": False,
        "version": read_version(subject.root),
        "commit": checkout.commit(subject.root),
        "steps": rows,
        "artefacts": {},
    }
    try:
        for step in steps:
            row, began = {"name": step.name, "ok": False, "detail": ""}, time.monotonic()
            rows.append(row)
            try:
                row.update(detail=step.run(subject) or "", ok=True)
            except ReleaseError as error:
                row["detail"] = str(error).partition("\n")[0]
                raise
            finally:
                row["seconds"] = round(time.monotonic() - began, 1)
                verdict = "ok" if row["ok"] else "FAILED"
                say(f"{verdict:<7}{step.name:<13}{row['seconds']:>7} s  {row['detail']}".rstrip())
            if step.builds:
                record["artefacts"] = subject.dist.hashes()
        if whole:
            _require_unchanged(subject, record)
            record["ok"] = True
    finally:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(statements.encode(record))


def read_record(folder: Path) -> dict[str, Any]:
    """The record of a whole check that passed."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError) as error:
        raise ReleaseError(f"There is no readable {RECORD}. Run `release check`.") from error
    match record:
        case {"schema": int(schema)} if schema > RECORD_FORMAT:
            raise ReleaseError(f"A newer release tool wrote {RECORD}. Run `release check` again.")
        case {
            "ok": True,
            "version": str(),
            "commit": str(),
            "artefacts": dict(),
            "steps": [_, *_] as steps,
        } if all(isinstance(step, dict) and step.get("ok") is True for step in steps):
            return dict(record)
    raise ReleaseError("The last `release check` failed, or ran only in part. Run it whole.")


def _require_unchanged(subject: Subject, record: dict[str, Any]) -> None:
    checkout.require_clean(subject.root)
    if checkout.commit(subject.root) != record["commit"]:
        raise ReleaseError("A commit was made during the check. Run it again.")
    if subject.dist.hashes() != record["artefacts"]:
        raise ReleaseError("An artefact changed during the check. Run it again.")
