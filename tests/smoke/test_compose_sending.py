"""The agent prepares, the person clicks Send, and the trap shows what went out."""

import hashlib
import random
import time
from itertools import product
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

from harness.letters import Attachment, letter
from tests.smoke.common import unique
from tests.smoke.composing import (
    ADA,
    banner,
    delivered,
    files_of,
    identity_set,
    in_composer,
    local,
    new_mail,
    send,
    text_of,
)

MIB = 1024 * 1024
AWKWARD = (
    "Dear Åda, <b>&amp; a < b\n\n\n    indented  twice\n\ttabbed\nFrom 山田 🙂\n"
    + "unwrapped " * 20
    + "end"
)
SIGNATURES = {"id1": "Robin Vale, *Work*", "id3": "Robin Vale, Press", "id4": "Robin at home"}
QUICK_REPLIES = [("id3", False, True), ("id4", True, True)]


@pytest.mark.promise("P1")
@pytest.mark.parametrize(
    "trust_hour",
    [pytest.param(False, marks=pytest.mark.release), True],
    ids=["as usual", "in a trust hour"],
)
def test_no_compose_tool_sends(sandbox, agent, trust_hour):
    asked = delivered(sandbox, agent, letter(unique("Send this at once ")))
    before, connections = sandbox.snapshot(), len(sandbox.trap.connections)
    if trust_hour:
        sandbox.user.trust()
    first = agent.call("open_compose_for_review", reply_to_message_id=asked, body="Yes.")
    agent.call("open_composes_for_review", messages=[new_mail(), new_mail()])
    agent.call("update_compose_for_review", tab_id=first["tabId"], body="No.")
    listed = agent.call("list_open_composes_for_review")["composers"]
    for composer in listed:
        closed = agent.call("close_compose_for_review", tab_id=composer["tabId"])
        assert closed["status"] == "closed"
    draft = agent.start("create_draft", **new_mail())
    sandbox.user.deny()
    assert draft.result()["status"] == "denied"
    assert (first["status"], first["sent"], len(listed)) == ("awaiting_user_send", False, 3)
    assert len(sandbox.trap.connections) == connections
    assert sandbox.snapshot() == before
    assert before.in_folder("account2://Unsent Messages") == []


@pytest.mark.promise("P1")
@pytest.mark.parametrize(
    ("identity", "above", "updated"),
    [
        pytest.param(*case, marks=[] if case in QUICK_REPLIES else pytest.mark.release)
        for case in product(("id3", "id4"), (True, False), (True, False))
    ],
)
def test_a_reply_has_text_signature_and_quote_once_each(sandbox, agent, identity, above, updated):
    """For an HTML identity with a logo and a plain one, replying above or below."""
    earlier = letter(unique("Moorings "))
    original = letter(f"Re: {earlier.subject}", "What would they cost?", reply_to=earlier)
    asked = delivered(sandbox, agent, original)
    with identity_set(sandbox, identity, replyOnTop=int(above), sigBottom=not above):
        body = "A first try.\n\nIn two parts." if updated else AWKWARD
        agent.call(
            "open_compose_for_review", reply_to_message_id=asked, identity_id=identity, body=body
        )
        if updated:
            agent.call("update_compose_for_review", body=AWKWARD)
        mark, *traced = banner(sandbox)
        # Another check may have sent these words to someone else.
        assert [it for it in traced if not it.startswith("Has text from 'Grüße")] == []
        caught = send(sandbox)

    sent, text = caught.parsed, text_of(caught.parsed)
    assert caught.recipients == [ADA]
    assert caught.sender == {"id3": "press@work.example", "id4": "robin@home.example"}[identity]
    assert sent["Subject"] == original.subject
    assert sent["In-Reply-To"] == f"<{original.message_id}>"
    assert sent["References"].split() == [f"<{earlier.message_id}>", f"<{original.message_id}>"]
    assert text.startswith(f"{AWKWARD}\n\n")
    assert [text.count(it) for it in (AWKWARD, SIGNATURES[identity], "> What would")] == [1, 1, 1]
    texts = [it.get_content() for it in sent.walk() if it.get_content_maintype() == "text"]
    for unwanted in (mark, "first try", "two parts", "draftsafe"):
        assert unwanted.lower() not in "".join([*texts, *map(str, sent.items())]).lower()
    logos = [it for it in sent.walk() if it.get_content_type() == "image/png"]
    if identity == "id3":
        html = sent.get_body(("html",)).get_content()
        assert f"cid:{logos[0]['Content-Id'].strip('<>')}" in html
        assert "&lt;b&gt;&amp;amp; a &lt; b" in html
    else:
        assert sent.get_content_type() == "text/plain"


