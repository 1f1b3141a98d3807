"""`release check`: runs the steps that it is given, and records what passed on which bytes."""

import shlex
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from release import checkout, events, keeper, pythons, thunderbirds
from release.causes import lies_outside
from release.errors import OutsideError, ReleaseError
from release.events import Event
from release.ledger import FILES, Ledger, Pass, digest, read_pass, write_pass
from release.plan import Part, Step, Subject, share_of, shared_parts
from release.programs import environment
from release.progress import Say, Show, Status, line, plain_lines
from release.project import read_version
from release.record import RECORD, RECORD_FORMAT, flaky, read_record, write_record
from release.shards import TIMES_FILE, WHOLE, Shard, read_times

__all__ = ["RECORD", "Gate", "Step", "Subject", "ledger_of", "read_record", "run_steps"]

SHOWN_LINES = 12  # Of a failed check's message, while its part is still running.
TIMED_FROM_SECONDS = 1.0  # Quicker checks are not worth a recorded time.


def ledger_of(root: Path) -> Ledger:
    return Ledger(checkout.private_folder(root, "release-check"))


def run_steps(subject: Subject, steps: Sequence[Step], say: Say, *, whole: bool = True) -> None:
    Gate(subject, steps, say, whole=whole).run()


@dataclass
class Tally:
    """What a running part has told so far."""

    began: float = field(default_factory=time.monotonic)
    planned: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)


