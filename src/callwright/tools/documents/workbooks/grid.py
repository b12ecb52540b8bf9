"""A sheet's cells as a reader finds them, on their way to becoming a `Sheet`."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Self

from callwright.tools.documents.limits import check_length
from callwright.tools.documents.sheet_text import Place, Sheet

MAX_COLUMNS = 16_384  # Excel's own
_LONGEST_LABEL = 100  # characters; a longer text is pointed to, not repeated
# A figure that was typed as text. With a leading zero, 11 digits or a unit of time, it is a label.
_TYPED_AMOUNT = re.compile(
    r"\W{0,4}(?:[A-Z]{2,3}[ $¥]?|人民币)?(?!0\d|\d{11})\d[\d,.'’\s]*+(?![年月日号班期季])\D{0,8}"
)


class Amount(str):
    """A figure that someone might add up."""

    __slots__ = ()


class Formula(str):
    """What stands in for a result that was never calculated."""

    __slots__ = ()


class Masked(str):
    """What a format shows in place of `value`, which may be nothing."""

    value: str

    def __new__(cls, shown: str, value: str) -> Self:
        masked = super().__new__(cls, shown)
        masked.value = value
        return masked


class Budget:
    """The characters of a whole workbook, since a small file can stand for a huge text."""

    def __init__(self, name: str) -> None:
        self._name, self._spent = name, 0

    def spend(self, characters: int) -> None:
        self._spent += characters
        check_length(self._spent, self._name)


class Grid:
    """Rows and columns count from 0, as the file has them, empty ones included."""

    def __init__(self, name: str, hidden: bool, budget: Budget) -> None:
        self.name, self.hidden, self._budget = name, hidden, budget
        self.rows: dict[int, list[str]] = {}
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.hidden_cells: set[Place] = set()
        self.merges: list[tuple[Place, Place]] = []  # opposite corners
        self._notes: dict[Place, list[str]] = defaultdict(list)
        self._covered: dict[Place, Place] = {}

    def put(self, row: int, column: int, text: str) -> None:
        if type(text) is Masked:
            if text:
                self.note(row, column, "value", text.value)
            else:
                self.hidden_cells.add((row, column))
            text = text.value if not text else str(text)
        if text:
            cells = self._reach(row, column)
            self._budget.spend(len(text))
            cells[column] = text

    def put_row(self, row: int, cells: list[str]) -> None:
        if row in self.rows or Masked in map(type, cells):
            for column, text in enumerate(cells):
                self.put(row, column, text)
        elif length := sum(map(len, cells)):
            self._budget.spend(length + len(cells))
            self.rows[row] = cells

    def note(self, row: int, column: int, kind: str, text: str = "") -> None:
        self._reach(row, column)
        self._budget.spend(len(kind) + len(text))
        self._notes[row, column].append(" ".join(f"{kind}: {text}".split()).removesuffix(":"))

    def comment(self, row: int, column: int, author: str, text: str) -> None:
        text = text.removeprefix(f"{author}:")  # Excel starts each with its author.
        self.note(row, column, f"comment by {author}" if author else "comment", text)

    def finish(self) -> Sheet:
        filled = sorted(number for number, cells in self.rows.items() if any(cells))
        # From the bottom, so that a header sees the headers under it already spread out.
        for first, last in sorted(set(self.merges), reverse=True):
            self._merge(first, last, filled)
        at = {number: index for index, number in enumerate(sorted(self.rows))}
        return Sheet(
            self.name,
            self.hidden,
            [self.rows[number] for number in at],
            {at[row] for row in self.hidden_rows if row in at},
            self.hidden_columns,
            {(at[row], column) for row, column in self.hidden_cells if self._cell(row, column)},
            {(at[row], column): (at[to[0]], to[1]) for (row, column), to in self._covered.items()},
            {(at[row], column): notes for (row, column), notes in self._notes.items()},
        )

    def _merge(self, first: Place, last: Place, filled: list[int]) -> None:
        (top, left), (bottom, right) = first, last
        if not (value := self._cell(top, left)) or bottom < top or right < left:
            return
        start, end = bisect_left(filled, top), bisect_right(filled, bottom)
        for row in filled[start:end]:
            # Some programs keep values under a merge: copies of the one on top, or older ones.
            cells = self.rows[row]
            under = range(left + (row == top), min(right + 1, len(cells)))
            self._budget.spend(len(under) + 1)
            for column in under:
                if cells[column] == value:
                    cells[column] = ""
                elif cells[column]:
                    self.hidden_cells.add((row, column))
        beside = [self.rows[row] for row in (*filled[end : end + 1], *filled[start - 1 : start])]
        reach = left if right == left else self._last_headed(top, left, right, beside)
        once = (
            type(value) is Amount or len(value) > _LONGEST_LABEL or _TYPED_AMOUNT.fullmatch(value)
        )
        for row in filled[start:end]:
            if row != top and not any(self.rows[row]):
                continue
            for column in range(left + (row == top), reach + 1):
                if self._cell(row, column):
                    continue
                if once:
                    self._reach(row, column)
                    self._budget.spend(len("[merged with above]"))
                    self._covered[row, column] = first
                else:
                    self.put(row, column, value)
                    if first in self.hidden_cells:
                        self.hidden_cells.add((row, column))

    def _last_headed(self, top: int, left: int, right: int, beside: list[list[str]]) -> int:
        """How far right a merged value goes: over the columns that the rows beside it use."""
        own = self.rows[top]
        for cells in beside:
            self._budget.spend(len(cells) // 16)
            used = [at for at, cell in enumerate(cells[left : right + 1], left) if cell]
            if len(used) > 1:
                alone = not any(own[:left]) and not any(own[right + 1 :])
                most = len(used) > 2 and 2 * len(used) > len(cells) - cells.count("")
                is_title = not any(cells[:left]) and (alone or most)
                return left if is_title else used[-1]
        return left

    def _cell(self, row: int, column: int) -> str:
        cells = self.rows.get(row, ())
        return cells[column] if 0 <= column < len(cells) else ""

    def _reach(self, row: int, column: int) -> list[str]:
        cells = self.rows.setdefault(row, [])
        if (missing := column + 1 - len(cells)) > 0:
            self._budget.spend(missing)
            cells += [""] * missing
        return cells


def rich_text(runs: Iterable[tuple[str, bool, bool]]) -> str:
    """From runs of (text, raised, struck out), which would mislead if simply joined: 10³ as 103."""
    pieces = []
    for (raised, struck), alike in groupby(runs, itemgetter(1, 2)):
        text = "".join(run[0] for run in alike)
        if text.strip():
            text = f"^{text}" if raised else text
            text = f"~~{text}~~" if struck else text
        pieces.append(text)
    return "".join(pieces)
