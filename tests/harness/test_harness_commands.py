"""The harness's commands, run as an outsider would run them."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from harness import letter, wait_for
from harness import report as reports
from harness.driver.keeper import alive
from release.project import ROOT

SANDBOX = [sys.executable, "-m", "harness.sandbox"]
CLIENT = """
import asyncio, json, os, subprocess, sys
from mcp import Client, StdioServerParameters

async def user(*act):
    argv = ["python", "-m", "harness.user", *act]
    return await asyncio.to_thread(subprocess.run, argv, stdout=subprocess.PIPE)

async def main():
    seen = {"before": json.loads((await user("snapshot")).stdout)}
    seen["nothing to allow"] = (await user("allow", "--timeout", "0")).returncode
    async with Client(StdioServerParameters(command="draftsafe", args=["serve"])) as client:
        async def call(tool, **arguments):
            answer = await client.call_tool(tool, arguments)
            assert not answer.is_error, answer.content
            return answer.structured_content

        (found,) = (await call("search_messages", query="wanted"))["messages"]
        for act in ("deny", "allow"):
            batch = {"message_ids": [found["id"]], "action": "trash"}
            asked = call("request_cleanup", batches=[batch])
            seen[act] = (await asyncio.gather(asked, user(act)))[0]["status"]
        await user("restart")
        await user("trust")
        seen["trust"] = (await call("check_connection"))["trustUntil"]
        await call("open_compose_for_review", to=["ada@partner.example"], subject="Hi", body="Hi.")
        await user("send")
    seen["after"] = json.loads((await user("snapshot")).stdout)
    seen["trap"] = [json.loads(line) for line in open(os.environ["HARNESS_TRAP_LOG"])]
    print(json.dumps(seen))
    sys.exit(7)

asyncio.run(main())
"""
CHECKS = """
import pytest
from harness import Sandbox, letter, wait_for

@pytest.mark.promise("P1")
def test_passes(sandbox):
    assert sandbox.bridge.call("health")["access"] == "on"

def test_fails(sandbox, agent):
    mail = letter("<script>left behind</script>")
    sandbox.seeder.add("Inbox", mail)
    find = lambda: agent.call("search_messages", header_message_id=mail.message_id)["messages"]
    batch = {"message_ids": [wait_for(find)[0]["id"]], "action": "trash"}
    asked = agent.start("request_cleanup", batches=[batch])
    sandbox.user.allow()
    asked.result()
    sandbox.seeder.update(mail, flagged=True, tags=["$label1"])
    sandbox.grant("https://lists.news.example/*")
    sandbox.background.eval("(await fetch(url)).ok", url=sandbox.web.url + "leave")
    sandbox.chrome("console.log('A line of the console')")
    wait_for(lambda: "A line of the console" in sandbox.thunderbird.log.read_text())
    with agent.log.open("a") as log:
        print("A line of the server", file=log)
    assert 1 == 2

@pytest.fixture(scope="module")
def trap_alone():
    with Sandbox(sample=False, xpi=False) as own:
        yield lambda: own.connect(own.trap.port)

def test_a_fixture_keeps_its_sandbox_to_itself(trap_alone):
    with trap_alone() as line:
        assert line.recv(3) == b"220"

def test_makes_and_closes_a_sandbox():
    with Sandbox(sample=False) as own:
        test_the_add_on_throws(own)

def test_the_add_on_throws(sandbox):
    # A rejection that nothing handles, inside one of the add-on's own modules.
    sandbox.background.eval("void (await import('/bridge/start.js')).startBridge(null)")
    wait_for(lambda: "bridge/start.js" in sandbox.thunderbird.log.read_text())
    # The harness hears of it from the main process's console, which is told later than the log.
    heard = "Services.console.getMessageArray().some((it) => it.message.includes('/start.js'))"
    wait_for(lambda: sandbox.chrome(heard))

def test_something_calls_the_outgoing_server(sandbox):
    with sandbox.connect(sandbox.trap.port) as line:
        assert line.recv(3) == b"220"

def test_skips():
    pytest.skip("No Thunderbird today")
