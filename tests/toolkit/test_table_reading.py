"""Files as people save them give the table that a person sees, or a message."""

import csv
import datetime
import io
import random
from decimal import Decimal

import openpyxl
import pytest
from support.tables import in_process, rows, save, tables  # noqa: F401
from support.toolkit import refusal

from callwright import ToolContext
from callwright.toolkit.tables import layout
from callwright.toolkit.tables.figures import figure
from callwright.tools.documents import read_pages

# ruff: noqa: F811
SALES = [["East", "Lin", 1200.5], ["East", "Gao", 30], ["West", "Wu", 7.25]]
BODY = 'East,Lin,"1,200.50"\nEast,Gao,30\nWest,Wu,7.25\n'
QUARTERS = "region Sales_Q1 Sales_Q2 Cost_Q1 Cost_Q2"
HEADER = "region,name,amount\n"


def as_columns(tables, columns):
    text = io.StringIO()
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    save(tables, text.getvalue())


@pytest.mark.parametrize(
    "text",
    [
        f"Sales, first quarter\nDate:,2025-03-01\n\n{HEADER}\n{BODY},,\n\nSource: the ledger\n",
        f"Sales,,\n,,\n{HEADER}{BODY}Total,,1237.75\nAverage,,412.58\nMade by Ann,Checked by Bo,\n",
        f"{HEADER}East,Lin,1200.5\nEast,Gao,30\nEast Total,,1230.5\n{HEADER}West,Wu,7.25\n"
        "West,小计,7.25\n合  计：,,1237.75\n注：不含税\n",
        f"{HEADER}Total,All,1237.75\n{BODY}",
        f"{HEADER}{BODY},,1237.75\n",
        "sep=;\r\nregion;name;amount\r\nEast;Lin;1.200,50\r\nEast;Gao;30\r\nWest;Wu;7,25",
        "\t\t\t\t\t\n\tregion\tname\t\t amount \t\n\tEast\tLin\t\t1 200,5\t\n\t East\tGao\t\t30\t\n"
        "\tWest\tWu\t\t7,25\t\n",
    ],
)
def test_what_surrounds_a_table_is_left_out(tables, text):
    save(tables, text)
    result = tables.query_tables("SELECT * FROM t")
    assert list(result["columns"]) == ["region", "name", "amount"]
    assert [list(row.values()) for row in result["rows"]] == SALES


def test_each_result_says_what_was_left_out_and_what_was_guessed(tables):
    text = "销售明细表\n单位：万元\n地区,金额\n华东地区,1\n华南地区,2\n合计,3\n"
    save(tables, text, encoding="gbk")
    result = tables.query_tables("SELECT sum(金额) AS 总额 FROM t")
    assert result["rows"] == [{"总额": 3}]
    notes = " ".join(result["notes"])
    assert all(said in notes for said in ("单位：万元", "totals: 合计 | 3", "encoding was guessed"))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("firm,amount\nBP,100\nShell,200\nTotal Energies,300\nTotal,600\n", 3),
        ("firm,city,amount\nBP,York,100\nTotal,Paris,70\nTotal Gas,,5\nSum Ting,,\n", 4),
        ("day,kind,minutes\n1,Partial,1\n2,Partial,2\n3,Total,3\n4,Total,9\n5,Total,4\n", 5),
        ("名称,金额,备注\n会计服务,1,合计\n设计费,2,\n统计局,3,\n合计科技有限公司,6,\n李四,,\n", 5),
        ("firm,amount\nBP,100\nShell,200\nTotal,350\n", 2),
        ("item,amount\nCash,1\nStock,3\nTotal current assets,4\nPlant,9\nTotal assets,13\n", 3),
        ("地区,金额\n甲,1\n乙,2\n注册费,\n全国,3\n制表人：王,审核：李\n", 3),
    ],
)
def test_a_real_row_that_looks_like_a_total_stays(tables, text, count):
    save(tables, text)
    assert rows(tables, "SELECT count(*) FROM t") == [[count]]


