"""Rows of phrases as lines of text, and as tables where they line up."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from callwright.tools.documents.marks import table_row
from callwright.tools.documents.pdf.phrases import FIGURE, Phrase, Rules
from callwright.tools.documents.pdf.table_rows import Column, Grid, Row, table_rows

_MAX_COLUMNS = 100
_LIST_LABEL = re.compile(r"[•●○◦▪■‣⁃➢✓·*–-]|\(?(\d{1,3}|[a-z]|[ivx]+)[.)、]")


def lines(rows: list[Row], rules: Rules) -> Iterator[str]:
    rows = [_joined(row, rules) for row in rows]
    start = 0
    while start < len(rows):
        end = _table_end(rows, start, rules)
        yield from _table(rows[start:end], rules) if end > start + 1 else [_line(rows[start])]
        start = end


def _line(row: Row) -> str:
    return " ".join(phrase.text for phrase in row)


def _joined(row: Row, rules: Rules) -> Row:
    """Neighbours that were drawn at different times, and a list's label with its item."""
    cells = row[:1]
    for phrase in row[1:]:
        before = cells[-1]
        gap = (phrase.left - before.right) / max(before.size, phrase.size)
        label = len(row) == 2 and gap < 3 and _LIST_LABEL.fullmatch(before.text)
        ruled = rules.upright(before.right - 0.5, phrase.left + 0.5, phrase.baseline + 1)
        parted = before.order is not None and phrase.order == before.order + 1 and abs(gap) > 0.1
        if (label or (-0.5 < gap < 0.5 and not parted)) and not ruled:
            space = "" if abs(gap) < 0.12 and None not in (before.order, phrase.order) else " "
            if before.text[-1].isdigit() and phrase.text[0].isdigit():
                space = " "
            right = max(before.right, phrase.right)
            cells[-1] = replace(before, text=before.text + space + phrase.text, right=right)
        else:
            cells.append(phrase)
    return cells


def _overlap(one: Phrase | Column, other: Phrase | Column) -> float:
    return min(one.right, other.right) - max(one.left, other.left)


def _table_end(rows: list[Row], start: int, rules: Rules) -> int:
    """Where the table that begins at `start` ends. It is one row long if there is none."""
    model, end, several = rows[start], start + 1, False
    for at in range(start + 1, len(rows) if 1 < len(model) <= _MAX_COLUMNS else 0):
        row, upper = rows[at], rows[at - 1][0]
        distance = (upper.baseline - row[0].baseline) / max(upper.size, row[0].size)
        if distance > (5 if len(row) > 1 else 2.6) or len(row) > _MAX_COLUMNS or at > end + 20:
            break
        spans = [sum(_overlap(phrase, cell) > 0 for cell in model) for phrase in row]
        if len(row) == 1:
            if spans[0] > 1 or row[0].alone:
                break
            # The last row's first cell may wrap: it is then boxed in, or drawn before the others.
            earlier = max(phrase.order or 0 for phrase in rows[end - 1]) - (row[0].order or 0)
            boxed = rules.upright(model[0].right, model[1].left, row[0].baseline)
            if row[0].left > model[0].right or boxed or 0 < earlier < 3 * len(model):
                end = at + 1
        elif any(
            a.right < d.left and c.right < b.left
            for a, b in pairwise(model)
            for c, d in pairwise(row)
        ):
            end, several = at + 1, True
            model = row if len(row) >= len(model) else model
        else:
            break
    walled = len(model) > 1 and rules.upright(model[0].right, model[1].left, model[0].baseline)
    return end if several or walled or len(model) > 2 else start + 1


def _columns(rows: list[Row]) -> list[Column]:
    """The fullest rows say where the columns are. A heading may then reach over several."""
    columns: list[Column] = []
    for row in sorted(rows, key=len)[::-1]:
        hits = [[each for each in columns if _overlap(each, phrase) > 0] for phrase in row]
        for phrase, hit in zip(row, hits, strict=True):
            if not hit and len(columns) < _MAX_COLUMNS:
                columns.append(Column(phrase.left, phrase.right))
            elif len(hit) == 1 and len(row) > 1:
                hit[0].left = min(hit[0].left, phrase.left)
                hit[0].right = max(hit[0].right, phrase.right)
    return sorted(columns, key=lambda column: column.left)


def _table(rows: list[Row], rules: Rules) -> list[str]:
    columns = _columns(rows)
    grid = []
    for row in rows:
        cells = [""] * len(columns)
        for phrase in row:
            shared = [_overlap(column, phrase) for column in columns]
            covered = (at for at, c in enumerate(columns) if shared[at] > (c.right - c.left) / 2)
            at = next(covered, shared.index(max(shared)))
            cells[at] = f"{cells[at]} {phrase.text}".lstrip()
        grid.append(cells)
    heights = [row[0].baseline + 1 for row in rows[:: len(rows) // 3 + 1]]
    walls = [
        any(rules.upright((a.left + a.right) / 2, (b.left + b.right) / 2, y) for y in heights)
        for a, b in pairwise(columns)
    ]
    grid = _aligned(table_rows(rows, grid, columns, rules, sum(walls) > len(walls) / 2), walls)
    if all(cell and " " not in cell for cells in grid for cell in cells):
        return [" ".join(cells) for cells in grid]  # Spaces leave no doubt here, and cost less.
    return [table_row(cells) for cells in grid]


def _aligned(grid: Grid, walls: list[bool]) -> Grid:
    """Join the halves of a column: a heading set left and figures set right need not overlap.

    `walls` says of each column whether a line parts it from the next.
    """
    figured = (at for at, cells in enumerate(grid) if any(map(FIGURE.fullmatch, cells[1:])))
    head = next(figured, 1)
    columns = [list(column) for column in zip(*grid, strict=True)]
    ruled = sum(walls) > len(walls) / 2
    for step in (1, -1):
        for at, column in enumerate(columns):
            if not 0 <= at + step < len(columns) or walls[min(at, at + step)]:
                continue
            other = columns[at + step]
            if not any(other) or any(a and b for a, b in zip(column, other, strict=True)):
                continue
            only_heading = not any(column[head:]) and any(other[head:])
            if ruled or (only_heading and not (column[head - 1] and any(other[:head]))):
                other[:] = [a or b for a, b in zip(column, other, strict=True)]
                column[:] = [""] * len(column)
    return [list(cells) for cells in zip(*filter(any, columns), strict=True)]
