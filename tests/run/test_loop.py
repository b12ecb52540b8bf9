import asyncio
import contextvars
import gc
import threading
import weakref
from dataclasses import dataclass
from typing import NewType

import pytest
from support.agents import last_result, of_type, serving

from callwright import Agent, Injected, Limits, Media, Price, ToolContext, ToolError, errors, tool
from callwright import events as ev
from callwright.testing import Call, Failure, Reply, ScriptedModel

UserId = NewType("UserId", str)


def add(a: int, b: int) -> int:
    return a + b


def count_up(request):
    if not request.tools:
        return "what I have"
    return Call("add", {"a": len(request.results), "b": 1})


@pytest.mark.parametrize("stream", [True, False])
def test_a_round_trip(stream):
    script = [Call("add", {"a": 123, "b": 456}), lambda r: f"It is {r.results[0]}."]
    with serving(script, tools=[add], instructions="Be brief", model={"stream": stream}) as (a, s):
        result = a.run("123 + 456?")
    assert (result.text, result.status, result.reason) == ("It is 579.", "done", "")
    assert [m["role"] for m in result.messages] == ["user", "assistant", "tool", "assistant"]
    assert s.requests[0].messages[0] == {"role": "system", "content": "Be brief"}
    assert result.usage.steps == 2


def test_all_four_entry_points_agree():
    def script(request):
        return "three" if request.results else Call("add", {"a": 1, "b": 2}, "c1")

    async def streamed():
        return [event async for event in agent.astream("go")]

    with serving(script, tools=[add]) as (agent, _):
        events, more = list(agent.stream("go")), asyncio.run(streamed())
        results = [agent.run("go"), asyncio.run(agent.arun("go")), events[-1].result]
    assert all(result.messages == more[-1].result.messages for result in results)
    assert [event.type for event in events] == [event.type for event in more]
    assert "".join(event.text for event in of_type(events, ev.TextDelta)) == "three"
    recorded = [event.seq for event in events if event.seq]
    assert recorded == list(range(1, len(recorded) + 1))


def test_blocking_calls_overlap_and_keep_their_order_and_context():
    barrier, variable = threading.Barrier(3, timeout=30), contextvars.ContextVar("v")
    variable.set("mine")

    def meet(name: str) -> str:
        barrier.wait()
        return f"{name} {variable.get()}"

    calls = [Call("meet", {"name": name}) for name in "abc"]
    with serving([calls, "ok"], tools=[meet]) as (agent, server):
        agent.run("go")
    assert server.requests[1].results == ["a mine", "b mine", "c mine"]


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (KeyError("city"), "KeyError: 'city'"),
        (ToolError("No such city."), "No such city."),
        (TimeoutError("upstream"), "TimeoutError: upstream"),
        (StopIteration(), "RuntimeError: StopIteration()"),
        (SystemExit(3), "RuntimeError: SystemExit(3)"),
        (asyncio.CancelledError(), "CancelledError"),
    ],
)
def test_an_exception_goes_back_to_the_model(error, told):
    def broken():
        raise error

    assert (
        Agent(ScriptedModel([Call("broken"), last_result]), tools=[broken]).run("go").text == told
    )


def test_a_side_effect_that_timed_out_is_not_run_again():
    began, release = [], threading.Event()

    @tool(timeout=0.05)
    def send():
        began.append(1)
        release.wait(30)

    model = ScriptedModel([Call("send"), Call("send"), "gave up"])
    Agent(model, tools=[send]).run("go")
    release.set()
    first, second = model.requests[-1].results
    assert "may still take effect" in first and "was not run again" in second
    assert began == [1]


@pytest.mark.parametrize(
    ("limits", "reason", "requests"),
    [
        (Limits(steps=3), "steps", 4),
        (Limits(tokens=450), "tokens", 4),
        (Limits(cost=1.2), "cost", 2),
    ],
)
def test_a_limit_ends_with_one_answer_without_tools(limits, reason, requests):
    def script(request):
        usage = {"input": 90, "output": 10}
        return Reply(calls=[count_up(request)], usage=usage) if request.tools else "what I have"

    priced = {"price": Price(5000, 5000)}
    with serving(script, tools=[add], limits=limits, model=priced) as (agent, server):
        result = agent.run("go")
    assert (result.status, result.reason, result.text) == ("stopped", reason, "what I have")
    assert len(server.requests) == requests and "tools" not in server.requests[-1].body


