"""A folder changes while it is listed. A message that leaves is then listed as a blank header."""

import pytest

from harness import Sandbox, letter, wait_for
from harness.bridge import BridgeRefusal
from harness.driver.profile import ADDON_ID
from tests.smoke.asking import ACCOUNT_KINDS
from tests.smoke.common import unique

# Once Thunderbird has the folder's headers, and before it has read the second.
MEANWHILE = """
const { messageManager } = WebExtensionPolicy.getByID(addon).extension;
const { convert } = Object.getPrototypeOf(messageManager);
messageManager.convert = (header, options) => {
  if (header.folder?.name === name) {
    delete messageManager.convert;
    const { folder } = header;
    %s
  }
  return convert.call(messageManager, header, options);
};"""
LOSE_THE_REST = """
const keys = [...folder.messages].map((it) => it.messageKey);
folder.msgDatabase.deleteMessages(keys.filter((it) => it !== header.messageKey), null);"""
CLOSE_THE_SUMMARY = "(folder.forceDBClosed ?? folder.ForceDBClosed).call(folder);"


@pytest.fixture(scope="module")
def quiet():
    """No server runs in it, so the check's listing is the only one."""
    with Sandbox(sample=False) as sandbox:
        yield sandbox


def changing(sandbox, how=LOSE_THE_REST, kind="local"):
    """A folder of three messages, which changes when it is next listed."""
    store, name = sandbox.imap if kind == "imap" else sandbox.seeder, unique("Shelf")
    mail = [letter(unique("Note ")) for _ in range(3)]
    cursor = sandbox.bridge.call("journal")["cursor"]
    folder = store.add(name, *mail)

    def arrivals():
        events = sandbox.bridge.call("journal", {"cursor": cursor})["events"]
        return {it["message"]["messageId"] for it in events if it["kind"] == "arrived"}

    # Thunderbird tells of new mail a little later, and reads the headers for that too.
    wait_for(lambda: arrivals() >= {it.message_id for it in mail}, "the add-on to hear of the mail")
    sandbox.chrome(MEANWHILE % how, addon=ADDON_ID, name=name)
    return folder, mail[0]


@pytest.mark.parametrize("kind", ACCOUNT_KINDS)
def test_a_listing_leaves_blank_headers_out(quiet, kind):
    folder, stays = changing(quiet, kind=kind)
    listed = quiet.bridge.call("messages/list", {"folderId": folder})["messages"]
    assert [it["messageId"] for it in listed] == [stays.message_id]


@pytest.mark.promise("P3")
def test_a_blank_header_cannot_be_moved(quiet):
    """Thunderbird would never end the move, and keep the Trash locked."""
    folder, _ = changing(quiet)
    blank = quiet.background.eval("messenger.messages.list(id)", id=folder)["messages"][1]
    assert (blank["headerMessageId"], blank["size"]) == ("", 0)
    reference = {"accountId": "account1", "folderId": folder, "messageId": "", "date": 0, "size": 0}
    reference |= {"number": blank["id"], "run": quiet.bridge.call("health")["run"]}
    batch = {"messages": [{"id": 1, "reference": reference}], "action": "trash"}
    report = quiet.bridge.call("requests/cleanup", {"ask": {"batches": [batch]}})
    assert (report["status"], report.get("error", {}).get("code")) == ("refused", "not_found")


def test_a_list_that_thunderbird_drops_is_given_up_within_the_call(quiet):
    """Servers take turns to list, so to wait for it would hold up every other folder."""
    folder, _ = changing(quiet, CLOSE_THE_SUMMARY)
    with pytest.raises(BridgeRefusal) as refusal:
        quiet.bridge.call("messages/list", {"folderId": folder})
    assert refusal.value.code == "conflict"
    assert len(quiet.bridge.call("messages/list", {"folderId": folder})["messages"]) == 3
