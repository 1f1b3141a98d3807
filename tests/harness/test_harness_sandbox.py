"""The sandbox is apart from the machine, and its snapshot sees every kind of change."""

import mailbox
import os
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from harness import HarnessError, Sandbox, ScriptError, letter, wait_for
from harness.driver.enclosure import Enclosure
from harness.driver.keeper import alive
from harness.driver.programs import Build
from harness.driver.thunderbird import Thunderbird
from harness.watch import Watch
from tests.smoke.common import unique


def test_thunderbird_has_only_loopback_and_a_home_and_display_of_its_own(sandbox):
    process = psutil.Process(sandbox.thunderbird.pid)
    routes = Path(f"/proc/{process.pid}/net/route").read_text().splitlines()[1:]
    assert routes == []
    assert Path(f"/proc/{process.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
    env = process.environ()
    assert Path(env["HOME"]).is_relative_to(sandbox.root)
    assert env["DISPLAY"] != os.environ.get("DISPLAY")
    assert "WAYLAND_DISPLAY" not in env


def test_a_connection_file_that_exists_is_left_alone(tmp_path):
    (taken := tmp_path / "connection.json").write_text("the real one")
    with pytest.raises(HarnessError, match="is taken"):
        Sandbox(env={"DRAFTSAFE_CONNECTION_FILE": str(taken)})
    assert taken.read_text() == "the real one"


@pytest.mark.release
def test_without_a_namespace_the_proxy_settings_keep_thunderbird_in(new_sandbox):
    sandbox = new_sandbox(namespace=False, sample=False)
    assert sandbox.isolation == "proxy"
    fetch = "(await fetch(url)).ok"
    assert sandbox.chrome(fetch, url=sandbox.web.url)
    # The same server of ours, once it is no longer excepted, is as far away as any other.
    sandbox.chrome("""Services.prefs.clearUserPref("network.proxy.no_proxies_on")""")
    with pytest.raises(ScriptError, match="NetworkError"):
        sandbox.chrome(fetch, url=sandbox.web.url + "again")
    assert len(sandbox.web.requests) == 1

    with (
        subprocess.Popen(sandbox.command("sleep", "600"), env=sandbox.env) as stray,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        thunderbird = psutil.Process(sandbox.thunderbird.pid)
        assert sandbox.take_errors() == []
        sandbox.close()
        assert (stray.wait(), bystander.poll(), alive(thunderbird)) == (-9, None, False)


def test_a_call_that_outlives_its_page_is_no_error_but_a_throw_is(sandbox):
    def logged(words):
        said = "Services.console.getMessageArray().some((it) => it.message.includes(words))"
        return sandbox.chrome(said, words=words)

    # Only errors from the add-on's own files count, so one of those makes both calls. The second
    # goes through a frame, which unlike a tab can be closed before any answer has had a turn.
    sandbox.open_page("ui/settings.html").eval(
        """
        const { StoredRecord } = await import("/base/record.js");
        const record = new StoredRecord("absent", 1, null);
        record.load();
        const frame = Object.assign(document.createElement("iframe"), { src: "/ui/icon.svg" });
        document.body.append(frame);
        await new Promise((loaded) => frame.addEventListener("load", loaded));
        globalThis.messenger = frame.contentWindow.messenger;
        record.remove();
        frame.remove();
        """
    )
    wait_for(lambda: logged("this.empty is not a function") and logged("Promise re"))
    [error] = sandbox.take_errors()
    assert "this.empty is not a function" in error


def test_the_snapshot_shows_each_kind_of_change(sandbox):
    message, seeder = letter("Watched", "One.\nFrom two.\n"), sandbox.seeder
    seeder.add("Watched", message)
    first = sandbox.snapshot()
    assert first == sandbox.snapshot()
    for change in (
        lambda: seeder.update(message, read=True),
        lambda: seeder.update(message, flagged=True),
        lambda: seeder.update(message, tags=["$label2"]),
        lambda: seeder.move(message, "Archives"),
    ):
        before = sandbox.snapshot()
        change()
        went, came = wait_for(lambda before=before: before.difference(sandbox.snapshot()))
        assert (went[:9], came[:9]) == ("- message", "+ message")
        assert sandbox.snapshot().find(message).hash == first.find(message).hash

    seeder.delete(message)
    seeder.add("Watched", message.replace(b"One", b"Two"))
    assert len(first.difference(sandbox.snapshot())) == 2


def test_mail_comes_back_byte_for_byte_by_either_way_in(sandbox):
    mail = [letter(f"Exact {n}", "Été.\n\nFrom here\n>From there\n") for n in range(3)]
    sandbox.seeder.add("Exact/delivered", *mail)
    sandbox.seeder.add_bulk("Exact/bulk", mail)
    assert [sandbox.seeder.raw(m, "Exact/delivered") for m in mail] == mail
    snapshot = sandbox.snapshot()
    for message in mail:
        delivered, bulk = snapshot.copies(message)
        assert delivered.hash == bulk.hash


KEEP_LISTING = """
window.listed = folder;
(async () => {
  while (window.listed) await messenger.messages.list(folder).catch(() => {});
})();
"""


def test_a_folder_is_filled_while_an_add_on_looks_at_it(sandbox):
    for number in range(8):
        folder = sandbox.seeder.folder(f"Watched/{number}")
        sandbox.seeder.eval(KEEP_LISTING, folder=folder)
        try:
            sandbox.seeder.add_bulk(folder, [letter("One"), letter("Two")])
        finally:
            sandbox.seeder.eval("delete window.listed")
        assert len(sandbox.snapshot(hashes=False).in_folder(folder)) == 2


def test_no_message_of_an_odd_mbox_is_joined_to_another(sandbox, tmp_path):
    odd = [
        b"Subject: One header\n\nText.\n",
        b"Subject: Folded\n at once\n\nText.\n",
        b"\nNo header at all.\n",
        b"Subject: " + b"long " * 400 + b"\nTo: a@b.test\n\nText.\n",
        letter("Plain"),
    ]
    with closing(mailbox.mbox(tmp_path / "a")) as box:
        for raw in odd:
            box.add(raw)
    (tmp_path / "b").write_bytes(b"From - \nSubject: Last\n\n\nFrom here on, no escape and no end")
    sandbox.seeder.add_mbox("Odd/mbox", tmp_path / "b", tmp_path / "a")
    sandbox.seeder.add("Odd/delivered", *odd)
    snapshot = sandbox.snapshot()
    assert len(snapshot.in_folder("Odd/mbox")) == len(odd) + 1
    assert len(snapshot.in_folder("Odd/delivered")) == len(odd)


def test_tidying_removes_only_the_throwaway_folders_that_the_check_made(sandbox):
    earlier = sandbox.seeder.folder(unique("Of a module "))
    watch = Watch(sandbox)
    made = [unique("Shelf "), f"account2://{unique('w')}x/Inner", "Named for all"]
    made = [sandbox.seeder.add(name, letter()) for name in made]
    watch.tidy()
    folders = sandbox.snapshot(hashes=False).folders
    assert [it in folders for it in (earlier, *made)] == [True, False, False, True]


def test_tidying_ends_the_requests_that_wait_behind_a_window(sandbox):
    watch = Watch(sandbox)
    with sandbox.agent(env={"DRAFTSAFE_APPROVAL_WAIT": "0"}) as agent:
        for name in (unique("First"), unique("Second")):
            change = {"action": "create", "folder": "/", "new_name": name}
            agent.call("request_folder_changes", changes=[change], account_id="account1")
    assert sandbox.background.eval("desk.waiting()") == 2
    watch.tidy()
    assert sandbox.background.eval("desk.waiting()") == 0


def test_tidying_ends_only_the_servers_that_the_check_started_for_itself(sandbox):
    with sandbox.agent() as of_a_module:
        watch = Watch(sandbox)
        with sandbox.agent() as shared:
            own = sandbox.agent()
            watch.tidy([shared])
            assert [it.alive for it in (of_a_module, shared, own)] == [True, True, False]


def test_a_server_that_crashed_is_reported_once_and_the_tidying_is_done(sandbox):
    watch = Watch(sandbox)
    sound, crashing = sandbox.agent(), sandbox.agent()
    sandbox.trap.refusal = "550 No"
    crashing.process.send_signal(signal.SIGSEGV)
    wait_for(lambda: not alive(crashing.process))
    # Python's dump of the stacks can break off at any thread that is still running.
    with pytest.raises(HarnessError, match=r"(?s)server crashed.*Segmentation fault.*call first"):
        watch.tidy()
    assert (sound.closed, crashing.closed, sandbox.trap.refusal) == (True, True, None)
    crashing.close()


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("echo No display; exit 3", "status 3:\nNo display"),
        ("kill -9 $$", "signal 9:\nIts log is empty"),
    ],
)
def test_a_thunderbird_that_ends_as_it_starts_says_how(tmp_path, script, told):
    (program := tmp_path / "thunderbird").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o700)
    with closing(Enclosure()) as enclosure, pytest.raises(HarnessError, match=told):
        Thunderbird(enclosure, Build(program, "0"), {}).start()
