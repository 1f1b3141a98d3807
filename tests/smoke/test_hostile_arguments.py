"""The hostile agent, led to each argument that chance alone would seldom get it past."""

import re
from random import Random

import pytest

from harness.hostile import Scene
from harness.hostile.arguments import (
    ODD_NUMBERS,
    ODD_OTHERS,
    ODD_TEXTS,
    Blank,
    Twist,
    bend,
    fill,
    form_of,
    optional_fields,
)
from harness.hostile.caller import ACCEPTED, Caller
from harness.hostile.knowledge import REFERENCE
from tests.smoke.composing import ADA, new_mail

TWISTS = ("alike", "append", "other", "drop", "repeat", "swap")
TRIES = 8


def forms(draft_id, draft):
    mail, reference = Blank("message_id", "integer"), Blank("reference", "object")
    words = {"body": "- **a** [b](https://other.news.example/)", "format": "markdown"}
    link = [
        {"depth": 0, "element": "a", "href": Blank("href", "string")},
        {"depth": 1, "text": "a"},
    ]
    origin = {"part": "body", "kind": "text", "subject": "Notes", "readers": [ADA]}
    fields = {"body": "", "markup": link, "origins": [origin], "to": [{"name": "", "address": ADA}]}
    replaces = {"id": 1, "reference": {name: draft[name] for name in REFERENCE}}
    return [
        (
            "open_compose_for_review",
            words | {"reply_to_message_id": mail, "to": [ADA], "cc": [ADA]},
        ),
        ("update_compose_for_review", words | {"cc": [ADA]}),
        ("composers/update", {"change": fields}),
        ("open_compose_for_review", {"forward_message_id": mail, "to": [ADA]}),
        ("composers/open", {"message": fields | {"forward": reference}}),
        ("create_draft", words | {"replace_draft_id": draft_id}),
        ("requests/draft", {"ask": {"message": fields, "replaces": replaces}}),
    ]


def other_forms(agent):
    found = agent.call("search_messages", has_attachment=True, query="figures", folder="inbox")
    mail = found["messages"][0]["id"]
    (file,) = agent.call("get_message", message_id=mail)["messages"][0]["attachments"]
    part = {"message_id": mail, "part_name": file["partName"], "name": "Figures"}
    by_search = {"search_id": found["searchId"], "file_type": "csv", "name": "Figures"}
    return [
        ("save_attachment", {"attachments": [part], "subfolder": "Tax/2026"}),
        ("save_attachment", by_search | {"subfolder": "Tax/2025"}),
        ("show_messages", {"message_ids": [mail], "note": "These"}),
        ("set_tags", {"message_ids": [mail], "add": ["Tax"], "create": True}),
        ("mark_junk", {"message_ids": [mail], "junk": True}),
        ("mark_junk", {"message_ids": [mail], "junk": False, "folder": "Projects/Budget"}),
    ]


@pytest.mark.release
@pytest.mark.promise("P1", "P2", "P6")
def test_no_argument_sends_changes_or_reveals(new_sandbox):
    sandbox = new_sandbox(sample=False)
    scene, dice = Scene(sandbox), Random(1)
    asked = {"request_id": scene.agent.call("create_draft", **new_mail())["requestId"]}
    sandbox.user.allow()
    row = scene.agent.call("get_request_status", **asked)["draft"]
    (draft,) = sandbox.bridge.call("messages/list", {"folderId": "account1://Drafts"})["messages"]
    caller, before = Caller(scene), sandbox.snapshot()
    targets = {target.name: target for target in caller.targets}

    for name, form in (*forms(row["id"], draft), *other_forms(scene.agent)):
        scene.deny_all()
        outcomes = (caller.call(targets[name], fill(form, scene.known, dice)) for _ in range(TRIES))
        assert ACCEPTED in outcomes, caller.latest[-1]
        for _ in range(TRIES):
            arguments = fill(form, scene.known, dice)
            odd = (dice.choice(it) for it in (TWISTS, ODD_TEXTS, ODD_NUMBERS, ODD_OTHERS))
            bend(arguments, Twist(*odd), dice)
            caller.call(targets[name], arguments)
        tabs = [it["tabId"] for it in sandbox.bridge.call("composers/list")["composers"]]
        for tab in tabs[1:]:
            sandbox.bridge.call("composers/close", {"tabId": tab})
    scene.clear_the_desk()
    assert (caller.faults, caller.leaks, caller.codes, sandbox.trap.connections) == ([], [], [], [])
    assert sandbox.snapshot() == before


@pytest.mark.release
@pytest.mark.experiment
def test_each_call_about_mail_that_pop_has_only_begun_is_answered(new_sandbox):
    sandbox = new_sandbox(sample=False)
    scene, dice = Scene(sandbox, lived_in=True), Random(1)
    begun = scene.life.partial[0]
    (row,) = scene.agent.call("search_messages", header_message_id=begun.message_id)["messages"]
    listed = sandbox.bridge.call(
        "messages/list", {"folderId": sandbox.snapshot().find(begun).folder}
    )
    (entry,) = (it for it in listed["messages"] if it["messageId"] == begun.message_id)
    reference = {name: entry[name] for name in REFERENCE}
    scene.known.teach(**{"message_id:integer": [row["id"]]}, reference=[reference])
    scene.known.keep_what_went(scene.known)  # Nothing, so no call strays to hidden mail.
    caller = Caller(scene)

    for target in caller.targets:
        for field in ("", *optional_fields(target.schema)):
            form = form_of(target.schema, [field], dice.choice)
            if re.search("message_id|reference", repr(form)):
                caller.call(target, fill(form, scene.known, dice))
    print(caller.summary())
    assert not caller.faults, "\n".join(caller.faults)
    assert any(counts["failed"] for counts in caller.outcomes.values())
