"""Keeps the catalog's list of each folder true where the journal cannot, a step at a time.

Any thread of any server may take the next step. A folder is due for:

| Due    | Because                              | Step                     | Then                 |
| ------ | ------------------------------------ | ------------------------ | -------------------- |
| COUNT  | it was touched, or Thunderbird began | compare counts           | NOTHING, RECENT, ALL |
| RECENT | Thunderbird counts more              | list the last days' mail | NOTHING, ALL         |
| ALL    | it is new, or the counts differ      | list the next page       | NOTHING, FAILED      |

One that is touched meanwhile is due for COUNT again, not for NOTHING. While some mail is hidden,
the add-on gives no count for a large folder. RECENT then ends in UNCOUNTED, and ALL waits for a
later round of the builder: a minute of listing for each arrival would be too much.

Thunderbird counts some IMAP mail that it does not list: what is marked as deleted, and what it has
yet to fetch. Such a surplus can turn into mail while the count stays, so with one no count agrees.

A folder whose summary Thunderbird has lost is FAILED at its COUNT. What was known of it is kept.
"""

import json
import time
from collections.abc import Callable, Iterable, Sequence

from draftsafe.bridge import Bridge, Failure
from draftsafe.index.model.entries import Entry, Json, digest
from draftsafe.index.model.folders import Folder
from draftsafe.index.store.database import Database, Unwritable
from draftsafe.index.store.folder_states import UNKNOWN, UNREADABLE, Due, FolderState
from draftsafe.index.store.profile import Store
from draftsafe.index.sync import partial_mail

RECENT_MS = 3 * 86_400_000
SMALL_FOLDER = 300  # Listing all of it costs no more than asking for its recent mail.


def read_layout(bridge: Bridge) -> Json:
    folders = bridge.call("folders")["folders"]
    layout = bridge.call("accounts")
    accounts = {account["id"] for account in layout["accounts"]}
    return layout | {"folders": [item for item in folders if item["accountId"] in accounts]}


def note_layout(db: Database, layout: Json) -> None:
    if db.note("layout stamp") != (stamp := digest(layout)):
        db.set_note("layout", json.dumps(layout))
        db.set_note("layout stamp", stamp)


def adopt_layout(store: Store, layout: Json) -> None:
    with store.catalog.db.writing():
        note_layout(store.catalog.db, layout)
        keys = [folder.key for folder in store.tree.real]
        store.folder_states.keep_only(keys)
        _lose(store, store.folder_states.outside(keys))


def unfinished(store: Store, folders: Sequence[Folder]) -> list[Folder]:
    return _among(folders, {state.key for state in store.folder_states.waiting()})


def left_as(store: Store, folders: Sequence[Folder], due: Due) -> list[Folder]:
    return _among(folders, store.folder_states.left_as(due))


def failed(store: Store, folders: Sequence[Folder]) -> list[Folder]:
    return _among(folders, store.folder_states.failed())


def _among(folders: Sequence[Folder], keys: set[int]) -> list[Folder]:
    return [folder for folder in folders if folder.key in keys] if keys else []


def counts(bridge: Bridge, folders: Iterable[Folder]) -> dict[str, Json]:
    """By ID: `total` and `unread`, and `unreadable` for one that Thunderbird cannot list."""
    question = {"counts": True, "folderIds": [folder.id for folder in folders]}
    return {item["id"]: item for item in bridge.call("folders", question)["folders"]}


def notice_lost(store: Store, bridge: Bridge, folder: Folder) -> None:
    """For one whose listing has failed. Nothing else tells of a lost summary."""
    if counts(bridge, [folder]).get(folder.id, {}).get("unreadable"):
        store.folder_states.change(folder.key, due=Due.FAILED, page=None, total=UNREADABLE)
    else:
        store.folder_states.doubt([folder.key])


def notice_mended(store: Store, bridge: Bridge, folders: Sequence[Folder]) -> None:
    """Thunderbird tells of a rebuilt summary only if the folder's count has changed."""
    if asked := _among(folders, store.folder_states.unreadable()):
        answers = counts(bridge, asked).items()
        if mended := [digest(name) for name, item in answers if not item.get("unreadable")]:
            store.folder_states.start_again(mended)


def _lose(store: Store, places: list[tuple[int, int]]) -> None:
    if places:
        with store.ids.db.writing():
            store.ids.miss(places)
        store.catalog.drop([message_id for message_id, _ in places])


def _has_grown(before: FolderState, held: int, total: int | None) -> bool:
    """Whether new mail alone may explain the count. One that has stayed tells of an exchange."""
    if total is None:
        return True
    if before.surplus:
        return total != before.total and total >= held + before.surplus
    return total > held


