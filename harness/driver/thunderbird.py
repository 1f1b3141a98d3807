"""The Thunderbird process, and privileged JavaScript run inside it."""

import json
import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.driver.enclosure import Enclosure
from harness.driver.marionette import Marionette
from harness.driver.programs import Build
from harness.errors import HarnessError, PageGone, ScriptError
from harness.waiting import PATIENCE, wait_for

SCRIPT_SECONDS = 300  # Enough to index a very large mbox.
ENVIRONMENT = {
    "GDK_BACKEND": "x11",
    "GSETTINGS_BACKEND": "memory",
    "MOZ_CRASHREPORTER_DISABLE": "1",
    "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1",
    "NO_AT_BRIDGE": "1",
}
MAP_SCRIPTS = """
const folder = Services.dirsvc.get("UChrm", Ci.nsIFile);
folder.append("harness");
Services.io.getProtocolHandler("resource").QueryInterface(Ci.nsIResProtocolHandler)
  .setSubstitution("harness", Services.io.newFileURI(folder));
"""
# Results cross as JSON text: Marionette's own serializer refuses much that JSON takes.
FRAME = """
return (async () => JSON.stringify({value: await (%s)(JSON.parse(arguments[0]))}))()
  .catch((error) => JSON.stringify({error: `${error?.message ?? error}\\n${error?.stack ?? ""}`}));
"""


def as_functions(js: str, names: Mapping[str, object]) -> list[str]:
    """`js` read as an expression, then as a function body; the first that compiles is meant."""
    head = f"async ({{{', '.join(names)}}}) =>"
    return [f"{head} ({js.strip().rstrip(';')}\n)", f"{head} {{{js}\n}}"]


class Thunderbird:
    def __init__(self, enclosure: Enclosure, build: Build, env: Mapping[str, str]) -> None:
        self.build = build
        self.profile = enclosure.home / "profile"
        self.log = enclosure.root / "thunderbird.log"
        self.env = {**ENVIRONMENT, **env}
        self._enclosure = enclosure
        self._process: subprocess.Popen[bytes] | None = None
        self._marionette: Marionette | None = None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int:
        if not self._process:
            raise HarnessError("Thunderbird is not running. Call sandbox.start() first.")
        return self._process.pid

    def start(self) -> None:
        self.kill()
        port_file = self.profile / "MarionetteActivePort"
        port_file.unlink(missing_ok=True)
        argv = [str(self.build.binary), "--no-remote", "--marionette"]
        argv += ["--profile", str(self.profile)]
        self._process = process = self._enclosure.spawn(argv, self.log.name, self.env)

        def port() -> str:
            if (status := process.poll()) is not None:
                how = f"status {status}" if status >= 0 else f"signal {-status}"
                last_words = self.log.read_text(errors="replace")[-2000:] or "Its log is empty."
                raise HarnessError(f"Thunderbird ended as it started, with {how}:\n{last_words}")
            return port_file.read_text().strip() if port_file.exists() else ""

        number = int(wait_for(port, "Thunderbird to start", 2 * PATIENCE))
        self._marionette = Marionette(self._enclosure.connect(number, SCRIPT_SECONDS + PATIENCE))
        self._marionette.command(
            "WebDriver:NewSession",
            unhandledPromptBehavior="ignore",
            timeouts={"script": SCRIPT_SECONDS * 1000},
        )
        self._marionette.command("Marionette:SetContext", value="chrome")
        self.chrome(MAP_SCRIPTS)

    def chrome(self, js: str, /, **names: object) -> Any:
        """Run `js` with full privileges in the main window."""
        expression, body = as_functions(js, names)
        try:
            return self._run(expression, names)
        except ScriptError as error:
            if not str(error).startswith("javascript error: SyntaxError"):
                raise
        return self._run(body, names)

    def call(self, name: str, *arguments: object) -> Any:
        """Call "module.function" of harness/inside."""
        module, function = name.split(".")
        load = f'ChromeUtils.importESModule("resource://harness/{module}.sys.mjs")'
        return self._run(f"(given) => {load}.{function}(...given)", arguments)

    def _run(self, function: str, given: object) -> Any:
        if not self._marionette:
            raise HarnessError("Thunderbird is not running. Call sandbox.start() first.")
        text = self._marionette.command(
            "WebDriver:ExecuteScript",
            script=FRAME % function,
            args=[json.dumps(given, default=os.fspath)],
            sandbox="system",
            newSandbox=False,
        )["value"]
        if text is None:
            raise HarnessError("A dialog opened while a script ran, and Marionette gave it up.")
        answer = json.loads(text)
        if "error" in answer:
            raise (PageGone if answer["error"].startswith("PageGone") else ScriptError)(
                answer["error"].strip()
            )
        return answer.get("value")

    def stop(self) -> None:
        """Quit as the person would, but without questions about unsaved work."""
        if self._process and self._marionette and self.running:
            with suppress(HarnessError):
                self._marionette.command("Marionette:Quit", flags=["eForceQuit"])
            try:
                self._process.wait(2 * PATIENCE)
            except subprocess.TimeoutExpired:
                self.kill()
                raise HarnessError("Thunderbird did not quit, and was killed.") from None
        self.kill()

    def kill(self) -> None:
        if self._marionette:
            self._marionette.close()
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._process = self._marionette = None

    def install(self, xpi: Path) -> None:
        self.call("addons.install", xpi)
