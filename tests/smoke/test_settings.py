"""The settings page: agent access, the index and the log, from the keyboard."""

import pytest

from harness import BridgeRefusal, ToolFailure, letter, wait_for
from tests.smoke.common import indexed, restart_with_stored, unique
from tests.smoke.own_features import SETTINGS, overview

NEEDS = """
const { ROUTES } = await import("/bridge/routes.js");
return Object.fromEntries(Object.entries(ROUTES).map(([name, { needs }]) => [name, needs]));
"""
OPEN_WHEN_PAUSED = {"health", "uploads/discard"}
OPEN_WHEN_READ_ONLY = OPEN_WHEN_PAUSED | {
    *("accounts", "folders", "messages/list", "messages/locate", "messages/raw", "journal"),
    *("selection", "contacts", "log", "followups", "composers/list"),
    *("requests/status", "requests/recent", "log/lines", "presence", "messages/show", "withdrawn"),
    *("calendars", "calendars/events"),
}


@pytest.fixture
def page(sandbox):
    page = sandbox.open_page(SETTINGS)
    page.text("[name=access]")
    yield page
    sandbox.background.eval("privacy.setAccess('on')")


def open_routes(sandbox):
    def is_open(route):
        answer = sandbox.bridge.request(route, {"probe": True})
        return answer.json()["error"]["code"] != "forbidden"

    return set(filter(is_open, sandbox.background.eval(NEEDS)))


def access(sandbox):
    return sandbox.bridge.call("health")["access"]


@pytest.mark.promise("P2", "P6")
def test_read_only_and_paused_bind_a_caller_that_goes_straight_to_the_bridge(sandbox, agent, page):
    assert open_routes(sandbox) == set(sandbox.background.eval(NEEDS))
    page.eval("document.querySelector('[value=paused]').click()")
    page.eval("document.querySelector('[value=on]').focus()")
    assert access(sandbox) == "on"

    page.press("Down")
    wait_for(lambda: access(sandbox) == "read_only")
    assert open_routes(sandbox) == OPEN_WHEN_READ_ONLY
    assert agent.call("search_messages")["messages"]

    page.press("Down")
    wait_for(lambda: access(sandbox) == "paused")
    assert open_routes(sandbox) == OPEN_WHEN_PAUSED
    with pytest.raises(ToolFailure, match="forbidden"):
        agent.call("search_messages")


def test_the_log_shows_searches_and_reads_as_text(sandbox, agent, page, word, clock):
    """Also below lines from a date that was wrong."""
    clock.set_date(86_400)
    agent.call("search_messages", query="tomorrow")
    clock.reset()
    read, taken = letter(f"<img src=x> {word}"), letter(unique("Taken "))
    folder = sandbox.seeder.add(unique("Logged "), read, taken)
    [row] = agent.call("search_messages", query=word)["messages"]
    agent.call("get_message", message_id=row["id"])
    narrowing = {"folderId": folder, "messageId": taken.message_id}
    [entry] = sandbox.bridge.call("messages/list", narrowing)["messages"]
    reference = {name: entry[name] for name in ("accountId", "date", "size", *narrowing)}
    sandbox.bridge.call("messages/raw", {"references": [reference], "purpose": "read"})

    wait_for(lambda: taken.subject in page.text("#log"))
    lines = page.text("#log").splitlines()
    assert sum("Searched" in line and word in line for line in lines) == 1
    assert sum("Read" in line and read.subject in line for line in lines) == 1
    assert sum("Indexed" in line for line in lines) <= 1
    assert page.eval("document.querySelectorAll('#log img').length") == 0
    page.click("#clear-log")
    wait_for(lambda: word not in page.text("main"))


@pytest.mark.release
def test_the_index_and_its_imap_bodies_are_the_persons_choice(new_sandbox):
    sandbox = new_sandbox(sample=False)
    sandbox.seeder.add("Inbox", letter("Near", "A wombat."))
    sandbox.imap.add("INBOX", letter("Far", "A numbat."))
    agent, page = sandbox.agent(), sandbox.open_page(SETTINGS)

    def stored():
        files = (sandbox.home / ".local/state/draftsafe").rglob("*.sqlite*")
        try:
            data = b"".join(path.read_bytes() for path in files)
        except FileNotFoundError:
            return None
        # The index leaves out the letters that a word shares with the one before it.
        return {word for word in ("wombat", "numbat") if word[1:].encode() in data}

    indexed(agent)
    assert stored() == {"wombat", "numbat"}
    page.click("[name=fetchBodies]")
    wait_for(lambda: stored() == {"wombat"})
    page.click("[name=index]")
    wait_for(lambda: agent.call("check_connection")["index"]["state"] == "off")
    assert stored() == set()


@pytest.mark.release
def test_stored_data_that_cannot_be_read_pauses_agents_and_is_kept(new_sandbox):
    sandbox = new_sandbox(sample=False)
    stored = {"settings": {"version": 3, "value": {}}, "sendLater": {"version": 1, "value": [7]}}
    restart_with_stored(sandbox, stored)

    with pytest.raises(BridgeRefusal, match="paused"):
        sandbox.bridge.call("accounts")
    assert overview(sandbox)["unreadable"] == ["laterList"]
    kept = sandbox.background.eval("messenger.storage.local.get(names)", names=list(stored))
    assert kept == stored

    toolbar = sandbox.user.open_toolbar()
    assert "Cannot read the list" in toolbar.text("#notices")
    toolbar.click("[data-act=listStartAgain]")
    wait_for(lambda: not overview(sandbox)["unreadable"])
    toolbar.close()
    page = sandbox.open_page(SETTINGS)
    wait_for(lambda: "agents are paused" in page.text("#problem"))
    page.click("[value=on]")
    wait_for(lambda: access(sandbox) == "on")
