"""A reply is shown with all its characters, and its formulas are set."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect
from support.browser import held_reply, say
from support.markup import FORMULAS, LINES, LITERALS, hostile, lost, noise, replies, squeezed

from callwright.markup import TooDeep, parse

pytestmark = pytest.mark.external

PHONE = {"width": 390, "height": 844}
DRAWN = """async texts => {
    const { Markdown } = await import(new URL("markdown.js", document.scripts[0].src));
    return texts.map(text => new Markdown().finish(text).textContent);
}"""
PARSED = """async texts => {
    const { parse } = await import(new URL("markup/blocks.js", document.scripts[0].src));
    return JSON.stringify(JSON.parse(texts).map(([text, growing]) => parse(text, growing)));
}"""


@pytest.fixture
def shown(serve, visit):
    """The element that shows a model's reply."""

    def show(reply, **options):
        page = visit(serve([reply]).url, **options)
        say(page, "Go")
        expect(page.locator(".turn")).to_have_attribute("data-status", "done")
        return page.locator(".markdown")

    return show


def requested(page):
    return page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")


def test_no_character_vanishes(shown):
    reply = shown("\n\n".join(LITERALS))
    assert reply.locator("p").all_inner_texts() == LITERALS
    assert not [url for url in requested(reply.page) if re.search("katex|typeset|purify", url)]


def test_signs_and_numbers_at_the_start_of_a_line_stay(shown):
    text = "\n\n又\n\n".join(LINES)
    assert squeezed(shown(text).inner_text()) == squeezed(text)


def test_a_number_is_whole_on_a_phone(shown):
    reply = shown("56088.\n\n123456789. 元", viewport=PHONE)
    expect(reply.locator("> p")).to_have_text("56088.")
    number, words = (reply.get_by_text(text).bounding_box() for text in ("123456789.", "元"))
    assert reply.bounding_box()["x"] <= number["x"] < number["x"] + number["width"] <= words["x"]
    assert number["height"] == words["height"]


def test_markup_works(shown):
    reply = shown(
        "## 题\n\n**见`a`：**内容，*b* ~~c~~\n\n- 甲\n  1. 乙\n\n> 引\n\n|a|\n|-:|\n|1<br>2|"
    )
    for selector, text in {
        "h2": "题",
        "strong": "见a：",
        "strong > code": "a",
        "em": "b",
        "s": "c",
        "ul > li > ol > li": "1. 乙",
        "blockquote": "引",
    }.items():
        expect(reply.locator(selector)).to_have_text(text)
    assert reply.get_by_role("cell").inner_text() == "1\n2"


def test_a_link_takes_in_no_words(shown):
    reply = shown("见https://example.com/a了解更多，或**https://example.com/b**。")
    links = reply.get_by_role("link").evaluate_all("all => all.map(a => [a.href, a.text])")
    assert links == [["https://example.com/a"] * 2, ["https://example.com/b"] * 2]
    expect(reply).to_have_text("见https://example.com/a了解更多，或https://example.com/b。")


def test_formulas_are_set_and_prices_are_not(shown):
    # KaTeX gives the last one style attributes, and the fixture fails on what the policy blocks.
    formulas = [*FORMULAS, r"\(\sqrt{2} \vec{v} \oiint \pmb{x}\)"]
    reply = shown("\n\n".join([*formulas, "$5 and $6"]))
    expect(reply.locator(".katex")).to_have_count(len(formulas))
    expect(reply.locator(".katex-html").first).to_have_text("37×12")
    expect(reply.locator(".katex-display mfrac > mn")).to_have_text(["1", "2"])
    expect(reply.locator("p").last).to_have_text("$5 and $6")
    root = reply.locator(".sqrt svg")
    assert root.evaluate("svg => getComputedStyle(svg).fill") != "none"
    assert root.bounding_box()["width"] > 18
    loaded = "document.fonts.load('1em KaTeX_Main').then(faces => faces.map(face => face.status))"
    assert reply.page.evaluate(loaded) == ["loaded"]
    origin = reply.page.evaluate("location.origin")
    assert all(url.startswith(origin) for url in requested(reply.page))


def test_tex_hides_nothing(shown):
    kept = [
        r"\(\frac{1}{\)",
        r"\(\nonsense{1}\)",
        r"\(2^10\)",
        r"\(1\phantom{000}\)",
        r"\(1\kern-1em 2\)",
        r"\(\href{https://example.com}{5}\)",
        r"\(\def\a{\a\a}\a\)",
        r"\[\begin{alignedat}{999999999}a\end{alignedat}\]",
        "\\(" + r"\sqrt{" * 50 + "1" + "}" * 50 + "\\)",
        "\\(" + "1+" * 5000 + "1\\)",
    ]
    reply = shown("\n\n".join([*kept, r"\(50% \times 3~5 + \color{transparent}7\)"]))
    expect(reply.locator(".katex-html")).to_have_text(["50%×3∼5+7"])
    expect(reply.locator("[style*=transparent]")).to_have_count(0)
    assert reply.locator("p").all_inner_texts()[:-1] == kept


