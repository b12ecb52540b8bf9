"""Spans as the real SDK records them."""

import asyncio
import json
from contextlib import suppress

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes
from support.agents import plan_of, serving

from callwright import Agent, tool
from callwright.errors import AuthError
from callwright.testing import Call, Failure, Reply, ScriptedModel

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"


@pytest.fixture
def spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    # The public setter works once in a process, and could not be undone for the other tests.
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    monkeypatch.delenv(CAPTURE, raising=False)
    return exporter.get_finished_spans


def tree(spans, parent=None):
    children = [s for s in spans if (s.parent and s.parent.span_id) == parent]
    children.sort(key=lambda span: span.start_time)
    return [
        (s.name, below) if (below := tree(spans, s.context.span_id)) else s.name for s in children
    ]


def named(spans, name):
    return [span for span in spans if span.name == name]


def look_up(city: str):
    with trace.get_tracer("user").start_as_current_span("database"):
        return "秘密天气"


@pytest.mark.parametrize("stored", [False, True])
def test_nesting_and_attributes(spans, stored, tmp_path):
    helper = Agent(
        ScriptedModel([Call("look_up", {"city": "秘密城"}), "晴"], "inner"),
        tools=[look_up],
        name="helper",
    )
    usage = {"input": 100, "output": 20, "cached": 60, "reasoning": 5}
    script = [Reply(calls=[Call("helper", {"task": "秘密任务"}, "c1")], usage=usage), "秘密回答"]
    journal = tmp_path / "runs.db" if stored else None
    with (
        serving(script, tools=[helper], journal=journal) as (agent, _),
        trace.get_tracer("user").start_as_current_span("request"),
    ):
        result = agent.run("秘密问题", conversation="talk")

    inner = ["chat inner", ("execute_tool look_up", ["database"]), "chat inner"]
    outer = ["chat m", ("execute_tool helper", [("invoke_agent helper", inner)]), "chat m"]
    assert tree(spans()) == [("request", [("invoke_agent agent", outer)])]
    first = named(spans(), "chat m")[0]
    assert first.kind is trace.SpanKind.CLIENT
    assert dict(first.attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "custom",
        "gen_ai.request.model": "m",
        "gen_ai.conversation.id": "talk",
        "gen_ai.response.finish_reasons": ("tool_call",),
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 20,
        "gen_ai.usage.cache_read.input_tokens": 60,
        "gen_ai.usage.reasoning.output_tokens": 5,
    }
    assert named(spans(), "execute_tool helper")[0].attributes["gen_ai.tool.call.id"] == "c1"
    run = named(spans(), "invoke_agent agent")[0].attributes
    assert (run["callwright.run.id"], run["callwright.status"]) == (result.run_id, "done")
    assert run["gen_ai.usage.input_tokens"] == result.usage.input_tokens
    assert "秘密" not in str([dict(span.attributes) for span in spans()])


def test_content_on_request_under_the_conventions_names(spans, monkeypatch):
    monkeypatch.setenv(CAPTURE, "true")
    with serving([Call("look_up", {"city": "北京"}, "c1"), "晴"], tools=[look_up]) as (agent, _):
        agent.run("天气？")
    call = named(spans(), "execute_tool look_up")[0].attributes
    assert call["gen_ai.tool.call.arguments"] == '{"city":"北京"}'
    assert call["gen_ai.tool.call.result"] == "秘密天气"
    last = named(spans(), "chat m")[1].attributes
    sent = json.loads(last["gen_ai.input.messages"])
    assert [m["parts"][0]["type"] for m in sent] == ["text", "tool_call", "tool_call_response"]
    assert json.loads(last["gen_ai.output.messages"])[0]["parts"][0]["content"] == "晴"
    used = {key for span in spans() for key in span.attributes if key.startswith("gen_ai")}
    assert used <= {v for v in vars(gen_ai_attributes).values() if isinstance(v, str)}


