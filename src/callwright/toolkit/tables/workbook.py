"""A result as an Excel or CSV file, in which no value can run as a formula."""

import csv
import datetime
import io
import re
from decimal import Decimal, localcontext
from typing import Any

from callwright.errors import ToolError
from callwright.extras import library
from callwright.toolkit.tables.figures import is_additive, names_label
from callwright.toolkit.tables.ledger import agrees
from callwright.toolkit.tables.suspects import Unusual, label, statistic
from callwright.toolkit.writing.sheets import MAX_CELL, MAX_COLUMNS, safe_csv

_PRECISION = 15  # the digits that Excel keeps

Rows = list[list[Any]]


def _sums(names: list[str], rows: Rows) -> dict[int, Decimal]:
    """Of the columns that it makes sense to add up."""
    sums = {}
    for at, name in enumerate(names):
        cells = [row[at] for row in rows if row[at] is not None]
        if cells and is_additive(name) and all(isinstance(c, Decimal) and _fits(c) for c in cells):
            with localcontext(prec=60):
                sums[at] = sum(cells, Decimal(0))
    return sums


def _total(names: list[str], rows: Rows, totals: bool) -> tuple[dict[int, Decimal], str]:
    """The sums to add, and what to say of them."""
    said = f"It has {len(rows):,} row(s)"
    if not (totals and (sums := _sums(names, rows))):
        return {}, f"{said}, and no total: no column holds amounts." if totals else f"{said}."
    if own := _own_total(names, rows, sums):
        return {}, (
            f"{said}. No total was added, as row {own + 1} is one already and would count twice. "
            "For a SUM of the other rows, save a result without it."
        )
    said += f", and a total of {', '.join(names[at] for at in sums)}."
    if len(rows) > 2 and all(_goes_into(rows[-1][at], sums[at], 2) for at in sums):
        said += " The last row equals the sum of the others: if it is a total, it counts twice."
    return sums, said


def _own_total(names: list[str], rows: Rows, sums: dict[int, Decimal]) -> int:
    """The number, from 1, of a row that sums up others, or 0."""
    figures = {at for row in rows for at, cell in enumerate(row) if isinstance(cell, Decimal)}
    labels = [at for at, name in enumerate(names) if at not in figures or names_label(name)]
    # A figure such as an age may be what the rows are grouped by.
    labels = labels or [at for at in range(min(sums)) if at not in sums]
    partial = []
    for number, row in reversed(list(enumerate(rows, 1))):
        words = [row[at] for at in labels if isinstance(row[at], str)]
        label(said := Unusual(number, words), [])
        empty = [at for at in labels if row[at] in (None, "")]
        if said.kind == "certain" or (
            number == len(rows) > 2 and _is_mean(words, row, sums, number)
        ):
            return number
        if said.kind or empty:
            partial.append(number)
        # Each level of a ROLLUP or a CUBE adds up to the grand total once more.
        levels = 2 ** min(len(labels), 6)
        is_open = said.kind or (labels and len(empty) == len(labels))
        if is_open and any(_goes_into(row[at], sums[at], levels) for at in sums):
            return number
    # Subtotals with no grand total make up half of the sum.
    halves = (_goes_into(sum(rows[n - 1][at] or 0 for n in partial), sums[at], 2) for at in sums)
    return partial[0] if len(partial) > 1 and all(halves) else 0


def _is_mean(words: list[str], row: list[Any], sums: dict[int, Decimal], rows: int) -> bool:
    means = (agrees(float(row[at] or 0), float(sums[at]) / rows, 1) for at in sums)
    return "mean" in map(statistic, words) and any(means)


def _goes_into(part: Any, whole: Decimal, most: int) -> bool:
    """Whether `whole` is two to `most` times as much."""
    times = round(whole / part) if part else 0
    return 2 <= times <= most and agrees(float(part * times), float(whole), times)


def _fits(number: Decimal) -> bool:
    """Whether Excel can show it. A long fraction only loses digits that nobody reads."""
    return number.adjusted() < _PRECISION


