"""Walks a page once, and writes what a person sees: text, links, lists, tables and quotes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .. import limits
from ..attributions import attribution_length
from ..characters import one_line
from . import css, links, tags
from .lines import Lines
from .look import Look, look_of
from .nesting import parsable_length
from .unseen import Unseen

_LINK_WARNINGS = 5
_LONGEST_ALTERNATIVE = 150
Closing = Callable[[], object]


def html_to_text(html: str, warnings: list[str], bulk: bool = False) -> str:
    """Adds to `warnings` what was left out or misleads. `bulk` says that this is a newsletter."""
    if (length := parsable_length(html)) < len(html):
        html = html[:length]
        warnings.append(
            f"The HTML is nested too deeply or has too many tags (the limits are "
            f"{limits.HTML_DEPTH:,} levels and {limits.HTML_TAGS:,} tags), so its end was not read."
        )
    page = LexborHTMLParser(html.encode("utf-8", "replace"))
    try:
        return _Walk(page, html, warnings, bulk).text()
    except RecursionError:
        warnings.append("An HTML part was not read, because its styles are nested too deeply.")
        return ""


@dataclass(slots=True)
class _Table:
    tabular: bool
    """It holds data, as opposed to laying out the page."""
    cells: list[int] = field(default_factory=list)


class _Walk:
    def __init__(self, page: LexborHTMLParser, html: str, warnings: list[str], bulk: bool) -> None:
        self._page = page
        self._warnings = warnings
        self._bulk = bulk
        self._quirks = "<!doctype" not in html[:1000].lower()
        self._sheets = css.from_sheets(page, html.count("<"), warnings)
        self._base = next((tag.attributes.get("href") or "" for tag in page.tags("base")), "")
        self._lines = Lines()
        self._unseen = Unseen()
        self._designed = bulk
        self._tables: list[_Table] = []
        self._lists: list[int | None] = []
        self._link_text: list[str] | None = None
        self._links: set[tuple[str, str]] = set()
        self._deceptions: dict[str, None] = {}

    def text(self) -> str:
        # A stack, not recursion: real mail nests deeper than Python's calls may.
        stack: list[tuple[LexborNode | None, Look, Closing | None]] = []
        node, look = self._page.root, Look()
        while node is not None or stack:
            if node is None:
                node, look, closing = stack.pop()
                if closing:
                    closing()
                continue
            tag = node.tag or ""
            if tag == "-text":
                self._write(node.text_content or "", look)
            elif tag == "-comment":
                self._unseen.comment(node.comment_content or "")
            elif tag not in tags.NOT_CONTENT:
                inner, closing = self._enter(node, tag, look)
                stack.append((node.next, look, closing))
                node, look = node.first_child, inner
                continue
            node = node.next
        text = self._lines.text()
        self._warnings += self._unseen.warnings(text, self._designed)
        self._warnings += list(self._deceptions)[:_LINK_WARNINGS]
        if (more := len(self._deceptions) - _LINK_WARNINGS) > 0:
            self._warnings.append(f"{more} more links show one site and lead to another.")
        return text

    def _write(self, text: str, look: Look) -> None:
        if look.seen:
            self._lines.write(text, look.white_space)
            if self._link_text is not None:
                self._link_text.append(text)
            if self._unseen.at_top and text.strip():
                self._unseen.at_top = False
        elif text.strip():
            self._unseen.add(text)
        elif not look.gone:
            self._lines.write(" ")

    def _enter(self, node: LexborNode, tag: str, look: Look) -> tuple[Look, Closing | None]:
        attributes = node.attributes
        declared = tags.implied(tag, attributes, self._quirks)
        if self._sheets:
            declared += self._sheets.get(node.mem_id, ())
        if style := attributes.get("style"):
            declared += css.inline(style)
        display = tags.DISPLAY.get(tag, "inline")
        if declared:
            if ("position", "absolute", False) in declared and _follows_picture(node):
                look = look._replace(paper=None)
            look, display = look_of(look, declared, display)
        if tag == "template":
            self._unseen.add(re.sub(r"<[^<>]*>", " ", node.html or ""))
        if look.gone:
            self._designed |= tags.is_preview(attributes)
            return look, None
        if tag == "br":
            self._lines.break_line()
        elif tag == "img":
            self._picture(attributes, declared, look)
        elif tag == "a" and self._link_text is None and (href := attributes.get("href")):
            self._link_text = []
            return look, partial(self._end_link, href, display, look)
        elif tag in ("s", "strike", "del") and look.seen and node.first_child:
            self._lines.write("~~")
            return look, partial(self._lines.write, "~~")
        elif tag in ("td", "th", "li") or not display.startswith(("inline", "contents")):
            return look, self._block(node, tag, attributes, declared)
        elif display != "inline" and tag != "span":
            self._lines.write(" ")
        return look, None

    def _block(
        self, node: LexborNode, tag: str, attributes: tags.Attributes, declared: css.Declarations
    ) -> Closing:
        lines = self._lines
        lines.end_line()
        if tags.is_citation(tag, attributes) or (
            tag == "blockquote" and attribution_length(lines.last(5))
        ):
            lines.quote_depth += 1
            return self._end_quote
        if tag in ("ul", "ol"):
            start = attributes.get("start") or ""
            first = int(start) if re.fullmatch(r"[0-9]{1,9}", start) else 1
            self._lists.append(first if tag == "ol" else None)
            return self._end_list
        if tag == "li":
            number = self._lists[-1] if self._lists else None
            indent = "  " * min(len(self._lists) - 1, 8)
            lines.bullet = indent + ("- " if number is None else f"{number}. ")
            if number is not None:
                self._lists[-1] = number + 1
            return self._end_item
        if tag == "table":
            self._designed = True
            self._tables.append(_Table(_holds_data(node, attributes)))
            return self._end_table
        if self._tables and tag == "tr":
            self._tables[-1].cells = []
            return self._end_row
        if self._tables and tag in ("td", "th"):
            self._tables[-1].cells.append(len(lines))
            self._tables[-1].tabular |= tag == "th" and attributes.get("class") is None
        # Outlook writes each line as a paragraph without margins.
        elif tag in tags.PARAGRAPHS and not _without_margin(attributes, declared):
            lines.end_paragraph()
            return lines.end_paragraph
        return lines.end_line

    def _end_quote(self) -> None:
        self._lines.end_line()
        self._lines.quote_depth -= 1

    def _end_list(self) -> None:
        self._lines.end_line()
        self._lists.pop()

    def _end_item(self) -> None:
        self._lines.end_line()
        self._lines.bullet = ""

    def _end_row(self) -> None:
        self._lines.end_line()
        self._lines.join_cells(self._tables[-1].cells, self._tables[-1].tabular)

    def _end_table(self) -> None:
        self._lines.end_line()
        self._tables.pop()

    def _picture(self, attributes: tags.Attributes, declared: css.Declarations, look: Look) -> None:
        text = one_line(attributes.get("alt") or "")
        if not text:
            return
        if len(text) <= 8 and min(text) > "\u2000" and not text.isalpha():
            self._write(text, look)  # An emoji.
        elif tags.is_speck(attributes, css.cascade(declared)) or len(text) > _LONGEST_ALTERNATIVE:
            self._unseen.comment(text)
        # Thunderbird blocks remote pictures and shows this text in their place.
        elif look.seen and not (attributes.get("src") or "").startswith(("cid:", "data:")):
            at_top = self._unseen.at_top  # A preview line may follow the logo.
            self._write(f" [{text}] ", look)
            self._unseen.at_top = at_top

    def _end_link(self, href: str, display: str, look: Look) -> None:
        written, self._link_text = "".join(self._link_text or ()), None
        text, url = one_line(written), links.target(href, self._base)
        if url and (text or (look.seen and not self._bulk and not written)):
            if warning := links.deception(text, url):
                self._deceptions[warning] = None
            if (text, url) not in self._links and not links.says_the_same(text, url):
                self._lines.write(f" <{url}>" + " " * written[-1:].isspace())
            self._links.add((text, url))
        if display != "inline":
            self._lines.write(" ")


def _follows_picture(node: LexborNode) -> bool:
    before = node.prev
    if before is not None and before.tag == "-text":
        before = before.prev
    return before is not None and before.tag == "img"


def _without_margin(attributes: tags.Attributes, declared: css.Declarations) -> bool:
    margin = css.cascade(declared).get("margin-top", "")
    return "MsoNormal" in (attributes.get("class") or "") or margin in ("0", "0px", "0cm", "0in")


def _holds_data(table: LexborNode, attributes: tags.Attributes) -> bool:
    """A ruled table does, and so does one whose first row has a heading in each of its cells."""
    if attributes.get("role") == "presentation":
        return False
    if (attributes.get("border") or "0") != "0" or "Mso" in (attributes.get("class") or ""):
        return True
    section = next(table.iter(), None)
    row = section and next(section.iter(), None)
    cells = list(row.iter()) if row else []
    return len(cells) > 2 and all(cell.text(deep=False).strip() for cell in cells)
