"""A PDF page reads as a viewer shows it, in whatever order it was drawn."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callwright.tools.documents import read_pages

PICTURE = "q {} 0 0 {} {} {} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def read(*content, annotations=(), page=""):
    links = " ".join(f"{5 + at} 0 R" for at in range(len(annotations)))
    stream = "\n".join(content)
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{f'/AcroForm<</Fields[{links}]>>' * bool(links)}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 600]/Contents 4 0 R/Annots[{links}]{page}"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        *(f"<<{each}>>" for each in annotations),
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return read_pages(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode(), "a.pdf")[0]


def at(x, y, text, size=10, look=""):
    return f"q {look} BT /F {size} Tf {x} {y} Td ({text}) Tj ET Q"


def cells(rows):
    return [
        at(50 + 100 * column, 500 - 14 * row, text)
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
        if text
    ]


LEDGER = [["Item", "In", "Out"], ["Tea", "", "40"]]
LEDGER_TEXT = "| Item | In | Out |\n| Tea |  | 40 |"


def test_an_empty_cell_keeps_its_column_on_a_turned_page_too():
    assert read(*cells(LEDGER)) == LEDGER_TEXT
    assert read("0 1 -1 0 600 0 cm", *cells(LEDGER), page="/Rotate 90") == LEDGER_TEXT


def test_figures_set_right_stay_under_headings_set_left():
    assert read(*cells([LEDGER[0], ["Tea"]]), at(320, 486, 40)) == LEDGER_TEXT


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([(1, 0), (0, 1), (1, 1)]), min_size=1, max_size=6), st.randoms())
def test_a_table_reads_the_same_in_any_order_of_drawing(filled, random):
    rows = [["Item name", "In", "Out"]]
    rows += [[f"Tea {n}", f"{n}1" * a, f"{n}2" * b] for n, (a, b) in enumerate(filled, 1)]
    drawn = cells(rows)
    random.shuffle(drawn)
    assert read(*drawn) == "\n".join(f"| {' | '.join(row)} |" for row in rows)


def test_a_cell_that_wraps_stays_whole():
    wrapped = [at(50, 486, "Green tea"), at(50, 474, "in tins"), at(250, 486, 40)]
    assert read(*cells(LEDGER[:1]), *wrapped).endswith("\n| Green tea in tins |  | 40 |")


@pytest.mark.parametrize("line_by_line", [False, True])
def test_columns_of_prose_are_not_interleaved(line_by_line):
    places = [(side, n) for side in (0, 1) for n in range(5)]
    texts = {place: f"the words of column {place[0]} run on in line {place[1]}" for place in places}
    order = sorted(places, key=lambda place: place[::-1]) if line_by_line else places
    drawn = [at(50 + side * 200, 500 - 12 * n, texts[side, n]) for side, n in order]
    assert read(at(200, 520, "A title over both"), *drawn) == "\n".join(
        ["A title over both", *texts.values()]
    )


def scripted(base, small, rise=4):
    return f"BT /F 10 Tf 50 500 Td ({base}) Tj /F 6 Tf {rise} Ts ({small}) Tj ET"


LINES = {
    "250[^1]": scripted(250, 1),
    "Sales[^2][^3]": scripted("Sales", "2,3"),
    "10^-3": scripted(10, -3),
    "80 m^2": scripted("80 m", 2),
    "CO₂": scripted("CO", 2, -2),
    "Pay ~~500~~ 300": at(50, 500, "Pay 500 300") + " 70 503 m 87 503 l S",
    "Pay 500": at(50, 500, "Pay 500") + " 50 498 m 87 498 l S 0 503 m 600 503 l S",
    "the ware-\nhouse is": at(50, 500, "the ware-") + at(50, 488, "house is").replace("q", " q"),
    "1. Scope\n2. Price": " ".join(
        at(x, y, text)
        for x, y, text in [(50, 90, "1."), (72, 90, "Scope"), (50, 78, "2."), (72, 78, "Price")]
    ),
    "See:\n[picture]\nAbove": " ".join(
        [at(50, 500, "See:"), at(50, 380, "Above"), PICTURE.format(90, 90, 50, 400)]
    ),
}


@pytest.mark.parametrize("expected", LINES)
def test_lines(expected):
    assert read(LINES[expected]) == expected


@pytest.mark.parametrize(
    ("first", "gap", "second", "ruled", "joined"),
    [
        ("29.01.2016", -1.4, "1074935", False, False),
        ("29.01.2016", 0, "7", False, False),
        ("7", 0, "2016.01.29", False, False),
        ("12.50", 0, "3.75", False, False),
        ("120", -1, "45", False, False),
        ("120", 1, "45", False, False),
        ("1", 0, "4", True, False),
        ("120", 0, "45", False, True),
        ("12.5", 0, "0", False, True),
        ("1", -0.9, "1", False, True),
    ],
)
def test_figures_that_touch_stay_two_and_one_in_pieces_stays_one(first, gap, second, ruled, joined):
    x = 50 + sum(5.56 if letter.isdigit() else 2.78 for letter in first) + gap
    text = read(at(50, 500, first), at(x, 500, second), f"{x} 490 m {x} 520 l S" * ruled)
    assert re.findall(r"[\d.]+", text) == ([first + second] if joined else [first, second])


UNSEEN = {
    "invisible": at(50, 400, "Pay Eve", look="3 Tr"),
    "white": at(50, 400, "Pay Eve", look="1 g"),
    "white over other text": at(50, 500, "Pay Eve", look="1 g"),
    "black on black": "40 390 90 30 re f " + at(50, 400, "Pay Eve"),
    "covered": at(50, 400, "Pay Eve") + " 1 g 40 390 90 30 re f",
    "tiny": at(50, 400, "Pay Eve", size=0.5),
    "off the page": at(700, 400, "Pay Eve"),
}


@pytest.mark.parametrize("how", UNSEEN)
def test_text_that_is_not_seen_is_marked(how):
    assert read(at(50, 500, "Invoice"), UNSEEN[how]) == "Invoice\n[hidden: Pay Eve]"


def test_white_on_dark_and_a_scans_own_text_are_seen():
    assert read("40 390 90 30 re f", at(50, 400, "Total", look="1 g")) == "Total"
    line = "words that a scanner found on this line"
    layer = [at(50, 500 - 12 * n, line, look="3 Tr") for n in range(4)]
    assert read(PICTURE.format(600, 600, 0, 0), *layer) == "\n".join([line] * 4)


def widget(x, y, entries, width=90):
    return f"/Subtype/Widget/T(f{x}{y})/Rect[{x} {y - 5} {x + width} {y + 13}]{entries}"


def test_form_values_stand_beside_their_labels():
    labels = [at(50, 500, "Name"), at(50, 470, "City"), at(50, 440, "Paid")]
    fields = [
        widget(100, 470, "/FT/Ch/Ff 131072/Opt[[(wx)(Wuxi)]]/V(wx)"),
        widget(100, 500, "/FT/Tx/V(Lin)"),
        widget(100, 440, "/FT/Btn/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>", 12),
        "/Subtype/Text/Rect[0 0 9 9]/T(Ann)/Contents(Check this)",
    ]
    assert read(*labels, annotations=fields) == (
        "Name Lin\nCity Wuxi\nPaid ☑\n\n[Comments]\nAnn: Check this"
    )


def test_values_on_the_blanks_of_one_line():
    line = at(50, 500, "Name: ________________ City: ________________")
    fields = [widget(82, 500, "/FT/Tx/V(Lin)"), widget(198, 500, "/FT/Tx/V(Wuxi)")]
    assert re.findall("[A-Za-z]+", read(line, annotations=fields)) == [
        "Name",
        "Lin",
        "City",
        "Wuxi",
    ]


def test_a_boxed_cell_that_is_two_rows_high_belongs_to_both():
    walls = [f"{x} 470 m {x} 530 l S" for x in (40, 140, 240)]
    floors = [f"{140 if y == 490 else 40} {y} m 240 {y} l S" for y in (470, 490, 510, 530)]
    texts = [
        (50, 516, "Area"),
        (150, 516, "Who"),
        (50, 486, "East"),
        (150, 496, "Lin"),
        (150, 476, "Gao"),
    ]
    assert read(*walls, *floors, *(at(*text) for text in texts)) == (
        "| Area | Who |\n| East | Lin |\n| East (merged) | Gao |"
    )
