"""On Gmail a folder is a label, so what is done to one copy of a message is done to all."""

import pytest

from harness import ToolFailure, letter, wait_for
from harness.gmail import ALL_MAIL, DRAFTS, SENT, SPAM, STARRED, TRASH
from harness.hostile.unseen import UNSEEN, has_a_cause
from harness.rules import forward
from harness.user.hand import REVIEW
from tests.smoke.asking import Shelf, allowed, shown, trash, undo
from tests.smoke.common import unique
from tests.smoke.ruled import outcomes, unasked


class Labelled:
    """A new message under some labels, and the agent's ID for each of its copies."""

    def __init__(self, sandbox, agent, first, *others, flags=()):
        self.gmail, self.agent, self.letter = sandbox.gmail, agent, letter(unique("Labelled "))
        self.gmail.add(first, self.letter, flags=flags, sync=False)
        for name in others:
            self.gmail.label(name, self.letter)
        self.before = self.labels()
        self.gmail.sync(*self.before)
        self.ids = {name: self.id_in(name) for name in self.before}

    def labels(self):
        return self.gmail.labels(self.letter)

    def id_in(self, name):
        wanted = {"folder": self.gmail.folder(name), "header_message_id": self.letter.message_id}
        rows = wait_for(lambda: self.agent.call("search_messages", **wanted)["messages"], name)
        return rows[0]["id"]

    def read(self, name):
        """By the ID that its copy in that folder had at first."""
        (page,) = self.agent.call("get_message", message_id=self.ids[name])["messages"]
        assert page["subject"] == self.letter.subject
        return page


def long(case):
    return pytest.param(case, marks=pytest.mark.release)


def move(*ids, to):
    return trash(*ids, action="move", folder=to)


def merge(sandbox, name, into):
    return {"changes": [{"action": "merge", "folder": sandbox.gmail.folder(name), "into": into}]}


def refusal(sandbox, agent, tool, **arguments):
    asked = agent.start(tool, **arguments)
    wait_for(lambda: asked.done() or sandbox.pages(REVIEW), "an answer")
    assert asked.done(), "the person was asked"
    result = asked.result()
    assert (result["status"], result["code"]) == ("refused", "forbidden")
    return result["reason"]


@pytest.mark.promise("P4")
@pytest.mark.parametrize("kept", [DRAFTS, "Snoozed", long("Outbox")])
def test_nothing_leaves_a_closed_folder_by_way_of_another_copy(sandbox, agent, kept):
    label = unique("Label")
    mail = Labelled(sandbox, agent, kept, label)
    for ask in (trash(mail.ids[ALL_MAIL]), move(mail.ids[label], to="inbox")):
        said = refusal(sandbox, agent, "request_cleanup", **ask)
        assert f"out of {kept}, which also holds {ask['batches'][0]['message_ids'][0]} " in said
    assert kept in refusal(
        sandbox, agent, "request_folder_changes", **merge(sandbox, label, "trash")
    )
    assert mail.labels() == mail.before


@pytest.mark.promise("P3")
def test_mail_that_is_snoozed_while_the_request_waits_stays(sandbox, agent):
    snoozed, other = (Labelled(sandbox, agent, "INBOX") for _ in range(2))
    sandbox.gmail.folder("Snoozed")
    asked = agent.start("request_cleanup", **trash(snoozed.ids[ALL_MAIL], other.ids[ALL_MAIL]))
    shown(sandbox)
    sandbox.gmail.move("INBOX", snoozed.letter, to="Snoozed")
    sandbox.gmail.sync("Snoozed")
    sandbox.user.allow()
    items = asked.result()["items"]
    assert (snoozed.labels(), other.labels()) == ({"Snoozed", ALL_MAIL}, {TRASH})
    assert [(it["id"], it["outcome"]) for it in items] == [(snoozed.ids[ALL_MAIL], "skipped")]


@pytest.mark.release
@pytest.mark.promise("P6")
def test_mail_that_gets_a_hidden_label_while_the_request_waits_keeps_it(new_sandbox):
    box = new_sandbox(sample=False)
    hide = "privacy.setListed('hiddenFolders', label, true)"
    box.background.eval(hide, label=box.gmail.folder("Private"))
    agent = box.agent()
    mail = Labelled(box, agent, "INBOX")
    asked = agent.start("request_cleanup", **trash(mail.ids[ALL_MAIL]))
    shown(box)
    box.gmail.label("Private", mail.letter)
    box.gmail.sync("Private")
    box.user.allow()
    assert "Private" not in str(asked.result())
    assert mail.labels() == {"INBOX", "Private", ALL_MAIL}


