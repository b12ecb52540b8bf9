"""Word documents as Markdown."""

import io
import re
from typing import Any

from callwright.extras import library
from callwright.tools.documents.numbering import Numbering, W, setting
from callwright.tools.documents.office import opening

SUFFIXES = (".docx", ".docm", ".dotx", ".dotm")
_PAGE_BREAK = "\f"  # XML cannot hold this character, so no document does
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MARKS["lastRenderedPageBreak"] = _PAGE_BREAK
# Formatting, text that tracked changes removed, and the second copy of each text box.
_UNREAD = ("pPr", "rPr", "del", "moveFrom", "Fallback", "rt")


def read(data: bytes, name: str) -> list[str]:
    """Pages end where Word last laid them out, and at page breaks."""
    docx = library("docx", "toolkit", "Reading Word files")
    with opening(data, name, ".docx"):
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
