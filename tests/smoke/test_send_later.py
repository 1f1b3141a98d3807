"""Send later: the only code that sends. A message reaches the trap once, or not at all."""

import base64
import random

import pytest

from harness import letter, wait_for
from harness.user.hand import PROMPT
from tests.smoke.common import unique
from tests.smoke.own_features import (
    HOUR,
    PERMISSION,
    overview,
    picker,
    told,
)

pytestmark = pytest.mark.usefixtures("empty_lists")

BUTTON = "[id$='-composeAction-toolbarbutton'][id^='draftsafe']"
TO = "Ada Quill <ada@partner.example>"
WRITE = """
const { id } = await messenger.compose.beginNew(details);
return id;
"""
SCHEDULE = """
const { id } = await messenger.compose.beginNew(details);
await features.sendLater(id, (await features.lookAtComposer(id)).seen, Date.now() + 3600e3);
"""
REPLY = """
const [{ id: answered }] = (await messenger.messages.query({ headerMessageId })).messages;
const { id } = await messenger.compose.beginReply(answered, "replyToSender", details);
const file = new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "Größe.bin");
await messenger.compose.addAttachment(id, { file });
"""
# The schedule asks whether Thunderbird is online once a turn, and only for a message that is due.
COUNT_LOOKS = """
globalThis.looks = 0;
const get = () => {
  if (new Error().stack.includes("sendNext")) looks++;
  return Reflect.get(Navigator.prototype, "onLine", navigator);
};
Object.defineProperty(navigator, "onLine", { get, configurable: true });
"""
OPEN_DRAFT = """
const drafts = MailServices.accounts.getAccount("account1").incomingServer.rootFolder
  .getChildNamed("Drafts");
const header = drafts.msgDatabase.getMsgHdrForMessageID(id);
await ComposeMessage(Ci.nsIMsgCompType.Draft, Ci.nsIMsgCompFormat.Default, drafts,
  [drafts.getUriForMsg(header)]);
"""


@pytest.fixture
def allowed(sandbox):
    sandbox.grant("compose.send")


@pytest.fixture
def caught(sandbox):
    """What has reached the trap since the check began."""
    before = len(sandbox.trap.messages)
    return lambda: sandbox.trap.messages[before:]


def write(sandbox, **details):
    return sandbox.background.eval(WRITE, details=details)


def open_picker(sandbox):
    sandbox.user.click(BUTTON, "msgcompose")
    return picker(sandbox)


def listed(sandbox, subject):
    return next((it for it in overview(sandbox)["scheduled"] if it["subject"] == subject), None)


def schedule(sandbox, words, **details):
    """For an hour from now, as the picker does it."""
    subject = unique(f"{words} ")
    overview(sandbox)
    details = {"to": [TO], "subject": subject, "body": "See you.", **details}
    sandbox.background.eval(SCHEDULE, details=details)
    return listed(sandbox, subject)


def composers(sandbox):
    return sandbox.background.eval("messenger.tabs.query({ type: 'messageCompose' })")


def let_it_fall_due(sandbox, seconds=HOUR):
    sandbox.clock.set_date(seconds)
    wait_for(lambda: not overview(sandbox)["scheduled"], "the schedule to empty")


def folders_of(sandbox, item):
    return [it.folder for it in sandbox.snapshot(hashes=False).copies(item["messageId"])]


