"""Runs the Gmail-like server in this process, and gives Thunderbird an account on it."""

import asyncio
import socket
import struct
import threading
from collections.abc import Coroutine
from contextlib import suppress
from email import message_from_bytes
from typing import Any, TypeVar

from harness.driver.enclosure import Enclosure
from harness.driver.thunderbird import Thunderbird
from harness.gmail.labels import ALL_MAIL, DRAFTS, SENT, TRASH, Labels
from harness.gmail.session import Session
from harness.imap import ImapAccount, Owner, wire_name
from harness.seeder import Seeder
from harness.snapshot import message_id

T = TypeVar("T")
OWNER = Owner(
    name="Webmail",
    user="robin.vale",
    address="robin@webmail.example",
    trash=TRASH,
    places={"draft": DRAFTS, "fcc": SENT, "archive": ALL_MAIL, "stationery": "Templates"},
)


class Gmail(ImapAccount):
    """Thunderbird sees what a change did to a message's other folders only at the next `sync()`."""

    def __init__(self, enclosure: Enclosure, thunderbird: Thunderbird, seeder: Seeder) -> None:
        self._enclosure, self.port = enclosure, enclosure.free_port()
        self._labels = Labels()
        self._server: asyncio.Server | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.start()
        super().__init__(enclosure, thunderbird, seeder, self.port, OWNER)

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    @property
    def running(self) -> bool:
        return self._server is not None

    def start(self) -> None:
        async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with suppress(asyncio.CancelledError):
                await Session(self._labels, writer).serve(reader)
            writer.transport.abort()

        if not self._server:
            listener = self._enclosure.listen(self.port)
            # Connections end with a reset, so that the port is free for the next start.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self._server = self._run(asyncio.start_server(serve, sock=listener))

    def stop(self) -> None:
        """Drop every connection, and refuse new ones. The mail is kept."""
        self.was_cut_off = True

        async def hang_up(server: asyncio.Server) -> None:
            server.close()
            sessions = asyncio.all_tasks() - {asyncio.current_task()}
            for session in sessions:
                session.cancel()
            await asyncio.gather(*sessions, return_exceptions=True)

        if self._server:
            self._run(hang_up(self._server))
            self._server = None

    def close(self) -> None:
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def label(self, name: str, *messages: object) -> str:
        """As another client, give mail in All Mail one more label. Returns the folder's ID."""
        folder = self.folder(name)
        self._on_each(ALL_MAIL, messages, ("COPY", wire_name(name)))
        return folder

    def labels(self, message: object) -> set[str]:
        """The server's own word: each folder that shows the message, unless it is deleted."""

        async def look() -> set[str]:
            return {
                name
                for name, folder in self._labels.folders.items()
                for held in folder.uids
                if message_id(message_from_bytes(held.raw)["Message-ID"]) == message_id(message)
            }

        return self._run(look())
