"""A run stays within its limits on cost and tokens, its last answer included."""

import asyncio

import pytest

from callwright import Agent, Limits, Price, errors
from callwright.testing import Call, Reply, ScriptedModel

USAGE = {"input": 8000, "output": 1000}
# So a request costs 0.09.
PRICE = Price(10, 10)


def add(n: int):
    return n


def endless(request):
    calls = [Call("add", {"n": len(request.results)})] if request.tools else []
    return Reply("so far", calls, usage=USAGE, delay=0.01)


@pytest.mark.parametrize(
    ("limits", "requests", "text"),
    [
        (Limits(cost=0.10), 1, ""),
        (Limits(cost=0.18), 2, "so far"),
        (Limits(cost=1), 11, "so far"),
        (Limits(tokens=30_000), 3, "so far"),
    ],
)
def test_the_next_request_counts(limits, requests, text):
    result = Agent(ScriptedModel(endless, price=PRICE), tools=[add], limits=limits).run("go")
    assert (result.status, result.usage.steps, result.text) == ("stopped", requests, text)


@pytest.mark.parametrize(("cost", "requests"), [(0.10, 1), (1, 11), (3.61, 40)])
def test_so_do_those_in_flight(cost, requests):
    async def workflow(run):
        await asyncio.gather(*(run.ask(f"Question {n}") for n in range(40)))

    model = ScriptedModel(endless, price=PRICE)
    result = Agent(model, strategy=workflow, limits=Limits(cost=cost)).run("go")
    assert len(model.requests) == requests
    assert result.reason == ("" if requests == 40 else "cost")


def test_and_those_of_agents_that_work_side_by_side():
    clerk = Agent(ScriptedModel(endless, price=PRICE), name="clerk", tools=[add])
    calls = [Call("clerk", {"task": str(n)}) for n in range(20)]
    boss = ScriptedModel([Reply(calls=calls, usage=USAGE), endless], price=PRICE)
    result = Agent(boss, tools=[clerk], limits=Limits(cost=1)).run("go")
    assert (result.reason, result.text) == ("cost", "so far") and result.usage.cost <= 1


def test_an_agent_with_a_dearer_model_counts_at_its_own_price():
    clerk = Agent(ScriptedModel(endless, "dear", price=PRICE), name="clerk", tools=[add])
    calls = [Call("clerk", {"task": str(n)}) for n in range(8)]
    boss = ScriptedModel([Reply(calls=calls, usage=USAGE), endless], price=Price(0.1, 0.1))
    assert Agent(boss, tools=[clerk], limits=Limits(cost=0.3)).run("go").usage.cost <= 0.3
    unpriced = Agent(ScriptedModel([], "free?"), name="clerk")
    with pytest.raises(errors.ConfigError, match=r"free\?"):
        Agent(boss, tools=[unpriced], limits=Limits(cost=1)).run("go")


def test_a_prompt_that_is_over_the_limit_by_itself_is_not_sent():
    model = ScriptedModel(endless, price=PRICE)
    assert Agent(model, limits=Limits(cost=0.01)).run("word " * 5000).reason == "cost"
    assert model.requests == []
