"""The trust hour skips the window for just the listed kinds, and only while it lasts."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import letter, wait_for
from tests.smoke.asking import Shelf, trash
from tests.smoke.common import unique


def opens_the_window(sandbox, agent, tool, **arguments):
    asked = agent.start(tool, **arguments)
    wait_for(lambda: asked.done() or sandbox.pages("ui/review.html"), "an answer or a window")
    if not asked.done():
        sandbox.user.deny()
    return asked.result()["status"] == "denied"


def test_the_listed_kinds_skip_the_window(sandbox, agent, shelf):
    (message,), ids = shelf.fill(1)
    sandbox.user.trust()
    until = datetime.fromisoformat(agent.call("check_connection")["trustUntil"])
    assert timedelta(minutes=55) < until - datetime.now(UTC) <= timedelta(hours=1)
    create = {"action": "create", "folder": shelf.id, "new_name": unique("Inner")}
    for result in [
        agent.call("mark_read", message_ids=ids, read=True),
        agent.call("set_tags", message_ids=ids, add=["Later"]),
        agent.call("request_folder_changes", changes=[create]),
        agent.call("request_trash", **trash(*ids)),
    ]:
        assert (result["status"], result["trustHour"]) == ("approved", True)
    stored = sandbox.snapshot().find(message)
    assert (stored.folder, stored.read, stored.tags) == ("account1://Trash", True, ("$label5",))


@pytest.mark.promise("P2")
def test_follow_ups_drafts_and_junk_still_open_it(sandbox, agent, shelf):
    _, ids = shelf.fill(1)
    sandbox.user.trust()
    junk = {"message_ids": ids, "action": "move", "folder": "junk"}
    merge = {"action": "merge", "folder": shelf.id, "into": "junk"}
    draft = {"to": ["kim@people.example"], "subject": unique("Hi"), "body": "Hello."}
    assert opens_the_window(sandbox, agent, "set_followup", message_ids=ids, on=True)
    assert opens_the_window(sandbox, agent, "create_draft", **draft)
    assert opens_the_window(sandbox, agent, "request_cleanup", batches=[junk])
    assert opens_the_window(sandbox, agent, "request_folder_changes", changes=[merge])


@pytest.mark.promise("P2")
def test_the_button_shows_it_and_one_click_ends_it(sandbox, agent, shelf):
    _, ids = shelf.fill(1)
    label = "messenger.browserAction.getLabel({})"
    sandbox.user.trust()
    assert sandbox.background.eval(label) == "Trusting: 60 min"
    sandbox.user.end_trust()
    assert not sandbox.background.eval(label)
    assert opens_the_window(sandbox, agent, "request_trash", **trash(*ids))


@pytest.mark.promise("P2")
def test_it_ends_after_an_hour_even_if_the_clock_is_set_back(sandbox, agent, shelf, clock):
    _, ids = shelf.fill(2)
    sandbox.user.trust()
    clock.set_date(-3600)
    clock.advance(55 * 60)
    assert not opens_the_window(sandbox, agent, "request_trash", **trash(ids[0]))
    clock.advance(5 * 60)
    assert opens_the_window(sandbox, agent, "request_trash", **trash(ids[1]))


# Keeps Thunderbird's answer to the next move back until `release()`, as a slow server would.
HOLD_NEXT_MOVE = """
const { move } = messenger.messages;
messenger.messages.move = async (...given) => {
  if (given[1] !== goal) return move(...given); // Should the check fail, no other is held up.
  messenger.messages.move = move;
  await move(...given);
  await new Promise((resolve) => { window.release = resolve; });
  delete window.release;
};
"""


@pytest.mark.promise("P2")
def test_ending_it_stops_what_it_had_let_in_at_the_next_lot(sandbox, agent, shelf):
    sandbox.seeder.add_bulk(shelf.id, (letter(f"Bulk {number}") for number in range(260)))
    other = Shelf(sandbox, agent)
    (waiting,), ids = other.fill(1)
    search = agent.call("search_messages", folder=shelf.id, limit=1)["searchId"]
    goal = sandbox.seeder.folder(unique("Goal"))
    sandbox.user.trust()
    sandbox.background.eval(HOLD_NEXT_MOVE, goal=goal)
    batch = {"search_id": search, "action": "move", "folder": goal}
    running = agent.start("request_cleanup", batches=[batch])
    wait_for(lambda: sandbox.background.eval("'release' in window"), "the first lot")
    queued = agent.start("mark_read", message_ids=ids, read=True)
    applying = "desk.history().filter(({ status }) => status === 'applying').length"
    wait_for(lambda: sandbox.background.eval(applying) == 2, "both to be let in")
    sandbox.user.end_trust()
    sandbox.background.eval("release()")

    assert running.result()["counts"] == {"requested": 260, "applied": 250, "failed": 10}
    assert "trust hour has ended" in queued.result()["items"][0]["reason"]
    now = sandbox.snapshot(hashes=False)
    assert (len(now.in_folder(shelf.id)), now.find(waiting).read) == (10, False)
    for folder in (shelf.id, goal):
        sandbox.seeder.remove_folder(folder)
