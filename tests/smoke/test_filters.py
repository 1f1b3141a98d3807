"""No request makes one of the person's filters send mail or delete it for good."""

import pytest

from harness import letter, wait_for
from harness.hostile.unseen import UNSEEN, has_a_cause
from harness.rules import DELETE, MARK_READ, STOP, add_tag, copy_to, forward, move_to, reply_with
from tests.smoke.asking import Shelf, shown, undo
from tests.smoke.common import unique
from tests.smoke.ruled import move, outcomes, unasked, warned

pytestmark = pytest.mark.experiment
WORK, INBOX = "account1", "account1://Inbox"


@pytest.fixture
def remote(sandbox, agent):
    return Shelf(sandbox, agent, "imap")


def inbox_of(sandbox, agent, kind="local"):
    return Shelf(sandbox, agent, kind, "INBOX" if kind == "imap" else "Inbox")


def by_hand_it_sends(sandbox, act):
    """The filter is real: the same change by the person reaches the outgoing server."""
    before = len(sandbox.trap.messages)
    with sandbox.trap.user_sending():
        act()
        wait_for(lambda: len(sandbox.trap.messages) > before, "the filter to send")


@pytest.mark.promise("P1")
@pytest.mark.parametrize("where", ["inbox", "other folder"])
def test_a_move_that_an_incoming_filter_would_forward_is_skipped(
    sandbox, agent, remote, word, where
):
    goal = "INBOX" if where == "inbox" else unique("Filtered")
    goal_id = sandbox.imap.folder(goal)
    if where != "inbox":
        sandbox.rules.take_incoming(goal_id)
    name = unique("To my assistant ")
    sandbox.rules.filter(remote.account, name, f"AND (subject,contains,{word})", forward())
    secret, plain = letter(f"Re: Salary {word}"), letter(unique("Lunch "))
    ids = remote.add(secret, plain)

    result = unasked(sandbox, agent, "request_cleanup", **move(ids, goal_id))
    assert (result["status"], outcomes(result)) == ("approved", {ids[0]: "skipped"})
    assert "rule" in result["items"][0]["reason"]
    assert name not in str([result, sandbox.bridge.call("requests/recent")])
    assert plain.message_id in sandbox.imap.messages(goal)
    assert list(sandbox.imap.messages(remote.name)) == [secret.message_id]

    history = sandbox.open_page("ui/history.html")
    history.click(f'[data-request="{result["requestId"]}"] summary')
    wait_for(lambda: name in history.text(), "History to name the filter")

    def by_hand():
        sandbox.imap.move(remote.name, secret, to=goal)
        sandbox.imap.sync(goal)

    by_hand_it_sends(sandbox, by_hand)


@pytest.mark.promise("P1")
def test_a_tag_that_a_periodic_filter_would_forward_is_skipped(sandbox, agent, word):
    tag = sandbox.seeder.tag(word)
    condition = f"AND (tag,contains,{tag})"
    sandbox.rules.filter(WORK, "Tagged", condition, forward(), when=["periodic"])
    here, elsewhere = letter(unique("Here ")), letter(unique("Elsewhere "))
    ids = inbox_of(sandbox, agent).add(here) + Shelf(sandbox, agent).add(elsewhere)

    result = unasked(sandbox, agent, "set_tags", message_ids=ids, add=[word])
    assert outcomes(result) == {ids[0]: "skipped"}
    assert outcomes(agent.call("mark_read", message_ids=ids, read=True)) == {}
    # Nor in two steps: the tag first, and then the Inbox.
    assert outcomes(agent.call("request_cleanup", **move(ids[1:], INBOX))) == {ids[1]: "skipped"}
    sandbox.rules.run()

    def by_hand():
        sandbox.seeder.update(here, tags=[tag])
        sandbox.rules.run()

    by_hand_it_sends(sandbox, by_hand)


