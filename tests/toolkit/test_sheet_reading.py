import base64
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from PIL import Image as Picture
from support.workbooks import DATED, STRICT, USUAL, biff, packed

from callwright.agent.attachments import _with_suffix
from callwright.errors import ToolError
from callwright.tools.documents import limits, read_pages, sheet_text
from callwright.tools.documents.reading import read_document
from callwright.tools.documents.sheet_text import Sheet


def body(data, name="a.xlsx"):
    return read_pages(data, name)[0].partition("\n")[2]


def sheet_of(*rows, merges=""):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    for merge in merges.split():
        sheet.merge_cells(merge)
    return sheet


def saved(sheet):
    output = io.BytesIO()
    sheet.parent.save(output)
    return output.getvalue()


@pytest.mark.parametrize("spaces", [USUAL, STRICT])
def test_each_kind_of_cell(spaces):
    rows = (
        '<row><c s="1"><v>45658</v></c><c t="d"><v>2025-03-01T09:30:00Z</v></c>'
        '<c t="e"><f>1/0</f><v>#DIV/0!</v></c><c t="b"><v>0</v></c></row>'
        '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><f>""</f><v/></c>'
        '<c t="inlineStr"><is><t>_x005F_x0041_ _xD83D__xDE00_</t></is></c></row>'
        '<row><c t="e" vm="1"><v>#VALUE!</v></c><c t="str"><f>_xlfn.DISPIMG("I",1)</f></c></row>'
    )
    strings = (
        "<si><t>a_x000D_b</t></si>"
        '<si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>'
        "<r><rPr><strike/></rPr><t>kg</t></r><rPh><t>guide</t></rPh></si>"
    )
    assert body(packed(rows, strings=strings, spaces=spaces)) == (
        "2025-01-01,2025-03-01 09:30:00,#DIV/0!,FALSE\n"
        '"a\nb",10^3~~kg~~,,_x0041_ 😀\n[picture],[picture]'
    )


def test_the_1904_system():
    data = packed('<row><c s="1"><v>44196</v></c></row>', book='<workbookPr date1904="true"/>')
    assert body(data) == "2025-01-01"


@pytest.mark.parametrize(
    ("styles", "shown"),
    [
        (f'<fills><fill/></fills><fonts><font><family val="99"/></font></fonts>{DATED}', "2025-"),
        ("", "45658"),
        ("<fills>", "45658 [comment: Formats are damaged"),
    ],
)
def test_slips_in_styles_never_hide_the_cells(styles, shown):
    assert body(packed('<row><c s="1"><v>45658</v></c></row>', styles=styles)).startswith(shown)


def test_a_placeholder_is_not_taken_for_a_result():
    zero, two = "<c><f>SUM(C1:C9)</f><v>0</v></c>", "<c><f>1+1</f><v>2</v></c>"
    asks = '<calcPr fullCalcOnLoad="1"/>'
    assert body(packed(f"<row>{zero}</row>", book=asks)) == "=SUM(C1:C9)"
    assert body(packed(f"<row>{zero}{two}</row>", book=asks)) == "0,2"
    assert body(packed(f"<row>{zero}</row>")) == "0"


def test_a_sheet_longer_than_one_read_loses_no_row():
    rows = "".join(f"<row><c><v>{n}</v></c></row>" for n in range(5000))
    assert body(packed(rows)).split() == list(map(str, range(5000)))


