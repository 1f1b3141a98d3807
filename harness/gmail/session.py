"""One client's connection to the Gmail-like server."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from email.parser import HeaderParser
from typing import NamedTuple

from harness.gmail.labels import ALL_MAIL, DRAFTS, SENT, SYSTEM, Folder, Labels, Message, Refused
from harness.gmail.wire import BYTES, chosen, quoted, read_command, section

CAPABILITIES = "IMAP4rev1 UNSELECT IDLE NAMESPACE CHILDREN X-GM-EXT-1 UIDPLUS MOVE SPECIAL-USE"
FLAGS = r"\Answered \Flagged \Draft \Deleted \Seen"
LABEL_NAMES = {"INBOX": r"\Inbox", DRAFTS: r"\Draft", SENT: r"\Sent"}


class Told(NamedTuple):
    """A message of the selected folder, as the client last heard of it."""

    uid: int
    message: Message
    flags: frozenset[str]


class Session:
    def __init__(self, labels: Labels, writer: asyncio.StreamWriter) -> None:
        self._labels, self._writer = labels, writer
        self._name, self._folder = "", Folder(0)
        self._told: list[Told] = []
        self._by_uid = False

    async def serve(self, reader: asyncio.StreamReader) -> None:
        self._say("* OK Ready")
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            while True:
                tag, verb, *words = await read_command(reader, self._writer)
                self._by_uid = verb.upper() == "UID"
                verb = (words.pop(0) if self._by_uid else verb).upper()
                if verb == "IDLE":
                    await self._idle(reader)
                self._say(f"{tag} {self._answer(verb, words)}")
                await self._writer.drain()

    def _say(self, line: str) -> None:
        self._writer.write(f"{line}\r\n".encode(BYTES))

    async def _idle(self, reader: asyncio.StreamReader) -> None:
        """News waits for the DONE. Any that crossed it would stall Thunderbird's connection."""
        self._say("+ idling")
        await reader.readuntil(b"\n")

    def _answer(self, verb: str, words: list[str]) -> str:
        commands: dict[str, Callable[..., str | None]] = {
            **dict.fromkeys(("LOGIN", "NOOP", "CHECK", "IDLE", "EXPUNGE"), lambda *_: None),
            **dict.fromkeys(("SUBSCRIBE", "UNSUBSCRIBE"), lambda _: None),
            **dict.fromkeys(("SELECT", "EXAMINE"), self._select),
            **dict.fromkeys(("CLOSE", "UNSELECT"), self._close),
            **dict.fromkeys(("LIST", "LSUB"), lambda *words: self._list(verb, *words)),
            **dict.fromkeys(("COPY", "MOVE"), lambda *words: self._copy(verb, *words)),
            "CAPABILITY": lambda: self._say(f"* CAPABILITY {CAPABILITIES}"),
            "NAMESPACE": lambda: self._say('* NAMESPACE (("" "/")) NIL NIL'),
            "LOGOUT": lambda: self._say("* BYE"),
            "CREATE": self._labels.create,
            "RENAME": self._labels.rename,
            "DELETE": self._labels.delete,
            "STATUS": self._status,
            "APPEND": self._append,
            "SEARCH": self._search,
            "FETCH": self._fetch,
            "STORE": self._store,
        }
        try:
            code = commands[verb](*("INBOX" if w.upper() == "INBOX" else w for w in words))
        except Refused as refusal:
            return f"NO {refusal}"
        except (LookupError, TypeError, ValueError) as error:
            return f"BAD The harness does not know this use of {verb}: {error!r}"
        # An expunge would shift the numbers that these have just used.
        if self._by_uid or verb not in ("FETCH", "STORE", "SEARCH"):
            self._tell_news()
        return f"OK [{code}] Success" if code else "OK Success"

    def _present(self) -> list[Told]:
        return [Told(uid, it, it.flags) for it, uid in self._folder.uids.items()]

    def _tell_news(self) -> None:
        for number, told in reversed(list(enumerate(self._told, 1))):
            if self._folder.uids.get(told.message) != told.uid:
                del self._told[number - 1]
                self._say(f"* {number} EXPUNGE")
        before, self._told = self._told, self._present()
        for number, (old, new) in enumerate(zip(before, self._told, strict=False), 1):
            if old.flags != new.flags:
                self._say(f"* {number} FETCH (UID {new.uid} {self._item('FLAGS', new)})")
        if len(self._told) > len(before):
            self._say(f"* {len(self._told)} EXISTS")

    def _chosen(self, wanted: str) -> dict[int, Told]:
        """By sequence number, less those that have gone meanwhile."""
        numbers = [it.uid if self._by_uid else n for n, it in enumerate(self._told, 1)]
        named = {at + 1: self._told[at] for at in chosen(wanted, numbers)}
        return {n: it for n, it in named.items() if self._folder.uids.get(it.message) == it.uid}

    def _list(self, verb: str, reference: str, pattern: str, *_: str) -> None:
        wanted = re.escape(reference + pattern).replace(r"\*", ".*").replace("%", "[^/]*")
        names = self._labels.folders
        for name in (name for name in names if re.fullmatch(wanted, name)):
            parent = any(other.startswith(f"{name}/") for other in names)
            attributes = [r"\HasChildren" if parent else r"\HasNoChildren", SYSTEM.get(name, "")]
            self._say(f'* {verb} ({" ".join(attributes).strip()}) "/" {quoted(name)}')

    def _close(self) -> None:
        self._name, self._folder, self._told = "", Folder(0), []

    def _select(self, name: str) -> str:
        self._close()
        self._name, self._folder = name, self._labels.folder(name)
        self._told = self._present()
        self._say(f"* FLAGS ({FLAGS})")
        self._say(rf"* OK [PERMANENTFLAGS ({FLAGS} \*)] Flags permitted")
        self._say(f"* OK [UIDVALIDITY {self._folder.validity}] UIDs valid")
        self._say(f"* {len(self._told)} EXISTS")
        self._say("* 0 RECENT")
        self._say(f"* OK [UIDNEXT {self._folder.next_uid}] Predicted next UID")
        return "READ-WRITE"

    def _status(self, name: str, *items: str) -> None:
        folder = self._labels.folder(name)
        facts = {
            "MESSAGES": len(folder.uids),
            "RECENT": 0,
            "UIDNEXT": folder.next_uid,
            "UIDVALIDITY": folder.validity,
            "UNSEEN": sum(r"\Seen" not in message.flags for message in folder.uids),
        }
        told = " ".join(f"{item} {facts[item]}" for item in map(str.upper, items))
        self._say(f"* STATUS {quoted(name)} ({told})")

    def _append(self, name: str, *words: str) -> str:
        *marks, text = words
        headers = HeaderParser().parsestr(text)
        topic = (f"{headers['References'] or ''} {headers['Message-ID']}").split()[0]
        flags = frozenset(mark for mark in marks if " " not in mark)  # The other is a date.
        message = self._labels.receive(name, text.encode(BYTES), flags, topic)
        folder = self._labels.folder(name)
        return f"APPENDUID {folder.validity} {folder.uids[message]}"

    def _search(self, *words: str) -> None:
        found = self._chosen("1:*")
        match [word.upper() for word in words if word.upper() not in ("ALL", "UNDELETED")]:
            case []:
                pass
            case ["HEADER", name, value]:
                item = f"BODY[HEADER.FIELDS ({name})]"
                found = {n: it for n, it in found.items() if value in self._item(item, it).upper()}
            case _:
                raise ValueError(words)
        self._say(
            "* SEARCH" + "".join(f" {t.uid if self._by_uid else n}" for n, t in found.items())
        )

    def _item(self, item: str, told: Told) -> str:
        message = told.message
        match item:
            case "UID":
                return f"UID {told.uid}"
            case "FLAGS":
                return f"FLAGS ({' '.join(sorted(message.flags))})"
            case "RFC822.SIZE":
                return f"RFC822.SIZE {len(message.raw)}"
            case "X-GM-MSGID":
                return f"X-GM-MSGID {message.number}"
            case "X-GM-THRID":
                return f"X-GM-THRID {message.thread}"
            case "X-GM-LABELS":
                others = (it for it in self._labels.of(message) if it not in (self._name, ALL_MAIL))
                names = (LABEL_NAMES.get(it, it).replace("[Gmail]/", "\\") for it in others)
                return f"X-GM-LABELS ({' '.join(map(quoted, names))})"
        return section(item, message.raw)

    def _fetch(self, wanted: str, *words: str) -> None:
        items = dict.fromkeys(["UID"] * self._by_uid + [word.upper() for word in words])
        for number, told in self._chosen(wanted).items():
            if any(item.startswith("BODY[") for item in items):
                self._labels.mark(told.message, told.message.flags | {r"\Seen"})
            self._say(f"* {number} FETCH ({' '.join(self._item(item, told) for item in items)})")

    def _store(self, wanted: str, how: str, *words: str) -> None:
        if "FLAGS" not in how.upper():
            raise ValueError(how)
        given = {word.title() if word.startswith("\\") else word for word in words}
        for number, told in self._chosen(wanted).items():
            message = told.message
            flags = {"+": message.flags | given, "-": message.flags - given}.get(how[0], given)
            self._labels.mark(message, frozenset(flags) - {r"\Deleted"})
            if r"\Deleted" in flags:  # By default Gmail does not wait for an EXPUNGE.
                self._labels.remove(message, self._name)
            if "SILENT" not in how.upper():
                self._say(f"* {number} FETCH (UID {told.uid} {self._item('FLAGS', told)})")

    def _copy(self, verb: str, wanted: str, name: str) -> str | None:
        folder, some = self._labels.folder(name), self._chosen(wanted).values()
        for told in some:
            self._labels.add(told.message, name)
        old = ",".join(str(told.uid) for told in some)
        new = ",".join(str(folder.uids[told.message]) for told in some)
        for told in some if verb == "MOVE" and name != self._name else ():
            self._labels.remove(told.message, self._name)
        return f"COPYUID {folder.validity} {old} {new}" if some else None
