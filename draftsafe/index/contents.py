"""Fetches raw mail, reads it, and leaves what was read in the catalog."""

from collections.abc import Sequence
from typing import Literal

from draftsafe.bridge import Failure
from draftsafe.documents import DocumentReader
from draftsafe.index import listing
from draftsafe.index.entries import Entry
from draftsafe.index.finding import not_found, records_of
from draftsafe.index.query import Document
from draftsafe.index.records import UNREAD_STATES, Record
from draftsafe.index.view import View
from draftsafe.mail import read_message, read_parts

Purpose = Literal["read", "search", "index"]
Fetched = dict[int, bytes | Failure]

READ_AT_ONCE = 50
MAX_ATTACHED_CHARACTERS = 1_000_000  # A long book. It bounds the index, and a search's memory.
MAX_ATTACHMENTS_READ = 50
_WITHOUT_TEXT = ("image/", "audio/", "video/", "font/")


def fetch(view: View, records: Sequence[Record], purpose: Purpose) -> Fetched:
    """By ID: the first of `records`, and as many more as one answer holds."""
    fetched = _ask(view, records, purpose)
    missed = [
        i for i, raw in fetched.items() if isinstance(raw, Failure) and raw.code == "not_found"
    ]
    for message_id, record in records_of(view, missed, confirm=True).items() if missed else ():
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
            entry = Entry.read(result["entry"])
            # Found by anything but its own number, it has yet to prove that it is the same one.
            same = entry.reference() == record.reference or view.store.admit([entry]) == [record.id]
            fetched[record.id] = raw if same else not_found([record.id])
        elif result["error"] in ("not_found", "ambiguous"):
            fetched[record.id] = not_found([record.id])
        else:
            message = f"Message {record.id} cannot be read. {result['message']}"
            next_step = "Ask the person to open it in Thunderbird, then try again."
            fetched[record.id] = Failure(result["error"], message, next_step)
    return fetched


def document_of(raw: bytes, reader: DocumentReader | None) -> Document:
    """Without a `reader`, attachments are left unread."""
    message = read_message(raw)
    files = [a for a in message.attachments if not a.content_type.startswith(_WITHOUT_TEXT)]
    if reader is None:
        return Document(message, partly=bool(files))
    texts, partly = [], len(files) > MAX_ATTACHMENTS_READ
    wanted = {file.part_name for file in files[:MAX_ATTACHMENTS_READ]}
    for part in read_parts(raw) if files else ():
        if (file := part.attachment).part_name in wanted:
            extracted = reader.text_of(file.name, file.content_type, part.data, part.charset)
            texts.append(extracted.text)
            partly = partly or not extracted.text.strip()
    text = "\n\n".join(filter(None, texts)).encode(errors="replace").decode()
    partly = partly or len(text) > MAX_ATTACHED_CHARACTERS
    return Document(message, text[:MAX_ATTACHED_CHARACTERS], partly)


def _read_safely(message_id: int, raw: bytes, reader: DocumentReader | None) -> Document | Failure:
    """Whatever fault one message brings out in the reader, it must not stop a search or a build."""
    try:
        return document_of(raw, reader)
    except Exception as error:
        message = f"Reading message {message_id} hit an unexpected {type(error).__name__}."
        return Failure("failed", message, "Ask the person to read it in Thunderbird.")


def absorb(
    view: View, records: Sequence[Record], fetched: Fetched, attachments: bool = True
) -> dict[int, Document | Failure]:
    """Reads what was fetched. The catalog keeps it only for accounts that allow that."""
    reader = view.reader if attachments else None
    read = {
        i: raw if isinstance(raw, Failure) else _read_safely(i, raw, reader)
        for i, raw in fetched.items()
    }
    ours = [r for r in records if r.id in read and r.folder in view.tree.fetchable]
    documents = {r.id: d for r in ours if isinstance(d := read[r.id], Document)}
    failed = [record for record in ours if record.id not in documents]
    if not attachments and view.catalog.takes_text:
        documents = {i: document for i, document in documents.items() if not document.partly}
    with view.catalog.db.writing():
        view.catalog.fill(documents)
        view.catalog.give_up(failed)
        listing.doubt(view.store, {record.folder for record in failed})
    return read


def read(
    view: View, records: Sequence[Record], purpose: Purpose, attachments: bool = False
) -> dict[int, Document | Failure]:
    """By ID, from the index where it can. Leaves out those that there was no time for."""
    found: dict[int, Document | Failure] = {}
    found |= view.catalog.documents([record for record in records if record.stored])
    waiting = [record for record in records if record.id not in found]
    if view.unreachable:
        return found | {record.id: view.unreachable for record in waiting}
    while waiting:
        some = waiting[:READ_AT_ONCE]
        found |= absorb(view, some, fetch(view, some, purpose), attachments)
        waiting = [] if view.late else [record for record in waiting if record.id not in found]
    return found


def skim(view: View, records: Sequence[Record]) -> None:
    """Makes the catalog's headers those of the messages themselves, where it may."""
    fetchable = view.tree.fetchable
    unread = [r for r in records if r.state in UNREAD_STATES and r.folder in fetchable]
    if unread and not view.unreachable:
        read(view, unread, "search", attachments=view.catalog.takes_text)
