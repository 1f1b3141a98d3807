"""Thunderbird lists a folder whose summary file is missing or stale as empty, with no error."""

from datetime import UTC, datetime
from functools import partial

import pytest

from harness import ToolFailure, letter
from tests.smoke.asking import shown
from tests.smoke.common import QUIET_DAY, QUIET_WEEK, failure_of, unique
from tests.smoke.own_features import SETTINGS

TABS = "(await messenger.tabs.query({})).map(({ id, active }) => [id, active])"


def failed(result):
    gaps = result.get("coverage", {}).get("notSearched", [])
    return [name for gap in gaps if gap["kind"] == "folders_failed" for name in gap["folders"]]


def subjects(result):
    return sorted(row["subject"] for row in result["messages"])


@pytest.fixture
def filled(sandbox):
    """Makes folders of mail, which go at the end."""
    made = []

    def fill(*mail):
        made.append(sandbox.seeder.add_bulk(unique("Box"), mail))
        return made[-1]

    yield fill
    for folder in made:
        sandbox.seeder.remove_folder(folder)


@pytest.mark.parametrize("index", ["on", "off"])
def test_such_a_folder_is_named_until_it_is_opened(sandbox, agent, filled, word, index):
    seeder, dated = sandbox.seeder, partial(letter, date=QUIET_DAY)
    agent = agent if index == "on" else sandbox.agent(env={"DRAFTSAFE_INDEX": "off"})
    lost, stale, empty = filled(dated("Lost", word)), filled(dated("Old", "Other.")), filled()
    filled(dated("Sound", word))
    seeder.lose_summary(lost)
    seeder.lose_summary(empty)
    seeder.outdate_summary(stale, dated("Appended", word))
    broken = sorted([lost, stale])

    listing = agent.call("list_folders_detailed", under=lost)
    assert (listing["folders"][0]["total"], failed(listing)) == (None, [lost])
    assert sorted(failed(agent.call("list_accounts"))) == broken
    found = agent.call("search_messages", query=word, **QUIET_WEEK)
    assert sorted(failed(found)) == broken
    (sound,) = [row["id"] for row in found["messages"] if row["subject"] == "Sound"]
    for tool, arguments in [
        ("summarize_mailbox", {}),
        ("summarize_mailbox", {"view": "needs_reply", "folder": "inbox"}),
        ("get_thread", {"message_id": sound}),
        ("list_followups", {}),
    ]:
        assert sorted(failed(agent.call(tool, **arguments))) == broken, tool
    if index == "on":
        assert lost in agent.call("check_connection")["index"]["problem"]
    assert not any(map(seeder.has_summary, broken))

    for folder in broken:
        seeder.rebuild_summary(folder)
    found = agent.call("search_messages", query=word, **QUIET_WEEK)
    assert (subjects(found), failed(found)) == (["Appended", "Lost", "Sound"], [])
    if index == "off":
        agent.close()


def test_one_that_is_lost_between_listing_and_reading_holds_up_no_search(sandbox, filled, word):
    agent, dated = sandbox.agent(env={"DRAFTSAFE_INDEX": "off"}), partial(letter, date=QUIET_DAY)
    lost, _ = filled(dated("Lost", word)), filled(dated("Sound", word))
    assert agent.call("search_messages", folder=lost, flagged=True)["total"] == 0  # Only lists.
    sandbox.seeder.lose_summary(lost)
    found = agent.call("search_messages", query=word, **QUIET_WEEK)
    assert (subjects(found), failed(found)) == (["Sound"], [lost])
    sandbox.seeder.rebuild_summary(lost)
    found = agent.call("search_messages", query=word, **QUIET_WEEK)
    assert (subjects(found), failed(found)) == (["Lost", "Sound"], [])


@pytest.mark.release
def test_an_id_outlasts_a_summary_that_was_lost_while_thunderbird_was_closed(new_sandbox, word):
    sandbox = new_sandbox(sample=False)
    agent, seeder = sandbox.agent(), sandbox.seeder
    folder = seeder.add_bulk("Sent", [letter("Kept", word, to="Bo <bo@partner.example>")])
    (row,) = agent.call("search_messages", query=word)["messages"]
    sandbox.stop()
    next(sandbox.profile.glob("Mail/pop.work.example/Sent.msf")).unlink()
    sandbox.start()

    assert failed(agent.call("search_messages", query=word)) == [folder]
    refusal = failure_of(agent, "get_attachment", message_id=row["id"], part_name="1")
    assert (refusal.code, "cannot list" in refusal.message) == ("failed", True)
    for asker in (agent, sandbox.agent(env={"DRAFTSAFE_INDEX": "off"})):
        assert asker.call("find_recipients", query="bo")["truncated"]
    seeder.rebuild_summary(folder)
    assert [r["id"] for r in agent.call("search_messages", query=word)["messages"]] == [row["id"]]


