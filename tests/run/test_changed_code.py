"""A run that is resumed by other code does not do again what it has done."""

import asyncio

import pytest

from callwright import Agent, ToolContext, errors, tool
from callwright.record import resuming
from callwright.testing import Call, ScriptedModel


@pytest.fixture
def shop(tmp_path):
    def shop(strategy, name="charge", **settings):
        def charge(n: int, call: ToolContext):
            shop.charged.append(n)

        def script(request):
            calls = [Call(name, {"n": 5}), Call("ship"), "end"]
            return calls[len(request.results)]

        async def workflow(run):
            await run.call(name, n=5)
            await run.call("ship")

        tools = [tool(charge, name=name, **settings), tool(lambda: 1, name="ship", approval=True)]
        strategy = workflow if strategy == "workflow" else strategy
        return Agent(ScriptedModel(script), tools=tools, strategy=strategy, journal=tmp_path / "j")

    shop.charged = []
    return shop


@pytest.mark.parametrize(
    ("first", "then", "settings"),
    [
        (["workflow"], ["workflow", "bill"], {}),
        (["workflow"], ["workflow", "bill"], {"repeatable": True}),
        (["workflow"], ["react"], {}),
        (["react"], ["workflow"], {}),
    ],
)
def test_it_diverges_and_the_old_code_can_still_finish(shop, first, then, settings, monkeypatch):
    paused = shop(*first, **settings).run("go")
    monkeypatch.setattr(resuming, "_CATCH_UP_SECONDS", 0.1)
    with pytest.raises(errors.Diverged, match=r'charge\({"n":5}\).*back and resume'):
        shop(*then, **settings).resume(paused.run_id, approve=paused.pending)
    assert shop(*first, **settings).resume(paused.run_id).status == "done"
    assert shop.charged == [5]


def test_another_task_for_an_agent_diverges(monkeypatch):
    monkeypatch.setattr(resuming, "_CATCH_UP_SECONDS", 0.1)
    charged, tasks = [], iter(["Charge at 9:00.", "Charge at 9:05."])
    model = ScriptedModel(lambda request: "done" if request.results else Call("charge"))
    clerk = Agent(model, name="clerk", tools=[tool(lambda: charged.append(1), name="charge")])

    async def workflow(run):
        await run.call("clerk", task=next(tasks))
        await run.call(tool(lambda: 1, name="ship", approval=True))

    agent = Agent(model, tools=[clerk], strategy=workflow)
    paused = agent.run("go")
    with pytest.raises(errors.Diverged):
        agent.resume(paused.run_id, approve=paused.pending)
    assert charged == [1]


def test_a_slow_branch_is_no_divergence(shop):
    async def workflow(run):
        async def slow():
            await asyncio.sleep(0.2 * len(shop.charged))
            await run.call("charge", n=1)

        async def quick():
            await run.call("ship")
            await run.call("charge", n=2)

        await asyncio.gather(slow(), quick())

    paused = shop(workflow).run("go")
    assert shop(workflow).resume(paused.run_id, approve=paused.pending).status == "done"
    assert shop.charged == [1, 2]
