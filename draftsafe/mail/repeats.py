"""Gives each person's words once in a conversation.

With the earlier messages at hand, two things can be known that one message cannot show: that a
passage is history though nothing marks it, and that words inside the history are new.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from .attributions import attribution_length, is_rule, is_separator, label
from .model import Message
from .plain import tidy

REPEATED = "[text repeated from an earlier message]"
IN_HISTORY = "[Found only inside the quoted history:]"

# Programs rewrite links and pictures as they quote them.
_DECORATION = re.compile(r"<[^<>\s]*+>|\[(?:cid|image):[^\[\]]*+\]")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
_PHRASE_WORDS = 4
# A shorter repeat may be meant: "Thanks", an address, an order confirmed word for word.
_PASSAGE_WORDS = 25


def said_once(messages: Sequence[Message]) -> list[str]:
    """The new text of each message. `messages` is a whole thread, oldest first."""
    known = _Known()
    ids: set[str] = set()
    texts = []
    for message in messages:
        text = _without_repeats(message.body, known)
        if message.headers.in_reply_to in ids and (added := _additions(message.quoted, known)):
            text = f"{text}\n\n{IN_HISTORY}\n{added}"
        texts.append(tidy(text))
        known.learn(message.body)
        known.learn(message.quoted)
        ids.add(message.headers.message_id or "")
    return texts


class _Known:
    """Every phrase of up to a few words so far, so that wrapping lines anew changes nothing."""

    def __init__(self) -> None:
        self._phrases: set[int] = set()

    def learn(self, text: str) -> None:
        words = _words(text)
        for length in range(1, _PHRASE_WORDS + 1):
            self._phrases.update(_phrases(words, length))

    def has(self, line: str) -> bool:
        words = _words(line)
        return self._phrases.issuperset(_phrases(words, min(len(words), _PHRASE_WORDS)))


def _words(text: str) -> list[str]:
    return _WORD.findall(_DECORATION.sub(" ", text).casefold())


def _phrases(words: list[str], length: int) -> Iterator[int]:
    return map(hash, zip(*(words[start:] for start in range(length)), strict=False))


def _without_repeats(body: str, known: _Known) -> str:
    kept: list[str] = []
    lines = body.split("\n")
    framing = _framing(lines)
    for old, group in groupby(range(len(lines)), lambda n: n in framing or known.has(lines[n])):
        numbers = list(group)
        repeated = sum(len(_words(lines[n])) for n in numbers if n not in framing)
        kept += (
            ["", REPEATED, ""]
            if old and repeated >= _PASSAGE_WORDS
            else [lines[n] for n in numbers]
        )
    return "\n".join(kept)


def _additions(quoted: str, known: _Known) -> str:
    """Lines of unmarked history that no earlier message has: answers written into it."""
    lines = quoted.split("\n")
    framing = _framing(lines)
    said = [line for n, line in enumerate(lines) if n not in framing and not line.startswith(">")]
    return "\n".join(line for line in said if not known.has(line))


def _framing(lines: list[str]) -> set[int]:
    """The lines that a mail program wrote around the quoted text."""
    found: set[int] = set()
    for number, line in enumerate(lines):
        wrapped_header = number - 1 in found and "@" in line
        if wrapped_header or label(line) or is_rule(line) or is_separator(line):
            found.add(number)
        elif line and (length := attribution_length(lines[max(number - 2, 0) : number + 1])):
            found.update(range(number + 1 - length, number + 1))
    return found
