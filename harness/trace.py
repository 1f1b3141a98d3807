"""What happens in a sandbox during one check, in order of time.

Noting a step only keeps references. Text and pictures are made if a report is going to show them.
"""

import base64
import io
import json
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from PIL import Image, ImageDraw

MAX_STEPS = 1000  # Of one check. The latest are kept, since they lead up to the failure.
MAX_PICTURES = 16  # Each takes 6 MB until the check ends.
MAX_CHARACTERS = 4000  # Of one step.
LOOK_SECONDS = 0.05
RING = 22


@dataclass
class Step:
    who: str
    title: str
    detail: object = ""
    """Text, bytes, a value for JSON, or a function that gives one of those."""
    picture: Image.Image | None = None
    point: tuple[int, int] | None = None
    """Where in the picture the person clicked."""
    at: float = 0.0

    def shown(self, began: float) -> dict[str, Any]:
        return {
            "seconds": round(self.at - began, 3),
            "who": self.who,
            "title": clip(self.title),
            "detail": clip(_text(self.detail)),
            "picture": self.picture and _png(self.picture, self.point),
        }


Source = Callable[[], Iterable[Step]]
"""Gives what has happened since it was last asked."""


class Trace:
    """It notes nothing outside `begin` and `end`."""

    def __init__(self) -> None:
        self._on = False
        self.dropped = 0
        self._steps: deque[Step] = deque(maxlen=MAX_STEPS)
        self._pictured: deque[Step] = deque()
        self._sources: list[Source] = []
        self._turn = threading.Lock()
        self._over = threading.Event()

    @property
    def wants_pictures(self) -> bool:
        """Only a trace for a report has sources, and only a report shows pictures."""
        return bool(self._sources)

    def begin(self, *sources: Source) -> None:
        self.end()
        with self._turn:
            self._on, self._sources, self._over = True, list(sources), threading.Event()
        if sources:
            threading.Thread(target=self._keep_looking, args=[self._over], daemon=True).start()

    def end(self) -> None:
        with self._turn:
            self._over.set()
            self._on, self.dropped, self._sources = False, 0, []
            self._steps.clear()
            self._pictured.clear()

    def note(self, *steps: Step) -> None:
        """The sources are asked first, so that their news comes before these steps."""
        with self._turn:
            if self._on:
                for step in [*(new for source in self._sources for new in source()), *steps]:
                    self._add(step)

    def steps(self) -> list[Step]:
        self.note()
        with self._turn:
            return list(self._steps)

    def _add(self, step: Step) -> None:
        step.at = step.at or time.time()
        self.dropped += len(self._steps) == MAX_STEPS
        self._steps.append(step)
        if step.picture:
            self._pictured.append(step)
            if len(self._pictured) > MAX_PICTURES:
                self._pictured.popleft().picture = None

    def _keep_looking(self, over: threading.Event) -> None:
        while not over.wait(LOOK_SECONDS):
            self.note()


def clip(text: str) -> str:
    """Its start and its end."""
    if (extra := len(text) - MAX_CHARACTERS) <= 0:
        return text
    half = MAX_CHARACTERS // 2
    return f"{text[:half]}\n[{extra:,} characters left out]\n{text[-half:]}"


def _text(detail: object) -> str:
    detail = detail() if callable(detail) else detail
    if isinstance(detail, bytes):
        return detail.decode(errors="replace")
    if not isinstance(detail, str):
        detail = json.dumps(detail, ensure_ascii=False, indent=1, default=repr, skipkeys=True)
    # Half a surrogate pair would not cross from an xdist worker.
    return detail.encode(errors="backslashreplace").decode()


def _png(picture: Image.Image, point: tuple[int, int] | None) -> str:
    if point:
        (x, y), picture = point, picture.copy()
        ring = (x - RING, y - RING, x + RING, y + RING)
        ImageDraw.Draw(picture).ellipse(ring, outline="red", width=4)
    picture.save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()
