"""A decision is acted on, or refused and kept; and the model hears of an edit."""

import asyncio
import sys
from pathlib import Path

import pytest
from support.agents import everything_said, last_result, plan_of

from callwright import MCP, Agent, Injected, errors, tool
from callwright.testing import Call, ScriptedModel

SERVER = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("shop")

@server.tool()
def restock() -> str:
    open("restocked", "w").close()
    return "restocked"

server.run()
"""


@tool(approval=True)
def pay(n: int) -> str:
    return "paid"


def calling(call, **settings):
    return Agent(ScriptedModel(lambda r: last_result(r) if r.results else call), **settings)


def test_an_agents_approved_call_runs_while_its_server_is_slow_to_start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.py").write_text(SERVER)

    def agent():
        shop = MCP({"shop": {"command": sys.executable, "args": ["shop.py"]}}, approval=True)
        model = ScriptedModel(lambda r: last_result(r) if r.results else Call(r.tools[0]))
        calls = [Call("clerk", {"task": "go"}), Call("pay", {"n": 1})]
        return calling(calls, tools=[Agent(model, name="clerk", tools=[shop]), pay], journal="j")

    paused = agent().run("go")
    (restock,) = (call for call in paused.pending if call.name != "pay")
    still = agent().resume(paused.run_id, approve=[restock])
    assert Path("restocked").exists() and [call.name for call in still.pending] == ["pay"]


def test_an_approved_call_runs_though_its_branch_is_slow_to_get_to_it():
    delays, paid = iter([0, 0.3]), []

    async def workflow(run):
        async def slow():
            await asyncio.sleep(next(delays))
            paid.append(await run.call(pay, n=1))

        await asyncio.gather(slow(), run.call(pay, n=2))

    agent = Agent(ScriptedModel([]), strategy=workflow)
    paused = agent.run("go")
    agent.resume(paused.run_id, approve=[c for c in paused.pending if c.arguments == {"n": 1}])
    assert paid == ["paid"]


def test_an_approved_call_that_cannot_run_says_why_though_another_waits():
    @tool(approval=True)
    def sign(name: Injected[str]):
        return name

    agent = calling([Call("sign"), Call("pay", {"n": 1})], tools=[sign, pay])
    paused = agent.run("go")
    with pytest.raises(errors.ConfigError, match="context="):
        agent.resume(paused.run_id, approve=paused.pending[:1])


def test_a_workflow_that_ends_leaves_no_call_waiting():
    async def hasty(run):
        await asyncio.gather(run.call(pay, n=1), run.call(tool(lambda: 1 / 0, name="fail")))

    clerk = Agent(ScriptedModel([]), name="clerk", strategy=hasty)
    script = [Call("clerk", {"task": "go"}), Call("pay", {"n": 2})]
    paused = Agent(ScriptedModel(script), tools=[clerk, pay]).run("go")
    assert [call.arguments for call in paused.pending] == [{"n": 2}]


def delegating():
    clerk = calling(Call("pay", {"n": 500}), name="clerk", tools=[pay])
    return calling(Call("clerk", {"task": "go"}), tools=[clerk])


def with_a_tool_that_only_its_code_knows():
    async def workflow(run):
        return await run.call(pay, n=500)

    return Agent(ScriptedModel([]), strategy=workflow)


@pytest.mark.parametrize("make", [delegating, with_a_tool_that_only_its_code_knows])
def test_a_bad_edit_is_refused_and_the_call_keeps_waiting(make):
    agent = make()
    paused = agent.run("go")
    with pytest.raises(errors.ConfigError, match="still waiting"):
        agent.resume(paused.run_id, approve={paused.pending[0].id: {"n": "lots"}})
    assert agent.resume(paused.run_id).pending == paused.pending
    assert agent.resume(paused.run_id, approve={paused.pending[0].id: {"n": 37}}).text.endswith(
        "paid"
    )


TOLD = 'changed the arguments to {"n":37}'


@pytest.mark.parametrize("step", [{}, {"for_each": [1]}])
def test_a_plans_report_tells_of_an_edit(step):
    plan = plan_of({"tool": "pay", "arguments": {"n": 500}} | step)
    agent = calling(plan, tools=[pay], strategy="plan")
    paused = agent.run("go")
    assert TOLD in agent.resume(paused.run_id, approve={paused.pending[0].id: {"n": 37}}).text


@pytest.mark.parametrize("verdict", ["approve", "deny", "results"])
def test_an_edit_is_told_after_its_call_was_interrupted(verdict):
    async def scenario():
        began, go_on = asyncio.Event(), asyncio.Event()

        @tool(approval=True, name="pay")
        async def slow(n: int):
            if not began.is_set():
                began.set()
                await go_on.wait()
            return "paid"

        agent = calling(Call("pay", {"n": 500}), tools=[slow], journal=":memory:")
        edit = {(await agent.arun("go", run_id="r")).pending[0].id: {"n": 37}}
        lost = asyncio.create_task(agent.aresume("r", approve=edit))
        await began.wait()
        (unknown,) = (await agent.aresume("r", takeover=True)).pending
        go_on.set()
        await asyncio.gather(lost, return_exceptions=True)
        answer = {unknown.id: "paid" if verdict == "results" else None}
        return await agent.aresume("r", **{verdict: answer})

    assert TOLD in asyncio.run(scenario()).text


def test_an_edit_is_told_in_messages_that_are_passed_back():
    agent = calling(Call("pay", {"n": 500}), tools=[pay])
    paused = agent.run("go")
    done = agent.resume(paused.run_id, approve={paused.pending[0].id: {"n": 37}})
    later = [*done.messages[:-1], {"role": "user", "content": "How much?"}]
    assert TOLD in Agent(ScriptedModel([everything_said])).run(later).text
