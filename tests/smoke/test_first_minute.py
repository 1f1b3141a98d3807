"""A new profile with one IMAP account, in which nobody has changed a setting."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from harness import Attachment, Sandbox, letter, wait_for
from harness.imap import ADDRESS
from tests.smoke.common import indexed, restart_with_stored, unique
from tests.smoke.own_features import DAY

pytestmark = pytest.mark.transport

WELCOME = "ui/welcome.html"
ME = f"Robin Vale <{ADDRESS}>"
NOW = datetime.now(UTC)
SPEND = "(await import('/privacy/allowance.js')).spend(account, bytes)"
LIST = "privacy.setListed(name, id, on)"
RELEASED_SETTINGS = {"access": "on", "index": True, "revision": "released"} | {
    name: [] for name in ("fetchBodies", "hiddenAccounts", "hiddenFolders", "hiddenTags")
}


def mail(subject, text="Hello.", days=0, **fields):
    return letter(subject, text, date=NOW - timedelta(days=days), **{"to": ME} | fields)


@pytest.fixture(scope="module")
def profile():
    with Sandbox(sample=False) as box:
        box.imap.add("INBOX", mail("First", "A heron stood there."))
        yield box


@pytest.fixture(scope="module")
def client(profile):
    return profile.agent(name="Harbour Desk")


def subjects(client, **arguments):
    return [row["subject"] for row in client.call("search_messages", **arguments)["messages"]]


def put(client, account, name, *letters, **marks):
    """Thunderbird tells add-ons of mail on a server a moment after it has it."""
    folder = account.add(name, *letters, **marks)
    wanted = {"folder": folder, "header_message_id": letters[-1].message_id, "fast": True}
    wait_for(lambda: subjects(client, **wanted), "the mail to be listed")
    return folder


def gaps(result):
    return {gap["kind"]: gap for gap in result["coverage"]["notSearched"]}


def command(box, *argv):
    argv = box.command("draftsafe", *argv, "--json")
    return json.loads(subprocess.run(argv, env=box.env, capture_output=True, timeout=120).stdout)


def ticked(page, selector):
    page.text(selector)
    return page.eval("document.querySelector(selector).checked", selector=selector)


@pytest.mark.promise("P7")
def test_an_account_is_announced_then_searched_until_the_person_stops_it(profile, client, word):
    account = profile.gmail.account
    folder = put(client, profile.gmail, "INBOX", mail("Far", word))
    (row,) = client.call("search_messages", query=word, folder=folder)["messages"]
    (page,), own = profile.pages(WELCOME), f"[data-account={account}]"
    assert row["snippet"] == word
    assert ticked(page, f"{own} [name=fetchBodies]")
    assert "1,000 MB a day" in page.text("#fetching")
    page.focus()
    wait_for(lambda: "Harbour Desk" in page.text("#clients"), "the client's name")

    page.click(f"{own} [name=fetchBodies]")
    wait_for(lambda: "Bodies off" in page.text(own))
    found = client.call("search_messages", query=word, folder=folder)
    assert (found["messages"], gaps(found)["bodies_not_downloaded"]["count"]) == ([], 1)
    checked = client.call("check_connection")
    assert f"Bodies are off for {account}" in checked["warning"]
    assert {it["accountId"]: it["state"] for it in checked["index"]["bodies"]}[account] == "off"

    page.click(f"{own} [name=hiddenAccounts]")
    wait_for(lambda: "Hidden" in page.text(own))
    assert account not in json.dumps(
        [client.call("list_accounts"), client.call("check_connection")]
    )


def test_each_example_finds_its_message(profile, client):
    imap, name, ian = profile.imap, unique("Examples"), "Ian Moss <ian@moss.example>"
    plan = Attachment("plan.txt", b"keel " * 2000, "text/plain")
    old = mail("old", "Mietkaution, chevaux", 30, cc=ian, attachments=[plan])
    put(client, imap, name, old, flags=[r"\Seen", r"\Flagged", "$label2"])
    put(client, imap, name, mail("new", "Two parcels for the committee.", sender=ian))
    new = ["from:ian", "is:unread", "subject:new to:robin", "after:yesterday", "newer_than:7d"]
    new += ["smaller:5K", "-has:attachment", '"two parcels"']
    older = ["cc:ian", "is:read is:starred", "label:work tag:work", "filename:plan larger:5K"]
    older += ["has:attachment keel", "before:today older_than:7d", "-(from:ian OR parcels)"]
    expected = dict.fromkeys(new, "new") | dict.fromkeys(older, "old")
    expected["parcels OR chevaux"] = "new old"
    assert {it: " ".join(subjects(client, query=f"in:{name} {it}")) for it in expected} == expected
    best = {"Where is my parcel?": "new", "comittee": "new", "Kaution": "old", "cheval": "old"}
    first = {it: subjects(client, query=it, match="best", folder=name)[0] for it in best}
    assert first == best
    assert subjects(client, sender="ian", folder=name, limit="5", after="7d", to="") == ["new"]
    near = client.call("search_messages", query="keel zeppelin", folder=name)["nearMatches"]
    assert [row["subject"] for row in near] == ["old"]


@pytest.mark.promise("P6")
@pytest.mark.parametrize("by", ["hiddenFolders", "hiddenSenders"])
def test_hiding_erases_that_mail_and_fetches_no_other_again(profile, client, word, by):
    imap, state = profile.imap, profile.home / ".local/state/draftsafe"
    folder = put(client, imap, unique("Vault"), mail(word, word, sender=f"post@{word}.example"))

    def stored():
        return any(word[2:].encode() in path.read_bytes() for path in state.rglob("*.sqlite*"))

    def fetched():
        return profile.background.eval("privacy.handedOut()")["total"]["messages"]

    assert subjects(client, query=word) == [word]
    indexed(client)
    assert stored()
    before, hidden = fetched(), folder if by == "hiddenFolders" else f"{word}.example"
    profile.background.eval(LIST, name=by, id=hidden, on=True)
    assert subjects(client, query=f"heron OR {word}") == ["First"]
    assert not stored()
    indexed(client)
    assert fetched() == before

    profile.background.eval(LIST, name=by, id=hidden, on=False)
    assert subjects(client, query=word) == [word]


def invitation(subject, uid, days):
    lines = ["BEGIN:VCALENDAR", "METHOD:REQUEST", "BEGIN:VEVENT", f"UID:{uid}", "SUMMARY:Regatta"]
    lines += ["ORGANIZER:mailto:ada@partner.example", "END:VEVENT", "END:VCALENDAR"]
    calendar = Attachment("invite.ics", "\r\n".join(lines).encode(), "text/calendar")
    return mail(subject, days=days, attachments=[calendar])


def test_the_views_are_what_the_person_would_say(profile, client):
    imap, name = profile.imap, unique("Views")
    ines = "Ines Wrenfield <ines@partner.example>"
    put(
        client,
        imap,
        "Sent",
        mail("Keys", sender=ME, to="Bo Wrenfield <bo@partner.example>", days=900),
    )
    put(client, imap, "Snoozed", mail("Snoozed question", "Are you coming?"))
    folder = put(
        client,
        imap,
        name,
        mail("Re: Mooring", "Which berth do you want?", sender=ines),
        mail("Weekly tides", headers={"List-Unsubscribe": "<https://news.example/leave>"}),
        mail("Your sign-in code", "Your verification code is 482913.", sender="id@shop.example"),
        invitation("Invitation: Regatta @ Mon 10am", name, 3),
        invitation("Updated invitation: Regatta @ Tue 2pm", name, 2),
    )
    waiting = client.call("summarize_mailbox", view="needs_reply", folder=folder)
    mooring, updated = waiting["threads"]
    assert (mooring["subject"], updated["subject"][:7]) == ("Re: Mooring", "Updated")
    assert waiting["leftOut"] == {"newsletters": 1, "signInCodes": 1}
    everywhere = client.call("summarize_mailbox", view="needs_reply")
    assert "Snoozed question" not in [row["subject"] for row in everywhere["threads"]]
    assert everywhere["leftOut"]["snoozed"] == 1
    assert len(client.call("get_thread", message_id=updated["id"])["messages"]) == 2
    people = client.call("find_recipients", query="wrenfield")["recipients"]
    assert [(it["name"], it.get("receivedOnly")) for it in people] == [
        ("Bo Wrenfield", None),
        ("Ines Wrenfield", True),
    ]


@pytest.mark.experiment
def test_with_bodies_off_a_reply_keeps_its_re_and_is_not_judged(profile, client):
    imap, name = profile.imap, unique("Unread")
    profile.background.eval(LIST, name="fetchBodies", id=imap.account, on=False)
    try:
        folder = put(client, imap, name, mail("Re: Listed", days=2), mail("Plain", days=3))
        assert subjects(client, folder=folder) == ["Re: Listed", "Plain"]
        put(client, imap, name, mail("RE: Arrived", days=1))
        assert subjects(client, folder=folder) == ["Re: Arrived", "Re: Listed", "Plain"]
        waiting = client.call("summarize_mailbox", view="needs_reply", folder=folder)
        assert [row["judged"] for row in waiting["threads"]] == [False] * 3
        assert waiting["notJudged"]["count"] == 3
    finally:
        profile.background.eval(LIST, name="fetchBodies", id=imap.account, on=True)


@pytest.mark.parametrize("sender", [ADDRESS, "robin@home.example"])
def test_a_draft_that_was_just_saved_is_in_the_next_search(profile, client, word, sender):
    """On IMAP and in a local folder, the first time and when it is saved again."""
    begin = """const { id } = (await messenger.identities.list()).find((it) => it.email === sender);
        return (await messenger.compose.beginNew({ identityId: id })).id"""
    save = """await messenger.compose.setComposeDetails(tab, { subject });
        await messenger.compose.saveMessage(tab, { mode: "draft" })"""
    tab = profile.background.eval(begin, sender=sender)
    for subject in (f"{word} one", f"{word} two"):
        cursor = profile.bridge.call("journal")["cursor"]
        profile.background.eval(save, tab=tab, subject=subject)
        assert subject in subjects(client, query=word)
        # By name: on IMAP the old draft comes back for a moment, and the counts then agree.
        events = profile.bridge.call("journal", {"cursor": cursor})["events"]
        assert subject in [it["message"]["subject"] for it in events if it["kind"] == "arrived"]


@pytest.mark.promise("P7")
def test_fetching_stops_at_the_days_allowance_and_goes_on_the_next_day(profile, client, word):
    imap = profile.imap
    indexed(client)
    profile.clock.set_date(2 * DAY)  # Past what other checks have fetched.
    profile.background.eval(SPEND, account=imap.account, bytes=999_999_999)
    last = put(client, imap, unique("Last"), mail("Last", word))
    assert subjects(client, query=word, folder=last) == ["Last"]
    folder = put(client, imap, unique("Paced"), mail("Paced", word))
    found = client.call("search_messages", query=word, folder=folder)
    assert (found["messages"], gaps(found)["daily_allowance"]["count"]) == ([], 1)
    checked = client.call("check_connection")
    assert ("allowance" in checked["warning"], "problem" in checked["index"]) == (True, False)

    profile.clock.set_date(2 * DAY)
    wait_for(lambda: subjects(client, query=word, folder=folder) == ["Paced"], "the next day")


@pytest.mark.release
@pytest.mark.promise("P7")
def test_an_existing_install_keeps_its_setting_and_is_asked_once(new_sandbox, word):
    box = new_sandbox(sample=False)
    box.imap.add("INBOX", mail("Far", word))
    box.page(WELCOME).close()
    stored = {"settings": {"version": 1, "value": RELEASED_SETTINGS}}
    restart_with_stored(box, stored)

    page = box.page(WELCOME)
    assert not ticked(page, "[name=fetchBodies]")
    assert not ticked(page, "[name=fetchNewAccounts]")
    with box.agent() as agent:
        assert subjects(agent, query=word) == []
    assert "bodies_off" in [it["code"] for it in command(box, "doctor")["checks"]]

    page.click("[name=fetchBodies]")
    wait_for(lambda: box.bridge.call("accounts")["accounts"][-1]["fetchBodies"])
    status = command(box, "index", "status")
    assert (status["state"], status["bodies"][0]["state"]) == ("unfinished", "unfinished")
    assert "bodies_unfinished" in [it["code"] for it in command(box, "doctor")["checks"]]

    page.close()
    box.restart()
    assert subjects(box.agent(), query=word) == ["Far"]
    assert box.pages(WELCOME) == []
