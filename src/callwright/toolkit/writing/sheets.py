"""CSV and Excel files in which nothing a model wrote can run as a formula."""

import io
import re
from typing import Any

from callwright.errors import ToolError
from callwright.extras import library
from callwright.markup import Span, with_addresses
from callwright.toolkit.writing.cells import as_number
from callwright.toolkit.writing.delimited import read_rows
from callwright.toolkit.writing.markdown import parse, printable

MAX_CELL = 32_767  # Excel's own limits
MAX_COLUMNS = 16_384
MAX_ROWS = 1_048_576

# After any separator, since which one applies depends on the region of whoever opens the file.
# A plain number, or a sign by itself, is no formula.
_FORMULA = re.compile(
    r"""(?:\A|(?<=[,;\t\r\n])) "*+
    (?= [ ]*+= | [-+@] (?! [\d.]*+ (?:[eE][-+]?\d++)? %? "? (?:[,;\t\r\n]|\Z) ) )""",
    re.VERBOSE,
)
# The line under a table's header.
_TABLE_RULE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[-|: ]++\r?$", re.MULTILINE)
_CODE_POINT = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")


def safe_csv(content: str) -> tuple[bytes, str]:
    """The file, with the byte order mark that Excel needs for Chinese, and remarks on it."""
    text, count = _FORMULA.subn(r"\g<0>'", content.lstrip("\ufeff"))
    remarks = f"Put a ' before {count} value(s) that a spreadsheet would run as a formula."
    return text.encode("utf-8-sig"), remarks if count else ""


def xlsx(content: str) -> tuple[bytes, str]:
    """One sheet from CSV or a Markdown table, and remarks on it."""
    openpyxl = library("openpyxl", "toolkit", "Writing Excel files")
    rows = _rows(printable(content))
    if len(rows) > MAX_ROWS or any(len(row) > MAX_COLUMNS for row in rows):
        raise ToolError(f"Excel holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} cells. Split the table.")
    book = openpyxl.Workbook()
    widths: dict[str, int] = {}
    headings = dict(enumerate(next((row for row in rows if sum(map(bool, row)) > 1), []), 1))
    headings = headings or dict(enumerate(rows[0] if rows else [], 1))
    numeric: set[int] = set()
    figures: list[Any] = []
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            if len(text) > MAX_CELL:
                raise ToolError(f"Row {number} has a cell over {MAX_CELL:,} characters. Split it.")
            if text:
                cell = book.active.cell(number, column)
                if _fill(cell, text, headings.get(column, "").strip()):
                    numeric.add(column)
                elif number > 1 and any(map(str.isdigit, text)):
                    figures.append(cell)
                widths[cell.column_letter] = max(
                    widths.get(cell.column_letter, 8), len(text.encode())
                )
    for letter, width in widths.items():
        book.active.column_dimensions[letter].width = min(width + 2, 60)
    output = io.BytesIO()
    book.save(output)
    remarks = f"It has {len(rows)} row(s)."
    if mixed := [cell.coordinate for cell in figures if cell.column in numeric]:
        remarks += f" {len(mixed)} cell(s) among numbers are text, which a sum leaves out: "
        remarks += f"{', '.join(mixed[:10])}."
    return output.getvalue(), remarks


def verbatim(text: str) -> Any:
    """A cell's value. Excel reads _x0041_ as the letter A, unless it is written in two parts."""
    from openpyxl.cell.rich_text import CellRichText

    parts = _CODE_POINT.split(text)
    return CellRichText(parts) if parts[1:] else text


def _fill(cell: Any, text: str, heading: str) -> bool:
    """Whether it became a number. The type is set last, as openpyxl takes "=1" for a formula."""
    if number := as_number(text, heading):
        cell.value, cell.number_format = number
    else:
        cell.value, cell.number_format = verbatim(text), "@"
    cell.data_type = "n" if number else "s"
    return bool(number)


def _plain(spans: list[Span]) -> str:
    """What is struck out keeps its marks, or an old price would read as the price."""
    return "".join(
        f"~~{span['text']}~~" if "s" in span["styles"] else span["text"]
        for span in with_addresses(spans)
    )


def _rows(content: str) -> list[list[str]]:
    rule = _TABLE_RULE.search(content)
    if rule and _starts_table(content[: rule.start()]):
        table, *rest = parse(content)
        if rest or table["kind"] != "table":
            raise ToolError("An .xlsx file takes one table and nothing else. Pass it as CSV.")
        return [[_plain(cell) for cell in row] for row in table["rows"]]
    return read_rows(content)


def _starts_table(above: str) -> bool:
    header = above.removesuffix("\n").rpartition("\n")[2]
    in_csv_cell = above.count('"') % 2 and not above.lstrip().startswith("|")
    return "|" in header and not in_csv_cell
