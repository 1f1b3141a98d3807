"""The add-on's reading routes over a mailbox in memory, for what real Thunderbird is too slow or
too well-behaved to show. It stands in for `Bridge`."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

from draftsafe.bridge import Failure, Published
from draftsafe.bridge.files import not_running
from draftsafe.mail import read_headers

PAGE = 100
UNCOUNTABLE = {"total": None, "unread": None, "unreadable": True}
SPECIAL = {"Posteingang": "inbox", "Gesendet": "sent", "Papierkorb": "trash", "Entwürfe": "drafts"}


@dataclass(eq=False)
class Stored:
    raw: bytes
    folder: str
    number: int
    read: bool = False
    tags: list = field(default_factory=list)
    broken: bool = False

    def __post_init__(self):
        self.headers = read_headers(self.raw)


def spelled(person):
    return f'"{person.name}" <{person.address}>' if person else ""


class FakeThunderbird:
    def __init__(self):
        self.folders = list(SPECIAL)
        self.mail = []
        self.without_summary = set()
        self.unlisted = Counter()
        self.events = []
        self.forgotten = 0
        self.run, self.revision, self.access = "run0", "first", "on"
        self.running = self.index = self.fetch_bodies = self.subjects = self.counts = True
        self.withholds = False
        self.calls = Counter()
        self.log = []
        self.before_call = lambda route, body: None
        self._numbers = itertools.count(1)
        self._lists = {}

    def folder(self, path):
        if path not in self.folders:
            self.folders.append(path)
            self.events.append({"kind": "folder", "accountId": "a", "folderId": f"a://{path}"})
        return path

    def add(self, path, *raws, announced=True):
        added = [Stored(raw, self.folder(path), next(self._numbers)) for raw in raws]
        self.mail += added
        self.events += [{"kind": "arrived", "message": self.entry(m)} for m in added if announced]
        self.events.append({"kind": "touched", "folderId": f"a://{path}"})
        return added

    def move(self, message, path):
        before = self.entry(message)
        message.folder, message.number = self.folder(path), next(self._numbers)
        self.events.append({"kind": "moved", "from": before, "message": self.entry(message)})

    def delete(self, message):
        self.mail.remove(message)
        self.events.append({"kind": "removed", "from": self.entry(message)})

    def mark_read(self, message):
        message.read = True
        self.events.append({"kind": "changed", "message": self.entry(message)})

    def lose_journal(self):
        self.events.append({"kind": "started", "run": self.run})
        self.forgotten = len(self.events)

    def restart(self):
        """The same numbers come back, for other messages."""
        self.run += "+"
        self._numbers, self._lists = itertools.count(1), {}
        for message in reversed(self.mail):
            message.number = next(self._numbers)
        self.events.append({"kind": "started", "run": self.run})

    def entry(self, message):
        headers = message.headers
        return {
            "accountId": "a",
            "folderId": f"a://{message.folder}",
            "messageId": headers.message_id or f"md5:{headers.subject}",
            "date": int(headers.date.timestamp()) * 1000,
            "size": len(message.raw),
            "number": message.number,
            "run": self.run,
            "subject": headers.subject.removeprefix("Re: ") if self.subjects else None,
            "author": spelled(headers.sender),
            "recipients": list(map(spelled, headers.to)),
            "ccList": list(map(spelled, headers.cc)),
            "read": message.read,
            "flagged": False,
            "tags": list(message.tags),
        }

    def locate(self, reference):
        def fits(message, names):
            entry = self.entry(message)
            return all(entry[name] == reference[name] for name in names)

        same = ("folderId", "messageId", "date", "size")
        hinted = [m for m in self.mail if m.number == reference["number"]]
        found = [m for m in hinted if fits(m, (*same, "run"))]
        found = found or [m for m in self.mail if fits(m, same)]
        found = [m for m in found if m.folder not in self.without_summary]
        return found[0] if len(found) == 1 else "ambiguous" if found else "not_found"

    def published(self):
        return Published("profile", self.revision, self.access, self.index, self.withholds)

    def call(self, route, body=None, timeout=None):
        return self.fetch(route, body)[0]

    def fetch(self, route, body=None, timeout=None):
        self.before_call(route, body)
        if not self.running:
            raise not_running()
        if self.access == "paused":
            raise Failure("forbidden", "Paused.", "Ask the person.")
        self.calls[route] += 1
        answer = getattr(self, "_" + route.replace("/", "_"))(**(body or {}))
        return answer if isinstance(answer, tuple) else (answer, b"")

    def _journal(self, cursor=None, log=None):
        self.log += [log] if log else []
        gap = cursor is None or int(cursor) < self.forgotten
        return {
            "events": [] if gap else self.events[int(cursor) :],
            "cursor": str(len(self.events)),
            "more": False,
            "gap": gap,
            "layout": f"{self.run} {self.fetch_bodies}",
            "profile": "profile",
            "withholdCodes": self.withholds,
            **{name: getattr(self, name) for name in ("run", "revision", "access", "index")},
        }

    def _calendars(self):
        return {"zone": "UTC", "calendars": []}

    def _log_lines(self, kind, lines):
        self.log += [{"kind": kind, **line} for line in lines]

    def _log(self, **line):
        self.log.append(line)
        return {}

    def _contacts(self, query):
        return {"allowed": False, "contacts": []}

    def _accounts(self):
        account = {"id": "a", "name": "A", "type": "pop3", "fetchBodies": self.fetch_bodies}
        identities = [{"id": "id1", "name": "Robin", "address": "robin@work.example"}]
        return {"accounts": [account | {"identities": identities}], "tags": []}

    def _folders(self, **_):
        totals = Counter(message.folder for message in self.mail) + self.unlisted
        unread = Counter(message.folder for message in self.mail if not message.read)
        return {
            "folders": [
                {
                    "id": f"a://{path}",
                    "accountId": "a",
                    "path": f"/{path}",
                    "name": path,
                    "parentId": None,
                    "specialUse": [SPECIAL[path]] if path in SPECIAL else [],
                    "virtual": False,
                    "total": totals[path] if self.counts else None,
                    "unread": unread[path],
                }
                | (UNCOUNTABLE if path in self.without_summary else {})
                for path in self.folders
            ]
        }

    def _messages_list(self, folderId=None, listId=None, after=0, before=2**62):
        if folderId in {f"a://{path}" for path in self.without_summary}:
            raise Failure("failed", f"{folderId} has no summary.", "Open it.")
        if listId is None:
            entries = [self.entry(m) for m in self.mail if f"a://{m.folder}" == folderId]
            entries = [entry for entry in entries if after <= entry["date"] <= before]
        elif (entries := self._lists.pop(listId, None)) is None:
            raise Failure("not_found", "That listing has ended.", "List again.")
        name = f"{self.run} {self.calls['messages/list']}" if entries[PAGE:] else None
        self._lists[name] = entries[PAGE:]
        return {"messages": entries[:PAGE], "listId": name}

    def _messages_locate(self, references):
        found = map(self.locate, references)
        return {
            "results": [{"error": m} if type(m) is str else {"entry": self.entry(m)} for m in found]
        }

    def _messages_raw(self, references, purpose):
        results, data = [], b""
        for message in map(self.locate, references):
            if type(message) is str or message.broken:
                results.append(
                    {"error": message if type(message) is str else "failed", "message": ""}
                )
            elif purpose == "index" and not self.fetch_bodies:
                results.append({"error": "forbidden", "message": ""})
            else:
                results.append({"entry": self.entry(message), "length": len(message.raw)})
                data += message.raw
        return {"results": results}, data
