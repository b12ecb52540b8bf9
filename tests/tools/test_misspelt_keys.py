"""A key that a typed parameter would drop goes back to the model that wrote it."""

import pytest
from pydantic import BaseModel
from support.agents import last_result

from callwright import Agent, tool
from callwright.testing import Call, ScriptedModel


class Order(BaseModel):
    item: str
    dry_run: bool = False
    labels: dict[str, str] = {}


def run(*calls, **options):
    placed = []

    def place(orders: list[Order]) -> str:
        placed.extend(orders)
        return "placed"

    stock = tool(lambda: [{"item": "pen", "shelf": 4}], name="stock", repeatable=True)
    agent = Agent(ScriptedModel([*calls, last_result]), tools=[place, stock], **options)
    return agent.run("Go").text, placed


@pytest.mark.parametrize("planned", [False, True])
def test_it_is_refused_with_the_nearest_name(planned):
    arguments = {"orders": [{"item": "pen", "dryrun": True}]}
    steps = [{"id": "a", "tool": "place", "arguments": arguments}]
    call = Call("run_plan", {"steps": steps}) if planned else Call("place", arguments)
    told, placed = run(call, strategy="plan")
    assert "orders.0 has no key 'dryrun'; the nearest are dry_run" in told and placed == []


def test_a_mapping_takes_any_key():
    _, placed = run(Call("place", {"orders": [{"item": "pen", "labels": {"any": "thing"}}]}))
    assert placed == [Order(item="pen", labels={"any": "thing"})]


def test_a_result_that_is_passed_on_may_have_more_keys():
    steps = [
        {"id": "a", "tool": "stock"},
        {"id": "b", "tool": "place", "arguments": {"orders": "{{a}}"}},
    ]
    assert run(Call("run_plan", {"steps": steps}), strategy="plan")[1] == [Order(item="pen")]
