"""The way in to the mailbox for every tool."""

from typing import Any

from draftsafe.bridge import Bridge


class Mailbox:
    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge

    def start(self) -> None:
        """Begins the background work."""

    def close(self) -> None:
        """Ends the background work."""

    def status(self) -> dict[str, Any]:
        return {"state": "off", "indexed": 0, "total": None, "asOf": None}
