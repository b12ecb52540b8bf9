"""CSV and Excel files in which nothing a model wrote can run as a formula."""

import csv
import io
import re

from callwright.errors import ToolError
from callwright.extras import library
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
_MARKDOWN_TABLE = re.compile(r"\s*\|.*\n\s*\|[ :]*-[-|: ]*\r?\n")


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
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            if len(text) > MAX_CELL:
                raise ToolError(f"Row {number} has a cell over {MAX_CELL:,} characters. Split it.")
            if text:
                cell = book.active.cell(number, column, text)
                cell.data_type, cell.number_format = "s", "@"
                widths[cell.column_letter] = max(
                    widths.get(cell.column_letter, 8), len(text.encode())
                )
    for letter, width in widths.items():
        book.active.column_dimensions[letter].width = min(width + 2, 60)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue(), f"It has {len(rows)} row(s), and every cell is text."


def _rows(content: str) -> list[list[str]]:
    if _MARKDOWN_TABLE.match(content):
        table, *rest = parse(content)
        if rest or table["kind"] != "table":
            raise ToolError("An .xlsx file takes one table and nothing else. Pass it as CSV.")
        return [["".join(span["text"] for span in cell) for cell in row] for row in table["rows"]]
    tabbed = "\t" in content.partition("\n")[0]
    reader = csv.reader(
        io.StringIO(content, newline=""), "excel-tab" if tabbed else "excel", strict=True
    )
    try:
        return list(reader)
    except csv.Error as error:
        raise ToolError(
            f"Line {reader.line_num} is not valid CSV: {error}. "
            'Put a cell that holds a comma or a quote in quotes, and write its own quotes as "".'
        ) from None
