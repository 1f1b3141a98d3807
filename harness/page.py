"""An add-on's page: scripts look at it, and real X input works it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.driver.screen import Screen
from harness.driver.thunderbird import Thunderbird, as_functions
from harness.errors import PageGone
from harness.waiting import PATIENCE, wait_for

# Null until the element is laid out, in view and not covered. A popup grows to its page a moment
# late, up to 600 px, and that would undo the scrolling between the pointer's arrival and the press.
CENTRE = """
const isPopup = globalThis.messenger?.extension.getViews({ type: "popup" }).includes(window);
if (isPopup && innerHeight < Math.min(600, document.documentElement.scrollHeight) - 1) return null;
const element = document.querySelector(selector);
element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
const box = element?.getClientRects()[0];
if (!box?.width) return null;
const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
const hit = document.elementFromPoint(x, y);
if (!element.contains(hit) && hit?.closest("label")?.control !== element) {
  element.scrollIntoView({ block: "center", behavior: "instant" });
  return null;
}
return [mozInnerScreenX + x, mozInnerScreenY + y].map((n) => Math.round(n * devicePixelRatio));
"""
BOX = """[0, 0, innerWidth, innerHeight].map(
  (n, i) => Math.round(n + (i % 2 ? mozInnerScreenY : mozInnerScreenX)))"""
IS_SILENT = "document.querySelector(selector)?.matches('select, :disabled')"
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# A page counts as loaded while its modules still await. Importing one again waits for its end.
BUILT = """
const scripts = [...document.querySelectorAll("script[type=module][src]")];
const patience = AbortSignal.timeout(1000);
return await new Promise((done) => {
  patience.onabort = () => done(false);
  Promise.allSettled(scripts.map(({ src }) => import(src))).then(() => done(true));
});
"""
# A new element with `content-visibility: auto` has no text until a frame has found it in view.
TEXT = f"""
const element = document.querySelector(selector);
if (!element) return null;
const skipped = (it) =>
  it.checkVisibility() && !it.checkVisibility({{ contentVisibilityAuto: true }});
if ([element, ...element.querySelectorAll("*")].some(skipped)) await {PAINTED};
return [element.innerText];
"""


class Page:
    def __init__(self, thunderbird: Thunderbird, screen: Screen, number: int) -> None:
        self._thunderbird = thunderbird
        self._screen = screen
        self.number = number

    def eval(self, js: str, /, **names: object) -> Any:
        """Run an expression or a function body in the page, with `await` and the given names."""
        return self._thunderbird.call("pages.evaluate", self.number, as_functions(js, names), names)

    @property
    def is_open(self) -> bool:
        return bool(self._thunderbird.call("pages.isOpen", self.number))

    def text(self, selector: str = "body") -> str:
        """What the element shows, once it exists."""
        return str(wait_for(lambda: self.eval(TEXT, selector=selector), selector)[0])

    def wait_built(self) -> None:
        """Until the page's own scripts have run to their end."""
        wait_for(lambda: self.eval(BUILT), "the page's scripts to end")

    def focus(self, timeout: float = PATIENCE) -> None:
        call = self._thunderbird.call
        wait_for(
            lambda: call("pages.focus", self.number),
            "the page's focus",
            timeout,
            scene=lambda: call("windows.describe"),
        )

    def hover(self, selector: str) -> tuple[int, int]:
        """Bring the pointer over the element, once it can be seen."""

        def hovered() -> Any:
            self.focus()
            # The pointer's arrival proves the position, which lags while a window is being placed.
            if centre := self.eval(CENTRE, selector=selector):
                self._screen.move(*centre)
                js = f"await {PAINTED}; return document.querySelector(selector)?.matches(':hover')"
                return self.eval(js, selector=selector) and centre
            return None

        x, y = wait_for(hovered, f"{selector} to be clickable")
        return x, y

    def click(self, selector: str, button: str = "left") -> None:
        """A real click. It returns when the page has had it."""
        x, y = self.hover(selector)
        # These tell the page of no release of the button.
        silent = button != "left" or self.eval(IS_SILENT, selector=selector)
        releases = self._releases()
        self._screen.click(x, y, button, selector)
        with suppress(PageGone):
            wait_for(lambda: silent or self._releases() != releases, f"the click on {selector}")

    def type(self, text: str, selector: str | None = None) -> None:
        """Real keystrokes, after a click on `selector` if one is given."""
        if selector:
            self.click(selector)
        self.focus()
        self._screen.type(text)
        self._settle()

    def press(self, *keys: str) -> None:
        """Keys as X names them: "Return", "space", "shift+Tab"."""
        self.focus()
        self._screen.press(*keys)
        self._settle()

    def screenshot(self, path: Path | str | None = None) -> bytes:
        self.focus()
        self.eval(PAINTED)
        return self._screen.screenshot(path, tuple(self.eval(BOX)))

    def close(self) -> None:
        self._thunderbird.call("pages.close", self.number)
        self.wait_closed()

    def wait_closed(self) -> None:
        wait_for(lambda: not self.is_open, "the page to close")

    def _releases(self) -> Any:
        return self._thunderbird.call("pages.releases", self.number)

    def _settle(self) -> None:
        with suppress(PageGone):
            self.eval(f"Promise.race([{PAINTED}, new Promise((done) => setTimeout(done, 200))])")
