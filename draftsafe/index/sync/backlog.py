"""The reading that no call and no build waits for: slow messages, one at a time under the full
limits, and all that a server with an earlier reader has indexed."""

from collections.abc import Callable

from draftsafe.bridge import Failure
from draftsafe.documents.batch import SLOW_FILES
from draftsafe.index.model.records import Record, State
from draftsafe.index.store.profile import Store
from draftsafe.index.sync import builder, contents
from draftsafe.index.sync.view import View


def remains(store: Store) -> bool:
    folders = store.tree.fetchable
    return bool(store.pending.next_slow(folders) or store.pending.outdated(folders, 1))


def work(view: View, rest: Callable[[float], bool]) -> None:
    """Takes one step. `rest` is as for `builder.build`."""
    slow = view.store.pending.next_slow(view.store.tree.fetchable)
    if records := view.catalog.records("id", slow):
        _read_slow(view, records)
    elif outdated := view.store.pending.outdated(view.store.tree.fetchable, builder.BATCH):
        _read_again(view, outdated, rest)


def _read_again(view: View, ids: list[int], rest: Callable[[float], bool]) -> None:
    """The earlier reading stays until there is a new one."""
    records = view.catalog.records("id", ids)
    gently = builder.is_unpaced(view, records)
    records = records[: builder.GENTLE_BATCH] if gently else records
    fetched = contents.fetch(view, records, "index")
    contents.absorb(view, records, fetched, background=True)
    view.store.pending.put_off(i for i, raw in fetched.items() if isinstance(raw, Failure))
    rest(builder.GENTLE_PAUSE_SECONDS if gently else 0)


def _read_slow(view: View, records: list[Record]) -> None:
    fetched = contents.fetch(view, records, "index" if view.catalog.on_disk else "search")
    contents.absorb(view, records, fetched, patient=True, background=True)
    # What Thunderbird cannot give now is named in the coverage, until `builder.try_again`.
    missed = [
        i for i, raw in fetched.items() if isinstance(raw, Failure) and raw.code != "forbidden"
    ]
    for message_id in missed:
        view.store.costs.change(message_id, set(), {SLOW_FILES})
    view.catalog.restate(missed, {State.SLOW_FILES: State.PARTLY, State.SLOW: State.UNREADABLE})
