"""An IMAP account on a Dovecot of the sandbox's own, and a second client's view of it."""

import base64
import imaplib
import os
import re
import signal
import socket
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from email import message_from_bytes
from typing import Literal, TypedDict

import psutil

from harness.driver import dovecot
from harness.driver.enclosure import Enclosure
from harness.driver.programs import require
from harness.driver.thunderbird import Thunderbird
from harness.errors import HarnessError, ScriptError
from harness.seeder import Seeder
from harness.snapshot import message_id
from harness.waiting import wait_for

USER, PASSWORD, ADDRESS = "robin", "not-a-secret", "robin@club.example"
DeleteModel = Literal["trash", "mark", "remove"]
"""When I delete a message: move it to Trash, just mark it as deleted, remove it immediately."""
DELETE_MODELS: tuple[DeleteModel, ...] = ("trash", "mark", "remove")
# With no MOVE and no UIDPLUS, a move is a copy and a \Deleted flag.
OLD_SERVER = "imap_capability = IMAP4rev1 LITERAL+ NAMESPACE IDLE SPECIAL-USE LIST-EXTENDED\n"


class Owner(TypedDict):
    name: str
    user: str
    address: str
    trash: str
    """Chosen in Account Settings, or empty to leave it to Thunderbird."""
    places: dict[str, str]
    """The identity's folders, by Thunderbird's word for each."""


CLUB = Owner(
    name="Club",
    user=USER,
    address=ADDRESS,
    trash="",
    places={"draft": "Drafts", "fcc": "Sent", "archive": "Archives", "stationery": "Templates"},
)


def wire_name(name: str) -> str:
    """A folder's name as IMAP wants it: quoted, in modified UTF-7."""

    def encode(run: re.Match[str]) -> str:
        return f"&{base64.b64encode(run[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"

    plain = re.sub(r"[^ -~]+", encode, name.replace("&", "&-"))
    return '"' + re.sub(r'(["\\])', r"\\\1", plain) + '"'


def _plain_name(wire: str) -> str:
    def decode(run: re.Match[str]) -> str:
        return f"+{run[1].replace(',', '/')}-".encode().decode("utf-7") if run[1] else "&"

    bare = re.sub(r"\\(.)", r"\1", wire[1:-1]) if wire.startswith('"') else wire
    return re.sub(r"&([^-]*)-", decode, bare)


def _names(client: imaplib.IMAP4) -> list[str]:
    rows = (row.decode().partition(' "/" ') for row in client.list()[1] if isinstance(row, bytes))
    return [_plain_name(name) for marks, _, name in rows if r"\Noselect" not in marks]


def log_in(enclosure: Enclosure, port: int, user: str) -> imaplib.IMAP4:
    class Inside(imaplib.IMAP4):
        def _create_socket(self, timeout: float | None) -> socket.socket:
            return enclosure.connect(port)

    client = Inside("127.0.0.1", port)
    client.login(user, PASSWORD)
    return client


