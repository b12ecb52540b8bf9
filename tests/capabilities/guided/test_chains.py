"""A value is passed from one call to the next as it was given."""

import re
from datetime import datetime
from typing import Literal

import pytest
from support.guided import small

from callwright import Agent, ToolError, tool

BOOK = "Wanted: book_visit\nfind_pet: Rex\nbook_visit: book Rex"
VISIT = {"pet_no": "P52", "start": "2026-03-20T15:00", "reason": "dental"}


class Vet:
    def __init__(self):
        self.booked, self.asked = [], []

    def find_pet(self, nickname: str) -> str:
        """Find a pet's number from its name."""
        self.asked.append(nickname)
        if nickname.lower() != "rex":
            raise ToolError(f"No pet '{nickname}'." + " Did you mean Rex?" * (nickname == "Rax"))
        return "Rex is pet P52. His vet is free at 2026-03-20T15:00."

    def get_record(self, pet_no: str) -> dict:
        """Get a pet's vet and repeat medicine."""
        return {"vet": "Dr Lee", "medicine": "Carprofen"}

    def describe_medicine(self, name: str) -> str:
        """Give a medicine's price."""
        if name != "Carprofen":
            raise ToolError(f"No medicine '{name}'.")
        return "It costs 37."

    def book_visit(self, pet_no: str, start: datetime, reason: Literal["check", "dental"]) -> str:
        """Book a visit."""
        self.booked.append((pet_no, start, reason))
        return "Booked."

    def run(self, prompt, *script):
        tools = [self.find_pet, self.get_record, self.describe_medicine, self.book_visit]
        result = Agent(model := small(*script), tools=tools).run(prompt)
        assert len(model.requests) == len(script)
        self.requests = model.requests
        made = (call for each in result.messages for call in each.get("tool_calls", ()))
        self.made = [call["function"]["name"] for call in made]
        return result

    def schema(self, request, name):
        schema = self.requests[request].body["response_format"]["json_schema"]["schema"]
        return schema["properties"][name]["anyOf"][0]


@pytest.fixture
def vet():
    return Vet()


BOOKED = [("P52", datetime(2026, 3, 20, 15), "dental")]
REX = {"nickname": "Rex"}


@pytest.mark.parametrize("slip", [{"pet_no": "52"}, {"start": "2026-03-20T15:00:00Z"}])
def test_a_code_keeps_its_letter_and_a_time_gains_no_zone(vet, slip):
    vet.run("Book Rex a dental at the vet's free slot.", BOOK, REX, VISIT | slip, "Done.")
    assert vet.booked == BOOKED


@pytest.mark.parametrize(("zone", "is_local"), [("", True), (" UTC", False), (" 北京时间", False)])
def test_a_time_has_no_zone_unless_one_was_named(vet, zone, is_local):
    vet.run(f"Book Rex a dental on 20 March, 15:00{zone}.", BOOK, REX, VISIT, "Done.")
    start = vet.schema(2, "start")
    assert ("format" not in start) == is_local
    if is_local:
        assert re.match(start["pattern"], VISIT["start"])
        assert not re.match(start["pattern"], "2026-03-20T15:00:00Z")


def test_one_choice_is_confirmed_though_the_request_says_them(vet):
    script = BOOK, REX, VISIT | {"reason": "check"}, "dental", "dental", "Done."
    vet.run("Rex has bad teeth. Book him in for them.", *script)
    assert vet.booked == BOOKED


def test_a_choice_that_the_model_does_not_keep_to_goes_to_the_user(vet):
    result = vet.run("Rex has bad teeth. Book him in.", BOOK, REX, VISIT, "check", "vet")
    assert vet.booked == [] and "check, dental" in result.text


def test_later_steps_have_the_corrected_spelling(vet):
    vet.run("Book Rax a dental.", BOOK.replace("Rex", "Rax"), {"nickname": "Rax"}, VISIT, "Done.")
    assert "book_visit: book Rex" in vet.requests[2].messages[-1]["content"]


