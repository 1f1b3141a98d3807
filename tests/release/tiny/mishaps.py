"""Loaded by every Python of a tiny install. Bends it as ~/mishaps.json says.

The launcher has no switch for tests, so this works from outside. It finds writes with an audit
hook, which sees all of them, those added to the launcher later too.
"""

import errno
import json
import os
import sys
from importlib import import_module
from pathlib import Path

CHANGES = {"os.chmod", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink"}


def needs_space(event, path):
    if event in ("os.mkdir", "os.symlink", "open"):
        return event == "os.symlink" or not os.path.lexists(path)
    return event in ("os.rename", "fsync")


def watch(kind, at):
    """At write number `at`, of all our processes together, be killed or find the disk full."""
    log = os.open(Path.home() / "writes.log", os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def hear(event, arguments):
        if event == "open":
            if isinstance(arguments[0], int) or not arguments[2] & (os.O_WRONLY | os.O_RDWR):
                return
        elif event not in CHANGES and event not in ("fsync", "subprocess.Popen"):
            return
        path = str(arguments[0])
        if "__pycache__" in path or (kind == "full" and not needs_space(event, path)):
            return
        # Within one unpacking, or one removal, each module's file is the same step again.
        if path.endswith((".py", ".pyc")) and not path.endswith("server.py"):
            return
        os.write(log, b".")
        if os.fstat(log).st_size >= at:
            if kind == "full":
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            assert os.getpgrp() == os.getsid(0), "the test must give us a session of our own"
            os.killpg(os.getpgrp(), 9)

    real_fsync = os.fsync

    def fsync(descriptor):
        hear("fsync", [descriptor])
        real_fsync(descriptor)

    os.fsync = fsync
    sys.addaudithook(hear)


if (Path.home() / "mishaps.json").exists():
    plan = json.loads((Path.home() / "mishaps.json").read_bytes())
    for name, value in plan.get("set", {}).items():
        module, attribute = name.split(".")
        setattr(import_module(f"draftsafe.launcher.{module}"), attribute, value)
    if plan.get("tell_variables") and "draftsafe.launcher.updater" in sys.orig_argv:
        (Path.home() / "variables.txt").write_text(" ".join(os.environ))
    if "at" in plan:
        watch(plan["kind"], plan["at"])