def test_merged_labels_spread_and_amounts_and_titles_do_not():
    sheet = sheet_of(
        ["Sales", None, None, None, "in yuan"],
        ["Region", "Name", "H1", None, "Bonus"],
        [None, None, "Q1", "Q2"],
        ["East", "Lin", 1, 2, 500],
        [None, "Gao", 3, 4],
        ["West", "Wu", 9, None, "1,200元"],
        [None, "Xu", 5, 6],
        merges="A1:D1 A2:A3 B2:B3 C2:D2 E2:E3 A4:A5 E4:E5 A6:A7 C6:D6 E6:E7",
    )
    [page] = read_pages(saved(sheet), "a.xlsx")
    assert page.splitlines()[1:] == [
        "Sales,,,,in yuan",
        "Region,Name,H1,H1,Bonus",
        "Region,Name,Q1,Q2,Bonus",
        "East,Lin,1,2,500",
        "East,Gao,3,4,[merged with above]",
        'West,Wu,9,[merged with left],"1,200元"',
        "West,Xu,5,6,[merged with above]",
    ]
    [parsed] = sheet_text.parse(page)
    assert parsed.rows[4] == ["East", "Gao", "3", "4", ""]
    assert parsed.merged == {(4, 4): (3, 4), (5, 3): (5, 2), (6, 4): (5, 4)}


def test_values_left_under_a_merge():
    rows = "".join(f"<row><c><v>{n}</v></c><c><v>1</v></c></row>" for n in (50, 50, 7))
    data = packed(rows, after='<mergeCells><mergeCell ref="A1:A1048576"/></mergeCells>')
    assert body(data) == "50,1\n[merged with above],1\n[hidden] 7,1"


def test_what_is_hidden_is_marked():
    sheet = sheet_of(["Name", "Cost", "Pay"], [], ["Lin", 1, 2], ["Gao", 3, 4], ["[hidden] x"])
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True
    sheet["C4"].number_format, sheet["A4"].font = ";;;", Font(strike=True)
    [page] = read_pages(saved(sheet), "a.xlsx")
    assert page.splitlines()[1:] == [
        "Name,[hidden column] Cost,Pay",
        "[hidden row] Lin,1,2",
        "Gao [struck out],3,[hidden] 4",
        "[\\hidden] x",
    ]
    [parsed] = sheet_text.parse(page)
    assert parsed.rows[1:] == [["Lin", "1", "2"], ["Gao", "3", "4"], ["[hidden] x"]]
    assert (parsed.hidden_rows, parsed.hidden_columns, parsed.hidden_cells) == ({1}, {1}, {(2, 2)})


def test_comments_pictures_and_charts():
    sheet, picture, chart = sheet_of([5]), io.BytesIO(), BarChart()
    Picture.new("RGB", (2, 2)).save(picture, "PNG")
    chart.title, sheet["A1"].comment = "Sales", Comment("Ann:\nToo high", "Ann")
    sheet.add_image(Image(picture), "B3")
    sheet.parent.create_chartsheet("C").add_chart(chart)
    assert read_pages(saved(sheet), "a.xlsx") == [
        "Sheet: Sheet\n5 [comment by Ann: Too high]\n,[picture: Picture]",
        "Sheet: C\n[chart: Sales]",
    ]


def test_threads_text_boxes_and_damaged_drawings():
    thread = '<threadedComment ref="A1" personId="p"><text>Why?</text></threadedComment>'
    parts = [
        ("person", '<l><person id="p" displayName="Bo"/></l>'),
        ("threadedComment", f"<l>{thread}</l>"),
        ("comments", '<c><l><comment ref="A1"><text><t>A copy</t></text></comment></l></c>'),
        ("drawing", "<d><anchor><sp><p><t>Draft</t></p></sp></anchor></d>"),
    ]
    assert body(packed("", parts=parts)) == "[comment by Bo: Why?] [text box: Draft]"
    assert body(packed("<row><c><v>1</v></c></row>", parts=[("drawing", "<")])) == (
        "1 [picture: (damaged)]"
    )


def test_a_small_file_cannot_stand_for_a_huge_text(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 100_000)
    with pytest.raises(ToolError, match="over 100,000 characters"):
        read_pages(packed('<row><c r="XFD1"><v>1</v></c></row>' * 9), "a.xlsx")


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx"])
def test_xls_reads_like_xlsx(name):
    assert read_pages(biff(), name) == [
        "Sheet: 销售\n华东,2025-01-01,1234.5\n[hidden row] 华东,12.5万元,#DIV/0!\n"
        "=(not calculated)\n,[picture]",
        "Sheet: 图 (hidden)\n[chart]",
    ]


