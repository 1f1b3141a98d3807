"""The text of the formats that are ZIP files of XML: Word, PowerPoint and OpenDocument.

One walk over the XML serves all three. It also reaches text boxes, content controls, footnotes
and tracked insertions, which python-docx's paragraphs leave out.
"""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from . import limits
from .pieces import HIDDEN, PROTECTED, Pieces, Unread
from .sheets import read_sheets

_WORD_PARTS = re.compile(r"word/(document|footnotes|endnotes|comments|header|footer)\d*\.xml")
_SLIDE = re.compile(r"ppt/slides/slide(\d+)\.xml")
_BREAKS = {"tab": "\t", "br": "\n", "cr": "\n", "line-break": "\n", "s": " ", "noBreakHyphen": "-"}
# Settings, deleted text, and the second copy of a drawing that is there for old programs.
_NOT_TEXT = {"pPr", "del", "moveFrom", "Fallback", "tracked-changes", "automatic-styles"}
_OPEN_DOCUMENT_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_NAMES_LISTED = 1000


def read_zip(data: bytes) -> Pieces:
    archive = ZipFile(io.BytesIO(data))
    names = archive.namelist()
    if not {"[Content_Types].xml", "content.xml"} & set(names):
        yield "\n".join(["[Files in the archive]", *names[:_NAMES_LISTED]])
        yield Unread("This is an archive: its files are named, but not read.")
        return
    markup = (entry for entry in archive.infolist() if "/media/" not in entry.filename)
    if sum(entry.file_size for entry in markup) > limits.UNPACKED_BYTES:
        yield Unread(
            f"The document unpacks to over {limits.UNPACKED_BYTES >> 20} MiB and was not read."
        )
    elif "META-INF/manifest.xml" in names and b"encryption-data" in archive.read(
        "META-INF/manifest.xml"
    ):
        yield PROTECTED
    elif any(name.startswith("xl/") for name in names) or (
        "mimetype" in names and b"spreadsheet" in archive.read("mimetype")
    ):
        yield from read_sheets(data)
    else:
        for heading, name in _parts(names):
            walk = _Walk()
            if text := walk.text(fromstring(archive.read(name))).strip():
                yield f"[{heading}]\n{text}\n\n" if heading else text + "\n\n"
            if walk.hid:
                yield HIDDEN


def _parts(names: list[str]) -> Iterator[tuple[str, str]]:
    if "content.xml" in names:
        yield "", "content.xml"
    word = [match for name in names if (match := _WORD_PARTS.fullmatch(name))]
    yield from sorted((match[1].replace("document", "").title(), match[0]) for match in word)
    slides = sorted((int(match[1]), name) for name in names if (match := _SLIDE.fullmatch(name)))
    yield from ((f"Slide {number}", name) for number, name in slides)


class _Walk:
    def __init__(self) -> None:
        self.hid = False

    def text(self, element: Element) -> str:
        tag = element.tag.rpartition("}")[2]
        if tag in _NOT_TEXT:
            return ""
        if tag in _BREAKS:
            return _BREAKS[tag]
        if tag == "t":
            return element.text or ""
        if tag in ("tr", "table-row"):
            cells = (cell for cell in element if not cell.tag.endswith(("Pr", "PrEx")))
            return " | ".join(" ".join(self.text(cell).split()) for cell in cells) + "\n"
        if element.tag.startswith(_OPEN_DOCUMENT_TEXT):
            inner = (self.text(child) + (child.tail or "") for child in element)
            text = (element.text or "") + "".join(inner)
        else:
            text = "".join(map(self.text, element))
        if tag == "r" and text.strip() and _vanishes(element):
            self.hid = True
            return ""
        if tag == "p" and text and element.find("{*}pPr/{*}numPr") is not None:
            text = "- " + text
        return text + "\n" if tag in ("p", "h") else text


def _vanishes(run: Element) -> bool:
    mark = run.find("{*}rPr/{*}vanish")
    return mark is not None and not {"0", "false", "off"} & set(mark.attrib.values())
