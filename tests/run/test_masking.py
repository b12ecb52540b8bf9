"""A tool gets the true value, or does not run."""

import pytest
from support.agents import approve_all, last_result, plan_of

from callwright import Agent, Model, ToolError, tool
from callwright.record.export import export_lines
from callwright.testing import Call, ScriptedModel

KEY = "masking_key_0123456789"


@pytest.fixture(params=["memory", "sqlite"])
def make(request, tmp_path):
    def make(script=(), approval=False, **settings):
        use = tool(lambda value: make.got.append(value), name="use", approval=approval)
        tools = [use, tool(lambda: KEY, name="fetch"), *settings.pop("tools", ())]
        journal = tmp_path / "j" if request.param == "sqlite" else None
        return Agent(ScriptedModel(script), tools=tools, journal=journal, **settings)

    Model("m", base_url="http://127.0.0.1:1", api_key=KEY)
    make.got = []
    return make


def stored(agent, result):
    return "".join(export_lines(agent.setup.journal, result.run_id))


@pytest.mark.parametrize("approval", [True, False])
def test_a_workflows_argument_arrives_whole_and_is_stored_masked(make, approval):
    async def workflow(run):
        await run.call("use", value=f"a {KEY}")

    agent = make(approval=approval, strategy=workflow)
    result = approve_all(agent, agent.run("go"))
    assert make.got == [f"a {KEY}"] and KEY not in stored(agent, result)


def test_an_edit_arrives_whole_and_is_stored_masked(make):
    agent = make([Call("use", {"value": "a"}), last_result], approval=True)
    paused = agent.run("go")
    result = agent.resume(paused.run_id, approve={paused.pending[0].id: {"value": KEY}})
    assert make.got == [KEY] and KEY not in result.text + stored(agent, result)


@pytest.mark.parametrize("source", ["result", "remembered"])
def test_a_workflow_cannot_pass_a_mask_on(make, source):
    async def workflow(run):
        got = run.call("fetch") if source == "result" else run.remember("key", lambda: KEY)
        await run.call("use", value=await got)

    with pytest.raises(ToolError, match=r"Not run.*\[redacted\].*context="):
        make(strategy=workflow).run("go")
    assert make.got == []


@pytest.mark.parametrize(
    ("prompt", "calls"),
    [
        (f"Use {KEY}.", [Call("use", {"value": "[redacted]"})]),
        ("go", [Call("fetch"), Call("use", {"value": "KEY=[redacted]"})]),
        ("go", [Call("fetch", id="c1"), Call("use", {"value": {"$result": "c1"}})]),
        ("go", [plan_of("fetch", {"tool": "use", "arguments": {"value": "{{s0}}"}})]),
    ],
)
def test_nor_can_a_model(make, prompt, calls):
    assert "Not run" in make([*calls, last_result], strategy="plan").run(prompt).text
    assert make.got == []


def test_an_approved_argument_never_arrives_masked(make):
    agent = make([Call("use", {"value": KEY}), last_result], approval=True)
    result = approve_all(agent, agent.run("go"))
    assert make.got == [KEY] or (make.got == [] and "Not run" in result.text)


def test_the_word_itself_is_ordinary_text_where_nothing_was_masked(make):
    make([Call("use", {"value": "Name: [redacted]"}), "end"]).run("Write [redacted] for names.")
    assert make.got == ["Name: [redacted]"]


def test_a_name_that_holds_a_key_is_stored_as_it_is(make):
    named = tool(lambda: "ran", name=f"ask_{KEY}", approval=True)
    agent = make([Call(named.name), last_result], tools=[named])
    assert approve_all(agent, agent.run("go")).text == "ran"
