"""What many systems export under the name .xls: a web page, Excel 2003 XML, or delimited text."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from callwright.extras import library
from callwright.tools.documents import plain
from callwright.tools.documents.sheet_text import records
from callwright.tools.documents.workbooks.dates import serial
from callwright.tools.documents.workbooks.formats import DATED, Format, as_number
from callwright.tools.documents.workbooks.grid import MAX_COLUMNS, Budget, Formula, Grid

_XML = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NAMED_FORMATS = {"Percent": "0%", "Euro Currency": "€0"}
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*(hidden|collapse)", re.IGNORECASE)
_BLOCKS = frozenset({"br", "p", "div", "li", "caption", *(f"h{n}" for n in range(1, 7))})


def read(
    data: bytes, text: str, title: str, budget: Budget, make_format: type[Format]
) -> Iterator[Grid]:
    """`text` is `data`, decoded."""
    start = text[:4000].lstrip()
    if start.startswith("<") and _XML[1:-1] in start and re.search(r"<(\w+:)?Workbook\b", start):
        yield from _xml(ElementTree.fromstring(text.lstrip()), budget, make_format)
        return
    grid = Grid(title, False, budget)
    if start.startswith("MIME-Version:"):  # A web page with its parts in one file.
        _web_page(grid, _pages_within(data))
    elif start.startswith("<") and re.search("<(table|html)", text, re.IGNORECASE):
        _web_page(grid, text)
    else:
        delimiter = "\t" if "\t" in start else max(",;", key=start.partition("\n")[0].count)
        for number, cells in enumerate(records(io.StringIO(text), delimiter)):
            grid.put_row(number, [_unwrapped(cell) for cell in cells])
    yield grid


def _unwrapped(cell: str) -> str:
    """Exports write ="007" to keep the zeros."""
    return (
        cell[2:-1] if cell.startswith('="') and cell.count('"') == 2 and cell[-1] == '"' else cell
    )


def _pages_within(data: bytes) -> str:
    import email.policy

    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    parts = email.message_from_bytes(data, policy=email.policy.default).walk()
    bodies = (p.get_payload(decode=True) for p in parts if p.get_content_type() == "text/html")
    pages = (plain.decode(body, "")[0] for body in bodies if isinstance(body, bytes))
    return "".join(page for page in pages if "<frameset" not in page)


def _web_page(grid: Grid, text: str) -> None:
    if not text or "<frameset" in text:
        raise ValueError("the sheets are in other files")
    parser = library("lxml.etree", "toolkit", "Reading .xls files").HTMLParser(
        target=_Tables(grid), huge_tree=True
    )
    parser.feed(text)
    parser.close()


class _Tables:
    """A target for lxml's parser. Tables go one under another, and other text in rows between."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._row = self._column = 0
        self._pieces: list[str] = []
        self._unseen = [False]  # for each open element
        self._open: list[str] = [""]
        self._cells = 0  # that are open
        self._hides = False
        self._taken: dict[int, int] = {}  # by column, the last row that a merge from above covers

    def start(self, tag: str, attributes: Any) -> None:
        attributes = attributes or {}  # lxml's own empty mapping is slow.
        hidden = "hidden" in attributes or _hides(attributes.get("style", ""))
        self._unseen.append(hidden or self._unseen[-1])
        self._open.append(tag)
        if tag in ("tr", "table"):
            self._next_row()
            if tag == "table":
                self._taken.clear()
            elif self._unseen[-1]:
                self._grid.hidden_rows.add(self._row)
        elif tag in ("td", "th"):
            self._cells += 1
            while self._taken.get(self._column, -1) >= self._row:
                self._column += 1
            if "rowspan" in attributes or "colspan" in attributes:
                bottom = self._row + _span(attributes.get("rowspan", ""), 65_534)
                right = self._column + _span(attributes.get("colspan", ""), 1000)
                self._grid.merges.append(((self._row, self._column), (bottom, right)))
                self._taken |= dict.fromkeys(range(self._column, right + 1), bottom)
        elif tag == "img":
            self._grid.note(self._row, self._column, "picture", attributes.get("alt", ""))
        elif tag in _BLOCKS:
            self._pieces.append("\0")

    def data(self, text: str) -> None:
        if self._open[-1] not in ("script", "style", "title") and "xml" not in self._open[:5]:
            self._pieces.append(text)
            self._hides = self._hides or (self._unseen[-1] and bool(text.strip()))

    def end(self, tag: str) -> None:
        self._unseen.pop()
        self._open.pop()
        if tag in ("td", "th"):
            self._cells -= 1
            self._flush()
            self._column += 1
        elif tag == "table" or (tag in _BLOCKS and not self._cells):
            self._next_row()

    def close(self) -> None:
        self._flush()

    def _next_row(self) -> None:
        self._flush()
        self._row, self._column = self._row + 1, 0

    def _flush(self) -> None:
        text = " ".join("".join(self._pieces).split())
        if "\0" in text:
            text = "\n".join(filter(None, map(str.strip, text.split("\0"))))
        self._grid.put(self._row, self._column, _unwrapped(text))
        if self._hides and self._row not in self._grid.hidden_rows:
            self._grid.hidden_cells.add((self._row, self._column))
        self._pieces, self._hides = [], False


