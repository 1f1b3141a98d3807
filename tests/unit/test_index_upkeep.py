"""IDs never name another message, and the index survives what happens to it and to the mailbox."""

import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from draftsafe.bridge import Failure
from draftsafe.index import Mailbox
from draftsafe.index.model.query import Criteria
from draftsafe.index.services.matches import Matches
from draftsafe.index.store.profile import erase_indexes
from harness.letters import letter
from tests.unit.fake_thunderbird import FakeThunderbird, Stored

MARCH = datetime(2025, 3, 5, 12, tzinfo=UTC)


@pytest.fixture
def thunderbird():
    return FakeThunderbird()


@pytest.fixture
def server(thunderbird, tmp_path):
    return lambda index=True: Mailbox(thunderbird, tmp_path / "mail", index)


@pytest.fixture
def files(tmp_path):
    return tmp_path / "mail/profile"


def many(count):
    mail = letter("Filler", "tide", date=MARCH, message_id="N@x.test")
    return [mail.replace(b"N@x.test", b"%d@x.test" % number) for number in range(count)]


def found(mailbox, **criteria):
    return mailbox.consult(lambda v: {h.id for h in Matches(v, Criteria(**criteria)).everything()})


def build(mailbox):
    while mailbox.build():
        pass
    return mailbox


def on_disk(files):
    return b"".join(path.read_bytes() for path in files.iterdir())


@pytest.mark.parametrize("seed", range(5))
def test_an_id_never_names_another_message(thunderbird, server, files, seed):
    """For mail that differs only in its body, through every kind of upheaval."""
    draw, servers, named = random.Random(seed), [server(), server(index=False)], {}
    for step in range(30):
        message = draw.choice(thunderbird.mail) if thunderbird.mail else None
        folder, action = draw.choice("AB"), draw.randrange(10 if message else 1)
        if action < 3:
            mail = letter(f"S{step % 2}", f"{step:03}", date=MARCH, message_id="one@x.test")
            thunderbird.add(folder, mail, announced=bool(action))
        elif action < 5:
            thunderbird.move(message, folder)
        elif action == 5:
            thunderbird.delete(message)
        elif action == 6:
            thunderbird.restart()
        elif action == 7:
            erase_indexes(files)
        elif action == 8:
            thunderbird.lose_journal()
        mailbox = draw.choice(servers)
        ids = found(mailbox)
        assert sorted(map(mailbox.raw, ids)) == sorted(m.raw for m in thunderbird.mail)
        for message_id in ids | set(named):
            try:
                raw = mailbox.raw(message_id)
            except Failure as failure:
                assert failure.code == "not_found"  # noqa: PT017
            else:
                assert named.setdefault(message_id, raw) == raw


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("listed_first", [True, False])
def test_an_id_survives_a_move_that_the_journal_missed(thunderbird, server, index, listed_first):
    (message,) = thunderbird.add("A", letter())
    (message_id,) = found(server(index))
    thunderbird.move(message, "B")
    thunderbird.restart()
    thunderbird.lose_journal()
    mailbox = server(index)
    if listed_first:
        found(mailbox, folder="B")
    assert mailbox.references([message_id])[0]["folderId"] == "a://B"


@pytest.mark.parametrize("missed", ["taken by another server", "lost"])
def test_a_message_is_read_as_it_is_now_though_its_events_were_missed(thunderbird, server, missed):
    moved, read, deleted = thunderbird.add("A", *many(3))
    thunderbird.folder("B")
    mailbox = build(server())
    ids = mailbox.identify([thunderbird.entry(it) for it in (moved, read, deleted)])
    thunderbird.move(moved, "B")
    thunderbird.mark_read(read)
    thunderbird.delete(deleted)
    if missed == "lost":
        thunderbird.lose_journal()
    else:
        server(index=False).build()
    rows = mailbox.rows(ids[:2])
    assert [(row["folder"], row["unread"]) for row in rows] == [("B", True), ("A", False)]
    with pytest.raises(Failure, match="no message"):
        mailbox.message(ids[2])


def test_an_entry_from_before_a_move_has_the_same_id(thunderbird, server):
    (message,) = thunderbird.add("A", letter())
    mailbox, before = server(), thunderbird.entry(message)
    ids = found(mailbox)
    thunderbird.move(message, "B")
    assert set(mailbox.identify([before, thunderbird.entry(message)])) == ids
    assert found(mailbox, folder="A") == set()


def before_page(thunderbird, number, act):
    at = thunderbird.calls["messages/list"] + number - 1

    def before_call(route, _):
        if route == "messages/list" and thunderbird.calls[route] == at:
            act()

    thunderbird.before_call = before_call


def test_a_copy_left_by_a_move_during_a_listing_does_not_take_the_id(thunderbird, server):
    """As when a move out of Gmail's All Mail is undone after a restart."""
    (message,) = thunderbird.add("A", letter())
    mailbox = server()
    ids = found(mailbox, folder="A")
    thunderbird.restart()
    thunderbird.add("A", letter("Other"), announced=False)

    def move_and_copy_back():
        thunderbird.move(message, "Gesendet")
        thunderbird.add("A", message.raw, announced=False)

    before_page(thunderbird, 1, move_and_copy_back)
    assert len(found(mailbox, folder="A") - ids) == 2
    assert found(mailbox, folder="Gesendet") == ids


