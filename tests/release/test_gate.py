"""The gate's own work, on a tiny checkout: progress, resuming, flakes, shards and interruptions."""

import io
import json
import os
import random
import shlex
import shutil
import signal
import sys
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import psutil
import pytest
from rich.console import Console

from harness import wait_for
from release import suites
from release.check import Gate, ledger_of
from release.errors import OutsideError, ReleaseError
from release.ledger import PASS
from release.merge import Merge, run_shard, shard_folder
from release.plan import Part, Step
from release.programs import run, tool
from release.progress import Status, display, plain_lines
from release.record import read_record
from release.shards import TIMES_FILE, Shard, read_times
from release.steps import STEPS as REAL_STEPS
from tests.release.gate_project import STEPS, GateProject, note

BUILD, TESTS, INSTALL = STEPS
posix = pytest.mark.skipif(os.name != "posix", reason="signals")


def checks(subject):
    """Stands in for pytest, which takes a second to start."""
    note(subject, f"checks-{subject.shard.number}")
    (subject.folder / "report").write_text(str(subject.shard))
    if (subject.root.parent / "fail-checks").exists():
        raise ReleaseError("A check failed.")


def joined(subject):
    return " ".join((folder / "report").read_text() for folder in subject.kept["checks"])


CHECKS = Step("checks", joined, parts=lambda _: [Part("checks", checks, ("",), divisible=True)])
QUICK = (BUILD, CHECKS, INSTALL)


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_XDIST_AUTO_NUM_WORKERS", "0")
    return GateProject.fresh(tmp_path / "project")


def check(project, steps=QUICK, say=print, keep_going=False, **options):
    Gate(replace(project.subject, keep_going=keep_going), steps, say, **options).run()


def shard(project, number, of=2, steps=QUICK):
    return run_shard(Gate(replace(project.subject, shard=Shard(number, of)), steps, print))


def merge(project, *folders, steps=QUICK):
    Merge(project.subject, steps, folders, print).run()


def signable(project):
    try:
        return read_record(project.dist.folder)["ok"]
    except ReleaseError:
        return False


@pytest.mark.parametrize("cause", ["away-install", "full-install"])
def test_after_a_failure_from_outside_only_what_had_not_passed_is_run(tiny, cause):
    tiny.beside(cause).touch()
    with pytest.raises(ReleaseError, match=r"away|No space"):
        check(tiny)
    assert (tiny.ran(), signable(tiny)) == (["build", "checks-1", "install"], False)
    tiny.beside(cause).unlink()
    check(tiny)
    assert (tiny.ran(), signable(tiny)) == (["install"], True)


def test_a_pass_holds_only_for_its_commit_its_thunderbird_and_its_artefacts(tiny):
    check(tiny)
    everything = tiny.ran()
    tiny.beside("thunderbird").write_text("154")
    check(tiny)
    assert tiny.ran() == ["checks-1"]
    tiny.dist.wheel.write_text("other")
    check(tiny)
    assert tiny.ran() == ["build"]
    check(tiny, fresh=True)
    assert tiny.ran() == everything
    tiny.commit()
    check(tiny)
    assert tiny.ran() == everything


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        (PASS, lambda text: text[:40]),
        (PASS, lambda text: "[]"),
        (PASS, lambda text: text.replace('"schema": 1', '"schema": 2')),
        (PASS, lambda text: text.replace('"detail": ""', '"detail": "other"')),
        ("files/report", lambda text: ""),
    ],
)
def test_a_damaged_record_is_run_again(tiny, name, damage):
    check(tiny)
    tiny.ran()
    (report,) = ledger_of(tiny.root).passes.rglob("report")
    path = report.parent.parent / name
    path.write_text(damage(path.read_text()))
    check(tiny)
    assert (tiny.ran(), signable(tiny)) == (["checks-1"], True)


def test_a_flake_blocks_signing_until_a_commit_changes_something(tiny):
    tiny.beside("fail-install").touch()
    with pytest.raises(ReleaseError, match="did not answer"):
        check(tiny)
    tiny.beside("fail-install").unlink()

    def damage_the_note():
        (note,) = ledger_of(tiny.root).failures.glob("*/*")
        note.write_bytes(b"")

    for evasion in (int, lambda: tiny.git("clean", "-xfd"), tiny.commit, damage_the_note):
        evasion()
        with pytest.raises(ReleaseError, match="A flake"):
            check(tiny, fresh=True)
        with pytest.raises(ReleaseError, match="A flake"):
            read_record(tiny.dist.folder)
    tiny.write("mend.txt", "")
    tiny.commit()
    check(tiny)
    assert signable(tiny)


def test_a_step_that_passed_and_then_fails_by_itself_is_a_flake_too(tiny):
    check(tiny)
    tiny.beside("fail-install").touch()
    with pytest.raises(ReleaseError, match="did not answer"):
        check(tiny, [INSTALL], whole=False)
    with pytest.raises(ReleaseError, match="A flake"):
        check(tiny)