def test_only_so_many_formulas_are_set(shown):
    reply = shown(r"\(x\) " * 1001)
    expect(reply.locator(".katex")).to_have_count(1000)
    expect(reply.locator(".formula").last).to_have_text(r"\(x\)")


def test_a_table_drops_no_cell_and_a_long_one_is_not_tall(shown):
    long = "这是一段很长的中文说明文字，" * 6
    rows = f"| |x| | 北京 | 1 | 2 | {long} |\n| 1 | 2 | 3 | 4 | 5 | 6 |"
    reply = shown(f"| 式 | 城市 | 甲 | 乙 | 说明 |\n{'|-' * 5}|\n{rows}", viewport=PHONE)
    expect(reply.get_by_role("cell")).to_have_text(
        ["|x|", "北京", "1", "2", long, *"1234", "5 | 6"]
    )
    cell = reply.get_by_role("cell", name=long).bounding_box()
    assert cell["height"] < PHONE["height"] / 6 and cell["width"] < PHONE["width"]


def test_the_keyboard_scrolls_what_is_wide(shown):
    terms = "+".join(map(str, range(40)))
    table = f"{'|abcdef' * 12}|\n{'|-' * 12}|"
    reply = shown(
        f"$$y=1$$\n\n{table}\n\n$${terms}$$\n\n即 \\(\\sqrt{{{terms}}}\\)\n\n```\n{terms}\n```",
        viewport=PHONE,
    )
    page = reply.page
    expect(reply.locator(".formula[tabindex]")).to_have_count(2)
    reply.locator("table").focus()
    for selector in ("table", ".display[tabindex]", ".inline", "pre"):
        expect(reply.locator(selector)).to_be_focused()
        page.keyboard.press("ArrowRight")
        expect(reply.locator(selector)).not_to_have_js_property("scrollLeft", 0)
        page.keyboard.press("Tab")
    assert page.locator(".scroller").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_nothing_is_missing_while_text_arrives(serve, visit):
    parts = ["长**2+宽**", "2\n\n\\[\na\n- b", "\n\\]"]
    gates = [threading.Event(), threading.Event()]
    page = visit(serve([held_reply(parts[0], gates[0], parts[1], gates[1], parts[2])]).url)
    try:
        say(page, "Go")
        expect(page.locator(".markdown")).to_have_text("长**2+宽**")
        gates[0].set()
        expect(page.locator(".markdown p")).to_have_text(["长**2+宽**2", "\\[ a - b"])
    finally:
        for gate in gates:
            gate.set()
    expect(page.locator(".katex-html")).to_have_text("a−b")


def test_a_restart_keeps_what_is_drawn_until_more_comes(serve, visit):
    page = visit(serve([]).url)
    expect(page.get_by_role("textbox")).to_be_visible()
    page.evaluate(
        """async () => {
            const { Markdown } = await import(new URL("markdown.js", document.scripts[0].src));
            window.reply = new Markdown();
            document.body.append(reply.element);
            reply.append("one two");
            reply.restart();
        }"""
    )
    expect(page.locator(".markdown")).to_have_text("one two")
    page.evaluate("reply.append('one'), reply.append(' 2')")
    expect(page.locator(".markdown")).to_have_text("one 2")
    assert page.evaluate("reply.restart(), reply.finish().textContent") == "one 2"


def test_the_page_loses_no_digit_operator_or_separator(serve, visit):
    page = visit(serve([]).url)
    texts, facts = zip(*replies(500), strict=True)
    for text, some, drawn in zip(texts, facts, page.evaluate(DRAWN, list(texts)), strict=True):
        assert lost(some, drawn) == [], text


def test_the_page_and_python_read_markdown_alike(serve, visit):
    texts = [*LITERALS, *LINES, *FORMULAS, *hostile(600).values(), *noise(8000, hiding=True)]
    texts += [text[:end] for text, _ in replies(300) for end in (len(text) // 2, None)]
    cases = [(text, number % 3 == 0) for number, text in enumerate(texts)]
    answers = json.loads(visit(serve([]).url).evaluate(PARSED, json.dumps(cases)))
    for (text, growing), answer in zip(cases, answers, strict=True):
        try:
            expected = parse(text, growing=growing)
        except TooDeep:
            expected = None
        assert answer == expected, text
