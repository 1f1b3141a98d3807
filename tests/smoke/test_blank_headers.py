"""Thunderbird lists a message that leaves meanwhile as a blank header, which is no message."""

import pytest

from harness import Sandbox, letter, wait_for
from harness.driver.profile import ADDON_ID
from tests.smoke.asking import ACCOUNT_KINDS
from tests.smoke.common import unique

# Once Thunderbird has the folder's headers, and before it has read the second.
LOSE_THE_REST = """
const { messageManager } = WebExtensionPolicy.getByID(addon).extension;
const { convert } = Object.getPrototypeOf(messageManager);
messageManager.convert = (header, options) => {
  if (header.folder?.name === name) {
    delete messageManager.convert;
    const keys = [...header.folder.messages].map((it) => it.messageKey);
    header.folder.msgDatabase.deleteMessages(keys.filter((it) => it !== header.messageKey), null);
  }
  return convert.call(messageManager, header, options);
};"""


@pytest.fixture(scope="module")
def quiet():
    """No server runs in it, so the check's listing is the only one."""
    with Sandbox(sample=False) as sandbox:
        yield sandbox


def shrinking(sandbox, kind="local"):
    """A folder of three messages, two of which leave when it is next listed."""
    store, name = sandbox.imap if kind == "imap" else sandbox.seeder, unique("Shelf")
    mail = [letter(unique("Note ")) for _ in range(3)]
    cursor = sandbox.bridge.call("journal")["cursor"]
    folder = store.add(name, *mail)

    def arrivals():
        events = sandbox.bridge.call("journal", {"cursor": cursor})["events"]
        return {it["message"]["messageId"] for it in events if it["kind"] == "arrived"}

    # Thunderbird tells of new mail a little later, and reads the headers for that too.
    wait_for(lambda: arrivals() >= {it.message_id for it in mail}, "the add-on to hear of the mail")
    sandbox.chrome(LOSE_THE_REST, addon=ADDON_ID, name=name)
    return folder, mail[0]


@pytest.mark.parametrize("kind", ACCOUNT_KINDS)
def test_a_listing_leaves_blank_headers_out(quiet, kind):
    folder, stays = shrinking(quiet, kind)
    listed = quiet.bridge.call("messages/list", {"folderId": folder})["messages"]
    assert [it["messageId"] for it in listed] == [stays.message_id]


@pytest.mark.promise("P3")
def test_a_blank_header_cannot_be_moved(quiet):
    """Thunderbird would never end the move, and keep the Trash locked."""
    folder, _ = shrinking(quiet)
    blank = quiet.background.eval("messenger.messages.list(id)", id=folder)["messages"][1]
    assert (blank["headerMessageId"], blank["size"]) == ("", 0)
    reference = {"accountId": "account1", "folderId": folder, "messageId": "", "date": 0, "size": 0}
    reference |= {"number": blank["id"], "run": quiet.bridge.call("health")["run"]}
    batch = {"messages": [{"id": 1, "reference": reference}], "action": "trash"}
    report = quiet.bridge.call("requests/cleanup", {"ask": {"batches": [batch]}})
    assert (report["status"], report.get("error", {}).get("code")) == ("refused", "not_found")
