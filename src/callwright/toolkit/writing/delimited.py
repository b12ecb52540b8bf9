"""Rows from CSV, where a comma may part two cells or lie inside one figure."""

import csv
import io
import re
from collections import defaultdict
from itertools import pairwise

from callwright.errors import ToolError
from callwright.toolkit.writing.cells import as_number, names_amount

_GROUPED = re.compile(r" *[-+−(]?(?:[A-Z]{3} ?|[$€£¥￥])?-?[1-9]\d{0,2},\d{3}(?:\.\d+)?\D{0,4}")
# Looser, for a row that is too long already: decimal commas, and figures inside a sentence.
_SPLIT = re.compile(r"(?<![A-Za-z\d])(?:\d{1,3},\d{3}|\d+,\d\d?)(?!\d)|^\D{2,4}\d{1,3},\d{3}(?!\d)")
_POINT = re.compile(r"[-+−]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?%?")
_SWAP = str.maketrans(",.", ".,")
_COUNTS = re.compile(
    r"[数量率分号码]|qty|quantity|count|units|stock|number|score|tax|fee|\bid\b|code", re.IGNORECASE
)
_REMARKS = re.compile(r"备注|说明|描述|note|comment|remark|description|memo", re.IGNORECASE)


def read_rows(content: str) -> list[list[str]]:
    content = content.lstrip("\ufeff")
    delimiter = _delimiter(content)
    lines = io.StringIO(content, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    rows, written, start = [], [], 0
    try:
        for row in reader:
            rows.append(row)
            written.append("".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise ToolError(
            f"Line {reader.line_num} is not valid CSV: {error}. "
            'Put a cell that holds a comma or a quote in quotes, and write its own quotes as "".'
        ) from None
    if delimiter == ",":
        _check_commas(rows, written)
    elif delimiter == ";":
        _read_decimal_commas(rows)
    return rows


def _delimiter(content: str) -> str:
    if "\t" in content.lstrip("\r\n").partition("\n")[0]:
        return "\t"
    first, *rest = re.sub(r'"[^"]*"', "q", content).strip().split("\n")
    rest = [line for line in rest if line.strip()]
    # A title or a few cells may hold a semicolon by chance.
    if ";" not in first or 2 * sum(";" in line for line in rest) < len(rest):
        return ","
    if "," in first:
        raise ToolError(
            "Row 1 has both commas and semicolons, so either could part the cells. "
            "Put the cells that hold one in quotes, or use a Markdown table."
        )
    return ";"


def _check_commas(rows: list[list[str]], written: list[str]) -> None:
    """Without quotes, 1,200 would be stored as 1, and push the rest of its row aside."""
    width = 0
    suspects: dict[int, dict[int, str]] = defaultdict(dict)  # by the right half's column, and row
    for at, row in enumerate(rows):
        for column, (left, right) in enumerate(pairwise(row), 1):
            pair = f"{left},{right}"
            if not (left[-1:].isdigit() and right[:1].isdigit() and pair in written[at]):
                continue
            if 0 < width < len(row) and (found := _SPLIT.search(pair)):
                raise ToolError(
                    f"Row {at + 1} has more cells than the rows above it. If {found[0]} is one "
                    "number, write it with no comma, and a point for decimals. Otherwise give "
                    "the header another column."
                )
            if _GROUPED.fullmatch(pair):
                suspects[column][at] = pair.strip()
        width = max(width, len(row))
    top = next((at for at, row in enumerate(rows) if len(row) > 1), 0)
    for column, pairs in suspects.items():
        if (doubted := _doubted(rows, top, column, pairs)) is not None:
            raise ToolError(
                f"In row {doubted + 1}, {pairs[doubted]} could be one number or two cells. If it "
                "is one number, leave out its comma. Otherwise put the two cells in quotes, or "
                "use a Markdown table."
            )


def _doubted(rows: list[list[str]], top: int, column: int, pairs: dict[int, str]) -> int | None:
    """Two numbers side by side are common, so it takes a sign that the second is out of place."""
    left, right = [*rows[top], *[""] * (column + 1)][column - 1 : column + 1]
    counted = names_amount(right) or _COUNTS.search(right)
    for at in pairs:
        padded = rows[at][column].startswith("0") and not re.search("(?i)[号码]|id|code", right)
        if len(rows[at]) < len(rows[top]) or padded:
            return at
    others = [
        row[column].strip() if column < len(row) else None
        for at, row in enumerate(rows)
        if at > top and at not in pairs and any(row)
    ]
    if any(cell and as_number(cell, "amount") for cell in others):
        return None
    unlike = others or names_amount(left) or _REMARKS.search(right)
    return min(pairs) if None in others or (unlike and not counted) else None


def _read_decimal_commas(rows: list[list[str]]) -> None:
    """Semicolons go with 1.234,5 as well as 1,234.5, so the plain cases decide the others."""
    marks: dict[int, set[str]] = defaultdict(set)
    figures = []
    for at, row in enumerate(rows):
        for column, cell in enumerate(map(str.strip, row)):
            point, comma = _POINT.fullmatch(cell), _POINT.fullmatch(cell.translate(_SWAP))
            if bool(point) != bool(comma):
                marks[column].add("." if point else ",")
            if comma and re.search("[.,]", cell):
                figures.append((at, column, cell, bool(point)))
    anywhere = set[str]().union(*marks.values())
    headings = dict(enumerate(next(filter(None, rows), [])))
    for at, column, cell, either in figures:
        swapped = cell.translate(_SWAP)
        if not as_number(swapped, headings.get(column, "").strip()):
            continue
        decimal = (marks[column] or anywhere) if either else {","}
        if len(decimal) != 1:
            raise ToolError(
                f"In row {at + 1}, {cell} could hold thousands or decimals. Part the cells with "
                "commas, and write numbers with a point for decimals and no other mark."
            )
        if decimal == {","}:
            rows[at][column] = swapped
