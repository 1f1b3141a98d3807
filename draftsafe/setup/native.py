"""Tells Thunderbird where the native build's host is. Only Draftsafe's add-on may start it."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from draftsafe.setup.addon import ADDON_ID
from draftsafe.setup.computer import Computer

HOST_NAME = "draftsafe"
HOST_PROGRAM = "draftsafe-host"
REGISTRY_KEY = rf"Software\Mozilla\NativeMessagingHosts\{HOST_NAME}"


def manifest_files(computer: Computer) -> list[Path]:
    if computer.platform == "darwin":
        # Thunderbird's documentation names the first, and Firefox's the second.
        folders = [
            computer.home / "Library/Mozilla/NativeMessagingHosts",
            computer.settings / "Mozilla/NativeMessagingHosts",
        ]
    elif computer.platform == "win32":
        folders = [computer.folder("LOCALAPPDATA", "AppData/Local") / "draftsafe/native-host"]
    else:
        folders = [computer.home / ".mozilla/native-messaging-hosts"]
    return [folder / f"{HOST_NAME}.json" for folder in folders]


def register(computer: Computer, program: Path) -> None:
    manifest = {
        "name": HOST_NAME,
        "description": "Carries bytes between Draftsafe's add-on and its MCP server.",
        "path": str(program),
        "type": "stdio",
        "allowed_extensions": [ADDON_ID],
    }
    for file in manifest_files(computer):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
        if sys.platform == "win32":
            import winreg

            winreg.SetValue(winreg.HKEY_CURRENT_USER, REGISTRY_KEY, winreg.REG_SZ, str(file))


def unregister(computer: Computer) -> None:
    for file in manifest_files(computer):
        file.unlink(missing_ok=True)
    if sys.platform == "win32":
        import winreg

        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, REGISTRY_KEY)


def registered_program(computer: Computer) -> Path | None:
    """The program that Thunderbird would start for the add-on."""
    with suppress(OSError, ValueError):
        match json.loads(manifest_files(computer)[0].read_bytes()):
            case {"path": str(path), "allowed_extensions": list(allowed)} if ADDON_ID in allowed:
                return Path(path)
    return None