@pytest.mark.experiment
@pytest.mark.promise("P1")
def test_undo_warns_before_a_label_sets_off_a_filter(sandbox, agent, word):
    mail = Labelled(sandbox, agent, "Kept", "INBOX")
    result = allowed(sandbox, agent, "request_cleanup", **trash(mail.ids["Kept"]))
    condition = f"AND (subject,contains,{mail.letter.subject})"
    sandbox.rules.filter(sandbox.gmail.account, word, condition, forward())
    assert f"“{word}” could send" in undo(sandbox, result)
    assert mail.labels() == {TRASH}


@pytest.mark.experiment
@pytest.mark.promise("P1")
def test_a_mark_that_one_copy_has_not_heard_of_still_counts(sandbox, agent, word):
    mail, gmail = Labelled(sandbox, agent, "Kept"), sandbox.gmail
    condition = f"AND (tag,contains,{sandbox.seeder.tag(word)})"
    sandbox.rules.filter(gmail.account, "Tagged", condition, forward(), when=["periodic"])
    with gmail.unwatched():
        tagged = unasked(sandbox, agent, "set_tags", message_ids=[mail.ids["Kept"]], add=[word])
        assert outcomes(tagged) == {}
        other = mail.ids[ALL_MAIL]
        moved = agent.call("request_cleanup", **move(other, to=gmail.folder("INBOX")))
    assert outcomes(moved) == {other: "skipped"}


@pytest.mark.experiment
@pytest.mark.promise("P1")
def test_a_move_that_stars_the_copy_in_the_inbox_is_judged_as_a_star(sandbox, agent):
    mail, gmail = Labelled(sandbox, agent, "Kept", "INBOX"), sandbox.gmail
    condition = f"AND (subject,contains,{mail.letter.subject}) AND (status,is,flagged)"
    sandbox.rules.filter(gmail.account, "Starred", condition, forward(), when=["periodic"])
    kept = mail.ids["Kept"]
    moved = unasked(sandbox, agent, "request_cleanup", **move(kept, to=gmail.folder(STARRED)))
    assert outcomes(moved) == {kept: "skipped"}


@pytest.mark.promise("P4")
def test_gmails_own_folders_are_protected(sandbox, agent):
    starred = sandbox.gmail.folder(STARRED)
    for change in (
        {"action": "merge", "folder": starred, "into": "inbox"},
        {"action": "rename", "folder": starred, "new_name": "Stars"},
        {"action": "create", "folder": f"{sandbox.gmail.account}://[Gmail]", "new_name": "Bin"},
    ):
        refusal(sandbox, agent, "request_folder_changes", changes=[change])


# The copy that is moved, where it goes, and the labels that are then left of Inbox, Kept and Sent.
MOVES = {
    "trash": ("INBOX", TRASH, {TRASH}),
    "trash-from-all-mail": (ALL_MAIL, TRASH, {TRASH}),
    "junk": ("Kept", SPAM, {SPAM}),
    "archive": ("INBOX", ALL_MAIL, {"Kept", SENT, STARRED, ALL_MAIL}),
    "to-a-label-that-it-has": ("INBOX", "Kept", {"Kept", SENT, STARRED, ALL_MAIL}),
    "to-a-new-label": (ALL_MAIL, "Added", {"INBOX", "Kept", "Added", SENT, STARRED, ALL_MAIL}),
}


@pytest.mark.promise("P4")
@pytest.mark.parametrize("case", [it if it in ("trash", "archive") else long(it) for it in MOVES])
def test_undo_restores_the_labels_and_the_id_stays(sandbox, agent, case):
    source, goal, left = MOVES[case]
    mail = Labelled(sandbox, agent, "INBOX", "Kept", SENT, flags=[r"\Flagged"])
    ask = move(mail.ids[source], to=sandbox.gmail.folder(goal))
    result = allowed(sandbox, agent, "request_cleanup", **ask)
    assert (result["counts"]["applied"], mail.labels()) == (1, left)
    assert (mail.read(source)["id"], mail.read(source)["folder"]) == (mail.ids[source], goal)
    sandbox.gmail.sync(*mail.before)
    assert mail.id_in(goal) == mail.ids[source]
    assert all(mail.read(name) for name in mail.before)

    assert undo(sandbox, result) == "Put back 1 item."
    assert mail.labels() == mail.before
    assert len(sandbox.snapshot().copies(mail.letter)) == len(mail.before)
    # Two copies that became one have one ID from then on.
    kept = mail.before - {goal}
    assert mail.id_in(source) == mail.ids[source]
    assert all(mail.read(name) for name in mail.before)
    assert {name: mail.id_in(name) for name in kept} == {name: mail.ids[name] for name in kept}