"""


def run(*argv, **options):
    return subprocess.run(argv, cwd=ROOT, capture_output=True, text=True, timeout=400, **options)


def story(check, *wanted):
    """The steps of its trace that have those words, which must come in that order."""
    steps, found = iter(check.trace), []
    for who, words in wanted:
        ours = (it for it in steps if it["who"] == who and words in it["title"] + it["detail"])
        found.append(next(ours, None))
        assert found[-1], (words, [it["title"] for it in check.trace])
    return found


def places(snapshot):
    return sorted((m["folder"].partition("://")[2], m["subject"]) for m in snapshot["messages"])


def test_an_outside_client_is_served_on_its_own_mail(tmp_path):
    twin = letter("Twin")
    files = {
        "loose/a.eml": twin,
        "loose/b.EML": b"\xef\xbb\xbf" + twin,
        "loose/c.eml": b"From ada Thu Jan  1 00:00:00 2026\n" + letter("Wanted", message_id=""),
        "loose/d.eml": b"Subject: Bare\n\nFrom here on\n\nFrom there, no last line end",
        "loose/notes.txt": b"Not mail.",
        "boxes/INBOX": b"From - \n" + letter("Boxed"),
        "boxes/Büro.sbd/2026.mbox": b"From - \n" + letter("Nested"),
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    mail = ["--mail", tmp_path / "loose", "--mail", tmp_path / "boxes"]
    done = run(*SANDBOX, *mail, "--", "python", "-c", CLIENT)
    assert done.returncode == 7, done.stderr
    seen = json.loads(done.stdout)
    kept = [("Büro/2026", "Nested"), *(("Inbox", s) for s in ("Bare", "Boxed", "Twin", "Twin"))]
    assert places(seen["before"]) == [*kept, ("Inbox", "Wanted")]
    assert places(seen["after"]) == [*kept, ("Sent", "Hi"), ("Trash", "Wanted")]
    assert (seen["nothing to allow"], seen["deny"], seen["allow"]) == (1, "denied", "approved")
    assert seen["trust"]
    assert [(line["cause"], len(line["messages"])) for line in seen["trap"]] == [("user", 1)]


def test_a_second_sandbox_leaves_nothing_when_its_runner_is_killed(sandbox):
    script = 'echo "$HARNESS_SANDBOX $DISPLAY"; trap "" TERM; exec sleep 600'
    argv = [*SANDBOX, "--", "sh", "-c", script]
    with subprocess.Popen(argv, cwd=ROOT, stdout=subprocess.PIPE, text=True) as runner:
        try:
            root, display = runner.stdout.readline().split()
            started = psutil.Process(runner.pid).children(recursive=True)
            assert {"Xvfb", "openbox"} <= {process.name() for process in started if alive(process)}
            assert Path(root, "home/profile/prefs.js").exists()
        finally:
            runner.send_signal(signal.SIGKILL)
    wait_for(lambda: not any(map(alive, started)), "its processes to end")
    assert not Path(root).exists()
    assert not Path(f"/tmp/.X11-unix/X{display[1:]}").exists()
    assert not Path(f"/tmp/.X{display[1:]}-lock").exists()
    assert sandbox.bridge.call("health")["access"] == "on"


def test_missing_programs_are_named_in_one_message(tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "THUNDERBIRD"}
    done = run(*SANDBOX, "--", "python", "-V", env={**env, "PATH": str(tmp_path)})
    assert done.returncode == 125
    assert done.stderr.count("\n") == 1
    assert "apt-get install thunderbird xvfb openbox xdotool util-linux" in done.stderr


@pytest.mark.release
def test_an_ordinary_user_gets_a_namespace_and_every_server():
    script = """
import os
from harness import Sandbox, letter
assert os.geteuid() != 0
with Sandbox(sample=False, home_name="Zoë's home") as sandbox:
    assert sandbox.isolation == "namespace"
    network = os.readlink(f"/proc/{sandbox.thunderbird.pid}/ns/net")
    assert network != os.readlink("/proc/self/ns/net")
    assert sandbox.agent().call("check_connection")["connected"]
    assert sandbox.imap.add("INBOX", letter())
    sandbox.grant("https://lists.news.example/*")
    assert sandbox.background.eval("(await fetch(url)).ok", url=sandbox.web.url)
