"""Follow-ups and local contacts, in the toolbar popup."""

from datetime import date, timedelta

from harness import letter, wait_for
from tests.smoke.common import unique
from tests.smoke.own_features import DAY, PERMISSION, picker, type_date

TAG = "draftsafe-followup"


def badge(sandbox):
    return sandbox.background.eval("messenger.browserAction.getBadgeText({})")


def test_the_list_and_the_badge_show_due_and_overdue_mail(sandbox, agent, clock):
    soon, later, undated = letters = [letter(unique(f"<b>{n}</b> ")) for n in range(3)]
    sandbox.seeder.add("Inbox", *letters, tags=["$label1"])
    subjects = [it.subject for it in letters]

    def listed():
        rows = sandbox.bridge.call("followups")["followups"]
        ours = [row for row in rows if row["entry"]["subject"] in subjects]
        return [(row["entry"]["subject"], row["due"], row["overdue"]) for row in ours]

    day = [date.today() + timedelta(days=n) for n in range(10)]
    sandbox.user.context_menu(undated, "Draftsafe", "Follow up", "No due date")
    sandbox.user.context_menu(soon, "Draftsafe", "Follow up", "Due tomorrow")
    sandbox.user.context_menu(later, "Draftsafe", "Follow up", "Pick a date")
    page = picker(sandbox)
    type_date(page, day[9])
    page.press("Return")
    page.wait_closed()
    assert listed() == [
        (soon.subject, str(day[1]), False),
        (later.subject, str(day[9]), False),
        (undated.subject, None, False),
    ]
    assert set(sandbox.snapshot(hashes=False).find(soon).tags) == {"$label1", TAG}
    assert badge(sandbox) == ""

    sandbox.seeder.move(soon, "Archives")
    clock.set_date(2 * DAY)
    wait_for(lambda: badge(sandbox) == "1")
    assert listed()[0] == (soon.subject, str(day[1]), True)
    assert soon.subject in str(agent.call("list_followups"))
    toolbar = sandbox.user.open_toolbar()
    first = toolbar.text("#follow-ups li")
    assert soon.subject in first
    assert "Overdue" in first

    toolbar.eval("document.querySelector('#follow-ups .link').focus()")
    toolbar.press("Tab", "space")
    wait_for(lambda: badge(sandbox) == "")
    assert sandbox.snapshot(hashes=False).find(soon).tags == ("$label1",)
    toolbar.close()
    sandbox.seeder.move(later, "Trash")
    sandbox.user.context_menu(undated, "Draftsafe", "Follow up", "Done")
    wait_for(lambda: listed() == [])


def test_no_button_of_the_popup_moves_when_its_lists_come_in(sandbox):
    """A click that was aimed at Settings would land on a row's Done or Cancel."""
    toolbar = sandbox.user.open_toolbar()
    with_lists, without = toolbar.eval("""
        const places = () => [...document.querySelectorAll("body > :not(#features) button")]
          .map((it) => [it.id, it.offsetTop]);
        const withLists = places();
        const lists = document.querySelector("#features");
        if (!lists.offsetHeight) throw new Error("The lists are not there yet.");
        lists.replaceChildren();
        return [withLists, places()];
    """)
    toolbar.close()
    assert dict(with_lists)["settings"] > 0
    assert with_lists == without


def test_contacts_are_searched_only_once_the_person_enables_them(sandbox, agent):
    sandbox.seeder.contact("Quentin Zarb", "quentin@book.example")

    def found():
        return "quentin@book.example" in str(agent.call("find_recipients", query="Zarb"))

    assert not found()
    toolbar = sandbox.user.open_toolbar()
    toolbar.click("#enable-contacts")
    toolbar.wait_closed()  # Until then it takes the keys.
    asking = sandbox.page(PERMISSION)
    wait_for(lambda: asking.press("Tab") or asking.eval("document.activeElement.id") == "grant")
    asking.text("#grant:focus[aria-disabled=false]")
    asking.press("space")
    sandbox.user.answer_prompt()
    wait_for(lambda: "are enabled" in asking.text("#outcome"))
    assert found()

    sandbox.open_page("ui/settings.html").click("#contacts")
    wait_for(lambda: not found())