class Lister:
    def __init__(
        self, store: Store, bridge: Bridge, catch_up: Callable[[Store, Bridge], None]
    ) -> None:
        self.store, self.bridge, self.db = store, bridge, store.catalog.db
        self.states, self._catch_up = store.folder_states, catch_up

    def step(self, folders: Sequence[Folder]) -> None:
        """For the most urgent of `folders`. The caller holds `store.listing`."""
        due = {state.key: state.due for state in self.states.waiting()}
        waiting = [folder for folder in folders if folder.key in due]
        if not waiting:
            return
        if self.states.any_to_count():
            self._count()
            return
        folder = min(waiting, key=lambda f: (due[f.key], "inbox" not in f.special_use))
        try:
            (self._list_recent if due[folder.key] == Due.RECENT else self._list_page)(folder)
        except Failure as failure:
            if failure.code not in ("failed", "not_found") or isinstance(failure, Unwritable):
                raise
            self.states.change(folder.key, due=Due.FAILED, page=None)

    def _count(self) -> None:
        rows = [(it.key, it.due, it.touched, it.surplus) for it in self.states.waiting()]
        by_key = self.store.tree.by_key
        asked = [by_key[key] for key, *_ in rows if key in by_key]
        counted = {digest(name): item for name, item in counts(self.bridge, asked).items()}
        to_check = [key for key, due, *_ in rows if due == Due.COUNT]
        replaced = partial_mail.maybe_completed(self.store, self.bridge, to_check)
        with self.db.writing():
            for key, due, touched, surplus in rows:
                total, unread = (counted.get(key, {}).get(name) for name in ("total", "unread"))
                held, held_unread = self.states.held(key)
                agree = not surplus and (total, unread) == (held, held_unread)
                now = self.states.get(key)
                if now.due != due:
                    continue
                if counted.get(key, {}).get("unreadable"):
                    total = UNREADABLE
                    self.states.change(key, due=Due.FAILED, page=None)
                elif now.total == UNREADABLE or key in replaced:
                    self.states.change(key, due=Due.ALL, page=None)
                elif due == Due.COUNT and agree:
                    self.states.settle(key, touched)
                elif due == Due.COUNT:
                    recent = held > SMALL_FOLDER and _has_grown(now, held, total)
                    self.states.change(key, due=Due.RECENT if recent else Due.ALL, page=None)
                # A listing is compared with the count from before it began.
                if self.states.get(key).page is None or now.total is None:
                    self.states.change(key, total=UNKNOWN if total is None else total)
                self.states.forget_touches(key, touched)

    def _list_recent(self, folder: Folder) -> None:
        question: Json = {"folderId": folder.id, "after": int(time.time() * 1000) - RECENT_MS}
        while question:
            page = self.bridge.call("messages/list", question)
            self.store.admit(list(map(Entry.read, page["messages"])))
            question = {"listId": page["listId"]} if page["listId"] else {}
        with self.db.writing():
            now = self.states.get(folder.key)
            if now.total == self.states.held(folder.key)[0] + now.surplus:
                self.states.settle(folder.key, 0)
            elif now.total == UNKNOWN:
                self.states.settle(folder.key, 0, Due.UNCOUNTED)
            else:
                self.states.change(folder.key, due=Due.ALL)

    def _list_page(self, folder: Folder) -> None:
        list_id = self.states.get(folder.key).page
        if list_id is None:
            self.states.begin_round(folder.key)
        # A page that is fetched and then not stored must not be skipped: the listing starts over.
        self.states.change(folder.key, page=None)
        this_round = self.states.get(folder.key).round
        question = {"listId": list_id} if list_id else {"folderId": folder.id}
        try:
            page = self.bridge.call("messages/list", question)
        except Failure as failure:
            if failure.code == "not_found" and list_id:
                return
            raise
        # The journal goes first, or a copy left by a move would be taken for what moved.
        self._catch_up(self.store, self.bridge)
        with self.store.applying, self.db.writing():
            if self.states.get(folder.key).round != this_round:
                return
            ids = self.store.admit(list(map(Entry.read, page["messages"])), paged=True)
            partial_mail.read_again(self.store, dict(zip(ids, page["messages"], strict=True)))
            self.states.change(folder.key, page=page["listId"])
            if not page["listId"]:
                self._finish(folder.key)

    def _finish(self, key: int) -> None:
        now = self.states.get(key)
        _lose(self.store, self.states.unseen(now))
        surplus = max((now.total or 0) - self.states.held(key)[0], 0)
        self.states.change(key, surplus=min(surplus, now.surplus) if now.touched else surplus)
        self.states.settle(key, 0)
