"""Showing messages, new tags and junk: the agent asks, the person clicks, the mailbox shows."""

import re

import pytest

from harness import letter, wait_for
from harness.rules import forward
from harness.user.hand import COMPOSER
from tests.smoke.asking import ACCOUNT_KINDS, Shelf, allowed, undo
from tests.smoke.common import failure_of, unique
from tests.smoke.ruled import aged, outcomes, unasked, warned

SHOWN = "ui/shown.html"
FRONT = """[
  Services.focus.activeWindow?.document.documentElement.getAttribute("windowtype"),
  Services.wm.getMostRecentWindow("mail:3pane").document.getElementById("tabmail")
    .currentTabInfo.mode.name,
]"""
# What Thunderbird's own Junk button then does is delete the message.
DELETE_MY_JUNK = """
Services.prefs.setBoolPref("mail.spam.manualMark", on);
Services.prefs.setIntPref("mail.spam.manualMarkMode", Number(on));
"""
FLAGGED_AS_IT_LEAVES = """
const { move } = messenger.messages;
messenger.messages.move = async (ids, folder) => {
  messenger.messages.move = move;
  await messenger.messages.update(ids[0], { junk: true });
  return move(ids, folder);
};
"""


def opened(sandbox):
    return [it["subject"] for it in sandbox.bridge.call("selection")["open"]]


@pytest.mark.promise("P2")
def test_show_the_person_three_messages(sandbox, agent, word):
    shelf = Shelf(sandbox, agent, "imap")
    offers = [letter(f"<b>Offer</b> {n} {word}") for n in range(3)]
    shelf.add(*offers, letter(unique("Other ")))
    sandbox.thunderbird.call("windows.showMailTab")  # A new account brings up the welcome page.
    sandbox.seeder.eval("messenger.compose.beginNew().then(() => null)")
    sandbox.user.type_in_composer("Dear A")
    before = sandbox.snapshot()

    found = agent.call("search_messages", query=word)["messages"]
    ids = [row["id"] for row in found]
    assert agent.call("show_messages", message_ids=ids, note="The <i>three</i>")["shown"] == 3

    page = sandbox.page(SHOWN)
    wait_for(lambda: page.eval("document.querySelectorAll('li').length") == 3)
    sandbox.screen.type("da")
    wait_for(lambda: "Dear Ada" in sandbox.thunderbird.call("windows.typed", "#messageEditor"))
    assert sandbox.chrome(FRONT) == [COMPOSER, "mail3PaneTab"]
    assert sandbox.snapshot() == before

    sandbox.user.open_toolbar().click("#look")
    wait_for(lambda: sandbox.chrome(FRONT)[1] == "contentTab", "the list to come forward")
    for words in (*(it.subject for it in offers), "The <i>three</i>", shelf.name, "Club"):
        assert words in page.text()
    # The list follows a message that is filed meanwhile, and script cannot open one.
    allowed(
        sandbox, agent, "request_cleanup", batches=[{"message_ids": ids[1:2], "action": "trash"}]
    )
    wait_for(lambda: "Trash" in page.text())
    page.eval("const first = document.querySelector('button'); first.click(); first.focus()")
    page.press("Tab", "Return")
    assert wait_for(lambda: opened(sandbox), "the message to open") == [found[1]["subject"]]

    assert failure_of(agent, "show_messages", message_ids=[2**40]).code == "not_found"
    too_many = list(range(1, 52))
    assert failure_of(agent, "show_messages", message_ids=too_many).code == "limit_exceeded"


@pytest.fixture
def tag_name(sandbox):
    name = unique("Steuer März ")
    yield name
    sandbox.seeder.eval(
        """for (const { key, tag } of await messenger.messages.tags.list())
          if (tag === name) await messenger.messages.tags.delete(key)""",
        name=name,
    )


