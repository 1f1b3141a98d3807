"""The way in to the mailbox for every tool, and the threads that keep the index current."""

import logging
import os
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import Timeout

from draftsafe.bridge import Bridge, Failure
from draftsafe.documents import DocumentReader
from draftsafe.index.model.entries import Entry, Json, digest
from draftsafe.index.model.folders import Folder
from draftsafe.index.model.query import Document
from draftsafe.index.services import origins, people, progress, search
from draftsafe.index.services.rows import read_rows
from draftsafe.index.store.database import Damaged, lock
from draftsafe.index.store.profile import state_folder
from draftsafe.index.sync import access_log, backlog, builder, contents
from draftsafe.index.sync.attendance import Attendance
from draftsafe.index.sync.follower import Follower
from draftsafe.index.sync.locating import all_records_of
from draftsafe.index.sync.view import View
from draftsafe.mail import Message

T = TypeVar("T")

WORK_SECONDS = 25  # For reading in one call. One more answer from Thunderbird may follow it.
STATUS_SECONDS = 8  # So that check_connection answers in time while Thunderbird is frozen.
IDLE_SECONDS = 2
BACKLOG_IDLE_SECONDS = 0.5  # It looks only at the index, which costs Thunderbird nothing.
RETRY_SECONDS = 3600
_READ_FOR_INDEX = {"kind": "index", "text": "Read mail for the search index."}
MAX_YIELD_SECONDS = 5
CLOSE_SECONDS = 1
log = logging.getLogger("draftsafe")


def index_wanted(environ: Mapping[str, str]) -> bool:
    """Raises ValueError, in words for the person who set the variable."""
    value = environ.get("DRAFTSAFE_INDEX") or "on"
    if value.lower() not in ("on", "off"):
        raise ValueError(f"DRAFTSAFE_INDEX is {value!r}. Set it to on or off.")
    return value.lower() == "on"


