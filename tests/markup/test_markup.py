"""What is markup, and that the terminal and documents lose nothing else."""

import cProfile
import io
import re
from contextlib import suppress

import docx
import pypdfium2
import pytest
from rich.console import Console
from support.markup import FORMULAS, LINES, LITERALS, hostile, lost, noise, replies, squeezed

from callwright.cli.prose import Prose
from callwright.markup import TooDeep, parse
from callwright.toolkit.files import Files


def in_terminal(text, width=200, tail=False):
    console = Console(file=io.StringIO(), width=width, height=1000)
    console.print(Prose(text, tail=tail))
    return "\n".join(line.strip() for line in console.file.getvalue().splitlines())


def in_document(text, path):
    Files(path.parent).write_file(path.name, text)
    if path.suffix == ".docx":
        parts = docx.Document(path).element.xpath("//w:t")
        return "".join(part.text or "" for part in parts)
    with pypdfium2.PdfDocument(path) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    return "".join(re.sub(r"\d+ / \d+\s*$", "", page) for page in pages).replace("\ufffe", "-")


def tagged(spans):
    """As in <strong:a>, and <https://a.b:a> for a link."""
    labels = [",".join(filter(None, [*span["styles"], span["link"]])) for span in spans]
    pairs = zip(labels, spans, strict=True)
    return "".join(f"<{label}:{span['text']}>" if label else span["text"] for label, span in pairs)


def read(text, **options):
    (block,) = parse(text, **options)
    return tagged(block["spans"])


def cells(text):
    (table,) = parse(text)
    return [[tagged(cell) for cell in row] for row in table["rows"]]


@pytest.mark.parametrize("text", LITERALS)
def test_what_could_be_text_is_text(text):
    assert read(text) == text


@pytest.mark.parametrize("text", LINES + FORMULAS)
def test_the_terminal_shows_signs_and_formulas_as_written(text):
    assert in_terminal(text).replace("\n\n", "\n") == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**结论：**晴", "<strong:结论：>晴"),
        ("这是**“重点”**内容", "这是<strong:“重点”>内容"),
        ("共**100元，含税**。", "共<strong:100元，含税>。"),
        ("用**Python**和**Go**写", "用<strong:Python>和<strong:Go>写"),
        ("边长**2，即**面积**", "边长**2，即<strong:面积>"),
        ("**a**/**b** **ii) c**", "<strong:a>/<strong:b> <strong:ii) c>"),
        ("*a* _b c_ ~~d~~ ***e***", "<em:a> <em:b c> <s:d> <em,strong:e>"),
        ("**.env** **src/** **/api**", "<strong:.env> <strong:src/> <strong:/api>"),
        (r"**\(x^2\)**", r"<strong,formula:\(x^2\)>"),
        ("`` a`b `` `*c*`", "<code:a`b> <code:*c*>"),
        (r"\*a b\* 37\*12 \$5 \_c\_", "*a b* 37*12 $5 _c_"),
        (r"\# 1", "# 1"),
        ("R&amp;D &lt;5&nbsp;kg", "R&D <5\u00a0kg"),
        ("Title\n===", "Title"),
        ("## Title ##", "Title"),
        ("# 请按 #", "请按 #"),
        ('[a](https://a.b/x_(y) "t")', '<https://a.b/x_(y):a> "t"'),
        ("[![a](b.png)](https://a.b)", "<https://a.b:[a] (b.png)>"),
        ("[a](javascript:b)", "[a](javascript:b)"),
    ],
)
def test_markup_works(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("before", "address", "after"),
    [
        ("见", "https://example.com/a", "了解更多"),
        ("见", "https://example.com", "，然后"),
        ("见", "https://example.com/", "获取。"),
        ("（", "https://example.com/a?b=1&copy=2", "）"),
        ("(", "http://example.com/a_(b)", ")."),
        ("", "https://example.com/报告/年报.pdf", "已上传"),
        ("", "https://zh.wikipedia.org/wiki/北京", "。"),
        ("", "https://example.com/?q=北京", " "),
        ("", "https://example.com/__init__/*/a", ", and"),
    ],
)
def test_an_address_ends_where_the_words_begin(before, address, after):
    assert read(f"{before}{address}{after}x") == f"{before}<{address}:{address}>{after}x"


@pytest.mark.parametrize(
    "tex", [*FORMULAS, "$x$", "$ n $", "$f(x) = 2x$", r"$5\text{ 元}$", "$$E = mc^2$$", "$x^*$"]
)
def test_a_formula_is_one_span(tex):
    assert read(f"得 {tex}，") == f"得 <formula:{tex}>，"


