"""Excel sheets as CSV."""

import csv
import datetime
import io
import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from callwright.extras import library
from callwright.tools.documents.limits import check_length
from callwright.tools.documents.office import opening


SUFFIXES = (".xlsx", ".xlsm")


def read(data: bytes, name: str) -> list[str]:
    openpyxl = library("openpyxl", "toolkit", "Reading Excel files")

    def load(values: bool) -> Any:
        return closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values))

    pages, length = [], 0
    with opening(data, name, ".xlsx"), load(True) as values, load(False) as formulas:
        for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True):
            page = io.StringIO()
            page.write(
                f"Sheet: {sheet.title}{'' if sheet.sheet_state == 'visible' else ' (hidden)'}\n"
            )
            writer = csv.writer(page, lineterminator="\n")
            for row in _rows(sheet, twin):
                length += len(row) + sum(map(len, row))
                check_length(length, name)
                while row and not row[-1]:
                    row.pop()
                if row:
                    writer.writerow(row)
            pages.append(page.getvalue().rstrip("\n"))
    return pages


def _rows(sheet: Any, twin: Any) -> Iterator[list[str]]:
    # Many exporters record a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    twin.reset_dimensions()
    formulas = enumerate(twin.iter_rows(values_only=True))
    for number, cells in enumerate(sheet.iter_rows()):
        row = [_shown(cell) for cell in cells]
        # A formula that no spreadsheet program has calculated yet has no value to show.
        blank = [i for i, c in enumerate(cells) if c.value is None and c.data_type == "n"]
        if blank:
            written = next(found for at, found in formulas if at == number)
            for column in blank:
                row[column] = getattr(written[column], "text", written[column]) or ""
        yield row


def _shown(cell: Any) -> str:
    """A cell's value in full, with those parts of its format that carry meaning."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        style = re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        if "%" in style:
            return f"{value * 100:.15g}%"
        text = str(value) if isinstance(value, int) else f"{value:.15g}"
        return text.zfill(len(style)) if set(style) == {"0"} else text
    return str(value)
