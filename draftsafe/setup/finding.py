"""What `doctor` says about one link. It never holds a token or any mail."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    link: str
    state: Literal["ok", "warning", "broken"]
    code: str
    message: str
    next_step: str | None = None


def ok(link: str, message: str) -> Finding:
    return Finding(link, "ok", "ok", message)


def warning(link: str, code: str, message: str, next_step: str) -> Finding:
    return Finding(link, "warning", code, message, next_step)


def broken(link: str, code: str, message: str, next_step: str) -> Finding:
    return Finding(link, "broken", code, message, next_step)
