"""The person at the screen."""

from harness.user.hand import User

__all__ = ["User"]