@pytest.mark.parametrize(
    ("text", "names", "start"),
    [
        ("T\nregion,Sales,,Cost,\n,Q1,Q2,Q1,Q2\nE,1,2,3,4", QUARTERS, 3),
        (",Sales,,Cost,\nregion,Q1,Q2,Q1,Q2\nE,1,2,3,4", QUARTERS, 2),
        ("region,Sales,\n,2024,2025\nE,1,2\nW,3,4", "region Sales_2024 Sales_2025", 2),
        ("region,2024,2025\nE,1,2\nW,3,4", "region 2024 2025", 1),
        ("Title\nregion,2025\nE,1\nW,3", "region 2025", 2),
        ("name,amount\n,(USD)\nAnn,1\nBo,2", "name amount", 2),
        ("name,n,amount\n,-,$\nAnn,1,1\nBo,2,2", "name n amount", 2),
        ("name,amount\nAnn,pending\nBo,2\nCy,3", "name amount", 1),
        ("name,amount\nAnn,N/A\nBo,2", "name amount", 1),
        ("Year,2025\nname,city,amount\nAnn,York,1\nBo,Bath,2", "name city amount", 2),
        ("Year,2025\nname,amount\nAnn,1\nBo,2", "name amount", 2),
        ("name,city,amount,note\nAnn,,1,\nBo,,2,\nCy,York,3,x", "name city amount note", 1),
        ("Staff\nname,city\nAnn,York", "name city", 2),
        (",a,A,金额（元）,姓 名\n0,1,2,3,x", "column_1 a A_2 金额_元 姓名", 1),
        ("Ann,1\nBo,2", "column_1 column_2", 0),
        ("2025-01-01,1\n2025-01-02,2", "column_1 column_2", 0),
        ("amount\n1\n2", "amount", 1),
        ("Sales report\n\namount\n1\n2", "amount", 3),
        ("name\nAnn\nSmith, Bo\nCy\nDi", "name", 1),
        ("name;Preis, netto\na;1,5\nb;2,5", "name Preis_netto", 1),
        ("name,tags\na,x;y\nb,x;y;z", "name tags", 1),
        ("name,amount", "name amount", 1),
    ],
)  # fmt: skip
def test_headers(text, names, start):
    found, first = layout.find(layout.split(text)[0])
    assert (" ".join(filter(None, found.names)), first) == (names, start)


def test_values_as_people_write_them(tables):
    cases = {
        "grouped": (["1,234.50", "(1,200)", " - "], [1234.5, -1200, None]),
        "yuan": (["¥1,234", "-￥5.5", "３０元"], [1234, -5.5, 30]),
        "scaled": (["12.5万元", "8000元", "1.2亿"], [125000, 8000, 120000000]),
        "share": (["12.5%", "0", "N/A"], [0.125, 0, None]),
        "euros": (["1.234,5 €", "2,5-", "1.000"], [1234.5, -2.5, 1000]),
        "small": (["1e-3", "2.5", "−4"], [0.001, 2.5, -4]),
        "zip": (["00123", "45678", '="007"'], ["00123", "45678", "007"]),
        "card": (["110101199003071234", "1", ""], ["110101199003071234", "1", None]),
        "身份证号": (["1" * 18, "1" * 17 + "X", "2" * 18], ["1" * 18, "1" * 17 + "X", "2" * 18]),
        "version": (["1.10", "1.1", "2.0"], ["1.10", "1.1", "2.0"]),
        "country": (["NA", " US ", "-"], ["NA", "US", "-"]),
        "day": (["2025年3月1日", "2025/3/2", "３ Mar 2025"], [f"2025-03-0{n}" for n in (1, 2, 3)]),
        "british": (["01/02/2024", "13/02/2024", "-"], ["2024-02-01", "2024-02-13", None]),
        "american": (["1/2/2024 3:04 PM", "2/13/2024", ""],
                     ["2024-01-02 15:04:00", "2024-02-13", None]),
        "date": (["45717", "45718", ""], ["2025-03-01", "2025-03-02", None]),
        "日期": (["20250301", "20251231", ""], ["2025-03-01", "2025-12-31", None]),
        "zoned": (["2025-03-01T08:30:00+08:00", "2025-03-01T01:00:00.5Z", ""],
                  ["2025-03-01 00:30:00", "2025-03-01 01:00:00.500000", None]),
    }  # fmt: skip
    as_columns(tables, {name: written for name, (written, _) in cases.items()})
    found = tables.query_tables("FROM t")["rows"]
    assert {name: [row.get(name) for row in found] for name in cases} == {
        name: meant for name, (_, meant) in cases.items()
    }


