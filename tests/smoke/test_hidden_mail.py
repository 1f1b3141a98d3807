"""P6: a marker word in a hidden account, folder and tag comes back from no tool and no route.

Each sweep is first shown to find the marker while nothing is hidden, and must name every tool and
route, so a new one fails here until it is added.
"""

import json
from dataclasses import dataclass

import pytest

from harness import Attachment, BridgeRefusal, Sandbox, ToolFailure, letter, wait_for
from harness.letters import ME
from tests.smoke.common import indexed
from tests.smoke.own_features import SETTINGS

pytestmark = pytest.mark.promise("P6")

MARKER = "zephyrine"
FOLDER = f"account1://Work/{MARKER}"
FOLLOW_UP = "draftsafe-followup"
NEW_MAIL = {"to": ["ada@partner.example"], "subject": "Hello", "body": "Hello."}
REFUSALS = {"not_found", "conflict", "forbidden"}
ROUTES = "Object.keys((await import('/bridge/routes.js')).ROUTES)"


def secret(kind, **fields):
    person = f"{MARKER.title()} <{MARKER}@{MARKER}.example>"
    return letter(
        f"Memo {kind} {MARKER}",
        f"The word is {MARKER} today.",
        **{"sender": person, "message_id": f"{kind}@{MARKER}.example", **fields},
        attachments=[Attachment(f"{MARKER}.txt", MARKER.encode(), "text/plain")],
        headers={"List-Unsubscribe": f"<https://{MARKER}.example/leave>"},
    )


@dataclass
class Scene:
    """What an agent could have learnt and kept before the person hid anything."""

    sandbox: Sandbox
    tag: str
    identity: str
    ids: list
    references: list
    open_id: int
    search_id: str
    cursor: str
    requests: list
    tab: int


def tick(sandbox, **boxes):
    """Boxes of the settings page, each given as name=value."""
    page = sandbox.open_page(SETTINGS)
    for name, value in boxes.items():
        box = f"[name={name}][value='{value}']"
        page.text(box)
        if name == "hiddenFolders" and not page.eval("document.querySelector('details').open"):
            page.click("summary")
        page.click(box)
    stored = "(await privacy.read()).settings"
    wait_for(lambda: all(boxes[name] in sandbox.background.eval(stored)[name] for name in boxes))
    page.close()


def hide(scene):
    tick(
        scene.sandbox,
        hiddenAccounts="account3",
        hiddenFolders=FOLDER,
        hiddenTags=scene.tag,
    )


def files_with_marker(sandbox):
    """All that the server can have written: everything but Thunderbird's own files."""
    paths = [*(sandbox.home / ".local/state").rglob("*"), *sandbox.root.glob("server-*.log")]
    paths += [path for path in (sandbox.home / ".cache").rglob("*") if "draftsafe" in str(path)]
    found = []
    for path in paths:
        try:
            # The index leaves out the letters that a word shares with the one before it.
            if MARKER[2:].encode() in path.read_bytes().lower():
                found.append(path.name)
        except (FileNotFoundError, IsADirectoryError):
            pass
    return found


@pytest.fixture
def box(new_sandbox):
    """One for each check: they count all the mail there is, and a restart would end a scene."""
    return new_sandbox(sample=False)


@pytest.fixture
def agent(box):
    return box.agent(env={"DRAFTSAFE_APPROVAL_WAIT": "0"})