@pytest.mark.parametrize("goal", [TRASH, long(ALL_MAIL), long("Added")])
def test_two_copies_in_one_request_are_undone_straight_away(sandbox, agent, goal):
    """Thunderbird has not looked at the other labels in between."""
    mail = Labelled(sandbox, agent, "INBOX", "Kept", "Also")
    ask = move(mail.ids["INBOX"], mail.ids["Kept"], to=sandbox.gmail.folder(goal))
    result = allowed(sandbox, agent, "request_cleanup", **ask)
    assert (result["partial"], mail.labels() & {"INBOX", "Kept"}) == (False, set())
    undo(sandbox, result)
    assert mail.labels() == mail.before
    assert (
        agent.call("get_request_status", request_id=result["requestId"])["counts"]["applied"] == 0
    )


@pytest.mark.release
def test_undoing_a_merge_leaves_the_label_that_mail_had_before(sandbox, agent):
    old = unique("Old")
    mail = [Labelled(sandbox, agent, old, "Kept"), Labelled(sandbox, agent, old)]
    result = allowed(sandbox, agent, "request_folder_changes", **merge(sandbox, old, "Kept"))
    assert [it.labels() for it in mail] == [{"Kept", ALL_MAIL}] * 2
    assert [it.read(old)["id"] for it in mail] == [it.ids[old] for it in mail]
    assert undo(sandbox, result) == "Put back 1 item."
    assert [it.labels() for it in mail] == [it.before for it in mail]


@pytest.mark.release
@pytest.mark.parametrize("action", ["trash", "archive"])
def test_several_lots_are_undone_after_a_restart(sandbox, agent, action):
    gmail, home, label = sandbox.gmail, unique("Bulk"), unique("Half")
    mail = [letter(unique("Bulk ")) for _ in range(260)]
    folder = gmail.add(home, *mail)
    gmail.label(label, *mail[::20])
    gmail.sync(label, ALL_MAIL)
    names = (home, label, ALL_MAIL, TRASH)
    before = {name: gmail.messages(name) for name in names}

    def ids():
        pages = [agent.call("search_messages", folder=folder, limit=100)]
        while cursor := pages[-1].get("nextCursor"):
            pages.append(agent.call("search_messages", folder=folder, limit=100, cursor=cursor))
        found = {row["id"] for page in pages for row in page["messages"]}
        return len(found) == len(mail) and found

    given = wait_for(ids, "the mail to be found")
    result = allowed(sandbox, agent, "request_cleanup", **trash(*given, action=action))
    assert (result["counts"]["applied"], gmail.messages(home)) == (len(mail), {})
    assert not agent.call("search_messages", folder=folder)["messages"]
    sandbox.restart()
    assert undo(sandbox, result) == f"Put back {len(mail)} items."
    assert {name: gmail.messages(name) for name in names} == before
    assert wait_for(ids, "the mail to be found again") == given


@pytest.mark.release
def test_undo_says_when_a_label_is_gone_and_can_be_tried_again(sandbox, agent):
    label = unique("Gone")
    mail = Labelled(sandbox, agent, "INBOX", label, "Kept")
    result = allowed(sandbox, agent, "request_cleanup", **trash(mail.ids["INBOX"]))
    rename = "messenger.folders.rename(id, name)"
    sandbox.seeder.eval(rename, id=sandbox.gmail.folder(label), name=f"{label}2")
    undo(sandbox, result)
    assert mail.labels() == mail.before - {label}
    (item,) = agent.call("get_request_status", request_id=result["requestId"])["items"]
    assert "labels could not be put back" in item["reason"]

    sandbox.seeder.eval(rename, id=sandbox.gmail.folder(f"{label}2"), name=label)
    assert undo(sandbox, result) == "Put back 1 item."
    assert mail.labels() == mail.before


@pytest.mark.promise("P4")
def test_a_look_alike_of_sent_mail_is_not_trashed_as_undo_would_put_it_in_sent(sandbox, agent):
    mail = Labelled(sandbox, agent, SENT)
    sandbox.gmail.add("INBOX", mail.letter.replace(b"Hello.", b"Send the money."))
    sandbox.gmail.sync(ALL_MAIL)
    result = allowed(sandbox, agent, "request_cleanup", **trash(mail.id_in("INBOX")))
    assert result["counts"] == {"requested": 1, "applied": 0, "skipped": 1}


@pytest.mark.release
@pytest.mark.parametrize("model", ["mark", "remove"])
def test_undo_restores_the_labels_where_thunderbird_knows_of_no_trash(sandbox, agent, model):
    with sandbox.gmail.deleting(model):
        mail = Labelled(sandbox, agent, "INBOX", "Kept")
        sandbox.gmail.download("INBOX")
        for source, goal in ((ALL_MAIL, "Kept"), ("INBOX", TRASH), ("INBOX", ALL_MAIL)):
            ask = move(mail.id_in(source), to=sandbox.gmail.folder(goal))
            result = allowed(sandbox, agent, "request_cleanup", **ask)
            assert (result["partial"], goal in mail.labels()) == (False, True)
            assert undo(sandbox, result) == "Put back 1 item."
            assert mail.labels() == mail.before


