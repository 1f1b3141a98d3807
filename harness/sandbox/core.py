"""One object that starts and stops everything a check needs."""

import os
import shutil
import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar, Self

from draftsafe.setup import native
from draftsafe.setup.addon import read_xpi
from draftsafe.setup.computer import Computer
from harness.agent import Agent
from harness.bridge import Bridge
from harness.calendars import Calendars
from harness.clock import Clock
from harness.driver import profile
from harness.driver.enclosure import Enclosure
from harness.driver.profile import ADDON_ID, SEEDER_ID, Prefs
from harness.driver.programs import find_thunderbird, require_sandbox_programs
from harness.driver.screen import Screen
from harness.driver.thunderbird import Thunderbird
from harness.errors import HarnessError
from harness.gmail import Gmail
from harness.imap import Imap
from harness.page import Page
from harness.pop import Pop
from harness.rules import Rules
from harness.sample import seed_sample
from harness.seeder import Seeder
from harness.snapshot import Snapshot
from harness.trace import Step, Trace
from harness.trap import Trap
from harness.user import User
from harness.waiting import PATIENCE, wait_for
from harness.web import Web, WebRequest
from release.xpi import build_xpi


class Sandbox:
    """Ready when the constructor returns; `close()`, or the runner's end, leaves nothing behind.

    `xpi` is the add-on to install: by default HARNESS_XPI, or else this checkout's; False for none.
    `env` is added to Thunderbird's environment. With `bridge=False` nothing waits for the add-on.
    `display` names an X display to show it on, in place of one of its own.
    """

    on_ready: ClassVar[list[Callable[["Sandbox"], None]]] = []
    """Each is told of every sandbox that this process makes."""

    def __init__(
        self,
        *,
        thunderbird: str | Path | None = None,
        xpi: Path | bool = True,
        sample: bool = True,
        prefs: Prefs | None = None,
        env: Mapping[str, str] | None = None,
        home_name: str = "home",
        bridge: bool = True,
        namespace: bool = True,
        display: str | None = None,
    ) -> None:
        require_sandbox_programs(thunderbird=not thunderbird)
        build = find_thunderbird(thunderbird)
        self.agents: list[Agent] = []
        self._expects_bridge = False
        self._errors: list[str] = []
        self._imap: Imap | None = None
        self._gmail: Gmail | None = None
        self._pop: Pop | None = None
        self._web: Web | None = None
        self.closed = False
        self.trace = Trace()
        self._keeps_journal = False
        self._parts = ExitStack()
        try:
            self.enclosure = Enclosure(home_name, namespace)
            self._parts.callback(self.enclosure.close)
            self.root, self.home = self.enclosure.root, self.enclosure.home
            self.journal = self.root / "journal.jsonl"
            self.connection_file = Path(
                (env or {}).get("DRAFTSAFE_CONNECTION_FILE")
                or self.home / ".local/state/draftsafe-mcp/connection.json"
            )
            if self.connection_file.exists():
                raise HarnessError(f"{self.connection_file} is taken. Name another file.")
            self.screen = Screen(self.enclosure, display, self.trace)
            self._parts.callback(self.screen.close)
            self.trap = Trap(self.listen(), self.root / "trap.jsonl")
            self._parts.callback(self.trap.close)
            self.thunderbird = Thunderbird(self.enclosure, build, env or {})
            self._parts.callback(self.thunderbird.kill)
            self.bridge = Bridge(self.connection_file, self.connect, self.trace)
            self.seeder = Seeder(
                self.thunderbird, lambda: self.page("seeder.html", SEEDER_ID), self.root / "tmp"
            )
            self.clock = Clock(self.thunderbird)
            self.rules = Rules(self.thunderbird)
            self.calendars = Calendars(self.enclosure, self.thunderbird)
            self.user = User(self)
            blocked = {} if self.enclosure.isolated else profile.DEAD_PROXY
            profile.write_profile(self.profile, self.trap.port, {**blocked, **(prefs or {})})
            self.start()
            if sample:
                seed_sample(self.seeder)
            if xpi:
                self.install(None if xpi is True else xpi, bridge)
            for tell in self.on_ready:
                tell(self)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.closed = True
        self._parts.close()

    def before_close(self, act: Callable[[], None]) -> None:
        """`act` runs while Thunderbird and the files are still there."""
        self._parts.callback(act)

    def keep_journal(self) -> None:
        """From now on Thunderbird writes each change to the mailbox into `journal`."""
        if not self._keeps_journal and self.thunderbird.running:
            self.thunderbird.call("journal.keep", self.journal)
        self._keeps_journal = True

    @property
    def profile(self) -> Path:
        return self.thunderbird.profile

    @property
    def version(self) -> str:
        """Thunderbird's."""
        return self.thunderbird.build.version

    @property
    def isolation(self) -> str:
        return "namespace" if self.enclosure.isolated else "proxy"

    @property
    def env(self) -> dict[str, str]:
        """The environment of a process in the sandbox."""
        return dict(self.enclosure.env)

    def command(self, *argv: str | Path) -> list[str]:
        """The command line that runs `argv` in the sandbox's network. Give it `env` too."""
        return self.enclosure.command(*argv)

    def connect(self, port: int) -> socket.socket:
        return self.enclosure.connect(port)

    def listen(self, port: int = 0) -> socket.socket:
        return self.enclosure.listen(port)

    @property
    def imap(self) -> Imap:
        """An IMAP account, added on first use."""
        self._imap = self._imap or Imap(self.enclosure, self.thunderbird, self.seeder)
        return self._imap

    @property
    def gmail(self) -> Gmail:
        """An account on a server that behaves like Gmail, added on first use."""
        if not self._gmail:
            self._gmail = Gmail(self.enclosure, self.thunderbird, self.seeder)
            self._parts.callback(self._gmail.close)
        return self._gmail

    @property
    def pop(self) -> Pop:
        """A POP account with a server, added on first use."""
        if not self._pop:
            self._pop = Pop(self.enclosure, self.thunderbird)
            self._parts.callback(self._pop.close)
        return self._pop

    @property
    def web(self) -> Web:
        """https://lists.news.example/, started on first use."""
        if not self._web:
            self._web = Web(self.enclosure, self.thunderbird)
            self._parts.callback(self._web.close)
        return self._web

    @property
    def web_requests_served(self) -> Sequence[WebRequest]:
        """By `web`, which this does not start."""
        return self._web.requests if self._web else []

    @property
    def imap_accounts(self) -> list[Imap | Gmail]:
        """Those that have been added."""
        return [account for account in (self._imap, self._gmail) if account]

    def set_offline(self, offline: bool) -> None:
        """Thunderbird's Work Offline."""
        self.thunderbird.call("network.setOffline", offline)
        for account in self.imap_accounts:
            account.was_cut_off |= offline

    def reset_servers(self) -> None:
        self.set_offline(False)
        for account in self.imap_accounts:
            account.start()
            account.catch_up()
            if account.was_cut_off:  # A refused fetch can leave a message's cache entry open.
                self.chrome("Services.cache2.clear()")
        if self._web:
            self._web.reset()
            self.chrome("Services.cookies.removeAll()")

    def install(self, xpi: Path | None = None, bridge: bool = True) -> None:
        """Install the add-on, or another version over it, as from the Add-ons Manager."""
        xpi = Path(xpi or os.environ.get("HARNESS_XPI") or build_xpi(self.root / "draftsafe.xpi"))
        if bridge and (packed := read_xpi(xpi)) and packed.native:
            self.register_native_host()
        stale = self._published()
        self.thunderbird.install(xpi.resolve())
        self._expects_bridge = bridge
        self.seeder.has_audience = True
        self._await_bridge(stale)

    def register_native_host(self) -> None:
        """What `draftsafe setup --native` does, for the server under test."""
        if not (program := shutil.which(native.HOST_PROGRAM, path=self.env["PATH"])):
            raise HarnessError(f"{native.HOST_PROGRAM} is not installed. Use `./dev run`.")
        native.register(Computer(self.home, self.env), Path(program))

    def start(self) -> None:
        stale = self._published()
        self.trace.note(Step("harness", "Starts Thunderbird"))
        self.thunderbird.start()
        if self._keeps_journal:
            self.thunderbird.call("journal.keep", self.journal)
        self.thunderbird.call("store.prepare")
        self.thunderbird.call("network.watch")
        self._await_bridge(stale)
        if self.clock.offset:
            # The add-on starts before anything can reach in, so it starts again in the moved time.
            self.clock.hold()
            stale = self._published()
            self.thunderbird.call("addons.reload", ADDON_ID)
            self._await_bridge(stale)

    def stop(self) -> None:
        self.trace.note(Step("harness", "Stops Thunderbird"))
        self._collect_errors()
        self.thunderbird.stop()

    def kill(self) -> None:
        """SIGKILL, without a word to Thunderbird, which may be frozen."""
        self.trace.note(Step("harness", "Kills Thunderbird"))
        self.thunderbird.kill()

    def restart(self) -> None:
        self.stop()
        self.start()

    def _published(self) -> bytes | None:
        try:
            return self.connection_file.read_bytes()
        except FileNotFoundError:
            return None

    def _await_bridge(self, stale: bytes | None) -> None:
        def published() -> bool:
            if self._published() not in (None, stale):
                return True
            if errors := self.thunderbird.call("addons.takeErrors", ADDON_ID):
                raise HarnessError("The add-on failed as it started:\n" + "\n".join(errors))
            return False

        if self._expects_bridge:
            wait_for(published, "the add-on's connection file")

    def agent(
        self,
        env: Mapping[str, str] | None = None,
        mode: str = "legacy",
        name: str = "harness",
        command: Sequence[str | Path] | None = None,
    ) -> Agent:
        """A new server with its own client. `mode` is the MCP handshake: "legacy" or "auto"."""
        argv = self.command(*(command or ["draftsafe", "serve"]))
        log = self.root / f"server-{len(self.agents)}.log"
        agent = Agent(argv, {**self.env, **(env or {})}, log, mode, name, self.trace)
        self.agents.append(agent)
        self._parts.callback(agent.close)
        return agent

    def chrome(self, js: str, /, **names: object) -> Any:
        """Run an expression or a function body with full privileges, in the main window."""
        return self.thunderbird.chrome(js, **names)

    def snapshot(self, hashes: bool = True) -> Snapshot:
        return Snapshot.from_json(self.thunderbird.call("snapshot.take", hashes))

    def pages(self, path: str = "", addon: str = ADDON_ID) -> list[Page]:
        """The add-on's loaded pages whose address starts with `path`, oldest first."""
        numbers = self.thunderbird.call("pages.find", addon, path)
        return [Page(self.thunderbird, self.screen, number) for number in numbers]

    def page(self, path: str, addon: str = ADDON_ID, timeout: float = PATIENCE) -> Page:
        """The newest such page, once there is one."""
        return wait_for(lambda: self.pages(path, addon), f"the page {path}", timeout)[-1]

    @property
    def background(self) -> Page:
        return self.page("background.html")

    def open_page(self, path: str) -> Page:
        """Open one of the add-on's pages in a tab, and wait until its scripts have built it."""
        earlier = {page.number for page in self.pages(path)}
        self.background.eval("messenger.tabs.create({ url })", url=f"/{path}")
        page = wait_for(lambda: [p for p in self.pages(path) if p.number not in earlier], path)[-1]
        page.wait_built()
        return page

    def grant(self, *permissions: str) -> None:
        """Give the add-on optional permissions or origins, for a check that is not about asking."""
        self.thunderbird.call("addons.permit", ADDON_ID, permissions, True)

    def revoke(self, *permissions: str) -> None:
        self.thunderbird.call("addons.permit", ADDON_ID, permissions, False)

    def take_errors(self) -> list[str]:
        """The add-on's uncaught errors since the last call. A check that expects one takes it."""
        self._collect_errors()
        errors, self._errors = self._errors, []
        return errors

    def take_web_requests(self) -> list[str]:
        """Each "METHOD URL" that the add-on has tried to fetch since the last call or restart."""
        return list(self.thunderbird.call("network.takeRequests", ADDON_ID))

    def _collect_errors(self) -> None:
        if self.thunderbird.running:
            self._errors += self.thunderbird.call("addons.takeErrors", ADDON_ID)
