"""What checks of every kind share."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from harness import ToolFailure, wait_for

# With the index off, a search of all folders reads whatever other checks have left, and may run out
# of time. Mail of this day, searched for within this week, is found however much that is.
QUIET_DAY = datetime(1997, 6, 11, 12, tzinfo=UTC)
QUIET_WEEK = {"after": "1997-06-08", "before": "1997-06-14"}


def unique(start):
    """A name that no other check in the same sandbox has."""
    return f"{start}{uuid4().hex[:8]}"


def failure_of(agent, tool, /, **arguments):
    with pytest.raises(ToolFailure) as caught:
        agent.call(tool, **arguments)
    return caught.value


def indexed(agent):
    wait_for(lambda: agent.call("check_connection")["index"]["state"] == "ready", "the index")
