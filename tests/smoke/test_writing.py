"""A working day's writing, on IMAP: what the person was shown is what the trap receives."""

import pytest

from harness.letters import Attachment, letter
from harness.waiting import wait_for
from tests.smoke.asking import shown
from tests.smoke.common import unique
from tests.smoke.composing import (
    ADA,
    banner,
    banner_level,
    close_composers,
    delivered,
    files_of,
    found,
    local,
    new_mail,
    open_windows,
    refusal,
    send,
    text_of,
)

CLUB = "robin@club.example"
LIST = """Here is **the plan**:

1. Book the *slipway*
2. Read [the rules](https://harbour.example/rules)

| Boat | Fee |
| --- | --- |
| Tern | 40 |

<img src="https://pixel.example/a.gif">"""
INVOICE = Attachment("invoice.pdf", b"%PDF 240 pounds", "application/pdf")
# What a draft of Thunderbird's own has, and any sender can write.
FORGED = {"Bcc": "spy@other.example", "Reply-To": "spy@other.example", "X-Identity-Key": "id4"}
# As while a server's copy takes the place of Thunderbird's stand-in, just after the save.
UNREADABLE_ONCE_CONFIRMED = """
const { getRaw, listAttachments } = messenger.messages;
globalThis.readAgain = () => void Object.assign(messenger.messages, { getRaw, listAttachments });
messenger.messages.listAttachments = (id) => {
  messenger.messages.getRaw = () => Promise.reject(new Error("Message not found"));
  return listAttachments(id);
};
"""


def stranger():
    """Sending to them ends that, so each check has its own."""
    return f"{unique('new')}@partner.example"


def on_the_server(sandbox, agent, *mail):
    """The ID of the last, by the story's first call."""
    sandbox.imap.add("INBOX", *mail)
    return found(agent, mail[-1])


def saved(sandbox, asked):
    sandbox.user.allow()
    result = asked.result()
    assert (result["status"], result["partial"]) == ("approved", False), result
    return result["draft"]


def open_draft(sandbox, row):
    """As a double click on it does."""
    js = """const folder = MailServices.accounts.getAccount(account).incomingServer.rootFolder
            .getFolderWithFlags(Ci.nsMsgFolderFlags.Drafts);
        const header = folder.msgDatabase.getMsgHdrForMessageID(id);
        Services.wm.getMostRecentWindow("mail:3pane").ComposeMessage(
            Ci.nsIMsgCompType.Draft, Ci.nsIMsgCompFormat.Default,
            folder, [folder.getUriForMsg(header)])"""
    sandbox.chrome(js, account=row["accountId"], id=row["messageId"])
    wait_for(lambda: sandbox.thunderbird.call("windows.readyComposer"))


@pytest.mark.promise("P3")
def test_a_thread_is_answered_with_a_formatted_list_and_a_new_cc(sandbox, agent):
    bo, kim = stranger(), stranger()
    first = letter(unique("Launch day "), "When do we launch?", to=CLUB, cc=bo)
    last = letter(f"Re: {first.subject}", "Please list the steps.", to=CLUB, cc=bo, reply_to=first)
    held = on_the_server(sandbox, agent, first, last)
    reply = {"reply_to_message_id": held, "reply_all": True, "format": "markdown"}
    first_try = "- Pay at [harbour.example](https://evil.example/)"
    opened = agent.call("open_compose_for_review", **reply, body=first_try, to="old@other.example")
    assert "A link says harbour.example, but leads to evil.example" in opened["warnings"]
    change = {"body": LIST, "format": "markdown", "to": [], "cc": kim, "subject": ""}
    opened = agent.call("update_compose_for_review", **change)
    assert opened["warnings"] == [
        f"The mail '{first.subject}' would go to someone you have never written to: {kim}",
        f"You have never written to {bo}, {kim}",
    ]
    assert banner(sandbox)[1:] == [*opened["warnings"], "Links lead to harbour.example"]

    caught = send(sandbox)
    sent = caught.parsed
    named = [it["address"] for it in opened["to"] + opened["cc"]]
    assert (caught.sender, caught.recipients, named) == (CLUB, named, [ADA, bo, kim])
    assert (sent["Subject"], sent["In-Reply-To"]) == (last.subject, f"<{last.message_id}>")
    html, text = " ".join(sent.get_body(("html",)).get_content().split()), text_of(sent)
    for part in ("<strong>the plan</strong>", "<li>Book the <em>slipway</em></li>", ">Tern</td>"):
        assert part in html
    assert '<a href="https://harbour.example/rules">the rules</a>' in html
    assert [it for it in ("<img", "evil.example") if it in html] == []
    for part in ("*the plan*", "1. Book the", "<https://harbour.example/rules>", "> Please list"):
        assert text.count(part) == 1, text


