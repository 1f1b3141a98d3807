"""The person's hand and the add-on's clock work on a real Thunderbird."""

import time

import pytest

from harness import HarnessError, ScriptError, letter, wait_for
from harness.page import CENTRE


@pytest.fixture
def page(sandbox):
    """A page of the add-on that shows only a field, and a button far below the fold.

    Its own elements stay, out of sight, as its scripts go on drawing into them.
    """
    page = sandbox.open_page("ui/toolbar.html")
    page.eval("""
        const make = (tag) => document.createElement(tag);
        const [field, gap, button, own] = ["input", "div", "button", "div"].map(make);
        for (const link of document.querySelectorAll("link")) link.remove();
        gap.style.height = "3000px";
        button.textContent = "Go";
        window.clicks = [];
        button.onclick = (event) => clicks.push([event.isTrusted, event.detail]);
        own.hidden = true;
        own.append(...document.body.children);
        document.body.append(field, gap, button, own);
    """)
    return page


def compose(sandbox, **details):
    sandbox.seeder.eval("messenger.compose.beginNew(details)", details=details)


def test_clicks_and_keys_are_real_input(page):
    page.click("button")
    page.press("space")
    page.type("two words", "input")
    wait_for(lambda: page.eval("document.querySelector('input').value") == "two words")
    assert page.eval("clicks") == [[True, 1], [True, 0]]
    assert page.screenshot().startswith(b"\x89PNG")
    page.close()
    assert not page.is_open


def test_the_page_for_input_outlasts_its_own_redrawing(sandbox, page):
    page.eval("document.getElementById('waiting-count').textContent = ''")
    wait_for(lambda: page.eval("document.getElementById('waiting-count').textContent"))
    assert sandbox.take_errors() == []


def test_scripts_take_values_and_report_errors(sandbox):
    for run in (sandbox.chrome, sandbox.background.eval):
        assert run("text + text", text="`${é}\\") == "`${é}\\" * 2
        assert run("const n = await Promise.resolve(2); return { n }") == {"n": 2}
        with pytest.raises(ScriptError, match="on purpose"):
            run("throw new Error('on purpose')")
        with pytest.raises(ScriptError, match="SyntaxError"):
            run("not a script")


def test_the_trap_credits_the_person_with_their_send(sandbox):
    compose(sandbox, to=["ada@partner.example"], subject="Sent by hand", plainTextBody="Hello.")
    sandbox.user.type_in_composer("Typed first. ")
    sandbox.user.send()
    assert sandbox.trap.connections[-1].cause == "user"
    caught = sandbox.trap.messages[-1]
    assert caught.recipients == ["ada@partner.example"]
    assert "Typed first. Hello." in caught.parsed.get_body(["plain"]).get_content()


def test_a_send_that_thunderbird_questions_fails_in_its_words(sandbox):
    compose(sandbox, to=["ada@partner.example"], plainTextBody="No subject.")
    with pytest.raises(HarnessError, match="subject"):
        sandbox.user.send()


def test_menus_are_worked_by_label(sandbox):
    message = letter("Marked from the menu")
    sandbox.seeder.add("Menus", message)
    sandbox.user.context_menu(message, "Tag", "1 Important")
    assert wait_for(lambda: sandbox.snapshot().find(message).tags) == ("$label1",)


def test_a_permission_prompt_is_answered(sandbox, page):
    page.eval("""document.querySelector("button").onclick = async () => {
        window.answer = [await messenger.permissions.request({ permissions: ["addressBooks"] })];
    }""")
    for accept in (False, True):
        page.eval("window.answer = null")
        page.click("button")
        sandbox.user.answer_prompt(accept)
        assert wait_for(lambda: page.eval("answer")) == [accept]


def test_the_toolbar_popup_opens_in_either_theme(sandbox):
    for theme in ("dark", "light"):
        sandbox.user.theme(theme)
        popup = sandbox.user.open_toolbar()
        popup.hover("#trust")
        assert popup.eval("matchMedia('(prefers-color-scheme: dark)').matches") == (theme == "dark")
        popup.close()