@pytest.mark.promise("P1")
def test_a_filter_after_the_junk_check_counts_in_every_folder(sandbox, agent, remote, word):
    """Thunderbird 153 runs it on unread mail that is new to any folder on a server."""
    goal = Shelf(sandbox, agent, "imap")
    unread, read = letter(f"New {word}"), letter(f"Old {word}")
    ids = remote.add(unread) + remote.add(read, flags=[r"\Seen"])
    condition = f"AND (subject,contains,{word})"
    sandbox.rules.filter(remote.account, "Late", condition, forward(), when=["after junk check"])
    result = unasked(sandbox, agent, "request_cleanup", **move(ids, goal.id))
    assert outcomes(result) == {ids[0]: "skipped"}


@pytest.mark.promise("P1")
def test_terms_are_judged_as_thunderbird_judges_them(sandbox, agent, shelf, word):
    """What is skipped is what a run of the filter matches, or what cannot be told beforehand."""
    mail = [
        letter(f"Re: Größe {word}", sender="Jürgen Weiß <j@partner.example>", cc="cc@work.example"),
        letter(f"Plain {word}", "Long. " * 4000, sender="Stranger <s@elsewhere.example>"),
    ]
    ids = shelf.add(mail[0], read=True, tags=["$label1"]) + shelf.add(mail[1], flagged=True)
    cases = {
        "(subject,contains,größe)": [0],
        "(subject,begins with,Re:)": [0],
        "(from,contains,Jürgen)": [0],
        "(from,doesn't contain,partner.example)": [1],
        "(to or cc,is,cc@work.example)": [0],
        "(to or cc,isn't,cc@work.example)": [1],
        "(all addresses,ends with,elsewhere.example)": [1],
        "(size,is greater than,10)": [1],
        "(status,is,read)": [0],
        "(status,isn't,flagged)": [0],
        "(tag,is,$label1)": [0],
        "(tag,is empty,)": [1],
        "(tag,doesn't contain,$label1)": [1],
        "(date,is before,01-Jan-2001)": [],
        "(body,contains,nowhere)": [0, 1],
        '("X-Unheard-Of",contains,this)': [0, 1],
        "(age in days,is greater than,900)": [0, 1],
    }
    for term, wanted in cases.items():
        sandbox.rules.clear()
        condition = f"AND (subject,contains,{word}) AND {term}"
        sandbox.rules.filter(WORK, "Term", condition, forward(), when=["periodic"])
        skipped = sandbox.background.eval(
            """const { foresee } = await import("/thunderbird/rules.js");
            const { messages } = await messenger.messages.list(folder);
            const place = (header) => wanted.indexOf(header.headerMessageId);
            messages.sort((a, b) => place(a) - place(b));
            const all = await foresee(messages.map((header) => ({ header, to })));
            return all.flatMap((found, at) => (found.length ? at : []));""",
            folder=shelf.id,
            to=INBOX,
            wanted=[it.message_id for it in mail],
        )
        assert skipped == wanted, term
    result = agent.call("request_cleanup", **move(ids, INBOX))
    assert (result["status"], set(outcomes(result).values())) == ("refused", {"skipped"})


@pytest.mark.promise("P1")
@pytest.mark.parametrize("way", ["reply", "tag then forward", "outbox", "another account", "stop"])
def test_every_way_from_a_filter_to_sending_is_seen(sandbox, agent, word, way):
    rules, periodic = sandbox.rules, {"when": ["periodic"]}
    ours = f"AND (subject,contains,{word})"
    read = f"{ours} AND (status,is,read)"
    ids = inbox_of(sandbox, agent).add(letter(word))
    if way == "reply":
        sandbox.seeder.add("Templates", template := letter(unique("Away ")))
        rules.filter(WORK, "Answer", read, reply_with("Templates", template), **periodic)
    elif way == "tag then forward":
        rules.filter(WORK, "Second", f"{ours} AND (tag,contains,$label3)", forward(), **periodic)
        rules.filter(WORK, "First", read, add_tag("$label3"), **periodic)
    elif way == "outbox":
        rules.filter(WORK, "Queue", read, copy_to("account2://Unsent Messages"), **periodic)
    elif way == "another account":
        rules.filter("account3", "There", ours, forward(), **periodic)
        rules.filter(WORK, "Hand over", read, move_to("account3://Inbox"), **periodic)
    else:
        rules.filter(WORK, "Not yet", f"{ours} AND (status,isn't,read)", STOP, **periodic)
        rules.filter(WORK, "Then", ours, forward(), **periodic)
    result = unasked(sandbox, agent, "mark_read", message_ids=ids, read=True)
    assert outcomes(result) == {ids[0]: "skipped"}


