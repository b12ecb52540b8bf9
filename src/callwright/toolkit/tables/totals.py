"""The rows that are not data: totals, repeated headers, empty rows, and notes below the table."""

import re
from collections import Counter
from decimal import Decimal
from itertools import filterfalse, islice
from typing import Any

from callwright.toolkit.tables import dates
from callwright.toolkit.tables.figures import figure, is_nothing, names_label, plain
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.sql import integers, literal, literals
from callwright.toolkit.tables.summaries import Summaries
from callwright.toolkit.tables.suspects import (
    AVERAGE,
    BREAKDOWN,
    GENERIC,
    HINT,
    NOTE,
    Unusual,
    is_grand,
    label,
    statistic,
)

END = "\x1a"
_EMPTY = rf"""NOT regexp_matches(line, '[^-=_\s\x{{3000}}{END}]')"""

_TAIL = 50  # rows, in which notes are looked for
# Cells. A longer table is searched for summaries only if its first or last rows suggest some.
_ALWAYS, _GLANCE, _AT_MOST = 30_000, 2000, 600_000


class Sorter:
    """Works on the table `suspects`: each row's number `n`, its cells `whole`, and their `line`."""

    def __init__(self, database: Any, layout: Layout, source: str, rows: int) -> None:
        self._database, self._layout, self._source, self._rows = database, layout, source, rows
        self._amounts = [at for at in layout.numeric if not names_label(layout.names[at])]
        self.dropped: list[int] = []
        self.remarks: list[str] = []
        self.totals: list[Unusual] = []
        self.read_all = False

    def sort(self) -> None:
        firsts = literals(next(filter(None, row)) for row in self._layout.top) or "NULL"
        empty = self._database.execute(f"SELECT n FROM suspects WHERE {_EMPTY}").fetchall()
        self.dropped += [number for (number,) in empty]
        numbers = filterfalse(set(self.dropped).__contains__, reversed(range(self._rows)))
        last = list(islice(numbers, _TAIL))
        found = self._database.execute(f"""
            SELECT n, whole FROM suspects WHERE NOT ({_EMPTY}) AND (
                n >= {min(last, default=0)} OR regexp_matches(line, {literal(HINT)})
                OR list_has_any(list_transform(whole, lambda x: trim(x)), [{firsts}]::VARCHAR[]))
            ORDER BY n""").fetchall()
        rows = [Unusual(n, [(cell or "").strip() for cell in cells]) for n, cells in found]
        headers = [_said(row) for row in self._layout.top]
        repeated = [row for row in rows if _said(row.cells) in headers]
        self._drop(repeated, "repeated header row(s)", show=False)
        rows = [row for row in rows if _said(row.cells) not in headers]
        for row in rows:
            label(row, self._amounts)
        notes = self._notes(rows, last)
        self._drop(notes, "row(s) below the table")
        gone = {note.number for note in notes}
        near = self._totals([row for row in rows if row.kind and row.number not in gone])
        foot = (row for row in rows if row.number in last[:5] and row.number not in gone)
        warned = self._summaries(any(any(map(statistic, row.cells)) for row in foot))
        if near := [row for row in near if row.number not in warned]:
            listed = "; ".join(map(str, near[:3]))
            self.remarks.append(f"Kept as data, though it may be a total: {listed}")
        parts = (r for r in rows if any(re.match(BREAKDOWN, c, re.IGNORECASE) for c in r.cells[:3]))
        if self._amounts and (part := next(parts, None)):
            self.remarks.append(
                f"A sum counts twice the rows that break down the one above, from: {part}. "
                "Leave them out with WHERE."
            )

    def grand_total(self) -> Unusual | None:
        """The total that was left out below all other rows, or above them."""
        gone = set(self.dropped)
        first = next(filterfalse(gone.__contains__, range(self._rows)), 0)
        last = next(filterfalse(gone.__contains__, reversed(range(self._rows))), 0)
        outer = (row for row in reversed(self.totals) if not first < row.number < last)
        return next(filter(is_grand, outer), None)

    def _summaries(self, has_foot: bool) -> set[int]:
        """Returns the rows that it has left out or warned of."""
        if not self._amounts:
            return set()
        width = len(self._layout.names)
        cells = self._rows * width
        if cells > _ALWAYS:
            head = self._search(max(20, _GLANCE // width))
            if not (has_foot or head.found or head.doubtful[1:]):
                return set()
            if cells > _AT_MOST:
                self.remarks.append(
                    "Rows that sum up others may have been kept, as the table is too large to "
                    "check. Look at its first and last rows before you add it up."
                )
                return set()
        search, self.read_all = self._search(self._rows), True
        self._drop(sorted(search.found, key=lambda row: row.number), "row(s) that sum up others")
        if search.doubtful:
            self.remarks.append(search.warning())
        return {row.number for row in (*search.found, *(each.row for each in search.doubtful))}

    def _search(self, rows: int) -> Summaries:
        found = self._database.execute(f"FROM {self._source} LIMIT {rows}").fetchall()
        gone, width = set(self.dropped), len(self._layout.names)
        kept = [
            Unusual(number, [(cell or "").strip() for cell in cells[:width]])
            for number, cells in enumerate(found)
            if number not in gone
        ]
        return Summaries(kept, self.totals, self._layout, self._amounts)

    def _drop(self, rows: list[Unusual], what: str, show: bool = True) -> None:
        if rows:
            self.dropped += [row.number for row in rows]
            shown = rows if len(rows) < 6 else [*rows[:3], *rows[-2:]]
            listed = ": " + "; ".join(map(str, shown)) if show else "."
            self.remarks.append(f"Left out {len(rows):,} {what}{listed}")

    def _lacks_labels(self, row: Unusual) -> bool:
        """Whether it is empty where other rows say whose they are, or of what day."""
        labels = [at for at in self._layout.filled if at not in self._amounts or at < row.column]
        merged = row.cells.count(row.cells[row.column]) > 1
        return merged or any(is_nothing(row.cells[at]) for at in labels)

    def _notes(self, rows: list[Unusual], last: list[int]) -> list[Unusual]:
        """Also marks the last row, if it may be a total without a label."""
        by_number = {row.number: row for row in rows}
        tail: list[Unusual] = []
        for number in last:
            if number not in by_number:
                break
            tail.insert(0, by_number[number])
        notes: list[Unusual] = []
        for at, row in reversed(list(enumerate(tail))):
            ended = any(self._ends(above, tail[n + 1]) for n, above in enumerate(tail[:at]))
            has_figures = any(figure(row.cells[column]) for column in self._amounts)
            if row.kind and has_figures:
                continue
            if not self._is_note(row, has_figures, ended):
                words = [c for c in row.cells if not (is_nothing(c) or figure(c))]
                if has_figures and not words and self._lacks_labels(row):
                    row.kind = "blank"
                break
            notes.insert(0, row)
        return notes

    def _ends(self, row: Unusual, below: Unusual) -> bool:
        is_last = not any(figure(below.cells[at]) for at in self._amounts)
        return self._is_sure(row) or (row.kind == "bare" and is_last)

    def _is_sure(self, row: Unusual) -> bool:
        return row.kind == "certain" or (row.kind == "bare" and self._lacks_labels(row))

    def _is_note(self, row: Unusual, has_figures: bool, after_total: bool) -> bool:
        said = _said(row.cells)
        first, columns = plain(said[0]).lower(), sum(map(bool, self._layout.names))
        if columns == 1:
            return False
        if AVERAGE.fullmatch(first.strip(":")):
            return after_total or self._lacks_labels(row)
        if has_figures or figure(first) or dates.formats(first):
            return first.endswith(":")
        if not self._amounts and len(said) > 1 and len(said) >= len(self._layout.filled):
            return False
        sentence = len(said) == 1 and (len(first.split()) > 4 or first.endswith(("。", "--", "==")))
        at = row.cells.index(said[0])
        misplaced = len(said) == 1 and at in self._layout.numeric
        return after_total or sentence or misplaced or NOTE.match(first) is not None

    def _totals(self, rows: list[Unusual]) -> list[Unusual]:
        """Returns those that it kept, though they may be totals."""
        sure = {row.number for row in rows if self._is_sure(row)}
        if not self._amounts:
            rows = [row for row in rows if row.number in sure and self._lacks_labels(row)]
        doubtful = [row for row in rows if row.number not in sure]
        if doubtful:
            self._name(doubtful)
            self._add_up(rows, sure)
            sure |= self._judge(doubtful)
        self.totals = [row for row in rows if row.number in sure]
        self._drop(self.totals, "row(s) of totals")
        kept = [row for row in doubtful if row.number not in sure]
        return [row for row in kept if row.may_be_total(len(kept))]

    def _judge(self, rows: list[Unusual]) -> set[int]:
        """One row in many adds up by chance, so rows of a kind share a verdict."""
        votes = Counter((row.kind, row.column, row.adds_up) for row in rows)
        totals = set()
        for row in rows:
            adds_up = votes[row.kind, row.column, True] >= votes[row.kind, row.column, False]
            if row.kind == "bare":  # A last one may be out of date, or of more rows than are here.
                is_total = adds_up or (row.towers and votes["bare", row.column, False] == 1)
            elif row.kind == "blank":
                is_total = row.adds_up and adds_up
            elif self._lacks_labels(row):
                is_total = row.adds_up or (row.is_named and " " not in row.rest)
            else:
                is_total = row.adds_up and (row.is_named or (row.kind == "after" and adds_up))
            if is_total:
                totals.add(row.number)
        return totals

    def _name(self, rows: list[Unusual]) -> None:
        if not (rests := {row.rest for row in rows if row.rest}):
            return
        cells = ", ".join(f"lower(trim(c{at}))" for at, n in enumerate(self._layout.names) if n)
        found = self._database.execute(f"""SELECT DISTINCT name FROM
            (SELECT unnest([{cells}]) AS name FROM {self._source})
            WHERE name IN (SELECT unnest([{literals(rests)}]))""")
        known = {name for (name,) in found.fetchall()} | set(map(str.lower, self._layout.headings))
        for row in rows:
            row.is_named = bool(
                row.rest and (row.rest in known or GENERIC.fullmatch(row.rest.split()[-1]))
            )

    def _add_up(self, rows: list[Unusual], sure: set[int]) -> None:
        """Marks those that equal the sum of the rows before them, or after."""
        mark = "," if self._layout.marks == "," else "."
        figures = ", ".join(f"as_number(c{at}, '{mark}') AS c{at}" for at in self._amounts)
        sums = ", ".join(f"coalesce(sum(c{at}), 0)" for at in self._amounts)
        numbers = [row.number for row in rows]
        self._database.execute(f"CREATE TABLE figures AS SELECT {figures} FROM {self._source}")
        found = self._database.execute(f"""
            SELECT edge, edge = figures.rowid, count(*), {sums}
            FROM figures ASOF JOIN ({integers([*numbers, self._rows])}) edges(edge)
                ON figures.rowid <= edge
            WHERE figures.rowid NOT IN ({integers(self.dropped)})
            GROUP BY ALL""").fetchall()
        self._database.execute("DROP TABLE figures")
        parts = {(edge, own): values for edge, own, *values in found}
        zero = [Decimal(0)] * (len(self._amounts) + 1)  # The first of each list counts rows.
        whole = zero
        for edge in [*numbers, self._rows]:
            whole = _plus(whole, parts.get((edge, False), zero))
        running = since = zero
        for row, after in zip(rows, [*numbers[1:], self._rows], strict=True):
            above, own = parts.get((row.number, False), zero), parts[row.number, True]
            running, since = _plus(running, above), _plus(since, above)
            blocks = [running, since, above]
            if not above[0]:  # A total may head its rows.
                blocks += [whole, parts.get((after, False), zero)]
            least = 1 if row.kind != "blank" and self._lacks_labels(row) else 2
            row.adds_up = any(block[0] >= least and _equal(own, block) for block in blocks)
            is_last = after == self._rows and not parts.get((after, False), zero)[0]
            row.towers = is_last and any(
                a * 2 >= b > 0 for a, b in zip(own[1:], running[1:], strict=True)
            )
            is_a_name = row.kind == "before" and not (row.is_named or self._lacks_labels(row))
            if row.number in sure or (row.adds_up and not is_a_name):
                since = zero
            else:
                running, since = _plus(running, own), _plus(since, own)


def _said(cells: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, cells)))


def _plus(left: list[Decimal], right: list[Decimal]) -> list[Decimal]:
    return [a + b for a, b in zip(left, right, strict=True)]


def _equal(own: list[Decimal], block: list[Decimal]) -> bool:
    """In any column, since prices are not added up. Figures may have been rounded for show."""
    pairs = zip(own[1:], block[1:], strict=True)
    slack = Decimal("0.005") * (block[0] + 1)
    return any(a and abs(a - b) <= min(max(slack, abs(a) / 10**4), abs(a) / 100) for a, b in pairs)
