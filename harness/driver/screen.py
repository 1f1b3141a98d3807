"""The sandbox's own X display, and real input on it."""

import io
import os
import subprocess
from pathlib import Path

from PIL import Image, ImageGrab

from harness.driver.enclosure import Enclosure
from harness.errors import HarnessError
from harness.trace import Step, Trace
from harness.waiting import PATIENCE, wait_for

WIDTH, HEIGHT = 1400, 1000
BUTTONS = {"left": "1", "middle": "2", "right": "3"}


class Screen:
    def __init__(self, enclosure: Enclosure, borrowed: str | None, trace: Trace) -> None:
        from xvfbwrapper import Xvfb  # Windows cannot import it, and imports the harness.

        self._trace = trace
        self._env = enclosure.env
        self._server: Xvfb | None = None
        if borrowed:
            authority = os.environ.get("XAUTHORITY") or str(Path.home() / ".Xauthority")
            enclosure.env |= {"DISPLAY": borrowed, "XAUTHORITY": authority}
            return
        self._server = Xvfb(
            WIDTH,
            HEIGHT,
            tempdir=enclosure.root / "tmp",
            environ=enclosure.env,  # Gains DISPLAY.
            extra_args=["-nolisten", "tcp", "-noreset"],
            timeout=PATIENCE,
        )
        self._server.start()
        number = self._server.new_display
        enclosure.also_remove(Path(f"/tmp/.X11-unix/X{number}"))
        enclosure.also_remove(Path(f"/tmp/.X{number}-lock"))
        ready = enclosure.root / "openbox.ready"
        enclosure.spawn(["openbox", "--startup", f"touch '{ready}'"], "openbox.log")
        wait_for(ready.exists, "the window manager")

    def xdotool(self, *words: str | int) -> str:
        done = subprocess.run(
            ["xdotool", *map(str, words)], env=self._env, capture_output=True, text=True
        )
        if done.returncode:
            raise HarnessError(f"xdotool {words[0]} failed: {done.stderr.strip()}")
        return done.stdout

    def move(self, x: int, y: int) -> None:
        # In two steps, so that there is a movement even if the pointer is there already.
        self.xdotool("mousemove", x + 1, y, "mousemove", x, y)

    def click(self, x: int, y: int, button: str = "left", what: str = "") -> None:
        if self._trace.wants_pictures:
            title = f"{button.capitalize()} click on {what or (x, y)}"
            self._trace.note(Step("person", title, picture=self.grab(), point=(x, y)))
        self.xdotool("mousemove", x, y, "click", "--delay", 1, BUTTONS[button])

    def type(self, text: str) -> None:
        self._trace.note(Step("person", "Types", text))
        self.xdotool("type", "--", text)

    def press(self, *keys: str) -> None:
        """Keys as X names them: "Return", "space", "ctrl+s"."""
        self._trace.note(Step("person", f"Presses {' '.join(keys)}"))
        self.xdotool("key", "--", *keys)

    def grab(self, box: tuple[int, int, int, int] | None = None) -> Image.Image:
        return ImageGrab.grab(box, xdisplay=self._env["DISPLAY"])

    def screenshot(
        self, path: Path | str | None = None, box: tuple[int, int, int, int] | None = None
    ) -> bytes:
        """A PNG of the screen, or of the `box` (left, top, right, bottom); also saved to `path`."""
        picture = io.BytesIO()
        self.grab(box).save(picture, "PNG")
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(picture.getvalue())
        return picture.getvalue()

    def close(self) -> None:
        if self._server:
            self._server.stop()
