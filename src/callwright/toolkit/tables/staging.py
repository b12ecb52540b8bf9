"""A file's tables, each as its layout and a copy of its rows that DuckDB can read."""

import csv
import re
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import TextIO

from callwright.errors import ToolError
from callwright.toolkit.tables import layout, stacked
from callwright.toolkit.tables.figures import names_label
from callwright.toolkit.tables.loading import ROWS, last_line
from callwright.toolkit.tables.suspects import TELLTALES
from callwright.tools.documents.sheet_text import Sheet

MAX_COLUMNS = 1000
_CHUNK = 65_536  # characters


class Staged:
    """Its folder goes when the last query and the cache have let go of it."""

    def __init__(self, found: layout.Layout, sheet: str = "") -> None:
        self.layout, self.sheet = found, sheet
        self.folder = Path(tempfile.mkdtemp(prefix="callwright-table-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)

    def copy(self) -> TextIO:
        return (self.folder / ROWS).open("w", encoding="utf-8", errors="replace", newline="")

    def is_whole(self) -> bool:
        return (self.folder / ROWS).exists()


def _check_width(rows: list[list[str]], file: str) -> int:
    if (width := max(map(len, rows), default=0)) > MAX_COLUMNS:
        raise ToolError(f"{file} has over {MAX_COLUMNS:,} columns. Remove some.")
    return width


def from_text(text: str, file: str, remark: str = "") -> list[Staged]:
    rows, starts, delimiter = layout.split(text[: layout.HEAD_CHARACTERS])
    _check_width(rows, file)
    if not (found := layout.find(rows)):
        return []
    table, start = found
    table.delimiter = delimiter
    table.remarks += filter(None, [remark])
    table.refusal = stacked.in_text(text, starts[start], table)
    staged = Staged(table)
    with staged.copy() as copy:
        table.absent = TELLTALES
        for at in range(starts[start], len(text), _CHUNK):
            chunk = text[at : at + _CHUNK]
            table.absent = "".join(each for each in table.absent if each not in chunk)
            copy.write(chunk)
        copy.write(last_line(table))
    return [staged]


def from_sheets(sheets: list[Sheet], file: str, remark: str) -> list[Staged]:
    return [staged for sheet in sheets if (staged := _from_sheet(sheet, file, remark))]


def _from_sheet(sheet: Sheet, file: str, remark: str) -> Staged | None:
    width = _check_width(sheet.rows, file)
    if not (found := layout.find(sheet.rows[: layout.HEAD_ROWS], width)):
        return None
    table, start = found
    table.remarks += filter(None, [remark])
    # A sheet's own numbers come with a point, whatever its language.
    table.marks = ",." if "," in table.marks else "."
    rows = [row + [""] * (width - len(row)) for row in sheet.rows]
    for at in range(width):
        if not table.names[at] and any(row[at].strip() for row in rows[start:]):
            table.names[at] = f"column_{at + 1}"
    for (row, column), (top, left) in sheet.merged.items():
        # A merged id belongs to each of its rows. A merged amount counts once.
        if column == left and names_label(table.names[column]):
            rows[row][column] = rows[top][left]
    table.refusal = stacked.in_rows(rows[start:], table)
    table.hidden_rows = sorted(row - start for row in sheet.hidden_rows if row >= start)
    if table.hidden_rows:
        table.remarks.append(
            f"{len(table.hidden_rows):,} row(s) are hidden in the sheet, and are included. "
            "To leave them out, add WHERE NOT is_hidden_row."
        )
    if hidden := [table.names[at] for at in sorted(sheet.hidden_columns) if at < width]:
        table.remarks.append(f"Hidden in the sheet: the column(s) {', '.join(hidden)}.")
    if sheet.hidden or sheet.hidden_cells:
        table.remarks.append(f"{'The sheet is' if sheet.hidden else 'Some values are'} hidden.")
    staged = Staged(table, re.sub(r"\s+", " ", sheet.name))
    with staged.copy() as copy:
        csv.writer(copy, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows[start:])
        copy.write(last_line(table))
    return staged
