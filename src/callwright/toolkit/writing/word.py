"""Markdown to a Word document."""

import io
from typing import Any

from callwright.extras import library
from callwright.markup import Block, Span, with_addresses
from callwright.toolkit.writing.markdown import parse
from callwright.toolkit.writing.pictures import Pictures

_ROOM = 415, 620  # points between the margins


def from_markdown(markdown: str, pictures: Pictures) -> bytes:
    docx = library("docx", "toolkit", "Writing Word files")
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for section in document.sections:
        section.page_width, section.page_height = docx.shared.Mm(210), docx.shared.Mm(297)
    # Inserting before a known paragraph takes constant time; appending searches the document.
    end = document.add_paragraph()
    _add_blocks(document, end, pictures.placed(parse(markdown)), depth=0)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _add_blocks(document: Any, end: Any, blocks: list[Block], depth: int, mark: str = "") -> None:
    from docx.shared import Mm

    if mark and (not blocks or blocks[0]["kind"] in ("table", "picture")):
        blocks = [{"kind": "paragraph", "spans": []}, *blocks]  # to carry the mark
    for block in blocks:
        if block["kind"] == "list":
            for own, item in zip(block["marks"], block["items"], strict=True):
                # Typed numbers, since Word's own would run on from one list into the next.
                _add_blocks(document, end, item, depth + 1, f"{mark}{own or '•'} ")
                mark = ""
        elif block["kind"] == "quote":
            _add_blocks(document, end, block["blocks"], depth + 1, mark)
        elif block["kind"] == "table":
            _add_table(document, end, block)
        elif block["kind"] == "picture":
            _add_picture(end, block)
        else:
            paragraph = end.insert_paragraph_before(mark)
            if depth:
                paragraph.paragraph_format.left_indent = Mm(7 * depth)
            if block["kind"] == "heading":
                paragraph.style = f"Heading {block['level']}"
            plain = {"text": block.get("text", "─" * 20), "styles": ["code"], "link": None}
            _add_spans(paragraph, block.get("spans", [plain]))
        mark = ""


def _add_picture(end: Any, block: Block) -> None:
    from docx.shared import Pt

    scale = min(1, _ROOM[0] / block["width"], _ROOM[1] / block["height"])
    paragraph = end.insert_paragraph_before()
    paragraph.alignment = 1
    paragraph.add_run().add_picture(io.BytesIO(block["data"]), width=Pt(block["width"] * scale))
    if block["caption"]:
        paragraph.paragraph_format.keep_with_next = True
        end.insert_paragraph_before(block["caption"], "Caption").alignment = 1


def _add_table(document: Any, end: Any, block: Block) -> None:
    table = document.add_table(len(block["rows"]), len(block["align"]), "Table Grid")
    end._p.addprevious(table._tbl)
    for number, (row, cells) in enumerate(zip(table.rows, block["rows"], strict=True)):
        for cell, spans, align in zip(row.cells, cells, block["align"], strict=True):
            paragraph = cell.paragraphs[0]
            if align != "left":
                paragraph.alignment = 1 if align == "center" else 2
            _add_spans(paragraph, spans, bold=number == 0)
    end.insert_paragraph_before()  # or Word would join it to a table that follows


def _add_spans(paragraph: Any, spans: list[Span], bold: bool = False) -> None:
    for span in with_addresses(spans):
        run = paragraph.add_run(span["text"])
        for style, setting in (("strong", "bold"), ("em", "italic"), ("s", "strike")):
            if style in span["styles"] or (bold and style == "strong"):
                setattr(run.font, setting, True)
        if "code" in span["styles"]:
            run.font.name = "Consolas"
