"""What the harness raises when it cannot do its own job."""


class HarnessError(Exception):
    """The message names the cause and, where there is one, the next step."""


class ScriptError(HarnessError):
    """JavaScript that was run in Thunderbird threw."""


class PageGone(HarnessError):
    """The page was closed before it could answer."""
