"""The words of a PDF page, each with its place and its ink."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, repeat
from typing import Any, NamedTuple

from callwright.tools.documents import symbols
from callwright.tools.documents.pdf.drawing import Box, fill

UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
# Radicals that stand in for the characters they look like, and ligatures. Search misses both.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")
# PDFium gives \x02 for a hyphen at a line's end. A blank to fill in is a word of its own.
_WORD = re.compile(r"[^\s\x02_]+\x02?|_+|\x02")
_UNUSUAL = re.compile(f"{UNREADABLE.pattern}|{_LOOKALIKES.pattern}|[\ud800-\udfff]")


class Ink(NamedTuple):
    """What the characters of one text object share."""

    address: bytes
    size: float
    quarters: int | None  # the turn of its baseline; None if it is slanted
    baseline: float  # as seen with that turn
    grey: float
    invisible: bool


class Word(NamedTuple):
    text: str
    box: Box
    ink: Ink
    spaced: bool  # from the word before it


class TextLayer:
    """Each call into PDFium counts, so it is asked only about a word's two ends."""

    def __init__(self, pdfium: Any, layer: Any) -> None:
        self._layer = layer  # Its handle is freed with it.
        self._raw, self._handle = pdfium.raw, layer.raw
        self._rect, self._matrix = self._raw.FS_RECTF(), self._raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        # PDFium's ready-made text leaves characters out, so its positions would not match.
        codes = map(self._raw.FPDFText_GetUnicode, repeat(layer.raw), range(layer.count_chars()))
        self.characters = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])

    def words(self) -> list[Word]:
        found: list[Word] = []
        inks: dict[bytes, Ink] = {}
        characters, unusual = self.characters, _UNUSUAL.search(self.characters)
        for start, end, address in self._stretches():
            box = self._box(start, end)
            ink = inks.get(address) or inks.setdefault(address, self._ink(start, address, box))
            spans = [(start, end, box)]
            if ink.quarters == 0 and box.right - box.left > (end - start + 0.5) * ink.size * 1.2:
                # Letter spacing can carry the characters of one string into different cells.
                spans = [(at, at + 1, self._box(at, at + 1)) for at in range(start, end)]
            for first, last, place in spans:
                text = characters[first:last]
                if unusual and _UNUSUAL.search(text):
                    text = self._readable(text, first)
                elif len(text) == 1 and text < "\u0100" and "dings" in (font := self._font(first)):
                    text = symbols.shown(text, font)
                if text:
                    found.append(Word(text, place, ink, characters[first - 1 : first].isspace()))
        return found

    def _stretches(self) -> Iterator[tuple[int, int, bytes]]:
        """Words, cut where one text object ends and another begins."""
        owner, handle = self._raw.FPDFText_GetTextObject, self._handle
        for match in _WORD.finditer(self.characters):
            start, end = match.span()
            address = bytes(owner(handle, start))
            if end - start == 1 or address == bytes(owner(handle, end - 1)):
                yield start, end, address
                continue
            for address, same in groupby(range(start, end), lambda at: bytes(owner(handle, at))):
                indexes = list(same)
                yield indexes[0], indexes[-1] + 1, address

    def _box(self, start: int, end: int) -> Box:
        measure, rect = self._raw.FPDFText_GetLooseCharBox, self._rect
        measure(self._handle, start, rect)
        left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top
        if end - start == 1:
            return Box(left, bottom, right, top)
        measure(self._handle, end - 1, rect)
        return Box(
            min(left, rect.left),
            min(bottom, rect.bottom),
            max(right, rect.right),
            max(top, rect.top),
        )

    def _ink(self, at: int, address: bytes, box: Box) -> Ink:
        raw, handle, matrix = self._raw, self._handle, self._matrix
        item = raw.FPDFText_GetTextObject(handle, at)
        raw.FPDFText_GetMatrix(handle, at, matrix)
        raw.FPDFText_GetCharOrigin(handle, at, self._x, self._y)
        nominal = raw.FPDFText_GetFontSize(handle, at)
        turn = math.atan2(matrix.b, matrix.a) / (math.pi / 2) + (2 if nominal < 0 else 0)
        quarters = round(turn) % 4 if abs(turn - round(turn)) < 0.1 else None
        size = abs(nominal) * math.hypot(matrix.c, matrix.d)
        height = box.right - box.left if quarters in (1, 3) else box.top - box.bottom
        if size < 3 and height > 2 * size:  # A font may have a scale of its own.
            size = height * 1.2
        x, y = self._x.value, self._y.value
        mode = raw.FPDFTextObj_GetTextRenderMode(item)
        grey, alpha = fill(raw, item)
        invisible = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or (mode == 0 and alpha < 3)
        baseline = (y, -x, -y, x)[quarters or 0]
        return Ink(address, max(size, 0.1), quarters, baseline, grey, invisible)

    def _font(self, at: int) -> str:
        name = ctypes.create_string_buffer(128)
        self._raw.FPDFText_GetFontInfo(self._handle, at, name, len(name), None)
        return name.value.decode("latin-1")

    def _readable(self, text: str, at: int) -> str:
        if re.search("[\uf020-\uf0ff]", text):
            text = symbols.shown(text, self._font(at), private_only=True)
        # Rare characters come as two halves.
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        text = _LOOKALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        return UNREADABLE.sub("", text.replace("\x02", "-"))
