"""What a person did not touch reaches the tool byte for byte, and what they typed exactly."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import pytest
from playwright.sync_api import expect
from support.browser import press, say

from callwright import tool
from callwright.record.export import export_lines
from callwright.testing import Call

pytestmark = pytest.mark.external

LONG = "1234567890.123456789012"


@dataclass
class Address:
    city: str
    floor: int = 0


@pytest.fixture
def asked(serve, visit):
    """Opens the card of a call to `pay`, whose arguments the model wrote as given."""

    def open_card(arguments):
        got = []

        @tool(approval=True)
        def pay(
            amount: Decimal,
            text: str = "",
            to: Address | None = None,
            extra: dict | None = None,
            rate: float = 1.0,
            speed: Literal["slow", "fast"] = "slow",
            memo: str | None = "none given",
        ) -> str:
            """Pay.

            Args:
                speed: How soon it arrives.
            """
            got.append(locals())
            return "paid"

        site = serve([Call("pay", arguments), lambda request: request.results[0]], tools=[pay])
        page = visit(site.url)
        say(page, "Pay")
        card = page.locator(".approval")
        card.site, card.got = site, got
        return card

    return open_card


def box(card, name):
    return card.get_by_role("textbox", name=name)


def approved(card, label="Approve with changes"):
    """What the tool got."""
    press(card, label)
    expect(card.page.locator(".markdown")).to_contain_text("paid")
    (got,) = card.got
    return got


def refused(card, name, typed, words):
    box(card, name).fill(typed)
    press(card, "Approve with changes")
    expect(card.get_by_role("alert")).to_contain_text(words)
    expect(box(card, name)).to_be_focused()
    expect(box(card, name)).to_have_attribute("aria-invalid", "true")
    assert card.got == []


@pytest.mark.parametrize("typed", [LONG, "19.90"])
def test_a_typed_decimal_arrives_with_all_its_digits(asked, typed):
    card = asked({"amount": 5})
    press(card, "Edit")
    box(card, "amount").fill(typed)
    assert str(approved(card)["amount"]) == typed
    expect(card.page.locator(".markdown")).to_contain_text(typed)


def test_a_models_long_decimal_is_shown_whole_and_arrives_whole(asked):
    card = asked(f'{{"amount": {LONG}}}')
    expect(card.locator("dd")).to_have_text(LONG)
    card.page.reload()
    expect(card.locator("dd")).to_have_text(LONG)
    assert str(approved(card, "Approve")["amount"]) == LONG


def test_what_is_not_touched_arrives_as_it_was(asked):
    text, extra = "\na\r\nb\rc\n\0\u202e ", {"id": 2**63 - 1, "1": 1.0, "0": [1e-7, "\r"]}
    card = asked(f'{{"amount": {LONG}, "rate": 2, {json.dumps({"text": text, "extra": extra})[1:]}')
    press(card, "Edit")
    box(card, "rate").fill("0.5")
    got = approved(card)
    assert (str(got["amount"]), got["text"], got["rate"]) == (LONG, text, 0.5)
    assert repr(got["extra"]) == repr(extra)


def test_a_form_with_no_change_is_a_plain_approval(asked):
    card = asked({"amount": 5, "text": "a\r\nb"})
    press(card, "Edit")
    assert approved(card)["text"] == "a\r\nb"
    expect(card.page.locator(".markdown")).to_have_text("paid")


@pytest.mark.parametrize(
    ("text", "new_line"),
    [("a\r\nb\r\n", "\r\n"), ("a\rb\r", "\n"), ("\na\r\nb\nc\r\r\n", "\n"), ("a\r\r\nb", "\r\n")],
)
def test_typing_leaves_the_line_ends_as_they_were(asked, text, new_line):
    card = asked({"amount": 5, "text": text})
    press(card, "Edit")
    box(card, "text").press("Control+End")
    card.page.keyboard.type("x\ny")
    assert approved(card)["text"] == f"{text}x{new_line}y"


def test_unseen_characters_show_in_the_box_and_stay_what_they_are(asked):
    text = "pay \u202eBob\u200b, not \\u{202e} or \\u{41}"
    card = asked({"amount": 5, "text": text, "extra": {"file": "a\u202etxt.exe\U000e0041"}})
    press(card, "Edit")
    expect(box(card, "text")).to_have_value(r"pay \u{202e}Bob\u{200b}, not \u{5c}u{202e} or \u{41}")
    expect(box(card, "text")).to_have_accessible_description(
        r"A code such as \u{202e} stands for one unseen character."
    )
    expect(box(card, "extra")).to_have_value(r'{"file": "a\u202etxt.exe\udb40\udc41"}')
    box(card, "text").press("Control+Home")
    card.page.keyboard.insert_text("\u2066")
    card.page.keyboard.type("!")
    assert box(card, "text").input_value().startswith(r"\u{2066}!pay")
    box(card, "extra").press("Control+End")
    box(card, "extra").press("ArrowLeft")
    card.page.keyboard.type(', "n": 1')
    got = approved(card)
    assert got["text"] == f"\u2066!{text}"
    assert got["extra"] == {"file": "a\u202etxt.exe\U000e0041", "n": 1}


def test_a_misspelt_key_is_refused(asked):
    card = asked({"amount": 5, "to": {"city": "北京"}})
    press(card, "Edit")
    refused(card, "to", '{"city": "北京", "flor": 3}', "takes no to.flor. It takes: floor, city.")
    box(card, "to").fill('{"city": "北京", "floor": 3}')
    assert approved(card)["to"] == Address("北京", 3)


def test_what_would_not_arrive_as_typed_is_refused_and_the_export_stays_json(asked):
    card = asked({"amount": 5, "extra": {}, "rate": 2})
    press(card, "Edit")
    for typed, words in (
        ('{"a": 1e400}', "extra holds a number that is too large"),
        ('{"a": 1, "a": 2}', "extra has the key a twice"),
        ('{"a": [NaN]}', "extra holds a number that is too large, or is no number"),
        (f'{{"a": {LONG}}}', "extra.a cannot hold that number exactly"),
        ('{"a": "1"', "extra is not valid JSON"),
        ("[]", "extra must be null or an object in { }"),
    ):
        refused(card, "extra", typed, words)
    box(card, "extra").fill('{"a": 1e300}')
    refused(card, "rate", LONG, "The nearest is 1234567890.1234567")
    refused(card, "rate", '"2"', "rate must be a number")
    box(card, "rate").fill("2")
    assert approved(card)["extra"] == {"a": 1e300}
    journal = card.site.agent.setup.journal
    for line in export_lines(journal, journal.runs(limit=1)[0].id):
        json.loads(line, parse_constant=pytest.fail)


def test_optional_arguments_are_added_and_left_out_by_keyboard(asked):
    card = asked({"amount": 5, "rate": 2})
    keyboard = card.page.keyboard

    def tab_to(name):
        target = card.get_by_role("button", name=name, exact=True)
        for _ in range(12):
            keyboard.press("Tab")
            if target.evaluate("button => button === document.activeElement"):
                return keyboard.press("Enter")
        pytest.fail(f"Tab does not reach {name}.")

    card.focus()
    tab_to("Edit")
    expect(box(card, "amount")).to_be_focused()
    expect(card.get_by_role("button", name="Leave out amount")).to_have_count(0)
    tab_to("Leave out rate")
    expect(card.get_by_role("button", name="Add rate")).to_be_focused()
    tab_to("Add speed")
    expect(box(card, "speed")).to_have_value("slow")
    expect(box(card, "speed")).to_have_accessible_description(
        "How soon it arrives. One of: slow, fast"
    )
    keyboard.press("Control+A")
    keyboard.type("fast")
    tab_to("Approve with changes")
    expect(card.page.locator(".markdown")).to_contain_text("paid")
    assert [(got["rate"], got["speed"]) for got in card.got] == [(1.0, "fast")]


def test_an_argument_can_be_added_to_a_call_that_has_none(serve, visit):
    @tool(approval=True)
    def tidy(dry_run: bool = False) -> str:
        return f"dry run: {dry_run}"

    page = visit(serve([Call("tidy"), lambda request: request.results[0]], tools=[tidy]).url)
    say(page, "Tidy")
    press(page, "Edit")
    press(page, "Add dry_run")
    box(page, "dry_run").fill("true")
    press(page, "Approve with changes")
    expect(page.locator(".markdown")).to_contain_text("dry run: True")


@pytest.mark.parametrize(
    ("given", "as_json", "meant"), [(None, False, "null"), ("x", True, None)], ids=str
)
def test_text_and_null_are_told_apart(asked, given, as_json, meant):
    card = asked({"amount": 5, "memo": given})
    press(card, "Edit")
    card.get_by_role("checkbox", name="Write it as JSON").set_checked(as_json)
    box(card, "memo").fill("null")
    assert approved(card)["memo"] == meant
