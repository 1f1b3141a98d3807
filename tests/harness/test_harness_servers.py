"""The sandbox's IMAP account and HTTPS endpoint."""

from functools import partial

import pytest

from harness import letter, wait_for
from harness.watch import Watch


def test_thunderbird_and_a_second_client_see_the_same_imap_account(sandbox):
    imap, message = sandbox.imap, letter("On the server")
    folder = imap.add("Verein/Büro & Co", message, flags=[r"\Flagged"])
    stored = sandbox.snapshot().find(message)
    assert (stored.folder, stored.flagged) == (folder, True)
    sandbox.seeder.move(message, imap.folder("Archives"))
    assert r"\Flagged" in wait_for(lambda: imap.messages("Archives").get(message.message_id))


@pytest.mark.parametrize("account", ["imap", "gmail"])
def test_each_name_that_the_server_lists_opens_its_folder(sandbox, account):
    server = getattr(sandbox, account)
    mail = {name: letter() for name in ("k\ufffd", "会議 🎉", "R&D &- +a-", "Noselect")}
    for name, message in mail.items():
        server.add(name, message)
    held = {name: server.messages(name).keys() for name in server.names()}
    assert {name: held[name] for name in mail} == {n: {it.message_id} for n, it in mail.items()}


@pytest.mark.parametrize("account", ["imap", "gmail"])
def test_mail_in_a_folder_that_a_check_did_not_name_is_fetched_before_the_next(sandbox, account):
    """Such as the copy in Sent, which Thunderbird would fetch in the midst of a later check."""
    server, message = getattr(sandbox, account), letter()
    folder = server.folder("Unnamed")
    sandbox.reset_servers()
    with server.unwatched():
        with server.client() as client:
            client.append("Unnamed", "()", "", message)
        sandbox.reset_servers()
        assert folder in {it.folder for it in sandbox.snapshot().copies(message)}


@pytest.mark.parametrize("account", ["imap", "gmail"])
def test_a_folder_that_the_server_lacks_is_dropped_before_the_next_check(sandbox, account):
    """Or it would go in the midst of the first check to make a folder after a restart."""
    server = getattr(sandbox, account)
    folder = server.folder("Fleeting")
    sandbox.reset_servers()
    server.disconnect()
    with server.client() as client:
        assert client.delete("Fleeting")[0] == "OK"
    assert folder in sandbox.snapshot(hashes=False).folders
    sandbox.reset_servers()
    assert folder not in sandbox.snapshot(hashes=False).folders


def test_what_dovecot_says_is_among_a_failure_s_evidence(sandbox):
    watch = Watch(sandbox)
    sandbox.imap.names()
    wait_for(lambda: "user=<robin>" in watch.evidence()["Dovecot's log"])


def test_the_agent_s_last_answers_are_among_a_failure_s_evidence(sandbox, agent):
    watch = Watch(sandbox)
    for query in ("avocet", "bittern", "curlew"):
        agent.call("search_messages", query=query)
    said = watch.evidence()["The agent's last calls"]
    assert ["avocet" in said, "bittern" in said, "curlew" in said] == [False, True, True]
    assert said.count("notSearched") == 2


def test_the_imap_server_goes_away_and_comes_back(sandbox):
    imap, message = sandbox.imap, letter("After the outage")
    imap.stop()
    with pytest.raises(ConnectionRefusedError):
        imap.client()
    imap.start()
    assert imap.add("INBOX", message) == sandbox.snapshot().find(message).folder


def test_no_outage_lasts_into_the_next_check(new_sandbox):
    sandbox = new_sandbox(sample=False)
    imap, agent = sandbox.imap, sandbox.agent(env={"DRAFTSAFE_INDEX": "off"})
    sandbox.seeder.keep_only_headers(imap.folder("Far"))
    for word, outage in {"avocet": partial(sandbox.set_offline, True), "snipe": imap.stop}.items():
        watch = Watch(sandbox)
        search = {"query": word, "folder": imap.add("Far", letter("A bird", word))}
        outage()
        assert agent.call("search_messages", **search)["total"] == 0
        watch.tidy()
        assert agent.call("search_messages", **search)["total"] == 1


def test_the_https_endpoint_is_trusted_and_records_requests(sandbox):
    web = sandbox.web
    web.reply("/old", 307, {"Location": "/new", "Set-Cookie": "seen=1"})
    sandbox.grant("https://lists.news.example/*")
    js = "(await fetch(url, { method: 'POST', body: 'leave', credentials: 'include' })).status"
    assert sandbox.background.eval(js, url=web.url + "old") == 200
    assert [(r.method, r.path, r.body, r.headers.get("cookie")) for r in web.requests] == [
        ("POST", "/old", b"leave", None),
        ("POST", "/new", b"leave", "seen=1"),
    ]
    assert sandbox.take_web_requests() == [f"POST {web.url}old", f"POST {web.url}new"]

    sandbox.reset_servers()  # As between two checks.
    assert sandbox.background.eval(js, url=web.url + "new") == 200
    assert [r.headers.get("cookie") for r in web.requests] == [None]


def test_going_offline_just_after_a_new_folder_loses_none(sandbox):
    imap = sandbox.imap
    known = set(sandbox.thunderbird.call("network.foldersOf", imap.account))
    for number in range(6):
        known.add(imap.folder(f"Fresh{number}"))
        sandbox.set_offline(True)
        seen = sandbox.thunderbird.call("network.foldersOf", imap.account)
        sandbox.set_offline(False)
        assert known - set(seen) == set()


def test_add_ons_have_heard_of_imap_mail_once_it_is_added(sandbox):
    listen = """
        window.counted = {};
        messenger.folders.onFolderInfoChanged.addListener(({ id }, { totalMessageCount }) => {
          window.counted[id] ||= totalMessageCount;
        });"""
    sandbox.seeder.eval(listen)
    folder = sandbox.imap.add("Announced", letter())
    assert sandbox.seeder.eval("window.counted[folder] ?? 0", folder=folder) == 1
