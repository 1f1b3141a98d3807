"""The agent: the official MCP client on the real server's standard streams, made synchronous."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import psutil
from anyio.from_thread import start_blocking_portal

from harness.errors import HarnessError
from harness.trace import Step, Trace

if TYPE_CHECKING:
    from mcp_types import CallToolResult, Tool

ANSWER_SECONDS = 120
CRASH = "Fatal Python error"  # In the log: the MCP client keeps the exit status to itself.


class ToolFailure(Exception):
    """A tool's error result."""

    def __init__(self, code: str, message: str, next_step: str) -> None:
        super().__init__(f"{code}: {message} {next_step}")
        self.code, self.message, self.next_step = code, message, next_step


class Progress(NamedTuple):
    done: float
    total: float | None
    message: str | None


class Pending:
    """A call in flight."""

    def __init__(self, future: Future[CallToolResult], progress: list[Progress]) -> None:
        self._future = future
        self.progress = progress

    def done(self) -> bool:
        return self._future.done()

    def cancel(self) -> None:
        """Tell the server that the client has given up."""
        self._future.cancel()

    def raw(self, timeout: float = ANSWER_SECONDS) -> CallToolResult:
        return self._future.result(timeout)

    def result(self, timeout: float = ANSWER_SECONDS) -> dict[str, Any]:
        answer = self.raw(timeout)
        if not answer.is_error:
            return dict(answer.structured_content or {})
        error = json.loads(getattr(answer.content[0], "text", ""))["error"]
        raise ToolFailure(error["code"], error["message"], error["nextStep"])


def _said(answer: CallToolResult) -> object:
    texts = (getattr(part, "text", f"[{part.type}]") for part in answer.content)
    return answer.structured_content or "\n".join(texts)


class Agent:
    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        log: Path,
        mode: str,
        name: str,
        trace: Trace | None = None,
    ) -> None:
        # The SDK takes most of a second to import, which harness.user should not pay.
        from mcp import Client, StdioServerParameters
        from mcp.client.stdio import stdio_client
        from mcp_types import Implementation

        self.log = log
        self.closed = False
        self._trace = trace or Trace()
        server = StdioServerParameters(
            command=command[0],
            args=list(command[1:]),
            env={**env, "PYTHONFAULTHANDLER": "1"},
            cwd=env["HOME"],
        )
        earlier = set(psutil.Process().children())
        with ExitStack() as stack:
            self._portal = stack.enter_context(start_blocking_portal())
            transport = stdio_client(server, stack.enter_context(log.open("a")))
            info = Implementation(name=name, version="1")
            client = Client(transport, mode=mode, client_info=info)
            try:
                self.client = stack.enter_context(self._portal.wrap_async_context_manager(client))
            except Exception as error:
                words = log.read_text(errors="replace")[-3000:]
                raise HarnessError(f"The server did not start:\n{words}") from error
            self._open = stack.pop_all()
        started = set(psutil.Process().children()) - earlier
        self.process = max(started, key=lambda process: process.create_time())

    @property
    def alive(self) -> bool:
        return self.process.is_running() and self.process.status() != psutil.STATUS_ZOMBIE

    def call(self, tool: str, /, **arguments: object) -> dict[str, Any]:
        """The tool's structured result. Raises ToolFailure."""
        return self.start(tool, **arguments).result()

    def start(self, tool: str, /, **arguments: object) -> Pending:
        seen: list[Progress] = []

        async def note(progress: float, total: float | None, message: str | None) -> None:
            seen.append(Progress(progress, total, message))

        async def call() -> CallToolResult:
            try:
                answer = await self.client.call_tool(tool, arguments, None, note)
            except BaseException as error:
                self._trace.note(Step("agent", f"{tool} gets no answer", repr(error)))
                raise
            verb = "fails" if answer.is_error else "answers"
            self._trace.note(Step("agent", f"{tool} {verb}", lambda: _said(answer)))
            return answer

        self._trace.note(Step("agent", f"Calls {tool}", arguments))
        return Pending(self._portal.start_task_soon(call), seen)

    def tools(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}

    def close(self) -> None:
        """Raises HarnessError if the server has crashed, even as it ended."""
        if self.closed:
            return
        self._open.close()
        self.closed = True
        _, crash, stacks = self.log.read_text(errors="replace").partition(CRASH)
        if crash:
            raise HarnessError(f"The server crashed. {crash}{stacks}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
