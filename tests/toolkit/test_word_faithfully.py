"""What a person sees in Word is what the model gets, and the rest is marked."""

import io
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callwright.errors import ToolError
from callwright.tools.documents.word import reading as word

OPEN_XML = "http://schemas.openxmlformats.org"
NAMES = (
    f'xmlns:w="{OPEN_XML}/wordprocessingml/2006/main" xmlns:a="{OPEN_XML}/drawingml/2006/main" '
    f'xmlns:m="{OPEN_XML}/officeDocument/2006/math" '
    f'xmlns:r="{OPEN_XML}/officeDocument/2006/relationships"'
)


def docx(body, edit=str, **parts):
    """Each part is linked under its own name, as its kind and as its id."""
    links = "".join(
        f'<Relationship Id="{name}" Type="x/{name}" Target="{name}.xml"/>' for name in parts
    )
    files = {f"{name}.xml": f"<w:part {NAMES}>{xml}</w:part>" for name, xml in parts.items()}
    files["document.xml"] = f"<w:document {NAMES}><w:body>{body}</w:body></w:document>"
    files["_rels/document.xml.rels"] = f"<Relationships>{links}</Relationships>"
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, xml in files.items():
            archive.writestr(edit(f"word/{name}"), edit(xml))
    return output.getvalue()


def read(body, edit=str, **parts):
    return "\f".join(word.read(docx(body, edit, **parts), "a.docx"))


def r(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*runs, look=""):
    return f"<w:p><w:pPr>{look}</w:pPr>{''.join(runs)}</w:p>"


def w(name, value):
    return f'<w:{name} w:val="{value}"/>'


