"""Excel workbooks, read and written a row at a time."""

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from decimal import Decimal
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

from callwright.cli.batch.table import MAX_BYTES, Cell, Row, listed, too_large, unused
from callwright.errors import CallwrightError, ConfigError
from callwright.extras import library
from callwright.messages import encodable
from callwright.toolkit.writing.markdown import printable
from callwright.toolkit.writing.sheets import MAX_CELL

_DIGITS = 15  # that Excel keeps
# Excel reads _x0041_ as the letter A, unless it is written in two parts.
_CODE_POINT = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")
_TIMES = (datetime.date, datetime.time, datetime.timedelta)


def load_library() -> Any:
    return library("openpyxl", "toolkit", "Reading or writing Excel files")


def read(path: Path, name: str | None) -> Iterator[Row]:
    openpyxl, stack = load_library(), ExitStack()

    def book(*, values: bool) -> Any:
        loaded = openpyxl.load_workbook(path, read_only=True, data_only=values)
        stack.enter_context(closing(loaded))
        for each in loaded.worksheets:
            each.reset_dimensions()  # Many exporters record a wrong size, which cuts rows off.
        return loaded

    @cache
    def formulas() -> Iterator[tuple[int, Any]]:
        return enumerate(book(values=False)[sheet.title].iter_rows(values_only=True), 1)

    try:
        with stack, warnings.catch_warnings(action="ignore"):  # Of styles that it cannot keep.
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise too_large(path, f"{MAX_BYTES // 10**6} MB when unpacked")
            sheet = _choose(path, book(values=True).worksheets, name)
            for number, cells in enumerate(sheet.iter_rows(), 1):
                blank = [c for c in cells if c.value is None and c.data_type == "n"]
                # A formula that was never calculated looks like a cell with only a style.
                if blank := [cell for cell in blank if hasattr(cell, "column")]:
                    written = next(row for at, row in formulas() if at == number)
                    if bad := [cell.coordinate for cell in blank if written[cell.column - 1]]:
                        raise ConfigError(
                            f"The formula in {bad[0]} of {path} has not been calculated. Open the "
                            "file in a spreadsheet program, and save it."
                        )
                yield Row(number, [_read_cell(cell) for cell in cells])
    except (CallwrightError, PermissionError):
        raise
    except Exception:  # The parsers have no common error for a bad file.
        raise ConfigError(
            f"{path} is damaged, has a password, or is not really .xlsx. Open it, and save it "
            "again as .xlsx without a password."
        ) from None


def _choose(path: Path, sheets: list[Any], name: str | None) -> Any:
    if name is None:
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        found = [sheet for sheet in visible if _has_values(sheet)] or sheets[:1]
    else:
        found = [sheet for sheet in sheets if sheet.title == name]
    if len(found) != 1:
        problem = "has several sheets" if found else f"has no sheet {name!r}"
        titles = listed(sheet.title for sheet in found or sheets)
        raise ConfigError(f"{path} {problem}. Choose one with --sheet: {titles}.")
    return found[0]


def _has_values(sheet: Any) -> bool:
    rows = islice(sheet.iter_rows(values_only=True), 1000)
    return any(value is not None for row in rows for value in row)


def _read_cell(cell: Any) -> Cell:
    value, style = cell.value, cell.number_format or ""
    if value is None:
        return Cell()
    if isinstance(value, str):
        return Cell.of(re.sub(r"(?:_x000D_|\r)\n?", "\n", value))
    if isinstance(value, bool):
        return Cell(str(value).upper(), value)
    if isinstance(value, _TIMES):
        is_moment = isinstance(value, datetime.datetime)
        return Cell(str(value).removesuffix(" 00:00:00" if is_moment else ""), value, style)
    plain = re.sub(r'"[^"]*"|\\.', "", style)
    if "%" in plain:
        return Cell(f"{value * 100:.15g}%", value, style)
    text = str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
    if set(plain) == {"0"} and (padded := text.zfill(len(plain))) != text:  # An id, as 00123.
        return Cell(padded, padded)
    return Cell(text, value, style)


def write(
    file: IO[bytes], names: list[str], rows: Callable[[], Iterable[list[Cell]]]
) -> Iterator[str]:
    """Yields remarks. A text too long for a cell goes on in further columns."""
    book = load_library().Workbook(write_only=True)
    sheet, spans, widths = book.create_sheet("Results"), [1] * len(names), [0] * len(names)
    for cells in rows():
        for column, cell in enumerate(cells):
            widths[column] = max(widths[column], len(encodable(cell.text[:60]).encode()))
            if len(cell.text) > MAX_CELL // 8:  # `printable` may make 8 characters of one.
                spans[column] = max(spans[column], len(_pieces(cell.text)))
    header, taken = list[str](), set(names)
    for name, span, width in zip(names, spans, widths, strict=True):
        further = [unused(f"{name}_part{part}", taken) for part in range(2, span + 1)]
        if further:
            yield f"Too long for one Excel cell, {name} goes on in {listed(further)}."
        for heading in (name, *further):
            header.append(heading)
            letter = load_library().utils.get_column_letter(len(header))
            sheet.column_dimensions[letter].width = min(max(width, 2 * len(heading), 8) + 2, 60)
    sheet.freeze_panes = "A2"
    sheet.append([_text_cell(sheet, _pieces(heading)[0]) for heading in header])
    for cells in rows():
        row: list[Any] = []
        for cell, span in zip(cells, spans, strict=True):
            typed = _typed_cell(sheet, cell)
            parts = [typed] if typed else [_text_cell(sheet, part) for part in _pieces(cell.text)]
            row += [*parts, *[None] * (span - len(parts))]
        sheet.append(row)
    book.save(file)


def _pieces(text: str) -> list[str]:
    """Excel counts an emoji as two characters."""
    text, pieces, start = printable(encodable(text)), list[str](), 0
    while start < len(text) or not pieces:
        units = text[start : start + MAX_CELL].encode("utf-16-le")[: 2 * MAX_CELL]
        pieces.append(units.decode("utf-16-le", "ignore"))
        start += len(pieces[-1])
    return pieces


def _text_cell(sheet: Any, text: str) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.rich_text import CellRichText

    if not text:
        return None
    parts = _CODE_POINT.split(text)
    cell: Any = WriteOnlyCell(sheet)
    cell.value = CellRichText(list(parts)) if parts[1:] else text
    # Set last, as openpyxl takes "=1" for a formula. Excel may show a long "@" cell as ####.
    cell.data_type, cell.number_format = "s", "@" if len(text) <= 255 else "General"
    return cell


def _typed_cell(sheet: Any, cell: Cell) -> Any:
    """None for text, and for a number whose digits Excel would not keep."""
    from openpyxl.cell import WriteOnlyCell

    value: Any = cell.value
    style = cell.style
    if isinstance(cell.value, (bool, *_TIMES)):
        made = WriteOnlyCell(sheet, value)
    elif isinstance(value, int | float) and (style or _fits(value, cell.text)):
        made = WriteOnlyCell(sheet, repr(value))  # openpyxl would drop the last digit.
        made.data_type, style = "n", style or ("0" if isinstance(value, int) else "")
    else:
        return None
    if style:
        made.number_format = style
    return made


def _fits(number: float, written: str) -> bool:
    if isinstance(number, int):
        return len(str(abs(number))) <= _DIGITS
    return math.isfinite(number) and Decimal(repr(number)) == Decimal(written)
