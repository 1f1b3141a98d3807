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


def restart_with_stored(sandbox, stored):
    """The add-on saves its settings once it has shown the welcome page, which would undo this."""
    unasked = "(await messenger.storage.local.get('settings')).settings.value.unasked"
    sandbox.bridge.call("accounts")  # It then knows of every account that it has to show.
    wait_for(lambda: not sandbox.background.eval(unasked), "the welcome page to have been shown")
    sandbox.background.eval("messenger.storage.local.set(stored)", stored=stored)
    sandbox.restart()
