"""What Word shows but does not store in a paragraph's text."""

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from callwright.toolkit.files import Files


def read(document, folder):
    document.save(folder / "a.docx")
    return Files(folder).read_file("a.docx").splitlines()


def test_list_styles_are_counted(tmp_path):
    document = docx.Document()
    for text, style in [("a", "List Number"), ("b", "List Bullet"), ("c", "List Number")]:
        document.add_paragraph(text, style)
    assert read(document, tmp_path) == ["1. a", "- b", "2. c"]


def test_clauses_keep_their_numbers(tmp_path):
    document = docx.Document()
    forms = [
        (11, "chineseCounting", "第%1条"),
        (1, "lowerLetter", "%2)"),
        (4, "upperRoman", "%2.%3"),
    ]
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (start, form, text) in enumerate(forms)
    )
    scheme = '<w:abstractNumId w:val="90"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    added = (
        f'<w:numbering {nsdecls("w")}><w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'
        f'<w:num w:numId="90">{scheme}</w:num><w:num w:numId="91">{scheme}{restart}</w:num>'
        "</w:numbering>"
    )
    document.part.numbering_part.element.extend(list(parse_xml(added)))
    for name, depth in [(90, 0), (90, 1), (90, 1), (90, 2), (90, 0), (90, 1), (91, 0), (91, 0)]:
        paragraph = document.add_paragraph("x", None if depth else "Heading 1")
        numbered = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        numbered.get_or_add_ilvl().val, numbered.get_or_add_numId().val = depth, name
    assert "|".join(read(document, tmp_path)) == (
        "# 第十一条 x|  a) x|  b) x|    b.IV x|# 第十二条 x|  a) x|# 第一条 x|# 第二条 x"
    )


def test_comments_come_with_their_place_and_author(tmp_path):
    document = docx.Document()
    document.add_comment(document.add_paragraph("Pay 30").runs, "Now 45", author="Ann")
    expected = ["Pay 30[comment 0]", "", "[Comments]", "[comment 0] Ann: Now 45"]
    assert read(document, tmp_path) == expected
