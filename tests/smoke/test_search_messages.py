"""`search_messages` in real Thunderbird, with the index on and off."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import Attachment, ToolFailure, letter, wait_for
from tests.reading.files import pdf
from tests.smoke.common import QUIET_DAY, QUIET_WEEK

MARCH = datetime(2025, 3, 5, 12, tzinfo=UTC)


@pytest.fixture(scope="module")
def live_agent(sandbox):
    with sandbox.agent(env={"DRAFTSAFE_INDEX": "off", "TZ": "Pacific/Auckland"}) as agent:
        yield agent


@pytest.fixture(params=["index", "live"])
def searcher(request, agent, live_agent):
    return agent if request.param == "index" else live_agent


def subjects(agent, **filters):
    found = agent.call("search_messages", **filters)
    assert found["complete"]
    assert found["total"] == len(found["messages"])
    return [row["subject"] for row in found["messages"]]


def gaps(found):
    return {gap["kind"]: gap for gap in found["coverage"]["notSearched"]}


def test_queries_are_plain_text(sandbox, searcher, word):
    texts = {
        "far": "The invoice is late.\n" + "Nothing else.\n" * 50 + "It was due in March.",
        "near": "Invoice March, in C.",
        "signs": 'Q3 ships 2.0 in C++ AND a:b on a 5" disk',
        "accents": "Herr Müller",
        "japanese": "来週の会議は火曜日です。",
    }
    mails = [
        letter(name, text, date=MARCH - timedelta(days=age))
        for age, (name, text) in enumerate(texts.items())
    ]
    files = [
        Attachment("survey.pdf", pdf("The keel is sound"), "application/pdf"),
        Attachment("scan.pdf", pdf(""), "application/pdf"),
    ]
    attached = letter("file", attachments=files, date=MARCH - timedelta(days=9))
    sandbox.seeder.add(word, *mails, attached)
    expected = {
        "march invoice": ["far", "near"],
        '"invoice march"': ["near"],
        "invoice -late": ["near"],
        "invo*": ["far", "near"],
        "   ": [*texts, "file"],
        **{query: ["signs"] for query in ("Q3", "2.0", "C++", "AND", "a:b", '"', '5" disk')},
        "muller": ["accents"],
        "会議": ["japanese"],
        "keel": ["file"],
        "survey.pdf": ["file"],
    }
    assert {query: subjects(searcher, query=query, folder=word) for query in expected} == expected
    assert subjects(searcher, has_attachment=True, folder=word) == ["file"]
    assert subjects(searcher, query="march", sort="relevance", folder=word) == ["far", "near"]
    (row,) = searcher.call("search_messages", query="keel", folder=word)["messages"]
    assert "The keel is sound" in row["snippet"]


def test_paging_gives_each_once_while_mail_arrives(sandbox, searcher, word):
    mails = [letter(f"Equal {number}", word, date=MARCH) for number in range(100)]
    sandbox.seeder.add(word, *mails)
    seen, cursor = [], ""
    while cursor is not None:
        page = searcher.call("search_messages", query=word, folder=word, limit=7, cursor=cursor)
        seen += [row["messageId"] for row in page["messages"]]
        cursor = page["nextCursor"]
        assert page["complete"] == (cursor is None)
        if len(seen) in (14, 49):
            sandbox.seeder.add(word, letter("Late", word, date=MARCH), letter("New", word))
    assert sorted(seen) == sorted(mail.message_id for mail in mails)
    assert searcher.call("search_messages", folder=word, limit=1)["messages"][0]["subject"] == "New"


def test_changes_are_right_in_the_next_search(sandbox, searcher, word):
    mail = letter(word, date=QUIET_DAY)
    sandbox.seeder.add(word, mail)
    (row,) = searcher.call("search_messages", query=word, **QUIET_WEEK)["messages"]
    sandbox.seeder.update(mail, read=True, tags=["$label2"])
    assert subjects(searcher, query=word, unread=False, tag="work", **QUIET_WEEK) == [word]
    sandbox.seeder.move(mail, "Trash")
    assert subjects(searcher, query=word, **QUIET_WEEK) == []
    (moved,) = searcher.call("search_messages", query=word, folder="trash", **QUIET_WEEK)[
        "messages"
    ]
    assert (moved["id"], moved["folder"]) == (row["id"], "Trash")
    sandbox.seeder.delete(mail)
    assert subjects(searcher, query=word, folder="trash", **QUIET_WEEK) == []
    with pytest.raises(ToolFailure, match="not_found"):
        searcher.call("get_message", message_id=row["id"])


def test_copies_are_one_row_and_forgeries_are_not(sandbox, searcher, word):
    mail = letter(word, "Pay account 1.", date=QUIET_DAY)
    forged = letter(word, "Pay account 2.", date=QUIET_DAY, message_id=mail.message_id)
    sandbox.seeder.add(f"{word}/A", mail, forged)
    sandbox.seeder.add(f"{word}/B", mail)
    sandbox.seeder.add("Inbox", mail)
    found = searcher.call("search_messages", query=word, **QUIET_WEEK)
    rows = {row["snippet"]: row for row in found["messages"]}
    real, fake = rows.pop("Pay account 1."), rows.pop("Pay account 2.")
    assert not rows
    assert real["folder"] == "Inbox"
    assert {copy["folder"] for copy in real["copies"]} == {"Inbox", f"{word}/A", f"{word}/B"}
    assert "copies" not in fake
    read = searcher.call("get_message", message_ids=[real["id"], fake["id"]])["messages"]
    assert [message["body"].strip() for message in read] == ["Pay account 1.", "Pay account 2."]


def test_a_bare_date_is_that_local_day(sandbox, live_agent, word):
    """Auckland is 13 hours ahead in March."""
    start, day, second = datetime(2026, 3, 4, 11, tzinfo=UTC), timedelta(1), timedelta(seconds=1)
    moments = {"eve": start - second, "first": start, "last": start + day - second}
    moments["morrow"] = start + day
    sandbox.seeder.add(word, *(letter(name, date=date) for name, date in moments.items()))
    for date in ("2026-03-05", "2026/03/05"):
        assert subjects(live_agent, folder=word, after=date, before=date) == ["last", "first"]
    (row,) = live_agent.call("search_messages", folder=word, subject="first")["messages"]
    assert row["date"] == "2026-03-05T00:00:00+13:00"
    with pytest.raises(ToolFailure, match=r"invalid_argument.*ambiguous"):
        live_agent.call("search_messages", after="03/05/2026")


def test_imap_says_what_it_could_not_search(sandbox, searcher, word):
    mail = letter(f"About {word}", "A heron stood there.")
    fetched = sandbox.imap.add(word, mail)
    unopened = sandbox.imap.folder(f"{word}-new")
    sandbox.seeder.keep_only_headers(unopened)  # Or Thunderbird fetches it as soon as it is idle.
    sandbox.imap.add(f"{word}-new", letter(word), sync=False)

    def listed():
        return searcher.call("search_messages", query=word, folder=fetched)["messages"]

    allow = "privacy.setListed('fetchBodies', account, on)"
    sandbox.background.eval(allow, account=sandbox.imap.account, on=False)
    try:
        (row,) = wait_for(listed)
        found = searcher.call("search_messages", query="heron", folder=fetched)
        assert (found["messages"], gaps(found)["bodies_not_downloaded"]["count"]) == ([], 1)
        found = searcher.call("search_messages", folder=unopened)
        assert gaps(found)["folders_not_synced"]["folders"] == [unopened]
        assert "heron" in searcher.call("get_message", message_id=row["id"])["messages"][0]["body"]
    finally:
        sandbox.background.eval(allow, account=sandbox.imap.account, on=True)
    assert subjects(searcher, query="heron", folder=fetched) == [f"About {word}"]
    assert sandbox.imap.messages(word) == {mail.message_id: set()}


def test_operators_the_best_match_and_no_silent_nothing(sandbox, searcher, word):
    report = Attachment("report.pdf", pdf("The keel is sound"), "application/pdf")
    ian = "Ian Moss <ian@moss.example>"
    sandbox.seeder.add(word, letter("new", "Two parcels for the committee.", sender=ian))
    old = letter("old", "Mietkaution, chevaux", cc=ian, date=MARCH, attachments=[report])
    sandbox.seeder.add(word, old, read=True, flagged=True, tags=["$label2"])
    expected = {
        "parcels OR chevaux": ["new", "old"],
        **{it: ["new"] for it in ("from:ian", "is:unread", "newer_than:7d", "after:yesterday")},
        "-(is:starred OR label:work) smaller:1K": ["new"],
        "cc:ian is:read is:starred tag:work has:attachment filename:pdf larger:1K": ["old"],
    }
    assert {it: subjects(searcher, query=f"in:{word} {it}") for it in expected} == expected
    assert subjects(searcher, sender="ian", folder=word) == ["new"]
    ranked = {"Where is my parcel?": "new", "comittee": "new", "Kaution": "old", "cheval": "old"}
    for query, subject in ranked.items():
        found = searcher.call("search_messages", query=query, match="best", folder=word)
        assert ([row["subject"] for row in found["messages"]], "searchId" in found) == (
            [subject],
            False,
        )
    found = searcher.call("search_messages", query="keel zeppelin", folder=word)
    assert (found["messages"], found["emptiedBy"]) == ([], ["zeppelin"])
    assert [row["subject"] for row in found["nearMatches"]] == ["old"]
    with pytest.raises(ToolFailure, match="2026-03-05"):
        searcher.call("search_messages", query="after:soon")
