"""Words joined into phrases: a line of one column, or of one table cell."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from callwright.tools.documents import marks
from callwright.tools.documents.pdf.drawing import Box
from callwright.tools.documents.pdf.words import Ink, Word

FIGURE = re.compile(r"[-−+($€£¥￥]*\d[\d.,]*[%)]?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CENTS = re.compile(r"\d[.,]\d\d$")
_DATE = re.compile(r"(\d\d?[./-]\d\d?[./-]\d{4}|\d{4}[./-]\d\d[./-]\d\d)$")
_NOTE = re.compile(r"\d{1,3}(,\d{1,3})*")
# What a raised figure is a power of: ten, a digit, a variable or a unit.
_BASE = re.compile(r"(?<![\d.,])(10|\d)$|(?<![A-Za-z])([A-Za-zα-ω]|[cdkm]m|mc|ft|sin|cos|tan)$")


@dataclass(slots=True)
class Phrase:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    order: int | None  # its turn in the drawing of the page; None if it was laid on top
    alone: bool = False  # on a line of its own

    @property
    def ems(self) -> float:
        return (self.right - self.left) / self.size


class Rules:
    """The straight lines of a page."""

    def __init__(self, lines: Iterable[Box]) -> None:
        self._level: list[tuple[float, float, float]] = []
        self._upright: list[tuple[float, float, float]] = []
        for left, bottom, right, top in lines:
            if right - left > top - bottom:
                self._level.append(((bottom + top) / 2, left, right))
            else:
                self._upright.append(((left + right) / 2, bottom, top))
        self._level.sort()
        self._upright.sort()

    def level(self, low: float, high: float, x: float) -> bool:
        return bool(self._level) and _crosses(self._level, low, high, x)

    def upright(self, left: float, right: float, y: float) -> bool:
        return bool(self._upright) and _crosses(self._upright, left, right, y)

    def strikes(self, left: float, right: float, ink: Ink) -> list[tuple[float, float]]:
        """The lines through the middle of a phrase. A chart's grid runs on past its ends."""
        low, high = ink.baseline + 0.18 * ink.size, ink.baseline + 0.45 * ink.size
        lines = self._level[bisect_left(self._level, (low,)) : bisect_right(self._level, (high,))]
        return [(a, b) for _, a, b in lines if left - ink.size < a and b < right + ink.size]


def _crosses(lines: list[tuple[float, float, float]], low: float, high: float, at: float) -> bool:
    between = lines[bisect_left(lines, (low,)) : bisect_right(lines, (high,))]
    return any(start <= at <= end for _, start, end in between)


def phrases(words: Sequence[Word], quarters: int, rules: Rules, fields: list[Box]) -> list[Phrase]:
    """Of words that all run the same way, in the order of their drawing."""
    if quarters:
        words = [word._replace(box=word.box.turned(quarters)) for word in words]
    groups: list[list[Word]] = []
    for word in words:
        if groups and _follows(groups[-1][-1], word, rules, fields):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_phrase(group, order, rules) for order, group in enumerate(_cut_at_columns(groups))]


def _cut_at_columns(groups: list[list[Word]]) -> Iterator[list[Word]]:
    """A full cell nearly touches the next, which starts where those above and below it do."""
    heights = defaultdict(list)  # by where a cell and the next one start
    for one, other in pairwise(groups):
        if abs(one[0].ink.baseline - other[0].ink.baseline) < 1:
            heights[round(one[0].box.left), round(other[0].box.left)].append(one[0].ink.baseline)
    columns = {edges: sorted(ys) for edges, ys in heights.items() if len(ys) > 1}
    for group in groups:
        start = 0
        for at, word in enumerate(group[1:] if columns else (), 1):
            if ys := columns.get((round(group[start].box.left), round(word.box.left))):
                y, reach = word.ink.baseline, 8 * word.ink.size
                if bisect_right(ys, y + reach) - bisect_left(ys, y - reach) > 1:
                    yield group[start:at]
                    start = at
        yield group[start:]


