"""Which words of a PDF page a viewer does not show."""

from contextlib import closing
from typing import Any

from callwright.tools.documents.pdf.drawing import Box, Drawing
from callwright.tools.documents.pdf.words import Word

_ALIKE = 10  # shades of grey, out of 255, that the eye does not tell apart in print
_SMALLEST = 1.5  # points
_MAX_COMPARISONS = 200_000  # Past this, drawing the page is quicker.
_MAX_PIXELS = 2000  # along a side


def is_scan_with_text(words: list[Word], drawn: Drawing) -> bool:
    """Whether most of the text is an OCR layer: invisible, over a picture of the same words."""
    pictures = sorted(drawn.pictures, key=lambda box: -box.area)[:100]
    invisible = [word for word in words if word.ink.invisible] if pictures else []
    over = sum(any(box.holds(word.box) for box in pictures) for word in invisible)
    return over > len(words) / 2


def parted(page: Any, words: list[Word], drawn: Drawing) -> tuple[list[Word], list[Word]]:
    """The words that are seen, and the others. The page is drawn only if some are in doubt."""
    paper, scan = Box(*page.get_bbox()), is_scan_with_text(words, drawn)
    crowded = len(drawn.shapes) * len(words) > _MAX_COMPARISONS
    seen: list[Word] = []
    unseen: list[Word] = []
    picture = None
    for word in words:
        ink = word.ink
        if ink.size < _SMALLEST or not paper.holds(word.box):
            hidden = ink.size < _SMALLEST or not _overlap(paper, word.box)
        elif ink.invisible:
            hidden = not scan
        elif crowded or ink.grey > 255 - _ALIKE or _may_be_covered(word, drawn):
            picture = picture or _Picture(page, paper)
            hidden = not picture.shows(word)
        else:
            hidden = False
        (unseen if hidden else seen).append(word)
    return seen, unseen


def _overlap(one: Box, other: Box) -> bool:
    across = one.left < other.right and other.left < one.right
    return across and one.bottom < other.top and other.bottom < one.top


def _may_be_covered(word: Word, drawn: Drawing) -> bool:
    if word.ink.address in drawn.layered:
        return True
    order = drawn.text_order.get(word.ink.address, 0)
    x, y = (word.box.left + word.box.right) / 2, (word.box.bottom + word.box.top) / 2
    for (left, bottom, right, top), turn, grey in drawn.shapes:
        if (
            bottom <= y <= top
            and left <= x <= right
            and (turn > order or (grey is not None and abs(grey - word.ink.grey) < _ALIKE))
        ):
            return True
    return False


class _Picture:
    def __init__(self, page: Any, paper: Box) -> None:
        self._paper, self._scale = paper, min(1.5, _MAX_PIXELS / max(*page.get_size(), 1))
        upright = -page.get_rotation() % 360
        options = {"grayscale": True, "draw_annots": False, "may_draw_forms": False}
        with closing(page.render(self._scale, upright, **options)) as bitmap:
            self._image = bitmap.to_pil().convert("L")

    def shows(self, word: Word) -> bool:
        paper, box, (width, height) = self._paper, word.box, self._image.size
        left, right = (int((x - paper.left) * self._scale) for x in (box.left, box.right))
        top, bottom = (int((paper.top - y) * self._scale) for y in (box.top, box.bottom))
        area = (max(left, 0), max(top, 0), min(right + 1, width), min(bottom + 1, height))
        if area[0] >= area[2] or area[1] >= area[3]:
            return True
        counts = self._image.crop(area).histogram()

        def share(grey: float) -> float:
            near = counts[max(0, round(grey) - _ALIKE) : round(grey) + _ALIKE + 1]
            return float(sum(near) / sum(counts))

        # Letters never fill most of their box, so that much of their colour is the background.
        if any(map(str.isalnum, word.text)):
            commonest = counts.index(max(counts))
            return share(word.ink.grey) < 0.7 and share(commonest) < 0.995
        return share(word.ink.grey) < 1 or word.ink.grey < 128
