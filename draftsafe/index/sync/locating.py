"""From a message ID to the very message in Thunderbird, or to `not_found`. Never to another one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from draftsafe.bridge import Failure
from draftsafe.index.model.entries import Entry, Json
from draftsafe.index.model.folders import Folder
from draftsafe.index.model.records import Record
from draftsafe.index.store.folder_states import Due
from draftsafe.index.store.ids import Company, Copy, Fate, described
from draftsafe.index.sync import gmail, listing
from draftsafe.index.sync.view import View

MAX_LOCATED = 2000  # The route's limit.
MAX_IDS_NAMED = 20
MAX_SCANS = 5  # Up to this many messages of a folder are each looked for by their own date.


def not_found(ids: Sequence[int]) -> Failure:
    named = ", ".join(map(str, ids[:MAX_IDS_NAMED])) + ("…" if len(ids) > MAX_IDS_NAMED else "")
    return Failure(
        "not_found",
        f"There is no message with the ID {named}. It may have been deleted.",
        "Call search_messages for current IDs.",
    )


def records_of(view: View, ids: Sequence[int], confirm: bool = False) -> dict[int, Record]:
    """Leaves out those that are gone. With `confirm`, Thunderbird has just vouched for the rest."""
    copies = {asked: copy for asked in ids if (copy := view.store.ids.get(asked))}
    wanted = {copy.id: copy for copy in copies.values() if copy.fate != Fate.REMOVED}
    records = {record.id: record for record in view.catalog.records("id", wanted)}
    if confirm:
        view.require_thunderbird()
    # Until a folder has been listed anew, the catalog may lack events that another server took.
    doubted = set() if view.unreachable else view.store.folder_states.left_as(Due.ALL)
    unsure = {i: r for i, r in records.items() if confirm or r.folder in doubted}
    found = {i: i for i, r in records.items() if i not in unsure and r.folder in view.tree.by_key}
    found |= _confirmed(view, list(unsure.values()))
    if missed := [copy for copy in wanted.values() if copy.id not in found]:
        view.require_thunderbird()
        found |= _look_for(view, missed)
    gone = {copy.id: copy for copy in copies.values() if copy.id not in found}
    found |= gmail.survivors(view, list(gone.values()), _dated)
    if unsure or gone or missed:
        records = {record.id: record for record in view.catalog.records("id", found.values())}
    now = {asked: found.get(copy.id, 0) for asked, copy in copies.items()}
    return {asked: records[current] for asked, current in now.items() if current in records}


def all_records_of(view: View, ids: Sequence[int], confirm: bool = False) -> list[Record]:
    records = records_of(view, ids, confirm)
    if missing := [message_id for message_id in dict.fromkeys(ids) if message_id not in records]:
        raise not_found(missing)
    return [records[message_id] for message_id in ids]


def _confirmed(view: View, records: list[Record]) -> dict[int, int]:
    found: dict[int, int] = {}
    for at in range(0, len(records), MAX_LOCATED):
        some = records[at : at + MAX_LOCATED]
        answer = view.bridge.call("messages/locate", {"references": [r.reference for r in some]})
        pairs = [(r, a) for r, a in zip(some, answer["results"], strict=True) if "entry" in a]
        ids = view.store.admit([Entry.read(answer["entry"]) for _, answer in pairs])
        found |= {i: i for (record, _), i in zip(pairs, ids, strict=True) if record.id == i}
    return found


def _look_for(view: View, missed: list[Copy]) -> dict[int, int]:
    """By date, as no Message-ID is stored: where each was last seen, and then everywhere."""
    found: dict[int, int] = {}
    by_folder = defaultdict(list)
    for copy in missed:
        by_folder[copy.folder].append(copy)
    for key, copies in by_folder.items():
        if key in view.tree.by_key:
            ids = view.store.admit(list(_dated(view, view.tree.by_key[key], copies)))
            found |= {copy.id: copy.id for copy in copies if copy.id in ids}
    lost = [copy for copy in missed if copy.id not in found]
    with view.store.applying:
        # One that the journal has moved meanwhile is not lost.
        moved = {c.id: c.id for c in lost if view.store.ids.get(c.id) != c}
        lost = [copy for copy in lost if copy.id not in moved]
        view.store.ids.miss((copy.id, copy.folder) for copy in lost)
        view.catalog.drop([copy.id for copy in lost])
    return found | moved | _elsewhere(view, [copy for copy in lost if copy.company == Company.NONE])


def _elsewhere(view: View, lost: list[Copy]) -> dict[int, int]:
    if not lost:
        return {}
    unlistable = listing.failed(view.store, view.tree.real)
    folders = [folder for folder in view.tree.real if folder not in unlistable]
    entries = [entry for folder in folders for entry in _dated(view, folder, lost)]
    alike = defaultdict(list)
    for entry, message_id in zip(entries, view.store.admit(entries), strict=True):
        seen = described(entry)
        alike[seen.stamp].append((seen, message_id))
    found: dict[int, int] = {}
    for copy in lost:
        # Its new place may have been listed, and numbered, before its old one was missed.
        heirs = [i for seen, i in alike[copy.stamp] if seen.resembles(copy) and i >= copy.id]
        if copy.id in heirs:
            found[copy.id] = copy.id
        elif len(heirs) == 1:
            view.store.ids.merge(copy.id, heirs[0])
            found[copy.id] = heirs[0]
    return found


def _dated(view: View, folder: Folder, copies: Iterable[Copy]) -> Iterator[Entry]:
    stamps, dates = zip(*((copy.stamp, copy.date) for copy in copies), strict=True)
    wanted, distinct = set(stamps), set(dates)
    spans = [(d, d) for d in distinct] if len(distinct) <= MAX_SCANS else [(min(dates), max(dates))]
    for after, before in spans:
        question: Json = {"folderId": folder.id, "after": after, "before": before}
        while question:
            if view.late:
                message = "Thunderbird was too slow in finding those messages again."
                raise Failure("timeout", message, "Try again, or search for them anew.")
            try:
                page = view.bridge.call("messages/list", question)
            except Failure as failure:
                if failure.code == "not_found" and "folderId" in question:
                    return
                if failure.code == "failed":
                    listing.notice_lost(view.store, view.bridge, folder)
                raise
            entries = map(Entry.read, page["messages"])
            yield from (entry for entry in entries if described(entry).stamp in wanted)
            question = {"listId": page["listId"]} if page["listId"] else {}
