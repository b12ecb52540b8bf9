"""Excel sheets as CSV, and Word documents as Markdown."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from callwright.errors import CallwrightError, ToolError
from callwright.extras import library
from callwright.tools.documents.limits import check_length, check_size
from callwright.tools.documents.numbering import Numbering, W, setting

_PAGE_BREAK = "\f"  # XML cannot hold this character, so no document does
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MARKS["lastRenderedPageBreak"] = _PAGE_BREAK
# Formatting, text that tracked changes removed, and the second copy of each text box.
_UNREAD = ("pPr", "rPr", "del", "moveFrom", "Fallback", "rt")


@contextmanager
def _opening(data: bytes, name: str, kind: str) -> Iterator[None]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ToolError(
            f"{name} has a password, or is in the Office 97-2003 format. "
            f"Save it as {kind} without a password."
        ).coded("file_locked_or_old", kind=kind)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), name)
        yield
    except CallwrightError:
        raise
    except Exception as error:  # the parsers have no common error for a bad file
        raise ToolError(
            f"{name} is damaged, or is not really {kind}. Open it and save it again as {kind}."
        ).coded("file_damaged") from error


def read_xlsx(data: bytes, name: str) -> list[str]:
    openpyxl = library("openpyxl", "toolkit", "Reading Excel files")

    def load(values: bool) -> Any:
        return closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values))

    pages, length = [], 0
    with _opening(data, name, ".xlsx"), load(True) as values, load(False) as formulas:
        for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True):
            page = io.StringIO()
            page.write(
                f"Sheet: {sheet.title}{'' if sheet.sheet_state == 'visible' else ' (hidden)'}\n"
            )
            writer = csv.writer(page, lineterminator="\n")
            for row in _rows(sheet, twin):
                length += len(row) + sum(map(len, row))
                check_length(length, name)
                while row and not row[-1]:
                    row.pop()
                if row:
                    writer.writerow(row)
            pages.append(page.getvalue().rstrip("\n"))
    return pages


def _rows(sheet: Any, twin: Any) -> Iterator[list[str]]:
    # Many exporters record a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    twin.reset_dimensions()
    formulas = enumerate(twin.iter_rows(values_only=True))
    for number, cells in enumerate(sheet.iter_rows()):
        row = [_shown(cell) for cell in cells]
        # A formula that no spreadsheet program has calculated yet has no value to show.
        blank = [i for i, c in enumerate(cells) if c.value is None and c.data_type == "n"]
        if blank:
            written = next(found for at, found in formulas if at == number)
            for column in blank:
                row[column] = getattr(written[column], "text", written[column]) or ""
        yield row


def _shown(cell: Any) -> str:
    """A cell's value in full, with those parts of its format that carry meaning."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        style = re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        if "%" in style:
            return f"{value * 100:.15g}%"
        text = str(value) if isinstance(value, int) else f"{value:.15g}"
        return text.zfill(len(style)) if set(style) == {"0"} else text
    return str(value)


def read_docx(data: bytes, name: str) -> list[str]:
    """Pages end where Word last laid them out, and at page breaks."""
    docx = library("docx", "toolkit", "Reading Word files")
    with _opening(data, name, ".docx"):
        document = docx.Document(io.BytesIO(data))

        def parts(*kinds: str) -> list[Any]:
            links = document.part.rels.values()
            found = [link for link in links if link.reltype.rpartition("/")[2] in kinds]
            return [docx.oxml.parse_xml(link.target_part.blob) for link in found]

        lists = Numbering(document.styles.element, next(iter(parts("numbering")), None))
        body = _text(document.element.body, lists)
        margins = [
            _text(part, lists).strip()
            for part in parts("header", "footer", "footnotes", "endnotes")
        ]
        comments = "".join(_text(part, lists) for part in parts("comments")).strip()
    pages = [page.strip() for page in body.split(_PAGE_BREAK) if page.strip()] or [""]
    if any(margins):
        notes = "\n".join(filter(None, dict.fromkeys(margins)))
        pages[-1] += f"\n\n[Headers, footers and notes]\n{notes}"
    if comments:
        pages[-1] += f"\n\n[Comments]\n{comments}"
    return pages


def _text(element: Any, lists: Numbering) -> str:
    # python-docx's own `.text` leaves out tracked insertions, form fields and text boxes.
    tag = str(element.tag).rpartition("}")[2]
    if tag == "t":
        return element.text or ""
    if tag in _UNREAD:
        return ""
    if tag in _MARKS:
        return _PAGE_BREAK if element.get(f"{W}type") == "page" else _MARKS[tag]
    if tag in ("footnoteReference", "endnoteReference"):
        return f"[^{element.get(f'{W}id')}]"
    if tag == "commentReference":
        return f"[comment {element.get(f'{W}id')}]"
    prefix = _prefix(element, lists) if tag == "p" else ""  # An empty item takes a number too.
    inner = "".join(_text(child, lists) for child in element)
    if tag == "comment" and inner.strip():
        author = element.get(f"{W}author") or "Unknown"
        return f"[comment {element.get(f'{W}id')}] {author}: {inner.lstrip()}"
    if tag == "p":
        text = inner.lstrip(_PAGE_BREAK)
        before = inner[: len(inner) - len(text)]
        return f"{before}{prefix}{text}\n" if text.strip() else inner
    if tag in ("footnote", "endnote") and inner.strip():
        return f"[^{element.get(f'{W}id')}]: {inner.lstrip()}"
    if tag == "tc":
        span = int(setting(element, "tcPr/gridSpan") or 1)
        cell = inner.strip("\n").replace("\n", "<br>").replace("|", "\\|")
        return f" {cell} |" + " |" * (min(span, 64) - 1)
    if tag == "tr" and inner:
        before = _PAGE_BREAK if _PAGE_BREAK in inner else ""
        return f"{before}|{inner.replace(_PAGE_BREAK, '')}\n"
    return f"\n{inner}\n" if tag == "tbl" else inner


def _prefix(paragraph: Any, lists: Numbering) -> str:
    style = lists.style(paragraph)
    depth, label = lists.count(paragraph)
    if heading := re.fullmatch(r"heading (\d)|title", style):
        return "#" * int(heading[1] or 1) + (" " if label in ("", "-") else f" {label} ")
    return "  " * depth + f"{label} " if label else ""
