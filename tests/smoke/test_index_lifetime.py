"""IDs and the index across moves, restarts, damage and `draftsafe index`, in real Thunderbird."""

import subprocess
from datetime import UTC, datetime

import pytest

from harness import ToolFailure, letter
from tests.smoke.common import indexed

MARCH = datetime(2025, 3, 5, 12, tzinfo=UTC)


def draftsafe_index(sandbox, *arguments):
    command = sandbox.command("draftsafe", "index", *arguments)
    done = subprocess.run(command, env=sandbox.env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def body(agent, message_id):
    return agent.call("get_message", message_id=message_id)["messages"][0]["body"].strip()


def ids_by_text(agent):
    return {row["snippet"]: row["id"] for row in agent.call("search_messages")["messages"]}


@pytest.mark.release
def test_ids_and_the_index_last(new_sandbox):
    """Also the index with Thunderbird closed, erased and damaged."""
    sandbox = new_sandbox(sample=False)
    state = sandbox.home / ".local/state/draftsafe/mail"
    shared = {"message_id": "shared@letters.test", "date": MARCH}
    moved, deleted = letter("Moved", "moved"), letter("Deleted", "deleted")
    sandbox.seeder.add("Inbox", moved, deleted, letter("Nameless", "nameless", message_id=""))
    sandbox.seeder.add("Old", letter("One", "first", **shared), letter("Two", "other", **shared))
    agent = sandbox.agent()
    ids = ids_by_text(agent)
    gone = ids.pop("deleted")
    sandbox.seeder.move(moved, sandbox.seeder.folder("account3://Kept"))
    sandbox.seeder.delete(deleted)
    sandbox.seeder.eval("messenger.folders.rename('account1://Old', 'New')")
    indexed(agent)
    assert ids_by_text(agent) == ids

    sandbox.stop()
    found = agent.call("search_messages", query="nameless")
    assert [row["id"] for row in found["messages"]] == [ids["nameless"]]
    assert found["stale"]
    assert datetime.fromisoformat(found["asOf"]) <= datetime.now(UTC)
    assert body(agent, ids["moved"]) == "moved"
    assert agent.call("get_thread", message_id=ids["moved"])["stale"]
    assert agent.call("check_connection")["index"]["state"] == "stale"
    agent.close()
    assert {path.stat().st_mode & 0o077 for path in (state, *state.rglob("*"))} == {0}

    draftsafe_index(sandbox, "erase")
    sandbox.start()
    with sandbox.agent(env={"DRAFTSAFE_INDEX": "off"}) as live:
        assert {text: body(live, message_id) for text, message_id in ids.items()} == {
            text: text for text in ids
        }
        with pytest.raises(ToolFailure, match="not_found"):
            body(live, gone)
        on_disk = b"".join(path.read_bytes() for path in state.rglob("*") if path.is_file())
        assert not [text for text in (b"ameless", b"letters.test", b"Kept") if text in on_disk]

    assert "4 of 4" in draftsafe_index(sandbox, "build")
    (index,) = state.glob("*/index-*.sqlite")
    index.write_bytes(b"not a database" * 1000)
    agent = sandbox.agent()
    assert ids_by_text(agent) == ids
    assert "damaged" in agent.call("check_connection")["index"]["note"]