@pytest.mark.parametrize("change", ["one leaves before the first page", "one comes between two"])
@pytest.mark.parametrize("size", [250, 350])
def test_a_change_that_is_told_late_hides_no_arrival(thunderbird, server, change, size):
    """Thunderbird tells of a folder's new count a moment after it has changed."""
    thunderbird.add("A", *many(size), announced=False)
    mailbox = server()

    def arrive():
        thunderbird.mail.append(Stored(letter("New"), "A", 9000))
        thunderbird.add("Gesendet")  # Any touch has all waiting folders counted.

    if change == "one comes between two":
        before_page(thunderbird, 2, arrive)
        found(mailbox, folder="A")
    else:
        before_page(thunderbird, 1, thunderbird.mail.pop)
        found(mailbox, folder="A")
        arrive()
    thunderbird.add("A")
    assert len(found(mailbox, folder="A")) == len(thunderbird.mail)


@pytest.mark.parametrize("size", [1, 350])
@pytest.mark.parametrize("then", ["nothing", "a restart", "an arrival"])
def test_mail_that_was_counted_before_it_was_fetched_is_found(thunderbird, server, size, then):
    thunderbird.add("A", *many(size), announced=False)
    thunderbird.unlisted["A"] = 1
    mailbox = server()
    assert len(found(mailbox, folder="A")) == size
    thunderbird.unlisted.clear()
    if then == "a restart":
        thunderbird.mail.append(Stored(letter("Filed", date=MARCH), "A", 9000))
        thunderbird.restart()
    elif then == "an arrival":
        thunderbird.add("A", letter("Filed", date=datetime.now(UTC)), announced=False)
        thunderbird.add("A", letter("New"))
    else:
        thunderbird.add("A", letter("Filed", date=MARCH), announced=False)
    assert len(found(mailbox, folder="A")) == len(thunderbird.mail)


def test_struck_out_mail_does_not_have_a_large_folder_listed_for_each_arrival(thunderbird, server):
    thunderbird.add("A", *many(350), announced=False)
    thunderbird.unlisted["A"] = 2
    mailbox = server()
    found(mailbox, folder="A")
    thunderbird.calls.clear()
    thunderbird.add("A", letter("New"))
    assert len(found(mailbox, folder="A")) == len(thunderbird.mail)
    assert thunderbird.calls["messages/list"] <= 1


def test_changes_during_a_listing_are_not_undone_by_its_pages(thunderbird, server):
    *_, moved, deleted, read = thunderbird.add("A", *many(150))
    mailbox = server()

    def meddle(route, body):
        if route == "messages/list" and "listId" in body and deleted in thunderbird.mail:
            thunderbird.move(moved, "Posteingang")
            thunderbird.delete(deleted)
            thunderbird.mark_read(read)
            thunderbird.add("A", letter(), announced=False)
            mailbox.consult(lambda view: None)

    thunderbird.before_call = meddle
    found(mailbox)
    assert len(found(mailbox, folder="A")) == 149
    assert len(found(mailbox, folder="A", unread=False)) == 1
    assert len(found(mailbox, folder="inbox")) == 1


@pytest.mark.parametrize("counts", [True, False])
def test_a_large_folder_is_not_listed_again_for_one_new_message(thunderbird, server, counts):
    thunderbird.counts = counts
    thunderbird.add("A", *many(350))
    mailbox = server()
    found(mailbox)
    thunderbird.add("A", letter(), announced=False)
    thunderbird.calls.clear()
    assert len(found(mailbox)) == 351
    assert thunderbird.calls["messages/list"] == 1


def test_an_indexed_search_is_one_round_trip(thunderbird, server):
    thunderbird.add("A", *many(3))
    mailbox = build(server())
    thunderbird.calls.clear()
    mailbox.consult(lambda view: Matches(view, Criteria(query="tide")).total(), searched="tide")
    assert thunderbird.calls == {"journal": 1}
    assert thunderbird.log[-1] == {"kind": "search", "text": "tide"}


def test_a_search_with_thunderbird_closed_is_logged_later(thunderbird, server):
    mailbox = build(server())
    thunderbird.running = False
    mailbox.consult(lambda view: None, searched="tide")
    thunderbird.running = True
    mailbox.consult(lambda view: None)
    assert thunderbird.log[-1] == {"kind": "search", "text": "tide"}


def test_a_call_whose_index_is_erased_under_it_starts_again(
    thunderbird, server, files, monkeypatch
):
    """As another server does that has seen a newer revision. The disk is not at fault."""
    thunderbird.add("Zebra", letter("Zebra", message_id="Zebra@x.test"))
    connect, erased = sqlite3.connect, []

    def connect_and_lose(name, **options):
        connection = connect(name, **options)
        if "index-2-" in name and not erased:
            erased.append(name)
            erase_indexes(files)
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_and_lose)
    mailbox = server()
    assert len(found(mailbox, query="zebra")) == 1
    assert erased
    assert "note" not in mailbox.status()