class Mailbox:
    """Safe to share between threads. Its methods raise `Failure`."""

    def __init__(self, bridge: Bridge, root: Path | None = None, index: bool | None = None) -> None:
        self.bridge = bridge
        self.documents = DocumentReader()
        wanted = index_wanted(os.environ) if index is None else index
        self._follower = Follower(bridge, root or state_folder(), wanted)
        self._calls = 0
        self._quiet = threading.Condition()
        self._closed = threading.Event()
        self._threads = [
            threading.Thread(target=self._work, args=job, name="draftsafe-index", daemon=True)
            for job in ((self._index, IDLE_SECONDS), (self._catch_up, BACKLOG_IDLE_SECONDS))
        ]
        self._problems: dict[object, str | None] = {}
        self._retried = time.monotonic()
        self._warmed = False
        self._attendance = Attendance()

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closed.set()
        self.documents.close()  # So that no thread goes on waiting for a worker.
        end = time.monotonic() + CLOSE_SECONDS
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(max(end - time.monotonic(), 0))
        self.documents.close()

    def consult(
        self, work: Callable[[View], T], deadline: float | None = None, searched: str | None = None
    ) -> T:
        """Runs `work` on the mailbox as it is now. `searched` goes to the person's log."""
        text = searched and searched[: access_log.MAX_TEXT]
        line = {"kind": "search", "text": text} if text else None
        with self._quiet:
            self._calls += 1
        try:
            return self._repairing(work, deadline, line)
        finally:
            with self._quiet:
                self._calls -= 1
                self._quiet.notify_all()

    def log(self, kind: access_log.Kind, things: Sequence[str | Json]) -> None:
        """Gives the person's log a line for each text, or message's row."""
        access_log.report(self._follower, kind, things)

    def log_read(self, text: str) -> None:
        """The released name, for one line."""
        self.log("read", [text])

    def status(self) -> Json:
        """Never fails."""
        try:
            found = self.consult(progress.status, time.monotonic() + STATUS_SECONDS)
        except Failure as failure:
            found = progress.without_index(
                self._follower.index_wanted, self.bridge.published(), failure
            )
        problems = [found.get("problem"), *list(self._problems.values())]
        problem = " ".join(dict.fromkeys(filter(None, problems)))
        return found | ({"problem": problem} if problem else {})

    def references(self, ids: Sequence[int]) -> list[Json]:
        """In the same order, each just confirmed by Thunderbird."""
        records = self.consult(lambda view: all_records_of(view, ids, confirm=True))
        return [record.reference for record in records]

    def identify(self, entries: Sequence[Mapping[str, Any]]) -> list[int]:
        """The IDs of bridge entries or references, which may be from before a move."""
        read = [Entry.read(entry) for entry in entries]

        def work(view: View) -> list[int]:
            with view.store.applying:
                ids = [identified.id for identified in view.store.ids.identify(read)]
            known = {record.id for record in view.catalog.records("id", ids)}
            news = (e for i, e in zip(ids, read, strict=True) if i not in known)
            view.store.folder_states.doubt({digest(entry.folder_id) for entry in news})
            return ids

        return self.consult(work) if read else []

    def raw(self, message_id: int) -> bytes:
        def work(view: View) -> bytes | Failure:
            (record,) = all_records_of(view, [message_id])
            return contents.fetch(view, [record], "read")[record.id]

        if isinstance(raw := self.consult(work), Failure):
            raise raw
        return raw

    def message(self, message_id: int) -> Message:
        def work(view: View) -> Document | Failure:
            (record,) = all_records_of(view, [message_id])
            return contents.read(view, [record], "read")[record.id]

        if isinstance(document := self.consult(work), Failure):
            raise document
        return document.message

    def rows(self, ids: Sequence[int]) -> list[Json]:
        return self.consult(lambda view: read_rows(view, all_records_of(view, ids), True))

    def matches_of(self, search_id: str) -> list[int]:
        """Oldest first. Of identical copies, only the one that its row stands for."""
        return self.consult(lambda view: search.matches_of(view, search_id))

    def newest_from(
        self, account_id: str, addresses: Sequence[str], deadline: float | None = None
    ) -> dict[str, int]:
        """Each sender's message to unsubscribe by. Leaves out those with no mail."""
        return self.consult(lambda view: people.newest_from(view, account_id, addresses), deadline)

    def origins(self, text: str, answered: int | None = None) -> list[Json]:
        """The mail that a prepared text has words from. For the add-on, never for the agent."""
        try:
            return self.consult(lambda view: origins.origins_of(view, text, answered))
        except Failure:
            return [origins.UNCHECKED]

    def folders(self, name: str, account_id: str | None = None) -> list[Folder]:
        """One folder; or for a role with no account, that folder of every account."""
        return self.consult(lambda view: view.tree.resolve(name, account_id))

    def tag_key(self, name: str) -> str:
        return self.consult(lambda view: view.tree.tag_key(name))

    def build(self, rest: Callable[[float], bool] | None = None) -> bool:
        """One turn at the index, unless another server is building. Says whether more is left."""
        return self._index(rest or self._rest) or self._catch_up(rest or self._rest)

    def _index(self, rest: Callable[[float], bool]) -> bool:
        return self._repairing(lambda view: self._build(view, rest), None, None)

    def _catch_up(self, rest: Callable[[float], bool]) -> bool:
        """One step of the backlog, which there is with the index off too."""

        def work(view: View) -> bool:
            if view.unreachable:
                return False
            # An index in memory is this server's alone.
            turn = lock(view.store.folder / "backlog.lock")
            with suppress(Timeout), turn.acquire(0) if view.catalog.on_disk else nullcontext():
                backlog.work(view, rest)
                if view.catalog.on_disk:
                    self._follower.log(_READ_FOR_INDEX)
                return True
            return False

        try:
            idle = (store := self._follower.store) is None or not backlog.remains(store)
        except Damaged as damaged:
            self._follower.discard(damaged)
            return False
        return not idle and self._repairing(work, None, None)

    def _repairing(self, work: Callable[[View], T], deadline: float | None, line: Json | None) -> T:
        end = min(deadline or float("inf"), time.monotonic() + WORK_SECONDS)
        for _ in range(4):  # Each database may be damaged.
            try:
                store, unreachable = self._follower.sync(
                    line, max(end - time.monotonic(), STATUS_SECONDS)
                )
                whole = self._follower.shown_whole
                return work(View(store, self.bridge, self.documents, end, unreachable, whole))
            except Damaged as damaged:
                self._follower.discard(damaged)
        message = "Draftsafe's database is damaged again as soon as it is made."
        raise Failure("failed", message, "Ask the person to check the disk.")

    def _build(self, view: View, rest: Callable[[float], bool]) -> bool:
        view.store.purge()
        if view.catalog.reword():
            return True
        if not view.unreachable and not self._warmed:
            self._warmed = True
            self.documents.pool.warm()
        if view.unreachable or not view.catalog.on_disk:
            return False
        self._attendance.attend(view.store.folder)
        with suppress(Timeout), lock(view.store.folder / "building.lock").acquire(0):
            if time.monotonic() - self._retried > RETRY_SECONDS:
                self._retried = time.monotonic()
                builder.try_again(view)
            more = builder.build(view, rest)
            if more:
                self._follower.log(_READ_FOR_INDEX)
            else:
                progress.finished(view)
            return more
        return False

    def _rest(self, seconds: float) -> bool:
        with self._quiet:
            self._quiet.wait_for(lambda: not self._calls, MAX_YIELD_SECONDS)
        return not self._closed.wait(seconds)

    def _work(self, step: Callable[[Callable[[float], bool]], bool], idle: float) -> None:
        more = True
        while self._rest(0 if more else idle):
            more = False
            try:
                more, self._problems[step] = step(self._rest), None
            except Failure as failure:
                self._problems[step] = failure.message if failure.code == "failed" else None
            except Exception as error:
                problem = f"Indexing hit an unexpected {type(error).__name__}."
                if problem != self._problems.get(step) and not self._closed.is_set():
                    # Where, but not the error's own words: they may quote mail.
                    place = "".join(traceback.format_tb(error.__traceback__))
                    log.error("%s\n%s", problem, place)
                self._problems[step] = problem
