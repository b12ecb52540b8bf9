"""A PDF's text layer, with OCR for the pages that have none worth reading."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from callwright.errors import MissingExtra, ToolError
from callwright.extras import library
from callwright.tools.documents import images
from callwright.tools.documents.limits import MAX_PAGES, check_length, page_numbers
from callwright.tools.documents.pdf.page import PICTURE, page_text

_PDFIUM = threading.Lock()  # PDFium crashes if two threads are in it, even on different files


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
            with _PDFIUM, closing(document[number - 1]) as page:
                texts[number], scanned = page_text(pdfium, page, document.formenv)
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


def _picture(document: Any, number: int) -> Any:
    with closing(document[number - 1]) as page:
        short, long = sorted(page.get_size())
        scale = min(images.SHORT_SIDE / short, 20_000 / long)
        with closing(page.render(scale=scale)) as bitmap:
            return bitmap.to_pil().convert("RGB")


def _merged(layer: str, seen: str) -> str:
    """What OCR saw, and any line of the exact text layer that it missed or misread."""
    squeezed = _letters(seen)
    missed = [line for line in layer.splitlines() if _letters(line) not in squeezed]
    return "\n".join([seen or PICTURE, *missed]).strip()


def _letters(text: str) -> str:
    return "".join(text.replace("|", "").split())
