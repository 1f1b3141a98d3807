"""What the person does, as real X input. Scripts only find where to click and see the effect."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from harness.bridge import Bridge
from harness.driver.profile import ADDON_ID
from harness.driver.screen import Screen
from harness.driver.thunderbird import Thunderbird
from harness.errors import HarnessError, PageGone
from harness.page import Page
from harness.seeder import Seeder
from harness.snapshot import folder_id
from harness.trap import Trap
from harness.waiting import wait_for

MAIN, COMPOSER = "mail:3pane", "msgcompose"
EVENT_DIALOG, SETTINGS = "Calendar:EventDialog", "ui/settings.html"
REVIEW, PERMISSION, TOOLBAR = "ui/review.html", "ui/permission.html", "ui/toolbar.html"
TOOLBAR_BUTTON = f'.unified-toolbar [extension="{ADDON_ID}"]'
PROMPT = "#addon-webext-permissions-notification"
APPLY_SECONDS = 300  # Thousands of messages, on IMAP, on a busy machine.
# It waits in the page, which is cheaper and quicker than asking again. No moved clock is involved.
IS_ARMED = """
const button = document.querySelector(selector);
const armed = () => !button.disabled && button.getAttribute("aria-disabled") !== "true";
if (button && !armed()) {
  await new Promise((done) => {
    const observer = new MutationObserver(() => armed() && done());
    observer.observe(button, { attributes: true });
    (observer.patience = AbortSignal.timeout(1000)).onabort = () => done(observer.disconnect());
  });
}
return Boolean(button?.isConnected) && armed();
"""


class Surroundings(Protocol):
    """As much of a sandbox as the person needs."""

    screen: Screen
    thunderbird: Thunderbird
    bridge: Bridge
    trap: Trap
    seeder: Seeder

    def pages(self, path: str) -> list[Page]: ...

    def page(self, path: str) -> Page: ...

    def open_page(self, path: str) -> Page: ...


class User:
    def __init__(self, sandbox: Surroundings) -> None:
        self._sandbox = sandbox
        self._screen = sandbox.screen
        self._call = sandbox.thunderbird.call

    def click_armed(self, page: Page, selector: str) -> None:
        """Click a button that wakes only a moment after its page has the focus."""

        def armed() -> Any:
            page.focus()
            return page.eval(IS_ARMED, selector=selector)

        page.hover(selector)
        wait_for(armed, f"{selector} to wake")
        page.click(selector)

    def allow(self, permission: bool = True) -> None:
        """Allow the request under review, and answer any question about a permission."""
        review = self._sandbox.page(REVIEW)
        self.click_armed(review, "#allow")
        asked: set[int] = set()

        def ended() -> bool:
            # Until the review window has gone, it may cover the permission's tab.
            reviewing = review.is_open
            asking = [] if reviewing else self._sandbox.pages(PERMISSION)
            for page in asking:
                if page.number not in asked:
                    asked.add(page.number)
                    with suppress(PageGone):
                        self.click_armed(page, "#allow")
            if self.sees(PROMPT):
                self.answer_prompt(permission)
            return not reviewing and not asking

        wait_for(ended, "the allowed request to end", APPLY_SECONDS)

    def deny(self) -> None:
        review = self._sandbox.page(REVIEW)
        review.click("#deny")
        review.wait_closed()

    def trust(self) -> None:
        """Begin the trust hour, unless it is on. Asked of rules, the person is truthful."""
        if not self._trusting():
            toolbar = self.open_toolbar()
            asked = toolbar.eval("document.querySelector('#rules')?.hidden === false")
            if asked and not self._call("rules.any"):
                toolbar.click("#no-rules")
            self.click_armed(toolbar, "#trust")
            wait_for(self._trusting, "the trust hour to begin")
            toolbar.wait_closed()  # Or the next click would only close it.

    def end_trust(self) -> None:
        if self._trusting():
            self._click_toolbar_button()
            wait_for(lambda: not self._trusting(), "the trust hour to end")

    def _trusting(self) -> bool:
        return bool(self._sandbox.bridge.call("health")["trustUntil"])

    def open_toolbar(self) -> Page:
        """The popup, once it is built: until then, a button can move from under the pointer."""
        if not self._sandbox.pages(TOOLBAR):
            self._click_toolbar_button()
        popup = self._sandbox.page(TOOLBAR)
        popup.wait_built()
        return popup

    def _click_toolbar_button(self) -> None:
        self._call("windows.showMailTab")
        self.click(TOOLBAR_BUTTON)

    def answer_prompt(self, accept: bool = True) -> None:
        """Answer Thunderbird's own question about an add-on's permission."""
        self.click(f"{PROMPT} .popup-notification-{'primary' if accept else 'secondary'}-button")
        wait_for(lambda: not self.sees(PROMPT), "the permission prompt to close")

    def send(self) -> None:
        """Click Send in the newest composer, and wait until the message has gone."""
        composer = self._composer()
        trap = self._sandbox.trap
        before = len(trap.messages)

        def gone() -> bool:
            if question := self._call("windows.dialogText"):
                raise HarnessError(f"Thunderbird did not send, and says: {question}")
            return len(trap.messages) > before and not self._call("windows.isOpen", composer)

        with trap.user_sending():
            self.click("#button-send", COMPOSER)
            wait_for(gone, "the message to be sent")

    def share_calendars(self, *calendars: str, sharing: str = "full") -> None:
        """Tick those with these IDs, or all, in the settings: "full", "busy" or "none"."""
        page = self._sandbox.open_page(SETTINGS)
        names = page.eval("[...document.querySelectorAll('#calendars .grow')].map(({ id }) => id)")
        ticks = [f"calendar-{it}" for it in calendars] or names
        if not ticks:
            raise HarnessError(f"There is nothing to share: {page.text('#calendars-means')}")
        for name in ticks:
            page.click(f"[name='{name}'][value={sharing}]")
        stored = """const { state } = await import("/ui/controls.js");
        const of = (name) => state.settings.sharedCalendars.find(({ id }) => name.endsWith(id));
        return ticks.every((name) => (of(name)?.sharing ?? "none") === sharing);"""
        wait_for(lambda: page.eval(stored, ticks=ticks, sharing=sharing), "the sharing to bind")
        page.close()

    def save_event(self) -> None:
        """Click Save and Close in the newest event dialog."""
        wait_for(lambda: self._call("calendars.dialog"), "the event dialog")
        dialog = self._call("windows.newestNumber", EVENT_DIALOG)
        self.click("#button-saveandclose", EVENT_DIALOG)
        wait_for(lambda: not self._call("windows.isOpen", dialog), "the event dialog to close")

    def type_in_composer(self, text: str, field: str = "#messageEditor") -> None:
        """Type in the newest composer's body, at its start, or in a field such as "#msgSubject"."""
        self._composer()
        self.click(field, COMPOSER)
        self._screen.press("ctrl+Home" if field == "#messageEditor" else "End")
        self._screen.type(text)
        last_line = text.strip().rpartition("\n")[2]
        wait_for(lambda: last_line in self._call("windows.typed", field), "the keystrokes")

    def press(self, *keys: str, window: str = MAIN) -> None:
        self._focus(window)
        self._screen.press(*keys)

    def _focus(self, window: str) -> None:
        wait_for(
            lambda: self._call("windows.focus", window),
            f"a {window} window",
            scene=lambda: self._call("windows.describe"),
        )

    def _composer(self) -> int:
        return int(wait_for(lambda: self._call("windows.readyComposer"), "a composer"))

    def sees(self, selector: str, window: str = MAIN, label: str | None = None) -> bool:
        return bool(self._call("windows.sees", window, selector, label))

    def click(
        self, selector: str, window: str = MAIN, button: str = "left", label: str | None = None
    ) -> None:
        """Click an element of Thunderbird's own, in the newest window of that type."""

        def hovered() -> Any:
            if centre := self._call("windows.centre", window, selector, label):
                self._screen.move(*centre)
                return self._call("windows.isHovered", window, selector, label) and centre
            return None

        x, y = wait_for(hovered, f"{label or selector} to be clickable")
        self._screen.click(x, y, button, label or selector)

    def show(self, *messages: object, source: str | None = None) -> None:
        """Select messages of one folder in the main window. No promise rests on how."""
        self._call("windows.showMailTab")
        numbers = self._sandbox.seeder.numbers(*messages, source=source and folder_id(source))
        self._call("windows.select", numbers)

    def context_menu(self, message: object, *labels: str) -> None:
        """Right-click a message in the list and follow the menu entries that start so."""
        self.show(message)
        self.click("#threadTree tr.selected", button="right")
        self.choose(*labels)

    def choose(self, *labels: str, window: str = MAIN) -> None:
        """Follow entries of the menu that is open."""
        entry = "menupopup > :is(menu, menuitem)"
        for label in labels:
            self.click(entry, window, label=label)
        wait_for(lambda: not self.sees(entry, window), "the menu to close")

    def screenshot(self, path: Path | str | None = None, window: str = MAIN) -> bytes:
        self._focus(window)
        return self._screen.screenshot(path, tuple(self._call("windows.box", window)))

    def theme(self, name: str) -> None:
        """Switch to the "light", "dark" or "default" theme."""
        self._call("addons.useTheme", name)