@pytest.mark.promise("P2", "P4")
def test_a_new_tag_is_made_only_on_allow_and_comes_off_again(sandbox, agent, tag_name):
    shelf = Shelf(sandbox, agent, "imap")
    mail, ids = shelf.fill(2)
    ask = {"message_ids": ids, "add": [f" {tag_name}", tag_name.upper()]}
    before = sandbox.snapshot()
    assert "create" in agent.call("set_tags", **ask)["nextStep"]
    for bad in (" ", "a" * 61, "Pay\u202eroll", "follow  up"):
        refused = agent.call("set_tags", message_ids=ids, add=[bad], create=True)
        assert refused["status"] == "refused", bad
    _, words = warned(sandbox, agent, "set_tags", allow=False, create=True, **ask)
    assert f"Tag 2 messages as {tag_name} (a new tag)" in words
    assert f"In {shelf.name}, in the account Club" in words
    assert sandbox.snapshot() == before

    result = allowed(sandbox, agent, "set_tags", create=True, **ask)
    assert len(sandbox.snapshot().tags) == len(before.tags) + 1
    (key,) = sandbox.snapshot().find(mail[0]).tags
    wait_for(lambda: key in sandbox.imap.messages(shelf.name)[mail[1].message_id], "the server")
    assert {it["id"] for it in agent.call("search_messages", tag=tag_name)["messages"]} == {*ids}

    assert f"The tag “{tag_name}” itself stays" in undo(sandbox, result)
    assert sandbox.snapshot().messages == before.messages


@pytest.mark.promise("P6")
def test_a_hidden_tags_name_is_not_confirmed(sandbox, agent, shelf, tag_name):
    _, ids = shelf.fill(1)
    hide = "privacy.setListed('hiddenTags', key, on)"
    key = sandbox.seeder.tag(tag_name)
    sandbox.background.eval(hide, key=key, on=True)
    try:
        before = sandbox.snapshot()
        sandbox.user.trust()
        ask = {"message_ids": ids, "add": [tag_name.lower()], "create": True}
        result, words = warned(sandbox, agent, "set_tags", **ask)
        assert "You have a hidden tag" in words
        assert outcomes(result) == {ids[0]: "unticked"}
        assert sandbox.snapshot() == before
    finally:
        sandbox.background.eval(hide, key=key, on=False)


def places(sandbox, mail):
    now = sandbox.snapshot()
    return [(it.folder.partition("://")[2].title(), it.junk) for it in map(now.find, mail)]


@pytest.mark.promise("P2", "P4")
@pytest.mark.parametrize("kind", ACCOUNT_KINDS)
def test_junk_and_not_junk_always_ask_and_can_be_undone(sandbox, agent, kind):
    shelf, bin_ = Shelf(sandbox, agent, kind), Shelf(sandbox, agent, kind, "Junk")
    (spam, ids), (misfiled, binned) = shelf.fill(1), bin_.fill(1)
    mail, ids = spam + misfiled, ids + binned
    start = places(sandbox, mail)
    sandbox.user.trust()
    sandbox.chrome(DELETE_MY_JUNK, on=True)
    try:
        junked, words = warned(sandbox, agent, "mark_junk", message_ids=ids, reason="Lottery")
    finally:
        sandbox.chrome(DELETE_MY_JUNK, on=False)
    assert re.search("Mark 1 message as junk, and move it to (Junk|Spam)", words)
    assert words.count("Lottery") == 1
    assert (junked["counts"]["applied"], places(sandbox, mail)) == (2, [("Junk", True)] * 2)
    if kind == "imap":
        wait_for(lambda: "Junk" in sandbox.imap.messages("Junk")[spam[0].message_id], "the server")

    freed, _ = warned(sandbox, agent, "mark_junk", message_ids=ids, junk=False)
    assert places(sandbox, mail) == [("Inbox", False)] * 2
    assert undo(sandbox, freed) == "Put back 2 items."
    assert places(sandbox, mail) == [("Junk", True)] * 2
    assert undo(sandbox, junked) == "Put back 2 items."
    assert places(sandbox, mail) == start