@pytest.mark.promise("P6")
@pytest.mark.parametrize("running", [True, False])
def test_a_new_revision_purges_every_byte(thunderbird, server, files, running):
    secret, _ = thunderbird.add("Zebra", letter("Zebra", message_id="Zebra@x.test"), letter())
    mailbox = build(server())
    assert b"Zebra" in on_disk(files)
    thunderbird.mail.remove(secret)
    thunderbird.folders.remove("Zebra")
    thunderbird.revision, thunderbird.running = "second", running
    if running:
        assert found(mailbox, query="zebra") == set()
    else:
        with pytest.raises(Failure, match="not running"):
            found(mailbox, query="zebra")
    assert b"zebra" not in on_disk(files).lower()


@pytest.mark.parametrize("running", [True, False])
def test_paused_access_binds_the_index(thunderbird, server, running):
    mailbox = build(server())
    thunderbird.access, thunderbird.running = "paused", running
    with pytest.raises(Failure) as refusal:
        found(mailbox)
    assert refusal.value.code == "forbidden"


def test_turning_the_index_off_erases_it(thunderbird, server, files):
    thunderbird.add("A", letter("Zebra"))
    mailbox = build(server())
    thunderbird.index = False
    assert len(found(mailbox, query="zebra")) == 1
    assert mailbox.status()["state"] == "off"
    assert b"zebra" not in on_disk(files).lower()


def test_bodies_are_not_fetched_unless_allowed(thunderbird, server):
    thunderbird.fetch_bodies = False
    thunderbird.add("A", *many(2))
    mailbox = build(server())
    assert found(mailbox, query="tide") == set()
    assert (thunderbird.calls["messages/raw"], mailbox.status()["state"]) == (0, "ready")


def test_damaged_ids_are_never_reused(thunderbird, server, files):
    thunderbird.add("A", *many(3))
    first = found(server())
    for path in files.glob("ids-1.sqlite*"):
        path.unlink()
    (files / "ids-1.sqlite").write_bytes(b"rubbish" * 1000)
    mailbox = server()
    assert min(found(mailbox)) > max(first)
    with pytest.raises(Failure, match="no message"):
        mailbox.raw(min(first))


def test_a_newer_servers_index_is_left_alone_until_something_is_hidden(thunderbird, server, files):
    thunderbird.add("A", *many(3))
    build(server())
    (ours,) = files.glob("index-*.sqlite")
    newer = ours.with_name(ours.name.replace("index-2-", "index-99-"))
    newer.write_bytes(b"from the future")
    assert len(found(build(server()), query="tide")) == 3
    assert newer.read_bytes() == b"from the future"
    thunderbird.revision = "second"
    found(server())
    assert not newer.exists()


def test_a_full_disk_is_told_and_the_build_goes_on_afterwards(thunderbird, server):
    thunderbird.add("A", *many(120))
    mailbox = server()
    db = mailbox.consult(lambda view: view.catalog.db)
    db.rows(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
    with pytest.raises(Failure, match="disk is full"):
        build(mailbox)
    db.rows("PRAGMA max_page_count = 1000000")
    assert build(mailbox).status()["indexed"] == len(found(mailbox, query="tide")) == 120


KILLED_BUILD = """
import os, sys
from pathlib import Path
from draftsafe.index import Mailbox
from draftsafe.index.store import catalog
from tests.unit.fake_thunderbird import FakeThunderbird

thunderbird = FakeThunderbird()
thunderbird.add("A", *Path(sys.argv[2]).read_bytes().split(b"\\0"))
describe, done = catalog.Catalog._describe, []
def dying(self, some):
    describe(self, some)
    done.extend(some)
    if len(done) > 250 + 220:
        os._exit(9)
catalog.Catalog._describe = dying
mailbox = Mailbox(thunderbird, Path(sys.argv[1]), True)
while mailbox.build():
    pass
"""


def test_a_build_that_dies_mid_write_goes_on_where_it_was(thunderbird, server, files, tmp_path):
    mails = many(250)
    thunderbird.add("A", *mails)
    (tmp_path / "mails").write_bytes(b"\0".join(mails))
    command = [sys.executable, "-c", KILLED_BUILD, files.parent, tmp_path / "mails"]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 9
    mailbox = server()
    assert mailbox.status()["indexed"] == 200
    assert len(found(build(mailbox), query="tide")) == 250
    assert thunderbird.calls["messages/list"] == 0


def test_three_servers_share_one_index(thunderbird, server, files):
    thunderbird.add("A", *many(250))

    def work(mailbox):
        mailbox.build()
        return found(mailbox, query="tide")

    with ThreadPoolExecutor(3) as pool:
        first, second, third = pool.map(work, [server() for _ in range(3)])
    assert first == second == third == set(range(1, 251))
    with closing(sqlite3.connect(*files.glob("index-*.sqlite"))) as db:
        assert db.execute("SELECT count(*) FROM words('tide')").fetchall() == [(250,)]