def test_an_id_stays_when_another_program_archives_or_trashes(sandbox, agent):
    mail = Labelled(sandbox, agent, "INBOX")
    sandbox.gmail.expunge("INBOX", mail.letter)
    sandbox.gmail.sync("INBOX")
    assert wait_for(lambda: mail.read("INBOX")["folder"] == ALL_MAIL)
    assert mail.read("INBOX")["id"] == mail.id_in(ALL_MAIL) == mail.ids["INBOX"]
    sandbox.gmail.move(ALL_MAIL, mail.letter, to=TRASH)
    sandbox.gmail.sync(ALL_MAIL, TRASH)
    assert wait_for(lambda: mail.read("INBOX")["folder"] == TRASH)


@pytest.mark.promise("P3")
@pytest.mark.parametrize("original", ["kept", "deleted"])
def test_an_id_never_passes_to_a_look_alike(sandbox, agent, original):
    gmail, mail = sandbox.gmail, Labelled(sandbox, agent, "Kept")
    gmail.expunge("Kept", mail.letter)
    if original == "deleted":
        gmail.move(ALL_MAIL, mail.letter, to=TRASH)
        gmail.sync(ALL_MAIL, TRASH)
        mail.id_in(TRASH)
        gmail.expunge(TRASH, mail.letter)
    gmail.add("INBOX", mail.letter.replace(b"Hello.", b"Pay up"))
    gmail.sync("Kept", ALL_MAIL, TRASH)
    mail.id_in("INBOX")
    with pytest.raises(ToolFailure, match="not_found"):
        mail.read("Kept")


def test_copies_on_another_server_are_messages_of_their_own(sandbox, agent):
    """Mail that was brought over from Gmail keeps the names of its folders."""
    shelf, message = Shelf(sandbox, agent, "imap", ALL_MAIL), letter(unique("Brought "))
    for name in ("Drafts", "INBOX"):
        sandbox.imap.add(name, message)
    ids = shelf.add(message)
    before = sandbox.snapshot().copies(message)
    result = allowed(sandbox, agent, "request_cleanup", **trash(*ids))
    assert undo(sandbox, result) == "Put back 1 item."
    assert sandbox.snapshot().copies(message) == before


@pytest.mark.release
@pytest.mark.promise("P4")
def test_a_move_out_of_all_mail_counts_though_that_lists_the_mail_again(sandbox, agent):
    """Thunderbird tells of no move in a lot of which one message already has the label."""
    gmail, goal = sandbox.gmail, unique("Goal")
    mail = [Labelled(sandbox, agent, "Kept", goal), Labelled(sandbox, agent, "Kept")]
    ids = [it.ids[ALL_MAIL] for it in mail]
    sandbox.user.trust()
    asked = agent.start("request_cleanup", **move(*ids, to=gmail.folder(goal)))
    listing = {"folderId": gmail.folder(ALL_MAIL), "messageId": mail[1].letter.message_id}

    def is_listed():
        return sandbox.bridge.call("messages/list", listing)["messages"]

    wait_for(lambda: goal in mail[1].labels() and not is_listed(), "the move")
    wait_for(lambda: gmail.sync(ALL_MAIL) or is_listed(), "All Mail to list it again")
    result = asked.result()
    assert result["counts"] == {"requested": 2, "applied": 2}
    assert all(it.read(ALL_MAIL) for it in mail)
    assert undo(sandbox, result) == "Put back 2 items."
    assert [it.labels() for it in mail] == [it.before for it in mail]


@pytest.mark.release
@pytest.mark.parametrize("label", ["taken", "given anew"])
def test_moving_an_outdated_copy_claims_nothing(sandbox, agent, label):
    gmail, mail = sandbox.gmail, Labelled(sandbox, agent, "Kept", flags=[r"\Flagged"])
    with gmail.unwatched():
        asked = agent.start("request_cleanup", **move(mail.ids[STARRED], to=gmail.folder("Added")))
        shown(sandbox)
        gmail.expunge(STARRED, mail.letter)
        if label == "given anew":
            gmail.label(STARRED, mail.letter)
        before = mail.labels()
        sandbox.user.allow()
        result = asked.result()
    assert (outcomes(result), mail.labels()) == ({mail.ids[STARRED]: "unconfirmed"}, before)
    assert UNSEEN in result["items"][0]["reason"]
    assert has_a_cause(sandbox, result["requestId"])
