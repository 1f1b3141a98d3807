"""A server in a child process, whose answer can be awaited with a deadline on every platform."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

CHUNK_BYTES = 64 * 1024


def lines(descriptor: int) -> Iterator[bytes]:
    """Unbuffered, because Python aborts at exit if a thread is inside a buffered read."""
    held = bytearray()
    with suppress(OSError):
        while chunk := os.read(descriptor, CHUNK_BYTES):
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                yield bytes(held) + end + b"\n"
                held.clear()
            held += rest
    if held:
        yield bytes(held) + b"\n"


def write_all(descriptor: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(descriptor, view) :]


def parse(line: bytes) -> dict[str, Any]:
    """The JSON-RPC message on `line`; empty if there is none."""
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}


class Child:
    def __init__(
        self, command: list[str], env: Mapping[str, str] | None = None, cwd: Path | None = None
    ) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, env=env, cwd=cwd)
        self._heard: list[bytes] = []
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        with suppress(OSError):  # Its death shows as the end of its output.
            write_all(self.process.stdin.fileno(), data)

    def close_input(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    def answer(self, request_id: object, seconds: float | None) -> dict[str, Any]:
        """Raises TimeoutError after `seconds`, and EOFError if the server ends first."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while deadline is None or time.monotonic() < deadline:
            try:
                line = self._lines.get(timeout=deadline and max(0, deadline - time.monotonic()))
            except Empty:
                break
            if not line:
                raise EOFError
            if message := parse(line):
                self._heard.append(line)
                # The answer to a request that the server could not read has a null ID.
                if "method" not in message and message.get("id", ()) in (request_id, None):
                    return message
        raise TimeoutError

    def output(self) -> Iterator[bytes]:
        """Every message from the start, until the server ends."""
        yield from self._heard
        yield from iter(self._lines.get, b"")

    def stop(self, seconds: float = 0) -> int:
        """Give it `seconds` to end, then kill it. Returns its exit status."""
        try:
            return self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as output:
            for line in lines(output.fileno()):
                self._lines.put(line)
        self._lines.put(b"")
