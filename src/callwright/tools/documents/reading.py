"""Choose the reader for a file."""

import io
from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from callwright.errors import ToolError
from callwright.tools.documents import images, pdf, sheets, word
from callwright.tools.documents.limits import check_length, check_size, page_numbers

_SAVE_AS = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".et", ".numbers"), ".xlsx"),
    **dict.fromkeys((".doc", ".odt", ".rtf", ".wps", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".ofd"), ".pdf"),
}


class Document(NamedTuple):
    pages: dict[int, str]  # the ones asked for, by number
    total: int
    # What whoever reads it should know, such as an encoding that was guessed.
    remark: str = ""


def read_pages(data: bytes, name: str) -> list[str]:
    """One text for each page or sheet. The ending of `name` says what kind of file this is."""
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
    if suffix in (".xlsx", ".xlsm"):
        texts = sheets.read(data, name)
    elif suffix == ".docx":
        texts = word.read(data, name)
    elif suffix in images.SUFFIXES:
        texts = images.read(data, name)
    else:
        texts = [_plain_text(data, name)]
    check_length(sum(map(len, texts)), name)
    return Document({n: texts[n - 1] for n in page_numbers(pages, len(texts), name)}, len(texts))


def _plain_text(data: bytes, name: str) -> str:
    refusal = ToolError(
        f"{name} is not UTF-8 text: it has another encoding, such as GBK or UTF-16, or is not "
        "text at all. Save it as UTF-8 (in Excel: Save As, 'CSV UTF-8')."
    ).coded("file_not_text")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise refusal from None
    if "\0" in text:
        raise refusal
    return text
