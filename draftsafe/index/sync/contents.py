"""Fetches raw mail, reads it, and leaves what was read in the catalog."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from draftsafe.bridge import Failure
from draftsafe.documents.batch import Batch, Reading
from draftsafe.index.model.entries import Entry
from draftsafe.index.model.query import Document
from draftsafe.index.model.records import UNREAD_STATES, WAITING_STATES, Record, State
from draftsafe.index.sync import outages
from draftsafe.index.sync.locating import not_found, records_of
from draftsafe.index.sync.view import View
from draftsafe.mail import Message
from draftsafe.mail.shortfall import leaves_out

Purpose = Literal["read", "search", "index"]
Fetched = dict[int, bytes | Failure]

READ_AT_ONCE = 50
LEAST_SECONDS = 3  # For reading what was fetched, however late it came.
BACKLOG_SECONDS = 600  # By the clock, for a worker that is given no processor time at all.
TOO_COSTLY = (
    "Only the headers were read: the rest takes too long or too much memory to read. "
    "The person can open the message in Thunderbird."
)
NOT_YET = "Only the headers were read: the rest is slow to read, and there was no time. Ask again."
ONLY_THE_START = (
    "Thunderbird has downloaded only the start of this message. "
    "The person can open it there to get the rest."
)


class Start(bytes):
    """A message of which Thunderbird has downloaded no more than this."""


def fetch(view: View, records: Sequence[Record], purpose: Purpose) -> Fetched:
    """By ID: the first of `records`, and as many more as one answer holds."""
    unreadable = view.store.folder_states.unreadable()
    fetched: Fetched = {**outages.hopeless(view, records, by_name=purpose == "read")}
    if asked := [record for record in records if record.id not in fetched]:
        fetched |= _ask(view, asked, purpose)
    missed = [
        i for i, raw in fetched.items() if isinstance(raw, Failure) and raw.code == "not_found"
    ]
    if not missed:
        return fetched
    try:
        found = records_of(view, missed, confirm=True)
    except Failure:
        if view.store.folder_states.unreadable() <= unreadable:
            raise
        return fetch(view, records, purpose)  # A folder has just lost its summary.
    for message_id, record in found.items():
        fetched[message_id] = _ask(view, [record], purpose)[record.id]
    return fetched


def _ask(view: View, records: Sequence[Record], purpose: Purpose) -> Fetched:
    view.require_thunderbird()
    question = {"references": [record.reference for record in records], "purpose": purpose}
    answer, data = view.bridge.fetch("messages/raw", question)
    fetched: Fetched = {}
    at = 0
    for record, result in zip(records, answer["results"], strict=False):
        if "entry" in result:
            raw = data[at : (at := at + result["length"])]
            raw = Start(raw) if result["entry"].get("headersOnly") else raw
            entry = Entry.read(result["entry"])
            # Found by anything but its own number, it has yet to prove that it is the same one.
            same = entry.reference() == record.reference or view.store.admit([entry]) == [record.id]
            fetched[record.id] = raw if same else not_found([record.id])
        elif result["error"] in ("not_found", "ambiguous"):
            fetched[record.id] = not_found([record.id])
        elif result["error"] == "timeout":
            fetched[record.id] = outages.note_silence(view, record, result.get("paced", False))
        else:
            message = f"Message {record.id} cannot be read. {result['message']}"
            next_step = "Ask the person to open it in Thunderbird, then try again."
            fetched[record.id] = Failure(result["error"], message, next_step)
    return fetched


def _document(record: Record, reading: Reading, only_start: bool) -> Document:
    if (message := reading.message) is None:
        state, warning = (State.SLOW, NOT_YET) if reading.wants_body else (State.COSTLY, TOO_COSTLY)
        return Document(Message(reading.headers or record.headers, warnings=(warning,)), "", state)
    if only_start:
        message = replace(message, warnings=(ONLY_THE_START, *message.warnings))
    shortfalls = {
        State.ENCRYPTED: message.encrypted,
        State.SLOW_FILES: reading.wants_files,
        State.PARTIAL: only_start,
        State.CUT: any(map(leaves_out, message.warnings)),
        State.PARTLY: reading.partly,
    }
    state = next((state for state, applies in shortfalls.items() if applies), State.WHOLE)
    return Document(message, reading.attached, state)


def _documents(
    view: View,
    records: Sequence[Record],
    fetched: Fetched,
    batch: Batch,
    files: bool,
    patient: bool,
) -> Iterator[tuple[int, Document]]:
    """The slow ones last. Those that there was no time for are left out, but never the first."""
    costs = view.store.costs
    marks = costs.of(fetched)
    record_of = {
        Reading(bytes(raw), set(marks[record.id])): record
        for record in records
        if isinstance(raw := fetched.get(record.id), bytes)
    }

    def finish(reading: Reading) -> tuple[int, Document]:
        record = record_of[reading]
        costs.change(record.id, marks[record.id], reading.marks)
        return record.id, _document(record, reading, isinstance(fetched[record.id], Start))

    slow = []
    for reading in batch.briefly(record_of, files and not patient):
        if patient:
            slow.append(reading)
        else:
            yield finish(reading)
    for reading in slow:
        batch.patiently(reading, files)
        yield finish(reading)


def _batch(view: View, background: bool, withholds: bool) -> Batch:
    least = BACKLOG_SECONDS if background else LEAST_SECONDS
    return Batch(view.reader, max(view.deadline, time.monotonic() + least), background, withholds)


def absorb(
    view: View,
    records: Sequence[Record],
    fetched: Fetched,
    attachments: bool = True,
    patient: bool = False,
    background: bool = False,
) -> dict[int, Document | Failure]:
    """Reads what was fetched. The catalog keeps it only for accounts that allow that.

    Unless `patient`, what is slow to read is left to the backlog.
    """
    batch = _batch(view, background, view.withholds)
    read: dict[int, Document | Failure] = {
        i: raw for i, raw in fetched.items() if isinstance(raw, Failure)
    }
    for i, document in _documents(view, records, fetched, batch, attachments, patient):
        read[i] = document
        if attachments:
            _ = document.columns  # While the worker reads the next, and no database is held.
    ours = [r for r in records if r.id in read and r.folder in view.tree.fetchable]
    documents = {r.id: d for r in ours if isinstance(d := read[r.id], Document)}
    failed = [r for r in ours if r.id not in documents and not outages.may_pass(fetched[r.id])]
    unreadable = view.store.folder_states.unreadable()  # Their mail waits for them.
    at_fault = [record for record in failed if record.folder not in unreadable]
    if not attachments:
        documents = _without_files(view, ours, documents)
    with view.catalog.db.writing():
        view.catalog.fill(documents)
        # One that was asked for by name fails offline too, which says nothing against it.
        view.catalog.give_up(() if patient and not background else at_fault)
        view.store.folder_states.doubt({record.folder for record in failed})
    return read


def _without_files(
    view: View, records: Sequence[Record], documents: dict[int, Document]
) -> dict[int, Document]:
    """What to keep of documents whose attachments nobody tried: those are not slow for that."""
    waiting = {record.id for record in records if record.state in WAITING_STATES}
    kept = {i: d for i, d in documents.items() if d.state != State.SLOW_FILES or i in waiting}
    if view.catalog.takes_text:
        return kept
    return {i: replace(d, state=State.PARTLY) for i, d in documents.items() if i not in kept} | kept


def read(
    view: View, records: Sequence[Record], purpose: Purpose, attachments: bool = False
) -> dict[int, Document | Failure]:
    """By ID, from the index where it can. Leaves out those that there was no time for."""
    found: dict[int, Document | Failure] = {}
    patient = purpose == "read"
    again = State.SLOW if patient and not view.unreachable else None
    stored = view.catalog.documents([r for r in records if r.stored and r.state != again])
    outdated = view.store.pending.outdated_among(stored) if again else []
    found |= {i: document for i, document in stored.items() if i not in outdated}
    waiting = [record for record in records if record.id not in found]
    if view.unreachable:
        return found | {record.id: view.unreachable for record in waiting}
    while waiting:
        some = waiting[:READ_AT_ONCE]
        found |= absorb(view, some, fetch(view, some, purpose), attachments, patient)
        waiting = [] if view.late else [record for record in waiting if record.id not in found]
    found |= {i: stored[i] for i in outdated if not isinstance(found.get(i), Document)}
    shown = [record for record in records if patient and view.shows_whole(record)]
    return found | _whole(view, shown) if shown else found


def _whole(view: View, records: Sequence[Record]) -> dict[int, Document]:
    """With nothing withheld, and so never for the catalog."""
    fetched = fetch(view, records, "read")
    return dict(_documents(view, records, fetched, _batch(view, False, False), False, True))


def skim(view: View, records: Sequence[Record]) -> None:
    """Makes the catalog's headers those of the messages themselves, where it may."""
    fetchable = view.tree.fetchable
    unread = [r for r in records if r.state in UNREAD_STATES and r.folder in fetchable]
    if unread and not view.unreachable:
        read(view, unread, "search", attachments=view.catalog.takes_text)