def test_not_junk_holds_though_the_old_flag_travels_with_the_mail(sandbox, agent, word):
    """On IMAP that happens now and then by itself: the flag and the move are sent apart."""
    mail, ids = Shelf(sandbox, agent, "imap", "Junk").fill(2)
    home = sandbox.imap.folder(word)
    sandbox.background.eval(FLAGGED_AS_IT_LEAVES)
    freed = allowed(sandbox, agent, "mark_junk", message_ids=ids, junk=False, folder=home)
    assert (freed["counts"]["applied"], places(sandbox, mail)) == (2, [(word.title(), False)] * 2)

    def keywords():
        return [it & {"Junk", "NonJunk"} for it in sandbox.imap.messages(word).values()]

    wait_for(lambda: keywords() == [{"NonJunk"}] * 2, "the server", scene=keywords)


@pytest.mark.experiment
@pytest.mark.promise("P1")
def test_not_junk_is_skipped_where_a_periodic_filter_would_then_forward(sandbox, agent, word):
    inbox = Shelf(sandbox, agent, name="Inbox")
    mail = [letter(f"Salary {word}"), letter(unique("Lunch "))]
    ids = inbox.add(*mail)
    for it in mail:
        sandbox.seeder.update(it, junk=True)
    condition = f"AND (subject,contains,{word}) AND (junk status,isn't,2)"
    sandbox.rules.filter(inbox.account, "Pass on", condition, forward(), when=["periodic"])

    result, words = warned(sandbox, agent, "mark_junk", message_ids=ids, junk=False)
    assert outcomes(result) == {ids[0]: "skipped"}
    assert words.count("Pass on") == 1
    assert places(sandbox, mail) == [("Inbox", True), ("Inbox", False)]
    sandbox.rules.run()

    # The filter is real: the same change by the person reaches the outgoing server.
    sent = len(sandbox.trap.messages)
    with sandbox.trap.user_sending():
        sandbox.seeder.update(mail[0], junk=False)
        sandbox.rules.run()
        wait_for(lambda: len(sandbox.trap.messages) > sent, "the filter to send")


@pytest.mark.experiment
@pytest.mark.promise("P4")
def test_the_window_says_that_the_flag_alone_has_old_junk_deleted(sandbox, agent):
    bin_ = Shelf(sandbox, agent, name="Junk")
    ids = bin_.add(aged(40))
    sandbox.rules.purge_junk(bin_.id, 14)
    _, words = warned(sandbox, agent, "mark_junk", allow=False, message_ids=ids)
    assert "a deletion at once" in words


def test_history_says_what_was_refused_and_what_undo_leaves(sandbox, agent, shelf):
    _, ids = shelf.fill(2)
    move = {"message_ids": ids, "action": "move", "folder": "Sent"}
    refused = agent.call("request_cleanup", batches=[move])
    history = sandbox.open_page("ui/history.html")
    card = history.text(f'[data-request="{refused["requestId"]}"]')
    assert "Move 2 messages to Sent" in card
    assert "Nothing moves into Sent." in card
    history.close()

    name = unique("Filed")
    batch = move | {"folder": name, "create_folder": True}
    result = unasked(sandbox, agent, "request_cleanup", batches=[batch])
    assert f"The empty folder “{name}” is now in Trash, because" in undo(sandbox, result)
    sandbox.seeder.remove_folder(f"Trash/{name}")


def test_the_first_unsubscribe_announces_thunderbirds_question(sandbox, agent, shelf):
    offer = {
        "List-Unsubscribe": "<https://lists.news.example/leave>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    items = [{"message_id": it} for it in shelf.add(letter(headers=offer))]
    _, words = warned(sandbox, agent, "request_unsubscribe", allow=False, items=items)
    assert "“all websites”" in words
    assert "will go to lists.news.example" in words
    sandbox.grant("https://*/*")
    _, words = warned(sandbox, agent, "request_unsubscribe", allow=False, items=items)
    assert "“all websites”" not in words
