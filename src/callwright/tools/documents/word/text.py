"""The paragraphs, tables and drawings of one part of a Word file."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from callwright.tools.documents import marks, symbols
from callwright.tools.documents.office import graphics
from callwright.tools.documents.office.equations import equation
from callwright.tools.documents.office.numerals import spelt
from callwright.tools.documents.office.package import Part, R, attribute, child, integer, tag
from callwright.tools.documents.word.fields import Fields
from callwright.tools.documents.word.imports import imported
from callwright.tools.documents.word.numbering import Numbering
from callwright.tools.documents.word.styles import Styles, W, find, is_on, is_shaded, setting

PAGE_BREAK = "\f"  # XML cannot hold this character, so no document does
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, text that tracked changes removed, and phonetic guides.
_UNREAD = {"pPr", "rPr", "sdtPr", "tcPr", "sectPr", "del", "moveFrom", "rt"}
_MAX_COLUMNS = 64  # Word's own limit is 63


class Place(NamedTuple):
    """What surrounds an element."""

    part: Part
    fields: Fields
    on_white: bool = False  # certainly
    paragraph_style: str = ""
    table_style: str = ""
    about: str = ""  # the drawing's alternative text


class WordText:
    def __init__(self, main: Part) -> None:
        self._styles = Styles(main.related_xml("styles"))
        self._lists = Numbering(self._styles, main.related_xml("numbering"))
        # Word numbers notes in the order that they are cited, whatever their ids.
        self.notes: dict[str, dict[str, str]] = {"footnote": {}, "endnote": {}}

    def inside(self, element: Element, place: Place) -> str:
        return "".join([self._text(each, place) for each in element])

    def _text(self, element: Element, place: Place) -> str:
        match kind := tag(element):
            case "r":
                return self._run(element, place)
            case "p":
                return self._paragraph(element, place)
            case _ if kind in _UNREAD:
                return ""
            case "tbl":
                return self._table(element, place)
            case "oMath" | "oMathPara":
                return equation(element, lambda run: self._run(run, place))
            case "AlternateContent":
                return graphics.alternative(element, lambda each: self.inside(each, place))
            case "altChunk":
                target = place.part.linked(element.get(f"{R}id"))
                return f"{imported(target.data, target.path)}\n" if target else ""
            case "footnoteReference" | "endnoteReference":
                cited = self.notes[kind.removesuffix("Reference")]
                label = spelt(len(cited) + 1, "lowerRoman" if kind[0] == "e" else "decimal")
                return f"[^{cited.setdefault(element.get(f'{W}id', ''), label)}]"
            case "commentReference":
                return f"[comment {element.get(f'{W}id')}]"
        return self._drawing(element, kind, place)

    def _drawing(self, element: Element, kind: str, place: Place) -> str:
        match kind:
            case "inline" | "anchor":
                properties = child(element, "docPr")
                text = self.inside(element, place._replace(about=graphics.description(properties)))
                return marks.hidden(text) if graphics.is_hidden(properties) else text
            case "pic":
                own = graphics.description(child(element, "nvPicPr", "cNvPr"))
                return marks.mark("picture", place.about or own)
            case "chart" | "relIds":
                return f"\n{graphics.linked_graphic(element, place.part, place.about)}\n"
            case "txbxContent":
                text = self.inside(element, place._replace(on_white=False))
                return text and f"\n{text}"
            case "object" if (program := child(element, "OLEObject")) is not None:
                return graphics.embedded(program.get("ProgID", ""))
            case "shape" | "rect" | "group":
                text = self.inside(element, place._replace(about=element.get("alt", "")))
                unseen = "visibility:hidden" in element.get("style", "").replace(" ", "")
                return marks.hidden(text) if unseen else text
            case "imagedata" if element.get(f"{R}id") or element.get(f"{R}href"):
                return marks.mark("picture", place.about)
            case "contentPart":
                return marks.mark("handwriting")
            case "textpath":  # WordArt, and watermarks
                return element.get("string", "")
            case "t":
                return element.text or ""
        return self.inside(element, place)

    def _run(self, run: Element, place: Place) -> str:
        look = self._styles.look(run.find(f"{W}rPr"), place.paragraph_style, place.table_style)
        unseen = look.hidden or (look.white and place.on_white)
        texts = []
        for element in run:
            kind, text = tag(element), ""
            if kind == "t":
                text = "" if place.fields.in_code else symbols.shown(element.text or "", look.font)
            elif kind == "lastRenderedPageBreak" or element.get(f"{W}type") == "page":
                texts.append(PAGE_BREAK)
            elif kind in _CHARACTERS:
                text = _CHARACTERS[kind]
            elif kind == "sym":
                text = _symbol(element)
            elif kind == "instrText":
                place.fields.code(element.text or "")
            elif kind == "fldChar":
                text = place.fields.step(element)
            elif kind != "rPr":
                other = self._text(element, place)
                texts.append(marks.hidden(other) if look.hidden else other)
            if text:
                text = text.upper() if look.capitals else text
                rise = look.rise or (look.shifted if re.fullmatch(r"-?\d{1,2}", text) else 0)
                if unseen or look.struck or rise:
                    text = marks.styled(text, unseen=unseen, struck=look.struck, rise=rise)
                texts.append(text)
        return "".join(texts)

    def _paragraph(self, paragraph: Element, place: Place) -> str:
        style = setting(paragraph, "pPr/pStyle")
        lineage = self._styles.lineage(style)
        on_white = place.on_white and not any(
            is_shaded(each.find(f"{W}pPr")) for each in (paragraph, *lineage)
        )
        depth, label = self._lists.count(paragraph)  # An empty item takes a number too.
        place = Place(place.part, Fields(), on_white, style, place.table_style)
        inner = marks.spelt_out(self.inside(paragraph, place))
        text = inner.lstrip(PAGE_BREAK)
        if not text.strip():
            return inner
        name = setting(lineage[0], "name").lower() if lineage else ""
        if heading := re.fullmatch(r"heading (\d)|title", name):
            prefix = "#" * int(heading[1] or 1) + (" " if label in ("", "-") else f" {label} ")
        else:
            prefix = "  " * depth + f"{label} " if label else ""
        breaks = inner[: len(inner) - len(text)]
        return breaks + prefix + text.removeprefix("\n").removesuffix("\n") + "\n"

    def _table(self, table: Element, place: Place) -> str:
        style = setting(table, "tblPr/tblStyle")
        shaded = is_shaded(find(table, "tblPr")) or any(
            next(each.iter(f"{W}shd"), None) is not None for each in self._styles.lineage(style)
        )
        place = place._replace(table_style=style, on_white=place.on_white and not shaded)
        lines = []
        above: dict[int, str] = {}
        for row in _wrapped(table, "tr"):
            if find(row, "trPr/del") is not None:
                continue
            cells: list[str | None] = [""] * _columns(row, "trPr/gridBefore")
            breaks = ""
            for cell in _wrapped(row, "tc"):
                on_white = place.on_white and not is_shaded(find(cell, "tcPr"))
                text = self.inside(cell, place._replace(on_white=on_white))
                if PAGE_BREAK in text:
                    breaks, text = PAGE_BREAK, text.replace(PAGE_BREAK, "")
                if is_on(cell, "tcPr/vMerge") and setting(cell, "tcPr/vMerge") != "restart":
                    text = f"{marks.merged(above.get(len(cells), ''))} {marks.hidden(text)}".strip()
                else:
                    above[len(cells)] = text
                cells += [text, *[None] * (_columns(cell, "tcPr/gridSpan") - 1)]
            if cells:
                line = marks.table_row(cells + [""] * _columns(row, "trPr/gridAfter"))
                lines.append(f"{breaks}{marks.hidden(line) if is_on(row, 'trPr/hidden') else line}")
        return "\n" + "\n".join(lines) + "\n\n"


def _wrapped(element: Element, name: str) -> Iterator[Element]:
    """Rows and cells may stand inside content controls."""
    for each in element:
        if tag(each) == name:
            yield each
        elif tag(each) not in _UNREAD:
            yield from _wrapped(each, name)


def _columns(element: Element, path: str) -> int:
    return min(integer(setting(element, path)), _MAX_COLUMNS)


def _symbol(element: Element) -> str:
    code = attribute(element, f"{W}char")
    valid = re.fullmatch("[0-9a-fA-F]{2,4}", code) and int(code, 16) >= 0x20
    text = symbols.shown(chr(int(code, 16)), attribute(element, f"{W}font")) if valid else ""
    return text if text and text.isprintable() else marks.mark("symbol")