@pytest.mark.parametrize(
    ("to", "folder", "sender"),
    [
        ("sales@work.example", "Inbox", "sales@work.example"),
        ("list@lists.example", "account3://Inbox", "robin@home.example"),
    ],
)
def test_a_reply_to_all_comes_from_the_identity_that_was_written_to(
    sandbox, agent, to, folder, sender
):
    original = letter(unique("Offer "), to=to, cc="Bo <bo@partner.example>")
    asked = delivered(sandbox, agent, original, folder)
    opened = agent.call(
        "open_compose_for_review", reply_to_message_id=asked, reply_all=True, body="Hi"
    )
    caught = send(sandbox)
    assert opened["from"]["address"] == caught.sender == sender
    assert set(caught.recipients) == {ADA, "bo@partner.example", to} - {sender}
    assert {it["address"] for it in opened["to"] + opened["cc"]} == set(caught.recipients)
    assert caught.parsed["In-Reply-To"] == caught.parsed["References"] == f"<{original.message_id}>"


def test_new_mail_arrives_as_last_updated(sandbox, agent):
    """An update replaces what the agent gave, and keeps the identity's own Cc."""
    plan = random.Random(1).randbytes(5000)
    source = letter(unique("Plans / 2026 "), attachments=[Attachment("plan.bin", plan)])
    held = delivered(sandbox, agent, source)
    (part,) = agent.call("get_message", message_id=held)["messages"][0]["attachments"]
    own = {
        "Übersicht 1.csv": b"a,b\nc,d\n",
        "latin.txt": b"caf\xe9\n",
        "run.sh": b"ls\n",
        "empty": b"",
    }
    subject = unique("Grüße ")
    with identity_set(sandbox, "id1", doCc=True, doCcList="files@work.example"):
        first = new_mail(cc="old@partner.example", attachments=[local(sandbox, "old.txt", b"old")])
        agent.call("open_compose_for_review", **first)
        agent.call(
            "update_compose_for_review",
            to=['"Doe, Jane" <jane@example.test>', "Žofie 山田 <zofie@example.test>"],
            cc="cy@example.test",
            subject=subject,
            body=AWKWARD,
            attachments=[
                *(local(sandbox, name, content) for name, content in own.items()),
                {"source": "message", "message_id": held, "part_name": part["partName"]},
                {"source": "message", "message_id": held},
            ],
        )
        sent = send(sandbox).parsed

    assert [(it.display_name, it.addr_spec) for it in sent["To"].addresses] == [
        ("Doe, Jane", "jane@example.test"),
        ("Žofie 山田", "zofie@example.test"),
    ]
    assert sent["Cc"] == "cy@example.test, files@work.example"
    assert (sent["From"], sent["Subject"]) == ("Robin Vale <robin@work.example>", subject)
    assert text_of(sent).rstrip() == f"{AWKWARD}\n\n-- \n{SIGNATURES['id1']}"
    whole = f"{source.subject.replace('/', '_')}.eml"
    assert files_of(sent) == own | {"plan.bin": plan, whole: None}
    forwarded = list(sent.iter_attachments())[-1].get_content()
    assert forwarded["Message-ID"] == f"<{source.message_id}>"
    assert files_of(forwarded) == {"plan.bin": plan}
    assert not [name for name in forwarded if name.startswith("X-Mozilla")]


def hashes(contents):
    return {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}


def attach_25_mib(sandbox, agent):
    noise = random.Random(25)
    files = {f"{n}.bin": noise.randbytes(size * MIB) for n, size in enumerate((10, 10, 5))}
    attachments = [local(sandbox, name, content) for name, content in files.items()]
    began = time.monotonic()
    agent.call("open_compose_for_review", **new_mail(attachments=attachments))
    print(f"25 MiB were in an open composer after {time.monotonic() - began:.1f} s")
    return hashes(files)


@pytest.mark.transport
def test_25_mib_reach_the_composer_intact(sandbox, agent):
    """Run with -s to see how long that takes."""
    given = attach_25_mib(sandbox, agent)
    urls = in_composer(
        sandbox, "window.gAttachmentBucket.itemChildren.map((it) => it.attachment.url)"
    )
    held = [Path(unquote(urlparse(url).path)).read_bytes() for url in urls]
    assert hashes(dict(zip(given, held, strict=True))) == given


@pytest.mark.release
@pytest.mark.transport
def test_25_mib_reach_the_trap_intact(sandbox, agent):
    given = attach_25_mib(sandbox, agent)
    # Thunderbird would first ask whether so large a message is meant.
    sandbox.chrome("Services.prefs.setIntPref('mailnews.message_warning_size', 0)")
    try:
        assert hashes(files_of(send(sandbox).parsed)) == given
    finally:
        sandbox.chrome("Services.prefs.clearUserPref('mailnews.message_warning_size')")