def _follows(before: Word, word: Word, rules: Rules, fields: list[Box]) -> bool:
    same = before.ink is word.ink
    size = word.ink.size if same else max(before.ink.size, word.ink.size)
    if not same and abs(word.ink.baseline - before.ink.baseline) > 0.6 * size:
        return False
    gap = word.box.left - before.box.right
    if gap < -0.7 * size:
        backwards = _RIGHT_TO_LEFT.search(before.text + word.text)
        return bool(backwards) and before.box.left - word.box.right < size
    if not same and gap < 0.02 * size and _are_two_figures(before, word):
        return False  # A cell's text reaches the next figure, or runs on under it.
    if gap > 0.65 * size:
        figures = FIGURE.fullmatch(before.text) and FIGURE.fullmatch(word.text)
        if figures or gap > (1.5 if same else 0.9) * size:
            return False
    middle = word.ink.baseline + 0.3 * size
    may_part = gap > 0.1 * size or (not same and before.text[-1].isdigit())
    edges = sorted((before.box.right, word.box.left))
    if may_part and rules.upright(edges[0] - 0.5, edges[1] + 0.5, middle):
        return False
    between = (box for box in fields if box.bottom < middle < box.top)
    return not fields or not any(
        before.box.left < (box.left + box.right) / 2 < word.box.left for box in between
    )


def _are_two_figures(before: Word, word: Word) -> bool:
    """Of separate text objects. One number may come in pieces too, but those fit together."""
    if not before.text[-1].isdigit() or before.ink.size != word.ink.size:
        return False
    gap = (word.box.left - before.box.right) / word.ink.size
    if gap < -0.15 and FIGURE.fullmatch(word.text):
        return True
    if not word.text[0].isdigit():
        return False
    # Single digits are left alone, since some programs place and kern each by itself.
    misfit = abs(gap) > 0.08 and len(before.text) > 1 and len(word.text) > 1
    amounts = _CENTS.search(before.text) and _CENTS.search(word.text)
    return bool(misfit or amounts or _DATE.search(before.text) or _DATE.fullmatch(word.text))


def _phrase(words: list[Word], order: int, rules: Rules) -> Phrase:
    main = words[0].ink
    if main is not words[-1].ink:
        largest = max(word.ink.size for word in words)
        large = (word for word in words if word.ink.size > 0.9 * largest)
        main = max(large, key=lambda word: len(word.text)).ink
    left, right = min(word.box.left for word in words), max(word.box.right for word in words)
    strikes, inset = rules.strikes(left, right, main), 0.3 * main.size
    stretches: list[tuple[int, list[str]]] = []
    before, was_struck = None, False
    for word in words:
        ink, rise = word.ink, 0
        if (
            ink is not main
            and not ink.invisible
            and ink.size < 0.87 * main.size
            and len(word.text) < 12
        ):
            shift = (ink.baseline - main.baseline) / main.size
            rise = 1 if shift > 0.18 else -1 if shift < -0.08 else 0
        struck = (
            bool(strikes)
            and abs(ink.baseline - main.baseline) < 0.5
            and any(a < word.box.left + inset and word.box.right - inset < b for a, b in strikes)
        )
        if not stretches or stretches[-1][0] != rise:
            stretches.append((rise, []))
        if before:
            gap = (word.box.left - before.box.right) / main.size
            # PDFium adds a space or a line break wherever the baseline moves.
            level = before.ink is ink or abs(before.ink.baseline - ink.baseline) < 0.5
            apart = word.spaced or (before.ink is not ink and _are_two_figures(before, word))
            if (apart and level) or gap > (0.3 if level else 0.2):
                stretches[-1][1].append(marks.styled(" ", struck=struck and was_struck))
        stretches[-1][1].append(marks.styled(word.text, struck=True) if struck else word.text)
        before, was_struck = word, struck
    text = ""
    for rise, texts in stretches:
        part = marks.spelt_out("".join(texts))
        text += _script(text, part, rise) if rise else part
    return Phrase(marks.spelt_out(text), left, right, main.baseline, main.size, order)


def _script(before: str, text: str, rise: int) -> str:
    """A raised figure is a footnote's mark, unless it stands where powers do."""
    power = _BASE.search(before[-8:]) or (before.endswith(")") and text in ("2", "3"))
    if rise > 0 and _NOTE.fullmatch(text.strip()) and not power:
        return text.replace(text.strip(), "".join(f"[^{n}]" for n in text.strip().split(",")))
    return marks.styled(text, rise=rise)