def field(code, form="", result=""):
    def step(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    start = step("begin", f"<w:ffData>{form}</w:ffData>")
    middle = result and step("separate") + r(result)
    return f"{start}<w:r><w:instrText>{code}</w:instrText></w:r>{middle}{step('end')}"


def sym(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


UP, DOWN = w("vertAlign", "superscript"), w("vertAlign", "subscript")
STRUCK, HIDDEN, WHITE = "<w:strike/>", "<w:vanish/>", w("color", "FFFFFF")
MENU = f"<w:ddList>{w('result', 1)}{w('listEntry', 'Red')}{w('listEntry', 'Blue')}</w:ddList>"
RUNS = {
    "10^3": r("10") + r("3", UP),
    "10^-12 m": r("10") + r("-1", UP) + r("2", UP + "<w:b/>") + r(" m"),
    "2^(3)4": r("2") + r("3", UP) + r("4"),
    "5^2": r("5") + r("2", w("position", 8)),
    "H₂O 1st": r("H") + r("2", DOWN) + r("O 1") + r("st", UP),
    "Pay ~~500~~300": r("Pay ") + r("5", STRUCK) + r("00", "<w:dstrike/>") + r("300"),
    "kept": r("kept", w("strike", "false") + w("vanish", 0)),
    "a [hidden: b) c]": r("a") + r(" b] ", HIDDEN) + r("c", WHITE),
    "shaded": r("shaded", WHITE + '<w:shd w:fill="000080"/>'),
    "☑Yes ☐No": sym("Wingdings", "F0FE") + r("Yes ") + sym("Wingdings", "F0A8") + r("No"),
    "☑≥[symbol]": sym("Wingdings 2", "0052") + sym("Symbol", "F0B3") + sym("Odd", "F041"),
    "5 μg": r("5 ") + r("m", '<w:rFonts w:ascii="Symbol"/>') + r("g"),
    "☑": field("FORMCHECKBOX", f"<w:checkBox>{w('default', 0)}<w:checked/></w:checkBox>"),
    "☐": field("FORMCHECKBOX", f"<w:checkBox>{w('default', 1)}{w('checked', 0)}</w:checkBox>"),
    "Blue 7": field("FORMDROPDOWN", MENU) + r(" ") + field("PAGE", result="7"),
    "See:[picture: A cat]": r("See:")
    + '<w:r><w:drawing><a:inline><a:docPr descr="A cat"/><a:pic/></a:inline></w:drawing></w:r>',
}


@pytest.mark.parametrize("expected", RUNS)
def test_runs(expected):
    assert read(p(RUNS[expected])) == expected


def test_styles_hide_text_and_two_of_them_cancel_out():
    styles = (
        f'<w:style w:styleId="secret"><w:rPr>{HIDDEN}</w:rPr></w:style>'
        f'<w:style w:styleId="heir">{w("basedOn", "secret")}</w:style>'
    )
    body = p(r("a"), r("b", w("rStyle", "heir")))
    body += p(
        r("c"), r("d", w("rStyle", "secret")), r("e", w("vanish", 0)), look=w("pStyle", "heir")
    )
    assert read(body, styles=styles) == "a[hidden: b]\n[hidden: c]de"


def m(kind, options="", **parts):
    inner = "".join(
        f"<m:{name}>{text if '<' in text else f'<m:r><m:t>{text}</m:t></m:r>'}</m:{name}>"
        for name, texts in parts.items()
        for text in ([texts] if isinstance(texts, str) else texts)
    )
    return f"<m:{kind}><m:{kind}Pr>{options}</m:{kind}Pr>{inner}</m:{kind}>"


HALF, THREE = m("f", num="1", den="2"), "<m:r><m:t>3</m:t></m:r>"
EQUATIONS = {
    "1/2": HALF,
    "3 1/2 3": THREE + HALF + THREE,
    "(a+b)/(2c)": m("f", num="a+b", den="2c"),
    "(1/2)/3": m("f", num=HALF, den="3"),
    "x_i^(n+1)": m("sSubSup", e="x", sub="i", sup="n+1"),
    "x^2 3": m("sSup", e="x", sup="2") + THREE,
    "√(b-1)": m("rad", deg="", e="b-1"),
    "root(3, x)": m("rad", deg="3", e="x"),
    "∑_(i=1)^n i": m("nary", '<m:chr m:val="∑"/>', sub="i=1", sup="n", e="i"),
    "∫₀^1 x": m("nary", sub="0", sup="1", e="x"),
    "|a|": m("d", '<m:begChr m:val="|"/><m:endChr m:val="|"/>', e="a"),
    "sin(x)": m("func", fName="sin", e="x"),
    "[1, 2; 3, 4]": f"<m:m>{m('mr', e=['1', '2'])}{m('mr', e=['3', '4'])}</m:m>",
}


@pytest.mark.parametrize("expected", EQUATIONS)
def test_equations(expected):
    assert read(p(f"<m:oMath>{EQUATIONS[expected]}</m:oMath>")) == expected


def test_cells_stay_under_their_headings():
    def row(*cells, look=""):
        inner = "".join(f"<w:tc><w:tcPr>{how}</w:tcPr>{p(r(text))}</w:tc>" for text, how in cells)
        return f"<w:tr><w:trPr>{look}</w:trPr>{inner}</w:tr>"

    rows = [
        row(("Item", ""), ("Q1", ""), ("Q2", "")),
        row(("5", ""), ("8", w("vMerge", "restart")), look=w("gridBefore", 1)),
        row(("Tea", w("gridSpan", 2)), ("", "<w:vMerge/>")),
        row(("gone", ""), look="<w:del/>"),
    ]
    assert read(f"<w:tbl>{''.join(rows)}</w:tbl>").splitlines() == [
        "| Item | Q1 | Q2 |",
        "|  | 5 | 8 |",
        "| Tea | | 8 (merged) |",
    ]


def test_notes_have_the_numbers_that_word_shows_and_an_unused_header_is_marked():
    cite = '<w:r><w:footnoteReference w:id="7"/><w:endnoteReference w:id="7"/></w:r>'
    section = '<w:sectPr><w:headerReference w:type="first" r:id="header"/></w:sectPr>'
    notes = {f"{k}notes": f'<w:note w:id="7">{p(r(k))}</w:note>' for k in ("foot", "end")}
    assert read(p(r("a"), cite) + section, header=p(r("Draft")), **notes) == (
        "a[^1][^i]\n\n[Headers, footers and notes]\n[hidden: Draft]\n[^1]: foot\n[^i]: end"
    )


def test_smartart_is_an_outline_and_a_text_box_is_read_once():
    points = "".join(
        f'<a:pt modelId="{name}"><a:t><a:p><a:r><a:t>{name}</a:t></a:r></a:p></a:t></a:pt>'
        for name in ("Sales", "Boss", "IT")
    )
    links = '<a:cxn srcId="Boss" destId="Sales" srcOrd="1"/><a:cxn srcId="Boss" destId="IT"/>'
    box = f"<w:txbxContent>{p(r('Box'))}</w:txbxContent>"
    both = f"<a:Choice>{box}</a:Choice><a:Fallback>{box}</a:Fallback>"
    body = p('<a:relIds r:dm="data"/>') + p(f"<a:AlternateContent>{both}</a:AlternateContent>")
    data = f"<a:ptLst>{points}</a:ptLst><a:cxnLst>{links}</a:cxnLst>"
    assert read(body, data=data) == "[diagram]\n- Boss\n  - IT\n  - Sales\nBox"


def test_a_web_page_saved_as_word_is_read():
    page = "<p>10<sup>3</sup><i style='display:none'>x</i><table><tr><td><p>a<td></table>"
    text = read(
        '<w:altChunk r:id="page"/>', lambda s: s.replace("page.xml", "page.html"), page=page
    )
    assert text.startswith("10^3[hidden: x]\n| a")


SLIPS = {
    "strict": lambda s: re.sub(rf"{OPEN_XML}/(\w+)/2006/", r"http://purl.oclc.org/ooxml/\1/", s),
    "a link to nothing": lambda s: s.replace('header.xml"', '../NULL"'),
    "names from Windows": lambda s: s.replace("/", "\\").upper() if s.startswith("word/") else s,
    "a line before the XML": lambda s: f"\n<?xml version='1.0'?>{s}" if s[0] == "<" else s,
}


@pytest.mark.parametrize("slip", SLIPS)
def test_slips_that_word_forgives(slip):
    assert read(p(r("10"), r("3", UP), look=w("ind", "x")), SLIPS[slip], header="") == "10^3"


def test_entities_and_endless_nesting_are_refused():
    entity = '<!DOCTYPE a [<!ENTITY e "x">]><w:document'
    for data in (
        docx(p(r("&e;")), lambda s: s.replace("<w:document", entity)),
        docx("<w:sdt>" * 5000 + "</w:sdt>" * 5000),
    ):
        with pytest.raises(ToolError, match="damaged"):
            word.read(data, "a.docx")


LOOKS = st.sets(st.sampled_from([UP, STRUCK, HIDDEN, "<w:b/>"]))


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.lists(st.tuples(st.sampled_from(["7", "q", " ", "]", "q 7"]), LOOKS), max_size=8))
def test_any_mix_of_looks_marks_exactly_what_is_hidden(runs):
    text = read(p(*(r(text, "".join(sorted(looks))) for text, looks in runs)))
    unseen = "".join(re.findall(r"\[hidden: [^\]]*\]", text))
    assert text.isprintable()
    assert re.findall("[7q]", text) == re.findall("[7q]", "".join(text for text, _ in runs))
    hidden = "".join(text for text, looks in runs if HIDDEN in looks)
    assert re.findall("[7q]", unseen) == re.findall("[7q]", hidden)
