"""Hatch's build hook: a wheel gets the XPIs and the channel, and a checkout gets `release`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = "draftsafe/shipped"
RELEASE_SCRIPT = "#!python\nimport runpy\n\nrunpy.run_module('release', run_name='__main__')\n"


class WheelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        scratch, root = Path(self._scratch.name), Path(self.root)
        if version == "editable":
            # Not in [project.scripts], because the wheel has no `release` package to run.
            script = scratch / "release"
            script.write_text(RELEASE_SCRIPT, "utf-8")
            script.chmod(0o755)
            build_data["shared_scripts"][str(script)] = "release"
            return

        sys.path.insert(0, self.root)
        from release.project import CHANNEL_FILE, PUBLIC_KEY_FILE
        from release.xpi import build_native_xpi, build_xpi

        xpi = build_xpi(scratch / "draftsafe.xpi", root)
        native = build_native_xpi(scratch / "draftsafe-native.xpi", root)
        for path in (xpi, native, root / CHANNEL_FILE, root / PUBLIC_KEY_FILE):
            if path.exists():
                build_data["force_include"][str(path)] = f"{SHIPPED}/{path.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
