"""A PDF's text layer, with OCR for the pages that have none worth reading."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from callwright.errors import MissingExtra, ToolError
from callwright.extras import library
from callwright.tools.documents import images
from callwright.tools.documents.limits import MAX_PAGES, check_length, page_numbers

_PDFIUM = threading.Lock()  # PDFium crashes if two threads are in it, even on different files
_STAMP_LENGTH = 100  # a scanner app's watermark or a page number is shorter than this
_UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
# Radicals that stand in for the characters they look like, and ligatures. Search misses both.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")


def read(
    data: bytes, name: str, pages: str, progress: Callable[[str], object] | None
) -> tuple[dict[int, str], int]:
    """The text of the pages in the range, by number, and how many pages there are."""
    pdfium = library("pypdfium2", "toolkit", "Reading PDF files")
    with _opened(pdfium, data, name) as document:
        with _PDFIUM:
            total = len(document)
        numbers = page_numbers(pages, total, name)
        if len(numbers) > MAX_PAGES:
            refusal = ToolError(f"{name} has {total} pages. Read at most {MAX_PAGES} at a time.")
            raise refusal.coded("file_too_many_pages", limit=str(MAX_PAGES))
        texts, scans, length = {}, [], 0
        for number in numbers:
            with _PDFIUM:
                texts[number], scanned = _text_layer(pdfium, document, number)
            if scanned:
                scans.append(number)
            length += len(texts[number])
            check_length(length, name)
        images.check_pages(len(scans), name)
        for number in scans:
            try:
                images.require_ocr(f"Reading the scanned pages of {name}")
            except MissingExtra as missing:
                if len(scans) == len(texts):
                    raise
                # A picture on the cover should not make the other pages unreadable.
                texts[number] = f"{texts[number]}\n[Not read: {missing}]".strip()
                continue
            if progress:
                progress(f"Reading page {number} of {total} with OCR")
            with _PDFIUM:
                picture = _picture(document, number)
            texts[number] = _merged(texts[number], images.recognize(picture))
    return texts, total


@contextmanager
def _opened(pdfium: Any, data: bytes, name: str) -> Iterator[Any]:
    document = None
    try:
        with _PDFIUM:
            document = pdfium.PdfDocument(data)
            document.init_forms()
        yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ToolError(
                f"{name} is encrypted. Open it with its password and save a copy without one."
            ).coded("file_encrypted") from None
        if b"%PDF-" in data[:1024]:
            cause = "is damaged or cut short. Download or export it again."
        else:
            cause = "is not a PDF, whatever its name says. Download or export it again."
        raise ToolError(f"{name} {cause}").coded("file_damaged") from None
    finally:
        if document is not None:
            with _PDFIUM:
                document.close()


def _text_layer(pdfium: Any, document: Any, number: int) -> tuple[str, bool]:
    """A page's own text, and whether the page needs OCR."""
    if document.formenv:
        with closing(document[number - 1]) as page:
            # What was typed into a form then counts as the page's text.
            pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
    with closing(document[number - 1]) as page:
        text = _characters(pdfium, page.get_textpage())
        text = _LOOKALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        readable = _UNREADABLE.sub("", text.replace("\x02", "-")).strip()
        if len(_UNREADABLE.findall(text)) > len(text) / 4:  # a font that maps to no characters
            return "", True
        if len(readable) >= _STAMP_LENGTH:
            return readable, False
        drawn = list(page.get_objects(max_depth=1))
        pictures = (pdfium.raw.FPDF_PAGEOBJ_IMAGE, pdfium.raw.FPDF_PAGEOBJ_FORM)
        bounds = [item.get_bounds() for item in drawn if item.type in pictures]
        covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
        if not readable:
            return "", bool(drawn)
        return readable, covered > page.get_width() * page.get_height() / 5


def _characters(pdfium: Any, layer: Any) -> str:
    # PDFium takes a table of one-digit cells for vertical text. Its ready-made extractions then
    # give each cell a line, or run them together into one number.
    count = layer.count_chars()
    codes = (pdfium.raw.FPDFText_GetUnicode(layer.raw, index) for index in range(count))
    text = "".join(chr(min(code, 0x10FFFF)) for code in codes)

    def separator(line_break: re.Match[str]) -> str:
        _, bottom, right, top = layer.get_charbox(line_break.start() - 1, loose=True)
        left, next_bottom, _, next_top = layer.get_charbox(line_break.end(), loose=True)
        return " " if left >= right and bottom < (next_bottom + next_top) / 2 < top else "\n"

    text = re.sub(r"(?<=.)\r\n(?=.)", separator, text).replace("\r\n", "\n")
    # Rare characters come as two halves.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _picture(document: Any, number: int) -> Any:
    with closing(document[number - 1]) as page:
        short, long = sorted(page.get_size())
        scale = min(images.SHORT_SIDE / short, 20_000 / long)
        with closing(page.render(scale=scale)) as bitmap:
            return bitmap.to_pil().convert("RGB")


def _merged(layer: str, seen: str) -> str:
    """What OCR saw, and any line of the exact text layer that it missed or misread."""
    squeezed = "".join(seen.split())
    missed = [line for line in layer.splitlines() if "".join(line.split()) not in squeezed]
    return "\n".join([seen, *missed]).strip()
