"""What `draftsafe launch` does when nothing is wrong."""

import json
import os
import random
import threading
from pathlib import Path

import pytest

from draftsafe.launcher.channel import MANIFEST
from draftsafe.launcher.store import updates_folder
from tests.release.machine import INITIALIZE, ask, site_packages, wait_until

BOTH_WAYS = pytest.mark.parametrize(
    "can_exec", [os.name == "posix", False], ids=["native", "as on windows"]
)


def call(number, **arguments):
    params = {"name": "check_connection", "arguments": arguments}
    return {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}


@pytest.mark.promise("P7")
def test_updates_are_off_until_turned_on(machine, feed):
    machine.publish("1.1.0")
    for value in ("", "0"):
        machine.env["DRAFTSAFE_AUTO_UPDATE"] = value
        assert machine.answering_version() == "1.0.0"
    assert not machine.store.exists()
    assert feed.asked == []


@BOTH_WAYS
def test_the_check_runs_beside_the_server_seldom_and_knows_no_secret(machine, feed, can_exec):
    manifest, go_on = machine.publish("1.1.0"), threading.Event()

    def held(request):
        go_on.wait(120)
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + manifest)

    feed.files[MANIFEST] = held
    machine.env |= {"DRAFTSAFE_AUTO_UPDATE": "1", "SOME_API_TOKEN": "secret"}
    machine.bend(tell_variables=True, set={"start.CAN_EXEC": can_exec})
    done = machine.command("launch", given=json.dumps(INITIALIZE) + "\n")
    assert json.loads(done.stdout)["result"]["serverInfo"]["version"] == "1.0.0"
    wait_until(lambda: feed.asked)
    assert machine.causes() == {"checking"}  # And it holds none of the client's pipes.
    names = set((machine.home / "variables.txt").read_text().split())
    go_on.set()
    assert "SSL_CERT_FILE" in names
    assert not names & {"SOME_API_TOKEN", "DRAFTSAFE_CONNECTION_FILE"}
    wait_until(lambda: "updated" in machine.causes())
    assert machine.answering_version() == "1.1.0"
    assert machine.causes() == {"updated"}

    last = json.loads((machine.store / "check.json").read_bytes())
    (machine.store / "check.json").write_text(json.dumps(last | {"time": last["time"] - 5 * 3600}))
    machine.answering_version()
    wait_until(lambda: "up_to_date" in machine.causes())
    assert feed.asked == [MANIFEST, "1.1.0.zip", MANIFEST]


@BOTH_WAYS
def test_a_first_start_is_relayed_whole_and_later_ones_are_handed_over(machine, can_exec):
    machine.take("1.1.0")
    machine.bend(set={"start.CAN_EXEC": can_exec})
    text = "é😀" * 100_000
    requests = "".join(json.dumps(message) + "\n" for message in (INITIALIZE, call(1, text=text)))
    for in_place in (False, can_exec):
        with machine.start("launch") as launcher:
            output, errors = launcher.communicate(requests)
        _, second = map(json.loads, output.splitlines())
        facts = second["result"]["structuredContent"]
        assert (facts["serverVersion"], facts["given"]) == ("1.1.0", {"text": text})
        assert (facts["pid"] == launcher.pid) == in_place
        assert (launcher.returncode, errors) == (0, "")


def test_a_client_that_leaves_without_asking_gets_nothing_and_blames_nothing(machine):
    machine.take("1.1.0")
    done = machine.command("launch")
    assert (done.returncode, done.stdout) == (0, "")
    assert machine.status()["selected"] == "1.1.0"


def test_two_versions_are_kept_and_a_running_one_is_never_removed(machine):
    machine.take("1.1.0")
    machine.answering_version()
    with machine.start("launch") as running:
        ask(running)
        for version in ("1.2.0", "1.3.0"):
            machine.take(version)
            assert machine.answering_version() == version
        assert machine.installed() == ["1.1.0", "1.2.0", "1.3.0"]
        assert ask(running, call(1))["structuredContent"]["serverVersion"] == "1.1.0"
    machine.update()
    assert machine.installed() == ["1.2.0", "1.3.0"]


def test_a_newer_install_by_hand_wins_and_index_follows_the_selection(machine):
    machine.take("1.9.0")
    assert machine.command("index", "status").stdout == "1.9.0 status\n"
    (machine.own_files / "draftsafe/__init__.py").write_text('__version__ = "1.10.0"\n')
    assert machine.answering_version() == "1.10.0"
    assert machine.command("index", "status").stdout == "1.0.0 status\n"
    assert "nothing to roll back" in machine.command("launch", "--rollback").stderr


