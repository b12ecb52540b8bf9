"""What a model wrote is what the Word, PDF or Excel file holds."""

import re
import zipfile

import docx
import openpyxl
import pypdf
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.toolkit import refusal, seeded

from callwright.toolkit.files import Files
from callwright.toolkit.writing.markdown import parse

TEXTS = [
    "2*3*4 cm",
    "5*8=40 and 6*7=42",
    "长*宽*高",
    "３０*４０*５０厘米",
    "3米*4米*5米",
    "(1+2)*3*(4+5)",
    "（甲+乙）*2*（丙）",
    "10%*单价*数量",
    "5 *3* 2",
    "a*b + c*d",
    "2**3 + 4**5",
    "x**2 + y**2，面积",
    "边长**2+宽**2",
    "138****5678 或 139****1234",
    "尾号**1234和**5678",
    "张**、李**",
    "客户王**先生和刘**女士",
    "张*三和李*四",
    "北京市**区**路",
    "*姓名、*电话、*地址",
    "*.py,*.txt",
    "src/**/a/**/*.py",
    "f(*args, **kwargs) g(*a)",
    "__init__.py and __name__ and _id_",
    "____年__月__日",
    "1~~3天，5~~7天",
    "好的~~谢谢~~",
    r"\\server\share\_old",
    r"C:\Program Files\_x\.git\*.txt",
    r"logs\*.txt src\__init__.py",
    r"\d+\.\d+ \(x\) \[y\]",
    "a[i](x) b[0]() [1](见附录)",
    "张三 <a@example.com> <std::vector>",
    "&#0; &#12;",
    "_x0041_",
]
LINES = [">60分", ">= 5", "> 5%", "+ 20", "2024.", "007. 邦德", "3) 三", "-", "~~~ 完 ~~~"]


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture
def written(files, tmp_path):
    """The text of a file, as a library other than ours reads it."""

    def write(kind, markdown):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.{kind}"
        files.write_file(path.name, markdown)
        if kind == "docx":
            return "\n".join(p.text.strip() for p in docx.Document(path).paragraphs).strip()
        if kind == "xlsx":
            return "\n".join(str(c.value) for (c,) in openpyxl.load_workbook(path).active.rows)
        with pypdfium2.PdfDocument(path) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
        return "\n".join(re.sub(r"\s*\d+ / \d+$", "", page) for page in pages).replace("\r", "")

    return write


@pytest.fixture
def sheet(files, tmp_path):
    def write(content):
        files.write_file("a.xlsx", content)
        return openpyxl.load_workbook(tmp_path / "a.xlsx").active

    return write


def table(cells):
    return f"| {cells[0]} |\n|-|\n" + "".join(f"| {cell} |\n" for cell in cells[1:])


@pytest.mark.parametrize("kind", ["docx", "pdf", "xlsx"])
def test_text_that_looks_like_markup_is_kept(written, kind):
    markdown = table(TEXTS) if kind == "xlsx" else "\n\n".join(TEXTS)
    assert written(kind, markdown).splitlines() == TEXTS


@pytest.mark.parametrize("kind", ["docx", "pdf"])
def test_signs_at_the_start_of_a_line_are_kept(written, kind):
    assert written(kind, "\n\n".join(LINES)).splitlines() == LINES
    assert written(kind, "9\n- 5\n* 2") == "9\n- 5\n* 2"
    assert written(kind, "# 请按 #\n\n1\x0b2") == "请按 #\n1[U+000B]2"


@pytest.mark.parametrize("kind", ["docx", "pdf"])
def test_items_keep_their_numbers(written, kind):
    numbered = "1. 甲\n3. 乙\n   2. 丙\n   9. 丁\n7. 戊".replace("乙\n", "乙\n\n")
    assert written(kind, numbered) == "1. 甲\n3. 乙\n2. 丙\n9. 丁\n7. 戊"
    assert written(kind, "1. a\n1. b\n1. c") == "1. a\n2. b\n3. c"
    assert written(kind, "5. |a|\n   |-|").startswith("5.")


