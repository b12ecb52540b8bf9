"""Which lines of a PDF table make up one row, since cells wrap and are merged."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from callwright.tools.documents.marks import merged
from callwright.tools.documents.pdf.phrases import FIGURE, Phrase, Rules

Row = list[Phrase]
Grid = list[list[str]]
_HAN = "[\u3000-\u9fff\uff00-\uffef]"


@dataclass
class Column:
    left: float
    right: float


def table_rows(
    rows: list[Row], grid: Grid, columns: list[Column], rules: Rules, walled: bool
) -> Grid:
    """`grid` has the cells of each line. `walled` says that lines part the columns."""
    boxes = _by_rules(rows, grid, columns, rules) if walled else None
    return boxes or [_unwrapped(grid[a:b]) for a, b in _records(rows, grid, rules)]


def _by_rules(rows: list[Row], grid: Grid, columns: list[Column], rules: Rules) -> Grid | None:
    """The rows of a table whose cells are all boxed in. A box may be several rows high."""
    middles = [row[0].baseline + 0.3 * row[0].size for row in rows]
    cuts = [
        {0, len(rows)}
        | {
            at
            for at, (high, low) in enumerate(pairwise(middles), 1)
            if rules.level(low, high, (column.left + column.right) / 2)
            # An underline ends with its text.
            and any(rules.level(low, high, x) for x in (column.left - 1, column.right + 1))
        }
        for column in columns
    ]
    spans = list(pairwise(sorted(set().union(*cuts))))
    if len(spans) < max(2, len(rows) / 4) or any(_stacks_figures(grid[a:b]) for a, b in spans):
        return None
    records: Grid = [[] for _ in spans]
    for at, own in enumerate(cuts):
        ends, text = dict(pairwise(sorted(own))), ""
        for top, bottom in list(ends.items()):
            inner = dict(spans[bisect_left(spans, (top,)) : bisect_left(spans, (bottom,))])
            lines = [cells[at : at + 1] for cells in grid[top:bottom]]
            if _stacks_figures(lines) or 2 < len(inner) <= sum(map(any, lines)):
                ends |= inner  # Each row has its own text, and only the lines are missing.
        for record, (start, _) in zip(records, spans, strict=True):
            if start in ends:
                [text] = _unwrapped([cells[at : at + 1] for cells in grid[start : ends[start]]])
            record.append(text if start in ends else merged(text))
    return records


def _stacks_figures(grid: Grid) -> bool:
    columns = zip(*grid, strict=True)
    return any(sum(bool(FIGURE.fullmatch(cell)) for cell in column) > 1 for column in columns)


def _holds_several_rows(grid: Grid) -> bool:
    """A figure never wraps, and one row's figures stand on one line."""
    return sum(any(map(FIGURE.fullmatch, cells)) for cells in grid) > 1 or any(
        sum(map(bool, column)) > 1 and any(map(FIGURE.fullmatch, column))
        for column in zip(*grid, strict=True)
    )


def _records(rows: list[Row], grid: Grid, rules: Rules) -> Iterator[tuple[int, int]]:
    """A cell is drawn whole before the next one, so the lines of one row take turns."""
    orders = [[p.order for p in row if p.order is not None] for row in rows]
    ruled = [_is_ruled(upper, row, rules) for upper, row in pairwise(rows)]
    boxed = sum(ruled) > len(rows) / 3
    start, reach = 0, -1
    for at in range(1, len(rows) + 1):
        reach = max([reach, *orders[at - 1]])
        if at < len(rows) and orders[at] and not ruled[at - 1]:
            drop = (rows[at - 1][0].baseline - rows[at][0].baseline) / rows[at][0].size
            # In a box, a first or last cell that wraps takes no turns with the others.
            first = len(rows[at - 1]) == 1 and grid[at - 1][0] and grid[at][0]
            last = len(rows[at]) == 1 and not grid[at][0]
            runs_on = boxed and (first or last) and min(orders[at]) == reach + 1
            if drop < 0.8 or (
                drop < (2.2 if boxed else 1.7) and (min(orders[at]) < reach or runs_on)
            ):
                continue
        stacked = _holds_several_rows(grid[start:at])
        drawn = sorted(order for some in orders[start:at] for order in some)
        foreign = not boxed and drawn and drawn[-1] - drawn[0] >= 2 * len(drawn)
        if stacked or foreign or at - start == len(rows):  # It was drawn column by column.
            yield from pairwise(range(start, at + 1))
        else:
            yield start, at
        start, reach = at, -1


def _is_ruled(upper: Row, lower: Row, rules: Rules) -> bool:
    """Looked for between two cells, where no underline is."""
    row = max(upper, lower, key=len)
    x = (row[-2].right + row[-1].left) / 2 if len(row) > 1 else row[0].left + 1
    return rules.level(lower[0].baseline + lower[0].size / 2, upper[0].baseline, x)


def _unwrapped(grid: Grid) -> list[str]:
    texts = ("\n".join(filter(None, column)) for column in zip(*grid, strict=True))
    return [re.sub(f"(?<={_HAN})\n(?={_HAN})|(?<=\\w-)\n", "", t).replace("\n", " ") for t in texts]