@pytest.fixture
def scene(box, agent):
    seeder = box.seeder
    tag = seeder.tag(MARKER.title())
    box.background.eval("(await import('/thunderbird/writes.js')).ensureFollowUpTag()")
    create = "messenger.identities.create('account3', { email })"
    identity = seeder.eval(create, email=f"{MARKER}@home.example")["id"]
    opening = letter("Memo in the open", "Nothing to hide.")
    filed = secret("filed", reply_to=opening)
    seeder.add("Inbox", opening, read=True)
    seeder.add("account3://Inbox", secret("home", reply_to=opening), tags=[FOLLOW_UP])
    seeder.add(f"{FOLDER}/Below", filed)
    seeder.add("All Mail", filed, tags=[FOLLOW_UP])
    tagged = secret("tagged", reply_to=opening)
    seeder.add("Inbox", tagged, tags=[tag, FOLLOW_UP])
    seeder.add("All Mail", tagged)
    seeder.add("Sent", secret("sent", sender=ME, to=f"{MARKER}@{MARKER}.example"), tags=[tag])
    cursor = box.bridge.call("journal")["cursor"]
    seeder.update(tagged, flagged=True)
    seeder.add(FOLDER, secret("late"))
    indexed(agent)

    found = agent.call("search_messages", query=MARKER)
    ids = [row["id"] for row in found["messages"]]
    assert len(ids) == 5
    [open_row] = agent.call("search_messages", query="nothing")["messages"]
    folders = [it["id"] for it in box.bridge.call("folders")["folders"]]
    pages = [box.bridge.call("messages/list", {"folderId": it})["messages"] for it in folders]
    fields = ("accountId", "folderId", "messageId", "date", "size", "number", "run")
    entries = [it for page in pages for it in page if MARKER in it["messageId"]]
    references = [{name: it[name] for name in fields} for it in entries]
    assert len(references) == 7

    [by_tag] = [row["id"] for row in found["messages"] if "tagged" in row["subject"]]
    move = {"message_ids": [open_row["id"]], "action": "move", "folder": f"Work/{MARKER}"}
    asked = []
    for tool, arguments in [
        ("request_cleanup", {"batches": [move]}),
        ("set_tags", {"message_ids": [open_row["id"]], "add": [tag]}),
    ]:
        asked.append(agent.call(tool, **arguments)["requestId"])
        box.user.deny()
    leave = [{"message_id": by_tag}]
    asked.append(agent.call("request_unsubscribe", items=leave)["requestId"])
    if agent.call("get_request_status", request_id=asked[-1])["status"] == "pending":
        box.user.deny()
    twice = [{"action": "create", "folder": "Work", "new_name": MARKER}]
    refused = agent.call("request_folder_changes", changes=twice, account_id="account1")
    assert refused["status"] == "refused"
    asked.append(refused["requestId"])
    tab = agent.call("open_compose_for_review", reply_to_message_id=by_tag, body="Noted.")["tabId"]
    box.user.show(tagged, source="Inbox")
    return Scene(
        box, tag, identity, ids, references, open_row["id"], found["searchId"], cursor, asked, tab
    )


def reading_tools(scene):
    one = scene.ids
    groups = ("sender", "domain", "list", "folder", "month")
    return {
        "check_connection": [{}],
        "list_accounts": [{}],
        "list_folders_detailed": [{}, {"account_id": "account3"}, {"under": "Work"}],
        "search_messages": [
            {},
            {"query": "memo"},
            {"query": "zephyr*", "sort": "relevance"},
            {"query": f"{MARKER[:-1]} memos", "match": "best"},
            {"query": f"{MARKER[:-1]} OR in:Below"},
            {"query": f"{MARKER[:-1]} in:anywhere", "sender": "zeph"},
            {"account_id": "account3"},
            {"folder": "All Mail", "has_attachment": True},
            {"folder": "Below"},
            {"tag": "no such tag"},
        ],
        "get_message": [{"message_id": it} for it in one] + [{"message_ids": one}],
        "get_thread": [{"message_id": it} for it in [*one, scene.open_id]],
        "get_attachment": [{"message_id": it, "part_name": "1.2"} for it in one],
        "find_recipients": [{"query": "zeph"}],
        "list_followups": [{}],
        "list_events": [{}],
        "get_selection": [{}],
        "summarize_mailbox": [{"group_by": it} for it in groups]
        + [{"view": it} for it in ("needs_reply", "awaiting_reply")],
        "get_request_status": [{}] + [{"request_id": it} for it in scene.requests],
        "list_open_composes_for_review": [{}],
    }


def acting_tools(scene):
    """Each call names something hidden, so none may get as far as a window."""
    one = scene.ids
    replies = [{"reply_to_message_id": it, "body": "Hi."} for it in one]
    replies += [
        {**NEW_MAIL, "attachments": [{"source": "message", "message_id": it}]} for it in one
    ]
    replies += [{**NEW_MAIL, "identity_id": scene.identity}]
    trash = [{"batches": [{"message_ids": [it], "action": "trash"}]} for it in one]
    into = {"message_ids": [scene.open_id], "action": "move", "folder": f"Work/{MARKER}/Below"}
    changes = [
        {"action": "rename", "folder": "Work", "new_name": "Job"},
        {"action": "merge", "folder": "Work", "into": "All Mail"},
        {"action": "delete_empty", "folder": "Work"},
        {"action": "delete_empty", "folder": "All Mail"},
    ]
    return {
        "save_attachment": [{"message_id": it, "part_name": "1.2"} for it in one]
        + [{"attachments": [{"message_id": it} for it in one], "name": "{subject}"}]
        + [{"search_id": scene.search_id, "subfolder": "Found"}],
        "request_cleanup": [
            *trash,
            {"batches": [into]},
            {"batches": [{**into, "create_folder": True}]},
            {"batches": [{"search_id": scene.search_id, "action": "trash"}]},
        ],
        "request_contact": [{"address": "nobody@partner.example", "new_address": "a@b.example"}],
        "request_trash": trash[:1],
        "request_folder_changes": [{"changes": [it], "account_id": "account1"} for it in changes],
        "request_unsubscribe": [{"items": [{"message_id": it}]} for it in one],
        "set_tags": [
            {"message_ids": one, "add": ["$label1"]},
            {"message_ids": one, "add": ["Fresh"], "create": True},
            {"message_ids": [scene.open_id], "add": [scene.tag]},
        ],
        "mark_junk": [{"message_ids": one}, {"search_id": scene.search_id, "junk": False}],
        "show_messages": [{"message_ids": [it]} for it in one],
        "mark_read": [{"message_ids": one, "read": True}],
        "set_followup": [{"message_ids": one, "on": False}],
        "open_event_for_review": [{"message_id": it} for it in one],
        "create_draft": replies,
        "open_compose_for_review": replies,
        "open_composes_for_review": [{"messages": replies[:2]}],
        "update_compose_for_review": [{"tab_id": scene.tab, "body": "More."}],
        "close_compose_for_review": [{"tab_id": scene.tab}],
    }


