"""The cells of a spreadsheet (xlsx, xlsb, xls or ods), one row to a line."""

import io
from datetime import datetime, time

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from .pieces import PROTECTED, Pieces, Unread


def read_sheets(data: bytes) -> Pieces:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        yield PROTECTED
        return
    for sheet in book.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            yield Unread("A hidden sheet was left out.")
        elif sheet.typ == SheetTypeEnum.WorkSheet:
            rows = book.get_sheet_by_name(sheet.name).to_python()
            lines = (" | ".join(map(_cell, row)).rstrip(" |") for row in rows)
            if text := "\n".join(filter(None, lines)):
                yield f"[Sheet: {sheet.name}]\n{text}\n\n"


def _cell(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the noise of binary fractions.
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return " ".join(str(value).split())