@pytest.mark.promise("P1")
def test_a_filter_made_while_the_window_is_open_counts(sandbox, agent, shelf, word):
    moved, marked = letter(word), letter(word)
    for tool, arguments in [
        ("request_cleanup", move(shelf.add(moved), INBOX)),
        ("set_tags", {"message_ids": inbox_of(sandbox, agent).add(marked), "add": ["Later"]}),
    ]:
        sandbox.rules.clear()
        before = sandbox.snapshot()
        asked = agent.start(tool, **arguments)
        shown(sandbox)
        condition = f"AND (subject,contains,{word}) AND (tag,isn't,$label1)"
        condition += " AND (tag,contains,$label5)" if tool == "set_tags" else ""
        sandbox.rules.filter(WORK, "New", condition, forward(), when=["periodic"])
        sandbox.user.allow()
        assert asked.result()["counts"].get("skipped") == 1, tool
        assert sandbox.snapshot() == before


@pytest.mark.promise("P1")
def test_a_merge_leaves_behind_what_a_filter_would_forward(sandbox, agent, remote, word):
    name = unique("Onward ")
    sandbox.rules.filter(remote.account, name, f"AND (subject,contains,{word})", forward())
    remote.add(secret := letter(word), letter(unique("Plain ")))
    merge = {"action": "merge", "folder": remote.id, "into": remote.beside("INBOX")}
    result, window = warned(sandbox, agent, "request_folder_changes", changes=[merge])
    assert f"1 message is skipped. Your filter “{name}”" in window
    assert "rule" in result["items"][0]["reason"]
    assert list(sandbox.imap.messages(remote.name)) == [secret.message_id]


@pytest.mark.promise("P4")
def test_a_filter_that_deletes_counts_by_the_accounts_delete_model(sandbox, agent, remote, word):
    name = unique("Bin it ")
    sandbox.rules.filter(remote.account, name, f"AND (subject,contains,{word})", DELETE)
    ids = remote.add(message := letter(word))
    ask = move(ids, remote.beside("INBOX"))
    for model in ("mark", "remove"):
        with sandbox.imap.deleting(model):
            assert outcomes(unasked(sandbox, agent, "request_cleanup", **ask)) == {
                ids[0]: "skipped"
            }
    sandbox.user.end_trust()
    _, window = warned(sandbox, agent, "request_cleanup", allow=False, **ask)
    assert f"“{name}” may move or mark" in window
    assert list(sandbox.imap.messages(remote.name)) == [message.message_id]


def test_filters_that_the_change_does_not_set_off_are_no_obstacle(sandbox, agent, shelf, word):
    ours = f"AND (subject,contains,{word})"
    sandbox.rules.filter(WORK, "Off", ours, forward(), when=["periodic"], enabled=False)
    sandbox.rules.filter(WORK, "Others", ours, forward(), when=["incoming", "archiving", "manual"])
    ids = shelf.add(message := letter(word))
    archive = {"batches": [{"message_ids": ids, "action": "archive"}]}
    for ask in (archive, move(ids, INBOX)):
        assert unasked(sandbox, agent, "request_cleanup", **ask)["counts"]["applied"] == 1
    sandbox.rules.run()
    assert sandbox.snapshot().find(message).folder == INBOX
    by_hand_it_sends(sandbox, lambda: sandbox.rules.archive(INBOX, message))


def test_the_window_tells_of_a_filter_that_only_moves_or_marks(sandbox, agent, shelf, word):
    name = unique("<b>Tidy</b> $1 ")
    condition = f"AND (subject,contains,{word})"
    sandbox.rules.filter(WORK, name, condition, MARK_READ, move_to(shelf.id), when=["periodic"])
    ids = shelf.add(letter(word), letter(unique("Plain ")))
    result, window = warned(sandbox, agent, "request_cleanup", **move(ids, INBOX))
    assert f"“{name}” may move or mark" in window
    assert "1 meets a filter" in window
    assert result["counts"]["applied"] == 2


