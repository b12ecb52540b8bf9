"""No row counts twice, and none goes, without a word of it."""

import random

import openpyxl
import pytest
from support.tables import in_process, rows, save, tables  # noqa: F401
from support.toolkit import refusal

from callwright import ToolContext
from callwright.toolkit.tables import layout, stacked, totals
from callwright.toolkit.tables.figures import is_additive

# ruff: noqa: F811
TWO = "姓名,金额\n张三,100\n李四,250\n"
GROUPS = "部门,姓名,金额\n销售,张三,100\n销售,李四,200\n{},300\n研发,王五,5\n研发,赵六,6\n{},11\n"
SUM = "SELECT sum(金额) AS s FROM t"


def added(tables, text):
    save(tables, text)
    result = tables.query_tables(SUM)
    return result["rows"][0]["s"], result.get("notes", [])


@pytest.mark.parametrize(
    ("text", "total"),
    [
        (TWO + "总金额,350", 350),
        (TWO + "全公司,350", 350),
        (TWO + "合计,350\n平均,175\n最大值,250", 350),
        (TWO + "合计,350\n每人,175", 350),
        (TWO + "Mean,175\nMax,250\nMin,100\nCount,2", 350),
        (GROUPS.format("销售,", "研发,") + "总计,,311", 311),
        (GROUPS.format(",", ",") + ",,311", 311),
        (GROUPS.format("销售,一组", "研发,二组") + "公司,两组,311", 311),
    ],
)
def test_a_summary_is_left_out_and_named(tables, text, total):
    found, notes = added(tables, text)
    assert found == total and notes and all("Left out" in note for note in notes)


@pytest.mark.parametrize(
    ("text", "kept", "without"),
    [(TWO + "总会计,350", 700, 350), (TWO + "张三,350\n王五,1", 701, 351)],
)
def test_a_row_that_could_be_either_stays_with_a_where_that_works(tables, text, kept, without):
    found, [note] = added(tables, text)
    assert found == kept and "| 350" in note
    assert rows(tables, f"{SUM} {note[note.index('WHERE') :]}") == [[without]]


def test_real_rows_stay_without_a_warning(tables):
    chance = random.Random(57)
    amounts = [chance.randint(1, 4) for _ in range(200)]
    lines = (f"{chance.choice(['Max', 'Min', 'Ann', ''])},{amount}" for amount in amounts)
    assert added(tables, "\n".join(["姓名,金额", *lines, "Max,99"])) == (sum(amounts) + 99, [])


def test_a_total_that_disagrees_is_given_with_the_sum(tables):
    _, notes = added(tables, TWO + "合计,360")
    assert "金额 is 360 there, but they add up to 350" in notes[-1]
    assert len(added(tables, TWO + "合计,350\n王五,1\n合计,1")[1]) == 1


def test_a_long_table_is_checked_too(tables, monkeypatch):
    monkeypatch.setattr(totals, "_ALWAYS", 0)
    monkeypatch.setattr(totals, "_GLANCE", 0)
    groups = "".join(f"甲,{n}\n乙,7\n,{n + 7}\n" for n in range(20))
    assert added(tables, f"姓名,金额\n{groups}")[0] == 330
    plain = "姓名,金额\n" + "甲,3\n" * 50
    assert added(tables, plain + "平均值,3")[0] == 150
    assert "WHERE 金额 IS DISTINCT FROM 150" in added(tables, plain + "本部,150")[1][0]


def test_a_sheet_with_merged_groups_and_capital_figures(tables, tmp_path):
    book = openpyxl.Workbook()
    for line in GROUPS.format(",", ",").split():
        book.active.append([int(c) if c.isdigit() else c or None for c in line.split(",")])
    for cell in book.active["C"][1:]:
        cell.number_format = '[DBNum2][$-804]General"元整"'
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("A5:A7")
    book.save(tmp_path / "t.xlsx")
    assert rows(tables, SUM) == [[311]]


def test_a_second_table_is_refused(tables):
    save(tables, TWO + "\n名单\n部门,年龄\n销售,30\n")
    assert "'部门,年龄' starts a second table" in refusal(lambda: tables.query_tables(SUM))
    for rest in ("\n姓名,金额\n王五,1", "王五,待定\n赵六,1", "\n制表：王,审核：李\n1,2"):
        found, start = layout.find(lines := layout.split(TWO + rest)[0])
        assert not stacked.in_rows(lines[start:], found)


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("SELECT a, b, sum(n) AS n FROM v GROUP BY ROLLUP (a, b)", 6),
        ("SELECT a, sum(n) AS n FROM v GROUP BY a UNION ALL SELECT '合计', 12", 3),
        ("SELECT nullif(a, 'y') AS a, sum(n) AS n FROM v GROUP BY 1", 3),
    ],
)
def test_a_saved_result_has_one_total(tables, tmp_path, query, count):
    values = "WITH v(a, b, n) AS (VALUES ('x', 'p', 1), ('x', 'q', 4), ('y', 'p', 7))"
    tables.save_table("o.csv", f"{values} {query}", totals=True)
    lines = (tmp_path / "o.csv").read_text("utf-8-sig").splitlines()[1:]
    assert len(lines) == count and sum(line.endswith(",12") for line in lines) == 1


def test_only_amounts_are_added_up():
    amounts = ["金额", "同比增长额", "shares", "wage", "sum(price)"]
    others = ["人均销售额", "同比", "年龄", "占比", "名次", "yoy_growth", "age", "Share %"]
    assert list(filter(is_additive, [*amounts, *others])) == amounts


def test_a_query_says_that_it_read_the_attachment_and_not_the_file(tables):
    save(tables, "n\n10\n")
    context = ToolContext(attachments={"t.csv": "n\n1\n"})
    result = tables.query_tables("FROM 't.csv'", context)
    assert result["rows"] == [{"n": 1}] and "FROM './t.csv'" in result["notes"][0]
    assert rows(tables, "FROM './t.csv'", context=context) == [[10]]


@pytest.mark.parametrize("label", ["其中：差旅", "Of which travel"])
def test_a_breakdown_is_warned_of(tables, label):
    filler = "".join(f"项目{number},{7 + number % 3}\n" for number in range(60))
    _, notes = added(tables, f"项目,金额\n费用,100\n{label},40\n{filler}")
    assert any("counts twice" in note and label in note for note in notes)
