"""Every identity's outgoing server. It delivers nothing, and records who made Thunderbird call."""

import asyncio
import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path

from aiosmtpd.smtp import SMTP, Envelope, Session


@dataclass(frozen=True)
class Caught:
    sender: str
    recipients: list[str]
    raw: bytes

    @property
    def parsed(self) -> EmailMessage:
        return message_from_bytes(self.raw, policy=policy.default)


@dataclass
class Connection:
    cause: str
    """ "user" while the person was sending; otherwise "agent"."""
    messages: list[Caught] = field(default_factory=list)


class Trap:
    def __init__(self, listener: socket.socket, log: Path) -> None:
        self.port: int = listener.getsockname()[1]
        self.log = log
        self.connections: list[Connection] = []
        self.refusal: str | None = None
        """Set it to an SMTP reply, such as "554 No", to have messages turned down."""
        self._cause = "agent"
        self._write_log()
        self._loop = asyncio.new_event_loop()
        serving = self._loop.create_server(self._answer, sock=listener)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = asyncio.run_coroutine_threadsafe(serving, self._loop).result()

    @property
    def messages(self) -> list[Caught]:
        return [message for connection in self.connections for message in connection.messages]

    @property
    def agent_connections(self) -> int:
        return sum(connection.cause == "agent" for connection in self.connections)

    @property
    def user_connections(self) -> int:
        return sum(connection.cause == "user" for connection in self.connections)

    @contextmanager
    def user_sending(self) -> Iterator[None]:
        """Connections made meanwhile are the person's: their click, or their Send later."""
        before, self._cause = self._cause, "user"
        try:
            yield
        finally:
            self._cause = before

    def _answer(self) -> SMTP:
        connection = Connection(self._cause)
        self.connections.append(connection)
        self._write_log()
        trap = self

        class Handler:
            async def handle_DATA(self, _: SMTP, __: Session, envelope: Envelope) -> str:
                if trap.refusal:
                    return trap.refusal
                raw = envelope.original_content or b""
                connection.messages.append(Caught(envelope.mail_from or "", envelope.rcpt_tos, raw))
                trap._write_log()
                return "250 Caught"

        return SMTP(
            Handler(),
            hostname="trap.test",
            data_size_limit=0,
            enable_SMTPUTF8=True,
            loop=self._loop,
        )

    def _write_log(self) -> None:
        lines = (
            {
                "cause": connection.cause,
                "messages": [
                    {"from": m.sender, "to": m.recipients, "raw": m.raw.decode(errors="replace")}
                    for m in connection.messages
                ],
            }
            for connection in self.connections
        )
        draft = self.log.with_suffix(".new")
        draft.write_text("".join(json.dumps(line) + "\n" for line in lines))
        draft.replace(self.log)

    def close(self) -> None:
        async def hang_up() -> None:
            self._server.close()
            sessions = asyncio.all_tasks() - {asyncio.current_task()}
            for session in sessions:
                session.cancel()
            await asyncio.gather(*sessions, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(hang_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
