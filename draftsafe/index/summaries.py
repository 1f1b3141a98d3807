"""Counts a search's matches in groups, each with a search ID that stands for just its mail."""

import calendar
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from draftsafe.bridge import Failure
from draftsafe.index import contents, coverage, people, search, tokens
from draftsafe.index.catalog import ID_BITS, State
from draftsafe.index.conversations import skim_if_few
from draftsafe.index.database import listed
from draftsafe.index.entries import Json, local_time
from draftsafe.index.matches import Matches
from draftsafe.index.query import Criteria
from draftsafe.index.rows import MAX_NAME, cut
from draftsafe.index.view import View

GroupBy = Literal["sender", "domain", "list", "folder", "month"]
MAX_GROUPS = 50


@dataclass(frozen=True)
class Cursor:
    criteria: Criteria
    group_by: GroupBy
    start: int = 0
    newest_id: int | None = None
    """Holds the counts, and so the order, still while mail arrives."""


CURSOR = TypeAdapter(Cursor)


@dataclass(slots=True)
class Group:
    key: str
    name: str
    count: int = 0
    unread: int = 0
    size: int = 0
    last_rank: int = 0
    replied: bool = False
    one_click: bool = False
    any_read: bool = False
    """Whether the headers of any of its messages are known."""


def resume(criteria: Criteria, group_by: GroupBy | None, token: str | None) -> Cursor:
    if not token:
        return Cursor(criteria, group_by or "sender")
    cursor = tokens.decode("g", CURSOR, token, "cursor", "invalid_argument")
    if criteria not in (Criteria(), cursor.criteria) or group_by not in (None, cursor.group_by):
        message = "`cursor` belongs to a summary with other filters or other groups."
        raise Failure("invalid_argument", message, "Repeat the first call's arguments with it.")
    return cursor


def summarize(view: View, cursor: Cursor, fit: search.Fit) -> Json:
    matches = Matches(view, cursor.criteria, cursor.newest_id)
    unlisted_sent = view.list_folders(view.tree.within("sent"), seconds=5)
    skim_if_few(view)
    hits = matches.everything()
    ids = [hit.id for hit in (hits if cursor.group_by == "folder" else matches.one_each(hits))]
    if cursor.group_by == "list":
        _skim(view, ids)
    groups, unknown = _count(view, ids, cursor.group_by)
    if cursor.group_by == "month":
        groups.sort(key=lambda group: group.key, reverse=True)
    else:
        groups.sort(key=lambda group: (-group.count, group.key))
    some = groups[cursor.start : cursor.start + MAX_GROUPS]
    shown = fit([_described(matches, cursor, group) for group in some])
    end = cursor.start + len(shown)
    following = replace(cursor, start=end, newest_id=cursor.newest_id or view.store.ids.newest())
    covered = matches.coverage()
    if unknown:
        covered["notSearched"].append(coverage.gap("headers_not_read", unknown))
    if unlisted_sent and not matches.unlisted:
        covered["notSearched"].append(coverage.gap("folders_indexing", folders=unlisted_sent))
    counted = not (matches.unlisted or matches.out_of_time or (unknown and view.late))
    return {
        "groupBy": cursor.group_by,
        "groups": shown,
        "groupCount": len(groups),
        "total": len({hit.original for hit in hits}),
        "complete": counted and end >= len(groups),
        "nextCursor": tokens.encode("g", CURSOR, following) if end < len(groups) else None,
        "coverage": covered,
        **view.staleness(),
    }


def _skim(view: View, ids: list[int]) -> None:
    sql = f"SELECT id FROM messages WHERE state != 3 AND state <= {State.LISTED:d}"
    unread = set(view.catalog.db.column(sql))
    waiting = [message_id for message_id in ids if message_id in unread]
    for at in range(0, len(waiting), contents.READ_AT_ONCE):
        if not view.late:
            contents.skim(
                view, view.catalog.records("id", waiting[at : at + contents.READ_AT_ONCE])
            )


def _facts(view: View, ids: list[int]) -> Iterator[Any]:
    columns = "id, rank, folder, sender, list, unread, size, header_id, one_click, state"
    # Reading the table through is quicker than looking up much of it.
    which = f"WHERE id IN {listed(ids)}" if len(ids) < 10_000 else ""
    wanted = set(ids)
    rows = view.catalog.db.rows(f"SELECT {columns} FROM messages {which}")
    return (row for row in rows if row[0] in wanted)


def _count(view: View, ids: list[int], group_by: GroupBy) -> tuple[list[Group], int]:
    """The groups, and how many of the messages have not been read."""
    db, tree = view.catalog.db, view.tree
    senders = {row[0]: row[1:] for row in db.rows("SELECT id, address, name, domain FROM people")}
    written_to = people.written_to(view) - tree.own_addresses
    sent = listed(folder.key for folder in tree.within("sent"))
    answered = set(db.column(f"SELECT parent FROM messages WHERE folder IN {sent}")) - {None}
    namings: dict[str, Callable[..., tuple[str, str]]] = {
        "sender": lambda sender, *_: (sender[0], sender[1]),
        "domain": lambda sender, *_: (sender[2], ""),
        "list": lambda sender, listing, *_: (listing or "", sender[1]),
        "folder": lambda _, __, key, *___: (tree.by_key[key].id, tree.by_key[key].path),
        "month": lambda *facts: ("{}-{:02}".format(*time.localtime(facts[3] >> ID_BITS)), ""),
    }
    naming, groups, unknown = namings[group_by], dict[str, Group](), 0
    for _, rank, folder, who, listing, unread, size, name, one_click, state in _facts(view, ids):
        sender = senders.get(who, ("", "", ""))
        read = State.SKIMMED <= state < State.UNREADABLE
        unknown += not read
        if folder not in tree.by_key or (group_by == "list" and not listing):
            continue
        key, label = naming(sender, listing, folder, rank)
        group = groups.get(key) or groups.setdefault(key, Group(key, label))
        group.count += 1
        group.unread += unread
        group.size += size
        if rank > group.last_rank:
            group.last_rank, group.name = rank, label or group.name
        group.replied = group.replied or sender[0] in written_to or name in answered
        group.one_click = group.one_click or bool(one_click)
        group.any_read = group.any_read or read
    return list(groups.values()), unknown


def _described(matches: Matches, cursor: Cursor, group: Group) -> Json:
    return {
        "key": cut(group.key, MAX_NAME),
        **({"name": cut(group.name, MAX_NAME)} if group.name else {}),
        "searchId": search.search_id(matches, _narrowed(cursor, group.key)),
        "count": group.count,
        "unread": group.unread,
        "size": group.size,
        "lastDate": local_time((group.last_rank >> ID_BITS) * 1000).isoformat(),
        "everReplied": group.replied,
        "oneClickUnsubscribe": group.one_click if group.any_read else None,
    }


def _narrowed(cursor: Cursor, key: str) -> Criteria:
    criteria = cursor.criteria
    if cursor.group_by == "folder":
        return replace(criteria, folder=key)
    if cursor.group_by != "month":
        return replace(criteria, group=(cursor.group_by, key))
    year, month = map(int, key.split("-"))
    last_day = calendar.monthrange(year, month)[1]
    after = int(datetime(year, month, 1).timestamp()) * 1000 if year > 1970 or month > 1 else 0
    before = int(datetime(year, month, last_day, 23, 59, 59).timestamp()) * 1000 + 999
    return replace(
        criteria,
        after=max(after, criteria.after or after),
        before=min(before, criteria.before or before),
    )
