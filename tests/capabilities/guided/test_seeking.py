"""A look-up that the list lacks is added, and one that names nobody is not made."""

import pytest
from support.guided import small

from callwright import Agent, tool

ROOM = "Wanted: get_room\nget_room: A23"


class Hotel:
    def __init__(self):
        self.made = []

    def find_guest(self, name: str) -> dict:
        """Find a guest's booking id."""
        self.made.append(name)
        return {"booking_id": {"Ada Obi": "B41", "Raj Rao": "B77"}[name]}

    def get_room(self, room_id: str) -> dict:
        """Get a room's cleaner and booking."""
        self.made.append(room_id)
        return {"cleaner": "Dot", "booking_id": "B41"}

    def get_booking(self, booking_id: str) -> dict:
        """Get a booking's guest."""
        self.made.append(booking_id)
        return {"guest": "Ada Obi"}

    def add_breakfast(self, booking_id: str) -> None:
        self.made.append(f"breakfast {booking_id}")

    def send_towels(self, booking_id: str) -> None:
        self.made.append(f"towels {booking_id}")

    def run(self, prompt, *script):
        tools = [self.find_guest, self.get_room, self.get_booking]
        model = small(*script)
        result = Agent(model, tools=[*tools, self.add_breakfast, self.send_towels]).run(prompt)
        assert len(model.requests) == len(script)
        self.asked = [request.messages for request in model.requests]
        return result


@pytest.fixture
def hotel():
    return Hotel()


@pytest.mark.parametrize("guess", [None, "John Smith", "B41"])
def test_a_question_that_the_results_do_not_answer_gets_one_more_look_up(hotel, guess):
    script = ROOM, {"value": guess}, {"tool": "get_booking"}, {"value": "Ada Obi"}, "Ada Obi."
    assert hotel.run("Who is in room A23?", *script).text == "Ada Obi."
    assert hotel.made == ["A23", "B41"] and "John" not in str(hotel.asked[-1])


def test_a_question_that_they_answer_gets_none(hotel):
    hotel.run("Who cleans room A23?", ROOM, {"value": "Dot"}, "Dot.")
    assert hotel.made == ["A23"]


@pytest.mark.parametrize(("answer", "status"), [("From Paris.", "stopped"), ("Unknown.", "done")])
def test_a_name_that_is_still_made_up_is_not_given_as_the_answer(hotel, answer, status):
    guess = {"value": "Paris"}
    script = ROOM, guess, {"tool": "get_booking"}, guess, answer
    result = hotel.run("Where is the guest in room A23 from?", *script)
    assert result.status == status and "Paris" not in result.text


def test_a_look_up_that_is_listed_again_goes_on_to_what_its_id_opens(hotel):
    again = {"room_id": "A23"}
    script = f"{ROOM}\nget_room: the guest", again, again, {"value": "Ada Obi"}, "Ada Obi."
    hotel.run("Who is in room A23?", *script)
    assert hotel.made == ["A23", "B41"]


@pytest.mark.parametrize("words", ["A guest", "the gentleman", "A", "客人", "有位客人"])
def test_nobody_is_looked_up_by_a_word_for_anybody(hotel, words):
    listed = "Wanted: send_towels\nfind_guest: theirs\nsend_towels: up"
    script = [listed, {"name": words}, *[{}] * 9]
    tools = [hotel.find_guest, hotel.send_towels]
    result = Agent(small(*script), tools=tools).run(f"{words} rang. Send towels up for them.")
    assert hotel.made == [] and "Please tell me the booking id" in result.text


def test_a_second_persons_id_is_found_as_the_firsts_was(hotel):
    listed = "Wanted: send_towels\nfind_guest: Ada Obi\nsend_towels: Ada\nsend_towels: Raj"
    guess, ids = {"booking_id": "B42"}, [{"booking_id": each} for each in ("B41", "B77")]
    script = listed, ids[0], guess, guess, {"name": "Raj Rao"}, ids[1], "Sent."
    assert hotel.run("Send towels to Ada Obi and Raj Rao.", *script).status == "done"
    assert hotel.made == ["Ada Obi", "towels B41", "Raj Rao", "towels B77"]


def test_a_side_effect_that_is_wanted_but_has_no_line_and_no_words_for_it_is_left_out(hotel):
    listed, again = (f"Wanted: {x}send_towels\nsend_towels: B41" for x in ("add_breakfast, ", ""))
    script = listed, {"action": "send_towels"}, again, {"booking_id": "B41"}, "Ok."
    assert "I did not run add_breakfast" in hotel.run("Send towels to B41.", *script).text
    assert hotel.made == ["towels B41"]


def test_small_talk_that_the_model_lists_a_task_for_makes_no_call(hotel):
    listed = "Wanted: find_guest\nfind_guest: 今天"
    assert hotel.run("今天辛苦啦！", listed, {"kind": "chat"}, "不客气。").text == "不客气。"
    assert hotel.made == []


def test_a_word_for_anybody_may_be_a_surname(hotel):
    script = "Wanted: find_guest\nfind_guest: him", {"name": "Guest"}, *[{}] * 9
    Agent(small(*script), tools=[hotel.find_guest]).run("Find Mr Guest.")
    assert hotel.made == ["Guest"]


@pytest.mark.parametrize(
    ("name", "is_read"),
    [("open_valve", False), ("follow_user", False), ("打开空调", False), ("open_page", True)],
)
def test_what_opens_a_thing_is_never_called_on_the_chance_that_it_helps(hotel, name, is_read):
    tools = [hotel.get_room, tool(lambda: hotel.made.append("opened"), name=name)]
    model = small(ROOM, *[{"value": None}] * 3)
    Agent(model, tools=tools).run("Who is in room A23?")
    assert ("opened" in hotel.made) == is_read
