"""A small model lists a tool that is near the one that is meant."""

import pytest
from support.guided import small

from callwright import Agent, ToolError, tool
from callwright.capabilities.guided.menu import Entry


class Farm:
    def __init__(self):
        self.done = []

    def find_fields(self, crop: str) -> list[str]:
        """List the names of the fields where a crop grows."""
        if crop != "leeks":
            raise ToolError(f"No crop '{crop}'.")
        return ["Mill Bank"]

    def get_field(self, name: str) -> dict:
        """Get a field's valve, and the minutes that it should run."""
        if name != "Mill Bank":
            raise ToolError(f"No field '{name}'.")
        return {"valve_id": "V19", "minutes": 35}

    def start_watering(self, valve_id: str, minutes: int) -> str:
        """Open a field's valve."""
        self.done.append((valve_id, minutes))
        return "Open."

    def assign_job(self, task: str) -> str:
        """Put a job on the workers' list."""
        self.done.append(task)
        return "Added."

    def run(self, prompt, *script):
        tools = [self.find_fields, self.get_field, self.start_watering, self.assign_job]
        result = Agent(model := small(*script), tools=tools).run(prompt)
        assert len(model.requests) == len(script)
        return result


WATER = "Wanted: start_watering\nget_field: the valve\nstart_watering: go"
JOB = "Wanted: assign_job\nassign_job: see to it"


@pytest.fixture
def farm():
    return Farm()


def test_the_user_is_asked_when_the_request_names_another_side_effect(farm):
    result = farm.run("Water Mill Bank for 30 minutes.", JOB, "Yes", "assign_job")
    assert (result.reason, farm.done) == ("unfinished", [])
    assert result.text.splitlines()[1:] == [
        "1. assign_job: Put a job on the workers' list.",
        "2. start_watering: Open a field's valve.",
    ]


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [("Mend the gate.", ["Yes", "assign_job"]), ("Assign the watering of Mill Bank.", [])],
)
def test_a_side_effect_stands_if_no_other_has_a_better_claim(farm, prompt, asked):
    assert farm.run(prompt, JOB, *asked, {"task": prompt}, "Listed.").status == "done"
    assert farm.done == [prompt]


THIRSTY = "Mill Bank 浇 20 分钟"
VALVE = {"name": "Mill Bank"}, {"valve_id": "V19", "minutes": 20}


def test_a_second_opinion_that_holds_in_both_orders_replaces_the_list(farm):
    result = farm.run(THIRSTY, JOB, "start_watering", "start_watering", WATER, *VALVE, "好。")
    assert (result.text, farm.done) == ("好。", [("V19", 20)])


@pytest.mark.parametrize("opinions", [["none"], ["assign_job", "start_watering"]])
def test_one_that_does_not_leaves_it(farm, opinions):
    farm.run(THIRSTY, WATER, *opinions, *VALVE, "好。")
    assert farm.done == [("V19", 20)]


BOTH = (
    "Wanted: start_watering, assign_job\nget_field: it\nstart_watering: go\nassign_job: see to it"
)


def test_a_second_side_effect_that_the_model_does_not_keep_to_is_left_out_and_named(farm):
    result = farm.run(THIRSTY, BOTH, "start_watering", "none", WATER, *VALVE, "好。")
    assert farm.done == [("V19", 20)] and "没有执行 assign_job" in result.text


def test_a_second_side_effect_that_it_keeps_to_is_made(farm):
    script = BOTH, "start_watering", "assign_job", *VALVE, {"task": "补网"}, "好。"
    assert farm.run(f"{THIRSTY}，再派人补网", *script).text == "好。"
    assert farm.done == [("V19", 20), "补网"]


def test_a_word_that_one_look_up_does_not_know_is_tried_on_one_that_gives_names(farm):
    script = WATER, {"name": "leeks"}, {"valve_id": "V19", "minutes": 20}, "Watered."
    assert farm.run("Water the leeks for 20 minutes.", *script).status == "done"
    assert farm.done == [("V19", 20)]


def test_a_word_that_no_look_up_knows_is_not_replaced(farm):
    result = farm.run("Water the kale for 20 minutes.", WATER, {"name": "kale"}, {"minutes": 20})
    assert (result.reason, farm.done) == ("unfinished", []) and "valve id" in result.text


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [("Water Mill Bank as recommended.", []), ("按推荐的给 Mill Bank 浇水", ["start_watering"])],
)
def test_a_figure_of_a_result_is_used_if_the_request_points_to_it(farm, prompt, asked):
    farm.run(
        prompt, WATER, *asked, {"name": "Mill Bank"}, {"valve_id": "V19", "minutes": 35}, "Ok."
    )
    assert farm.done == [("V19", 35)]


def test_an_hour_gives_sixty_minutes(farm):
    script = WATER, {"name": "Mill Bank"}, {"valve_id": "V19", "minutes": 60}, "Ok."
    farm.run("Water Mill Bank for the next hour.", *script)
    assert farm.done == [("V19", 60)]


@pytest.mark.parametrize(
    ("name", "description", "acts"),
    [
        ("nature_reserve_find_nearby", "Find reserves nearby.", False),
        ("entropy_change_calculate", "Calculate the change.", False),
        ("delete_list", "Find a list and drop it.", True),
        ("price_list_update", "Update the prices.", True),
        ("list_remove", "Take a person off.", True),
        ("search_index_delete", "", True),
        ("list_add_item", "Adds an item.", True),
        ("list_add_item", "添加一项。", True),
        ("price_list_publish", "", True),
        ("search_last_update", "Find the latest.", False),
        ("query_database", "Run a query.", False),
        ("list_order_lines", "Get an order's lines.", False),
        ("query_order", "", False),
        ("describe_club", "Give a club's id and fee.", False),
        ("class_teacher", "Say who teaches a class.", False),
        ("report_fault", "Tell the caretaker what is broken.", True),
        ("show_and_delete", "", True),
        ("stock_check_and_order", "Check the stock.", True),
    ],
)
def test_a_verb_late_in_a_name_may_say_that_a_tool_only_reads(name, description, acts):
    assert Entry.of(tool(lambda: "", name=name, description=description)).acts == acts