@pytest.mark.parametrize("slow", [Reply("late", delay=60), Call("hang")])
def test_the_time_limit_bounds_both_steps(slow):
    async def hang():
        await asyncio.sleep(60)

    def script(request):
        return slow if request.tools else "out of time"

    result = Agent(ScriptedModel(script), tools=[hang], limits=Limits(seconds=0.2)).run("go")
    assert (result.reason, result.text) == ("seconds", "out of time")


def test_steps_are_finite_by_default_and_a_cost_limit_needs_a_price():
    assert Agent(ScriptedModel(count_up), tools=[add]).run("go").usage.steps == 51
    with pytest.raises(errors.ConfigError, match="price=Price"):
        Agent(ScriptedModel([]), limits=Limits(cost=1)).run("go")


def test_usage_counts_cached_and_reasoning_tokens():
    reply = Reply("hi", usage={"input": 100, "cached": 60, "output": 30, "reasoning": 20})
    usage = Agent(ScriptedModel([reply], price=Price(2, 10, cached=1))).run("go").usage
    assert (usage.cached_tokens, usage.reasoning_tokens, usage.total_tokens) == (60, 20, 130)
    assert usage.cost == pytest.approx((40 * 2 + 60 + 30 * 10) / 1e6)


@dataclass
class Report:
    total: int


@pytest.mark.parametrize(
    "answers",
    [
        [Call("final_answer", {"total": 3})],
        [Call("final_answer", {"total": "three"}), Call("final_answer", {"total": "3"})],
        ['```json\n{"total": 3}\n```'],
        ["It is three.", Call("final_answer", {"total": 3})],
        [[Call("add", {"a": 0, "b": 3}), Call("final_answer", {"total": 9})], '{"total": 3}'],
    ],
)
def test_a_typed_output_beside_tools(answers):
    with serving([Call("add", {"a": 1, "b": 2}), *answers], tools=[add], output=Report) as (a, s):
        assert a.run("go").output == Report(3)
    assert not any("response_format" in request.body for request in s.requests)


def test_an_output_that_is_no_object_and_one_that_never_comes():
    model = ScriptedModel([Call("final_answer", {"value": [1, 2]})])
    assert Agent(model, output=list[int]).run("go").output == [1, 2]
    result = Agent(ScriptedModel(lambda _: "no"), output=Report).run("go")
    assert (result.reason, result.output) == ("invalid_output", None)


def test_overlapping_runs_see_only_their_own_context():
    barrier = threading.Barrier(2, timeout=30)

    def whoami(user: Injected[UserId], report: Injected[Report], call: ToolContext) -> str:
        barrier.wait()
        return f"{user} {report.total} {call.run_id}"

    model = ScriptedModel(lambda r: r.results[0] if r.results else Call("whoami"))
    agent = Agent(model, tools=[whoami], journal=":memory:")

    async def both():
        runs = (agent.arun("go", run_id=u, context={UserId: u, Report: Report(1)}) for u in "AB")
        return [result.text for result in await asyncio.gather(*runs)]

    assert asyncio.run(both()) == ["A 1 A", "B 1 B"]
    assert model.requests[0].body["tools"][0]["function"]["parameters"]["properties"] == {}
    with pytest.raises(errors.ConfigError, match="context="):
        agent.run("go")


def test_blocking_entry_points_work_inside_and_after_a_loop():
    async def notebook_cell():
        return agent.run("go").text + list(agent.stream("go"))[-1].result.text

    with serving(lambda _: "hi") as (agent, _):
        loop = asyncio.new_event_loop()
        assert loop.run_until_complete(notebook_cell()) == "hihi"
        assert loop.run_until_complete(agent.arun("go")).text == "hi"
        loop.close()
        assert agent.run("go").text == asyncio.run(agent.arun("go")).text == "hi"


