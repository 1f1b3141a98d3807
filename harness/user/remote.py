"""Lets a command inside a sandbox ask for the person's acts, over a socket in its folder."""

import json
import select
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.errors import HarnessError
from harness.sandbox import Sandbox
from harness.user.hand import REVIEW
from harness.waiting import wait_for

SOCKET = "user.sock"
ACTS: dict[str, Callable[[Sandbox], object]] = {
    "allow": lambda sandbox: sandbox.user.allow(),
    "deny": lambda sandbox: sandbox.user.deny(),
    "send": lambda sandbox: sandbox.user.send(),
    "trust": lambda sandbox: sandbox.user.trust(),
    "snapshot": lambda sandbox: sandbox.snapshot().to_json(),
    "restart": lambda sandbox: sandbox.restart(),
}


def ask(root: Path, act: str, timeout: float) -> object:
    with socket.socket(socket.AF_UNIX) as line:
        try:
            line.connect(str(root / SOCKET))
            line.sendall(json.dumps([act, timeout]).encode() + b"\n")
            answer = json.loads(line.makefile("rb").read())
        except (OSError, ValueError) as error:
            raise HarnessError(f"The sandbox in {root} has ended.") from error
    if "error" in answer:
        raise HarnessError(answer["error"])
    return answer["value"]


@contextmanager
def serving(sandbox: Sandbox) -> Iterator[None]:
    one_hand = threading.Lock()

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            act, timeout = json.loads(self.rfile.readline())
            try:
                answer = {"value": self.perform(act, timeout)}
            except HarnessError as error:
                answer = {"error": str(error)}
            with suppress(OSError):
                self.wfile.write(json.dumps(answer).encode())

        def perform(self, act: str, timeout: float) -> object:
            def attempt() -> list[object] | None:
                with one_hand:
                    # An Allow whose caller gave up must not lie in wait for the next window.
                    if select.select([self.connection], [], [], 0)[0]:
                        raise HarnessError("The caller has gone.")
                    return [ACTS[act](sandbox)] if is_possible(act) else None

            return wait_for(attempt, f"a window in which to {act}", timeout)[0]

    def is_possible(act: str) -> bool:
        if act in ("allow", "deny"):
            return bool(sandbox.pages(REVIEW))
        return act != "send" or bool(sandbox.thunderbird.call("windows.readyComposer"))

    with socketserver.ThreadingUnixStreamServer(str(sandbox.root / SOCKET), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
