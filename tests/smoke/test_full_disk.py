"""A disk that is really full: a small tmpfs, which only the process under test can see."""

import errno
import os
import shlex
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from harness import Attachment, ToolFailure, letter, wait_for
from tests.smoke.asking import Shelf, trash
from tests.smoke.common import indexed, unique

pytestmark = pytest.mark.release


def on_small_disk(sandbox, folder, program):
    """A script that runs `program` with the folder's content on a disk of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    place = shlex.quote(str(folder))
    inside = (
        f"(cd {place} && mount -t tmpfs -o size=32m,mode=700 tmpfs {place} && cp -R . {place}) && "
        f'exec {shlex.quote(str(program))} "$@"'
    )
    script = sandbox.root / unique("small-disk")
    unshare = "unshare --map-root-user --mount"
    script.write_text(f'#!/bin/sh\nexec {unshare} sh -c {shlex.quote(inside)} sh "$@"\n')
    script.chmod(0o700)
    return script


@contextmanager
def full(pid, folder):
    seen = Path(f"/proc/{pid}/root{folder}")
    assert seen.stat().st_dev != folder.stat().st_dev, "That is the machine's own disk."
    filler = seen / ".filler"
    with filler.open("wb", buffering=0) as file, pytest.raises(OSError, match=f"{errno.ENOSPC}"):
        file.writelines(bytes(4096) for _ in range(os.statvfs(seen).f_blocks + 1))
    try:
        yield seen
    finally:
        filler.unlink()


def test_under_the_server(new_sandbox):
    sandbox = new_sandbox(sample=False)
    notes = Attachment("notes.txt", b"The tide is high.\n" * 1000, "text/plain")
    sandbox.seeder.add("Inbox", letter("Tides", attachments=[notes]))
    home = sandbox.root / "another home"
    env = {
        "HOME": home,
        "XDG_STATE_HOME": home,
        "DRAFTSAFE_CONNECTION_FILE": sandbox.connection_file,
    }
    server = [on_small_disk(sandbox, home, "draftsafe"), "serve"]
    agent = sandbox.agent({name: str(path) for name, path in env.items()}, command=server)
    (row,) = agent.call("search_messages")["messages"]
    (part,) = agent.call("get_message", message_id=row["id"])["messages"][0]["attachments"]
    wanted = {"message_id": row["id"], "part_name": part["partName"]}
    indexed(agent)

    with full(agent.process.pid, home) as disk:
        with pytest.raises(ToolFailure, match=r"No space left|disk space"):
            agent.call("save_attachment", **wanted)
        assert not list(disk.rglob("notes*"))
        sandbox.seeder.add("Inbox", *(letter(unique("Ebb "), "Ebb.") for _ in range(200)))
        with pytest.raises(ToolFailure, match="free some disk space"):
            agent.call("search_messages", query="ebb")
        assert agent.call("check_connection")["connected"]
    wait_for(lambda: agent.call("search_messages", query="ebb").get("total") == 200, "the new mail")
    agent.call("save_attachment", **wanted)
    assert [path.read_bytes() for path in disk.rglob("notes*")] == [notes.data]
    assert "Traceback" not in agent.log.read_text()


@pytest.mark.promise("P4")
@pytest.mark.parametrize("name", ["storage", "Mail"], ids=["history", "mail"])
def test_under_thunderbird(new_sandbox, name):
    """With no room for History nothing is begun; with none for mail, nothing leaves its folder."""
    sandbox = new_sandbox(sample=False)
    folder, build = sandbox.profile / name, sandbox.thunderbird.build
    sandbox.stop()
    sandbox.thunderbird.build = replace(build, binary=on_small_disk(sandbox, folder, build.binary))
    sandbox.start()
    agent = sandbox.agent()
    mail = [letter(unique("Note "), "Many words.\n" * 2000) for _ in range(10)]
    ids = Shelf(sandbox, agent).add(*mail)
    before = sandbox.snapshot()
    sandbox.user.trust()

    with full(sandbox.thunderbird.pid, folder):
        told = agent.call("request_trash", **trash(*ids))
        assert (told["status"], told["counts"]["applied"]) == ("failed", 0)
    wait_for(lambda: sandbox.thunderbird.call("windows.tidy"), "Thunderbird's alert to close")
    assert sandbox.snapshot() == before
    # Thunderbird sometimes refuses one more write after the disk has room again.
    stores = "messenger.storage.local.set({ room: true }).then(() => true, () => false)"
    wait_for(lambda: sandbox.background.eval(stores), "Thunderbird to store again")
    assert agent.call("request_trash", **trash(*ids))["counts"] == {"requested": 10, "applied": 10}
    after = sandbox.snapshot()
    assert {it.hash for it in after.in_folder("Trash")} == {it.hash for it in before.messages}
