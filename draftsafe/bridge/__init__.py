"""Finding and calling the add-on. The token goes only to a listener that has proved it knows it."""

from draftsafe.bridge.client import Bridge
from draftsafe.bridge.failure import Code, Failure, Unreachable
from draftsafe.bridge.files import PROTOCOL, Published

__all__ = ["PROTOCOL", "Bridge", "Code", "Failure", "Published", "Unreachable"]
