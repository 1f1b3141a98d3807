"""Gives each person's words once in a conversation."""

from collections.abc import Sequence

from .model import Message


def said_once(messages: Sequence[Message]) -> list[str]:
    """The new text of each message. `messages` is a whole thread, oldest first."""
    return [message.body for message in messages]