class Gate:
    """One run. One that is not `whole` resumes nothing, and neither it nor a shard can pass."""

    def __init__(
        self,
        subject: Subject,
        steps: Sequence[Step],
        say: Say,
        show: Show | None = None,
        *,
        whole: bool = True,
        fresh: bool = False,
    ) -> None:
        self.subject, self.steps, self.say = subject, steps, say
        self.show, self.whole, self.fresh = show or plain_lines(say), whole, fresh
        (subject.dist.folder / RECORD).unlink(missing_ok=True)
        self.ledger = ledger_of(subject.root)
        self.commit = checkout.commit(subject.root)
        self.tree = checkout.fingerprint(subject.root)
        self.artefacts = self._artefacts_now()
        self.builds: dict[str, str] = {}  # Which Thunderbird each name stands for.
        self.kept: dict[str, list[Path]] = {}  # The folders of the passes, by part.
        self.flakes: list[str] = []
        self._ended: dict[str, str | ReleaseError] = {}
        self.parts = shared_parts(subject, steps)
        committed = read_times(subject.root / TIMES_FILE)
        self._ours = share_of(subject.shard, self.parts, committed)
        self._times = committed | self.ledger.times()

    def run(self) -> None:
        rows: list[dict[str, Any]] = []
        record: dict[str, Any] = {
            "schema": RECORD_FORMAT,
            "ok": False,
            "version": read_version(self.subject.root),
            "commit": self.commit,
            "steps": rows,
            "artefacts": {},
            "flakes": self.flakes,
        }
        with self._alone():
            try:
                self.begin()
                with keeper.kept():
                    self._run_all(rows, record)
                if self.whole:
                    self._require_unchanged()
                    checkout.require_clean(self.subject.root)
                    self.ledger.forget_passes(but=self.commit)
                    record["ok"] = self.subject.shard == WHOLE
            finally:
                write_record(self.subject.dist.folder, record)

    def begin(self) -> None:
        if self.fresh:
            self.ledger.forget_passes()

    def key(self, part: Part, step: Step | None = None) -> str:
        """Of all that its outcome rests on. Not of the commit: an empty one mends no flake."""
        for given in set(part.thunderbirds) - set(self.builds):
            self.builds[given] = thunderbirds.identify(self.subject, given)
        artefacts = {} if step and step.builds else self.artefacts
        builds = [self.builds[given] for given in part.thunderbirds]
        return digest(part.name, self.tree, artefacts, pythons.OURS, builds)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.ledger.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.ledger.folder / "lock", blocking=False))
            except Timeout:
                raise ReleaseError("Another check is running in this checkout. Wait.") from None
            yield

    def _run_all(self, rows: list[dict[str, Any]], record: dict[str, Any]) -> None:
        failures: list[ReleaseError] = []
        for step in self.steps:
            parts = [
                it for it in step.divide(self.subject) if step.everywhere or it.name in self._ours
            ]
            if not parts:
                continue
            row, began = {"name": step.name, "ok": False, "detail": ""}, time.monotonic()
            rows.append(row)
            verdict = "STOP"
            try:
                row.update(detail=self._step(step, parts), ok=True)
                verdict = "ok"
            except ReleaseError as error:
                verdict, row["detail"] = "FAILED", str(error).partition("\n")[0]
                if step.builds or not self.subject.keep_going:
                    raise
                failures.append(error)
            finally:
                row["seconds"] = seconds = round(time.monotonic() - began, 1)
                self.say(line(verdict, step.name, seconds, str(row["detail"])))
                if verdict == "FAILED":
                    self.say(f"  To repeat it: {self._command_for(step)}")
            if verdict == "FAILED":
                self.say(str(failures[-1]))
            if step.builds:
                record["artefacts"] = self.artefacts
        if failures:
            raise ReleaseError(f"Failed: {', '.join(it['name'] for it in rows if not it['ok'])}.")

    def _command_for(self, step: Step) -> str:
        words = ["./dev", "run", "release", "check", "--only", step.name]
        words += [f"--thunderbird={it}" for it in self.subject.thunderbirds]
        if step.parts:
            words += [f"--seed={self.subject.seed}"]
            words += [f"--shard={self.subject.shard}"] * (self.subject.shard != WHOLE)
        return shlex.join(words)

    def _step(self, step: Step, parts: Sequence[Part]) -> str:
        for part in parts:
            if part.name not in self._ended:
                began = time.monotonic()
                try:
                    self._ended[part.name] = self._part(step, part)
                except ReleaseError as error:
                    self._ended[part.name] = error
                if len(parts) > 1:
                    ending, seconds = self._ended[part.name], time.monotonic() - began
                    verdict = "  ok" if isinstance(ending, str) else "  fail"
                    self.say(line(verdict, part.name, seconds, str(ending).partition("\n")[0]))
            if isinstance(self._ended[part.name], ReleaseError) and not self.subject.keep_going:
                break
        endings = [self._ended.get(part.name, "") for part in parts]
        if errors := [it for it in endings if isinstance(it, ReleaseError)]:
            raise errors[0] if len(errors) == 1 else ReleaseError("\n".join(map(str, errors)))
        if step.parts and step.run and self.subject.shard == WHOLE:
            kept = {it.name: [place / FILES for place in self.kept[it.name]] for it in parts}
            return step.run(replace(self.subject, kept=kept)) or ""
        return "; ".join(filter(None, map(str, endings)))

    def _part(self, step: Step, part: Part) -> str:
        if step.afresh:
            return part.run(self.subject) or ""
        key, shard = self.key(part, step), self.subject.shard if part.divisible else WHOLE
        detail = self.settle(step, part, key, shard)
        if flakes := self.ledger.failed(key, shard):
            self.flakes += flakes
            raise flaky(flakes)
        return detail

    def settle(self, step: Step, part: Part, key: str, shard: Shard) -> str:
        """Finds the part's pass or earns it, and notes its folder in `kept`."""
        place = self.ledger.place(self.commit if self.whole else "tried", part.name, key, shard)
        wanted = (key, self.commit, str(shard), self.artefacts)
        earlier = read_pass(place) if self.whole else None
        if earlier and (earlier.key, earlier.commit, earlier.shard, earlier.artefacts) == wanted:
            self.kept[part.name] = [place]
            return f"(passed before) {earlier.detail}".rstrip()
        shutil.rmtree(place, ignore_errors=True)
        (place / FILES).mkdir(parents=True)
        tally = Tally()
        try:
            with self._watching(part, key, shard, tally):
                detail = part.run(replace(self.subject, shard=shard, folder=place / FILES)) or ""
            if tally.failed:
                raise ReleaseError(f"{part.name} ended well, though {min(tally.failed)} failed.")
        except Exception as error:
            outside = isinstance(error, OutsideError) or lies_outside(str(error))
            if not (tally.failed or outside):
                self._note_failure(step.builds, key, shard, part.name)
            raise
        if step.builds:
            self.artefacts = self.subject.dist.hashes()
        if self.whole:
            self._require_unchanged()
        seconds = time.monotonic() - tally.began
        passed = Pass(part.name, key, self.commit, str(shard), detail, seconds, self.artefacts)
        write_pass(place, passed)
        self.kept[part.name] = [place]
        slow = {name: it for name, it in tally.seconds.items() if it >= TIMED_FROM_SECONDS}
        self.ledger.note_times(slow | {part.name: seconds * shard.of})
        return detail

    @contextmanager
    def _watching(self, part: Part, key: str, shard: Shard, tally: Tally) -> Iterator[None]:
        later = tuple(
            self._expected(it)
            for it in self.parts.values()
            if it.name in self._ours - {part.name, *self._ended}
            and not (self.whole and self.ledger.may_hold(self.commit, it.name))
        )

        def hear(news: list[Event]) -> None:
            for event in news:
                tally.planned += event.planned
                if event.check:
                    tally.seconds[event.check] = event.seconds
                if event.failure and event.check not in tally.failed:
                    tally.failed.add(event.check)
                    if not event.outside:
                        self._note_failure(False, key, shard, event.check)
                    self._announce(part, event)
            seconds, done = time.monotonic() - tally.began, len(tally.seconds)
            self.show(Status(part.name, seconds, done, tally.planned, self._expected(part), later))

        path = (self.ledger.folder / "events").resolve()
        # A `-k` in PYTEST_ADDOPTS would make a few tests pass for all.
        told = {events.VARIABLE: str(path), "PYTEST_PLUGINS": events.PLUGIN, "PYTEST_ADDOPTS": ""}
        with environment(told), events.listening(path, hear):
            yield

    def _expected(self, part: Part) -> float | None:
        seconds = self._times.get(part.name)
        return seconds and seconds / (self.subject.shard.of if part.divisible else 1)

    def _announce(self, part: Part, event: Event) -> None:
        lines = [f"FAILED {event.check}"]
        lines += [f"    {it}" for it in event.failure.splitlines()[:SHOWN_LINES]]
        lines += [f"  To repeat it: {part.repeat(event.check)}"] if part.repeat else []
        self.say("\n".join(lines))

    def _note_failure(self, building: bool, key: str, shard: Shard, check: str) -> None:
        """Unless somebody changed the bytes under it."""
        same_tree = checkout.fingerprint(self.subject.root) == self.tree
        if same_tree and (building or self._artefacts_now() == self.artefacts):
            self.ledger.note_failure(key, shard, check)

    def _artefacts_now(self) -> dict[str, str]:
        try:
            return self.subject.dist.hashes()
        except (ReleaseError, UnicodeError):
            return {}

    def _require_unchanged(self) -> None:
        if checkout.commit(self.subject.root) != self.commit:
            raise ReleaseError("A commit was made during the check. Run it again.")
        if checkout.fingerprint(self.subject.root) != self.tree:
            raise ReleaseError(
                "A file changed during the check, so the tree is dirty. Run it again."
            )
        if self._artefacts_now() != self.artefacts:
            raise ReleaseError("An artefact changed during the check. Run it again.")
