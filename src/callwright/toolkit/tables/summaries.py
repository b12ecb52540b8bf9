"""Summary rows that arithmetic and position give away, whatever their label."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile

from callwright.toolkit.tables.figures import is_additive, is_nothing, value
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.ledger import Entry, Ledger
from callwright.toolkit.tables.sql import literal, spelt
from callwright.toolkit.tables.suspects import Unusual, is_grand, label, statistic

_FOOT = 12  # rows of statistics below a table
_SHAPES = 6  # ways to lack labels, each of which costs a pass
_NAMES = {"max", "min", "count", "mean"}  # A person or a grade may be called so.


class Summaries:
    """Of `rows`, those `found` to be summaries, and the `doubtful`, which could be either."""

    def __init__(
        self, rows: list[Unusual], totals: list[Unusual], layout: Layout, amounts: list[int]
    ) -> None:
        self._layout, self._totals = layout, totals
        columns = {at: [value(row.cells[at], layout.marks) for row in rows] for at in amounts}
        self._amounts = [at for at in amounts if any(columns[at])]
        additive = [n for n, at in enumerate(self._amounts) if is_additive(layout.names[at])]
        self._additive = additive or list(range(len(self._amounts)))
        named = (at for at, name in enumerate(layout.names) if name)
        self._labels = [at for at in named if at not in self._amounts]
        filled = [at for at in self._labels if at in layout.filled]
        self._kept = [
            Entry(
                row,
                figures,
                "".join(row.cells[at] for at in self._labels[:1]),
                tuple(at for at in filled if is_nothing(row.cells[at])),
                next(filter(None, (statistic(row.cells[at]) for at in self._labels[:3])), ""),
            )
            for row, *figures in zip(rows, *(columns[at] for at in self._amounts), strict=True)
            if any(x is not None for x in figures)
        ]
        self.found: list[Unusual] = []
        self.doubtful: list[Entry] = []
        self._unlabelled()
        self._statistics()
        self._labelled()
        gone = {row.number for row in self.found}
        doubtful = {e.row.number: e for e in self.doubtful if e.row.number not in gone}
        self.doubtful = [doubtful[number] for number in sorted(doubtful)]

    def _ledger(self, aside: list[Entry]) -> Ledger:
        """As it would be if these were summaries."""
        numbers = {entry.row.number for entry in aside}
        data = [entry for entry in self._kept if entry.row.number not in numbers]
        ends = (row.number for row in (*self._totals, *self.found))
        return Ledger(data, self._additive, [*numbers, *ends])

    def _take(self, entries: Iterable[Entry]) -> None:
        rows = {entry.row.number: entry.row for entry in entries}
        self.found += rows.values()
        self._kept = [entry for entry in self._kept if entry.row.number not in rows]

    def _unlabelled(self) -> None:
        """One row in many adds up by chance, so rows that lack the same labels share a verdict."""
        shapes = defaultdict(list)
        for entry in self._kept:
            if entry.gaps and not entry.statistic:
                shapes[entry.gaps].append(entry)
        fullest = sorted(shapes, key=len, reverse=True)[:_SHAPES]
        for gaps in reversed(fullest):
            alike = shapes[gaps]
            ledger = self._ledger([*alike, *filter(self._is_statistic, self._kept)])
            sizes = [
                max((len(span) for span in ledger.above(e) if ledger.adds_up(e, span)), default=0)
                for e in alike
            ]
            closing = [entry for entry, size in zip(alike, sizes, strict=True) if size]
            is_blank = all(is_nothing(alike[0].row.cells[at]) for at in self._labels)
            if max(sizes) > 1 and len(closing) * 2 > len(alike) and (closing[1:] or is_blank):
                self._take(closing)
                self.doubtful += alike
            elif len(alike) < 9:
                self.doubtful += [e for e, size in zip(alike, sizes, strict=True) if size > 1]

    def _is_statistic(self, entry: Entry) -> bool:
        """By its label alone."""
        said = (entry.row.cells[at].lower() for at in self._labels)
        return bool(entry.statistic) and _NAMES.isdisjoint(said)

    def _statistics(self) -> None:
        ends = {row.number: row for row in (*self._totals, *self.found)}
        grand = max((row.number for row in self._totals if is_grand(row)), default=None)
        below = [e for e in self._kept[-_FOOT - 1 :] if grand is not None and e.row.number > grand]
        foot = list(takewhile(lambda entry: entry.statistic, self._kept[: -_FOOT - 1 : -1]))
        foot = below if len(foot) < len(below) <= _FOOT else foot
        last = {entry.row.number for entry in foot}
        inner, chain = [], set(ends)
        for entry in self._kept:
            follows = entry.statistic and entry.row.number - 1 in chain
            if entry.row.number not in last and (follows or self._is_statistic(entry)):
                chain.add(entry.row.number)
                inner.append(entry)
        if not (foot or inner):
            return
        ledger, taken = self._ledger([*inner, *foot]), []
        repeats = Counter(ledger.place(entry.row.number) for entry in inner)
        for entry in inner:
            few = repeats[ledger.place(entry.row.number)] <= _FOOT
            if few and ledger.gives(entry, ledger.above(entry)[1], [entry.statistic]):
                taken.append(entry)
        for entry in foot:
            spans, kind = ledger.above(entry), entry.statistic
            if self._is_statistic(entry):
                fits = entry in below or any(ledger.gives(entry, span, [kind]) for span in spans)
            elif fits := ledger.varies(spans[0]):
                fits = ledger.gives(entry, spans[0], [kind or "mean"])
                fits = fits or (not kind and ledger.adds_up(entry, spans[0]))
            taken += [entry] * fits
        # A table may be made of such rows, as one of a test's measures is.
        if len(self._kept) > len(foot) + len(inner) + 1:
            named = filter(self._is_statistic, [*inner, *foot])
            self.doubtful += (entry for entry in named if entry.statistic != "count")
        self._take(taken)

    def _labelled(self) -> None:
        """Rows with every label, or any, that close a group or the table."""
        if len(self._kept) < 3:
            return
        ledger, closing, start, covered = self._ledger([]), [], 0, 0
        for at, entry in enumerate(self._kept):
            since = range(max(start, ledger.above(entry)[1].start), at)
            if len(since) > 1 and ledger.adds_up(entry, since) and self._is_worded(entry):
                closing.append(entry)
                start, covered = at + 1, covered + len(since) + 1
        last = self._kept[-1]
        groups = [entry for entry in closing if entry is not last]
        closes_all = self._is_worded(last) and any(
            len(span := each.above(last)[0]) > 1 and each.adds_up(last, span)
            for each in [ledger, *([self._ledger(groups)] if groups else [])]
        )
        is_grand_total = closes_all and last not in closing and covered + 1 == len(self._kept)
        # Small whole numbers add up by chance, and a repeated figure is no more evidence.
        telling = [e for e in closing if any(x and (abs(x) >= 10 or x % 1) for x in e.figures)]
        different = len({tuple(entry.figures) for entry in telling})
        evidence = different * len(self._additive) + is_grand_total
        if different > 1 and evidence > 2 and covered + is_grand_total == len(self._kept):
            self._take([*closing, *[last] * is_grand_total])
            return
        self.doubtful += telling
        if closes_all:
            label(last.row, self._amounts)
            if last.row.kind in ("bare", "blank"):
                self._take([last])
            self.doubtful.append(last)

    def _is_worded(self, entry: Entry) -> bool:
        """A row that only a date or an id names is data."""
        cells = (entry.row.cells[at] for at in self._labels)
        return any(cell and not cell[0].isdigit() for cell in cells)

    def warning(self) -> str:
        """Names the doubtful rows, and the WHERE that leaves them out."""
        shown = self.doubtful[-5:]
        more = f" ({len(self.doubtful) - 5:,} more above them)" * (len(self.doubtful) > 5)
        return (
            "Kept as data, though it may be a total or another summary of the rows above it: "
            f"{'; '.join(str(entry.row) for entry in shown)}{more}. If it is, sums are too high: "
            f"add WHERE {' AND '.join(map(self._without, shown))}"
        )

    def _without(self, entry: Entry) -> str:
        names, cells = self._layout.names, entry.row.cells
        worded = [at for at in self._labels if at not in self._layout.numeric]
        for at in worded:
            if cells[at] and sum(each.row.cells[at] == cells[at] for each in self._kept) == 1:
                return f"{spelt(names[at])} IS DISTINCT FROM {literal(cells[at])}"
        known = {at: literal(cells[at]) if cells[at] else "NULL" for at in worded}
        known |= {at: "NULL" for at in entry.gaps if at not in known}
        figures = zip(self._amounts, entry.figures, strict=True)
        known |= dict([(at, f"{x:.15g}") for at, x in figures if x is not None][:1])
        same = (f"{spelt(names[at])} IS NOT DISTINCT FROM {it}" for at, it in known.items())
        return f"NOT ({' AND '.join(same)})"
