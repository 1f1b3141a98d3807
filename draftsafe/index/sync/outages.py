"""Which mail cannot be fetched for now: its server is silent, the day's allowance of downloads
from it is spent, or its folder cannot be listed.

Such mail waits and is named in the coverage. It holds up no other, and nothing is given up on.
"""

import time
from collections.abc import Sequence

from draftsafe.bridge import Failure
from draftsafe.index.model.records import Record
from draftsafe.index.sync.view import View

RETRY_SECONDS = 5  # A silent server is left alone for this long, and for the rest of that call.
REPORTED_SECONDS = 15  # Longer than the builder takes from one try to the next.
MAX_NAMED = 10


def note_silence(view: View, record: Record, paced: bool) -> Failure:
    account = record.reference["accountId"]
    view.catalog.db.set_note(f"paced {account}", paced)
    view.catalog.db.set_note(f"silent {account}", time.time())
    return _unanswered(record)


def is_paced(view: View, account: str) -> bool:
    """Of a silent account: whether it is the add-on that holds back, and not the server."""
    return bool(view.catalog.db.note(f"paced {account}"))


def may_pass(fetched: bytes | Failure) -> bool:
    """A body is forbidden when the person has just turned bodies off, which is no fault in it."""
    return isinstance(fetched, Failure) and fetched.code in ("timeout", "forbidden")


def silent_accounts(view: View, seconds: float) -> set[str]:
    def is_silent(account: str) -> bool:
        noted = view.catalog.db.note(f"silent {account}") or 0
        return view.began - seconds < noted <= time.time()

    return set(filter(is_silent, view.tree.accounts))


def silent_folders(view: View, seconds: float = RETRY_SECONDS) -> set[int]:
    accounts = silent_accounts(view, seconds)
    return {f.key for f in view.tree.real if f.account_id in accounts} if accounts else set()


def fetchable(view: View) -> set[int]:
    """The folders whose mail a search or the index may fetch, and has a hope of getting."""
    return view.tree.fetchable - silent_folders(view) - view.store.folder_states.unreadable()


def hopeless(view: View, records: Sequence[Record], by_name: bool) -> dict[int, Failure]:
    """Why not to ask for them, by ID. What is wanted `by_name` may be stored, so it is tried."""
    silent = set() if by_name else silent_folders(view)
    unreadable = view.store.folder_states.unreadable()
    found = {record.id: _unanswered(record) for record in records if record.folder in silent}
    return found | {r.id: _unlisted(r) for r in records if r.folder in unreadable}


def held_up(view: View) -> tuple[int, str]:
    """How many listed messages the index cannot read for now, and what keeps it from any mail."""
    tree, unreadable = view.tree, view.store.folder_states.unreadable()
    silent = silent_folders(view, REPORTED_SECONDS)
    waiting = view.store.pending.by_folder((silent | unreadable) & tree.fetchable)
    causes = []
    held = {tree.by_key[key].account_id for key in silent & waiting.keys()}
    if accounts := sorted(account for account in held if not is_paced(view, account)):
        causes.append(f"Mail of {', '.join(accounts)} waits for a server that does not answer.")
    if folders := [folder.id for folder in tree.real if folder.key in unreadable]:
        named = ", ".join(folders[:MAX_NAMED]) + ("…" if len(folders) > MAX_NAMED else "")
        causes.append(f"Thunderbird cannot list {named}. Opening a folder there mends that.")
    return sum(waiting.values()), " ".join(causes)


def _unanswered(record: Record) -> Failure:
    message = f"Message {record.id} is not stored here, and its mail server has not answered."
    return Failure(
        "timeout", message, "Try again later, or ask the person whether Thunderbird is online."
    )


def _unlisted(record: Record) -> Failure:
    message = f"Message {record.id} is in a folder that Thunderbird cannot list."
    return Failure("failed", message, "Ask the person to open that folder in Thunderbird.")
