"""Hiding erases every byte of that mail from the index, and nothing else."""

import random
import sqlite3
from contextlib import closing
from unittest.mock import Mock

import pytest

from draftsafe.bridge import Failure
from draftsafe.index import Mailbox
from draftsafe.index.model.query import Criteria
from draftsafe.index.model.records import State
from draftsafe.index.services.matches import Matches
from draftsafe.index.store import erasing
from draftsafe.index.sync.carrying import mark_of
from harness.letters import letter
from tests.unit.fake_thunderbird import FakeThunderbird
from tests.unit.test_index_upkeep import build, found, many, on_disk

pytestmark = pytest.mark.promise("P6")


class Hiding(FakeThunderbird):
    """With the add-on's record of what it has handed out."""

    def __init__(self):
        super().__init__()
        self.basis, self.shown_at, self.hidden = "record", "", []

    def hide(self, *messages):
        self.hidden += messages
        self.mail = [message for message in self.mail if message not in messages]
        self.revision += "+"

    def show_all(self):
        self.mail, self.hidden = self.mail + self.hidden, []
        self.shown_at = self.revision = f"{self.revision}-"

    def _journal(self, **asked):
        return super()._journal(**asked) | {"basis": self.basis, "shownAt": self.shown_at}

    def _withdrawn(self):
        marks = [mark_of(message.headers.message_id) for message in self.hidden]
        known = {"revision": self.revision, "basis": self.basis, "shownAt": self.shown_at}
        return known | {"marks": marks}


def secret(word):
    return letter(
        word, f"tide {word}", sender=f"{word} <{word}@{word}.test>", message_id=f"{word}@x"
    )


def traces(files, word):
    """The index leaves out the letters that a word shares with the one before it."""
    return word[3:].encode() in on_disk(files)


@pytest.fixture
def thunderbird():
    return Hiding()


@pytest.fixture
def files(tmp_path):
    return tmp_path / "mail/profile"


@pytest.fixture
def server(thunderbird, tmp_path):
    return lambda: Mailbox(thunderbird, tmp_path / "mail", True)


def test_a_mark_is_what_the_add_on_makes():
    assert [mark_of(it) for it in ("", "a", "é😀@letters.test")] == ["0", "61", "1951b5e976"]


@pytest.mark.parametrize("filler", [2, 230])
def test_each_hiding_leaves_no_byte_and_fetches_nothing(thunderbird, server, files, filler):
    draw = random.Random(filler)
    words = [f"{n}z{draw.getrandbits(48):012x}" for n in range(5)]
    secrets = [thunderbird.add("A", secret(word))[0] for word in words]
    thunderbird.add("A", *many(filler))
    one, other = build(server()), build(server())
    for word, message in zip(words, secrets, strict=True):
        left = found(one, query="tide") - found(one, query=word)
        assert traces(files, word)
        thunderbird.calls.clear()
        thunderbird.hide(message)
        assert found(other, query="tide") == left
        assert not traces(files, word)
        assert found(one, query="tide") == left
        assert (thunderbird.calls["messages/raw"], thunderbird.calls["withdrawn"]) == (0, 1)
        assert one.status()["state"] == "ready"
    (index,) = files.glob("index-*.sqlite")
    assert index.stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(index)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_folders_name_goes_and_showing_it_again_fetches_only_its_mail(thunderbird, server, files):
    (message,) = thunderbird.add("Wallaby", secret("numbat"))
    thunderbird.add("A", *many(3))
    mailbox, asked = build(server()), []
    ids = found(mailbox)
    thunderbird.folders.remove("Wallaby")
    thunderbird.hide(message)
    assert len(found(mailbox)) == 3
    assert not traces(files, "Wallaby")

    thunderbird.folder("Wallaby")
    thunderbird.show_all()
    thunderbird.before_call = lambda _, body: asked.extend((body or {}).get("references", ()))
    assert found(build(mailbox), query="tide") == ids
    assert [reference["messageId"] for reference in asked] == ["numbat@x"]


def test_turning_bodies_off_erases_them(thunderbird, server, files):
    thunderbird.add("A", letter("Plain", "A bandicoot."))
    mailbox = build(server())
    thunderbird.fetch_bodies = False
    thunderbird.hide()
    assert len(found(mailbox, query="plain")) == 1
    assert not traces(files, "bandicoot")


@pytest.mark.parametrize("slow", [True, False])
@pytest.mark.parametrize("asked_meanwhile", [True, False])
def test_bodies_turned_off_during_a_fetch_are_not_taken_for_unreadable(
    thunderbird, server, asked_meanwhile, slow
):
    def turn_off(route, _):
        if route == "messages/raw":
            thunderbird.fetch_bodies = False
            thunderbird.hide()

    thunderbird.add("A", letter("Plain", "A bandicoot."))
    mailbox = server()
    if slow:
        ids = found(build(mailbox))
        mailbox.consult(lambda it: it.catalog.restate(ids, {State.WHOLE: State.SLOW}))
    thunderbird.before_call = turn_off
    while thunderbird.fetch_bodies:
        assert mailbox.build()
    thunderbird.before_call = lambda *_: None
    if asked_meanwhile:
        coverage = mailbox.consult(lambda it: Matches(it, Criteria(query="bandicoot")).coverage())
        assert [gap["kind"] for gap in coverage["notSearched"]] == ["bodies_not_downloaded"]
    thunderbird.fetch_bodies = True
    assert len(found(mailbox, query="bandicoot")) == 1


@pytest.mark.parametrize("doubt", ["new record", "older add-on", "backup", "full disk", "closed"])
def test_in_doubt_the_whole_index_is_erased(thunderbird, server, files, monkeypatch, doubt):
    message, _ = thunderbird.add("A", secret("quokkas"), secret("wombats"))
    mailbox = build(server())
    if doubt == "older add-on":
        thunderbird.basis = None
        found(mailbox)
    elif doubt == "backup":
        thunderbird.lose_journal()
        found(mailbox)
    elif doubt == "full disk":
        monkeypatch.setattr(erasing.os, "fsync", Mock(side_effect=OSError(28, "No space")))
    thunderbird.basis = "another" if doubt == "new record" else "record"
    thunderbird.hide(message)
    if doubt == "closed":
        thunderbird.running = False
        with pytest.raises(Failure, match="not running"):
            found(mailbox)
    else:
        mailbox.consult(lambda view: None)
    assert not traces(files, "quokkas")
    assert not traces(files, "wombats")


def test_what_is_hidden_while_the_index_is_copied_goes_too(thunderbird, server, files):
    first, second, _ = thunderbird.add("A", *map(secret, ("quokkas", "wombats", "dingoes")))
    mailbox = build(server())
    thunderbird.hide(first)
    thunderbird.before_call = lambda route, _: route == "withdrawn" and thunderbird.hide(second)
    mailbox.consult(lambda view: None)
    assert [traces(files, it) for it in ("quokkas", "wombats", "dingoes")] == [False, False, True]
