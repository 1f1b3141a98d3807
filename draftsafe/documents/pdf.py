"""The text of a PDF, page by page."""

import io

from pypdf import PasswordType, PdfReader

from .pieces import PROTECTED, Pieces, Unread

_PAGES_NAMED = 20


def read_pdf(data: bytes) -> Pieces:
    reader = PdfReader(io.BytesIO(data))
    # Many statements are encrypted only to forbid editing, and open with no password.
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        yield PROTECTED
        return
    count = len(reader.pages)
    blank, damaged = [], []
    for number, page in enumerate(reader.pages, 1):
        try:
            text = page.extract_text().strip()
        except MemoryError:
            raise
        except Exception:
            damaged.append(number)
            continue
        if text:
            yield f"[Page {number}]\n{text}\n\n" if count > 1 else text + "\n"
        else:
            blank.append(number)
    if len(blank) == count:
        yield Unread("The PDF has no text. It is probably a scan, and Draftsafe does no OCR.")
    elif blank:
        yield Unread(f"These pages have no text, and may be scans: {_listed(blank)}.")
    if damaged:
        yield Unread(f"These pages are damaged and were not read: {_listed(damaged)}.")
    if not damaged and (fields := _filled_in(reader)):
        yield "\n[Form fields]\n" + fields


def _filled_in(reader: PdfReader) -> str:
    values = ((name, field.get("/V")) for name, field in (reader.get_fields() or {}).items())
    return "\n".join(
        f"{name}: {value.removeprefix('/')}"
        for name, value in values
        if value and isinstance(value, str)
    )


def _listed(pages: list[int]) -> str:
    more = len(pages) - _PAGES_NAMED
    return ", ".join(map(str, pages[:_PAGES_NAMED])) + (f" and {more} more" if more > 0 else "")
