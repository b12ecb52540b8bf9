"""Word documents as Markdown."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from callwright.tools.documents import marks
from callwright.tools.documents.office.opening import opening
from callwright.tools.documents.office.package import Part, R, attribute, main_part
from callwright.tools.documents.word.fields import Fields
from callwright.tools.documents.word.styles import W, is_on
from callwright.tools.documents.word.text import PAGE_BREAK, Place, WordText

SUFFIXES = (".docx", ".docm", ".dotx", ".dotm")


def read(data: bytes, name: str) -> list[str]:
    """Pages end where Word last laid them out, and at page breaks."""
    with opening(data, name, ".docx"):
        main = main_part(data, "word/document.xml", "document")
        reader = WordText(main)
        body = reader.inside(main.xml, Place(main, Fields(), on_white=_is_plain_paper(main)))
        margins = [*_headers(main, reader), *_notes(main, reader)]
        comments = list(_comments(main, reader))
    pages = [page.strip() for page in body.split(PAGE_BREAK) if page.strip()] or [""]
    for title, texts in (("Headers, footers and notes", margins), ("Comments", comments)):
        if text := "\n".join(filter(None, dict.fromkeys(texts))):
            pages[-1] = f"{pages[-1]}\n\n[{title}]\n{text}".lstrip()
    return pages


def _is_plain_paper(main: Part) -> bool:
    """Whether white text is sure to have nothing behind it but its own shading."""
    if attribute(main.xml.find(f"{W}background"), f"{W}color").upper() not in ("", "FFFFFF"):
        return False
    return not any(
        shape.get("behindDoc") in ("1", "true") or "z-index:-" in shape.get("style", "")
        for part in (main, *main.related("header"))
        for drawing in (*part.xml.iter(f"{W}drawing"), *part.xml.iter(f"{W}pict"))
        for shape in drawing
    )


def _aside(reader: WordText, element: Element, part: Part) -> str:
    return reader.inside(element, Place(part, Fields())).replace(PAGE_BREAK, "").strip()


def _headers(main: Part, reader: WordText) -> Iterator[str]:
    """A header for first or even pages stays in the file when it is switched off."""
    sections = list(main.xml.iter(f"{W}sectPr"))
    off = {
        "first": not any(is_on(section, "titlePg") for section in sections),
        "even": not is_on(main.related_xml("settings"), "evenAndOddHeaders"),
    }
    shown = {
        main.linked(link.get(f"{R}id"))
        for section in sections
        for link in section
        if not off.get(link.get(f"{W}type", ""))
    }
    texts = {part: _aside(reader, part.xml, part) for part in main.related("header", "footer")}
    seen = {text for part, text in texts.items() if part in shown}
    return (text if text in seen else marks.hidden(text) for text in texts.values())


def _notes(main: Part, reader: WordText) -> Iterator[str]:
    for kind, cited in reader.notes.items():
        for part in main.related(f"{kind}s"):
            texts = {note.get(f"{W}id", ""): _aside(reader, note, part) for note in part.xml}
            yield from (f"[^{label}]: {texts.pop(key, '')}" for key, label in cited.items())
            yield from map(marks.hidden, texts.values())


def _comments(main: Part, reader: WordText) -> Iterator[str]:
    for part in main.related("comments"):
        for comment in part.xml:
            if text := _aside(reader, comment, part):
                author = comment.get(f"{W}author") or "Unknown"
                yield f"[comment {comment.get(f'{W}id')}] {author}: {text}"
