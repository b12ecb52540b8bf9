"""A batch reads a workbook as the documents' reader does, and carries its values on."""

import datetime
import io
import tracemalloc

import openpyxl
import pytest
from support.workbooks import STRICT, USUAL, biff, packed

from callwright.cli.batch import excel
from callwright.cli.batch.reading import Source
from callwright.cli.batch.table import format_of
from callwright.errors import ConfigError

HEADER = '<row><c t="str"><v>a</v></c></row>'
DAY = datetime.datetime(2025, 1, 1)


@pytest.fixture
def source(tmp_path):
    def saved(data, name="a.xlsx"):
        (tmp_path / name).write_bytes(data)
        return Source(tmp_path / name)

    return saved


def written(cells):
    output = io.BytesIO()
    list(excel.write(output, ["a"] * len(cells), lambda: [cells]))
    return openpyxl.load_workbook(output).active[2]


def styled(code):
    fills = "<fills><fill/></fills>"  # as some exporters leave it
    if isinstance(code, int):
        return f'{fills}<cellXfs><xf numFmtId="{code}"/></cellXfs>'
    spelt = f"<numFmts><numFmt numFmtId='164' formatCode='{code}'/></numFmts>"
    return spelt + styled(164)


@pytest.mark.parametrize("spaces", [USUAL, STRICT])
@pytest.mark.parametrize(
    ("code", "kind", "stored", "text", "value", "style"),
    [
        (31, "n", 45658, "2025-01-01", DAY, "yyyy-mm-dd"),
        (14, "d", "2025-01-01", "2025-01-01", DAY, "mm-dd-yy"),
        (22, "n", 45658.5, "2025-01-01 12:00:00", DAY.replace(hour=12), "m/d/yy h:mm"),
        (20, "n", 0.375, "09:00:00", datetime.time(9), "h:mm"),
        (46, "n", 1.5, "36:00:00", datetime.timedelta(1.5), "[h]:mm:ss"),
        (4, "n", 1234.567, "1234.567", 1234.567, "#,##0.00"),
        ('0.0"万元"', "n", 12.5, "12.5万元", 12.5, '0.0"万元"'),
        ('"¥"0.00', "n", -3, "-¥3", -3, '"¥"0.00'),
        ('[=1]"是";"否"', "n", 1, "是 [value: 1]", 1, '[=1]"是";"否"'),
        (";;;", "n", 500, "500", 500, ";;;"),
        ("000-0000", "n", 12345, "001-2345", "001-2345", "@"),
        (0, "b", 0, "FALSE", False, "General"),
        (0, "str", "a_x000D_\nb _x0041_", "a\nb A", "a\nb A", "@"),
    ],
)
def test_a_cell_keeps_its_value_and_format(source, spaces, code, kind, stored, text, value, style):
    rows = f'{HEADER}<row r="7" hidden="1"><c t="{kind}"><v>{stored}</v></c></row>'
    [row] = source(packed(rows, styles=styled(code), spaces=spaces)).rows()
    [cell] = written(row.cells)
    assert (row.number, row.cells[0].text) == (7, text)
    assert (cell.value, type(cell.value), cell.number_format) == (value, type(value), style)


def test_a_date_that_counts_from_1904_stays_the_same_day(source):
    rows = f'{HEADER}<row><c s="1"><v>44196</v></c></row>'
    [row] = source(packed(rows, book='<workbookPr date1904="1"/>')).rows()
    assert written(row.cells)[0].value == DAY


def test_xls_is_read_but_not_written(source):
    old = source(biff(formula=False), "a.xls")
    [row] = old.rows()
    assert old.columns == ["华东", "2025-01-01", "1234.5"]
    assert [cell.text for cell in row.cells] == ["", "12.5万元", "#DIV/0!"]
    assert written(row.cells)[1].value == 12.5
    with pytest.raises(ConfigError, match=r"\.xlsx or \.jsonl"):
        format_of(old.path)


def test_a_web_page_named_xls_is_read_and_its_encoding_named(source):
    page = source("<table><tr><td>编号<tr><td>007</table>".encode("gbk"), "a.xls")
    assert [row.cells[0].value for row in page.rows()] == ["007"]
    assert page.columns == ["编号"] and "gb18030" in page.remark


ZERO = f'{HEADER}<row r="4"><c r="A4"><f>B1+1</f><v>0</v></c></row>'


@pytest.mark.parametrize(
    ("data", "wanted"),
    [
        (packed(f'{HEADER}<row r="4"><c r="AB4"><f>1+1</f></c></row>'), "formula in AB4"),
        (packed(ZERO, book='<calcPr fullCalcOnLoad="1"/>'), "formula in A4"),
        (biff(), "formula in A3"),
        (packed(f'{HEADER}<row r="1"><c><v>1</v></c></row>'), "damaged"),
        (packed(HEADER * 2, styles="<cellXfs>"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
    ],
    ids=range(6),
)
def test_what_is_in_doubt_is_refused(source, data, wanted):
    with pytest.raises(ConfigError, match=wanted):
        list(source(data).rows())


def test_a_zero_that_was_calculated_is_a_value(source):
    assert [row.cells[0].value for row in source(packed(ZERO)).rows()] == [0]


def test_rows_are_not_held_in_memory(source):
    rows = (f'<row><c t="inlineStr"><is><t>{n:3000}</t></is></c></row>' for n in range(2000))
    large = source(packed(HEADER + "".join(rows)))
    tracemalloc.start()
    try:
        assert sum(1 for _ in large.rows()) == 2000
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()
