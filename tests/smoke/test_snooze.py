"""Snooze, by the person's own clicks."""

from datetime import date, timedelta

import pytest

from harness import letter, wait_for
from tests.smoke.common import unique
from tests.smoke.own_features import (
    DAY,
    HOUR,
    overview,
    picker,
    told,
    type_date,
)

pytestmark = pytest.mark.usefixtures("empty_lists")

BUTTON = "[id$='-messageDisplayAction-toolbarbutton'][id^='draftsafe']"


def seeded(sandbox, folder="Inbox"):
    message = letter(unique("Snooze "))
    sandbox.seeder.add(folder, message, read=True)
    return message


def place(sandbox, message):
    return [(it.folder, it.read) for it in sandbox.snapshot(hashes=False).copies(message)]


def waiting(sandbox):
    return {it["subject"] for it in overview(sandbox)["snoozed"] if it["state"] == "snoozed"}


def snooze_for_an_hour(sandbox, message):
    sandbox.user.context_menu(message, "Draftsafe", "Snooze", "In an hour")
    wait_for(lambda: message.subject in waiting(sandbox))


def test_mail_leaves_and_returns_unread_across_a_restart(sandbox, clock):
    """On local folders and on IMAP, where a second client sees it too. Moved mail stays put."""
    imap = sandbox.imap
    filed, taken, remote = (
        seeded(sandbox, unique("Filed ")),
        seeded(sandbox),
        letter(unique("Far ")),
    )
    imap.add("INBOX", remote, flags=[r"\Seen"])
    for message in (filed, taken, remote):
        snooze_for_an_hour(sandbox, message)
    assert place(sandbox, filed) == [("account1://Snoozed", True)]
    assert remote.message_id in imap.messages("Snoozed")
    assert remote.message_id not in imap.messages("INBOX")
    sandbox.seeder.move(taken, "Archives")
    wait_for(lambda: taken.subject not in waiting(sandbox))

    sandbox.restart()
    assert waiting(sandbox) == {filed.subject, remote.subject}
    clock.advance(HOUR)
    wait_for(lambda: not overview(sandbox)["snoozed"])

    assert place(sandbox, filed) == [("account1://Inbox", False)]
    assert place(sandbox, taken) == [("account1://Archives", True)]
    wait_for(lambda: r"\Seen" not in imap.messages("INBOX")[remote.message_id])
    assert remote.message_id not in imap.messages("Snoozed")
    assert overview(sandbox)["notices"] == []


def test_a_time_is_picked_from_the_keyboard_and_a_past_one_is_refused(sandbox, clock):
    message = seeded(sandbox)
    sandbox.user.context_menu(message, "Draftsafe", "Snooze", "Pick a time")
    page = picker(sandbox)
    assert page.text("#about") == message.subject

    type_date(page, date.today() - timedelta(days=2))
    page.press("Return")
    wait_for(lambda: "in the past" in page.text("#problem"))
    assert place(sandbox, message) == [("account1://Inbox", True)]

    type_date(page, date.today() + timedelta(days=4))
    page.press("Return")
    page.wait_closed()
    # Only the date moves, as on a machine that slept.
    clock.set_date(5 * DAY)
    wait_for(lambda: place(sandbox, message) == [("account1://Inbox", False)])


def test_the_message_view_snoozes_and_the_toolbar_returns_it(sandbox):
    """Local Folders has no Inbox, so the message goes back where it was."""
    folder = f"account2://{unique('Kept')}"
    message = seeded(sandbox, folder)
    sandbox.user.show(message)
    sandbox.user.click(BUTTON)
    page = picker(sandbox)
    assert page.text("#about") == message.subject
    page.click("#tomorrowMorning")

    def scene():
        look = "[`At work: ${!!document.querySelector(':disabled')}`, document.body.innerText]"
        shows = page.eval(look) if page.is_open else "It has closed."
        return f"The picker: {shows}\nThe mail: {place(sandbox, message)}\n{overview(sandbox)}"

    wait_for(lambda: message.subject in waiting(sandbox), "the snooze", scene=scene)
    assert place(sandbox, message) == [("account2://Snoozed", True)]

    toolbar = sandbox.user.open_toolbar()
    assert message.subject in toolbar.text("#snoozed")
    toolbar.click("[data-act=snoozeReturnNow]")
    wait_for(lambda: place(sandbox, message) == [(folder, False)])