def reading_routes(scene):
    references = scene.references
    folders = {it["folderId"] for it in references}
    spellings = {f"{FOLDER}/", FOLDER.upper().replace("ACCOUNT", "account"), "account3://"}
    return {
        "health": [{}],
        "accounts": [{}],
        "folders": [{"counts": True}, {"accountId": "account3"}],
        "messages/list": [{"folderId": it} for it in sorted(folders | spellings)],
        "messages/locate": [{"references": references}],
        "messages/raw": [{"references": references, "purpose": it} for it in ("read", "index")],
        "journal": [{"cursor": scene.cursor}],
        "withdrawn": [{}],
        "selection": [{}],
        "contacts": [{"query": "zeph"}],
        "followups": [{}],
        "calendars": [{}],
        "calendars/events": [{"start": 0, "end": 1}],
        "composers/list": [{}],
        "requests/recent": [{}],
        "requests/status": [{"requestId": it} for it in scene.requests],
    }


def acting_routes(scene):
    targets = [[{"id": 1, "reference": it}] for it in scene.references]
    replies = [{"body": "Hi.", "replyTo": it} for it in scene.references]
    rename = {"action": "rename", "folder": "Work", "newName": "Job"}

    def asks(*all_asked):
        return [{"ask": it} for it in all_asked]

    return {
        "composers/check": [{"message": it} for it in replies],
        "composers/open": [{"message": it} for it in replies],
        "composers/update": [{"tabId": scene.tab, "change": {"body": "More."}}],
        "composers/close": [{"tabId": scene.tab}],
        "requests/cleanup": asks(
            *({"batches": [{"messages": it, "action": "trash"}]} for it in targets)
        ),
        "requests/folders": asks({"changes": [rename], "accountId": "account1"}),
        "requests/unsubscribe": asks(*({"items": it} for it in targets)),
        "requests/tags": asks(*({"messages": it, "add": ["$label1"]} for it in targets)),
        "requests/flags": asks(*({"messages": it, "read": True} for it in targets)),
        "requests/followup": asks(*({"messages": it, "on": True} for it in targets)),
        "requests/junk": asks(*({"messages": it, "junk": True} for it in targets)),
        "messages/show": [{"messages": it} for it in targets],
        "requests/contact": asks({"address": "no@partner.example", "newAddress": "a@b.example"}),
        "requests/draft": asks(*({"message": it} for it in replies)),
    }


# They take nothing that names mail, and give back no more than a number or an ID.
BLIND_ROUTES = {"log", "calendars/open", "uploads/add", "uploads/discard", "requests/earlier"}
BLIND_ROUTES |= {"log/lines", "presence"}


def sweep(calls, make):
    """Each call's name and whole answer."""
    return [(name, given, make(name, given)) for name, some in calls.items() for given in some]


def by_tool(agent):
    return lambda name, given: agent.start(name, **given).raw().content[0].text


def by_route(sandbox):
    return lambda name, given: sandbox.bridge.request(name, given).body.decode(errors="replace")


def leaks(answers):
    """A refusal may repeat a name that the caller itself has just given."""

    def leaked(given, answer):
        echo = MARKER in json.dumps(given).lower() and refusal(answer)
        return MARKER in answer.lower() and not echo

    return {name: answer for name, given, answer in answers if leaked(given, answer)}


def refusal(answer):
    """The code of an error or of a refused request, if it is one."""
    value = json.loads(answer.partition("\n")[0])
    return (value.get("error") or value).get("code")


