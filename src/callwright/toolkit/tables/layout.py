"""Where a table begins in its file, and what its columns are called."""

import csv
import io
import re
import statistics
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, pairwise

from callwright.toolkit.tables import dates
from callwright.toolkit.tables.figures import figure, is_nothing, is_unit, plain
from callwright.toolkit.tables.sql import identifier

HEAD_ROWS = 300
HEAD_CHARACTERS = 500_000
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_LABELLED = re.compile(r"[^0-9:：]+[:：]")

Row = list[str]


@dataclass
class Layout:
    """Columns are counted from 0, as in the file."""

    # By position. A column with neither a heading nor values has "".
    names: list[str]
    headings: list[str]
    # The title and the header, which some exports repeat on every page.
    top: list[Row]
    remarks: list[str]
    # Columns that nearly every row fills, and those that hold numbers or dates.
    filled: list[int]
    numeric: list[int]
    # The decimal marks that the file's unambiguous numbers use.
    marks: str
    delimiter: str = ","
    # Characters that are nowhere in the rows, so that no cell need be searched for them.
    absent: str = ""
    # Why the table cannot be read, if it cannot.
    refusal: str = ""
    hidden_rows: list[int] = field(default_factory=list)


def split(head: str) -> tuple[list[Row], list[int], str]:
    """A text's first rows, where each starts, and the delimiter."""
    stated = re.match(r'"?sep=(.)"?\n', head)
    start = stated.end() if stated else 0
    options = [_rows(head, start, sign) for sign in (stated[1] if stated else "\t;|,")]
    return max(options, key=lambda option: _regularity(option[0]))


def _rows(head: str, start: int, delimiter: str) -> tuple[list[Row], list[int], str]:
    lines = io.StringIO(head, newline="\n")
    lines.seek(start)
    csv.field_size_limit(max(HEAD_CHARACTERS, csv.field_size_limit()))
    rows, starts = [], [start]
    for row in islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEAD_ROWS):
        rows.append(row)
        starts.append(lines.tell())
    return rows, starts, delimiter


def _regularity(rows: list[Row]) -> tuple[int, int]:
    """Decimal commas split every row but the header, so a header must fit as well."""
    widths = [len(row) for row in rows if len(row) > 1]
    if not widths:
        return 0, 0
    count = max(Counter(widths).values())
    first = next(at for at, row in enumerate(rows) if len(row) > 1)
    torn = any(cell.count('"') % 2 for cell in rows[first])
    if len(widths) * 2 < sum(map(any, rows[first:])) or torn:
        return 0, 0
    return len(widths) + count, -sum(cell.count('"') for row in rows for cell in row)


def is_value(cell: str) -> bool:
    return bool(cell) and bool(figure(cell) or dates.formats(cell))


def _count(row: Row) -> int:
    return sum(map(bool, row))


