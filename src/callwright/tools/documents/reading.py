"""Choose the reader for a file."""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from callwright.errors import ToolError
from callwright.tools.documents import images, plain, sheets
from callwright.tools.documents.limits import check_length, check_size, page_numbers
from callwright.tools.documents.pdf import reading as pdf
from callwright.tools.documents.slides import reading as slides
from callwright.tools.documents.word import reading as word

_SAVE_AS = {
    **dict.fromkeys((".xlsb", ".ods", ".et", ".numbers"), ".xlsx"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".wps", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".pps", ".odp", ".dps"), ".pptx"),
    ".ofd": ".pdf",
}


class Document(NamedTuple):
    pages: dict[int, str]  # the ones asked for, by number
    total: int
    # What whoever reads it should know, such as an encoding that was guessed.
    remark: str = ""


def read_pages(data: bytes, name: str) -> list[str]:
    """One text for each page, sheet or slide. The ending of `name` says what kind of file it is."""
    return list(read_document(data, name).pages.values())


def read_document(
    data: bytes, name: str, pages: str = "", progress: Callable[[str], object] | None = None
) -> Document:
    """The pages in a range such as "1-3,7". `progress` hears of each page that takes OCR."""
    check_size(len(data), name)
    suffix = PurePath(name).suffix.lower()
    if suffix in _SAVE_AS:
        refusal = ToolError(
            f"{name}: {suffix} files cannot be read. Save it as {_SAVE_AS[suffix]}."
        )
        raise refusal.coded("file_format", kind=_SAVE_AS[suffix])
    if suffix == ".pdf":
        return Document(*pdf.read(data, name, pages, progress))
    remark = ""
    if suffix in sheets.SUFFIXES:
        texts, remark = sheets.read(data, name)
    elif suffix in word.SUFFIXES:
        texts = word.read(data, name)
    elif suffix in slides.SUFFIXES:
        texts = slides.read(data, name)
    elif suffix in images.SUFFIXES:
        texts = images.read(data, name)
    else:
        text, remark = plain.decode(data, name)
        texts = [text]
    check_length(sum(map(len, texts)), name)
    chosen = {n: texts[n - 1] for n in page_numbers(pages, len(texts), name)}
    return Document(chosen, len(texts), remark)