@lru_cache(256)
def _hides(style: str) -> bool:
    return bool(_UNSEEN.search(style))


def _span(written: str, most: int) -> int:
    """How many further rows or columns a cell covers. `most` is HTML's own limit."""
    digits = written.strip()
    return min(max(int(digits[:9]), 1), most) - 1 if digits.isdecimal() else 0


def _xml(root: Element, budget: Budget, make_format: type[Format]) -> Iterator[Grid]:
    from_1904, formats = root.find(".//{*}Date1904") is not None, dict[str, Format]()
    for style in root.iterfind("{*}Styles/*"):
        if (found := style.find("{*}NumberFormat")) is not None:
            formats[_get(style, "ID")] = make_format(_code(_get(found, "Format")), from_1904)
        elif _get(style, "Parent") in formats:
            formats[_get(style, "ID")] = formats[_get(style, "Parent")]
    general, dated = make_format(""), make_format(DATED, from_1904)
    for sheet in root.iterfind("{*}Worksheet"):
        hidden = "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", "")
        grid, by_column = Grid(_get(sheet, "Name"), hidden, budget), dict[int, str]()
        for first, last, column in _numbered(sheet.iterfind("{*}Table/{*}Column"), "Span"):
            columns = range(first, min(last + 1, MAX_COLUMNS))
            by_column |= dict.fromkeys(columns, _get(column, "StyleID"))
            grid.hidden_columns.update(columns if _get(column, "Hidden") == "1" else ())
        for row, _, cells in _numbered(sheet.iterfind("{*}Table/{*}Row"), "Span"):
            if _get(cells, "Hidden") == "1":
                grid.hidden_rows.add(row)
            for at, last, cell in _numbered(iter(cells), "MergeAcross"):
                named = _get(cell, "StyleID") or _get(cells, "StyleID") or by_column.get(at, "")
                shown = formats.get(named, general)
                text: str = Formula(_get(cell, "Formula"))
                for part in cell:
                    written, kind = "".join(part.itertext()), _get(part, "Type")
                    if part.tag.endswith("Comment"):
                        grid.comment(row, at, _get(part, "Author"), written.strip())
                    elif kind == "DateTime" and written:
                        text = (shown if shown.is_date else dated).number(
                            serial(written, from_1904)
                        )
                    elif kind == "Number" and (number := as_number(written)) is not None:
                        text = shown.number(number)
                    elif kind == "Boolean":
                        text = shown.boolean(written == "1")
                    elif part.tag.endswith("Data"):
                        text = shown.text(written)
                grid.put(row, at, text)
                if (down := int(_get(cell, "MergeDown") or 0)) or last > at:
                    grid.merges.append(((row, at), (row + down, last)))
        yield grid


def _numbered(elements: Iterator[Element], span: str) -> Iterator[tuple[int, int, Element]]:
    """Each with the first and last place that it covers."""
    last = -1
    for element in elements:
        first = max(int(_get(element, "Index") or last + 2) - 1, 0)
        last = first + int(_get(element, span) or 0)
        yield first, last, element


def _get(element: Element, name: str) -> str:
    return element.get(_XML + name) or element.get(name, "")


def _code(name: str) -> str | int:
    """Besides codes there are names, such as "Short Date" and "Fixed"."""
    if not re.fullmatch(r"[A-Z][a-z]+([ /][A-Z][a-z]+)?", name):
        return name
    return (
        DATED if "Date" in name else "h:mm:ss" if "Time" in name else _NAMED_FORMATS.get(name, "")
    )
