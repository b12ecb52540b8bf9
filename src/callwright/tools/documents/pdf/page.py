"""One PDF page as the text that a viewer shows."""

import re
from collections import defaultdict
from statistics import median
from typing import Any

from callwright.tools.documents import marks
from callwright.tools.documents.pdf.annotations import Annotation, annotations
from callwright.tools.documents.pdf.drawing import Box, Drawing, drawing
from callwright.tools.documents.pdf.hidden import is_scan_with_text, parted
from callwright.tools.documents.pdf.layout import arranged
from callwright.tools.documents.pdf.phrases import Phrase, Rules, phrases
from callwright.tools.documents.pdf.words import UNREADABLE, TextLayer, Word

_STAMP_LENGTH = 100  # a scanner app's watermark or a page number is shorter than this
_SMALLEST_PICTURE = 8  # points
PICTURE = marks.mark("picture")


def page_text(pdfium: Any, page: Any, form: Any) -> tuple[str, bool]:
    """The page's own text, and whether it needs OCR."""
    layer = TextLayer(pdfium, page.get_textpage())
    words, drawn = layer.words(), drawing(pdfium, page)
    if len(UNREADABLE.findall(layer.characters)) > len(layer.characters) / 4 and (
        sum(len(word.text) for word in words) < len("".join(layer.characters.split())) * 0.75
    ):  # a font that maps to no characters
        words = []
    seen, unseen = parted(page, words, drawn)
    notes = list(annotations(pdfium.raw, page, form))
    length = sum(len(each.text) + 1 for each in seen) + sum(len(n.text) for n in notes if n.box)
    area = page.get_width() * page.get_height()
    pictured = sum(box.area for box in drawn.pictures) > area / 5
    textless = not seen and drawn.count > (len(drawn.text_order) if words else 0)
    scanned = textless or (length < _STAMP_LENGTH and pictured)
    pictures = [] if scanned or is_scan_with_text(words, drawn) else drawn.pictures
    lines = _lines(seen, drawn, notes, pictures, page.get_rotation() // 90)
    lines.append(marks.hidden(_as_drawn(unseen)))
    if comments := [note.text for note in notes if note.box is None]:
        lines += ["\n[Comments]", *comments]
    text = "\n".join(filter(None, lines)).strip()
    # One picture is often stored as many strips.
    return re.sub(r"\[picture\](\s\[picture\])+", PICTURE, text), scanned


def _as_drawn(words: list[Word]) -> str:
    return "".join(" " * word.spaced + word.text for word in words).strip()


def _lines(
    words: list[Word], drawn: Drawing, notes: list[Annotation], pictures: list[Box], turn: int
) -> list[str]:
    by_turn = defaultdict(list)
    for word in words:
        by_turn[word.ink.quarters].append(word)
    slanted = by_turn.pop(None, [])
    turns = {at: some for at, some in by_turn.items() if at is not None}
    turn = max(turns, key=lambda at: len(turns[at]), default=turn)
    main = turns.pop(turn, [])
    rules = Rules(line.turned(turn) for line in drawn.lines)
    fields = [(note.text, note.box.turned(turn)) for note in notes if note.box]
    found = phrases(main, turn, rules, [box for _, box in fields])
    if _runs_downwards(main, turn):
        return [_as_drawn(words), *(text for text, _ in fields), PICTURE * bool(pictures)]
    size = median(phrase.size for phrase in found) if found else 10
    left = min((phrase.left for phrase in found), default=0)
    right = max((phrase.right for phrase in found), default=0)
    laid = [_laid_on(text, box, size, found) for text, box in fields]
    for box in (picture.turned(turn) for picture in pictures):
        if min(box.right - box.left, box.top - box.bottom) >= _SMALLEST_PICTURE:
            if box.top - box.bottom < 3 * size:
                laid.append(_laid_on(PICTURE, box, size, found))
            else:
                laid.append(
                    Phrase(PICTURE, box.left, box.left + 1, box.top - size, size, None, True)
                )
    aside = []
    for other, some in turns.items():
        margin = []
        for phrase in phrases(some, other, Rules(()), []):
            box = Box(phrase.left, phrase.baseline, phrase.right, phrase.baseline + phrase.size)
            box = box.turned(turn - other)
            if left <= box.left <= right and phrase.ems < 15:  # such as a narrow column's heading
                laid.append(Phrase(phrase.text, box.left, box.right, box.bottom, size, None))
            else:
                margin.append(phrase)
        aside += arranged(margin, Rules(()))
    return [*arranged(found + laid, rules), *aside, _as_drawn(slanted)]


def _runs_downwards(words: list[Word], turn: int) -> bool:
    """Chinese and Japanese can be set in upright characters, one below the other."""
    tall = sum(
        len(text)
        for text, (left, bottom, right, top), ink, _ in words
        if not turn and top - bottom > 2 * ink.size > right - left
    )
    return tall > sum(len(word.text) for word in words) / 2


def _laid_on(text: str, box: Box, size: float, found: list[Phrase]) -> Phrase:
    """On the line of the nearest label beside the box."""
    beside = (
        phrase
        for phrase in found
        if box.bottom - 2 < phrase.baseline + 0.3 * phrase.size < box.top + 2
        and (phrase.left < box.left or phrase.left > box.right - 2)
    )

    def distance(phrase: Phrase) -> float:
        return max(box.left - phrase.right, phrase.left - box.right + size, 0)

    label = min(beside, key=distance, default=None)
    baseline = label.baseline if label else max(box.top - 1.3 * size, box.bottom)
    return Phrase(text, box.left, box.right, baseline, size, None)
