import asyncio
import csv
import datetime
import io
import re
import subprocess
import sys
import zipfile

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callwright.errors import ToolError
from callwright.toolkit.files import Files
from callwright.toolkit.pdf import Pdf
from callwright.toolkit.workspace import Workspace
from callwright.toolkit.writing.sheets import safe_csv
from callwright.tools.context import ToolContext
from callwright.tools.documents import Passage, find_passages, read_pages
from callwright.tools.documents.limits import page_numbers

seeded = settings(derandomize=True, database=None, deadline=None)
ORDERS = "订单,客户\nA1,张伟\n"


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


def saved(document):
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def edited(data, member, pattern, replacement):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == member:
                content, count = re.subn(pattern.encode(), replacement.encode(), content)
                assert count
            new.writestr(name, content)
    return output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    assert read_pages(ORDERS.replace("\n", newline).encode(encoding), "a.CSV") == [ORDERS]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xlsb", b"", r"Save it as \.xlsx"),
        ("a.doc", b"", r"Save it as \.docx"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.xlsx", b"a,b", "damaged"),
        ("a.docx", saved(openpyxl.Workbook()), r"not really \.docx"),
    ],
    ids=range(5),
)
def test_unreadable_office_files_name_the_cause(name, data, cause):
    with pytest.raises(ToolError, match=cause):
        read_pages(data, name)


def test_an_office_file_is_measured_unpacked():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(201):
            archive.writestr(str(number), bytes(10**6))
    with pytest.raises(ToolError, match="over 200 MB"):
        read_pages(output.getvalue(), "a.xlsx")


