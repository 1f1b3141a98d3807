"""The trust hour skips the window for just the listed kinds, and only while it lasts."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import wait_for
from tests.smoke.asking import trash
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
