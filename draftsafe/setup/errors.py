"""Why a client's file is left as it is."""


class Untouchable(Exception):
    """Its text completes "The file is left as it is: …"."""