@pytest.mark.promise("P2", "P3")
def test_an_invoice_is_forwarded_to_the_accountant(sandbox, agent):
    books = stranger()
    invoice = letter(
        unique("Invoice "), "Due in May.", to=CLUB, attachments=[INVOICE], headers=FORGED
    )
    held = on_the_server(sandbox, agent, invoice)
    before = sandbox.snapshot()
    forward = {"forward_message_id": held, "to": books}
    agent.call("open_compose_for_review", **forward, attachments=[local(sandbox, "old.txt", b"x")])
    opened = agent.call("update_compose_for_review", body="For the books.", attachments=[])
    assert refusal(agent, **forward).code == "conflict"
    assert [it["name"] for it in opened["attachments"]] == [INVOICE.name]
    assert f"Files would go to someone you have never written to: {books}" in opened["warnings"]
    assert (banner(sandbox)[1:], banner_level(sandbox)) == (opened["warnings"], "danger")
    assert sandbox.snapshot() == before

    caught = send(sandbox)
    sent, text = caught.parsed, text_of(caught.parsed)
    assert (caught.sender, caught.recipients, sent["Reply-To"]) == (CLUB, [books], None)
    assert sent["Subject"] == opened["subject"] == f"Fwd: {invoice.subject}"
    assert text.startswith("For the books.")
    assert text.count("Due in May.") == 1
    assert files_of(sent) == {INVOICE.name: INVOICE.data}


@pytest.mark.promise("P2", "P3", "P4")
def test_a_draft_is_made_shorter(sandbox, agent):
    books, bo = stranger(), stranger()
    invoice = letter(unique("Invoice "), "Due in May.", to=CLUB, attachments=[INVOICE])
    held = on_the_server(sandbox, agent, invoice)
    long = "Please pay this, if you would be so very kind, **by Friday**."
    note = [local(sandbox, "note.txt", b"Our reference is Tern.\n")]
    forward = {"forward_message_id": held, "to": books, "cc": bo, "attachments": note}
    old = saved(sandbox, agent.start("create_draft", **forward, body=long, format="markdown"))

    sandbox.user.trust()
    shorter = {"body": "Please pay this, **by Friday**.", "format": "markdown", "cc": []}
    asked = agent.start("create_draft", replace_draft_id=old["id"], **shorter)
    review = shown(sandbox)
    struck = review.eval("[...document.querySelectorAll('del')].map((it) => it.textContent)")
    assert struck == [bo, "if you would be so very kind, "]
    assert review.text(".body strong") == "by Friday"
    for seen in (books, INVOICE.name, "note.txt", f"forwarded mail '{invoice.subject}'"):
        assert seen in review.text(".draft")
    assert review.text("#where") == "For the account Club"
    assert review.text("#means").startswith("Allow will save it in Drafts and move")
    new = saved(sandbox, asked)
    both = {old["messageId"], new["messageId"]}
    wait_for(lambda: both & set(sandbox.imap.messages("Drafts")) == {new["messageId"]})
    assert old["messageId"] in sandbox.imap.messages("Trash")

    open_draft(sandbox, new)
    assert agent.call("create_draft", replace_draft_id=new["id"], body="Pay.")["code"] == "conflict"
    caught = send(sandbox)
    sent, text = caught.parsed, text_of(caught.parsed)
    assert (caught.sender, caught.recipients) == (CLUB, [books])
    assert sent["Subject"] == f"Fwd: {invoice.subject}"
    assert text.startswith("Please pay this, *by Friday*.")
    assert text.count("Due in May.") == 1
    assert files_of(sent) == {INVOICE.name: INVOICE.data, "note.txt": b"Our reference is Tern.\n"}


def test_a_draft_that_is_away_just_after_its_save_can_still_be_replaced(sandbox, agent):
    sandbox.background.eval(UNREADABLE_ONCE_CONFIRMED)
    try:
        old = saved(sandbox, agent.start("create_draft", **new_mail(body="A long one.")))
    finally:
        sandbox.background.eval("globalThis.readAgain()")
    asked = agent.start("create_draft", replace_draft_id=old["id"], body="Short.")
    assert b"Short." in sandbox.seeder.raw(saved(sandbox, asked)["messageId"])