def test_without_extras_text_works_and_the_rest_names_its_extra():
    program = """
import sys
sys.modules.update(dict.fromkeys(["xlrd", "lxml", "pypdfium2", "PIL", "numpy", "typst"]))
import callwright.toolkit.pdf, callwright.toolkit.ocr
from callwright.errors import MissingExtra
from callwright.tools.documents import read_pages
print(read_pages(b"plain", "a.md"))
files = {"a.xls": bytes.fromhex("d0cf11e0"), "b.xls": b"<table>"}
for name in (*files, "a.pdf", "a.png"):
    try:
        read_pages(files.get(name, b""), name)
    except MissingExtra as error:
        print(str(error).split()[-1])
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["['plain']", *['".[toolkit]"'] * 3, '".[ocr]"']


def test_cells_read_as_excel_means_them():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "订单"
    sheet.append([datetime.date(2026, 1, 2), datetime.datetime(2026, 1, 2, 9, 30), True, "a,b"])
    sheet.append([])
    sheet.append([0.1 + 0.2, 0.075, 501, None, 13800138000, "=A3*2", "=1+1"])
    sheet["B3"].number_format, sheet["C3"].number_format = "0.0%", "000000"
    book.create_sheet("old").sheet_state = "hidden"
    data = edited(
        saved(book), "xl/worksheets/sheet1.xml", r"1\+1</f><v ?/?>(</v>)?", "1+1</f><v>2</v>"
    )
    data = edited(data, "xl/worksheets/sheet1.xml", 'ref="A1:G3"', 'ref="A1"')
    assert read_pages(data, "a.xlsx") == [
        'Sheet: 订单\n2026-01-02,2026-01-02 09:30:00,TRUE,"a,b"\n'
        "0.3,7.5%,000501,,13800138000,=A3*2,2",
        "Sheet: old (hidden)",
    ]


def test_word_keeps_order_pages_and_tracked_changes():
    document = docx.Document()
    document.add_heading("合同", 1)
    document.add_paragraph("CHANGE")
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "a|b"
    table.cell(1, 2).text = "x\ny"
    document.add_page_break()
    document.add_paragraph("付款", "List Bullet")
    document.sections[0].header.paragraphs[0].text = "机密"
    change = (
        "<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins><w:r><w:t>45</w:t></w:r></w:ins>"
        "<w:sdt><w:sdtContent><w:r><w:t>天</w:t></w:r></w:sdtContent></w:sdt>"
    )
    data = edited(saved(document), "word/document.xml", "<w:r><w:t>CHANGE</w:t></w:r>", change)
    assert read_pages(data, "a.docx") == [
        "# 合同\n45天\n\n| a\\|b | |  |\n|  |  | x<br>y |",
        "- 付款\n\n[Headers, footers and notes]\n机密",
    ]


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ("", [1, 2, 3, 4]),
        ("4, 1 - 2", [1, 2, 4]),
        ("第２至３页", [2, 3]),
        ("pages 1 to 2", [1, 2]),
        ("3-", [3, 4]),
        ("3-99", [3, 4]),
    ],
)
def test_page_ranges(pages, expected):
    assert page_numbers(pages, 4, "a") == expected


@pytest.mark.parametrize(
    ("pages", "cause"), [("0", "1 to 4"), ("5", "no page 5"), ("3-2", "backwards"), ("x", "like")]
)
def test_bad_page_ranges(pages, cause):
    with pytest.raises(ToolError, match=cause):
        page_numbers(pages, 4, "a")


@seeded
@given(st.text("0123459-, 页", max_size=12))
def test_any_range_is_refused_or_in_bounds(pages):
    try:
        numbers = page_numbers(pages, 30, "a")
    except ToolError:
        return
    assert numbers == sorted(set(numbers) & set(range(1, 31))) != []


def test_passages_name_their_file_and_page():
    documents = {"a.pdf": ["考勤制度", "", "员工的年\n假为十五天。"], "b.md": ["假期 今年 Refunds"]}
    assert find_passages(documents, "年假", 1) == [Passage("a.pdf", 3, "员工的年\n假为十五天。")]
    assert [p.file for p in find_passages(documents, "refund", 5)] == ["b.md"]
    assert find_passages(documents, "zebra", 5) == find_passages({}, "zebra", 5) == []


@seeded
@given(st.integers(0, 700), st.sampled_from(["word ", "文字。", "a,b\n", "para\n\n"]))
def test_a_word_is_found_wherever_it_falls(before, filler):
    [passage] = find_passages({"a": [f"{filler * before}needle {filler * 300}"]}, "needle", 5)
    assert "needle" in passage.text
    assert len(passage.text) <= 600


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.xltx"])
def test_rows_come_with_their_column_names(name):
    table = "三月订单,,\n订单,客户,金额\n" + "A,张伟,1\n" * 500 + "B,欧阳修,2\n"
    [passage] = find_passages({name: [table]}, "欧阳修", 1)
    assert passage.text.startswith("订单,客户,金额\n")
    assert passage.text.endswith("B,欧阳修,2")


def test_search_covers_each_format_and_says_what_it_left_out(files, tmp_path):
    for name in ("a.md", "sub/b.csv", "c.xlsx", "d.docx", "e.pdf"):
        files.write_file(name, "差旅报销上限")
    (tmp_path / "old.txt").write_bytes(bytes(range(256)))
    (tmp_path / "photo.jpg").write_bytes(b"")
    found = files.search_files("报销")
    assert len(re.findall(r"\[(a\.md|sub/b\.csv|c\.xlsx|d\.docx|e\.pdf), page 1\]", found)) == 5
    assert "2 file(s) not searched:\nold.txt is not text" in found
    assert files.search_files("报销", "sub") == "[sub/b.csv, page 1]\n差旅报销上限"
    assert files.search_files("zebra", "a.md").startswith("Nothing matches in 1 file")


def test_listing_and_search_keep_to_the_workspace(tmp_path):
    root = tmp_path / "work"
    for name in ("private", "work/.env", "work/.git/x", "work/node_modules/x", "work/a/b.TXT"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("token")
    for name, target in {"out": "../private", "up": "..", "env": ".env", "self": "."}.items():
        (root / name).symlink_to(target)
    files = Files(root)
    assert files.list_files() == files.list_files(pattern="*.txt") == "a/b.TXT (5 B)"
    assert files.list_files(pattern="pdf").startswith("No files")
    assert files.search_files("token") == "[a/b.TXT, page 1]\ntoken"
    assert ".env (5 B)" in Files(Workspace(root, hidden=True)).list_files()
    for call in (files.read_file, files.list_files, lambda path: files.write_file(path, "x")):
        with pytest.raises(ToolError, match="outside"):
            call("out")
    assert (tmp_path / "private").read_text() == "token"


def test_a_long_listing_says_it_is_cut(files, tmp_path):
    for number in range(502):
        (tmp_path / f"{number}.txt").touch()
    *names, last = files.list_files().splitlines()
    assert len(names) == 500
    assert last.startswith("Only the first 500")


def test_only_overwriting_needs_approval(files, tmp_path):
    (tmp_path / "old.pdf").touch()
    (tmp_path / "link.pdf").symlink_to("old.pdf")
    for writer in (files.write_file, Pdf(tmp_path).make_pdf):
        paths = ("new.pdf", "old.pdf", "absent/../old.pdf", "link.pdf")
        asked = [asyncio.run(writer.needs_approval({"path": path})) for path in paths]
        assert asked == [False, True, True, True]


def test_writing_reports_the_file_and_keeps_its_permissions(files, tmp_path):
    context = ToolContext()
    assert files.write_file("新/a.txt", "你好", context) == "Saved 新/a.txt (6 B)."
    target = tmp_path / "新/a.txt"
    assert context._files == [str(target)]
    target.chmod(0o600)
    files.write_file("新/a.txt", "")
    assert files.read_file("新/a.txt") == "(no text)"
    assert target.stat().st_mode & 0o777 == 0o600
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "\ud83d", "half an emoji"),
        ("a.xlsx", 'a,"b', "not valid CSV"),
        ("a.xlsx", "x" * 40_000, "Row 1"),
        ("a.docx", "|a|\n|-|\n|1|2|", "Line 3 has more cells"),
        ("a.docx", "> " * 200 + "deep", "nests"),
        ("a.pdf", " ", "empty"),
        ("a.pdf", "x" * 500_001, "over 500,000"),
        ("a.pdf", "|a|b|\n|-|-|\n" + "|||\n" * 25_000, "50,000 cells"),
        ("a.xls", "a", "cannot be written"),
    ],
    ids=range(9),
)
def test_a_refused_write_leaves_the_old_file(files, tmp_path, name, content, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(ToolError, match=cause):
        files.write_file(name, content)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_every_excel_cell_is_text(files, tmp_path, separator):
    row = ["=1+1", "007", "110101199003074514", "#N/A", "张伟"]
    files.write_file("a.xlsx", separator.join(row))
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[1]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in row]


def test_a_markdown_table_becomes_a_sheet(files):
    files.write_file("a.xlsx", "| 订单 | 客户 |\n|---|---|\n| A1 | **张伟** |")
    assert files.read_file("a.xlsx") == f"Sheet: Sheet\n{ORDERS}".strip()


def test_csv_opens_in_excel_with_no_formula(files, tmp_path):
    assert "3 value(s)" in files.write_file("a.csv", '=1+1,"@a",-2.5,-,张伟;+b\n')
    assert (tmp_path / "a.csv").read_bytes().decode() == "\ufeff'=1+1,\"'@a\",-2.5,-,张伟;'+b\n"


@settings(seeded, max_examples=500)
@given(st.text('=+-a1,;"\t\n', max_size=12), st.sampled_from(",;\t"))
def test_no_separator_uncovers_a_formula(content, separator):
    text = safe_csv(content)[0].decode("utf-8-sig")
    assert text.replace("'", "") == content
    for row in csv.reader(io.StringIO(text), delimiter=separator):
        assert not [cell for cell in row if re.match(r"=|[-+]1*[-+=a]", cell)]


def test_word_files_are_written_from_markdown(files, tmp_path):
    files.write_file(
        "a.docx", "# 周报\n**注意：**内容\n\n3. 三\n4. 四\n\n|a|b|\n|-|-|\n|1|2|\n\n完"
    )
    assert (
        files.read_file("a.docx")
        == "# 周报\n注意：内容\n3. 三\n4. 四\n\n| a | b |\n| 1 | 2 |\n\n完"
    )
    assert [run.bold for run in docx.Document(tmp_path / "a.docx").paragraphs[1].runs] == [
        True,
        None,
    ]
