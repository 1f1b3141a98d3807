"""IMAP with another mail program at work, and under each of Thunderbird's ways to delete."""

from contextlib import contextmanager, nullcontext

import pytest

from harness import letter, wait_for
from harness.imap import DELETE_MODELS
from harness.upkeep import compact
from tests.smoke.asking import Shelf, allowed, shown, trash, undo
from tests.smoke.common import unique

release = pytest.mark.release


def move(ids, goal):
    return {"batches": [{"message_ids": ids, "action": "move", "folder": goal.id}]}


def live(sandbox, name):
    """The Message-IDs that the server has in a folder, less those that are marked as deleted."""
    return {id for id, flags in sandbox.imap.messages(name).items() if r"\Deleted" not in flags}


def named(mail):
    return {message.message_id for message in mail}


def rows(agent, **filters):
    found = agent.call("search_messages", limit=100, **filters)["messages"]
    return {row["id"]: (row["folder"].strip("/"), row.get("copies")) for row in found}


def left_behind(sandbox, result):
    """The subjects of the items that History gives a reason for."""
    js = "(await desk.planOf(id)).items.filter((it) => it.reason).map((it) => it.title)"
    return sandbox.background.eval(js, id=result["requestId"])


@contextmanager
def marking_with_a_trash(sandbox):
    """Choosing the model in the settings unmarks Trash. Setting it by a policy does not."""
    js = "MailServices.accounts.getAccount(key).incomingServer.rootFolder.getChildNamed('Trash')"
    with sandbox.imap.deleting("mark"):
        sandbox.chrome(f"{js}.setFlag(Ci.nsMsgFolderFlags.Trash)", key=sandbox.imap.account)
        yield


@pytest.mark.promise("P4")
@pytest.mark.parametrize(
    "notices", ["never", *(pytest.param(it, marks=release) for it in ("on_connecting", "before"))]
)
def test_undo_puts_back_all_but_the_one_that_another_client_expunged(sandbox, agent, notices):
    imap = sandbox.imap
    with imap.unwatched():
        shelf = Shelf(sandbox, agent, "imap")
        mail, ids = shelf.fill(20)
        result = allowed(sandbox, agent, "request_cleanup", **trash(*ids))
        assert result["counts"] == {"requested": 20, "applied": 20}
        gone = mail.pop(7)
        ids.pop(7)
        imap.expunge("Trash", gone)
        if notices == "on_connecting":
            imap.disconnect()
        if notices == "before":
            imap.sync("Trash")

        said = undo(sandbox, result)

        assert live(sandbox, shelf.name) == named(mail)
        assert "19" in said
        assert left_behind(sandbox, result) == [gone.subject]
        assert shelf.ids(*mail) == ids


@pytest.mark.promise("P3")
@pytest.mark.parametrize(
    ("model", "old"),
    [
        ("mark", False),
        pytest.param("trash", False, marks=release),
        pytest.param("remove", True, marks=release),
    ],
)
def test_a_move_goes_ahead_without_what_another_client_took(sandbox, agent, model, old):
    imap = sandbox.imap
    with imap.unwatched(), imap.deleting(model), imap.as_old_server() if old else nullcontext():
        shelf, goal, aside = (Shelf(sandbox, agent, "imap") for _ in range(3))
        mail, ids = shelf.fill(6)
        request = agent.start("request_cleanup", **move(ids, goal))
        shown(sandbox)
        with imap.client() as client:
            client.select(shelf.name)
            client.copy("2", aside.name)
            client.store("1:2", "+FLAGS", r"(\Deleted)")
            client.expunge()
        sandbox.user.allow()
        result = request.result()

        assert live(sandbox, goal.name) == named(mail[2:])
        assert result["counts"]["applied"] == 4
        assert sorted(item["id"] for item in result["items"]) == sorted(ids[:2])
        assert goal.ids(*mail[2:]) == ids[2:]
        undo(sandbox, result)
        assert live(sandbox, shelf.name) == named(mail[2:])
        assert live(sandbox, aside.name) == named(mail[1:2])


@release
@pytest.mark.promise("P3")
def test_a_look_alike_at_the_goal_is_not_taken_for_a_message_that_was_expunged(sandbox, agent):
    imap = sandbox.imap
    with imap.unwatched():
        shelf, goal = Shelf(sandbox, agent, "imap"), Shelf(sandbox, agent, "imap")
        (gone, kept), ids = shelf.fill(2)
        imap.add(goal.name, gone.replace(b"Note", b"Fake"))
        request = agent.start("request_cleanup", **move(ids, goal))
        shown(sandbox)
        imap.expunge(shelf.name, gone)
        sandbox.user.allow()
        result = request.result()

        assert result["counts"]["applied"] == 1
        undo(sandbox, result)
        assert (live(sandbox, shelf.name), live(sandbox, goal.name)) == (
            named([kept]),
            named([gone]),
        )


