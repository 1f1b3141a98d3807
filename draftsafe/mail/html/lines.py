"""Collects text into lines, as a browser would break them, with quotes marked by `>`."""

import re

_SPACES = re.compile(r"[ \t\r\n\f]+")
_WIDE_SPACES = re.compile("[ \xa0\u2000-\u200a\u202f\u2800]{2,}|[\xa0\u2007\u202f]")
# More marks than these say nothing more, and would let the text grow faster than the HTML.
_DEEPEST_MARK = 8
_LONGEST_CELL = 500


class Lines:
    def __init__(self) -> None:
        self.quote_depth = 0
        self.bullet = ""
        """Goes before the next line that has text."""
        self._done: list[tuple[int, str]] = []
        self._open: list[str] = []
        self._verbatim = False

    def __len__(self) -> int:
        return len(self._done)

    def write(self, text: str, white_space: str = "normal") -> None:
        if not white_space.startswith(("pre", "break")):
            self._open.append(_SPACES.sub(" ", text))
            return
        for number, line in enumerate(text.split("\n")):
            if number:
                self.break_line()
            self._verbatim = white_space != "pre-line"
            self._open.append(line)

    def break_line(self) -> None:
        """Ends the line even if it is empty, as `<br>` does."""
        if not self.end_line():
            self._blank()

    def end_line(self) -> bool:
        if not self._open:
            return False
        written = "".join(self._open)
        self._open.clear()
        verbatim, self._verbatim = self._verbatim, False
        if verbatim:
            text = written.replace("\xa0", " ").rstrip()
        else:
            text = _WIDE_SPACES.sub(" ", written).strip()
        if text:
            self._done.append((self.quote_depth, self.bullet + text))
            self.bullet = ""
        elif "\xa0" in written:
            self._blank()
        return bool(text)

    def end_paragraph(self) -> None:
        self.end_line()
        self._blank()

    def last(self, count: int) -> list[str]:
        return [text for _, text in self._done[-count:]]

    def join_cells(self, starts: list[int], tabular: bool) -> None:
        """Makes one line of a row's cells, unless they are the columns of a page's layout."""
        if len(starts) < 2 or len(self._done) - starts[0] > 20 * len(starts):
            return
        ends = [*starts[1:], len(self._done)]
        cells = [[t for _, t in self._done[a:b] if t] for a, b in zip(starts, ends, strict=True)]
        texts = [" ".join(cell) for cell in cells]
        if not tabular and any(len(cell) > 2 for cell in cells):
            return
        if sum(map(bool, texts)) > (not tabular) and max(map(len, texts)) <= _LONGEST_CELL:
            # An empty cell of a table keeps its column; in a layout it is only a gap.
            row = " | ".join(texts if tabular else filter(None, texts))
            self._done[starts[0] :] = [(self.quote_depth, row.strip())]

    def text(self) -> str:
        self.end_line()
        marked = (("> " * min(depth, _DEEPEST_MARK) + text).rstrip() for depth, text in self._done)
        return "\n".join(marked)

    def _blank(self) -> None:
        if self._done and self._done[-1][1]:
            self._done.append((min(self.quote_depth, self._done[-1][0]), ""))
