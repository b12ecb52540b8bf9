"""What people get wrong at first: each is refused with its remedy, or does what was meant."""

import sys
from dataclasses import dataclass

import pytest
from support.agents import last_result, serving

from callwright import Agent, Hooks, Reflexion, tool
from callwright.cli.loading import load_agents
from callwright.errors import ConfigError
from callwright.testing import Call, ScriptedModel


@dataclass
class Point:
    x: int


def wipe(env: str):
    return f"wiped {env}"


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        (lambda m: Agent(m, tools=[tool(wipe, approval=lambda environment: True)]), r"\(env\)"),
        (lambda m: Agent(m, strategy=Reflexion), r"Reflexion\(\)"),
        (lambda m: Agent(m, output=Point(1)), "a dataclass"),
        (lambda m: Agent(m, output={"type": "object"}), "a dataclass"),
        (lambda m: Agent(m, instructions=["x"]), "take text"),
        (lambda m: Hooks(after_call=lambda result: result), r"\(call, result\)"),
        (lambda m: Hooks(before_call="no"), "a function"),
        (lambda m: Agent(m).resume(Agent(m).run("hi")), "result.run_id"),
        (lambda m: Agent(m).resume("id", approve=True), "result.pending"),
    ],
)
def test_a_mistake_names_its_remedy(mistake, remedy):
    with pytest.raises(ConfigError, match=remedy):
        mistake(ScriptedModel(["hello"]))


@pytest.mark.parametrize(("env", "status"), [("prod", "paused"), ("test", "done")])
def test_a_predicate_can_take_all_the_arguments(env, status):
    guarded = tool(wipe, approval=lambda arguments: arguments["env"] == "prod")
    with serving([Call("wipe", {"env": env}), "done"], tools=[guarded]) as (agent, _):
        assert agent.run("go").status == status


def test_false_is_a_veto():
    hooks = Hooks(before_call=lambda call: False, before_answer=lambda text: text != "first")
    script = [Call("wipe", {"env": "prod"}), "first", last_result]
    with serving(script, tools=[wipe], hooks=hooks) as (agent, _):
        assert agent.run("go").text == "Not run: a check refused this call."


def test_a_workflow_may_forget_its_last_await():
    async def workflow(run):
        return run.call(wipe, env="test")

    assert Agent(ScriptedModel([]), strategy=workflow).run("go").text == "wiped test"


def test_a_large_result_that_is_passed_back_stays_out_of_the_request():
    numbers = tool(lambda: list(range(30_000)), name="numbers")
    read = Call("read_result", {"id": "n1", "query": "[-1]"})
    script = [Call("numbers", id="n1"), "Got them.", read, last_result]
    with serving(script, tools=[numbers]) as (agent, server):
        first = agent.run("go")
        second = agent.run([*first.messages, {"role": "user", "content": "The last?"}])
    assert second.text == "29999"
    assert "read_result" in server.requests[2].tools and server.requests[2].tokens < 1000
    assert second.messages[2] == first.messages[2]


def test_a_denied_batch_is_not_urged_again():
    step = {"id": "a", "tool": "wipe", "for_each": ["x"], "arguments": {"env": "{{item}}"}}
    script = [Call("run_plan", {"steps": [step]}), last_result]
    with serving(script, tools=[tool(wipe, approval=True)], strategy="plan") as (agent, _):
        paused = agent.run("go")
        told = agent.resume(paused.run_id, deny=paused.pending).text
    assert "denied" in told and "again" not in told


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_tools_file_in_another_encoding(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "mine.py").write_text('def f():\n    """查询天气。"""\n', encoding=encoding)
    with pytest.raises(ConfigError, match="Save the file as UTF-8"):
        load_agents(f"{tmp_path / 'mine.py'}:agent")