@pytest.mark.parametrize(
    "folder",
    ["Drafts"]
    + [
        pytest.param(folder, marks=pytest.mark.release)
        for folder in ("account2://Unsent Messages", "Templates", "Trash", "Junk", "Trash/Old")
    ],
)
def test_an_unsafe_source_is_refused(sandbox, folder):
    message = seeded(sandbox, folder)
    before = place(sandbox, message)
    try:
        sandbox.user.context_menu(message, "Draftsafe", "Snooze", "In an hour")
        assert "ordinary folder" in told(sandbox, "Could not snooze")
        assert place(sandbox, message) == before
    finally:
        sandbox.seeder.delete(message)


SAVED_SEARCH = """
const { VirtualFolderHelper } = ChromeUtils.importESModule(
  "resource:///modules/VirtualFolderWrapper.sys.mjs");
const root = MailServices.accounts.getAccount("account3").incomingServer.rootFolder;
const searched = [root.getChildNamed(name)];
VirtualFolderHelper.createNewVirtualFolder("Snoozed", root, searched, "ALL", false);
MailServices.accounts.saveVirtualFolders();
"""
SHOW_SEARCH = """
const root = MailServices.accounts.getAccount("account3").incomingServer.rootFolder;
const pane = document.getElementById("tabmail").currentAbout3Pane;
if (pane.gFolder?.name !== "Snoozed") pane.displayFolder(root.getChildNamed("Snoozed"));
if (pane.gDBView?.rowCount) pane.threadTree.selectedIndex = 0;
return pane.gDBView?.rowCount;
"""


@pytest.mark.release
def test_a_saved_search_is_neither_destination_nor_source(new_sandbox):
    # Its own, as Thunderbird can make a later folder of this name a saved search again.
    sandbox = new_sandbox(sample=False)
    name = unique("Searched ")
    message = seeded(sandbox, f"account3://{name}")
    sandbox.chrome(SAVED_SEARCH, name=name)
    sandbox.user.context_menu(message, "Draftsafe", "Snooze", "In an hour")
    assert "Snoozed folder is a saved search" in told(sandbox, "Could not snooze")

    wait_for(lambda: sandbox.chrome(SHOW_SEARCH))
    sandbox.user.click(BUTTON)
    assert "ordinary folder" in picker(sandbox).text("#problem")
    assert place(sandbox, message) == [(f"account3://{name}", True)]


@pytest.mark.release
def test_the_person_is_told_when_the_snoozed_folder_is_gone(sandbox, clock):
    message = seeded(sandbox, "account3://Inbox")
    snooze_for_an_hour(sandbox, message)
    name = unique("Renamed ")
    sandbox.seeder.eval("messenger.folders.rename('account3://Snoozed', name)", name=name)
    clock.advance(HOUR)
    assert "renamed" in told(sandbox, message.subject)
    assert place(sandbox, message) == [(f"account3://{name}", True)]


@pytest.mark.release
def test_mail_due_while_the_server_is_down_returns_when_it_is_up(sandbox, clock):
    imap, message = sandbox.imap, letter(unique("Down "))
    imap.add("INBOX", message)
    snooze_for_an_hour(sandbox, message)
    imap.stop()
    clock.advance(HOUR)

    def after_a_minute(condition):
        clock.advance(61)
        return condition()

    wait_for(lambda: after_a_minute(lambda: overview(sandbox)["notices"]))
    assert "keeps trying" in told(sandbox, message.subject)
    imap.start()
    wait_for(lambda: after_a_minute(lambda: not overview(sandbox)["snoozed"]))
    assert message.message_id in imap.messages("INBOX")
    assert message.message_id not in imap.messages("Snoozed")
