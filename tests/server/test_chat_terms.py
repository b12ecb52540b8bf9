"""`tool_choice: "none"`, and a `response_format` for an agent that answers in text."""

import json

import openai
import pytest
from pydantic import BaseModel
from support.serving import SEND, assistant, site, then_report, user

from callwright import Agent, Hooks, Model
from callwright.testing import Call, Reply, ScriptedServer

HOLD = Call("hold")
PLAN = Call("run_plan", {"steps": [{"id": "a", "tool": "hold", "arguments": {}}]})

DOUBLING = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(20)} | {"20": {}}


@pytest.mark.parametrize("field", ["tool_choice", "function_call"])
@pytest.mark.parametrize(
    ("call", "options"),
    [
        (HOLD, {}),
        (HOLD, {"strategy": "single"}),
        (HOLD, {"tool_choice": "hold"}),
        (PLAN, {"strategy": "plan"}),
    ],
)
def test_none_runs_no_tool_even_if_the_model_calls_one(field, call, options):
    with site([Reply("I would.", [call]), HOLD, "Done."], instructions="Be kind.", **options) as s:
        s.desk.release.set()
        assert s.said("go", **{field: "none"}) == "I would."
        assert s.desk.finished == []
        (request,) = s.model.requests
        assert "Be kind." in str(request.messages)
        assert s.said("go") == "Done." and len(s.desk.finished) == 1


def test_none_reaches_no_other_agent():
    with ScriptedServer(["Helped."]) as other:
        helper = Agent(Model("m", base_url=other.url), name="helper")
        with site([Call("helper", {"task": "help"}), "Alone."], tools=[helper]) as s:
            assert s.said("go", tool_choice="none") == "Alone."
        assert other.requests == []


def test_none_still_gives_a_typed_answer():
    with site([[HOLD, Call("final_answer", {"value": [1]})]], output=list[int]) as s:
        s.desk.release.set()
        assert s.said("go", tool_choice="none") == "[1]" and s.desk.finished == []


def test_none_stops_a_workflow_at_its_first_call():
    async def workflow(run):
        return await (run.call("hold") if run.prompt == "act" else run.ask(run.prompt))

    with site(["Hello."], strategy=workflow) as s:
        s.desk.release.set()
        assert s.said("talk", tool_choice="none") == "Hello."
        assert s.said("act", tool_choice="none") == "The run stopped early (tool_choice)."
        assert s.desk.finished == []


@pytest.mark.parametrize("word", ["approve", "deny"])
@pytest.mark.parametrize(
    "option", [{"tool_choice": "none"}, {"response_format": {"type": "json_object"}}]
)
def test_an_answer_to_a_notice_cannot_change_the_terms(word, option):
    with site(then_report(SEND)) as s:
        chat = ["write", assistant(s.said("write"))]
        with pytest.raises(openai.BadRequestError, match="Nothing was decided"):
            s.ask(*chat, word, **option)
        assert s.desk.sent == []
        assert s.said(*chat, "approve") == "sent to 李雷"


class Street(BaseModel):
    name: str
    next: "Street | None"


class Route(BaseModel):
    streets: list[Street]


def form(schema):
    return {"type": "json_schema", "json_schema": {"name": "x", "schema": schema}}


@pytest.mark.parametrize("strategy", ["react", "single", "plan"])
def test_a_text_agent_uses_its_tools_and_then_fits_the_callers_type(strategy):
    route = {"streets": [{"name": "a", "next": {"name": "b", "next": None}}]}
    script = [HOLD, "In words.", Call("final_answer", {"streets": [{}]})]
    with site([*script, Call("final_answer", route), "Plain."], strategy=strategy) as s:
        s.desk.release.set()
        parse = s.client.chat.completions.parse
        reply = parse(model="m", messages=[user("go")], response_format=Route)
        assert reply.choices[0].message.parsed == Route(**route) and len(s.desk.finished) == 1
        assert s.said("go") == "Plain."


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("wanted", "script", "expected"),
    [
        ({"type": "json_object"}, ["[1]", '{"a": NaN}', '```json\n{"a": 1}\n```'], {"a": 1}),
        ({"type": "json_object"}, [Call("final_answer", {"value": {"a": 1}})], {"a": 1}),
        (form({"type": "array", "maxItems": 1}), ["[1, 2]", "[1]"], [1]),
        (form({"enum": ["yes", "no"]}), [Call("final_answer", {"value": "no"})], "no"),
    ],
)
def test_the_reply_is_only_json_that_fits(stream, wanted, script, expected):
    with site(script) as s:
        assert json.loads(s.said("go", stream=stream, response_format=wanted)) == expected


def test_the_schema_outlasts_a_pause_and_a_restart_and_hooks_see_text(tmp_path):
    seen, wanted = [], form({"properties": {"sent": {"type": "boolean"}}, "required": ["sent"]})
    options = {"app": {"journal": tmp_path / "j.db"}, "hooks": Hooks(before_answer=seen.append)}
    with site([SEND], **options) as s:
        notice = s.said("write", response_format=wanted)
    with site(["Sent.", Call("final_answer", {"sent": True})], **options) as s:
        said = s.said("write", assistant(notice), "approve", response_format=wanted)
    assert json.loads(said) == {"sent": True} and seen == [said]


@pytest.mark.parametrize(
    "schema",
    [
        "text",
        {"type": "thing"},
        {"required": 5},
        {"$ref": "#/$defs/absent"},
        {"$ref": "other.json"},
        {"description": "long " * 20_000},
        {"$ref": "#/$defs/0", "$defs": DOUBLING},
    ],
)
def test_a_schema_that_cannot_be_used_is_refused_before_the_run(schema):
    with site([]) as s:
        with pytest.raises(openai.BadRequestError, match="response_format"):
            s.ask("go", response_format=form(schema))
        assert s.runs() == []


def test_a_workflows_answer_takes_no_schema():
    async def workflow(run):
        return "words"

    with site([], strategy=workflow) as s, pytest.raises(openai.BadRequestError, match="workflow"):
        s.ask("go", response_format={"type": "json_object"})
