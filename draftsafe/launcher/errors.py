"""The one way in which an update or a start fails."""

import errno


class UpdateError(Exception):
    """The message names the cause and the next step, and never an address or a credential."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def disk_full() -> UpdateError:
    return UpdateError("disk_full", "The disk is full. Free some space, then try again.")


def from_disk(error: OSError) -> UpdateError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full()
    return UpdateError(
        "disk_error",
        f"The updates folder cannot be used ({error.strerror}). Check its owner and permissions.",
    )