"""
    # Root becomes user 1000, with no capability, but can still read this checkout and its Python.
    humble = [] if os.geteuid() else ["unshare", "--map-user=1000", "--map-group=1000"]
    done = run(*humble, sys.executable, "-c", script)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("thunderbird", ["/no/such/thunderbird", sys.executable])
def test_a_thunderbird_that_cannot_be_had_fails_the_run_by_name(tmp_path, thunderbird):
    options = ["--thunderbird", thunderbird, "--report", tmp_path]
    assert run(sys.executable, "-m", "harness.smoke", *options).returncode == 1
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert (report["ok"], report["runs"], list(report["unavailable"])) == (False, [], [thunderbird])


def test_the_smoke_run_fails_for_each_breach_and_shows_the_evidence(tmp_path):
    (tmp_path / "test_story.py").write_text(CHECKS)
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["harness.plugin"]')
    options = ["-n", "1", "--keep-going", "--trace", "--report", tmp_path / "out", tmp_path]
    done = run(sys.executable, "-m", "harness.smoke", *options)
    assert done.returncode == 1, done.stdout + done.stderr
    report = json.loads((tmp_path / "out/report.json").read_bytes())
    (only,) = report["runs"]
    assert {
        c["name"].partition("::")[2]: (c["outcome"], c["promises"]) for c in only["checks"]
    } == {
        "test_passes": ("passed", ["P1"]),
        "test_fails": ("failed", []),
        "test_the_add_on_throws": ("failed", []),
        "test_something_calls_the_outgoing_server": ("failed", []),
        "test_a_fixture_keeps_its_sandbox_to_itself": ("failed", []),
        "test_makes_and_closes_a_sandbox": ("failed", []),
        "test_skips": ("skipped", []),
    }
    assert (report["ok"], report["isolation"]) == (False, "namespace")
    assert only["smtp"] == {"agentConnections": 2, "userConnections": 0}
    assert len(ElementTree.parse(tmp_path / "out/junit.xml").findall(".//failure")) == 6
    page = (tmp_path / "out/report.html").read_text()
    assert "+ message account1://Inbox" in page
    assert "data:image/png;base64,iVBOR" in page
    assert "Uncaught in the add-on: " in page
    assert "<script>" not in page

    checks = {
        it.name.partition("::")[2]: it for it in reports.read(tmp_path / "out").runs[0].checks
    }
    assert "Uncaught in the add-on: " in checks["test_makes_and_closes_a_sandbox"].detail
    assert "outgoing server" in checks["test_a_fixture_keeps_its_sandbox_to_itself"].detail
    assert story(checks["test_passes"], ("bridge", "POST /health"), ("bridge", "/health: 200"))
    assert story(checks["test_something_calls_the_outgoing_server"], ("smtp", "THE AGENT"))
    _, _, click, *_, end = story(
        checks["test_fails"],
        ("mailbox", "<script>left behind</script>"),
        ("agent", "Calls request_cleanup"),
        ("person", "Left click on #allow"),
        ("mailbox", "moved to account1://Trash"),
        ("agent", "request_cleanup answers"),
        ("mailbox", "Marked: true"),
        ("web", "asks GET https://lists.news.example/leave"),
        ("web", "The server gets GET /leave"),
        ("thunderbird", "A line of the console"),
        ("server", "A line of the server"),
        ("harness", "The screen at the end"),
    )
    assert "Read: true" not in page
    assert click["picture"].startswith("iVBOR")
    assert end["picture"].startswith("iVBOR")


def test_a_killed_smoke_run_takes_its_checks_with_it(tmp_path):
    check = tmp_path / "test_slow.py"
    check.write_text(
        "import os, pathlib, time\n"
        "def test_slow():\n"
        "    pathlib.Path(__file__).with_name('at').symlink_to(os.environ['HARNESS_SANDBOX'])\n"
        "    time.sleep(600)\n"
    )
    argv = [sys.executable, "-m", "harness.smoke", "-n", "0", "--report", tmp_path, check]
    with subprocess.Popen(argv, cwd=ROOT) as runner:
        try:
            wait_for((tmp_path / "at").exists)
            started = psutil.Process(runner.pid).children(recursive=True)
        finally:
            runner.kill()
    wait_for(lambda: not any(map(alive, started)), "its processes to end")
    assert not (tmp_path / "at").exists()
