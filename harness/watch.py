"""One check's use of a sandbox: what it broke, the evidence for that, and the tidying after."""

import os
import secrets
from collections.abc import Container
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from harness.agent import Agent
from harness.driver.profile import ADDON_ID
from harness.errors import HarnessError, ScriptError
from harness.imap import ImapAccount
from harness.letters import letter
from harness.sandbox import Sandbox
from harness.sources import MAILBOX, source_of
from harness.trace import Step
from harness.trap import Connection
from harness.waiting import wait_for

MAX_EVIDENCE_CHARACTERS = 6000
LAST_AGENT_STEPS = 4  # Two calls and their answers.
# Local, at the top, and named with eight random hex digits, so that no other check can mean them.
THROWAWAY_FOLDERS = """
MailServices.accounts.accounts
  .filter(({ incomingServer }) => ["pop3", "none"].includes(incomingServer.type))
  .flatMap(({ key, incomingServer }) =>
    incomingServer.rootFolder.subFolders.map(({ name }) => `${key}://${name}`))
  .filter((id) => /[0-9a-f]{8}x?$/.test(id))
"""


class Watch:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._first_connection = len(sandbox.trap.connections)
        self._first_agent = len(sandbox.agents)
        self._read_to = {log: log.stat().st_size for log in sandbox.root.glob("*.log")}
        self._permissions = self._granted() if sandbox.thunderbird.running else set()
        self._folders = self._throwaway_folders() if sandbox.thunderbird.running else None
        self._judged = False
        self._errors: list[str] = []
        self._last_evidence: dict[str, str] | None = None
        if os.environ.get("HARNESS_RESULTS"):  # Only a report can show a whole trace.
            sandbox.keep_journal()
            sandbox.trace.begin(source_of(sandbox))
        else:
            sandbox.trace.begin()

    def see_out(self) -> None:
        """For a sandbox that the check itself closes: its errors must not go with it."""
        if not self._judged:
            with suppress(HarnessError, psutil.Error):
                self._errors = self._take_errors()
            self._last_evidence = self.evidence()

    def _take_errors(self) -> list[str]:
        self._thaw()
        return self.sandbox.take_errors()

    def _granted(self) -> set[str]:
        return set(self.sandbox.thunderbird.call("addons.granted", ADDON_ID))

    def _throwaway_folders(self) -> set[str]:
        return set(self.sandbox.chrome(THROWAWAY_FOLDERS))

    def connections(self) -> list[Connection]:
        return self.sandbox.trap.connections[self._first_connection :]

    def breaches(self) -> list[str]:
        self._judged = True
        errors = [*self._errors, *self.sandbox.take_errors()]
        found = [f"Uncaught in the add-on: {error}" for error in errors]
        if any(connection.cause == "agent" for connection in self.connections()):
            found.append("Thunderbird called the outgoing server, and the person was not sending.")
        return found

    def evidence(self) -> dict[str, str]:
        """Whatever can still be had; a broken sandbox must not hide the check's own failure."""
        if self._last_evidence:
            return self._last_evidence
        self._judged = True
        texts: dict[str, str] = {}
        steps = self.sandbox.trace.steps()
        if changes := [step.title for step in steps if step.who == MAILBOX]:
            texts["How the mailbox changed"] = "\n".join(changes)[-MAX_EVIDENCE_CHARACTERS:]
        last = [step for step in steps if step.who == "agent"][-LAST_AGENT_STEPS:]
        calls = (step.shown(0) for step in last)
        texts["The agent's last calls"] = "\n".join(f"{c['title']}: {c['detail']}" for c in calls)
        with suppress(HarnessError, OSError, psutil.Error):
            texts["Thunderbird's console"] = self._news(self.sandbox.thunderbird.log)
            texts["The server's log"] = "".join(self._news(a.log) for a in self.sandbox.agents)
            if (dovecot := self.sandbox.root / "dovecot.log").exists():
                texts["Dovecot's log"] = self._news(dovecot)
            self.picture_the_end()
            texts["Uncaught in the add-on"] = "\n".join([*self._errors, *self._take_errors()])
        return texts

    def picture_the_end(self) -> None:
        if self.sandbox.trace.wants_pictures and not self._last_evidence:
            picture = self.sandbox.screen.grab()
            self.sandbox.trace.note(Step("harness", "The screen at the end", picture=picture))

    def _news(self, log: Path) -> str:
        written = log.read_bytes()[self._read_to.get(log, 0) :]
        return written.decode(errors="replace")[-MAX_EVIDENCE_CHARACTERS:]

    def _thaw(self) -> None:
        if self.sandbox.thunderbird.running:
            main = psutil.Process(self.sandbox.thunderbird.pid)
            if main.status() == psutil.STATUS_STOPPED:
                for process in (main, *main.children(recursive=True)):
                    process.resume()

    def _clear_the_screen(self) -> bool:
        """A request that waits behind another would open its window in the next check."""
        sandbox = self.sandbox
        asking = sandbox.connection_file.exists() and sandbox.background.eval("desk.waiting()")
        return sandbox.thunderbird.call("windows.tidy") and not asking

    def _await_new_mail(self, account: ImapAccount) -> None:
        """A server that has met an outage leaves the account alone for some seconds."""
        account.was_cut_off = False
        word = f"w{secrets.token_hex(4)}x"
        folder = account.add("AfterOutages", letter("After an outage", word))

        def finds(agent: Agent) -> bool:
            return bool(agent.call("search_messages", query=word, folder=folder)["messages"])

        running = [agent for agent in self.sandbox.agents if agent.alive]
        wait_for(lambda: all(map(finds, running)), "mail to be read again after the outage")

    def tidy(self, shared: Container[Agent] = ()) -> None:
        """Leave the sandbox as the next check expects it. Settings are the check's own."""
        sandbox = self.sandbox
        sandbox.trace.end()
        if sandbox.closed:
            return
        self._thaw()
        with ExitStack() as steps:  # Last first, and all of them even if a server has crashed.
            steps.callback(self._reset)
            # A server that is left running goes on indexing, and takes the journal's events.
            for agent in sandbox.agents[self._first_agent :]:
                if agent not in shared:
                    steps.callback(agent.close)

    def _reset(self) -> None:
        sandbox = self.sandbox
        sandbox.trap.refusal = None
        sandbox.clock.reset()
        if not sandbox.thunderbird.running:
            sandbox.start()
        sandbox.rules.clear()
        sandbox.reset_servers()
        wait_for(self._clear_the_screen, "stray windows to close, and requests to end")
        if sandbox.connection_file.exists():
            sandbox.user.end_trust()
        sandbox.calendars.clear()
        sandbox.user.theme("default")
        if extra := self._granted() - self._permissions:
            sandbox.revoke(*extra)
        for account in sandbox.imap_accounts:
            if account.was_cut_off:
                self._await_new_mail(account)
        # Every listing and snapshot walks every folder, so those left behind slow all later checks.
        for folder in [] if self._folders is None else self._throwaway_folders() - self._folders:
            with suppress(ScriptError):  # One that Thunderbird is busy with only costs time.
                sandbox.seeder.remove_folder(folder)
        # What the tidying itself provoked, by closing pages under the add-on, is no check's fault.
        sandbox.take_errors()
        sandbox.take_web_requests()


def timeline(watches: list[Watch], began: float) -> list[dict[str, Any]]:
    """The steps of all a check's sandboxes, as a report keeps them."""
    rows = []
    for number, trace in enumerate((watch.sandbox.trace for watch in watches), 1):
        steps = trace.steps()
        if trace.dropped:
            steps.insert(0, Step("harness", f"{trace.dropped} earlier steps left out", at=began))
        which = number if len(watches) > 1 else None
        rows += [step.shown(began) | {"sandbox": which} for step in steps]
    return sorted(rows, key=lambda row: row["seconds"])
