"""What lies on top of a PDF page: form fields, typed notes and comments."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from callwright.tools.documents import marks, symbols
from callwright.tools.documents.pdf.drawing import Box
from callwright.tools.documents.pdf.words import UNREADABLE


class Annotation(NamedTuple):
    text: str
    box: Box | None  # None for a comment, which opens beside the page


def annotations(raw: Any, page: Any, form: Any) -> Iterator[Annotation]:
    for at in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        item = raw.FPDFPage_GetAnnot(page.raw, at)
        try:
            text, on_page = _content(raw, item, form)
            rect = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(item, rect)
            flags = raw.FPDFAnnot_GetFlags(item)
        finally:
            raw.FPDFPage_CloseAnnot(item)
        (left, right), (bottom, top) = (
            sorted((rect.left, rect.right)),
            sorted((rect.bottom, rect.top)),
        )
        if flags & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
            text = marks.hidden(text)
        if text:
            yield Annotation(text, Box(left, bottom, right, top) if on_page else None)


def _string(raw: Any, get: Callable[..., int], *arguments: object) -> str:
    size = get(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size + 2)
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return UNREADABLE.sub("", " ".join(buffer.raw[:size].decode("utf-16-le", "replace").split()))


def _content(raw: Any, item: Any, form: Any) -> tuple[str, bool]:
    def entry(key: bytes) -> str:
        return _string(raw, raw.FPDFAnnot_GetStringValue, item, key).strip()

    kind = raw.FPDFAnnot_GetSubtype(item)
    if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        return "", False
    if kind == raw.FPDF_ANNOT_WIDGET:
        value = _field(raw, item, form.raw) if form else None
        return entry(b"V") if value is None else value, True
    text = entry(b"Contents")
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return text, True
    if kind == raw.FPDF_ANNOT_STAMP:
        return marks.mark("stamp", text or entry(b"Name")), True
    return text and f"{entry(b'T') or 'Unknown'}: {text}", False


def _field(raw: Any, item: Any, form: Any) -> str | None:
    kind = raw.FPDFAnnot_GetFormFieldType(form, item)
    if kind < 0:
        return None
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return symbols.box(raw.FPDFAnnot_IsChecked(form, item))
    if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return ""
    if kind == raw.FPDF_FORMFIELD_SIGNATURE:
        return marks.mark("signature") if raw.FPDFAnnot_HasKey(item, b"V") else ""
    # A list stores a code, and shows that code's label.
    chosen = [
        _string(raw, raw.FPDFAnnot_GetOptionLabel, form, item, at)
        for at in range(raw.FPDFAnnot_GetOptionCount(form, item))
        if raw.FPDFAnnot_IsOptionSelected(form, item, at)
    ]
    value = (", ".join(chosen) or _string(raw, raw.FPDFAnnot_GetFormFieldValue, form, item)).strip()
    secret = raw.FPDFAnnot_GetFormFieldFlags(form, item) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    return "*" * len(value) if secret else value