def _label(names: list[str]) -> str:
    return "合计" if re.search("[一-鿿]", "".join(names)) else "Total"


def as_csv(names: list[str], rows: Rows, totals: bool) -> tuple[bytes, str]:
    sums, remarks = _total(names, rows, totals)
    last = [sums.get(at, "" if at else _label(names)) for at in range(len(names))]
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"{cell:f}" if isinstance(cell, Decimal) else cell for cell in row]
        for row in [names, *rows, *[last] * bool(sums)]
    )
    data, quoting = safe_csv(text.getvalue())
    return data, f"{remarks} {quoting}"


def as_xlsx(names: list[str], rows: Rows, totals: bool) -> tuple[bytes, str]:
    xlsxwriter = library("xlsxwriter", "tables", "Saving a table as an Excel file")
    if len(names) > MAX_COLUMNS:
        raise ToolError(f"Excel holds {MAX_COLUMNS:,} columns. Select fewer.")
    sums, remarks = _total(names, rows, totals)
    book = xlsxwriter.Workbook(output := io.BytesIO(), {"in_memory": True})
    sheet = book.add_worksheet()
    heading = book.add_format({"bold": True, "bg_color": "#EBEBEB"})
    as_text = book.add_format({"num_format": "@"})
    too_long = []
    for at, name in enumerate(names):
        cells = [row[at] for row in rows]
        shape = _shape(name, cells)
        style = book.add_format({"num_format": shape})
        _write_text(sheet, 0, at, name, heading)
        for number, cell in enumerate(cells, 1):
            if isinstance(cell, bool):
                sheet.write_boolean(number, at, cell)
            elif isinstance(cell, Decimal) and _fits(cell):
                sheet.write_number(number, at, float(cell), style)
            elif isinstance(cell, datetime.date) and cell.year > 1900:
                sheet.write_datetime(number, at, cell, style)
            elif cell is not None:
                too_long += [name] * isinstance(cell, Decimal)
                _write_text(sheet, number, at, str(cell), as_text)
        last = book.add_format({"bold": True, "top": 1, "num_format": shape})
        if at in sums:
            span = xlsxwriter.utility.xl_range(1, at, len(rows), at)
            sheet.write_formula(len(rows) + 1, at, f"=SUM({span})", last, float(sums[at]))
        elif sums:
            sheet.write(len(rows) + 1, at, None if at else _label(names), last)
        sheet.set_column(at, at, _width({name, *cells, sums.get(at)}, shape))
    sheet.freeze_panes(1, 0)
    book.close()
    if too_long:
        listed = ", ".join(dict.fromkeys(too_long))
        remarks += f" Numbers with more digits than Excel holds are text, in {listed}."
    return output.getvalue(), remarks


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > MAX_CELL:
        raise ToolError(f"Row {row + 1} has a cell over {MAX_CELL:,} characters. Save it as .csv.")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _shape(name: str, cells: list[Any]) -> str:
    """The column's number format."""
    if any(isinstance(cell, datetime.date) for cell in cells):
        timed = any(isinstance(cell, datetime.datetime) for cell in cells)
        return "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"
    exponents = (cell.as_tuple().exponent for cell in cells if isinstance(cell, Decimal))
    places = -min([0, *map(int, exponents)])
    if places > 2:
        small = any(isinstance(cell, Decimal) and 0 < abs(cell) < 0.001 for cell in cells)
        return "General" if small else "#,##0." + "0" * min(places, 4)
    return "#,##0.00" if places else "0" if names_label(name) else "#,##0"


def _width(cells: set[Any], shape: str) -> int:
    """A number or a date that does not fit shows as ###."""
    lengths = (
        len(f"{cell:,.0f}") + len(shape.partition(".")[2]) + 1
        if isinstance(cell, Decimal)
        else len(str(cell)[:60].encode("gb18030", "replace"))  # which is two for a wide character
        for cell in cells
    )
    return min(max(8, *lengths) + 2, 60)
