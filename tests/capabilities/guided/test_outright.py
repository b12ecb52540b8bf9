"""A request that spells out its calls is put to a small model in its own format."""

import pytest
from support.guided import small

from callwright import Agent, tool
from callwright.testing import Call, Reply

TWO_AREAS = "Wanted: get_area\nget_area: 3 by 4\nget_area: 5 by 6"
FIRST, SECOND = {"width": 3, "height": 4}, {"width": 5, "height": 6}


class Garden:
    def __init__(self):
        self.made = []

    def get_area(self, width: int, height: int) -> int:
        """Get the area of a bed."""
        self.made.append((width, height))
        return width * height

    def water_bed(self, bed: int, litres: int) -> str:
        """Water a bed."""
        self.made.append((bed, litres))
        return "Watered."

    def find_bed(self, name: str) -> dict:
        """Look a bed up."""
        return SECOND

    def run(self, prompt, *script, tools=None):
        self.model = small(*script)
        result = Agent(
            self.model, tools=tools or [self.get_area, self.water_bed, self.find_bed]
        ).run(prompt)
        assert len(self.model.requests) == len(script)
        return result


@pytest.fixture
def garden():
    return Garden()


def calls(name, *arguments):
    return Reply(calls=[Call(name, each) for each in arguments])


def offered(request):
    return [each["function"]["name"] for each in request.body.get("tools", ())]


def test_one_request_with_only_the_listed_tools_writes_all_the_calls(garden):
    script = TWO_AREAS, calls("get_area", FIRST, SECOND), "12 and 30."
    assert garden.run("Areas of 3 by 4 and 5 by 6?", *script).text == "12 and 30."
    assert sorted(garden.made) == [(3, 4), (5, 6)]
    assert list(map(offered, garden.model.requests)) == [[], ["get_area"], []]
    assert "get_area(5, 6) -> 30" in garden.model.requests[-1].messages[-1]["content"]


def test_a_step_that_it_leaves_out_is_still_taken(garden):
    garden.run("Areas of 3 by 4 and 5 by 6?", TWO_AREAS, calls("get_area", FIRST), SECOND, "Done.")
    assert garden.made == [(3, 4), (5, 6)]


@pytest.mark.parametrize(
    "written",
    [
        calls("water_bed", {"bed": 2, "litres": 5}, {"bed": 5, "litres": 2}),
        calls("water_bed", {"bed": 2}),
        calls("get_area", FIRST),
        "I will water it.",
    ],
    ids=["one too many", "a value missing", "another tool", "no call"],
)
def test_calls_that_will_not_do_are_dropped_and_the_steps_run(garden, written):
    script = "Wanted: water_bed\nwater_bed: bed 2", written, {"bed": 2, "litres": 5}, "Watered."
    assert garden.run("Water bed 2 with 5 litres.", *script).status == "done"
    assert garden.made == [(2, 5)]


def test_a_figure_that_nobody_gave_is_asked_for(garden):
    made_up = {"bed": 2, "litres": 50}
    script = "Wanted: water_bed\nwater_bed: bed 2", calls("water_bed", made_up), made_up
    result = garden.run("Water bed 2.", *script, tools=[garden.water_bed])
    assert (result.reason, garden.made) == ("unfinished", []) and "the litres" in result.text


def test_it_is_not_tried_after_a_look_up_or_for_a_call_that_needs_approval(garden):
    listed = "Wanted: get_area\nfind_bed: the roses\nget_area: the roses"
    garden.run("What area have the roses?", listed, {"name": "roses"}, SECOND, "30.")
    assert garden.made == [(5, 6)] and not any(map(offered, garden.model.requests))
    script = "Wanted: water_bed\nwater_bed: bed 2", {"bed": 2, "litres": 5}
    guarded = [tool(garden.water_bed, approval=True)]
    assert garden.run("Water bed 2 with 5 litres.", *script, tools=guarded).status == "paused"


def test_a_model_that_will_not_use_a_tool_that_nobody_named_is_believed(garden):
    script = (
        "Wanted: get_area\nget_area: a bed",
        "Yes",
        "I have no tool for it. " * 500,
        "It is 14.",
    )
    result = garden.run("What is the perimeter of 3 by 4?", *script)
    assert (result.text, garden.made) == ("It is 14.", [])
    assert result.usage.output_tokens < 200  # The refusal was not read to its end.


@pytest.mark.parametrize("form", [None, "hermes"])
def test_a_reply_that_goes_round_again_counts_up_to_there(garden, form):
    made = [Call("get_area", each) for each in [FIRST, FIRST, SECOND, *[FIRST, SECOND] * 20]]
    model = small(TWO_AREAS, Reply(calls=made, finish="length"), "Done.", tool_format=form)
    result = Agent(model, tools=[garden.get_area]).run("Areas of 3 by 4 and 5 by 6?")
    assert (result.text, sorted(garden.made)) == ("Done.", [(3, 4), (5, 6)])
    assert form or result.usage.output_tokens < 200  # The rest was not read.


def test_a_look_up_of_one_word_is_left_to_its_step(garden):
    garden.run(
        "Find the bed of roses.", "Wanted: find_bed\nfind_bed: roses", {"name": "roses"}, "Ok"
    )
    assert not any(map(offered, garden.model.requests))