@pytest.mark.parametrize(
    "text",
    [
        "$ 5 and $ 6",
        "5$ or 6$",
        "$5-10$",
        "$5/$ each",
        "$$ or $$$",
        "$a=${b}",
        "$PATH:$(pwd)",
        "$5 (was $)",
        r"\(see below\)",
        r"^\(a\)",
        r"\([0-9]+\)",
    ],
)
def test_other_uses_of_its_signs_are_no_formula(text):
    assert read(text) == text


def test_lists_quotes_and_code_work():
    text = "- 甲\n  1. 乙\n- + 加\n\n> 引\n> 2024年\n>60分\n\n```py\n- 5\n>1\n```\n***"
    assert in_terminal(text, 20).split("\n") == [
        *["• 甲", "1. 乙", "• + 加", ""],
        *["▌ 引", "▌ 2024年", "", ">60分", ""],
        *["- 5", ">1", "", "─" * 20],
    ]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("| |x| | 2 |", ["|x|", "2"]),
        ("| P(A|B) | a || b |", ["P(A|B)", "a || b"]),
        ("|`a|b`|$|x|$|", ["<code:a|b>", "<formula:$|x|$>"]),
        (r"| a\|b | $\|x\|$ |", ["a|b", r"<formula:$\|x\|$>"]),
        ("|C:\\a\\|5|", ["C:\\a\\", "5"]),
        ("| $5 | 6$ |", ["$5", "6$"]),
        ("| 1 | 2 | 3 |", ["1", "2 | 3"]),
        ("| or | | |", ["or", "|"]),
        ("| 1 |", ["1", ""]),
    ],
)
def test_a_table_drops_no_cell(row, expected):
    assert cells(f"| |a| | b |\n|-|-|\n{row}") == [["|a|", "b"], expected]


@pytest.mark.parametrize("width", [4, 20, 40, 80])
def test_a_narrow_terminal_cuts_nothing_off(width):
    figures = [str(10**11 + number) for number in range(10)]
    table = f"|{'|'.join('abcde')}|\n{'|-' * 5}|\n{'|'.join(figures[:5])}\n{'|'.join(figures[5:])}"
    assert lost(figures, in_terminal(table, width)) == []
    deep = "".join(f"{'   ' * depth}{depth}. 第{figures[depth]}条\n\n" for depth in range(9))
    code = f"x = '{'中7' * 60}'"
    assert squeezed(in_terminal(f"{deep}```py\n{code}\n```", width)) == squeezed(deep + code)


def test_what_nests_too_deep_is_shown_as_written():
    text = "> " * 200 + "word"
    with pytest.raises(TooDeep):
        parse(text)
    assert squeezed(in_terminal(text)) == squeezed(text)


@pytest.mark.parametrize("text", ["长**2+宽**2", "尾号**1234和**5678", "5 *x*2", *FORMULAS[-2:]])
def test_nothing_is_missing_while_text_arrives(text):
    for end in range(1, len(text) + 1):
        assert squeezed(in_terminal(text[:end], tail=True)) == squeezed(text[:end])


def test_the_terminal_loses_no_digit_operator_or_separator():
    for text, facts in replies(300):
        assert lost(facts, in_terminal(text)) == [], text


@pytest.mark.parametrize("name", ["a.docx", "a.pdf"])
def test_a_document_loses_no_digit_operator_or_separator(tmp_path, name):
    texts, facts = zip(*replies(60), ("\n\n".join(FORMULAS), FORMULAS), strict=True)
    shown = in_document("\n\n".join(texts), tmp_path / name)
    assert lost([fact for some in facts for fact in some], shown) == []


def test_no_jumble_of_signs_loses_or_joins_a_figure():
    for text in noise(1000):
        if not re.search("```|~~~|\\]\\(", text):
            figures = re.findall("[0-9]+", in_terminal(text, 400))
            assert figures == re.findall("[0-9]+", text), text


def calls_to_parse(text):
    profile = cProfile.Profile()
    with suppress(TooDeep):
        profile.runcall(parse, text)
    return sum(entry.callcount for entry in profile.getstats())


def test_work_grows_no_faster_than_the_text():
    for (name, short), long in zip(hostile(500).items(), hostile(2000).values(), strict=True):
        assert calls_to_parse(long) < 5 * calls_to_parse(short), name


def test_hostile_text_does_not_swell():
    for name, text in hostile(2000).items():
        assert len(in_terminal(text, 80)) < 50 * len(text), name