class ImapAccount:
    """An account on a running server. Folders are named as there: "INBOX", "Projects/2026"."""

    def __init__(
        self,
        enclosure: Enclosure,
        thunderbird: Thunderbird,
        seeder: Seeder,
        port: int,
        owner: Owner,
    ) -> None:
        self._enclosure, self._call, self._user = enclosure, thunderbird.call, owner["user"]
        self.port, self._seeder = port, seeder
        self._used: set[str] = set()
        self.was_cut_off = False
        self.account: str = self._call("network.addImapAccount", port, PASSWORD, owner)
        self._counts = self._count()
        self.sync()

    def client(self) -> imaplib.IMAP4:
        """A logged-in client that owes nothing to Thunderbird. Use it in a `with`."""
        return log_in(self._enclosure, self.port, self._user)

    def folder(self, name: str) -> str:
        """Make the folder unless it exists, and have Thunderbird see it. Returns its ID."""
        before = self._call("network.foldersOf", self.account)
        self._used.add(name)
        if (plain := f"{self.account}://{wire_name(name)[1:-1]}") in before:
            return plain
        with self.client() as client:
            client.create(wire_name(name))
            client.subscribe(wire_name(name))

        def discovered() -> str | None:
            self._call("network.discover", self.account)
            known = self._call("network.foldersOf", self.account)
            return next((id for id in (plain, f"{self.account}://{name}") if id in known), None)

        return wait_for(discovered, f"Thunderbird to see {name}")

    def add(self, name: str, *mail: bytes, flags: Iterable[str] = (), sync: bool = True) -> str:
        r"""Put mail on the server, with flags such as r"\Seen". Returns the folder's ID."""
        folder = self.folder(name)
        marks = f"({' '.join(flags)})"
        with self.client() as client:
            for raw in mail:
                status, words = client.append(wire_name(name), marks, "", raw)
                if status != "OK":
                    raise HarnessError(f"The server refused a message: {words}")
        if sync:
            self._call("network.refresh", folder)
            self._seeder.announced(folder)
        return folder

    def sync(self, *names: str) -> None:
        """Have Thunderbird fetch the headers of those folders, or of all."""
        if not names:
            self._call("network.discover", self.account)
        for folder in [*map(self.folder, names)] or self._call("network.foldersOf", self.account):
            self._call("network.refresh", folder)

    def catch_up(self) -> None:
        """Sync the folders that were named, or whose mail came or went, since the last time.

        Thunderbird would, whenever it next counts as idle. Those that the server lacks go now,
        and not at the first look after some later start.
        """
        before, self._counts = self._counts, self._count()
        known = set(self._call("network.foldersOf", self.account))
        if doubted := known - self._ids(self._counts):
            self._call("network.discover", self.account, sorted(doubted))
        names = self._used | {name for name, now in self._counts.items() if before.get(name) != now}
        self._used = set()
        for folder in known & self._ids(names):
            with suppress(ScriptError):  # The check may have taken it from the server.
                self._call("network.refresh", folder)

    def _ids(self, names: Iterable[str]) -> set[str]:
        """In both of the ways that Thunderbird spells them."""
        return {f"{self.account}://{it}" for name in names for it in (name, wire_name(name)[1:-1])}

    def _count(self) -> dict[str, object]:
        with self.client() as client:
            return {it: client.status(wire_name(it), "(MESSAGES UIDNEXT)") for it in _names(client)}

    def download(self, name: str) -> None:
        """Have Thunderbird keep the folder's bodies for use offline."""
        self._call("network.download", self.folder(name))

    def set_delete_model(self, model: DeleteModel) -> None:
        self._call("network.setDeleteModel", self.account, model)

    @contextmanager
    def deleting(self, model: DeleteModel) -> Iterator[None]:
        self.set_delete_model(model)
        try:
            yield
        finally:
            self.set_delete_model("trash")

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """Without IDLE, Thunderbird learns what another client did only when it next asks."""
        self._call("network.setIdle", self.account, False)
        try:
            yield
        finally:
            self._call("network.setIdle", self.account, True)

    def disconnect(self) -> None:
        """Have Thunderbird close its connections, as it does with those that it has not used."""
        self._call("network.disconnect", self.account)

    def flag(self, name: str, *messages: object, flags: Iterable[str], on: bool = True) -> None:
        """As another client. Like `move` and `expunge`, it tells Thunderbird nothing."""
        change = "+FLAGS" if on else "-FLAGS"
        self._on_each(name, messages, ("STORE", change, f"({' '.join(flags)})"))

    def move(self, name: str, *messages: object, to: str) -> None:
        self._on_each(name, messages, ("MOVE", wire_name(to)))

    def expunge(self, name: str, *messages: object) -> None:
        self._on_each(name, messages, ("STORE", "+FLAGS", r"(\Deleted)"), ("EXPUNGE",))

    def _on_each(self, name: str, messages: Iterable[object], *commands: tuple[str, ...]) -> None:
        with self.client() as client:
            client.select(wire_name(name))
            for wanted in map(message_id, messages):
                _, (uids,) = client.uid("SEARCH", "HEADER", "Message-ID", f'"<{wanted}>"')
                if not uids:
                    raise LookupError(f"The server has no <{wanted}> in {name}.")
                for command, *rest in commands:
                    status, words = client.uid(command, ",".join(uids.decode().split()), *rest)
                    if status != "OK":
                        raise HarnessError(f"The server refused {command}: {words}")

    def names(self) -> list[str]:
        """The server's own word: the folders that can hold mail."""
        with self.client() as client:
            return _names(client)

    def messages(self, name: str) -> dict[str, set[str]]:
        """The server's own word: the flags of each message in the folder, by Message-ID."""
        with self.client() as client:
            status, (count,) = client.select(wire_name(name), readonly=True)
            if status != "OK":
                raise LookupError(f"The server has no folder {name}.")
            if count == b"0":
                return {}
            _, rows = client.fetch("1:*", "(FLAGS BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)])")
        return {
            message_id(message_from_bytes(row[1]).get("Message-ID", "").strip()): {
                flag.decode() for flag in imaplib.ParseFlags(row[0]) if flag != rb"\Recent"
            }
            for row in rows
            if isinstance(row, tuple)
        }


class Imap(ImapAccount):
    """The account on Dovecot."""

    def __init__(self, enclosure: Enclosure, thunderbird: Thunderbird, seeder: Seeder) -> None:
        (self._dovecot,) = require("dovecot")
        self._enclosure, self._user = enclosure, USER
        self._server: subprocess.Popen[bytes] | None = None
        self.port = enclosure.free_port()
        self._settings = dovecot.configure(self._dovecot, enclosure.root, self.port, PASSWORD)
        self.start()
        super().__init__(enclosure, thunderbird, seeder, self.port, CLUB)

    @property
    def running(self) -> bool:
        return self._server is not None

    def start(self) -> None:
        if self._server:
            return
        server = self._enclosure.spawn([self._dovecot, "-F", "-c", self._settings], "dovecot.log")

        def answers() -> bool:
            if server.poll() is not None:
                words = (self._enclosure.root / "dovecot.log").read_text()
                raise HarnessError(f"Dovecot did not start.\n{words}")
            with suppress(OSError), self.client():
                return True
            return False

        wait_for(answers, "Dovecot")
        self._server = server

    def freeze(self) -> None:
        """Leave every connection open and unanswered, until `stop()`."""
        if self._server:
            for worker in psutil.Process(self._server.pid).children(recursive=True):
                with suppress(psutil.Error):
                    worker.suspend()

    def stop(self) -> None:
        """Kill the server, which drops every connection."""
        self.was_cut_off = True
        if self._server:
            workers = psutil.Process(self._server.pid).children(recursive=True)
            os.killpg(self._server.pid, signal.SIGKILL)
            for worker in workers:
                with suppress(psutil.Error):
                    worker.kill()
            self._server.wait()
            self._server = None
            (self._settings.parent / "run/master.pid").unlink(missing_ok=True)

    @contextmanager
    def as_old_server(self) -> Iterator[None]:
        """The same mail on a server that has neither MOVE nor UIDPLUS."""

        def restart_with(settings: str) -> None:
            self.disconnect()
            self.stop()
            self._settings.write_text(settings)
            self.start()

        usual = self._settings.read_text()
        restart_with(usual + OLD_SERVER)
        try:
            yield
        finally:
            restart_with(usual)