@pytest.mark.promise("P6")
@pytest.mark.parametrize("by", ["hiddenFolders", "hiddenTags"])
def test_hiding_its_mail_hides_the_copies_and_holds_up_no_call(sandbox, agent, filled, word, by):
    seeder, secret = sandbox.seeder, letter("Secret", word)
    tag = seeder.tag(unique("Private"))
    folder = filled(f"X-Mozilla-Keys: {tag}\r\n".encode() + secret)
    filled(secret, letter("Open", word))
    seeder.lose_summary(folder)
    sandbox.open_page(SETTINGS)
    before, tabs = sandbox.snapshot(), seeder.eval(TABS)
    hide = "privacy.setListed(by, name, on)"
    name = folder if by == "hiddenFolders" else tag

    sandbox.background.eval(hide, by=by, name=name, on=True)
    try:
        found = agent.call("search_messages", query=word)
    except ToolFailure as failure:
        found = {"messages": [{"subject": str(failure)}]}
    finally:
        sandbox.background.eval(hide, by=by, name=name, on=False)
    assert (subjects(found), failed(found)) == (["Open"], [])
    assert sandbox.snapshot() == before
    assert seeder.eval(TABS) == tabs


@pytest.mark.release
@pytest.mark.promise("P6")
def test_a_hidden_one_is_read_at_the_start_and_nothing_else_changes(new_sandbox, word):
    keep_a_month = {"mail.server.server1.retainBy": 2, "mail.server.server1.daysToKeepHdrs": 30}
    sandbox = new_sandbox(sample=False, prefs=keep_a_month)
    seeder, secret = sandbox.seeder, letter("Secret", word)
    folder = seeder.add_bulk("Private", [letter("Old", date=datetime(2020, 1, 1, tzinfo=UTC))])
    seeder.add_bulk("Copies", [secret, letter("Open", word)])
    sandbox.background.eval("privacy.setListed('hiddenFolders', folder, true)", folder=folder)
    seeder.eval("messenger.mailTabs.create({ displayedFolder: 'account1://Copies' })")
    tabs = len(seeder.eval(TABS))
    seeder.outdate_summary(folder, secret)
    before = sandbox.snapshot()
    sandbox.restart()

    assert subjects(sandbox.agent().call("search_messages", query=word)) == ["Open"]
    assert sandbox.snapshot() == before
    assert len(seeder.eval(TABS)) == tabs


@pytest.mark.promise("P3")
def test_it_is_not_taken_for_empty(sandbox, agent, filled):
    folder, other = filled(), filled()
    deletion = [{"action": "delete_empty", "folder": folder}]
    request = agent.start("request_folder_changes", changes=deletion)
    shown(sandbox)
    sandbox.seeder.outdate_summary(folder, letter("Appended"))
    before = sandbox.snapshot()
    sandbox.user.allow()
    skipped = [item["reason"] for item in request.result()["items"]]
    assert sandbox.snapshot() == before
    assert skipped == ["The folder is not empty, so it stays."]
    for change in ({"action": "delete_empty"}, {"action": "merge", "into": other}):
        changes = [change | {"folder": folder}]
        result = agent.call("request_folder_changes", changes=changes, idempotency_key=unique("k"))
        assert (result["status"], result["code"]) == ("refused", "conflict")
    assert sandbox.snapshot() == before


@pytest.mark.release
def test_a_snapshot_reads_a_folder_without_its_summary_and_repairs_nothing(new_sandbox):
    sandbox = new_sandbox(sample=False, xpi=False)
    seeder, late = sandbox.seeder, letter("Appended")
    kept, gone = letter("Re: Café", "Well.\nFrom here on.\n"), letter("Deleted")
    seeder.add_bulk("Lost", [kept, gone], read=True)
    seeder.update(kept, flagged=True)
    seeder.delete(gone)
    seeder.add_bulk("Stale", [letter("First")])
    before = sandbox.snapshot()

    seeder.lose_summary("Lost")
    assert sandbox.snapshot() == before
    seeder.outdate_summary("Stale", late)
    sandbox.restart()
    broken = sandbox.snapshot()
    assert before.difference(broken) == [f"+ message {broken.find(late)}"]
    assert not any(map(seeder.has_summary, ("Lost", "Stale")))

    for folder in ("Lost", "Stale"):
        seeder.rebuild_summary(folder)
        assert seeder.has_summary(folder)
    assert sandbox.snapshot() == broken
