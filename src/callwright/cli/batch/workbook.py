"""The rows of one Excel sheet, with the value and the format behind each cell's text."""

import datetime
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from callwright.cli.batch.table import MAX_BYTES, Cell, Row, listed, too_large
from callwright.errors import CallwrightError, ConfigError, ToolError
from callwright.tools.documents import sheets
from callwright.tools.documents.workbooks import xlsx
from callwright.tools.documents.workbooks.formats import Format
from callwright.tools.documents.workbooks.grid import Amount, Budget, Formula, Grid, Masked

_Rows = Iterable[tuple[int, list[str]]]  # each with its number, from 0


class _Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: Callable[[], _Rows]


def read(path: Path, name: str | None, remark: Callable[[str], object]) -> Iterator[Row]:
    """`remark` hears of an encoding that was guessed."""
    try:
        with path.open("rb") as file:
            is_packed = sheets.is_packed(file.read(8), path.name)
        if is_packed:
            with zipfile.ZipFile(path) as archive:
                yield from _rows(path, _choose(path, _streamed(path, archive), name))
        else:
            grids, said = sheets.read_old(path.read_bytes(), str(path), _TypedFormat)
            remark(said)
            found = [_Sheet(g.name, g.hidden, partial(sorted, g.rows.items())) for g in grids]
            yield from _rows(path, _choose(path, found, name))
    except ToolError as error:
        raise ConfigError(str(error)) from None
    except (CallwrightError, PermissionError):
        raise
    except Exception:  # The parsers have no common error for a bad file.
        raise ConfigError(
            f"{path} is damaged, or is not really .xlsx. Open it, and save it again as .xlsx."
        ) from None


def _streamed(path: Path, archive: zipfile.ZipFile) -> list[_Sheet]:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise too_large(path, f"{MAX_BYTES // 10**6} MB when unpacked")
    book = xlsx.Book(archive, _TypedFormat)
    if book.styles_lost:
        raise ValueError("dates cannot be told from numbers")
    aside = _Aside(path)
    return [_Sheet(t.name, t.hidden, partial(book.rows, t, aside)) for t in book.tabs() if t.path]


def _choose(path: Path, every: list[_Sheet], name: str | None) -> _Sheet:
    if name is None:
        visible = [sheet for sheet in every if not sheet.hidden]
        found = [sheet for sheet in visible if _has_values(sheet)] or every[:1]
    else:
        found = [sheet for sheet in every if sheet.name == name]
    if len(found) != 1:
        problem = "has several sheets" if found else f"has no sheet {name!r}"
        titles = listed(sheet.name for sheet in found or every)
        raise ConfigError(f"{path} {problem}. Choose one with --sheet: {titles}.")
    return found[0]


def _has_values(sheet: _Sheet) -> bool:
    return any(any(cells) for _, cells in islice(sheet.rows(), 1000))


def _rows(path: Path, sheet: _Sheet) -> Iterator[Row]:
    last = -1
    for row, texts in sheet.rows():
        if row <= last:
            raise ValueError("the rows are out of order")
        last, cells = row, []
        for column, text in enumerate(texts):
            if text and type(text) is Formula:
                raise _uncalculated(path, row, column)
            cells.append(text.cell if isinstance(text, _Typed) else _text_cell(text))
        yield Row(row + 1, cells)


def _text_cell(text: str) -> Cell:
    return Cell.of(text.replace("\r\n", "\n").replace("\r", "\n")) if text else Cell()


def _uncalculated(path: Path, row: int, column: int) -> ConfigError:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return ConfigError(
        f"The formula in {letters}{row + 1} of {path} has not been calculated. Open the file in a "
        "spreadsheet program, and save it."
    )


class _Aside(Grid):
    """Takes what the reader finds besides the rows, and keeps no cell."""

    def __init__(self, path: Path) -> None:
        super().__init__("", False, Budget(str(path)))
        self._path = path

    def put(self, row: int, column: int, text: str) -> None:
        """Only the sheet's end shows that a formula's 0 was no result."""
        raise _uncalculated(self._path, row, column)

    def note(self, row: int, column: int, kind: str, text: str = "") -> None:
        pass


class _Typed(str):
    cell: Cell

    def __new__(cls, cell: Cell) -> Self:
        typed = super().__new__(cls, cell.text)
        typed.cell = cell
        return typed


class _TypedFormat(Format):
    def text(self, value: str) -> str:
        return _unmasked(super().text(value))

    def boolean(self, value: bool) -> str:
        return _Typed(Cell(super().boolean(value), value))

    def number(self, value: float) -> str:
        shown = super().number(value)
        text, style = _unmasked(shown), self.code or "General"
        if type(shown) is not Amount and self.is_date:
            in_full = shown.value if isinstance(shown, Masked) else shown
            return _Typed(Cell(text, self._time(value, in_full), style))
        if type(shown) is str:  # A code, such as 00123.
            return text
        is_whole = abs(value) < 10**15 and value == int(value)  # .xls has only floats.
        return _Typed(Cell(text, int(value) if is_whole else value, style))

    def _time(self, days: float, shown: str) -> datetime.date | datetime.timedelta:
        span = datetime.timedelta(milliseconds=round(days * 86_400_000))
        if not re.match(r"\d{4}-", shown):
            return span
        # Excel takes 1900 for a leap year.
        start = (1904, 1, 1) if self.from_1904 else (1899, 12, 30 + (days < 60))
        moment = datetime.datetime(*start) + span
        return moment if " " in shown or days % 1 else moment.date()


def _unmasked(shown: str) -> str:
    """A value that its format hides counts, as a hidden row does."""
    if not isinstance(shown, Masked):
        return shown
    return f"{shown} [value: {shown.value}]" if shown else shown.value
