"""Excel workbooks, written a row at a time."""

import datetime
import math
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import IO, Any

from callwright.cli.batch.table import Cell, listed, unused
from callwright.extras import library
from callwright.messages import encodable
from callwright.toolkit.writing.markdown import printable
from callwright.toolkit.writing.sheets import MAX_CELL, verbatim
from callwright.tools.documents.workbooks.formats import BUILT_IN

_DIGITS = 15  # that Excel keeps
_TIMES = (datetime.date, datetime.timedelta)


def load_library() -> Any:
    return library("openpyxl", "toolkit", "Writing Excel files")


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

    if not text:
        return None
    cell: Any = WriteOnlyCell(sheet)
    cell.value = verbatim(text)
    # Set last, as openpyxl takes "=1" for a formula. Excel may show a long "@" cell as ####.
    cell.data_type, cell.number_format = "s", "@" if len(text) <= 255 else "General"
    return cell


def _typed_cell(sheet: Any, cell: Cell) -> Any:
    """None for text, and for a number whose digits Excel would not keep."""
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    value: Any = cell.value
    style = cell.style
    if isinstance(style, int):  # For a date in a regional one, openpyxl chooses a format.
        usual = BUILT_IN.get(style, "General") * (not isinstance(value, _TIMES))
        style = BUILTIN_FORMATS.get(style, usual)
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
