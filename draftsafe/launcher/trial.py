"""A version's first start. The client's first request is kept until some version answers it.

A version is blamed only when an older one answers the same request. So a wrong setting, which
stops them all, rolls nothing back.
"""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from threading import Thread

from draftsafe.launcher import fingerprint, limits
from draftsafe.launcher.child import Child, lines, parse, write_all
from draftsafe.launcher.errors import UpdateError
from draftsafe.launcher.selection import Candidate, give_up, remember
from draftsafe.launcher.state import Install, State
from draftsafe.launcher.store import Store, python_in


class Client:
    def __init__(self) -> None:
        self.lines = lines(sys.stdin.fileno())
        self.opening = b""
        self.request_id: object = None

    def await_request(self) -> bool:
        """Read up to the first request, once. False if the client leaves without one."""
        while self.request_id is None:
            if not (line := next(self.lines, b"")):
                return False
            self.opening += line
            if "method" in (message := parse(line)):
                self.request_id = message.get("id")
        return True


def serve(store: Store, choices: Iterator[Candidate]) -> int:
    # As an exception, so that the child is stopped on the way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    client = Client()
    failures: list[tuple[Install | None, str]] = []
    status = 1
    for candidate in choices:
        try:
            child = Child(candidate.command("serve"))
        except OSError:
            failures.append((candidate.install, "could not be started"))
            continue
        try:
            if not client.await_request():
                child.close_input()
                child.stop(limits.EXIT_SECONDS)
                return 0
            child.send(client.opening)
            _await_answer(store, candidate.install, child, client.request_id)
        except TimeoutError:
            failures.append((candidate.install, "hung at start"))
        except EOFError:
            failures.append((candidate.install, "crashed at start"))
            status = child.stop(limits.EXIT_SECONDS) or 1
        else:
            _settle(store, candidate, failures)
            return _relay(client, child)
        finally:
            child.stop()
    return status


def _await_answer(store: Store, install: Install | None, child: Child, request_id: object) -> None:
    if not install:  # The last resort gets as long as the client gives it.
        child.answer(request_id, None)
        return
    try:
        child.answer(request_id, limits.STALL_SECONDS)
    except TimeoutError:
        # A client that gives up first kills us before any verdict. So a stall is written down,
        # and one that no verdict has followed makes the next launch the impatient one.
        rest = limits.FIRST_ANSWER_SECONDS - limits.STALL_SECONDS
        if install.stalled_at and abs(time.time() - install.stalled_at) > rest:
            raise
        remember(store, lambda state: state.stall(install, int(time.time())))
        child.answer(request_id, rest)


def _settle(store: Store, winner: Candidate, failures: list[tuple[Install | None, str]]) -> None:
    for failed, how in failures:
        if failed:
            message = f"Version {failed.version} {how}, and was rolled back to {winner.version}."
            give_up(store, failed, State.roll_back, UpdateError("start_failed", message))
    if install := winner.install:
        environment = store.environment(install.folder)
        with suppress(OSError):
            stamp = fingerprint.stamp(environment, python_in(environment))
            remember(store, lambda state: state.prove(install, stamp))


def _relay(client: Client, child: Child) -> int:
    def forward_requests() -> None:
        for line in client.lines:
            child.send(line)
        child.close_input()

    Thread(target=forward_requests, daemon=True).start()
    with suppress(OSError):  # The client has gone.
        for line in child.output():
            write_all(sys.stdout.fileno(), line)
    return child.stop(limits.EXIT_SECONDS)
