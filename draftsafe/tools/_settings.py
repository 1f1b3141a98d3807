"""The environment variables that shape the tools, read once. A wrong value stops the server."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

DEFAULT_APPROVAL_WAIT = 45
MAX_APPROVAL_WAIT = 730  # A window's 10 minutes, and time to apply what was allowed at the end.


@dataclass(frozen=True)
class Settings:
    mode: str = "review"
    approval_wait: float = DEFAULT_APPROVAL_WAIT


def read_settings(environ: Mapping[str, str]) -> Settings:
    """Raises ValueError, in words for the person who set the variable."""
    mode = environ.get("DRAFTSAFE_MODE") or "review"
    if mode not in ("review", "read_only"):
        raise ValueError(
            f"DRAFTSAFE_MODE is {mode!r}. Set it to review or read_only; no mode sends mail."
        )
    given = environ.get("DRAFTSAFE_APPROVAL_WAIT") or DEFAULT_APPROVAL_WAIT
    try:
        wait = float(given)
    except ValueError:
        wait = math.nan
    if not 0 <= wait <= MAX_APPROVAL_WAIT:
        raise ValueError(
            f"DRAFTSAFE_APPROVAL_WAIT is {given!r}. "
            f"Set it to a number of seconds from 0 to {MAX_APPROVAL_WAIT}."
        )
    return Settings(mode, wait)
