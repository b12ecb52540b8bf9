"""A sheet as the text that a model reads, and back.

A page is "Sheet: NAME" and then CSV. It has no blank line outside quotes, so pages can be joined
by one. What is hidden is marked before a value, and all else after it. A cell's own text that
looks like a mark gets a backslash.
"""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from callwright.tools.documents.limits import MAX_CHARACTERS

Place = tuple[int, int]  # row and column, from 0

_KINDS = r"(?=(?:hidden|merged with|comment|picture|chart|text box|value|struck out)\b)"
_SPECIAL = re.compile(r"[\[\r]")
_LIKE_A_MARK = re.compile(rf"\[(?=\\*{_KINDS})")
_ESCAPED = re.compile(rf"\[\\(?=\\*{_KINDS})")
_HIDDEN = re.compile(r"(\[hidden row\] )?(\[hidden column\] )?(\[hidden\] )?")
_NOTE = re.compile(rf" ?\[{_KINDS}")
_HEADING = re.compile(r"^Sheet: (.*?)( \(hidden\))?$\n?", re.MULTILINE)
_ABOVE, _LEFT = "merged with above", "merged with left"


@dataclass
class Sheet:
    name: str
    hidden: bool = False
    rows: list[list[str]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    hidden_cells: set[Place] = field(default_factory=set)
    # Empty cells that a merged value covers, and where that value is.
    merged: dict[Place, Place] = field(default_factory=dict)
    # Each starts with its kind, as "picture" and "comment by Ann: Too high" do.
    notes: dict[Place, list[str]] = field(default_factory=dict)


def write(sheet: Sheet) -> str:
    rows = [
        [_escape(cell) for cell in row] if _SPECIAL.search("".join(row)) else row.copy()
        for row in sheet.rows
    ]
    merges = {at: [_ABOVE if at[1] == to[1] else _LEFT] for at, to in sheet.merged.items()}
    for (row, column), notes in (*merges.items(), *sheet.notes.items()):
        cells = rows[row]
        cells += [""] * (column + 1 - len(cells))
        marks = (f"[{_escape(note)}]" for note in notes)
        cells[column] = " ".join(filter(None, [cells[column], *marks]))
    for row, column in sheet.hidden_cells:
        rows[row][column] = f"[hidden] {rows[row][column]}"
    unmarked = set(sheet.hidden_columns)
    for number, cells in enumerate(rows):
        if unmarked:
            for column in [at for at, cell in enumerate(cells) if cell and at in unmarked]:
                cells[column] = f"[hidden column] {cells[column]}"
                unmarked.remove(column)
        while cells and not cells[-1]:
            cells.pop()
        if cells and number in sheet.hidden_rows:
            cells[0] = f"[hidden row] {cells[0]}"
    name = sheet.name
    if re.search(r'^"|[\r\n]| \(hidden\)$', name):
        name = json.dumps(name, ensure_ascii=False)
    page = io.StringIO()
    page.write(f"Sheet: {name}{' (hidden)' if sheet.hidden else ''}\n")
    csv.writer(page, lineterminator="\n").writerows(filter(None, rows))
    return page.getvalue()[:-1]


def parse(text: str) -> list[Sheet]:
    """The sheets in a page, or in pages joined by a blank line. Text before them is skipped."""
    first = _HEADING.search(text)
    lines = io.StringIO(text[first.start() :] if first else "", newline="\n")
    sheets = []
    for line in lines:
        if heading := _HEADING.match(line):
            sheet = Sheet(heading[1], bool(heading[2]))
            if sheet.name.startswith('"'):
                with suppress(ValueError):
                    sheet.name = json.loads(sheet.name)
            for row in records(lines):
                if not row:
                    break
                sheet.rows.append(row)
                if "[" in "".join(row):
                    _take_marks(sheet)
            sheets.append(sheet)
    return sheets


def records(lines: io.StringIO, delimiter: str = ",") -> Iterator[list[str]]:
    csv.field_size_limit(max(MAX_CHARACTERS, csv.field_size_limit()))
    return csv.reader(lines, delimiter=delimiter)


def _take_marks(sheet: Sheet) -> None:
    row, cells = len(sheet.rows) - 1, sheet.rows[-1]
    for column, cell in enumerate(cells):
        if "[" not in cell or not (hidden := _HIDDEN.match(cell)):
            continue
        if hidden[1]:
            sheet.hidden_rows.add(row)
        if hidden[2]:
            sheet.hidden_columns.add(column)
        if hidden[3]:
            sheet.hidden_cells.add((row, column))
        value, *notes = (_ESCAPED.sub("[", part) for part in _NOTE.split(cell[hidden.end() :]))
        cells[column] = value
        for note in (note.removesuffix("]") for note in notes):
            if note in (_ABOVE, _LEFT):
                beside = (row - 1, column) if note == _ABOVE else (row, column - 1)
                sheet.merged[row, column] = sheet.merged.get(beside, beside)
            else:
                sheet.notes.setdefault((row, column), []).append(note)


def _escape(text: str) -> str:
    return _LIKE_A_MARK.sub(r"[\\", text.replace("\r\n", "\n").replace("\r", "\n"))