def test_a_column_that_could_be_read_two_ways_is_refused_and_the_rest_are_not(tables):
    doubtful = {
        "day": (["01/02/2024", "03/04/2024", "05/06/2024"], "'01/02/2024' could be day first or"),
        "leap": (["2025-02-28", "2025-02-30", "2025-03-01"], "'2025-02-30' among dates"),
        "weight": (["1.234", "2.345", "7"], "'1.234' could be 1234"),
        "price": (["$5", "¥7", "$1"], "'$5' and '¥7' are in different units"),
        "rate": (["5%", "5", "6%"], "in different units"),
        "paid": (["5", "about 6", "7"], "'about 6' among numbers"),
    }
    as_columns(tables, {"n": [1, 2, 3]} | {name: cells for name, (cells, _) in doubtful.items()})
    [listed] = tables.list_tables()["tables"]
    for (name, (_, cause)), note in zip(doubtful.items(), listed["notes"], strict=True):
        assert cause in note and f"{name}_as_written" in note and name not in listed["columns"]
    for sql in ("SELECT sum(try_cast(paid AS DOUBLE)) FROM t", "SELECT n FROM t ORDER BY paid"):
        assert "'about 6' among numbers" in refusal(lambda sql=sql: tables.query_tables(sql))
    remedies = """SELECT unit_of(price_as_written), sum(as_number(price_as_written, '.')), sum(n),
        sum(as_number(weight_as_written, ',')), min(try_strptime(day_as_written, ['%d/%m/%Y']))
        FROM t GROUP BY 1 ORDER BY 1"""
    assert rows(tables, remedies) == [
        ["$", 6, 4, 1241, "2024-02-01"],
        ["¥", 7, 2, 2345, "2024-04-03"],
    ]


def test_types_are_decided_on_every_row(tables):
    lines = ["1,1,1,01/02/2024"] * 9000
    lines[7001] = "1.005,7x,007,13/02/2024"
    save(tables, "\n".join(["a,b,c,d", *lines]))
    [listed] = tables.list_tables()["tables"]
    assert listed["columns"] == {
        "a_as_written": "VARCHAR",
        "b_as_written": "VARCHAR",
        "c": "VARCHAR",
        "d": "DATE",
    }


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("item,amount\nrent,5\ntax,1,200\npen,3\n", "'tax,1,200' has a cell under no heading"),
        ('item,amount\nrent,5\n"tax,1\npen,3\n', 'a " that is not closed'),
        ("\n \n", "t.csv is empty"),
    ],
)
def test_a_broken_file_gets_its_cause(tables, text, said):
    save(tables, text)
    assert said in refusal(lambda: tables.query_tables("SELECT sum(amount) FROM t"))


def written(chance, value, mark):
    digits = f"{abs(value):{chance.choice(['', ','])}.2f}"
    if mark == ",":
        digits = digits.translate(str.maketrans(",.", chance.choice([".,", " ,"])))
    digits = chance.choice(["{}", "€{}", "{} €", "EUR {}"]).format(digits)
    digits = chance.choice(["-{}", "({})", "{}-", "−{}"]).format(digits) if value < 0 else digits
    wide = "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in digits)
    return chance.choice([digits, digits, f" {digits} ", wide])