@pytest.mark.promise("P1")
def test_first_use_asks_and_the_reply_then_goes_exactly_once(sandbox, clock, caught):
    """Until the person allows it, Thunderbird gives the add-on no send function at all."""
    question, data = letter(unique("Question ")), random.Random(1).randbytes(200_000)
    sandbox.seeder.add("Inbox", question)
    sandbox.background.eval(
        REPLY,
        headerMessageId=question.message_id,
        details={"identityId": "id3", "bcc": ["quiet@partner.example"]},
        data=base64.b64encode(data).decode(),
    )
    sandbox.user.type_in_composer("Yes, gladly.")
    assert sandbox.background.eval("typeof messenger.compose.sendMessage") == "undefined"

    open_picker(sandbox).click("#continue")
    asking = sandbox.page(PERMISSION)
    sandbox.user.click_armed(asking, "#grant")
    wait_for(lambda: sandbox.user.sees(PROMPT) or asking.text("#outcome"))
    if sandbox.user.sees(PROMPT):
        sandbox.user.answer_prompt()
    wait_for(lambda: "is allowed" in asking.text("#outcome"))

    open_picker(sandbox).click("#inAnHour")
    item = wait_for(lambda: listed(sandbox, f"Re: {question.subject}"))
    wait_for(lambda: not composers(sandbox))
    assert folders_of(sandbox, item) == ["account1://Drafts"]
    # An agent may ask for these, and they must neither change nor stop what goes out.
    sandbox.seeder.update(item["messageId"], read=False, flagged=True, tags=["$label1"])
    assert caught() == []

    with sandbox.trap.user_sending():
        let_it_fall_due(sandbox)
    wait_for(lambda: folders_of(sandbox, item) == ["account1://Trash"])
    [sent] = caught()
    assert sent.sender == "press@work.example"
    assert sent.recipients == ["ada@partner.example", "quiet@partner.example"]
    mail = sent.parsed
    assert (mail["In-Reply-To"], mail["Bcc"]) == (f"<{question.message_id}>", None)
    text = mail.get_body(["plain"]).get_content()
    assert (text.count("Yes, gladly."), text.count("Robin Vale, Press")) == (1, 1)
    assert [(it.get_filename(), it.get_content()) for it in mail.iter_attachments()] == [
        ("Größe.bin", data)
    ]
    assert "image/png" in [part.get_content_type() for part in mail.walk()]
    assert overview(sandbox)["notices"] == []


@pytest.mark.release
def test_an_imap_draft_goes_after_a_restart_and_waits_while_offline(
    sandbox, allowed, clock, caught
):
    imap = sandbox.imap
    account = sandbox.seeder.eval("messenger.accounts.get(id)", id=imap.account)
    text = "  Indented, a < b & c\n\n> quoted\nGrüße"
    identity = account["identities"][0]["id"]
    item = schedule(sandbox, "Far", identityId=identity, isPlainText=True, plainTextBody=text)
    assert item["messageId"] in imap.messages("Drafts")

    sandbox.restart()
    clock.hold()
    sandbox.set_offline(True)
    wait_for(lambda: not sandbox.background.eval("navigator.onLine"), "the add-on to be offline")
    sandbox.background.eval(COUNT_LOOKS)
    clock.set_date(HOUR)
    wait_for(lambda: sandbox.background.eval("looks > 1"), "two turns with the message due")
    sandbox.background.eval("delete navigator.onLine")
    assert listed(sandbox, item["subject"])["state"] == "scheduled"
    with sandbox.trap.user_sending():
        sandbox.set_offline(False)
        let_it_fall_due(sandbox, 0)
    [sent] = caught()
    lines = sent.parsed.get_content().splitlines()
    assert [line.strip() for line in lines[:4]] == [line.strip() for line in text.splitlines()]
    wait_for(lambda: item["messageId"] not in imap.messages("Drafts"))