@pytest.mark.promise("P8")
def test_neither_the_working_folder_nor_pythonpath_replaces_verified_code(machine):
    machine.take("1.1.0")
    machine.answering_version()
    machine.env["PYTHONPATH"] = str(machine.own_files)
    assert machine.answering_version() == "1.1.0"
    machine.launch("--rollback")
    machine.program.insert(1, "-P")  # As the installed `draftsafe` script is run.
    (machine.home / "draftsafe.py").write_text("raise SystemExit(9)")
    assert machine.answering_version() == "1.0.0"


def test_a_plain_launch_imports_nothing_slow(machine):
    machine.program[1:1] = ["-X", "importtime"]
    imported = {
        line.split("|")[-1].strip() for line in machine.command("launch").stderr.split("\n")
    }
    assert "draftsafe.launcher.selection" in imported
    assert not imported & {"click", "dataclasses", "mcp", "nacl", "ssl", "subprocess"}


def test_with_no_channel_the_launcher_says_so_and_serves(machine):
    (machine.own_files / "draftsafe/shipped/channel.json").unlink()
    machine.env["DRAFTSAFE_AUTO_UPDATE"] = "1"
    assert "No channel is configured" in machine.launch("--update-status")
    assert "No channel is configured" in machine.update().stderr
    assert machine.answering_version() == "1.0.0"
    machine.env["DRAFTSAFE_UPDATE_PUBLIC_KEY"] = "not base64"
    assert machine.causes() == {"bad_channel"}
    assert machine.answering_version() == "1.0.0"


def test_the_updates_folder_is_the_same_with_and_without_xdg_variables():
    home = Path("home")
    assert updates_folder({"XDG_DATA_HOME": "x"}, home, "linux") == updates_folder(
        {}, home, "linux"
    )
    assert updates_folder({"LOCALAPPDATA": "L"}, home, "win32") == Path("L/draftsafe-mcp/updates")


class Model:
    """What docs/updates.md promises, in a few lines."""

    def __init__(self):
        self.offered, self.kept, self.rolled_back = None, [], set()
        self.crashing, self.damaged, self.proven = set(), set(), set()

    def skip_damaged(self):
        while self.kept and self.kept[0] in self.damaged:
            self.kept.pop(0)

    def update(self):
        self.skip_damaged()
        new = self.offered
        if new and new not in self.rolled_back and new not in self.kept:
            self.damaged.discard(new)
            self.proven.discard(new)
            self.kept = [new, *sorted(self.kept, key=lambda old: old not in self.proven)][:2]

    def launch(self):
        self.skip_damaged()
        while self.kept and self.kept[0] in self.crashing:
            self.roll_back()
            self.skip_damaged()
        self.proven.update(self.kept[:1])
        return self.kept[0] if self.kept else "1.0.0"

    def roll_back(self):
        self.rolled_back.update(self.kept[:1])
        self.kept = self.kept[1:]


@pytest.mark.promise("P8")
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.release) for seed in range(1, 7))]
)
def test_any_mix_of_publishing_launching_rolling_back_and_damage(machine, seed):
    chance, model = random.Random(seed), Model()
    moves = ["publish", "update", "launch"] * 2 + ["roll back", "damage files", "damage state"]
    for step, move in enumerate(
        move for _ in range(3) for move in chance.sample(moves, len(moves))
    ):
        print(step, move, vars(model))
        if move == "publish":
            model.offered, flaw = f"1.{step + 1}.0", chance.choice(["", "", "crashes"])
            machine.publish(model.offered, flaw)
            model.crashing |= {model.offered} if flaw else set()
        elif move == "update":
            machine.update()
            model.update()
        elif move == "launch":
            assert machine.answering_version() == model.launch()
        elif move == "roll back":
            machine.command("launch", "--rollback")
            model.roll_back()
        elif move == "damage files" and model.kept:
            model.damaged.add(version := chance.choice(model.kept))
            (site_packages(machine.environment_of(version)) / "mishaps.py").write_text("")
        elif move == "damage state" and model.kept:
            (machine.store / "state.json").write_bytes(chance.randbytes(50))
    assert machine.answering_version() == model.launch()
    assert set(machine.status()["rolledBack"]) == model.rolled_back
