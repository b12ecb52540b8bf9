"""A slide is a page, read as its audience sees it."""

import datetime
import io

import pptx
import pytest
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from callwright.tools.documents import read_pages

PLACE = (Cm(1), Cm(5), Cm(9), Cm(5))


@pytest.fixture
def deck():
    return pptx.Presentation()


def add_slide(deck, layout=6):
    return deck.slides.add_slide(deck.slide_layouts[layout])


def add_text(shapes, text, left, top):
    box = shapes.add_textbox(Cm(left), Cm(top), Cm(5), Cm(1))
    box.text = text
    return box


def read(deck, name="a.pptx"):
    output = io.BytesIO()
    deck.save(output)
    return read_pages(output.getvalue(), name)


@pytest.mark.parametrize("name", ["a.pptx", "a.pptm", "a.ppsx"])
def test_slides_come_in_the_shows_order(deck, name):
    for text in ("second", "", "first"):
        add_text(add_slide(deck).shapes, text, 1, 1)
    order = deck.slides._sldIdLst
    order.insert(0, order[-1])
    assert read(deck, name) == ["first", "second", ""]


def test_titles_bullets_numbers_and_looks(deck):
    slide = add_slide(deck, 1)
    slide.shapes.title.text = "Plan"
    slide.placeholders[1].text = "Pay \nOne\nTwo"
    first, *steps = slide.placeholders[1].text_frame.paragraphs
    for text, look in [("500", {"strike": "sngStrike"}), ("10", {}), ("3", {"baseline": "30000"})]:
        run = first.add_run()
        run.text = text
        run.font._element.attrib.update(look)
    for step in steps:
        step.level = 1
        holder = step._p.pPr
        name = holder.tag.replace("pPr", "buAutoNum")
        holder.append(holder.makeelement(name, type="alphaLcParenR", startAt="2"))
    assert read(deck) == ["# Plan\n- Pay ~~500~~10^3\n  b) One\n  c) Two"]


def test_what_the_audience_does_not_see_is_marked(deck):
    slide = add_slide(deck)
    slide._element.set("show", "0")
    add_text(slide.shapes, "switched off", 1, 1)._element[0][0].set("hidden", "1")
    add_text(slide.shapes, "parked", 1, 40)
    slide.notes_slide.notes_text_frame.text = "Smile"
    assert read(deck) == [
        "[Hidden slide]\n[hidden: switched off]\n[hidden: parked]\n\n[Speaker notes]\nSmile"
    ]


@pytest.mark.parametrize(
    ("texts", "expected"), [("A a B b", "A a B b"), ("Tea Rice 40 25", "Tea 40 Rice 25")]
)
def test_shapes_are_read_by_their_places_in_groups_too(deck, texts, expected):
    group = add_slide(deck).shapes.add_group_shape()
    for at, text in reversed(list(enumerate(texts.split()))):
        add_text(group.shapes, text, 1 + at // 2 * 12, 1 + at % 2 * 1.2)
    assert read(deck)[0].split() == expected.split()


def test_a_tables_merged_cells(deck):
    table = add_slide(deck).shapes.add_table(2, 3, *PLACE).table
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    for at, text in {(0, 0): "East", (0, 1): "Both", (1, 2): "8"}.items():
        table.cell(*at).text = text
    assert read(deck) == ["| East | Both | |\n| East (merged) |  | 8 |"]


def test_a_chart_gives_its_data_and_a_picture_its_description(deck):
    data = CategoryChartData(number_format="0%")
    data.categories = [datetime.date(2025, 1, 1), datetime.date(2025, 2, 1)]
    data.add_series("East", (0.07, None))
    data.add_series("West", (0.5, 0.25))
    chart = add_slide(deck).shapes.add_chart(XL_CHART_TYPE.LINE, *PLACE, data).chart
    chart.chart_title.text_frame.text = "Share"
    image = io.BytesIO()
    Image.new("1", (1, 1)).save(image, "PNG")
    add_slide(deck).shapes.add_picture(image, *PLACE)._element[0][0].set("descr", "A cat")
    assert read(deck) == [
        "[chart: Share]\n|  | East | West |\n| 2025-01-01 | 7% | 50% |\n| 2025-02-01 |  | 25% |",
        "[picture: A cat]",
    ]