@pytest.mark.parametrize(
    ("markdown", "plain", "bold", "slanted"),
    [
        ("共**100**元", "共100元", "100", ""),
        ("**注意：**2个", "注意：2个", "注意：", ""),
        ("这是**“重点”**内容", "这是“重点”内容", "“重点”", ""),
        ("**合计**100元，增长**20%**。", "合计100元，增长20%。", "合计20%", ""),
        ("**2*3*4** cm", "2*3*4 cm", "2*3*4", ""),
        ("In 2024 **30** were *new*.", "In 2024 30 were new.", "30", "new"),
        ("***a*** **b *c*** _d e_", "a b c d e", "ab c", "acd e"),
        ("**见`a`：**内容", "见a：内容", "见a：", ""),
        (r"1\. 2\*3 \*\*a\*\* a\_b &lt;br&gt;", "1. 2*3 **a** a_b <br>", "", ""),
    ],
)
def test_markup_still_works(files, tmp_path, markdown, plain, bold, slanted):
    files.write_file("a.docx", markdown)
    runs = docx.Document(tmp_path / "a.docx").paragraphs[0].runs
    assert "".join(run.text for run in runs) == plain
    assert "".join(run.text for run in runs if run.bold) == bold
    assert "".join(run.text for run in runs if run.italic) == slanted


def test_addresses_and_struck_prices_are_kept(written, tmp_path):
    link = '[见**此**页](https://example.com/报告 "年报") ![图](a.png)'
    shown = '见此页 (https://example.com/报告) "年报" [图] (a.png)'
    assert written("pdf", link) == '见此页 "年报" [图] (a.png)'
    address = pypdf.PdfReader(tmp_path / "0.pdf").pages[0]["/Annots"][0].get_object()["/A"]["/URI"]
    assert address == "https://example.com/%E6%8A%A5%E5%91%8A"
    assert written("docx", link) == shown
    assert written("xlsx", table([link, "~~100~~ 80"])) == f"{shown}\n~~100~~ 80"


def test_a_pdf_joins_no_figures_and_cuts_off_no_line(written):
    assert written("pdf", "1️⃣5个") == "(1)5个"
    assert written("pdf", "ж" * 300).count("ж") == 300


@pytest.mark.parametrize(
    ("text", "value", "shape"),
    [
        ("12.5", 12.5, "0.0"),
        (" 30", 30, "0"),
        ("-0.50", -0.5, "0.00"),
        ("−3", -3, "0"),
        ("+5", 5, "+0;-0"),
        ("1,234.50", 1234.5, "#,##0.00"),
        ("7.5%", 0.075, "0.0%"),
        ("33.333333333333336", 100 / 3, "0." + "0" * 15),
        *[
            (text, text, "@")
            for text in ("007", "13800138000", "1e5", "1,23", "-0", "3.14159265358979323846", "=1")
        ],
    ],
)
def test_plain_numbers_are_numbers(sheet, text, value, shape):
    cell = sheet(f'名称,值\na,"{text}"')["B2"]
    assert (cell.value, cell.number_format) == (value, shape)
    assert cell.data_type == ("s" if shape == "@" else "n")


def test_the_heading_tells_an_amount_from_a_label(sheet):
    rows = "营收|手机号|版本|金额\n-|-|-|-\n13800138000|13800138000|3.10|1234567890123456"
    values = [cell.value for cell in sheet(rows)[2]]
    assert values == [13800138000, "13800138000", "3.10", "1234567890123456"]


def test_excel_is_given_no_escape_to_decode(sheet, tmp_path):
    assert sheet("a_x0041_b")["A1"].value == "a_x0041_b"
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert not any(b"_x0041_" in archive.read(name) for name in archive.namelist())


def test_a_sheet_that_would_mislead(files):
    assert "1,200 is one number" in refusal(lambda: files.write_file("a.xlsx", "品,价\n甲,1,200"))
    assert "one table" in refusal(lambda: files.write_file("a.xlsx", "# 表\n\n|a|\n|-|\n|1|"))
    assert "leaves out: B3" in files.write_file("a.xlsx", "品,价\n甲,5\n乙,6元")


@pytest.mark.parametrize(
    "content",
    [
        "amount\n1,200\n3,400",
        "item,amount\nrent,1,50",
        "item,amount,note\nrent,1,200",
        "item,amount,tax\nrent,1,200",
        "item,amount,misc\nrent,1,50\ncar,300,x",
        "a,b,c\nrent,1,200\ncar,300,x",
        "a,b,c\nrent,12,000\ncar,3,4",
        "rent,1,200\ncar,300",
        "A;1,50\nB;2,75",
        "name;amount\nA;1.200",
    ],
)
def test_a_figure_that_may_be_split_is_refused(files, tmp_path, content):
    assert re.search("(?i)row [12]", refusal(lambda: files.write_file("a.xlsx", content)))
    assert not (tmp_path / "a.xlsx").exists()


