"""A person's edit reaches the tool as it was given, or is refused and the call keeps waiting."""

import datetime
import json
import math
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

import httpx
import pytest
from a2a.helpers import get_data_parts, new_data_part
from a2a.utils.errors import InvalidParamsError
from pydantic import BaseModel, ConfigDict, Field, field_validator
from support.a2a_sdk import Official, answer, message, served
from support.agents import last_result

from callwright import Agent, errors, tool
from callwright.redaction import MASK, register_key
from callwright.testing import Call, ScriptedModel
from callwright.tools.edits import BadEdit, read_typed
from callwright.tools.tool import touching
from callwright.tools.touches import Touches

LONG = "1234567890.123456789012"


@dataclass
class Address:
    city: str
    floor: int = 0


class Card(BaseModel):
    kind: Literal["card"]
    number: str = ""

    @field_validator("number")
    @classmethod
    def no_spaces(cls, number):
        if " " in number:
            raise ValueError("write it without spaces")
        return number


class Cash(BaseModel):
    kind: Literal["cash"]
    change: int = 0


class Loose(BaseModel):
    model_config = ConfigDict(extra="allow")
    a: int = 0


def waiting(hint, first="{}"):
    """A paused run, with the function that approves it with `value` and gives what arrived."""
    got = []

    def take(value=None, note: str = ""):
        got.append(value)

    take.__annotations__["value"] = hint
    agent = Agent(ScriptedModel([Call("take", first), "done"]), tools=[tool(take, approval=True)])
    paused = agent.run("go")

    def edit(**arguments):
        try:
            agent.resume(paused.run_id, approve={paused.pending[0].id: arguments})
        except BadEdit:
            assert agent.resume(paused.run_id).pending == paused.pending and not got
            raise
        return got[0]

    return edit


@pytest.mark.parametrize(
    ("hint", "value", "code", "words"),
    [
        (Address, {"city": "x", "flor": 3}, "unknown_key", "no value.flor. It takes: floor, city"),
        (list[Address] | None, [{"city": "x", "flor": 3}], "unknown_key", "value[0].flor"),
        (dict[str, Address], {"a": {"city": "x", "flor": 3}}, "unknown_key", "value.a.flor"),
        (Card | Cash, {"kind": "card", "change": 3}, "unknown_key", "value.change"),
        (Address | None, {"floor": 3}, "missing", "value.city is required"),
        (dict, {"a": [math.inf]}, "not_finite", "value.a[0]"),
        (float, math.nan, "not_finite", "value"),
        (Decimal, "NaN", "not_finite", "value"),
        (int, "37", "wrong_type", "type integer"),
        (int, None, "wrong_type", "type integer"),
        (int, 1e23, "wrong_type", "type integer"),
        (str | None, 37, "wrong_type", "null or string"),
        (Address, {"city": "x", "floor": None}, "wrong_type", "value.floor"),
        (Decimal, "1,5", "wrong_type", "type number"),
        (float, 2**53 + 1, "too_precise", "9007199254740992.0"),
        (Literal["C", "F"] | None, "K", "not_a_choice", '"C", "F"'),
        (Annotated[int, Field(ge=1)], 0, "out_of_range", "≥ 1"),
        (Annotated[Decimal, Field(gt=0)], "-1", "out_of_range", "> 0"),
        (Annotated[Decimal, Field(decimal_places=2)], 1.234, "too_many_places", "most 2"),
        (Annotated[str, Field(max_length=2)], "abc", "wrong_length", "≤ 2"),
        (datetime.date, "2030-02-30", "wrong_format", "2030-12-31"),
        (Card | Cash, {"kind": "card", "number": "1 2"}, "rejected", "value.number: write it"),
        (str, "\ud83d", "half_character", "value"),
    ],
)
def test_an_edit_is_refused_and_not_repaired(hint, value, code, words):
    with pytest.raises(BadEdit, match="still waiting") as refused:
        waiting(hint)(value=value)
    assert refused.value.code == code and words in str(refused.value)


@pytest.mark.parametrize(
    ("hint", "given", "value"),
    [
        (Decimal, Decimal(LONG), Decimal(LONG)),
        (Card | Cash, {"kind": "cash", "change": 3}, Cash(kind="cash", change=3)),
        (Loose, {"b": 1}, Loose(b=1)),
        (dict, {"any": {"key": 1}}, {"any": {"key": 1}}),
        (Any, {"$result": "c1"}, {"$result": "c1"}),
        (int, 3.0, 3),
        (datetime.date, datetime.date(2030, 1, 2), datetime.date(2030, 1, 2)),
    ],
)
def test_a_good_edit_arrives_as_it_was_given(hint, given, value):
    assert repr(waiting(hint)(value=given)) == repr(value)