def test_a_plan_a_pause_a_retry_and_a_failure(spans):
    @tool(approval=True)
    def send():
        raise OSError("down")

    steps = [{"id": "a", "tool": "look_up", "arguments": {"city": "x"}}]
    busy = Failure(429, headers={"Retry-After": "0"})
    script = [busy, Call("run_plan", {"steps": steps}), Call("send"), Failure(401)]
    with serving(script, tools=[look_up, send], strategy="plan") as (agent, _):
        paused = agent.run("go")
        with pytest.raises(AuthError):
            agent.resume(paused.run_id, approve=[paused.pending[0].id])

    plan = ("execute_tool run_plan", [("execute_tool look_up", ["database"])])
    assert tree(spans()) == [
        ("invoke_agent agent", ["chat m", plan, "chat m"]),
        ("invoke_agent agent", ["execute_tool send", "chat m"]),
    ]
    before, after = named(spans(), "invoke_agent agent")
    assert [e.name for e in before.events] == ["callwright.Retrying", "callwright.ApprovalNeeded"]
    assert before.attributes["callwright.status"] == "paused"
    failed = {s.name: s.attributes["error.type"] for s in spans() if not s.status.is_ok}
    assert failed == {"execute_tool send": "error", "chat m": "AuthError", after.name: "AuthError"}


def test_an_agent_used_as_a_tool_gets_a_span_again_after_a_pause(spans):
    send = tool(lambda: "sent", name="send", approval=True)
    helper = Agent(ScriptedModel([Call("send"), "ok"], "inner"), tools=[send], name="helper")
    with serving([Call("helper", {"task": "send"}), "done"], tools=[helper]) as (agent, _):
        paused = agent.run("go")
        agent.resume(paused.run_id, approve=paused.pending)
    _, (_, resumed) = tree(spans())
    inner = ("invoke_agent helper", ["execute_tool send", "chat inner"])
    assert resumed == [("execute_tool helper", [inner]), "chat m"]
    outcomes = [
        s.attributes.get("callwright.outcome") for s in named(spans(), "execute_tool helper")
    ]
    assert outcomes == [None, "ok"]


def test_a_plan_holds_its_steps_after_a_pause_too(spans):
    send = tool(lambda: "sent", name="send", approval=True)
    with serving([plan_of("send"), "done"], tools=[send], strategy="plan") as (agent, _):
        paused = agent.run("go")
        agent.resume(paused.run_id, approve=paused.pending)
    _, (_, resumed) = tree(spans())
    assert resumed == [("execute_tool run_plan", ["execute_tool send"]), "chat m"]


@pytest.mark.parametrize("caught", [False, True])
def test_a_model_error_marks_its_request_and_the_agent_that_made_it(spans, caught):
    helper = Agent(ScriptedModel([Failure(401)], "inner"), name="helper")

    async def workflow(run):
        with suppress(AuthError if caught else ()):
            await run.call("helper", task="go")

    with suppress(AuthError):
        Agent(ScriptedModel([]), tools=[helper], strategy=workflow).run("go")
    failed = {span.name for span in spans() if not span.status.is_ok}
    inner = {"chat inner", "invoke_agent helper", "execute_tool helper"}
    assert failed == (inner if caught else {*inner, "invoke_agent agent"})


def test_each_scripts_calls_are_under_it(spans):
    def note(n: int) -> int:
        return n

    scripts = [Call("run_code", {"code": code}) for code in ("note(1)", "note(2); note(3)")]
    Agent(ScriptedModel([scripts, "Done."]), tools=[note], strategy="code").run("go")
    parents = [span.parent.span_id for span in named(spans(), "execute_tool note")]
    scripted = named(spans(), "execute_tool run_code")
    assert sorted(parents.count(span.context.span_id) for span in scripted) == [1, 2]


def test_a_call_that_starts_early_has_one_span_which_holds_its_work(spans):
    calls = [Call("look_up", {"city": city}) for city in "AB"]
    model = ScriptedModel([Reply(calls=calls, finish="MALFORMED_FUNCTION_CALL"), calls, "ok"])
    answer, began = model.transport, []

    async def slow_to_end(*arguments):
        await answer(*arguments)
        await asyncio.sleep(0)

    async def looking(city: str):
        began.append(city)
        return look_up(city)

    model.transport = slow_to_end
    Agent(model, tools=[tool(looking, name="look_up", repeatable=True)]).run("go")
    made = named(spans(), "execute_tool look_up")
    assert began == ["A", "A", "B"]
    assert sorted(span.attributes["callwright.outcome"] for span in made) == ["dropped", "ok", "ok"]
    assert all(tree(spans(), span.context.span_id) == ["database"] for span in made)
    [agent] = [span for span in spans() if span.parent is None]
    assert {span.parent.span_id for span in made} == {agent.context.span_id}