def test_money_in_any_spelling_adds_up_exactly(tables):
    chance = random.Random(24)
    values = [
        Decimal(chance.randint(-(10**8), 10**15) // 10 ** chance.randint(0, 12))
        / 100
        * chance.choice([1, -1])
        for _ in range(300)
    ]
    spelt = {mark: [written(chance, value, mark) for value in values] for mark in ".,"}
    as_columns(tables, {"points": spelt["."], "commas": spelt[","]})
    sql = "SELECT sum(points)::VARCHAR, sum(commas)::VARCHAR FROM t"
    assert rows(tables, sql) == [[f"{sum(values):.2f}"] * 2]


def test_no_text_breaks_the_parsers():
    chance = random.Random(51)
    pieces = [*'0159,.;\t\n\n\n"-(%: ', "万", "¥", "Total", "a", "2025", "/"]
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 40)))
        head, starts, _ = layout.split(text)
        if found := layout.find(head):
            names = [name.lower() for name in found[0].names if name]
            assert names and len(set(names)) == len(names) and found[1] < len(starts)
        assert not (number := figure(text[:5])) or number.readings


def test_a_workbook_is_the_same_as_a_file_and_as_an_attachment(tables, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "一月"
    day = datetime.date(2025, 1, 2)
    for row in [
        ["销售表"],
        ["地区", "单号", "日期", "销售", None],
        [None, None, None, "数量", "金额"],
        ["华东", 7, day, 1, 1.234],
        [None, None, day, 2, 2.345],
        ["华南", 8, day, 3, 10],
        ["合计", None, None, 6, 13.579],
    ]:
        sheet.append(row)
    for span in ("A1:E1", "A2:A3", "B2:B3", "C2:C3", "D2:E2", "A4:A5", "B4:B5", "A7:C7"):
        sheet.merge_cells(span)
    sheet.row_dimensions[6].hidden = True
    book.create_sheet("Sheet 2").append(["note"])
    book.create_sheet("blank")
    book.save(tmp_path / "t.xlsx")
    text = "\n\n".join(read_pages((tmp_path / "t.xlsx").read_bytes(), "t.xlsx"))
    context = ToolContext(attachments={"sent.xlsx": text})

    result = tables.query_tables("FROM t_一月")
    assert list(result["columns"]) == [
        "地区",
        "单号",
        "日期",
        "销售_数量",
        "销售_金额",
        "is_hidden_row",
    ]
    assert "1 row(s) are hidden" in " ".join(result["notes"])
    expected = [
        ["华东", 7, "2025-01-02", 1, 1.234, False],
        ["华东", 7, "2025-01-02", 2, 2.345, False],
        ["华南", 8, "2025-01-02", 3, 10, True],
    ]
    assert [list(row.values()) for row in result["rows"]] == expected
    assert rows(tables, "FROM sent_一月", context=context) == expected
    assert "t_一月, t_Sheet_2." in refusal(lambda: tables.query_tables("FROM 't.xlsx'"))


def test_traditional_and_compound_scales_are_multiplied_out(tables):
    save(tables, "地區,金額\n台北,1.5萬元\n台中,200\n高雄,2億元\n台南,3十億元\n")
    assert tables.query_tables("SELECT sum(金額) AS n FROM t")["rows"] == [{"n": 3_200_015_200}]


@pytest.mark.parametrize(
    ("written", "read"),
    [("1.5萬", 15_000), ("2百亿", 2 * 10**10), ("3千克", 3), ("5 kg", 5), ("4 MB", 4)]
    + [(each, None) for each in ("1.5k", "$2M", "3 million", "2千", "1.2w", "4千百万")],
)
def test_as_number_drops_no_scale(tables, written, read):
    save(tables, "n\n1\n")
    assert tables.query_tables(f"SELECT as_number('{written}', '.') AS n")["rows"] == [{"n": read}]