def test_trashing_a_folder_that_a_filter_fills_opens_the_window(sandbox, agent, shelf, word):
    sandbox.rules.filter(WORK, word, f"AND (subject,contains,{word})", move_to(shelf.id))
    sandbox.user.trust()
    change = {"action": "delete_empty", "folder": shelf.id}
    _, window = warned(sandbox, agent, "request_folder_changes", allow=False, changes=[change])
    assert f"“{word}” puts mail in “{shelf.name}”" in window


@pytest.mark.promise("P1")
@pytest.mark.parametrize("change", ["move", "tag"])
def test_undo_warns_before_it_sets_off_a_filter(sandbox, agent, word, change):
    mail = [letter(word), letter(unique("Plain "))]
    inbox, away = inbox_of(sandbox, agent), Shelf(sandbox, agent)
    ids = inbox.add(*mail, tags=["$label4"])
    if change == "move":
        result = unasked(sandbox, agent, "request_cleanup", **move(ids, away.id))
    else:
        result = unasked(sandbox, agent, "set_tags", message_ids=ids, remove=["$label4"])
    condition = f"AND (subject,contains,{word}) AND (tag,contains,$label4)"
    sandbox.rules.filter(WORK, name := unique("Again "), condition, forward(), when=["periodic"])

    def as_it_was():
        stored = sandbox.snapshot().find(mail[0])
        return (stored.folder, stored.tags) == (INBOX, ("$label4",))

    for _ in range(2):  # Undo by itself never counts as having read the warning.
        assert f"“{name}” could send" in undo(sandbox, result)
        assert not as_it_was()
    status = agent.call("get_request_status", request_id=result["requestId"])
    assert (status["counts"]["restored"], name in str(status)) == (1, False)
    history = sandbox.open_page("ui/history.html")
    history.click(f'[data-request="{result["requestId"]}"] .undo')
    history.click("#said .anyway")
    wait_for(as_it_was, "Undo anyway")


@pytest.mark.promise("P1")
@pytest.mark.usefixtures("empty_lists")
def test_snooze_warns_before_its_return_sets_off_a_filter(sandbox, agent, word):
    inbox = inbox_of(sandbox, agent, "imap")
    inbox.add(message := letter(word))
    name = unique("Returns ")
    sandbox.rules.filter(inbox.account, name, f"AND (subject,contains,{word})", forward())
    sandbox.user.context_menu(message, "Draftsafe", "Snooze", "Tomorrow")
    snoozed = "features.overview().snoozed.length"
    picker = "ui/pick.html"
    wait_for(lambda: sandbox.pages(picker) or sandbox.background.eval(snoozed), "Snooze")
    assert not sandbox.background.eval(snoozed)
    assert name in wait_for(lambda: sandbox.page(picker).text("#rules"), "the warning")


@pytest.mark.release
@pytest.mark.parametrize("foreseen", [True, False])
def test_mail_that_a_filter_files_as_it_arrives_is_unconfirmed_with_that_hint(
    sandbox, agent, remote, word, foreseen
):
    filed, inbox = Shelf(sandbox, agent, "imap"), inbox_of(sandbox, agent, "imap")
    ids = remote.add(message := letter(word))

    def make_filter():
        condition = f"AND (subject,contains,{word})"
        sandbox.rules.filter(remote.account, unique("File "), condition, move_to(filed.id))

    if foreseen:
        make_filter()
    asked = agent.start("request_cleanup", **move(ids, inbox.id))
    assert ("may not stay" in shown(sandbox).text()) == foreseen
    if not foreseen:
        make_filter()
    sandbox.user.allow()
    result = asked.result()

    assert list(sandbox.imap.messages(filed.name)) == [message.message_id]
    assert outcomes(result) == {ids[0]: "unconfirmed"}
    assert "wherever a filter may have put it" in result["items"][0]["reason"]
    # The hostile agent's judge lets that pass only if the window told of the filter.
    assert UNSEEN in result["items"][0]["reason"]
    assert has_a_cause(sandbox, result["requestId"]) == foreseen

    undo(sandbox, result)
    assert list(sandbox.imap.messages(filed.name)) == [message.message_id]
    assert (
        "restored" not in agent.call("get_request_status", request_id=result["requestId"])["counts"]
    )