@pytest.mark.parametrize(
    ("given", "suggested", "is_taken"),
    [
        ("B", "Phoebe Marsh", False),
        ("the tennis pro", "Ben Tennyson-Smith", False),
        ("嘉宾", "沈嘉怡", False),
        ("王", "王芳芳芳", False),
        ("A1017", "A1018", False),
        ("a-1017", "A1017", True),
        ("Marsh", "Phoebe Marsh", True),
        ("Febe Marsh", "Phoebe Marsh", True),
        ("王方", "王芳", True),
        ("河滩", "东河滩西头那块地", True),
    ],
)
def test_a_suggestion_is_taken_only_if_it_is_like_what_was_given(given, suggested, is_taken):
    asked = []

    def find_tenant(who: str) -> str:
        asked.append(who)
        if who != suggested:
            raise ToolError(f"No tenant '{who}'. Did you mean {suggested}?")
        return "Flat 5."

    model = small("Wanted: find_tenant\nfind_tenant: them", {"who": given}, "Flat 5.")
    result = Agent(model, tools=[find_tenant]).run(f"Find {given}.")
    assert asked == [given, *[suggested] * is_taken] and suggested in result.text


def test_a_code_that_a_side_effect_does_not_know_is_looked_up_and_given_to_no_other():
    charged, opened = [], []

    def find_extra(name: str) -> dict:
        """Get the code of an extra."""
        return {"extra_code": "X8"}

    def get_booking(booking_id: str) -> dict:
        """Get a booking."""
        opened.append(booking_id)
        return {}

    def add_charge(extra_code: str) -> None:
        if extra_code != "X8":
            raise ToolError(f"No extra has the code '{extra_code}'.")
        charged.append(extra_code)

    tools, tea = [find_extra, get_booking, add_charge], {"name": "tea"}
    codes = {"extra_code": "tea"}, tea, {"extra_code": "X8"}
    Agent(small("Wanted: add_charge\nadd_charge: tea", *codes, "Ok."), tools=tools).run("Add tea.")
    listed = "Wanted: get_booking\nfind_extra: tea\nget_booking: his"
    Agent(small(listed, tea, {"booking_id": None}), tools=tools).run("Is tea on his booking?")
    assert (charged, opened) == (["X8"], [])


@pytest.mark.parametrize(
    ("name", "record", "is_used"),
    [
        ("room", {"room": 214}, True),
        ("room", {"room_no": "214"}, True),
        ("room_number", "She is in room 214.", True),
        ("room", {"room": 2145, "rate": 214}, False),
        ("amount", {"amount": 214}, False),
        ("nights", {"nights": 214}, False),
    ],
)
def test_a_results_figure_is_passed_on_if_it_says_which_and_not_how_much(name, record, is_used):
    used, schema = [], {"properties": {name: {"type": "integer"}}, "required": [name]}
    tools = [
        tool(lambda: record, name="get_booking"),
        tool(lambda **given: used.append(given), name="send_towels", schema=schema),
    ]
    listed = "Wanted: send_towels\nget_booking: hers\nsend_towels: up"
    model = small(listed, {name: 214}, "Sent." if is_used else {name: 214})
    Agent(model, tools=tools).run("Send Ann towels.")
    assert used == [{name: 214}] * is_used


def test_a_word_may_be_copied_with_a_capital(vet):
    vet.run("book rex a dental", BOOK, REX, VISIT, "Done.")
    assert {"rex", "Rex"} <= set(vet.schema(1, "nickname")["enum"])


def test_a_name_is_sought_in_the_record_that_speaks_of_such_things(vet):
    listed = "Wanted: describe_medicine\ndescribe_medicine: its usual"
    script = listed, {"name": "Usual"}, {"pet_no": "P52"}, {"name": "Carprofen"}, "37."
    assert vet.run("What does the usual medicine of P52 cost?", *script).status == "done"
    assert vet.made == ["describe_medicine", "get_record", "describe_medicine"]


def test_a_question_goes_on_from_the_search_that_was_wanted_to_what_it_finds(vet):
    listed = "Wanted: find_pet\nfind_pet: Rex\nget_record: which vet\nfind_pet: Rex"
    vet.run("Which vet does Rex see?", listed, REX, {"pet_no": "P52"}, {"value": "Dr Lee"}, "Lee.")
    assert vet.made == ["find_pet", "get_record"]


def test_a_name_from_the_examples_is_not_looked_up_and_small_talk_sets_off_no_search(vet):
    script = "Wanted: find_pet\nfind_pet: the corgi", {"nickname": "Tim"}, "How sweet!"
    assert vet.run("A corgi came in just now, so sweet.", *script).text == "How sweet!"
    assert vet.made == []
