"""Knows the marks that mail programs put before a subject, in the major languages."""

import re

_REPLY = (
    "re|aw|antw|antwort|sv|vs|odp|ynt|res|r|rif|ref|réf|rép|atb|vá|bls|trả lời|απ|σχετ|отв|ответ"
    "|відп|השב|תשובה|رد|回复|回覆|答复|答覆|返信|답장|회신|ตอบกลับ"
)
_FORWARD = (
    "fwd?|wg|tr|rv|enc|i|doorst|vb|vl|pd|[iİ]lt|fs|továbbítás|πρθ|пересл|הועבר|إعادة توجيه"
    "|转发|轉寄|轉發|転送|전달|ส่งต่อ"
)
_MARK = re.compile(
    rf"\s*(?:\[[^\[\]]{{1,60}}\]|(?:(?P<reply>{_REPLY})|(?P<forward>{_FORWARD}))"
    r"\s?(?:[\[(^*]\d{1,3}[\])]?)?\s?[:：])",
    re.IGNORECASE,
)


def base_subject(subject: str) -> str:
    """What the subjects of one conversation share: no `Re:` or `[list]`, and folded case."""
    marks = _marks(subject)
    rest = subject[marks[-1].end() :] if marks else subject
    if marks and not rest.strip() and not marks[-1].lastgroup:
        rest = marks[-1][0]
    return " ".join(rest.casefold().split())


def is_response(subject: str) -> bool:
    """Whether the subject marks a reply or a forward."""
    return any(mark.lastgroup for mark in _marks(subject))


def is_forward(subject: str) -> bool:
    """Whether the last thing done was to forward: `Fwd: Re: x`, but not `Re: Fwd: x`."""
    return next((mark.lastgroup for mark in _marks(subject) if mark.lastgroup), "") == "forward"


def _marks(subject: str) -> list[re.Match[str]]:
    marks: list[re.Match[str]] = []
    while mark := _MARK.match(subject, marks[-1].end() if marks else 0):
        marks.append(mark)
    return marks
