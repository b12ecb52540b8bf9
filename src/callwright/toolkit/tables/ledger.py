"""Rows with their figures, and whether one is the sum, or another statistic, of those above it."""

import statistics
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import accumulate

from callwright.toolkit.tables.suspects import Unusual

_OF_VALUES: dict[str, Callable[[list[float]], float]] = {
    "max": max,
    "min": min,
    "median": statistics.median,
}


@dataclass
class Entry:
    row: Unusual
    # One for each column of amounts.
    figures: list[float | None]
    # Its first label, which may name its group, and the labels that it lacks and most rows have.
    group: str
    gaps: tuple[int, ...]
    # What its label says that it is: a key of `STATISTICS`, or "".
    statistic: str


def agrees(stated: float, found: float, rows: int = 0) -> bool:
    """Each of `rows` figures may have been rounded for show."""
    slack = min(0.005 * (rows + 1), abs(stated) / 1000) if rows else 0
    return abs(stated - found) <= max(slack, abs(stated) / 1e11)


class Ledger:
    """The rows that count as data. Groups end at the row numbers in `ends`."""

    def __init__(self, entries: list[Entry], additive: list[int], ends: Iterable[int]) -> None:
        self._numbers = [entry.row.number for entry in entries]
        self._columns = list(zip(*(entry.figures for entry in entries), strict=True))
        self._sums = [[0, *accumulate(x or 0 for x in column)] for column in self._columns]
        self._additive = additive
        self._starts = sorted({0, *map(self.place, ends)})
        self._runs, group = [0], ""
        for at, entry in enumerate(entries):
            if entry.group not in ("", group):
                self._runs.append(at)
                group = entry.group

    def place(self, number: int) -> int:
        return bisect_left(self._numbers, number)

    def above(self, entry: Entry) -> list[range]:
        """All rows above it, those since a group ended, and those since the first label changed."""
        end = self.place(entry.row.number)
        starts = (each[max(0, bisect_left(each, end) - 1)] for each in (self._starts, self._runs))
        return [range(start, end) for start in (0, *starts)]

    def adds_up(self, entry: Entry, span: range) -> bool:
        """In every column that it fills, of those that are added up."""
        stated = {at: x for at in self._additive if (x := entry.figures[at]) is not None}
        return (
            bool(span)
            and any(stated.values())
            and all(
                agrees(x, self._sums[at][span.stop] - self._sums[at][span.start], len(span))
                for at, x in stated.items()
            )
        )

    def gives(self, entry: Entry, span: range, kinds: Collection[str]) -> bool:
        """Whether each of its figures is one of these statistics of the span."""
        stated = [(at, x) for at, x in enumerate(entry.figures) if x is not None]
        return len(span) > 1 and all(
            any(self._is(kind, x, at, span) for kind in kinds) for at, x in stated
        )

    def varies(self, span: range) -> bool:
        return any(len(set(column[span.start : span.stop])) > 1 for column in self._columns)

    def _is(self, kind: str, stated: float, at: int, span: range) -> bool:
        if not (values := [x for x in self._columns[at][span.start : span.stop] if x is not None]):
            return False
        if kind == "count":
            return stated in (len(values), len(span))
        if kind == "mean":  # It is rounded to the digits that it shows.
            places = len(f"{stated:.6f}".rstrip("0").partition(".")[2])
            return abs(stated - statistics.fmean(values)) <= 0.5001 * pow(10.0, -places)
        return agrees(stated, _OF_VALUES[kind](values))