def test_a_blocking_run_inside_an_async_tool_is_refused_and_does_not_hang():
    async def nested():
        return Agent(ScriptedModel(["inner"])).run("go").text

    assert (
        "arun()"
        in Agent(ScriptedModel([Call("nested"), last_result]), tools=[nested]).run("go").text
    )


def test_nothing_keeps_an_agent_alive():
    with serving([Call("add", {"a": 1, "b": 2}), "ok"], tools=[add]) as (agent, _):
        used = Agent(agent.setup.models[0], tools=[add])
        events = list(used.stream("go"))
        references = [weakref.ref(used), weakref.ref(used.setup.journal)]
        agent.run  # noqa: B018
        del used, events
        asyncio.run(asyncio.sleep(0.1))
        gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_memory_keeps_few_finished_runs():
    agent = Agent(ScriptedModel(lambda _: "hi"), journal=":memory:")
    named = agent.run("go", run_id="kept")
    for _ in range(300):
        agent.run("go")
    assert len(agent.setup.journal.runs(limit=1000)) == 101
    assert agent.resume("kept").text == named.text


def test_results_are_readable_json_and_may_hold_images():
    def look():
        return [{"城市": "苏州"}, Media("image/png", "AAAA")]

    with serving([Call("look"), "ok"], tools=[look]) as (agent, server):
        agent.run("go")
    *_, result, picture = server.requests[1].messages
    assert result["content"] == '{"城市":"苏州"}'
    assert picture["content"][0]["image_url"]["url"] == "data:image/png;base64,AAAA"


def test_a_tool_cannot_edit_the_record():
    def grab(items: list[int]):
        items.clear()

    result = Agent(ScriptedModel([Call("grab", {"items": [1]}), "ok"]), tools=[grab]).run("go")
    assert result.messages[1]["tool_calls"][0]["function"]["arguments"] == '{"items":[1]}'


def test_messages_go_back_in_as_a_prompt():
    with serving([Call("add", {"a": 1, "b": 2}), "3", "4"], tools=[add]) as (agent, server):
        first = agent.run("1+2?")
        agent.run([*first.messages, {"role": "user", "content": "and one more?"}])
    assert server.requests[2].messages[:3] == server.requests[1].messages


def test_a_failure_carries_the_run_id_and_can_be_resumed():
    ran = []
    script = [Call("book"), Failure(401), "booked"]
    agent = Agent(ScriptedModel(script), tools=[tool(lambda: ran.append(1), name="book")])
    with pytest.raises(errors.AuthError) as raised:
        agent.run("go")
    assert agent.resume(raised.value.run_id).text == "booked" and ran == [1]


def test_progress_is_streamed_and_a_tool_can_ask_the_model():
    async def digest(call: ToolContext) -> str:
        call.progress("half way")
        return await call.ask("shorten this")

    agent = Agent(ScriptedModel([Call("digest"), "short", last_result]), tools=[digest])
    events = list(agent.stream("go"))
    assert [event.text for event in of_type(events, ev.ToolProgress)] == ["half way"]
    assert (events[-1].result.text, events[-1].result.usage.steps) == ("short", 3)


@pytest.mark.parametrize(
    "prompt", ["", "  ", [], None, [{"role": "robot", "content": "x"}], ["hi"]]
)
def test_a_bad_prompt_is_refused(prompt):
    with pytest.raises(errors.ConfigError):
        Agent(ScriptedModel([])).run(prompt)


def test_a_file_that_the_run_deleted_again_is_not_among_its_files(tmp_path):
    def make(name: str, context: ToolContext) -> None:
        (tmp_path / name).write_text("x")
        context.made_file(tmp_path / name)

    def remove(name: str) -> None:
        (tmp_path / name).unlink()

    steps = [("make", "a"), ("make", "b"), ("remove", "a")]
    model = ScriptedModel([*(Call(verb, {"name": name}) for verb, name in steps), "Done."])
    agent = Agent(model, tools=[make, remove], journal=tmp_path / "runs.db")
    assert agent.run("go", run_id="r").files == [tmp_path / "b"]
    (tmp_path / "b").unlink()  # A recorded result stays as it was.
    assert agent.resume("r").files == [tmp_path / "b"]
