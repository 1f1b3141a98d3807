"""The faults of a person's own machine, by their numbers in docs/updates.md."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from draftsafe.launcher.store import python_in
from tests.release.machine import INITIALIZE, Machine, ask, site_packages, wait_until

pytestmark = pytest.mark.promise("P8")
POSIX = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")
QUICK = {"limits.STALL_SECONDS": 0.2, "limits.FIRST_ANSWER_SECONDS": 0.5}

# Each: the options, the flaw of the 1.2.0 that is current at the start, and the version after.
ACTIONS = {
    "install": (["--update-now"], "", "1.3.0"),
    "first start": ([], "", "1.2.0"),
    "failed start": ([], "crashes", "1.1.0"),
    "rollback": (["--rollback"], "", "1.1.0"),
}
LONG = ("install", "failed start")  # An install has some seventy writes, with its pruning.
EVERY_ACTION = pytest.mark.parametrize(
    "action", [pytest.param(name, marks=[pytest.mark.release] * (name in LONG)) for name in ACTIONS]
)


def at_every_write(machine, kind, action):
    """Do the action from the same start, with the mishap at write 1, 2, 3, ... until it is past."""
    options, flaw, after = ACTIONS[action]
    before = "1.1.0" if flaw else "1.2.0"
    machine.take("1.1.0")
    machine.take("1.2.0", flaw)
    machine.publish("1.3.0")
    start = shutil.copytree(machine.store, machine.home / "start", symlinks=True)
    for write in range(1, 1000):
        shutil.rmtree(machine.store)
        shutil.copytree(start, machine.store, symlinks=True)
        machine.bend(kind=kind, at=write)
        done = machine.command("launch", *options, given=json.dumps(INITIALIZE) + "\n")
        if (machine.home / "writes.log").stat().st_size < write:
            assert write > 5, "the writes were not seen"
            machine.bend()
            assert machine.answering_version() == after
            return
        yield done, {before, after}
    pytest.fail("the action never ended")


@POSIX
@EVERY_ACTION
def test_fault_13_killed_at_every_step(machine, action):
    causes = set()
    for done, either in at_every_write(machine, "kill", action):
        assert done.returncode == -9
        machine.bend()
        assert machine.answering_version() in either
        if action == "install":
            causes |= machine.causes()
            assert machine.update().returncode == 0
            assert machine.installed() == ["1.2.0", "1.3.0"]
    assert action != "install" or causes == {"interrupted", "updated"}


@EVERY_ACTION
def test_fault_14_full_disk_at_every_write(machine, action):
    for done, either in at_every_write(machine, "full", action):
        assert "Traceback" not in done.stderr
        if "start" in action:
            assert json.loads(done.stdout)["result"]["serverInfo"]["version"] in either
        else:
            assert machine.answering_version() in either  # The disk is still full.
        assert "disk_full" in machine.causes()
        if action == "install":
            machine.bend()
            assert machine.update().returncode == 0
            assert machine.installed()[-1] == "1.3.0"


@pytest.mark.release
@pytest.mark.skipif(sys.platform != "linux", reason="needs a mount namespace")
def test_fault_14_really_full_disk_under_real_pip(tmp_path, feed):
    """A tmpfs of the test's own grows until the update fits, so pip's writes fail too."""
    machine = Machine(tmp_path, feed, real_pip=True)
    machine.publish("1.1.0")
    disk = machine.store.parent
    disk.mkdir(parents=True)
    script = 'mount -t tmpfs -o size=8k tmpfs "$0" && echo mounted && read -r _'
    holder = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, disk]
    with subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as namespace:
        assert namespace.stdout.readline() == b"mounted\n"
        inside = ["nsenter", f"--target={namespace.pid}", "-U", "-m", "--preserve-credentials"]
        machine.program = inside + machine.program
        failures = 0
        for size in range(16, 2000, 60):
            options = ["--options-source=disable", "-o", f"remount,size={size}k"]
            subprocess.run([*inside, "mount", *options, "tmpfs", disk], check=True)
            if machine.update().returncode == 0:
                break
            failures += 1
            assert machine.status()["lastCheck"]["code"] == "disk_full", size
            assert machine.answering_version() == "1.0.0"
        assert failures > 3
        assert machine.answering_version() == "1.1.0"


def test_fault_15_eight_launchers_at_once(machine, feed):
    def eight():
        with ThreadPoolExecutor(8) as pool:
            return set(pool.map(lambda _: machine.answering_version(), range(8)))

    machine.publish("1.1.0")
    machine.env["DRAFTSAFE_AUTO_UPDATE"] = "1"
    assert eight() <= {"1.0.0", "1.1.0"}
    wait_until(lambda: "updated" in machine.causes())
    assert feed.asked == ["manifest.json", "1.1.0.zip"]
    assert eight() == {"1.1.0"}
    machine.take("1.2.0", "crashes")
    assert eight() == {"1.1.0"}
    assert machine.status()["rolledBack"] == ["1.2.0"]


@pytest.mark.parametrize("flaw", ["crashes always", "hangs always"])
def test_fault_16_version_that_fails_the_handshake(machine, flaw):
    machine.publish("1.1.0", flaw)
    if flaw.startswith("hangs"):
        machine.bend(set={"limits.HANDSHAKE_SECONDS": 0.3, "limits.EXIT_SECONDS": 0})
    assert machine.update().returncode == 1
    assert machine.causes() == {"handshake_failed"}
    assert machine.installed() == []
    assert machine.answering_version() == "1.0.0"


@pytest.mark.parametrize(
    ("flaw", "mode", "told"), [("crashes", "auto", "crashed"), ("hangs", "legacy", "hung")]
)
def test_fault_16_version_that_fails_its_first_client(machine, flaw, mode, told):
    machine.take("1.1.0", flaw)
    if flaw == "hangs":
        machine.bend(set=QUICK)
    assert machine.answering_version(mode) == "1.0.0"
    status = machine.status()
    assert status["lastFallback"]["code"] == "start_failed"
    assert f"1.1.0 {told} at start" in status["lastFallback"]["message"]
    assert (status["selected"], status["rolledBack"]) == ("1.0.0", ["1.1.0"])


@POSIX
def test_fault_16_hang_under_a_client_that_gives_up_first(machine):
    machine.take("1.1.0", "hangs")
    machine.bend(set=QUICK | {"limits.FIRST_ANSWER_SECONDS": 1000})
    state = machine.store / "state.json"
    with machine.start("launch") as launcher:
        launcher.stdin.write(json.dumps(INITIALIZE) + "\n")
        launcher.stdin.flush()
        wait_until(lambda: json.loads(state.read_bytes())["installs"][0]["stalled_at"])
        (server,) = psutil.Process(launcher.pid).children()
        launcher.terminate()
    assert not server.is_running()
    next_day = json.loads(state.read_bytes())
    next_day["installs"][0]["stalled_at"] -= 86400
    state.write_text(json.dumps(next_day))
    with machine.start("launch") as launcher:
        assert ask(launcher)["serverInfo"]["version"] == "1.0.0"
    assert "1.1.0 hung at start" in machine.status()["lastFallback"]["message"]


def test_fault_17_rolled_back_version_offered_again(machine, feed):
    machine.take("1.1.0")
    assert "from 1.1.0 to 1.0.0" in machine.launch("--rollback")
    machine.publish("1.1.0")
    feed.asked.clear()
    machine.update()
    assert feed.asked == ["manifest.json"]
    assert machine.causes() == {"was_rolled_back", "rolled_back"}
    assert machine.answering_version() == "1.0.0"
    machine.take("1.2.0")
    assert machine.answering_version() == "1.2.0"


def test_fault_18_damaged_state_file(machine, feed):
    old = machine.publish("1.0.5")
    new = machine.take("1.1.0")
    (machine.store / "state.json").write_bytes(b'{"version": 1, "tru')
    assert "damaged_state" in machine.causes()
    assert machine.answering_version() == "1.1.0"
    feed.files["manifest.json"] = old
    machine.update()
    assert machine.causes() == {"replayed", "damaged_state"}  # The copy kept the sequence.

    for path in machine.store.glob("*.json"):
        path.write_bytes(bytes(100))
    assert machine.causes() == {"damaged_state"}
    assert machine.answering_version() == "1.0.0"
    feed.files["manifest.json"] = new
    machine.update()
    assert machine.answering_version() == "1.1.0"


@pytest.mark.parametrize("damage", ["file changed", "file added", "folder gone", "python gone"])
def test_fault_18_damaged_install(machine, damage):
    machine.take("1.1.0")
    assert machine.answering_version() == "1.1.0"
    environment = machine.environment_of("1.1.0")
    match damage:
        case "file changed":
            server = site_packages(environment) / "draftsafe/server.py"
            server.write_bytes(server.read_bytes().replace(b"Unknown", b"UNKNOWN"))
        case "file added":
            (site_packages(environment) / "unsigned.pth").write_text("import os")
        case "folder gone":
            shutil.rmtree(environment.parent)
        case "python gone":
            python_in(environment).unlink()
    assert machine.answering_version() == "1.0.0"
    assert "damaged_install" in machine.causes()
    machine.update()
    assert machine.answering_version() == "1.1.0"


def test_an_install_whose_files_were_only_touched_still_runs(machine):
    machine.take("1.1.0")
    assert machine.answering_version() == "1.1.0"
    os.utime(site_packages(machine.environment_of("1.1.0")) / "draftsafe/server.py", (1, 1))
    assert machine.answering_version() == "1.1.0"
    assert machine.causes() == {"updated"}


def test_a_state_of_a_newer_format_is_left_alone(machine):
    machine.take("1.1.0")
    (machine.store / "state.json").write_text('{"version": 2}')
    machine.publish("1.2.0")
    assert machine.update().returncode == machine.command("launch", "--rollback").returncode == 1
    assert machine.causes() == {"newer_state"}
    assert machine.answering_version() == "1.0.0"
    assert (machine.store / "state.json").read_text() == '{"version": 2}'
    assert machine.installed() == ["1.1.0"]


def test_a_version_whose_updater_crashes_can_still_be_replaced(machine):
    machine.take("1.1.0", files={"draftsafe/launcher/updater.py": "raise RuntimeError"})
    machine.take("1.2.0")
    assert machine.answering_version() == "1.2.0"


def test_a_setting_that_stops_every_version_rolls_nothing_back(machine):
    machine.take("1.1.0")
    machine.env["DRAFTSAFE_MODE"] = "wrong"
    done = machine.command("launch", given=json.dumps(INITIALIZE) + "\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert "DRAFTSAFE_MODE is wrong" in done.stderr
    assert machine.status()["selected"] == "1.1.0"
