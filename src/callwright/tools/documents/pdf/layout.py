"""Reading order: a PDF says where its phrases stand, but not what follows what."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from callwright.tools.documents.pdf.phrases import FIGURE, Phrase, Rules
from callwright.tools.documents.pdf.table_rows import Row
from callwright.tools.documents.pdf.tables import lines

_MAX_DEPTH = 8
_MAX_GUTTERS = 12


def arranged(phrases: list[Phrase], rules: Rules, depth: int = _MAX_DEPTH) -> list[str]:
    """Lines from top to bottom, and columns of prose one after the other."""
    rows = _rows(phrases)
    found = _columns(rows, rules) if depth else None
    if found is None:
        return list(lines(rows, rules))
    start, end, x = found
    above, band, below = (
        [phrase for row in some for phrase in row]
        for some in (rows[:start], rows[start:end], rows[end:])
    )
    parts = (above, [p for p in band if p.left < x], [p for p in band if p.left >= x], below)
    return [line for part in parts for line in arranged(part, rules, depth - 1)]


def _rows(phrases: list[Phrase]) -> list[Row]:
    rows: list[Row] = []
    for phrase in sorted(phrases, key=lambda phrase: -phrase.baseline):
        first = rows[-1][0] if rows else None
        if (
            first
            and not (first.alone or phrase.alone)
            and first.baseline - phrase.baseline < 0.5 * min(first.size, phrase.size)
        ):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [_once(sorted(row, key=lambda phrase: phrase.left)) for row in rows]


def _once(row: Row) -> Row:
    """Bold type is sometimes faked by drawing twice."""
    return row[:1] + [
        phrase
        for before, phrase in pairwise(row)
        if phrase.text != before.text or phrase.left - before.left > 0.15 * phrase.size
    ]


def _columns(rows: list[Row], rules: Rules) -> tuple[int, int, float] | None:
    """The longest run of rows that a gutter parts into columns, and where the gutter is."""
    starts = Counter(round(phrase.left / 2) * 2 for row in rows for phrase in row)
    margin = min(starts, default=0)
    if all(len(row) == 1 for row in rows) and _drawn_downwards(rows):
        return None
    edges = [x for x, count in starts.most_common(_MAX_GUTTERS) if count > 1 and x > margin + 40]
    gutters = [x - inset for x in edges for inset in (2.5, 7)]  # Some lines stick out.
    bands = [(start, end, x) for x in gutters for start, end in _bands(rows, x, rules)]
    bands.sort(key=lambda band: (band[0] - band[1], band[2]))
    for start, end, x in bands:
        if _are_columns(rows[start:end], x):
            # A figure or a rule may have cut the columns short.
            same = sorted((a, b) for a, b, other in bands if other == x)
            for a, b in [*same[::-1], *same]:
                if (b == start or a == end) and _switches(rows[min(a, start) : max(b, end)], x) < 3:
                    start, end = min(a, start), max(b, end)
            return start, end, x
    return None


def _switches(rows: list[Row], x: float) -> int:
    """How often the drawing moves from one side to the other."""
    sides = sorted((p.order, p.left < x) for row in rows for p in row if p.order is not None)
    return sum(one[1] != other[1] for one, other in pairwise(sides))


def _drawn_downwards(rows: list[Row]) -> bool:
    orders = [row[0].order for row in rows if row[0].order is not None]
    return orders == sorted(orders)


def _bands(rows: list[Row], x: float, rules: Rules) -> Iterator[tuple[int, int]]:
    start = 0
    for at, row in enumerate(rows):
        crossed = any(phrase.left < x < phrase.right for phrase in row)
        upper, lower = rows[at - 1][0], row[0]
        apart = upper.baseline - lower.baseline > 3.5 * max(upper.size, lower.size)
        if crossed or (at and (apart or rules.level(lower.baseline, upper.baseline, x - 2))):
            if at - start > 1:
                yield start, at
            start = at + crossed
    if len(rows) - start > 1:
        yield start, len(rows)


def _are_columns(rows: list[Row], x: float) -> bool:
    """Otherwise the two sides belong together line by line, as in a table or a form."""
    left: list[Phrase] = []
    right: list[Phrase] = []
    count = level = 0
    for row in rows:
        drawn = [phrase for phrase in row if phrase.order is not None]
        before, after = [p for p in drawn if p.left < x], [p for p in drawn if p.left >= x]
        left += before[-1:]
        right += after[:1]
        count += len(drawn)
        if before and after:
            level += abs(before[-1].baseline - after[0].baseline) < 0.25 * after[0].size
    fewer = min(len(left), len(right))
    if fewer < 2:
        return False
    narrow, wide = sorted(median(phrase.ems for phrase in side) for side in (left, right))
    switches = _switches(rows, x)
    if switches <= 1 + fewer // 6:  # One side was drawn, and then the other.
        if narrow >= 8 and not (_are_figures(left) or _are_figures(right)):
            return True
        substantial = wide >= 14 or narrow >= 5 or count > 3 * len(rows)
        return level < 0.7 * fewer and fewer > 2 and substantial
    by_line = switches >= 1.5 * fewer and fewer > 2 and count < 3.2 * len(rows)
    prose = narrow >= 12 and narrow > 0.75 * wide and _fills(left) and _fills(right)
    edge = median(phrase.right for phrase in left) - median(phrase.left for phrase in left)
    margin = min(phrase.left for row in rows for phrase in row)
    return by_line and prose and median(p.left for p in left) - margin < edge / 4


def _are_figures(side: list[Phrase]) -> bool:
    return sum(bool(FIGURE.fullmatch(phrase.text)) for phrase in side) > len(side) / 2


def _fills(side: list[Phrase]) -> bool:
    """Running text reaches its margin on most lines."""
    widest = max(phrase.ems for phrase in side)
    return sum(phrase.ems > 0.75 * widest for phrase in side) >= 0.7 * len(side)
