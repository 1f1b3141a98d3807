"""The error that reaches an agent: a code, the cause and the next step."""

from typing import Literal

Code = Literal[
    "not_connected",
    "update_required",
    "invalid_argument",
    "not_found",
    "ambiguous",
    "forbidden",
    "conflict",
    "busy",
    "timeout",
    "limit_exceeded",
    "unsupported",
    "failed",
]


class Failure(Exception):
    def __init__(
        self, code: Code, message: str, next_step: str, details: dict[str, object] | None = None
    ) -> None:
        super().__init__(message)
        self.code: Code = code
        self.message = message
        self.next_step = next_step
        self.details = details or {}
        """More fields for the agent's `error`."""


class Unreachable(Failure):
    """The add-on could not be asked. `status` is the word that `check_connection` reports."""

    def __init__(self, status: str, code: Code, message: str, next_step: str) -> None:
        super().__init__(code, message, next_step)
        self.status = status
