"""What the harness raises when it cannot do its own job."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class HarnessError(Exception):
    """The message names the cause and, where there is one, the next step."""


class ScriptError(HarnessError):
    """JavaScript that was run in Thunderbird threw."""


class PageGone(HarnessError):
    """The page was closed before it could answer."""


@contextmanager
def in_words(status: int = 1) -> Iterator[None]:
    """For a command: a HarnessError becomes one message and an exit status."""
    try:
        yield
    except HarnessError as error:
        print(f"harness: {error}", file=sys.stderr)
        sys.exit(status)
