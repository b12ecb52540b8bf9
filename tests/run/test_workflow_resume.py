"""A workflow goes the same way after a pause as it went before."""

import asyncio
from contextlib import suppress

import pytest
from support.agents import approve_all, everything_said

from callwright import Agent, ToolContext, errors, tool
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.run import driver
from callwright.testing import Call, ScriptedModel


@tool(approval=True)
def publish(rows: list[str]):
    return rows


async def fetch(name: str, seconds: float = 0):
    await asyncio.sleep(seconds)
    return name


def finished(workflow, folder):
    agent = Agent(ScriptedModel([]), strategy=workflow)
    result = approve_all(agent, agent.run("go"))
    (folder / "run").write_text("\n".join(export_lines(agent.setup.journal, result.run_id)))
    assert replay(agent, folder / "run").text == result.text
    return result.output


def test_a_pause_does_not_run_its_finally(tmp_path):
    done = []

    async def workflow(run):
        try:
            await run.call(tool(lambda: done.append("migrate"), name="migrate", approval=True))
        finally:
            await run.call(tool(lambda: done.append("unlock"), name="unlock"))

    finished(workflow, tmp_path)
    assert done == ["migrate", "unlock"]


def test_a_call_that_outlives_its_workflow_can_still_ask_the_model():
    answers = []

    async def slow(call: ToolContext):
        await asyncio.sleep(0.2)
        answers.append(await call.ask("Well?"))

    async def hasty(run):
        await asyncio.gather(run.call(slow), run.call(tool(lambda: 1 / 0, name="fail")))

    clerk = Agent(ScriptedModel(["Yes."]), name="clerk", strategy=hasty)
    Agent(ScriptedModel([Call("clerk", {"task": "go"}), "end"]), tools=[clerk]).run("go")
    assert answers == ["Yes."]


def test_a_cancel_does():
    done = []

    async def scenario():
        async def workflow(run):
            try:
                began.set()
                await asyncio.sleep(60)
            finally:
                await run.call(tool(lambda: done.append("unlock"), name="unlock"))

        began = asyncio.Event()
        task = asyncio.create_task(Agent(ScriptedModel([]), strategy=workflow).arun("go"))
        await began.wait()
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(scenario())
    assert done == ["unlock"]


def test_one_that_swallows_its_cancellation_ends_all_the_same(monkeypatch):
    monkeypatch.setattr(driver, "_UNWIND_SECONDS", 0.05)

    async def scenario():
        async def workflow(run):
            began.set()
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(600)
            await asyncio.sleep(600)

        began, agent = asyncio.Event(), Agent(ScriptedModel([]), strategy=workflow)
        task = asyncio.create_task(agent.arun("go", run_id="r"))
        await began.wait()
        task.cancel()
        await asyncio.wait([task])
        return await agent.aresume("r")

    assert asyncio.run(scenario()).reason == "cancelled"


def test_its_branches_end_in_the_order_that_they_did(tmp_path):
    async def workflow(run):
        async def branch(name, seconds):
            name = await run.call(fetch, name=name, seconds=seconds)
            rows.append(await run.call(fetch, name=name + "!"))

        rows = []
        await asyncio.gather(branch("slow", 0.3), branch("fast", 0))
        return await run.call(publish, rows=rows)

    assert finished(workflow, tmp_path) == ["fast!", "slow!"]


def test_a_call_that_it_gave_up_on_is_given_up_on_again(tmp_path):
    async def workflow(run):
        try:
            row = await asyncio.wait_for(run.call(fetch, name="primary", seconds=0.6), 0.1)
        except TimeoutError:
            row = await run.call(fetch, name="fallback")
        return await run.call(publish, rows=[row])

    assert finished(workflow, tmp_path) == ["fallback"]


def test_later_turns_hear_of_its_waiting_call(tmp_path):
    async def workflow(run):
        await run.call(publish, rows=["a"])

    Agent(ScriptedModel([]), strategy=workflow, journal=tmp_path / "j").run("go", conversation="c")
    later = Agent(ScriptedModel([everything_said]), journal=tmp_path / "j")
    assert 'publish({"rows":["a"]}) still waits' in later.run("And?", conversation="c").text


def test_a_cancelled_task_tells_later_turns_what_it_did_and_did_not_do():
    calls = [Call("fetch", {"name": "A"}), Call("publish", {"rows": ["B"]})]
    clerk = Agent(ScriptedModel([calls]), name="clerk", tools=[fetch, publish])
    agent = Agent(ScriptedModel([Call("clerk", {"task": "go"}), everything_said]), tools=[clerk])
    agent.cancel(agent.run("go", conversation="c").run_id)
    told = agent.run("And?", conversation="c").text
    assert 'fetch({"name":"A"}) ended (ok)' in told and "unknown" not in told


def test_a_result_that_comes_after_a_cancel_from_outside_is_recorded(tmp_path):
    def pay():
        agent.cancel("r")
        return "receipt 7"

    agent = Agent(
        ScriptedModel([Call("pay"), everything_said]), tools=[pay], journal=tmp_path / "j"
    )
    with pytest.raises(errors.Superseded):
        agent.run("go", run_id="r", conversation="c")
    assert agent.resume("r").pending == []
    assert "took effect: receipt 7" in agent.run("And?", conversation="c").text
