"""What checks of every kind share."""

from uuid import uuid4

import pytest

from harness import ToolFailure, wait_for


def unique(start):
    """A name that no other check in the same sandbox has."""
    return f"{start}{uuid4().hex[:8]}"


def failure_of(agent, tool, /, **arguments):
    with pytest.raises(ToolFailure) as caught:
        agent.call(tool, **arguments)
    return caught.value


def indexed(agent):
    wait_for(lambda: agent.call("check_connection")["index"]["state"] == "ready", "the index")
