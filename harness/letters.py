"""Builds raw mail for checks."""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime

ME = "Robin Vale <robin@work.example>"
STRANGER = "Ada Quill <ada@partner.example>"


class Letter(bytes):
    """A raw message that remembers its Message-ID (without angle brackets) and subject."""

    message_id: str
    subject: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    mime_type: str = "application/octet-stream"


def letter(
    subject: str = "Hello",
    text: str | None = "Hello.",
    *,
    html: str | None = None,
    sender: str = STRANGER,
    to: str = ME,
    cc: str | None = None,
    date: datetime | None = None,
    message_id: str | None = None,
    reply_to: Letter | None = None,
    attachments: Iterable[Attachment] = (),
    headers: Mapping[str, str] | None = None,
) -> Letter:
    """`reply_to` is the letter that this one answers. `message_id=""` leaves that header out."""
    if message_id is None:
        message_id = f"{uuid.uuid4().hex}@letters.test"
    message_id = message_id.strip("<>")
    references = (*reply_to.references, reply_to.message_id) if reply_to else ()
    fields = {
        "From": sender,
        "To": to,
        "Cc": cc,
        "Subject": subject,
        "Date": format_datetime(date or datetime.now(UTC)),
        "Message-ID": message_id and f"<{message_id}>",
        "In-Reply-To": reply_to and f"<{reply_to.message_id}>",
        "References": " ".join(f"<{earlier}>" for earlier in references),
        **(headers or {}),
    }
    # At the usual width, `email` would encode a long URL in List-Unsubscribe in order to fold it.
    message = EmailMessage(SMTP.clone(max_line_length=998))
    for name, value in fields.items():
        if value:
            message[name] = value
    message.policy = SMTP
    if text is None:
        message.set_content(html or "", subtype="html")
    else:
        message.set_content(text)
        if html is not None:
            message.add_alternative(html, subtype="html")
    for attachment in attachments:
        kind, _, subtype = attachment.mime_type.partition("/")
        message.add_attachment(attachment.data, kind, subtype, filename=attachment.name)
    built = Letter(message.as_bytes(policy=SMTP.clone(max_line_length=998)))
    built.message_id, built.subject, built.references = message_id, subject, references
    return built