@pytest.mark.parametrize(
    "headings",
    [
        *("item,amount,note", "item,amount,account", "item,amount,country", "item,qty,unit"),
        *("item,cost,CostCenter", "item,rent,month", "item,value,date", "item,amount,paid_by"),
        *("name,salary,department", "项目,金额,备注", "项目,金额,分类", "项目,金额,费用类型"),
        *("项目,租金,负责人", "姓名,工资,部门", "项目,金额（元）,日期", "项目,支出,月份"),
    ],
)
@pytest.mark.parametrize(
    ("rows", "remedy"),
    [
        ("rent,1,200", 'as "1,200"'),
        ("rent,1,50", "as 1.50"),
        ("rent,1,200\nfood,2,50", 'as "1","200"'),
    ],
)
def test_half_a_figure_is_not_put_under_a_heading_for_words(files, headings, rows, remedy):
    assert remedy in refusal(lambda: files.write_file("a.xlsx", f"{headings}\n{rows}"))


@pytest.mark.parametrize(
    "headings",
    [
        *("item,qty,price", "item,price,qty", "item,qty,unit_price", "item,price,weight"),
        *("name,age,height", "item,Q1,Q2", "path,id,status", "品名,数量,单价", "品名,单价,库存"),
        *("姓名,语文,数学", "城市,面积,人口", "品名,数量（件）,单价（元/件）"),
    ],
)
@pytest.mark.parametrize("second", [150, 50])
def test_two_numbers_under_headings_for_numbers_stay_apart(sheet, headings, second):
    assert list(sheet(f"{headings}\npen,2,{second}").values)[-1] == ("pen", 2, second)


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("name;amount\nA;1,50", ("A", 1.5)),
        ("name;amount\nA;2,75\nB;1.200", ("B", 1200)),
        ("name;amount\nA;2.75\nB;1,200", ("B", 1200)),
        ("version;amount\n3,10;1.234,5", ("3,10", 1234.5)),
        ('amount\n"1,200"', (1200,)),
        ('item,amount,note\nrent,"1","200"', ("rent", 1, 200)),
        ("item,qty,price\npen,2,150", ("pen", 2, 150)),
        ('item,amount,note\nrent,"1,200",', ("rent", 1200, None)),
        ("month,revenue,cost\nJan,500,300", ("Jan", 500, 300)),
        ("item,amount,month\nrent,1200,12", ("rent", 1200, 12)),
        ("shop,sales,visits\nA,500,12", ("A", 500, 12)),
        ("Sales; draft\nmonth,n\n1,200", (1, 200)),
        ("tags,n\na;b,1", ("a;b", 1)),
    ],
)
def test_a_figure_with_one_reading_is_read(sheet, content, last):
    assert list(sheet(content).values)[-1] == last


def text_of(markdown):
    (block,) = parse(markdown)
    return "".join(span["text"] for span in block["spans"])


OPERANDS = st.sampled_from(["2", "3.5", "４", "x", "π", "长", "5米", "(a+1)", "（乙）", "10%"])
SIGNS = st.sampled_from(["*", "*", " * ", "_", "~", "~~", "+", "=", "\\", "/", "，", " and "])
FORMULAS = st.builds(
    lambda first, rest: first + "".join(map("".join, rest)),
    OPERANDS,
    st.lists(st.tuples(SIGNS, OPERANDS), max_size=8),
)


@seeded
@given(FORMULAS, st.sampled_from(["{}", "**{}**", "# {}", "`{}`", "[{}](https://example.com)"]))
def test_any_formula_survives_inside_any_markup(formula, markup):
    assert text_of(markup.format(formula)) == formula


@seeded
@given(st.lists(st.sampled_from([*"12a中 *_~\\[]()<>&;#!，.", "**", "~~"]), max_size=16))
def test_only_marks_are_ever_dropped_and_no_figures_join(pieces):
    source = f"文 {''.join(pieces)} 文"
    text, left = text_of(source), iter(source)
    assert all(character in left for character in text)
    if "](" not in source:
        assert re.sub(r"[*_~\\]", "", text) == re.sub(r"[*_~\\]", "", source)
        assert re.findall(r"\d+", text) == re.findall(r"\d+", source)