WEB_PAGE = """<html><head><style>td {}</style></head><body><table>
<tr><th>地区<th>编号<tr><td rowspan=2>华东<td>007<tr><td> 0&#48;8 </table>"""
XML = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="z"><NumberFormat ss:Format="000"/></Style></Styles>
<Worksheet ss:Name="a"><Table>
<Row><Cell><Data ss:Type="String">地区</Data></Cell><Cell><Data>编号</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data>华东</Data></Cell><Cell><Data>007</Data></Cell></Row>
<Row><Cell ss:Index="2" ss:StyleID="z"><Data ss:Type="Number">8</Data></Cell></Row>
</Table></Worksheet></Workbook>"""
TABS = '地区\t编号\r\n华东\t="007"\r\n\r\n华东\t008\r\n'


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
@pytest.mark.parametrize("text", [WEB_PAGE, XML, TABS, TABS.replace("\t", ",")], ids=len)
def test_exports_that_are_only_named_xls(text, encoding):
    document = read_document(text.encode(encoding), "a.xls")
    assert document.pages == {1: "Sheet: a\n地区,编号\n华东,007\n华东,008"}
    assert bool(document.remark) == (encoding == "gbk")


def test_a_web_page_in_one_file():
    head = b"MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: base64\n\n"
    data = head + base64.encodebytes(WEB_PAGE.encode())
    assert body(data, "a.xls") == "地区,编号\n华东,007\n华东,008"


def test_a_web_page_keeps_its_other_text_and_marks_what_it_hides():
    page = """<h1>Pay</h1><table><tr><td>a<br>b<td hidden>1<td><img alt=logo>
    <tr style="DISPLAY: none"><td>c</table>Signed"""
    assert body(page.encode(), "a.xls") == (
        'Pay\n"a\nb",[hidden] 1,[picture: logo]\n[hidden row] c\nSigned'
    )


@pytest.mark.parametrize(
    "data", [biff()[:150], bytes(range(256)), b"<html><frameset>", packed("<row>")], ids=range(4)
)
def test_a_damaged_workbook_is_refused_and_not_read_as_empty(data):
    with pytest.raises(ToolError, match=r"a\.xls is damaged"):
        read_pages(data, "a.xls")


def test_bytes_without_a_name_find_their_reader():
    old = b"\xd0\xcf\x11\xe0" + "Workbook".encode("utf-16-le")
    files = [packed(""), old, b"PK\3\4ppt/presentation.xml", b"%PDF-", b"a,b"]
    assert [_with_suffix("f", data) for data in files] == [
        "f.xlsx",
        "f.xls",
        "f.pptx",
        "f.pdf",
        "f",
    ]


tricky = st.lists(
    st.sampled_from(
        [*'[]\\", \n', "hidden", "[hidden] ", "[picture]", "\n\nSheet: x", " (hidden)"]
    ),
    max_size=4,
).map("".join)


@st.composite
def any_sheet(draw):
    row = st.tuples(tricky, tricky.map(lambda text: text or "1")).map(list)
    sheet = Sheet(draw(tricky), draw(st.booleans()), draw(st.lists(row, max_size=3)))
    for number in range(len(sheet.rows)):
        marks = draw(st.integers(0, 15))
        sheet.hidden_rows |= {number} if marks & 1 else set()
        sheet.hidden_columns |= {1} if marks & 2 else set()
        sheet.hidden_cells |= {(number, 1)} if marks & 4 else set()
        sheet.notes |= {(number, 0): ["picture", f"comment: {draw(tricky)}"]} if marks & 8 else {}
    return sheet


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(any_sheet(), max_size=2))
def test_sheets_come_back_from_their_text(sheets):
    text = "\n\n".join(map(sheet_text.write, sheets))
    assert sheet_text.parse(text) == sheet_text.parse(f"[A remark.]\n{text}") == sheets
