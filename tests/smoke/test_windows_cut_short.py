"""A window that is closed as it opens, or never gets the focus, holds up no request."""

from contextlib import contextmanager

import pytest

from harness import letter, wait_for
from tests.smoke.asking import REVIEW, Shelf, shown, trash
from tests.smoke.common import unique

NO_WAIT = {"DRAFTSAFE_APPROVAL_WAIT": "0"}
# As a window manager does that lets no new window take the focus.
KEEP_FROM_FOCUS = """
window.addEventListener("focus", (event) => event.stopImmediatePropagation(), true);"""
CLOSE_AT_LOAD = f"""{KEEP_FROM_FOCUS}
window.addEventListener("load", () => window.setTimeout(() => window.close()));"""
NEVER_READY = """
window.addEventListener("compose-editor-ready", (event) => {
  event.stopImmediatePropagation();
  window.setTimeout(() => window.close());
}, true);"""
MEET = """
const main = Services.wm.getMostRecentWindow("mail:3pane");
main.met = null;
main.meet = (window) => {
  if (main.met) return;
  main.met = window;
  %s
};
Services.obs.addObserver(main.meet, "domwindowopened");"""
MAIN = 'Services.wm.getMostRecentWindow("mail:3pane")'


@contextmanager
def next_window(sandbox, fate):
    sandbox.chrome(MEET % fate)
    try:
        yield
        wait_for(lambda: sandbox.chrome(f"Boolean({MAIN}.met)"), "a window")
    finally:
        sandbox.chrome(f'Services.obs.removeObserver({MAIN}.meet, "domwindowopened")')


@pytest.fixture(scope="module")
def hasty(sandbox):
    with sandbox.agent(env=NO_WAIT) as agent:
        yield agent


def ask_twice(sandbox, agent):
    _, ids = Shelf(sandbox, agent).fill(2)
    return [agent.call("request_trash", **trash(it))["requestId"] for it in ids]


def ending(agent, request):
    def ended():
        answer = agent.call("get_request_status", request_id=request)
        return answer["status"] != "pending" and answer

    return wait_for(ended, "the request to end")


def test_a_review_window_that_is_closed_before_it_has_the_focus(sandbox, hasty):
    with next_window(sandbox, CLOSE_AT_LOAD):
        first, second = ask_twice(sandbox, hasty)
    assert ending(hasty, first)["status"] == "closed"
    sandbox.user.deny()
    assert ending(hasty, second)["status"] == "denied"


@pytest.mark.promise("P2")
def test_a_review_window_that_never_gets_the_focus_expires(new_sandbox):
    sandbox = new_sandbox(sample=False)
    hasty = sandbox.agent(env=NO_WAIT)
    sandbox.clock.hold()
    with next_window(sandbox, KEEP_FROM_FOCUS):
        first, second = ask_twice(sandbox, hasty)
    review = shown(sandbox)
    sandbox.clock.advance(10 * 60)
    ended = hasty.call("get_request_status", request_id=first, wait_seconds=30)
    assert ended["status"] == "expired"
    wait_for(lambda: review.number not in [it.number for it in sandbox.pages(REVIEW)])
    sandbox.user.deny()
    assert ending(hasty, second)["status"] == "denied"


def test_a_compose_window_that_is_closed_before_it_is_ready(sandbox, hasty, clock):
    (original,) = Shelf(sandbox, hasty).add(letter(unique("Question ")))
    reply = {"reply_to_message_id": original, "body": "Yes."}
    with next_window(sandbox, NEVER_READY):
        request = hasty.call("create_draft", **reply)["requestId"]
    wait_for(lambda: sandbox.chrome(f"{MAIN}.met.closed"), "the window to close")
    clock.advance(60)
    ended = ending(hasty, request)
    assert ended["status"] == "refused"
    assert "closed as it opened" in ended["reason"]
    again = hasty.call("create_draft", **reply)["requestId"]
    sandbox.user.deny()
    assert ending(hasty, again)["status"] == "denied"
