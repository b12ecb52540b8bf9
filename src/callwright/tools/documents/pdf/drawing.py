"""What a PDF page draws besides text: lines, filled shapes and pictures."""

import ctypes
from dataclasses import dataclass, field
from typing import Any, NamedTuple

_MAX_OBJECTS = 50_000  # A map or a plan has more, and they say nothing about its text.
_THIN = 3  # points


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.top - self.bottom)

    def holds(self, other: "Box") -> bool:
        """Whether the other's middle is inside."""
        return (
            self.left <= (other.left + other.right) / 2 <= self.right
            and self.bottom <= (other.bottom + other.top) / 2 <= self.top
        )

    def turned(self, quarters: int) -> "Box":
        """As seen by someone whose head is turned this far anticlockwise."""
        left, bottom, right, top = self
        for _ in range(quarters % 4):
            left, bottom, right, top = bottom, -right, top, -left
        return Box(left, bottom, right, top)


class Shape(NamedTuple):
    box: Box
    order: int
    grey: float | None  # None for a picture


@dataclass
class Drawing:
    lines: list[Box] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    text_order: dict[bytes, int] = field(default_factory=dict)  # by the text object's address
    layered: set[bytes] = field(default_factory=set)  # text on a layer that may be switched off
    count: int = 0

    @property
    def pictures(self) -> list[Box]:
        return [shape.box for shape in self.shapes if shape.grey is None]


def fill(raw: Any, item: Any) -> tuple[float, int]:
    """An object's lightness and opacity, from 0 to 255."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha)
    return 0.3 * red.value + 0.59 * green.value + 0.11 * blue.value, alpha.value


def drawing(pdfium: Any, page: Any) -> Drawing:
    raw, found = pdfium.raw, Drawing()
    edges = [ctypes.c_float() for _ in range(4)]
    filled, stroked = ctypes.c_int(), ctypes.c_int()

    def visit(item: Any, matrix: Any, layered: bool) -> None:
        found.count += 1
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.text_order[bytes(item)] = found.count
            if layered or _is_layered(raw, item):
                found.layered.add(bytes(item))
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            own = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, own)
            inner = pdfium.PdfMatrix.from_raw(own)
            inner = inner.multiply(matrix) if matrix else inner
            for at in range(raw.FPDFFormObj_CountObjects(item)):
                visit(raw.FPDFFormObj_GetObject(item, at), inner, layered or _is_layered(raw, item))
        elif found.count < _MAX_OBJECTS and raw.FPDFPageObj_GetBounds(item, *edges):
            bounds = [edge.value for edge in edges]
            box = Box(*(matrix.on_rect(*bounds) if matrix else bounds))
            short, long = sorted((box.right - box.left, box.top - box.bottom))
            if short <= _THIN:
                # Word shades a cell in pale strips, which part nothing.
                raw.FPDFPath_GetDrawMode(item, filled, stroked)
                if long > _THIN and (short < 1.6 or stroked.value or fill(raw, item)[0] < 160):
                    found.lines.append(box)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                found.shapes.append(Shape(box, found.count, None))
            elif raw.FPDFPath_GetDrawMode(item, filled, stroked):
                if filled.value:
                    found.shapes.append(Shape(box, found.count, fill(raw, item)[0]))
                if stroked.value and raw.FPDFPath_CountSegments(item) in (4, 5):
                    left, bottom, right, top = box
                    found.lines += [Box(left, y, right, y) for y in (bottom + 0.5, top - 0.5)]
                    found.lines += [Box(x, bottom, x, top) for x in (left + 0.5, right - 0.5)]

    handle = page.raw
    for at in range(raw.FPDFPage_CountObjects(handle)):
        visit(raw.FPDFPage_GetObject(handle, at), None, False)
    return found


def _is_layered(raw: Any, item: Any) -> bool:
    for at in range(raw.FPDFPageObj_CountMarks(item)):
        name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(item, at), name, 6, length)
        if name[:2] == [ord("O"), ord("C")]:
            return True
    return False
