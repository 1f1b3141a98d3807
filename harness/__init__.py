"""Runs the files that we ship in a real, throwaway Thunderbird. docs/harness.md is the manual."""

from harness.agent import Agent, ToolFailure
from harness.bridge import BridgeRefusal
from harness.errors import HarnessError, ScriptError
from harness.letters import Attachment, Letter, letter
from harness.sandbox import Sandbox
from harness.waiting import wait_for

__all__ = [
    "Agent",
    "Attachment",
    "BridgeRefusal",
    "HarnessError",
    "Letter",
    "Sandbox",
    "ScriptError",
    "ToolFailure",
    "letter",
    "wait_for",
]
