"""What `--update-status` and `doctor` tell. It holds no feed address, key or credential."""

import os
import time
from typing import Any

from draftsafe import __version__
from draftsafe.launcher import locks
from draftsafe.launcher.channel import require_channel
from draftsafe.launcher.check import UNDER_WAY
from draftsafe.launcher.errors import UpdateError, from_disk
from draftsafe.launcher.selection import examine
from draftsafe.launcher.start import auto_update
from draftsafe.launcher.store import Outcome, Store

STATUS_FORMAT = 1


def read_status() -> dict[str, Any]:
    status: dict[str, Any] = {
        "schema": STATUS_FORMAT,
        "selected": __version__,
        "previous": None,
        "installedWith": __version__,
        "autoUpdate": auto_update(),
        "rolledBack": [],
        "signedXpis": {},
        "lastCheck": None,
        "lastFallback": None,
        "problem": None,
    }
    try:
        _fill_in(status, Store(require_channel(os.environ)))
    except OSError as error:
        status["problem"] = _problem(from_disk(error))
    except UpdateError as error:
        status["problem"] = _problem(error)
    return status


def describe(status: dict[str, Any]) -> str:
    def told(outcome: dict[str, Any] | None) -> str | None:
        return f"{outcome['time']}: {outcome['message']}" if outcome else None

    rows = {
        "Selected": status["selected"],
        "Previous": status["previous"],
        "Installed with": status["installedWith"],
        "Rolled back": ", ".join(status["rolledBack"]),
        "Automatic updates": "on" if status["autoUpdate"] else "off (DRAFTSAFE_AUTO_UPDATE=1)",
        "Last check": told(status["lastCheck"]) or "never",
        "Last fallback": told(status["lastFallback"]),
        "Problem": status["problem"] and status["problem"]["message"],
    }
    return "\n".join(f"{name + ':':<19}{value}" for name, value in rows.items() if value)


def _fill_in(status: dict[str, Any], store: Store) -> None:
    status["lastCheck"] = _shown(_last_check(store))
    status["lastFallback"] = _shown(store.outcome("fallback"))
    state, problem = store.read()
    whole = []
    for install in state.newer_than(__version__):
        try:
            whole.append(examine(store, install).version)
        except UpdateError as damage:
            problem = problem or damage
    status["selected"], status["previous"], *_ = [*whole, __version__, None]
    status["rolledBack"], status["signedXpis"] = list(state.rolled_back), dict(state.xpis)
    if problem:
        raise problem
    if store.folder.exists():
        store.try_writing()  # A full disk may have kept every outcome from being written.


def _last_check(store: Store) -> Outcome | None:
    last = store.outcome("check")
    if last and last.code == UNDER_WAY[0] and not locks.is_held(store.update_lock):
        last = store.outcome("check")  # It may have finished just now.
        if last and last.code == UNDER_WAY[0]:
            message = "The check was interrupted. The next one starts afresh."
            return last._replace(code="interrupted", message=message)
    return last


def _shown(outcome: Outcome | None) -> dict[str, str] | None:
    if not outcome:
        return None
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(outcome.time))
    return {"code": outcome.code, "message": outcome.message, "time": when}


def _problem(error: UpdateError) -> dict[str, str]:
    return {"code": error.code, "message": error.message}
