"""Removes the characters that a person cannot see, and keeps those that a script or an emoji
needs. What comes out always encodes as UTF-8."""

import re

HIDDEN_CHARACTERS = "Invisible characters that could carry hidden text were left out."

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]+"
)
# Joiners shape Persian, Indic scripts and emoji; a selector picks one form of the sign before it.
_SHAPING = re.compile("[\ufe00-\ufe0f\u180b-\u180f\U000e0100-\U000e01ef]?[\u200c\u200d]?")
_FLAGS = {
    "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"
    for region in ("gbeng", "gbsct", "gbwls")
}
_PAYLOAD = re.compile("[\U000e0000-\U000e007f\u202e]|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3}")
_ZERO_WIDTH = re.compile("[\u200b-\u200d\u2060-\u2064\ufeff]")


def visible(text: str) -> tuple[str, bool]:
    """The text as it shows, and whether what was removed could have spelled something."""
    text = text.replace("\r\n", "\n")
    text = _CONTROLS.sub(_without_control, text)
    if text.isascii():
        return text, False
    suspect = False

    def replace(match: re.Match[str]) -> str:
        nonlocal suspect
        run = match[0]
        before = text[max(match.start() - 1, 0) : match.start()]
        after = text[match.end() : match.end() + 1]
        if before == "\U0001f3f4" and run in _FLAGS:
            return run
        if _SHAPING.fullmatch(run) and ((before > "\xa0" and before.strip()) or after == "\u20e3"):
            return run
        # Padding repeats a short pattern, and editors leave single ones about. A code does neither.
        coded = len(_ZERO_WIDTH.findall(run)) >= 8 and not any(
            run[period:] == run[:-period] for period in (1, 2, 3, 4)
        )
        split_word = before.isascii() and before.isalpha() and after.isascii() and after.isalpha()
        if coded or _PAYLOAD.search(run) or (split_word and _ZERO_WIDTH.search(run)):
            suspect = True
        return ""

    return _INVISIBLE.sub(replace, text), suspect


def one_line(text: str) -> str:
    """Visible text with each run of white space as one space."""
    if not (text.isascii() and text.isprintable()):
        text = visible(text)[0]
    return " ".join(text.split())


def file_label(text: str) -> str:
    """Visible text on one line, with its spaces as they are."""
    return text and re.sub("[\t\n]+", " ", visible(text)[0]).strip()


def _without_control(match: re.Match[str]) -> str:
    if "\ud800" <= match[0] <= "\udfff":
        return "\ufffd"
    return "\n" if match[0] in "\r\x0b\x0c\u2028\u2029" else ""
