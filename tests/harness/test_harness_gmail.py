"""The Gmail-like server does what Google's "How actions sync in IMAP" says of Gmail."""

from select import select

import pytest

from harness import letter
from harness.gmail import ALL_MAIL, SPAM, STARRED, TRASH


def test_thunderbird_takes_the_server_for_gmail_and_keeps_its_ids_and_labels(sandbox):
    gmail, message = sandbox.gmail, letter()
    gmail.add("Known", message)  # Thunderbird keeps the labels that it first hears of.
    gmail.label("INBOX", message)
    gmail.stop()
    gmail.start()
    gmail.sync()
    js = """
        const server = MailServices.accounts.getAccount(account).incomingServer;
        const all = server.rootFolder.getFolderWithFlags(Ci.nsMsgFolderFlags.Archive);
        const header = all.msgDatabase.getMsgHdrForMessageID(id);
        const told = ["X-GM-MSGID", "X-GM-THRID", "X-GM-LABELS"].map(header.getStringProperty);
        return [server.QueryInterface(Ci.nsIImapIncomingServer).isGMailServer, ...told];"""
    is_gmail, number, thread, labels = sandbox.chrome(
        js, account=gmail.account, id=message.message_id
    )
    assert is_gmail
    assert int(number) == int(thread)
    assert "Known" in labels
    assert len(sandbox.snapshot().copies(message)) == 3


def test_a_folder_is_a_label_and_the_copies_share_their_flags(sandbox):
    gmail, message = sandbox.gmail, letter()
    gmail.add("INBOX", message)
    gmail.folder("Shared")
    gmail.move(ALL_MAIL, message, to="Shared")
    gmail.flag("Shared", message, flags=[r"\Flagged"])
    assert gmail.labels(message) == {"INBOX", "Shared", STARRED, ALL_MAIL}
    assert gmail.messages("INBOX")[message.message_id] == {r"\Flagged"}

    for name in ("INBOX", STARRED, ALL_MAIL):
        gmail.expunge(name, message)
    assert gmail.labels(message) == {"Shared", ALL_MAIL}
    assert gmail.messages("Shared")[message.message_id] == set()


@pytest.mark.parametrize("bin", [TRASH, SPAM])
def test_a_bin_takes_every_label_and_an_expunge_there_is_for_good(sandbox, bin):
    gmail, message = sandbox.gmail, letter()
    gmail.add("INBOX", message, sync=False)
    gmail.label("Stripped", message)
    gmail.move(ALL_MAIL, message, to=bin)
    assert gmail.labels(message) == {bin}
    gmail.move(bin, message, to="INBOX")
    assert gmail.labels(message) == {"INBOX", ALL_MAIL}

    gmail.move("INBOX", message, to=bin)
    gmail.expunge(bin, message)
    assert gmail.labels(message) == set()


def test_a_folder_that_thunderbird_takes_for_busy_for_good_is_still_fetched(sandbox):
    gmail, message = sandbox.gmail, letter()
    with gmail.unwatched():
        folder = gmail.add("Stalled", message, sync=False)
        js = """
            const { rootFolder } = MailServices.accounts.getAccount(account).incomingServer;
            const stalled = rootFolder.getChildNamed("Stalled").QueryInterface(Ci.nsIUrlListener);
            stalled.OnStartRunningUrl(Services.io.newURI(stalled.URI));"""
        sandbox.chrome(js, account=gmail.account)
        sandbox.thunderbird.call("network.refresh", folder, 1_500)
        assert folder in {it.folder for it in sandbox.snapshot().copies(message)}


def test_news_waits_for_the_end_of_an_idle(sandbox):
    gmail = sandbox.gmail
    gmail.folder("Watched")
    with gmail.client() as client:
        client.select("Watched")
        client.send(b"idle IDLE\r\n")
        assert client.readline() == b"+ idling\r\n"
        gmail.add("Watched", letter())
        assert not select([client.sock], [], [], 0)[0]
        client.send(b"DONE\r\n")
        assert client.readline() == b"* 1 EXISTS\r\n"
        assert client.readline() == b"idle OK Success\r\n"
