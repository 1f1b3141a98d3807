"""Makes a fresh environment from a verified bundle, and sees that it speaks MCP."""

import hashlib
import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

from draftsafe.launcher import limits
from draftsafe.launcher.bundle import REQUIREMENTS, wheel_name
from draftsafe.launcher.child import Child
from draftsafe.launcher.errors import UpdateError, disk_full
from draftsafe.launcher.store import python_in

# Only files with a signed hash are installed, and no package's build script runs.
LOCKED = ("--require-hashes", "--only-binary", ":all:", "--no-deps")
INITIALIZE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "draftsafe-updater", "version": "1"},
}


def install(files: dict[str, bytes], version: str, environment: Path, scratch: Path) -> None:
    wheel = wheel_name(version)
    pin = f"\n./{wheel} --hash=sha256:{hashlib.sha256(files[wheel]).hexdigest()}\n"
    (scratch / wheel).write_bytes(files[wheel])
    (scratch / REQUIREMENTS).write_bytes(files[REQUIREMENTS] + pin.encode())
    venv.create(environment, symlinks=sys.platform != "win32")
    pip = [sys.executable, "-P", "-m", "pip", "--python", str(python_in(environment)), "install"]
    quiet = ("--no-input", "--no-user", "--disable-pip-version-check")
    # pip would take a package on PYTHONPATH for installed, and leave it out.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    try:
        done = subprocess.run(
            [*pip, *LOCKED, *quiet, "-r", REQUIREMENTS],
            cwd=scratch,
            env=env | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=limits.INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UpdateError("too_slow", "The dependencies took too long. Try again later.") from None
    if done.returncode:
        raise _explain(done.stderr.decode(errors="replace"))


def handshake(environment: Path, version: str, scratch: Path) -> None:
    """The server gets an empty home, so that it can find neither Thunderbird nor the index."""
    homes = ("HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA", "TMPDIR", "TEMP", "TMP")
    needed = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH")
    env = {name: os.environ[name] for name in needed if name in os.environ}
    env |= dict.fromkeys(homes, str(scratch))
    env["DRAFTSAFE_CONNECTION_FILE"] = str(scratch / "none.json")
    child = Child([str(python_in(environment)), "-I", "-m", "draftsafe", "serve"], env, scratch)

    def send(**message: object) -> None:
        child.send(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def ask(method: str, params: object) -> Any:
        send(id=method, method=method, params=params)
        return child.answer(method, limits.HANDSHAKE_SECONDS)["result"]

    try:
        named = ask("initialize", INITIALIZE)["serverInfo"]["version"]
        send(method="notifications/initialized")
        if named == version and ask("tools/list", {})["tools"]:
            return
        how = "gave another version number, or no tools"
    except TimeoutError:
        how = "hung at start"
    except EOFError:
        how = "crashed at start"
    except (KeyError, TypeError):
        how = "failed the MCP handshake"
    finally:
        child.close_input()
        child.stop(limits.EXIT_SECONDS)
    message = f"Version {version} {how}, so it was not selected. Tell the feed's maintainer."
    raise UpdateError("handshake_failed", message)


def _explain(errors: str) -> UpdateError:
    """pip's own words are not passed on: they can hold the index's address and password."""
    if re.search(r"No space left|quota exceeded|not enough space|Errno 28\b", errors):
        return disk_full()
    if "DO NOT MATCH THE HASHES" in errors:
        return UpdateError(
            "dependency_hash",
            "A dependency's hash is not the signed one. Check which package index pip uses.",
        )
    if missing := re.search(r"No matching distribution found for ([\w.-]+==[\w.+!-]+)", errors):
        return UpdateError(
            "dependency_missing",
            f"The package index is out of reach, or has no wheel of {missing[1]} that fits.",
        )
    return UpdateError(
        "install_failed", "pip could not install the update. Check its settings and its index."
    )
