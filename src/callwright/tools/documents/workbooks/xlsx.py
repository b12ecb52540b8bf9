"""The cells of an .xlsx workbook, in one pass over each sheet."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from callwright.tools.documents.office.package import tag
from callwright.tools.documents.sheet_text import Place
from callwright.tools.documents.workbooks import overlays
from callwright.tools.documents.workbooks.dates import serial
from callwright.tools.documents.workbooks.formats import DATED, FIRST_CUSTOM, Format, as_number
from callwright.tools.documents.workbooks.grid import MAX_COLUMNS, Budget, Formula, Grid
from callwright.tools.documents.workbooks.package import (
    Package,
    column_of,
    is_on,
    is_struck,
    link_id,
    place,
    text_of,
    unescaped,
)


class Tab(NamedTuple):
    name: str
    hidden: bool
    path: str  # A module of macros has none.


def read(archive: zipfile.ZipFile, budget: Budget) -> Iterator[Grid]:
    book = Book(archive)
    for tab in book.tabs():
        grid = Grid(tab.name, tab.hidden, budget)
        if tab.path:
            for row, cells in book.rows(tab, grid):
                grid.put_row(row, cells)
            overlays.add(grid, book.package, tab.path, book.path)
        if book.styles_lost and grid.rows:
            grid.comment(min(grid.rows), 0, "", "Formats are damaged: dates may show as numbers.")
        yield grid


class Book:
    def __init__(self, archive: zipfile.ZipFile, make_format: type[Format] = Format) -> None:
        self.package = package = Package(archive)
        self._make_format = cache(make_format)
        self.path = next(iter(package.linked("", "officeDocument")), "xl/workbook.xml")
        self.root = package.tree(self.path)
        self.from_1904 = self._says("workbookPr", "date1904")
        self.recalculates = self._says("calcPr", "fullCalcOnLoad")
        self.strings = [
            text_of(item)
            for path in self._parts("sharedStrings")
            for item in package.stream(path)
            if item.tag.endswith("si")
        ]
        self.general = make_format("", self.from_1904)
        self.formats: dict[str, Format] = {}
        self.struck: set[str] = set()
        self.styles_lost = False
        try:
            for path in self._parts("styles"):
                self._read_styles(package.tree(path))
        except ParseError:
            self.styles_lost = True

    def tabs(self) -> Iterator[Tab]:
        links = self.package.links(self.path)
        for entry in self.root.iterfind("{*}sheets//{*}sheet"):
            hidden = entry.get("state", "visible").lower().endswith("hidden")
            path = links[link][1] if (link := link_id(entry)) else ""
            yield Tab(unescaped(entry.get("name", "")), hidden, path)

    def rows(self, tab: Tab, grid: Grid) -> Iterator[tuple[int, list[str]]]:
        """Each with its number. All else goes to `grid`, as do corrections at the end."""
        return _Cells(self, grid).read(tab.path)

    def text(self, kind: str | None, style_number: str | None, written: str) -> str:
        style = self.formats.get(style_number or "0", self.general)
        if kind in (None, "n") and (number := as_number(written)) is not None:
            return style.number(number)
        if kind == "e" or not written:
            return written
        if kind == "s":
            return style.text(self.strings[int(written)])
        if kind == "b":
            return style.boolean(is_on(written.lower()))
        if kind == "d":
            with suppress(ValueError):
                if (days := serial(written, self.from_1904)) >= 0:
                    dated = style if style.is_date else self._make_format(DATED, self.from_1904)
                    return dated.number(days)
        return style.text(unescaped(written))

    def _says(self, element: str, flag: str) -> bool:
        return any(is_on(found.get(flag)) for found in self.root.iterfind(f"{{*}}{element}"))

    def _parts(self, kind: str) -> list[str]:
        usual = [path for path in [f"xl/{kind}.xml"] if path in self.package]
        return self.package.linked(self.path, kind)[:1] or usual

    def _read_styles(self, root: Element) -> None:
        codes: dict[str, str | int] = {str(number): number for number in range(FIRST_CUSTOM)}
        for custom in root.iterfind("{*}numFmts/{*}numFmt[@formatCode]"):
            codes[custom.get("numFmtId", "")] = unescaped(custom.attrib["formatCode"])
        fonts = {str(n) for n, font in enumerate(root.iterfind("{*}fonts/*")) if is_struck(font)}
        for number, style in enumerate(root.iterfind("{*}cellXfs/*")):
            code = codes.get(style.get("numFmtId", "0"), "")
            self.formats[str(number)] = self._make_format(code, self.from_1904)
            if style.get("fontId") in fonts:
                self.struck.add(str(number))


class _Cells:
    def __init__(self, book: Book, grid: Grid) -> None:
        self._book, self._grid = book, grid
        self._known = lru_cache(2**14)(book.text)  # Most columns repeat their values.
        self._row = -1
        self._value = self._formula = self._inline = ""  # the tags, with this file's namespace
        self._shared: dict[str | None, str] = {}
        self._zeros: dict[Place, str] = {}
        self._calculated = False

    def read(self, path: str) -> Iterator[tuple[int, list[str]]]:
        grid = self._grid
        for element in self._book.package.stream(path, "sheetData"):
            if (kind := tag(element)) == "row":
                cells, crossed = self._read_row(element)
                yield self._row, cells
                for column in crossed:
                    grid.note(self._row, column, "struck out")
            elif kind == "cols":
                for span in element:
                    if is_on(span.get("hidden")) or as_number(span.get("width", "")) == 0:
                        first = max(int(span.get("min", 1)), 1)
                        last = min(int(span.get("max", first)), MAX_COLUMNS)
                        grid.hidden_columns.update(range(first - 1, last))
            elif kind == "mergeCells":
                for merge in element:
                    with suppress(ValueError):
                        start, end = merge.get("ref", "").split(":")
                        grid.merges.append((place(start), place(end)))
        # Some libraries save 0 for every formula, and ask Excel to work them out on opening.
        if not self._calculated:
            for at, formula in self._zeros.items():
                grid.put(*at, Formula(formula))

    def _read_row(self, row: Element) -> tuple[list[str], list[int]]:
        """Its cells, and the columns of those that are struck out."""
        if not self._value:
            self._value, self._formula, self._inline = (row.tag[:-3] + n for n in ("v", "f", "is"))
        self._row = int(row.get("r") or self._row + 2) - 1
        if is_on(row.get("hidden")) or row.get("ht") in ("0", "0.0"):
            self._grid.hidden_rows.add(self._row)
        cells: list[str] = []
        column, struck, crossed = -1, self._book.struck, []
        known, value = self._known, self._value
        for cell in row:
            said = cell.attrib
            reference = said.get("r")
            column = column_of(reference.rstrip("0123456789")) if reference else column + 1
            if not (parts := len(cell)):
                continue
            if parts > 1 or (part := cell[0]).tag != value or "vm" in said:
                text = self._unusual(cell, column)
            else:
                text = known(said.get("t"), said.get("s"), part.text or "")
            if not text and type(text) is str:
                continue
            if column == len(cells):
                cells.append(text)
            else:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            if struck and said.get("s") in struck and "~~" not in text:
                crossed.append(column)
        return cells, crossed

    def _unusual(self, cell: Element, column: int) -> str:
        """A cell that holds more than a value: a formula, its own text, or a picture."""
        kind, written = cell.get("t", "n"), cell.findtext(self._value)
        formula = cell.find(self._formula)
        source = "" if formula is None else self._source(formula, cell)
        # How WPS and Excel put a picture in a cell.
        if "DISPIMG(" in source or (written == "#VALUE!" and cell.get("vm")):
            self._grid.note(self._row, column, "picture")
            return ""
        if (inline := cell.find(self._inline)) is not None and kind == "inlineStr":
            return self._book.formats.get(cell.get("s", "0"), self._book.general).text(
                text_of(inline)
            )
        if written is None or not (written or kind == "str"):
            return source and Formula(source)
        if source and written == "0" and kind == "n":
            if self._book.recalculates and not self._calculated:
                self._zeros[self._row, column] = source
        elif source:
            self._calculated = True
        return self._known(kind, cell.get("s"), written)

    def _source(self, formula: Element, cell: Element) -> str:
        """Cells that were filled from one formula have no text of their own."""
        if not formula.text:
            return self._shared.get(formula.get("si"), "=")
        if formula.get("si"):
            self._shared[formula.get("si")] = f"={formula.text} (filled from {cell.get('r')})"
        return f"={formula.text.removeprefix('=')}"
