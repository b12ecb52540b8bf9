import gzip
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.tables import in_process, save, tables  # noqa: F401

from callwright import Agent, Model
from callwright.errors import ToolError
from callwright.evaluation.cases import read_cases
from callwright.testing import ScriptedServer
from callwright.toolkit.files import Files
from callwright.tools.documents import plain

STOCK = "货号,数量\nB7,3"
ASCII = "1,tea\n" * 200_000


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        (STOCK, "gbk", "gb18030"),
        ("朱镕基到访苏州", "gbk", "gb18030"),
        (ASCII + "华东地区,销售额\n", "gbk", "gb18030"),
        ("货号,数量\n" + ASCII, "gbk", "gb18030"),
        ("货号,数量\n" + "苏州,3\n" * 160_000, "gbk", "gb18030"),
        (ASCII * 9 + "华东\n", "gbk", "gb18030"),
        ("姓名", "gbk", "gb18030"),
        ("Name;Größe;Preis\nRené Müller;1,5;3 €", "cp1252", "cp1252"),
    ],
    ids=range(8),
)
def test_a_guessed_encoding_is_read_and_named(text, encoding, named):
    read, remark = plain.decode(text.encode(encoding), "a.csv")
    assert read == text and named in remark


@pytest.mark.parametrize(
    "text",
    [
        *("", "€5", "°C", "Ã©", "~{<:Ky2;~}", "+ZeVnLIqe-", '<meta charset="gbk">中文'),
        *("\x1b[31mred\x1b[0m\n", "a\1b\1c\n", "one\ftwo", ASCII + "é", "\x1b" + ASCII + "苏"),
        "a" + "苏" * 400_000,
        *("a", "1,½", "GIF89a is a format", "\x1b[1mok\x1b[0m\n" * 500, ASCII * 9 + "°C"),
    ],
    ids=range(18),
)
def test_utf8_is_never_taken_for_something_else(text):
    assert plain.decode(text.encode(), "a.txt") == (text, "")


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"], include_characters="\n\t")))
def test_any_text_comes_back_from_unicode(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert plain.decode(text.encode(encoding), "a.txt") == (text, "")


@pytest.mark.parametrize(
    "data",
    [
        random.Random(1).randbytes(2000),
        gzip.compress(b"hello" * 100, mtime=0),
        bytes(100),
        b"SQLite format 3\0" + b"\0\1" * 400,
        (STOCK + "苏").encode("utf-8-sig")[:-1],
    ],
    ids=range(5),
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(ToolError, match=r"a\.csv is not text.*CSV UTF-8") as caught:
        plain.decode(data, "a.csv")
    assert caught.value.code == "file_not_text"


def test_a_tool_and_an_attachment_both_name_the_guess(tmp_path):
    (tmp_path / "a.csv").write_bytes(STOCK.encode("gbk"))
    read = Files(tmp_path).read_file("a.csv")
    assert read.startswith("[The encoding was guessed: gb18030.")
    assert plain.without_remark(read) == STOCK
    with ScriptedServer(["3"]) as server:
        Agent(Model("m", base_url=server.url), journal=None).run("?", files=[tmp_path / "a.csv"])
    assert f'<file name="a.csv">\n{read}\n</file>' in server.requests[0].messages[-1]["content"]


def test_cases_may_be_in_gbk(tmp_path):
    (tmp_path / "c.jsonl").write_bytes('{"prompt": "苏州的天气怎么样？"}'.encode("gbk"))
    notes = []
    [case] = read_cases(tmp_path / "c.jsonl", notes.append)
    assert case.prompt == "苏州的天气怎么样？" and "gb18030" in notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "員工出差的住宿費，每晚不得超過三千元。",
        "日期,客戶,金額\n" + "2025-03-01,台中門市,1200\n" * 200,
        "日期,客戶,金額\n" + ASCII,
    ],
    ids=range(3),
)
def test_big5_is_read(text):
    read, remark = plain.decode(text.encode("big5"), "a.csv")
    assert read == text and "guessed: cp950." in remark


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        ("貨號,數量\nB7,3", "big5", "Big5"),
        ("出張の宿泊費は、一泊一万円までです。", "shift_jis", "Shift-JIS"),
        ("日付,顧客,金額\n" + "2025-03-01,東京支店,1200\n" * 200, "shift_jis", "Shift-JIS"),
        ("Die Größe der Datei ist ungültig.", "cp1252", "Windows-1252"),
    ],
    ids=range(4),
)
def test_an_encoding_that_passes_for_gbk_is_named(text, encoding, named):
    _, remark = plain.decode(text.encode(encoding), "a.csv")
    assert re.search(rf"guessed: gb18030\. It may be [^.]*{named}", remark)
    assert plain.without_remark(f"[{remark}]\nx") == "x"


@pytest.mark.parametrize("cell", ["￥592", "25℃", "√", "𠮷"])
def test_a_gbk_table_full_of_signs_is_not_taken_for_another(cell):
    text = "数量,客户,姓名,工资\n" + f"1,{cell},{cell},{cell}\n" * 30
    assert plain.decode(text.encode("gb18030"), "a.csv")[0] == text


@pytest.mark.parametrize("text", ["品名,单价\n咖啡,€3\n", "金额\n€12\n€7\n", "单价,€\n"])
def test_a_small_table_with_a_sign_that_only_gb18030_has_is_not_taken_for_big5(text):
    assert plain.decode(text.encode("gb18030"), "a.csv")[0] == text


def test_plain_gbk_raises_no_doubt():
    data = "员工出差的住宿费，每晚不得超过五百元。".encode("gbk")
    assert "may be" not in plain.decode(data, "a.txt")[1]


@pytest.mark.parametrize("name", ["t.csv", "t.xls"])
def test_a_query_names_the_doubt_too(tables, name):  # noqa: F811
    save(tables, "顧客,金額\nさくら銀行の東京支店,1200\n", name, "shift_jis")
    assert "Shift-JIS" in " ".join(tables.query_tables("FROM t")["notes"])


def test_a_hong_kong_character_does_not_spoil_a_big5_file():
    text = "姓名,地址\n" + "陳美華,九龍觀塘道\n" * 200 + "張國榮,石硤尾邨\n"
    assert plain.decode(text.encode("big5hkscs"), "a.csv")[0] == text
