"""Part of a cost never passes for the whole."""

from dataclasses import asdict
from itertools import count, permutations

import pytest
from support.agents import serving

from callwright import Agent, Limits, Price
from callwright.evaluation.results import Trial, summarise
from callwright.messages import Usage
from callwright.testing import Call, Raw, Reply, ScriptedModel

PRICED, UNPRICED = Usage(10, 1, cost=0.5, steps=1), Usage(10, 1, steps=1)
FREE = Usage(10, 1, cost=0.0, steps=1)


@pytest.mark.parametrize(
    ("parts", "total"),
    [
        ([PRICED, PRICED, Usage()], 1.0),
        ([PRICED, FREE], 0.5),
        ([FREE, Usage()], 0.0),
        ([PRICED, UNPRICED, PRICED], None),
        ([Usage(), Usage()], None),
    ],
)
def test_totals_in_any_order(parts, total):
    for order in permutations(parts):
        assert sum(order, Usage()).cost == total
        trials = [Trial("case", "a", "r", usage=asdict(usage)) for usage in order]
        assert summarise(trials)["cost"] == total


@pytest.mark.parametrize(("price", "total"), [(None, None), (Price(1e6, 0), 23)])
def test_an_agent_used_as_a_tool_needs_a_price_too(tmp_path, price, total):
    helper = Agent(ScriptedModel([Reply("ok", usage={"input": 3})], price=price), name="helper")
    used = {"input": 10}
    script = [Reply(calls=[Call("helper", {"task": "go"})], usage=used), Reply("ok", usage=used)]
    boss = ScriptedModel(script, "boss", price=Price(1e6, 0))
    agent = Agent(boss, tools=[helper], journal=tmp_path / "j.db")
    result = agent.run("go")
    assert result.usage.cost == agent.setup.journal.info(result.run_id).usage.cost == total
    assert result.usage_by_model["boss"].cost == 20


def test_a_limit_holds_when_a_provider_leaves_one_cost_out():
    numbers = count()

    def add(n: int):
        return n

    def script(request):
        n = next(numbers)
        call = {"index": 0, "id": f"c{n}", "function": {"name": "add", "arguments": f'{{"n":{n}}}'}}
        usage = {"prompt_tokens": 10, "completion_tokens": 1} | ({} if n == 1 else {"cost": 0.1})
        choice = {"index": 0, "delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
        return Raw([{"choices": [choice], "usage": usage}, "[DONE]"])

    options = {"model": {"api_key": "test-key"}, "tools": [add], "limits": Limits(cost=0.55)}
    with serving(script, name="openrouter:m", **options) as (agent, _):
        result = agent.run("go")
    assert (result.reason, result.usage.steps, result.usage.cost) == ("cost", 6, None)
