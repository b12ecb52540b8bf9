"""Excel 97-2003 workbooks. xlrd reads the cells, and passes over pictures and charts."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

from callwright.extras import library
from callwright.tools.documents.workbooks.formats import Format
from callwright.tools.documents.workbooks.grid import Budget, Formula, Grid, rich_text

# The kinds of record, as [MS-XLS] numbers them.
_START, _END = 2057, 10
_WANTED = _FORMULA, _CONTINUE, _OBJECT, _SHEET, _DRAWING, _TEXT = 6, 60, 93, 133, 236, 438
_CALCULATED_BY = b"\xc1\1\x08\0\xc1\1"  # the record in which Excel signs its results
_ANCHOR = re.compile(rb"\x10\xf0\x12\0\0\0..(..)..(..)", re.DOTALL)
_CHART, _PICTURE, _COMMENT = 5, 8, 25  # kinds of object
_CHART_SHEET = 2


def read(data: bytes, budget: Budget, make_format: type[Format]) -> Iterator[Grid]:
    xlrd = library("xlrd", "toolkit", "Reading .xls files")
    with xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # Of a slip that Excel ignores too, and PHP exports make.
        logfile=io.StringIO(),
    ) as book:
        formats, general = _formats(book, make_format), make_format("")
        signed = _CALCULATED_BY in (book.mem or b"")
        tabs = list(_tabs(book)) or [(0, None)] * book.nsheets
        sheets = map(book.sheet_by_index, range(book.nsheets))
        for start, chart in tabs:
            if chart:
                grid = Grid(*chart, budget)
                grid.note(0, 0, "chart")
            else:
                sheet = next(sheets)
                grid = Grid(sheet.name, bool(sheet.visibility), budget)
                _read_cells(grid, sheet, formats, general, xlrd)
                if start:
                    records = list(_records(book.mem, start))
                    with suppress(struct.error):
                        _read_objects(grid, records)
                        if not signed:
                            _mark_uncalculated(grid, records)
            yield grid


def _formats(book: Any, make_format: type[Format]) -> dict[int, Format]:
    # xlrd fills in the built-in ones, as American Excel shows them, or as None.
    built_in = library("xlrd.formatting", "toolkit", "Reading .xls files").std_format_strings
    spelt = {
        key: entry.format_str
        for key, entry in book.format_map.items()
        if entry.format_str and entry.format_str != built_in.get(key)
    }
    spelt |= {entry.format_key: entry.format_str for entry in book.format_list}
    compiled = cache(make_format)
    return {
        number: compiled(spelt.get(style.format_key, style.format_key), bool(book.datemode))
        for number, style in enumerate(book.xf_list)
    }


def _read_cells(
    grid: Grid, sheet: Any, formats: dict[int, Format], general: Format, xlrd: Any
) -> None:
    book = sheet.book
    fonts = dict(enumerate(book.font_list))
    struck = {n for n, xf in enumerate(book.xf_list) if _looks(fonts.get(xf.font_index))[1]}
    for row in range(sheet.nrows):
        cells, crossed, values = [], [], sheet.row_values(row)
        for column, kind in enumerate(sheet.row_types(row)):
            if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                cells.append("")
                continue
            value, index = values[column], sheet.cell_xf_index(row, column)
            style = formats.get(index, general)
            if kind == xlrd.XL_CELL_TEXT:
                if runs := sheet.rich_text_runlist_map.get((row, column)):
                    starts = [(0, book.xf_list[index].font_index), *runs, (len(value), 0)]
                    value = rich_text(
                        (value[start:end], *_looks(fonts.get(font)))
                        for (start, font), (end, _) in pairwise(starts)
                    )
                text = style.text(value)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                text = style.boolean(bool(value))
            elif kind == xlrd.XL_CELL_ERROR:
                text = xlrd.error_text_from_code.get(value, "#N/A")
            else:
                text = style.number(value)
            cells.append(text)
            if text and index in struck and "~~" not in text:
                crossed.append(column)
        while cells and type(cells[-1]) is str and not cells[-1]:
            cells.pop()
        grid.put_row(row, cells)
        for column in crossed:
            grid.note(row, column, "struck out")
    grid.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
    grid.hidden_columns = {n for n, i in sheet.colinfo_map.items() if i.hidden or not i.width}
    grid.merges = [
        ((top, left), (end - 1, past - 1)) for top, end, left, past in sheet.merged_cells
    ]
    for (row, column), note in sheet.cell_note_map.items():
        grid.comment(row, column, note.author, note.text)


def _looks(font: Any) -> tuple[bool, bool]:
    """Whether it is raised, and struck out."""
    return (font.escapement == 1, bool(font.struck_out)) if font else (False, False)


def _tabs(book: Any) -> Iterator[tuple[int, tuple[str, bool] | None]]:
    """Where each sheet's records start or, for a chart's sheet, its name and if it is hidden."""
    for kind, body in _records(book.mem, book.base) if book.biff_version >= 80 else ():
        if kind == _SHEET:
            start, hidden, holds, length = struct.unpack_from("<IBBB", body)
            if holds == _CHART_SHEET:
                yield 0, (_string(body[7:])[:length], bool(hidden))
            elif not holds:
                yield book.base + start, None


def _mark_uncalculated(grid: Grid, records: list[tuple[int, bytes]]) -> None:
    """Libraries that cannot calculate save an empty text as every formula's result."""
    formulas = [body for kind, body in records if kind == _FORMULA]
    if all(body[6:7] + body[12:14] == b"\3\xff\xff" for body in formulas):
        for row, column in (struct.unpack_from("<HH", body) for body in formulas):
            grid.put(row, column, Formula("=(not calculated)"))


def _read_objects(grid: Grid, records: list[tuple[int, bytes]]) -> None:
    row = column = shape = wanted = 0
    text = ""
    for kind, body in records:
        if kind == _CONTINUE and wanted > len(text):
            text += _string(body)
            if len(text) >= wanted and text.strip():
                grid.note(row, column, "text box", text)
        elif kind in (_DRAWING, _CONTINUE) and (anchor := _ANCHOR.search(body)):
            column, row = struct.unpack("<HH", anchor[1] + anchor[2])
            column = min(column, 255)
        elif kind == _OBJECT:
            [shape] = struct.unpack_from("<H", body, 4)
            if shape in (_CHART, _PICTURE):
                grid.note(row, column, "chart" if shape == _CHART else "picture")
        elif kind == _TEXT and shape != _COMMENT:
            text, [wanted] = "", struct.unpack_from("<H", body, 10)


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of the workbook or sheet that starts here, without those of the charts inside it."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        at += 4 + size
        depth += (kind == _START) - (kind == _END)
        if depth < 1:
            return
        if depth == 1 and kind in _WANTED:
            yield kind, stream[at - size : at]


def _string(body: bytes) -> str:
    return body[1:].decode("utf-16-le" if body[:1] == b"\1" else "latin-1", "replace")