def test_time_passes_for_timers_and_new_pages(sandbox, clock):
    background = sandbox.background
    background.eval(
        "window.rang = []; for (const h of [1, 3]) setTimeout(() => rang.push(h), h * 36e5)"
    )
    clock.advance(2 * 3600)
    assert wait_for(lambda: background.eval("rang")) == [1]
    ahead = sandbox.open_page("ui/toolbar.html").eval("new Date().getTime()") / 1000 - time.time()
    assert ahead == pytest.approx(2 * 3600, abs=60)
    clock.set_date(2 * 3600)
    assert background.eval("rang") == [1]


def test_a_page_takes_input_from_its_first_frame(sandbox):
    """Thunderbird's own delay is what would drop it, and the profile turns that off."""
    delay = "dom.input_events.security.minTimeElapsedInMS"

    def keys_seen():
        page = sandbox.open_page("ui/history.html")
        page.eval("window.keys = []; addEventListener('keydown', ({ key }) => keys.push(key))")
        page.press("a")
        page.hover("h1")  # Input keeps its order, so the key has come or never will.
        return page.eval("keys")

    assert sandbox.chrome("Services.prefs.getIntPref(delay)", delay=delay) == 0
    assert keys_seen() == ["a"]
    sandbox.chrome("Services.prefs.setIntPref(delay, 3600e3)", delay=delay)
    try:
        assert keys_seen() == []
    finally:
        sandbox.chrome("Services.prefs.setIntPref(delay, 0)", delay=delay)


def test_an_opened_page_is_handed_over_only_when_its_scripts_have_built_it(sandbox):
    """The toolbar's last section waits for the follow-ups, which are slow here."""
    wait_for(lambda: sandbox.background.eval("Boolean(globalThis.features)"), "the features")
    sandbox.background.eval("""
        const real = features;
        const listFollowUps = async () => {
          globalThis.features = real;
          for (let turn = 0; turn < 200; turn++) await messenger.runtime.getBrowserInfo();
          return real.listFollowUps();
        };
        globalThis.features = { ...real, listFollowUps };
    """)
    page = sandbox.open_page("ui/toolbar.html")
    assert page.eval("Boolean(document.getElementById('follow-ups'))")


def test_text_is_read_from_rows_that_have_not_been_painted_yet(page):
    page.eval("""
        const find = document.querySelector.bind(document);
        document.querySelector = (selector) => {
          find("div").innerHTML = "<p style='content-visibility: auto'><b>Just added</b></p>";
          return find(selector);
        };
    """)
    assert page.text("div") == "Just added"


@pytest.mark.parametrize("gap", [400, 900])
def test_a_click_waits_for_a_popup_to_grow_to_its_page(sandbox, gap):
    """A place found by scrolling the small popup is wrong once it has grown. A full one scrolls."""
    popup = sandbox.user.open_toolbar()
    popup.eval("document.body.innerHTML = '<div>Top</div><button>Far</button>'; return 0")
    wait_for(lambda: popup.eval("innerHeight") < 200)
    grow = f"document.querySelector('div').style.height = '{gap}px';"
    assert popup.eval(grow + CENTRE, selector="button") is None
    popup.eval("document.querySelector('button').onclick = () => (window.hit = true); return 0")
    popup.click("button")
    wait_for(lambda: popup.eval("window.hit"))
    popup.close()


def test_a_page_behind_a_modal_dialog_says_what_is_in_its_way(sandbox):
    """Thunderbird puts an alert that has no parent over whichever window is active."""
    sandbox.background.eval("messenger.windows.create({ url: '/ui/toolbar.html', type: 'popup' })")
    page = sandbox.page("ui/toolbar.html")
    page.focus()
    sandbox.chrome("""
        const main = Services.wm.getMostRecentWindow("mail:3pane");
        main.setTimeout(() => Services.prompt.alert(null, "Halt", "The folder is full."));
    """)
    wait_for(lambda: '"Halt" (focused)' in sandbox.thunderbird.call("windows.describe"))
    with pytest.raises(HarnessError, match=r'"Halt".*A dialog says: The folder is full\.'):
        page.focus(timeout=1)
    wait_for(lambda: sandbox.thunderbird.call("windows.tidy"))