def test_the_first_failed_test_ends_the_run_with_its_command_and_is_remembered(tiny):
    tiny.beside("fail-b").touch()
    said = []
    with pytest.raises(ReleaseError, match="1 failed, 1 passed"):
        check(tiny, STEPS, said.append)
    assert tiny.ran() == ["a", "b", "build"]
    name = "tests/test_all.py::test_it[b]"
    assert said[1].startswith(f"FAILED {name}\n    AssertionError: told to fail")
    command = shlex.split(said[1].partition("To repeat it: ")[2])
    assert command == ["./dev", "run", "pytest", "-m", "", "--seed=0", name]
    tiny.beside("fail-b").unlink()
    with pytest.raises(ReleaseError, match="A flake") as flake:
        check(tiny, STEPS)
    assert str(flake.value).endswith(name)


def test_keep_going_runs_all_and_a_test_that_missed_the_index_is_no_flake(tiny, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    tiny.beside("away-b").touch()
    with pytest.raises(ReleaseError, match=r"Failed: tests\."):
        check(tiny, STEPS, keep_going=True)
    assert (tiny.ran(), signable(tiny)) == (["a", "b", "build", "c", "d", "install"], False)
    tiny.beside("away-b").unlink()
    check(tiny, STEPS)
    assert (tiny.ran(), signable(tiny)) == (["a", "b", "c", "d"], True)


def test_a_failed_part_is_told_before_the_next_one_runs(tiny):
    said = []
    parts = [Part("first", checks), Part("second", lambda _: said.append("second runs"))]
    tiny.beside("fail-checks").touch()
    with pytest.raises(ReleaseError, match="Failed: both"):
        check(tiny, (BUILD, Step("both", parts=lambda _: parts)), said.append, keep_going=True)
    told = said[said.index("second runs") - 1].split()
    assert (told[:2], " ".join(told[4:])) == (["fail", "first"], "A check failed.")


class Away(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)


@pytest.mark.release
@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_the_real_installers_words_for_an_index_that_is_away_are_known(tmp_path, installer):
    with HTTPServer(("127.0.0.1", 0), Away) as index:
        Thread(target=index.serve_forever, daemon=True).start()
        command = {
            "pip": (sys.executable, "-m", "pip", "--isolated", "install", "--retries=1"),
            "uv": (tool("uv"), "--no-config", "pip", "install", "--python", sys.executable),
        }[installer]
        options = (f"--index-url=http://127.0.0.1:{index.server_port}/", f"--target={tmp_path}")
        env = {"NO_PROXY": "127.0.0.1", "PIP_CONFIG_FILE": os.devnull, "UV_HTTP_RETRIES": "0"}
        with pytest.raises(OutsideError):
            run(*command, *options, "anything", env=env)
        index.shutdown()


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_gate_leaves_no_process_no_pass_and_no_flake(tiny, name):
    check(tiny, [BUILD])
    tiny.beside("hang-b").touch()
    with tiny.start("check") as gate:
        wait_for(tiny.beside("pids").exists, "the test to hang")
        started = psutil.Process(gate.pid).children(recursive=True)
        assert set(map(int, tiny.beside("pids").read_text().split())) < {it.pid for it in started}
        with pytest.raises(ReleaseError, match="Another check is running"):
            check(tiny)
        os.killpg(gate.pid, getattr(signal, name))  # As a terminal does.
        assert "Traceback" not in gate.communicate()[0]
    wait_for(lambda: all(map(gone, started)), "the gate's processes to end")
    assert not signable(tiny)
    tiny.beside("hang-b").unlink()
    tiny.ran()
    check(tiny, STEPS)
    assert (tiny.ran(), signable(tiny)) == (["a", "b", "c", "d", "install"], True)


@pytest.mark.parametrize("written", [PASS, "release-check.json"])
def test_a_disk_that_fills_under_a_record_permits_no_signing(tiny, monkeypatch, written):
    def filling(write):
        def half(path, data, *rest):
            write(path, data[: len(data) // 2] if path.name == written else data, *rest)
            if path.name == written:
                raise OSError(28, "No space left on device")

        return half

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", filling(Path.write_text))
        patch.setattr(Path, "write_bytes", filling(Path.write_bytes))
        with pytest.raises(OSError, match="No space"):
            check(tiny)
    assert not signable(tiny)
    check(tiny)
    assert signable(tiny)


@pytest.mark.release
def test_shards_run_each_test_once_and_only_their_merge_permits_signing(tiny, monkeypatch):
    monkeypatch.setenv("PYTEST_XDIST_AUTO_NUM_WORKERS", "1")
    times = {"tests/test_all.py::test_it[c]": 9}
    tiny.write("release/times.json", json.dumps({"schema": 1, "seconds": times}))
    tiny.commit()
    first = shard(tiny, 1, steps=STEPS)
    assert (tiny.ran(), signable(tiny)) == (["build", "c"], False)
    second = shard(tiny, 2, steps=STEPS)
    assert (tiny.ran(), signable(tiny)) == (["a", "b", "d", "install"], False)
    merge(tiny, second, first, steps=STEPS)
    assert (tiny.ran(), signable(tiny)) == ([], True)


def elsewhere(project, name):
    """Another machine's clone."""
    clone = GateProject(project.root.parent / name / "project")
    project.git("clone", "--quiet", ".", clone.root)
    clone.beside("thunderbird").write_text("153")
    return clone


def test_a_merge_on_another_machine_sums_up_what_the_shards_kept(tiny):
    folders = [shard(elsewhere(tiny, str(number)), number) for number in (2, 1)]
    tiny.beside("thunderbird").unlink()
    merge(tiny, *folders)
    rows = read_record(tiny.dist.folder)["steps"]
    assert [(it["name"], it["detail"]) for it in rows][1:] == [
        ("checks", "1/2 2/2"),
        ("install", ""),
    ]


@pytest.mark.parametrize(
    "cause",
    [
        "2/2 is missing",
        "1/2 is given 2 times",
        "not of one division",
        "another commit",
        "another Thunderbird",
        "other bytes",
        "is damaged",
        "no readable shard.json",
        "A flake",
    ],
)
def test_a_merge_refuses(tiny, cause):
    other = elsewhere(tiny, "other")
    folders = [shard(tiny, 1)]
    match cause:
        case "1/2 is given 2 times":
            folders.append(shard(other, 1))
        case "not of one division":
            folders.append(shard(other, 3, 3))
        case "another commit":
            other.commit()
        case "another Thunderbird":
            other.beside("thunderbird").write_text("154")
        case "other bytes":
            other.beside("zlib").touch()
        case "A flake":
            (first := elsewhere(tiny, "first attempt")).beside("fail-checks").touch()
            with pytest.raises(ReleaseError, match="A check failed"):
                shard(first, 2)
            folders.append(shard_folder(replace(first.subject, shard=Shard(2, 2))))
    second = shard(other, 2)
    match cause:
        case "is damaged":
            next(second.rglob("report")).write_text("")
        case "no readable shard.json":
            shutil.rmtree(second)
    with pytest.raises(ReleaseError, match=cause):
        merge(tiny, *folders, *([] if "missing" in cause else [second]))
    assert not signable(tiny)


def test_measured_times_go_into_the_checkout_less_this_machines_paths(tiny):
    check(tiny)
    ledger_of(tiny.root).note_times({"smoke:/opt/thunderbird": 1, "smoke:140": 2})
    with tiny.start("times") as command:
        assert "Wrote 4 times" in command.communicate()[0]
    assert set(read_times(tiny.root / TIMES_FILE)) == {"build", "checks", "install", "smoke:140"}


@pytest.mark.parametrize("seed", range(10))
def test_shares_are_disjoint_complete_and_level(seed):
    dice = random.Random(seed)
    times = {str(name): dice.expovariate(0.2) for name in range(dice.randrange(1, 200))}
    of = dice.randrange(1, 9)
    names = [dice.sample(list(times), len(times)) for _ in range(of)]
    shares = [Shard(number + 1, of).share(names[number], times, 1) for number in range(of)]
    assert sorted(name for share in shares for name in share) == sorted(times)
    loads = [sum(times[name] for name in share) for share in shares]
    assert max(loads) - min(loads) <= max(times.values())


@pytest.mark.parametrize("text", ["0/4", "5/4", "1/0", "2", "a/b", "-1/2", "1/2/3", ""])
def test_what_is_no_shard_is_refused(text):
    with pytest.raises(ValueError, match="is no shard"):
        Shard.parse(text)


def test_lint_and_the_promises_go_before_every_long_step(built_project):
    names = [step.name for step in REAL_STEPS]
    assert names.index("lint") + 1 == names.index("promises") < names.index("install")
    subject = built_project.subject
    later = {part.name for part in (*suites.tests(subject), *suites.smoke(subject))}
    assert {part.name for part in suites.promises(subject)} < later


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (Status("a", 60, 1, 100, 300, (120,)), "1 of 100 checks, about 6 min left"),
        (Status("a", 120, 25, 100, 60, ()), "25 of 100 checks, about 6 min left"),
        (Status("a", 60, 50, 100, None, (None, 60)), "50 of 100 checks, at least 2 min left"),
        (Status("a", 5, 0, 0, None, ()), "time left not known yet"),
    ],
)
def test_the_time_left_is_from_the_record_or_else_the_pace(status, words):
    assert status.words() == words


def test_without_a_terminal_progress_is_a_plain_line_each_half_minute():
    said = []
    show = plain_lines(said.append)
    for seconds in range(70):
        show(Status("smoke", seconds, seconds, 100, 600, ()))
    assert [line.split()[:6] for line in said] == [
        ["...", "smoke", f"{done}.0", "s", done, "of"] for done in ("30", "60")
    ]


def test_a_terminal_gets_a_bar_and_a_failures_text_stays_text():
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=True, force_interactive=True, _environ={})
    with display(console) as (say, show):
        show(Status("smoke", 60, 50, 100, 120, ()))
        say("[bold]Subject\x1b]0;title\x07")
    assert "50 of 100 checks, about 1 min left" in screen.getvalue()
    assert "[bold]Subject?]0;title?" in screen.getvalue()