def find(rows: list[Row], width: int = 0) -> tuple[Layout, int] | None:
    """The layout, and the first row of data. With `width`, no column is too far right to keep."""
    ragged = rows
    most = max([width, *map(len, rows)])
    rows = [[cell.strip() for cell in row] + [""] * (most - len(row)) for row in rows]
    used = [at for at, row in enumerate(rows) if any(row)]
    if not used:
        return None
    counts = [_count(rows[at]) for at in used]
    several = [count for count in counts if count > 1]
    usual = statistics.median_high(several) if several else 1
    wide = [at for at in used if _count(rows[at]) >= min(2, usual)]
    numeric = _numeric([rows[at] for at in wide[len(wide) // 4 :]], most)
    header, start = _header(rows, used, usual, numeric)
    units = [""] * most
    if header and start < len(rows) and _are_units(rows[start]):
        units, start = ["" if is_nothing(cell) else cell for cell in rows[start]], start + 1
    body = [row for row in rows[start:] if any(row)]
    headings = _headings([rows[at] for at in header], most)
    # In text, a cell beyond the header's end comes of a delimiter inside a value.
    reach = most if width or not header else max(len(ragged[at]) for at in header)
    kept = [
        bool(headings[at]) or (at < reach and any(row[at] for row in body)) for at in range(most)
    ]
    remarks = [] if header else ["The table has no header, so its columns are numbered."]
    top = [rows[at] for at in used if at < start]
    if notes := [rows[at] for at in used if at < min(header, default=start)]:
        said = " / ".join(" ".join(dict.fromkeys(filter(None, row))) for row in notes)
        remarks.append(f"Above the table: {said[:400]}")
    full = [row for row in body if _count(row) > 1] or body
    filled = [
        at for at in range(most) if sum(bool(row[at]) for row in full) * 2 >= max(1, len(full))
    ]
    figures = (figure(row[at]) for row in body for at in numeric)
    marks = {"".join(found.readings) for found in figures if found and len(found.readings) == 1}
    names = _names(headings, kept)
    headings = [f"{heading} {unit}".strip() for heading, unit in zip(headings, units, strict=True)]
    if any(units):
        stated = (heading for heading, unit in zip(headings, units, strict=True) if unit)
        remarks.append(f"Units: {', '.join(stated)}")
    return Layout(names, headings, top, remarks, filled, numeric, "".join(sorted(marks))), start


def _numeric(rows: list[Row], width: int) -> list[int]:
    columns = ([row[at] for row in rows[:60] if not is_nothing(row[at])] for at in range(width))
    return [
        at
        for at, cells in enumerate(columns)
        if cells and sum(map(is_value, cells)) * 2 >= len(cells)
    ]


def _is_note(row: Row, usual: int) -> bool:
    said = list(dict.fromkeys(filter(None, row)))
    if usual == 1:
        return False
    if _count(row) * 2 < usual or (len(said) == 1 and bool(row[0] or usual > 2)):
        return True
    return _count(row) < usual and _LABELLED.match(said[0]) is not None


def _header(
    rows: list[Row], used: list[int], usual: int, numeric: list[int]
) -> tuple[list[int], int]:
    """The header's rows, and the row after them."""
    wide = [at for at in used if not _is_note(rows[at], usual)] or used
    wide = [at for at in wide if not rows[at][0].endswith((":", "："))] or wide
    worded = [at for at in wide if _is_heading(rows[at], numeric) and not _are_units(rows[at])]
    if not numeric:
        last = next((at for at in wide[:5] if _count(rows[at]) >= usual), wide[0])
        last = wide[0] if _count(rows[wide[0]]) + 1 >= usual else last
    else:
        data = [at for at in wide if at not in worded and _holds_data(rows[at], numeric)]
        # A note such as "Year,2025" looks like data, but is narrower.
        first = next((at for at in data if _count(rows[at]) >= usual), (data or [len(rows)])[0])
        above = [at for at in worded if at < first]
        following = [at for at in wide if at > first][:5]
        if not above and following and following[0] in worded:
            above = following[:1]
        for at, below in pairwise(at for at in wide if at <= min(following, default=first)):
            if at in data and _is_dated(rows[at], rows[below], numeric, bool(above)):
                above = sorted([*above, at])
        if not above:
            return [], wide[0]
        last = above.pop()
        # A first row of data may hold a word, such as "pending", where others hold a number.
        while above and above[-1] == last - 1 and _stands_alone(rows[last - 1], rows[last]):
            last = above.pop()
    header = [last]
    while len(header) < 3 and header[0] and _spans(rows[header[0] - 1], rows[header[0]]):
        header.insert(0, header[0] - 1)
    return header, last + 1


def _holds_data(row: Row, numeric: list[int]) -> bool:
    return any(is_value(row[at]) for at in numeric)


def _is_heading(row: Row, numeric: list[int]) -> bool:
    cells = [row[at] for at in numeric if not is_nothing(row[at])]
    values = [cell for cell in cells if is_value(cell)]
    if not cells or not values:
        return bool(cells)
    return len(values) < len(cells) and len(values) > 1 and _are_periods(values)


def _are_periods(cells: Row) -> bool:
    return all(_YEAR.fullmatch(plain(cell)) or dates.formats(cell) for cell in cells)


def _is_dated(row: Row, below: Row, numeric: list[int], has_header: bool) -> bool:
    """Whether it is a header such as "region,2024,2025", over figures of another kind."""
    over = [at for at in numeric if row[at]]
    differs = not any(_are_periods([below[at]]) for at in over)
    return len(over) > has_header and differs and _are_periods([row[at] for at in over])


def _stands_alone(upper: Row, lower: Row) -> bool:
    said = [cell for cell in upper if cell]
    covers = all(over and over != under for over, under in zip(upper, lower, strict=True) if under)
    return covers and len(set(said)) == len(said)


def _are_units(row: Row) -> bool:
    said = [cell for cell in row if not is_nothing(cell)]
    return bool(said) and all(is_unit(cell) and not is_value(cell) for cell in said)


def _spans(upper: Row, lower: Row) -> bool:
    """Whether `upper` is a header's row of groups, over `lower`."""
    said, below = [cell for cell in upper if cell], [cell for cell in lower if cell]
    if not said or any(map(_LABELLED.match, said)) or (len(set(said)) == 1 and upper[0]):
        return False
    pairs = list(zip(upper, lower, strict=True))
    merged = any(left and left == right for left, right in pairwise(upper))
    shared = any(over and under in ("", over) for over, under in pairs)
    grouped = len(said) > 1 and not upper[0] and len(said) < len(below)
    return merged or shared or grouped or len(set(below)) < len(below)


def _headings(header: list[Row], width: int) -> list[str]:
    for upper, lower in pairwise(header):
        for at in range(1, width):  # A merged cell is saved as its text, then empty cells.
            if not upper[at] and lower[at] and lower[at - 1] not in ("", upper[at - 1]):
                upper[at] = upper[at - 1]
    columns = ([row[at] for row in header] for at in range(width))
    return [" ".join(" ".join(dict.fromkeys(parts)).split()) for parts in columns]


def _names(headings: list[str], kept: list[bool]) -> list[str]:
    names: list[str] = []
    taken: set[str] = set()
    for number, (heading, keep) in enumerate(zip(headings, kept, strict=True), 1):
        heading = unicodedata.normalize("NFKC", heading).replace("%", " pct ")
        # Two characters are often spaced out to the width of three.
        heading = re.sub(r"^([一-鿿]) +([一-鿿])$", r"\1\2", heading)
        name = base = identifier(heading)[:100] or f"column_{number}"
        count = 1
        while name.lower() in taken:
            name = f"{base}_{(count := count + 1)}"
        taken.add(name.lower())
        names.append(name if keep else "")
    return names