@pytest.mark.promise("P3")
def test_no_draft_of_the_persons_leaves_drafts(sandbox, agent):
    """For a plain-text identity, whose draft has the add-on's own plain version."""
    message = new_mail(identity_id="id4", body="- **one**\n- two", format="markdown")
    row = saved(sandbox, agent.start("create_draft", **message))
    raw = sandbox.seeder.raw(row["messageId"])
    assert b"- *one*\n- two\n" in raw.replace(b"\r", b"")
    theirs = delivered(sandbox, agent, letter(unique("Mine ")), "account3://Drafts")
    assert agent.call("create_draft", replace_draft_id=theirs, body="")["code"] == "forbidden"

    # An edit that leaves the draft's name, date and size, while the window is open.
    asked = agent.start("create_draft", replace_draft_id=row["id"], body="One.")
    shown(sandbox)
    js = """const header = MailServices.accounts.getAccount("account3").incomingServer.rootFolder
            .getChildNamed("Drafts").msgDatabase.getMsgHdrForMessageID(id);
        const { path } = header.folder.filePath, bytes = await IOUtils.read(path);
        bytes.set([84, 87, 79], new TextDecoder("latin1").decode(bytes).lastIndexOf("- two") + 2);
        await IOUtils.write(path, bytes)"""
    sandbox.chrome(js, id=row["messageId"])
    before = sandbox.snapshot()
    sandbox.user.allow()
    assert "opened or changed since" in asked.result()["items"][1]["reason"]
    assert agent.call("create_draft", replace_draft_id=row["id"], body="1")["code"] == "conflict"
    assert sandbox.snapshot() == before


@pytest.mark.promise("P3")
def test_no_caller_gets_a_picture_or_a_file_of_its_own_choice_into_a_composer(sandbox, agent):
    message = {"to": [{"name": "", "address": ADA}], "body": ""}
    picture = message | {"markup": [{"depth": 0, "element": "img"}]}
    assert sandbox.bridge.request("composers/open", {"message": picture}).status == 400

    path = local(sandbox, "private.txt", b"private")["path"]
    bait = letter(unique("Bait "), attachments=[INVOICE])
    named = f"X-Mozilla-External-Attachment-URL: file://{path}\r\nContent-Disposition:".encode()
    changed = type(bait)(bait.replace(b"Content-Disposition:", named))
    changed.message_id = bait.message_id
    failure = refusal(agent, forward_message_id=delivered(sandbox, agent, changed), to=ADA)
    assert (failure.code, open_windows(sandbox)) == ("forbidden", 0)


@pytest.mark.promise("G3")
def test_a_withheld_code_reaches_nobody_whom_the_agent_chose(sandbox, agent):
    code = "Your verification code is 482913."
    file = Attachment("code.txt", code.encode(), "text/plain")
    held = delivered(sandbox, agent, letter("Sign in", code, attachments=[file]))
    whole, reply = {"source": "message", "message_id": held}, {"reply_to_message_id": held}
    agent.call("open_compose_for_review", **reply, body="Not me.")
    for failure in [
        refusal(agent, forward_message_id=held, to=ADA),
        refusal(agent, **reply, cc=ADA, body="", new_window=True),
        refusal(agent, "update_compose_for_review", cc=ADA),
        refusal(agent, **new_mail(attachments=[whole])),
        refusal(agent, **new_mail(attachments=[whole | {"part_name": "1.2"}])),
    ]:
        assert (failure.code, "withheld" in failure.message) == ("forbidden", True)
    assert refusal(agent, "update_compose_for_review", tab_id=0, cc=ADA).code == "not_found"
    assert open_windows(sandbox) == 1


@pytest.mark.release
@pytest.mark.promise("P4")
def test_a_reply_draft_on_gmail_is_replaced_and_keeps_its_thread(sandbox, agent):
    kim = stranger()
    original = letter(unique("Regatta "), to="robin@webmail.example")
    sandbox.gmail.add("INBOX", original)
    reply = {"reply_to_message_id": found(agent, original), "cc": kim}
    old = saved(sandbox, agent.start("create_draft", **reply, body="Yes, gladly."))
    open_draft(sandbox, old)
    assert agent.call("create_draft", replace_draft_id=old["id"], body="Y")["code"] == "conflict"
    close_composers(sandbox)
    new = saved(sandbox, agent.start("create_draft", replace_draft_id=old["id"], body="Yes."))
    assert old["messageId"] in sandbox.gmail.messages("[Gmail]/Trash")
    open_draft(sandbox, new)
    caught = send(sandbox)
    assert caught.recipients == [ADA, kim]
    assert caught.parsed["In-Reply-To"] == f"<{original.message_id}>"
