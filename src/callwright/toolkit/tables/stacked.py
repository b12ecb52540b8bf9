"""A second table below the first, under a header of its own."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress

from callwright.toolkit.tables.figures import is_nothing, names_amount, names_label
from callwright.toolkit.tables.layout import Layout, Row, is_value
from callwright.toolkit.tables.suspects import Unusual, label

_END = 50_000  # characters, at each end of a long text


def in_text(text: str, start: int, layout: Layout) -> str:
    """Further in, its headings are words among numbers, and so their columns are refused."""
    cut = text.find("\n", len(text) - _END) + 1 if len(text) - start > 2 * _END else 0
    for begin, end in [(start, start + _END), (cut, len(text))] if cut else [(start, len(text))]:
        part = text[begin:end]
        if begin == start or part.count('"') % 2 == 0:  # or else it starts inside a cell
            rows = csv.reader(io.StringIO(part, newline="\n"), delimiter=layout.delimiter)
            with suppress(csv.Error):  # Loading names the cause.
                if found := in_rows(rows, layout):
                    return found
    return ""


def in_rows(rows: Iterable[Row], layout: Layout) -> str:
    """The message that refuses it, or ""."""
    tops = [list(filter(None, row)) for row in layout.top]
    header: Row = []
    above: Row = []
    parted, gaps, seen = False, 0, 0
    for cells in rows:
        row = [cell.strip() for cell in cells]
        said = list(filter(None, row))
        if len(set(said)) < 2:  # an empty row, or a title
            parted = parted or not said
            continue
        if header and any(over and is_value(c) for over, c in zip(header, row, strict=False)):
            line = layout.delimiter.join(filter(None, header))[:120]
            return (
                f"The line {line!r} starts a second table, with a header of its own. "
                "Move that table to another file or sheet."
            )
        # With a gap above every row, a gap says nothing.
        is_apart = parted and gaps * 2 < seen
        is_new = said not in tops and not any(map(str.isdigit, said))
        header = row if is_new and _is_header(row, above, is_apart, layout) else []
        above, parted, gaps, seen = row, False, gaps + parted, seen + 1
    return ""


def _is_header(row: Row, above: Row, is_apart: bool, layout: Layout) -> bool:
    over = [row[at] for at in layout.numeric if at < len(row) and row[at]]
    if not is_apart and not (over and over[0].isalpha() and _is_total(above)):
        return False
    said = list(filter(None, row))
    if any(is_value(cell) or is_nothing(cell) or {":", "："} & set(cell) for cell in said):
        return False
    if not is_apart:
        return any(names_amount(cell) or names_label(cell) for cell in over)
    # A row of data may have only words, where its figures are missing.
    is_data = not over and len(row) <= len(layout.names) and any(map(is_value, above))
    return not is_data and not _is_total(row[:1])


def _is_total(cells: Row) -> bool:
    label(row := Unusual(0, cells), [])
    return row.kind in ("certain", "bare")
