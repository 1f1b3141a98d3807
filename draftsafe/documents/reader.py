"""Draws the text out of a document."""

import io
from dataclasses import dataclass

from draftsafe.mail.charsets import decode


@dataclass(frozen=True, slots=True)
class Extracted:
    text: str
    warnings: tuple[str, ...] = ()
    """What could not be read, and why."""


class DocumentReader:
    def text_of(
        self, name: str, content_type: str, data: bytes, charset: str | None = None
    ) -> Extracted:
        """Blocks until the text is there."""
        if content_type.startswith("text/"):
            return Extracted(decode(data, charset))
        try:
            from pypdf import PdfReader

            return Extracted("\n".join(p.extract_text() for p in PdfReader(io.BytesIO(data)).pages))
        except Exception:
            return Extracted("", ("No text could be read from this file.",))

    def close(self) -> None:
        """Frees what the reader holds."""
