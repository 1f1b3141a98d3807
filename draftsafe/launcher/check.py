"""Starts the selected version's updater in a process that is told nothing about the mail."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from draftsafe import __version__
from draftsafe.launcher import locks
from draftsafe.launcher.errors import UpdateError
from draftsafe.launcher.selection import OWN, candidates
from draftsafe.launcher.store import Store

FAILED = 3  # The updater's exit status once it has recorded a cause. Python's own is 1.
STARTING = ("starting", "A check for updates was started.")
UNDER_WAY = ("checking", "A check for updates is under way.")
SUCCESSES = ("updated", "up_to_date", "was_rolled_back")
# The system's own, the channel, and how to reach the network and the package index.
PASSED_ON = re.compile(
    r"PATH|HOME|USERPROFILE|(LOCAL)?APPDATA|PROGRAMDATA|SYSTEMROOT|TE?MP(DIR)?|LANG|LC_\w+"
    r"|LD_LIBRARY_PATH|PYTHON(PATH|USERBASE)|XDG_(CONFIG|CACHE)_\w+|DRAFTSAFE_UPDATE_\w+"
    r"|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NETRC"
    r"|PIP_(?!TARGET|PREFIX|ROOT|USER)\w+",
    re.IGNORECASE,
)


def updater_environment(environ: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environ.items() if PASSED_ON.fullmatch(name)}


def run(store: Store) -> int:
    """If an updater itself crashes, an older one takes over, so that its mend can arrive."""
    for candidate in candidates(store):
        command = candidate.command(__version__, module="draftsafe.launcher.updater")
        with suppress(OSError):
            env = updater_environment(os.environ)
            status = subprocess.call(command, stdin=subprocess.DEVNULL, env=env)
            if status in (0, FAILED):
                return 1 if status else 0
    message = "The updater crashed. Run `draftsafe launch --update-now` to see where."
    store.record("check", "updater_crashed", message)
    return 1


def start_in_background(store: Store) -> None:
    """Detached, so that it holds none of the client's pipes and outlives the client."""
    with suppress(OSError, UpdateError):
        store.create()
        with locks.exclusive(store.update_lock):
            if not store.check_is_due():  # Another launcher was quicker.
                return
            store.record("check", *STARTING)
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(
            OWN.command("launch", "--update-now"),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=store.folder,
            env=updater_environment(os.environ),
            start_new_session=True,
            creationflags=flags,
        )
