"""Draws the text out of a document, within a time and a memory limit. No file makes it raise."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from draftsafe.mail.characters import HIDDEN_CHARACTERS, visible
from draftsafe.mail.charsets import decode_file
from draftsafe.mail.plain import tidy

from . import limits
from .kinds import Kind, kind_of
from .pieces import UNSUPPORTED

_START_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Extracted:
    text: str
    warnings: tuple[str, ...] = ()
    """What could not be read, and why."""


class DocumentReader:
    """Safe to share between threads. Two can read at once, so that a tool call need not wait for
    the index to finish a long document."""

    def __init__(self, seconds: float = limits.SECONDS, memory: int = limits.MEMORY_BYTES) -> None:
        self._seconds = seconds
        self._memory = memory
        self._slots = threading.Semaphore(2)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    def text_of(
        self, name: str, content_type: str, data: bytes, charset: str | None = None
    ) -> Extracted:
        """Blocks until the text is there. An empty text always comes with a warning."""
        kind = kind_of(name, content_type, data)
        if not data:
            return Extracted("", ("The file is empty.",))
        if kind == "image":
            return Extracted("", ("This is a picture, and Draftsafe does no OCR.",))
        if kind == "other":
            return Extracted("", (UNSUPPORTED.reason,))
        if kind == "text":
            return _finished(decode_file(data[: 4 * limits.CHARACTERS + 4], charset), [])
        with self._slots:
            return self._in_worker(kind, data, charset)

    def close(self) -> None:
        """Ends the workers. A later call starts a new one."""
        with self._lock:
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().end()

    def _in_worker(self, kind: Kind, data: bytes, charset: str | None) -> Extracted:
        found: dict[str, list[str]] = {"text": [], "warning": []}
        with self._lock:
            if self._idle and not self._idle[-1].alive():
                self._idle.pop().end()
            worker = self._idle.pop() if self._idle else _Worker(self._memory)
            self._busy.add(worker)
        try:
            for what, text in worker.read(kind, data, charset, self._seconds):
                found[what].append(text)
        except TimeoutError:
            found["warning"].append(
                f"Reading stopped after {self._seconds:g} s: the rest was not read."
            )
        except (OSError, EOFError):
            found["warning"].append(
                "Reading stopped early: the file is damaged, or needs more than "
                f"{self._memory >> 20:,} MiB of memory."
            )
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.alive():
                    self._idle.append(worker)
        return _finished("".join(found["text"]), found["warning"])


def _finished(text: str, warnings: list[str]) -> Extracted:
    if len(text) > limits.CHARACTERS:
        warnings.append(f"Text past {limits.CHARACTERS:,} characters was not read.")
    text, suspect = visible(text[: limits.CHARACTERS])
    if suspect:
        warnings.append(HIDDEN_CHARACTERS)
    if not (text := tidy(text)) and not warnings:
        warnings.append("The file holds no text.")
    return Extracted(text, tuple(dict.fromkeys(warnings)))


class _Worker:
    def __init__(self, memory: int) -> None:
        # The worker imports what this process does, and nothing from the working directory.
        path = os.pathsep.join(filter(None, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", str(memory)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._started = False

    def read(
        self, kind: Kind, data: bytes, charset: str | None, seconds: float
    ) -> Iterator[tuple[str, str]]:
        """Raises TimeoutError, EOFError or OSError, and has then ended the process."""
        try:
            if not self._started:
                list(self._exchange((), _START_SECONDS))
                self._started = True
            job = json.dumps({"kind": kind, "charset": charset, "size": len(data)})
            yield from self._exchange((job.encode() + b"\n", data), seconds)
        except BaseException:
            self.end()
            raise

    def _exchange(self, request: tuple[bytes, ...], seconds: float) -> Iterator[tuple[str, str]]:
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs is not None
        assert answers is not None
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            jobs.writelines(request)
            jobs.flush()
            while (line := answers.readline()).endswith(b"\n"):
                what, text = json.loads(line)
                if what == "done":
                    return
                yield what, text
        finally:
            timer.cancel()
        raise TimeoutError if late.is_set() else EOFError

    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        self.kill()
        # Leaving it closes the pipes and waits.
        with suppress(OSError), self._process:
            pass