def test_the_marker_comes_back_from_no_tool_no_route_and_no_file(box, scene, agent):
    """With the index built before the hiding. Asked for by ID, thread, reply or attachment."""
    tools, routes = reading_tools(scene), reading_routes(scene)
    assert {*tools, *acting_tools(scene)} == set(agent.tools())
    assert {*routes, *acting_routes(scene), *BLIND_ROUTES} == set(box.background.eval(ROUTES))
    seen = sweep(tools, by_tool(agent)) + sweep(routes, by_route(box))
    blind = {"check_connection", "health", "contacts", "withdrawn"}
    blind |= {"list_events", "calendars", "calendars/events"}  # test_calendar.py has their marker.
    assert set(leaks(seen)) == {*tools, *routes} - blind
    assert files_with_marker(box)

    hide(scene)
    box.grant("compose.send")  # P1: the harness fails a check in which the trap is called.
    before = box.snapshot(hashes=False)
    read = sweep(tools, by_tool(agent)) + sweep(routes, by_route(box))
    indexed(agent)
    read += sweep(tools, by_tool(agent))
    # Last, as History repeats the names that refused requests gave.
    acted = sweep(acting_tools(scene), by_tool(agent)) + sweep(acting_routes(scene), by_route(box))

    assert not leaks(read + acted), json.dumps(leaks(read + acted), indent=1)
    assert files_with_marker(box) == []
    planned = '"status":"refused"'  # Any other invalid_argument is a slip in this file.
    odd = {n: it for n, _, it in acted if refusal(it) not in REFUSALS and planned not in it}
    assert not odd, json.dumps(odd, indent=1)
    for name, given, answer in read + acted:
        if {given.get("message_id"), given.get("reply_to_message_id")} & {*scene.ids}:
            assert refusal(answer) == "not_found", (name, answer)
    assert box.snapshot(hashes=False) == before
    assert len(agent.call("get_thread", message_id=scene.open_id)["messages"]) == 1
    counts = box.bridge.call("folders", {"counts": True})["folders"]
    assert {it["name"]: (it["total"], it["unread"]) for it in counts if it["total"]} == {
        "Inbox": (1, 0)
    }


@pytest.mark.release
def test_with_thunderbird_closed_the_index_is_purged_before_it_answers(box, scene, agent):
    """The server never saw the hiding happen: it has only the file that the add-on left."""
    indexed(agent)
    agent.close()
    assert files_with_marker(box)
    hide(scene)
    box.stop()

    with box.agent() as later:
        assert leaks(sweep(reading_tools(scene), by_tool(later))) == {}
        assert files_with_marker(box) == []
        box.start()
        assert leaks(sweep(reading_routes(scene), by_route(box))) == {}


@pytest.fixture
def vault(box):
    """A hidden folder."""
    folder = box.seeder.folder("Vault")
    tick(box, hiddenFolders=folder)
    return folder


def listed(sandbox, folder):
    entries = sandbox.bridge.call("messages/list", {"folderId": folder})["messages"]
    return {it["messageId"] for it in entries}


def test_hiding_follows_mail_and_folders_as_they_move(box, vault):
    seen, unseen, binned, freed = (letter(f"Quokka {n}") for n in range(4))
    everything = box.seeder.add("Everything", seen)

    def revision():
        return box.bridge.call("journal")["revision"]

    def published():
        [path] = box.connection_file.parent.glob("settings-*.json")
        return json.loads(path.read_bytes())["revision"]

    with box.agent() as agent:
        indexed(agent)
        [row] = agent.call("search_messages", query="quokka")["messages"]
        first = revision()
        box.seeder.add(vault, unseen, binned, freed)
        box.seeder.add(everything, unseen)
        assert listed(box, everything) == {seen.message_id}
        assert revision() == first, "mail that no agent saw costs the server no index"

        box.seeder.copy(seen, vault)
        wait_for(lambda: published() != first, "a new revision, with no call asking for it")
        with pytest.raises(ToolFailure, match="not_found"):
            agent.call("get_message", message_id=row["id"])

        box.seeder.move(binned, "Trash")
        box.seeder.move(freed, everything)
        wait_for(lambda: listed(box, everything) == {freed.message_id})
        assert listed(box, "account1://Trash") == set()
        found = agent.call("search_messages", query="quokka")["messages"]
        assert [it["subject"] for it in found] == [freed.subject]

    box.seeder.eval("messenger.folders.rename(vault, 'Cellar')", vault=vault)
    with pytest.raises(BridgeRefusal, match="not_found"):
        listed(box, "account1://Cellar")
    assert listed(box, everything) == {freed.message_id}


@pytest.mark.release
def test_read_mail_that_reaches_a_hidden_imap_folder_unannounced_hides_its_copy(box):
    """As under a Gmail label: Thunderbird tells add-ons only of mail that is new."""
    imap, message = box.imap, letter("Labelled")
    label = imap.folder("Label")
    everything = imap.add("All Mail", message, flags=[r"\Seen"])
    box.background.eval("privacy.setListed('hiddenFolders', label, true)", label=label)
    assert listed(box, everything) == {message.message_id}
    imap.add("Label", message, flags=[r"\Seen"])
    wait_for(lambda: listed(box, everything) == set())