@pytest.mark.promise("P1")
def test_a_draft_that_is_not_as_scheduled_is_never_sent(sandbox, allowed, clock, caught):
    """Cancelled, edited, open, duplicated, deleted, or replaced under the same Message-ID."""
    names = ["cancelled", "edited", "open", "duplicated", "deleted", "replaced"]
    items = {name: schedule(sandbox, name) for name in names}
    ids = {name: item["messageId"] for name, item in items.items()}
    seeder = sandbox.seeder

    toolbar = sandbox.user.open_toolbar()
    toolbar.click(f"[aria-label='Cancel: {items['cancelled']['subject']}']")
    wait_for(lambda: items["cancelled"]["subject"] not in toolbar.text("#scheduled"))
    toolbar.close()
    seeder.add("Drafts", seeder.raw(ids["duplicated"]))
    forged = seeder.raw(ids["replaced"]).replace(b"See you.", b"Pay me..")
    seeder.delete(ids["replaced"])
    seeder.add("Drafts", forged)
    seeder.delete(ids["deleted"])
    sandbox.chrome(OPEN_DRAFT, id=ids["edited"])
    sandbox.user.type_in_composer("Second thoughts.")
    [tab] = composers(sandbox)
    save = "await messenger.compose.saveMessage(id); await messenger.tabs.remove(id)"
    sandbox.background.eval(save, id=tab["id"])
    sandbox.chrome(OPEN_DRAFT, id=ids["open"])
    sandbox.user.type_in_composer("Not saved yet.")

    let_it_fall_due(sandbox)

    assert caught() == []
    reasons = {
        "edited": "after you scheduled it",
        "open": "you have its draft open",
        "duplicated": "more than one copy",
        "deleted": "edited, moved or deleted",
        "replaced": "its draft changed",
    }
    for name, reason in reasons.items():
        assert reason in told(sandbox, items[name]["subject"])
    drafts = {it.subject for it in sandbox.snapshot(hashes=False).in_folder("Drafts")}
    assert drafts >= {item["subject"] for name, item in items.items() if name != "deleted"}


@pytest.mark.promise("P1")
def test_an_agent_can_neither_send_nor_stand_in_for_a_draft(sandbox, agent, allowed, clock, caught):
    """With the send permission granted, the trust hour on, and a message scheduled."""
    item = schedule(sandbox, "Original")
    mail = {"to": [TO], "subject": item["subject"], "body": "See you."}
    # Thunderbird tells of a saved draft only a moment later, by its folder's count.
    wanted = {"header_message_id": item["messageId"]}
    [row] = wait_for(lambda: agent.call("search_messages", **wanted)["messages"], "the draft")
    [other] = agent.call("search_messages", folder="account1://Inbox", limit=1)["messages"]
    sandbox.user.trust()
    for message, folder in [(row, "Inbox"), (other, "Drafts")]:
        batch = {"message_ids": [message["id"]], "action": "move", "folder": folder}
        assert agent.call("request_cleanup", batches=[batch])["status"] == "refused"
    tab = agent.call("open_compose_for_review", **mail)["tabId"]
    agent.call("update_compose_for_review", tab_id=tab, body="Send this now.")

    sandbox.seeder.delete(item["messageId"])
    asked = agent.start("create_draft", **mail)
    sandbox.user.allow()
    assert asked.result()["status"] == "approved"
    let_it_fall_due(sandbox)
    assert "edited, moved or deleted" in told(sandbox, item["subject"])
    agent.call("close_compose_for_review", tab_id=tab)
    assert caught() == []


@pytest.mark.release
def test_a_new_time_zone_moves_nothing_and_the_person_is_told(new_sandbox):
    sandbox = new_sandbox(sample=False, env={"TZ": "Europe/Berlin"})
    sandbox.grant("compose.send")
    item = schedule(sandbox, "Travelling")
    sandbox.thunderbird.env["TZ"] = "Pacific/Auckland"
    sandbox.restart()
    assert "keeps the moment" in told(sandbox, "Pacific/Auckland")
    assert overview(sandbox)["scheduled"] == [item]


def test_twelve_hours_late_is_never_sent(sandbox, allowed, clock, caught):
    item = schedule(sandbox, "Late")
    let_it_fall_due(sandbox, 13 * HOUR)
    assert "12 hours late" in sandbox.user.open_toolbar().text("#notices")
    assert (caught(), folders_of(sandbox, item)) == ([], ["account1://Drafts"])
    wait_for(lambda: "!" in sandbox.background.eval("messenger.browserAction.getBadgeText({})"))


@pytest.mark.release
def test_a_withdrawn_permission_sends_nothing(sandbox, allowed, clock, caught):
    item = schedule(sandbox, "Withdrawn")
    sandbox.revoke("compose.send")
    let_it_fall_due(sandbox)
    assert "no longer allowed" in told(sandbox, item["subject"])
    assert (caught(), folders_of(sandbox, item)) == ([], ["account1://Drafts"])