def test_an_argument_that_is_left_as_it_was_is_not_judged_anew():
    got, passed_on = [], {"city": "x", "country": "y"}

    @tool(approval=True)
    def take(value: Address, note: str = ""):
        got.append((value, note))

    async def workflow(run):
        await run.call(take, value=passed_on)

    agent = Agent(ScriptedModel([]), tools=[take], strategy=workflow)
    paused = agent.run("go")
    agent.resume(paused.run_id, approve={paused.pending[0].id: {"value": passed_on, "note": "now"}})
    assert got == [(Address("x"), "now")]


def test_a_handwritten_schema_takes_only_the_names_that_it_gives():
    @tool(approval=True, schema={"properties": {"draft": {"type": "boolean"}}})
    def send(**arguments):
        return arguments

    agent = Agent(ScriptedModel([Call("send")]), tools=[send])
    paused = agent.run("go")
    with pytest.raises(BadEdit, match="no darft"):
        agent.resume(paused.run_id, approve={paused.pending[0].id: {"darft": True}})


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('{"a": 1, "a": 1}', "repeated_key"),
        ("[1e400]", "not_finite"),
        ("NaN", "not_finite"),
        ("{'a': 1}", "not_json"),
        ("[" * 5000, "not_json"),
    ],
)
def test_typed_json_is_not_mended(text, code):
    with pytest.raises(BadEdit) as refused:
        read_typed(text)
    assert refused.value.code == code


@tool(approval=True)
def ship(to: Address, key: str = "", account: int = 0) -> str:
    return f"{to.floor} {len(key)} {account}"


def test_a_tool_that_only_a_workflow_knows_refuses_too_and_keeps_its_key():
    register_key(key := "sk-test-edits-0123456789")

    async def workflow(run):
        return await run.call(ship, to={"city": "x"}, key=key)

    agent = Agent(ScriptedModel([]), strategy=workflow)
    paused = agent.run("go")
    (call,) = paused.pending
    assert call.arguments["key"] == MASK
    misspelt = call.arguments | {"to": {"city": "x", "flor": 3}}
    with pytest.raises(errors.ConfigError, match=r"no to\.flor.*still waiting"):
        agent.resume(paused.run_id, approve={call.id: misspelt})
    edit = call.arguments | {"to": {"city": "x", "floor": 3}}
    assert agent.resume(paused.run_id, approve={call.id: edit}).text == f"3 {len(key)} 0"


def test_a_typed_long_number_is_no_obstacle_to_finding_a_calls_files():
    @touching(lambda _, arguments: Touches([], [Path(f"{arguments['amount']}.txt")]))
    @tool
    def bill(amount: Decimal): ...

    assert bill.files_for(read_typed(f'{{"amount": {LONG}}}')).writes == [Path(f"{LONG}.txt")]


def test_over_a2a_a_misspelt_key_is_refused_and_a_long_id_goes_back_as_it_came():
    call = Call("ship", {"to": {"city": "x"}, "account": 2**63 - 1})
    with served([call, last_result], [ship]) as (url, _):
        client = Official(url)
        task = client.send(message(f"Ship on account {2**63 - 1}."))
        (waits,) = get_data_parts(task.status.message.parts)[0]["pending"]

        def edit(**to):
            approval = {"approve": {waits["id"]: waits["arguments"] | {"to": to}}}
            return client.send(message(new_data_part(approval), task_id=task.id))

        with pytest.raises(InvalidParamsError, match=r"no to\.flor"):
            edit(city="x", flor=3)
        assert answer(edit(city="x", floor=3)).endswith(f"\n3 0 {2**63 - 1}")


@tool(approval=lambda amount: amount > 100)
def pay(amount: Decimal, extra: dict | None = None) -> str:
    return f"paid {amount}"


def test_over_a2a_typed_numbers_and_keys_arrive_exactly_or_are_refused():
    with served([Call("pay", {"amount": 500}, id="c"), last_result], [pay]) as (url, _):
        task = Official(url).send(message("go"))

        def edit(arguments):
            part = {"kind": "data", "data": {"approve": {"c": "ARGUMENTS"}}}
            reply = {"role": "user", "taskId": task.id, "parts": [part]}
            body = {"jsonrpc": "2.0", "id": 1, "method": "message/send"}
            text = json.dumps(body | {"params": {"message": reply}})
            content = text.replace('"ARGUMENTS"', arguments)
            return httpx.post(url, content=content, trust_env=False, timeout=60).text

        assert "appears twice" in edit('{"amount": 1, "amount": 2}')
        assert "not a finite number" in edit('{"amount": 1, "extra": {"a": 1e400}}')
        assert f"paid {LONG}" in edit(f'{{"amount": {LONG}}}')


def test_an_edited_amount_is_not_paid_again_when_the_model_spells_it_another_way():
    script = [Call("pay", {"amount": 500}), Call("pay", {"amount": 19.9}), last_result]
    agent = Agent(ScriptedModel(script), tools=[pay])
    paused = agent.run("go")
    edit = {paused.pending[0].id: {"amount": Decimal("19.90")}}
    assert "was not run again" in agent.resume(paused.run_id, approve=edit).text