@release
def test_a_merge_and_marks_go_ahead_without_what_another_client_expunged(sandbox, agent):
    imap = sandbox.imap
    with imap.unwatched():
        shelf, goal = Shelf(sandbox, agent, "imap"), Shelf(sandbox, agent, "imap")
        mail, ids = shelf.fill(6)
        imap.expunge(shelf.name, mail.pop())
        tagged = allowed(sandbox, agent, "set_tags", message_ids=ids, add=["Work"])

        def with_the_tag():
            return {id for id, flags in imap.messages(shelf.name).items() if "$label2" in flags}

        wait_for(lambda: with_the_tag() == named(mail), "the server to have the tags")
        imap.expunge(shelf.name, mail.pop())
        undo(sandbox, tagged)
        wait_for(lambda: not with_the_tag(), "the server to drop the tags")

        imap.sync(shelf.name)
        imap.expunge(shelf.name, mail.pop())
        changes = [{"action": "merge", "folder": shelf.id, "into": goal.id}]
        merged = allowed(sandbox, agent, "request_folder_changes", changes=changes)
        assert live(sandbox, goal.name) == named(mail)
        imap.expunge(goal.name, mail.pop())
        undo(sandbox, merged)
        assert live(sandbox, shelf.name) == named(mail)


@pytest.mark.promise("P4")
@pytest.mark.parametrize("old", [False, pytest.param(True, marks=release)])
@pytest.mark.parametrize(
    "model", [m if m == "mark" else pytest.param(m, marks=release) for m in DELETE_MODELS]
)
def test_a_moved_message_is_one_message_under_each_delete_model(sandbox, agent, model, old):
    imap = sandbox.imap
    with imap.deleting(model), imap.as_old_server() if old else nullcontext():
        shelf, goal = Shelf(sandbox, agent, "imap"), Shelf(sandbox, agent, "imap")
        word = unique("word")
        mail = [letter(f"{word} {number}") for number in range(2)]
        ids = shelf.add(*mail)

        result = allowed(sandbox, agent, "request_cleanup", **move(ids, goal))
        assert result["counts"] == {"requested": 2, "applied": 2}
        assert (live(sandbox, shelf.name), live(sandbox, goal.name)) == (set(), named(mail))
        assert rows(agent, subject=word) == dict.fromkeys(ids, (goal.name, None))

        undo(sandbox, result)
        assert (live(sandbox, shelf.name), live(sandbox, goal.name)) == (named(mail), set())
        imap.download(shelf.name)
        compact(sandbox, shelf.id, goal.id)
        assert rows(agent, subject=word) == dict.fromkeys(ids, (shelf.name, None))

        # The person's own moves, to another account too.
        local = Shelf(sandbox, agent)
        sandbox.seeder.move(mail[0], local.id, source=shelf.id)
        assert local.ids(mail[0]) == ids[:1]
        assert rows(agent, subject=word) == {ids[0]: (local.name, None), ids[1]: (shelf.name, None)}


def test_a_copy_under_mark_as_deleted_leaves_the_id_with_the_original(sandbox, agent):
    with sandbox.imap.deleting("mark"):
        shelf, goal = Shelf(sandbox, agent, "imap"), Shelf(sandbox, agent, "imap")
        mail, ids = shelf.fill(1)
        sandbox.seeder.copy(mail[0], goal.id)
        assert goal.ids(*mail) != ids
        assert shelf.ids(*mail) == ids


@pytest.mark.promise("P4")
@pytest.mark.parametrize("model", ["mark", "remove"])
def test_trash_is_refused_where_the_delete_model_has_no_trash(sandbox, agent, model):
    with sandbox.imap.deleting(model):
        shelf = Shelf(sandbox, agent, "imap")
        mail, ids = shelf.fill(1)
        result = agent.call("request_cleanup", **trash(*ids))
        assert (result["status"], "no Trash" in result["reason"]) == ("refused", True)
        assert live(sandbox, shelf.name) == named(mail)


@pytest.mark.promise("P4")
def test_a_merge_empties_a_folder_under_mark_as_deleted(sandbox, agent):
    with marking_with_a_trash(sandbox):
        shelf, goal = Shelf(sandbox, agent, "imap"), Shelf(sandbox, agent, "imap")
        mail, _ = shelf.fill(3)
        changes = [{"action": "merge", "folder": shelf.id, "into": goal.id}]
        result = allowed(sandbox, agent, "request_folder_changes", changes=changes)

        assert result["items"] == []
        assert shelf.id not in sandbox.snapshot(hashes=False).folders
        assert live(sandbox, goal.name) == named(mail)
        undo(sandbox, result)
        assert (live(sandbox, shelf.name), live(sandbox, goal.name)) == (named(mail), set())


def test_mail_that_thunderbird_counts_before_it_fetches_it_is_found(sandbox, agent):
    """It counts what the server's STATUS tells of, and announces no mail that has been read."""
    imap, filed = sandbox.imap, letter(unique("Filed "))
    with imap.unwatched():
        shelf = Shelf(sandbox, agent, "imap")
        _, ids = shelf.fill(1)
        imap.add(shelf.name, filed, flags=[r"\Seen"], sync=False)
        # After a real STATUS the fetch follows too soon, from a server as near as this one.
        js = "MailServices.accounts.getAccount(key).incomingServer.rootFolder.getChildNamed(name)"
        count = f"{js}.QueryInterface(Ci.nsIMsgImapMailFolder).changePendingTotal(1)"
        sandbox.chrome(count, key=shelf.account, name=shelf.name)
        sandbox.seeder.announced(shelf.id)
        assert list(rows(agent, folder=shelf.id)) == ids
        imap.sync(shelf.name)
        assert shelf.ids(filed) != ids