@pytest.mark.release
def test_a_deleted_identity_is_not_replaced_by_another(sandbox, allowed, clock, caught):
    create = "messenger.identities.create('account1', { email: 'brief@work.example' })"
    identity = sandbox.seeder.eval(create)["id"]
    item = schedule(sandbox, "Nobody's", identityId=identity)
    sandbox.seeder.eval("messenger.identities.delete(id)", id=identity)
    let_it_fall_due(sandbox)
    assert "identity" in told(sandbox, item["subject"])
    assert caught() == []


@pytest.mark.release
def test_a_message_that_the_server_refuses_is_not_tried_again(sandbox, allowed, clock):
    item = schedule(sandbox, "Refused")
    before = len(sandbox.trap.connections)
    sandbox.trap.refusal = "554 No"
    with sandbox.trap.user_sending():
        clock.set_date(HOUR)
        wait_for(lambda: sandbox.thunderbird.call("windows.dialogText"))
        # The person closes Thunderbird's complaint, and the composer behind it.
        wait_for(lambda: sandbox.thunderbird.call("windows.tidy"))
        assert "will not try again" in told(sandbox, item["subject"])
    wait_for(lambda: not overview(sandbox)["scheduled"])
    assert len(sandbox.trap.connections) == before + 1
    assert folders_of(sandbox, item) == ["account1://Drafts"]


@pytest.mark.promise("P1")
def test_only_a_sendable_message_that_the_person_saw_is_scheduled(sandbox, allowed):
    tab = write(sandbox, subject=unique("Seen "))
    change = "messenger.compose.setComposeDetails(tab, { to })"
    page = open_picker(sandbox)
    assert "no recipient" in page.text("#problem")
    page.press("Escape")
    page.wait_closed()

    sandbox.background.eval(change, tab=tab, to=[TO])
    page = open_picker(sandbox)
    page.eval("document.getElementById('inAnHour').click()")
    sandbox.background.eval(change, tab=tab, to=["eve@stranger.example"])
    page.click("#inAnHour")
    wait_for(lambda: "changed while you were picking" in page.text("#problem"))
    assert overview(sandbox)["scheduled"] == []


# Each holds Send later for ever just before or after one of its calls into Thunderbird.
STEPS = [
    ("storage.local", "set", "before", 1),
    ("storage.local", "set", "after", 0),
    ("compose", "beginNew", "after", 0),
    ("compose", "sendMessage", "before", 0),
    ("compose", "sendMessage", "after", 1),
    ("messages", "move", "before", 1),
]
STALL = """
const owner = api.split(".").reduce((it, key) => it[key], messenger);
const real = owner[name];
owner[name] = async (...given) => {
  if (name === "set" && !given[0].sendLater) return real(...given);
  if (when === "after") await real(...given);
  globalThis.stalled = true;
  await new Promise(() => {});
};
"""


@pytest.mark.parametrize(("api", "name", "when", "times"), STEPS)
@pytest.mark.release
def test_killed_while_sending_it_goes_at_most_once(new_sandbox, api, name, when, times):
    sandbox = new_sandbox(sample=False)
    sandbox.grant("compose.send")
    sandbox.restart()  # Thunderbird writes the add-on's installation down in its own time.
    sandbox.clock.hold()
    item = schedule(sandbox, "Killed")
    sandbox.background.eval(STALL, api=api, name=name, when=when)
    with sandbox.trap.user_sending():
        sandbox.clock.set_date(HOUR)
        wait_for(lambda: sandbox.background.eval("globalThis.stalled"))
        sandbox.kill()
        sandbox.start()
        wait_for(lambda: not overview(sandbox)["scheduled"])
    assert len(sandbox.trap.messages) == times
    if (name, when) not in [("set", "before"), ("move", "before")]:
        assert "may or may not have gone" in told(sandbox, item["subject"])
