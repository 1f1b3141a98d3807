"""The one way in which a release command stops."""


class ReleaseError(Exception):
    """The message names the cause and the next step."""
