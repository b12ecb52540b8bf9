import asyncio
import itertools
import time

import pytest
from support.agents import last_result
from support.scenarios import EFFECTS, PROMPT, A, B, build, by_turn, carry_on, tools_for

from callwright import Agent, Hooks, Injected, Limits, Model, Router, ToolContext, errors, tool
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, Failure, ScriptedModel


@pytest.fixture
def export(tmp_path):
    def export(agent, run_id="r"):
        path = tmp_path / "run.jsonl"
        path.write_text("\n".join(export_lines(agent.setup.journal, run_id)) + "\n", "utf-8")
        return path

    return export


def difference(agent, path):
    with pytest.raises(errors.Diverged) as raised:
        replay(agent, path)
    return str(raised.value)


@pytest.mark.parametrize("scenario", EFFECTS)
def test_unchanged_code_replays_with_no_model_and_no_tool(scenario, address, effects, export):
    recorder = build(scenario, effects, address)
    recorded = carry_on(recorder, effects, "r")
    untouched = effects.path.with_name("untouched.db")
    silent = ScriptedModel([])
    result = replay(build(scenario, effects, untouched, model=silent), export(recorder))
    assert (result.text, result.usage) == (recorded.text, recorded.usage)
    assert result.messages == recorded.messages
    assert effects.done == EFFECTS[scenario] and not silent.requests and not untouched.exists()


def veto(_):
    raise errors.ToolError("not on Sundays")


async def other_order(run):
    return await run.call("send", to=await run.remember("first", lambda: "z") + "!")


async def other_question(run):
    await run.remember("first", str)
    return await run.ask("Write a farewell.")


async def broken(run):
    return 1 / 0


def changed(effects, name, **settings):
    return [tool(t, **settings) if name in repr(t) else t for t in tools_for(effects)]


@pytest.mark.parametrize(
    ("scenario", "change", "expected"),
    [
        ("react", {"instructions": "Be brief."}, ["event 1, the start > instructions", "Be brief"]),
        ("react", {"tools": []}, ["event 3, the model request > tools > send", "today:    absent"]),
        ("react", ("send", {"description": "Post."}), ["send > description", '"Post."']),
        ("react", ("send", {"approval": True}), ["recorded: the call to send", "approve send"]),
        (
            "react",
            ("pay", {"approval": False}),
            ["recorded: the request to approve pay", "today:    the"],
        ),
        ("react", ("look", {"repeatable": False}), ["the call to look > repeatable"]),
        ("react", {"model": Model("other", base_url="http://x.invalid")}, ["> model", '"other"']),
        ("react", {"strategy": "single"}, ["tool_choice", '"none"']),
        ("react", {"limits": Limits(steps=1)}, ['today:    the stop {"reason": "steps"}']),
        ("react", {"hooks": Hooks(before_call=veto)}, ["recorded: the call to", "Sundays"]),
        ("react", {"hooks": Hooks(before_answer=veto)}, ["recorded: the end", "Sundays"]),
        ("plan", {"strategy": "react"}, ["event 1", "run_plan"]),
        ("reflexion", {"strategy": "react"}, ["recorded: the value", "today:    the end"]),
        ("workflow", {"strategy": other_order}, ["Write a greeting.", '"to": "a!"']),
        ("workflow", {"strategy": other_question}, ["event 3", "greeting", "farewell"]),
        ("workflow", {"strategy": broken}, ["event 2", "no such step", "ZeroDivisionError"]),
    ],
)
def test_the_first_difference_is_named(scenario, change, expected, effects, export):
    recorder = build(scenario, effects)
    carry_on(recorder, effects, "r")
    if isinstance(change, tuple):
        change = {"tools": changed(effects, change[0], **change[1])}
    report = difference(build(scenario, effects, **change), export(recorder))
    assert all(part in report for part in expected), report
    assert effects.done == EFFECTS[scenario]


def test_a_difference_inside_a_delegate_names_it(effects, export):
    recorder = build("delegation", effects)
    carry_on(recorder, effects, "r")
    tools = tools_for(effects)
    clerk = Agent(by_turn(), tools=tools[:2], name="clerk")
    today = build("delegation", effects, tools=[tools[0], clerk])
    assert "clerk: the model request > tools > look" in difference(today, export(recorder))


def test_a_long_text_is_shown_where_it_differs(export):
    recorder = Agent(by_turn("hi"), instructions="规则。" * 500 + "\n\nNever refund.")
    recorder.run(
        [{"role": "system", "content": "法语"}, {"role": "user", "content": "x"}], run_id="r"
    )
    assert replay(recorder, export(recorder)).text == "hi"
    report = difference(Agent(by_turn(), instructions="规则。" * 500), export(recorder))
    assert "Never refund" in report and len(report) < 700


def test_it_needs_no_key_and_does_not_start_the_embedded_model(export, monkeypatch):
    monkeypatch.delenv("DASHSCOPE_API_KEY", raising=False)
    monkeypatch.delenv("DASHSCOPE_BASE_URL", raising=False)
    recorder = Agent(ScriptedModel(["hi"], name="qwen3.7-plus"))
    recorder.run("x", run_id="r")
    for model in ("qwen3.7-plus", "local:missing.gguf"):
        assert replay(Agent(model), export(recorder)).text == "hi"


def test_retries_fallbacks_and_a_failure_make_no_difference(effects, export):
    outage = Failure(503, headers={"Retry-After": "0"})
    first = ScriptedModel([outage, A, Failure(400), Failure(400)], name="first")
    second = ScriptedModel([Failure(400), "done"], name="second")
    agent = Agent([first, second], tools=tools_for(effects), journal=":memory:")
    with pytest.raises(errors.RequestError):
        agent.run("x", run_id="r")
    assert replay(agent, export(agent)).status == "paused"
    agent.resume("r")
    assert replay(agent, export(agent)).text == "done"


def test_a_routers_choice_is_compared(export):
    cheap, flagship = ScriptedModel(["hi"], name="cheap"), ScriptedModel([], name="flagship")
    agent = Agent(Router(cheap, flagship))
    agent.run("x", run_id="r")
    assert replay(agent, export(agent)).text == "hi"
    today = Agent(Router(cheap, flagship, hard=lambda task: "all is hard"))
    assert "all is hard" in difference(today, export(agent))


@pytest.mark.parametrize("answer", ["approve", "deny", "results"])
def test_decisions_come_from_the_record(answer, effects, export):
    agent = build("react", effects)
    waiting = agent.run(PROMPT, run_id="r").pending
    assert replay(agent, export(agent)).pending == waiting
    value = {"approve": {"to": "乙"}, "deny": "too much", "results": "paid by hand"}[answer]
    recorded = agent.resume("r", **{answer: {waiting[0].id: value}})
    assert replay(agent, export(agent)).messages == recorded.messages


@pytest.mark.parametrize("how", ["cancel", "seconds"])
def test_a_run_that_was_cut_short_replays_as_far_as_it_went(how, effects, export):
    async def hang():
        if how == "cancel":
            await agent.acancel("r")
            return
        await asyncio.Future()

    limits = Limits(seconds=0.2 if how == "seconds" else None)
    agent = Agent(by_turn(Call("hang")), tools=[hang], limits=limits, journal=":memory:")
    if how == "cancel":
        with pytest.raises(errors.Superseded):
            agent.run("x", run_id="r")
    assert agent.run("x", run_id="r").status == "stopped"
    assert replay(Agent(by_turn(), tools=[hang]), export(agent)).status == "paused"


def test_parallel_steps_end_in_their_recorded_order(export):
    async def racer(name: str):
        if name == "slow":
            await fast_is_recorded.wait()
        return name

    async def race(run):
        order = []
        for step in asyncio.as_completed([run.call(racer, name=n) for n in ("slow", "fast")]):
            order.append(await step)
            fast_is_recorded.set()
        return order

    fast_is_recorded = asyncio.Event()
    agent = Agent(by_turn(), strategy=race, journal=":memory:")
    agent.run("x", run_id="r")
    for _ in range(5):
        assert replay(agent, export(agent)).output == ["fast", "slow"]


def test_what_happens_inside_a_step_is_not_done_again(export):
    async def translate(text: str, user: Injected[int], context: ToolContext):
        return await context.ask(text) + str(time.time())

    script = [Call("translate", {"text": "猫"}), "cat", last_result]
    script += [Call("final_answer", {"passed": True})]
    hooks = Hooks(after_call=lambda call, value: value + "!")
    agent = Agent(
        ScriptedModel(script),
        tools=[translate],
        strategy="reflexion",
        hooks=hooks,
        journal=":memory:",
    )
    recorded = agent.run("x", run_id="r", context=7)
    result = replay(agent, export(agent))
    assert (result.text, result.usage.steps) == (recorded.text, 4)


def test_a_compacted_conversation_replays(export):
    def script(request):
        if not request.tools:
            return "A summary."
        return "长" * 300 if request.messages[-1]["role"] == "tool" else Call("page")

    pages = itertools.count()

    def page():
        return f"{next(pages)} " + "word " * 400

    agent = Agent(ScriptedModel(script, context_window=3000), tools=[page], journal=":memory:")
    summarised = 0
    for turn in map(str, range(10)):
        recorded = agent.run(f"turn {turn}", conversation="c", run_id=turn)
        assert replay(agent, export(agent, turn)).usage == recorded.usage
        summarised += recorded.usage.steps > 2
    assert summarised


def test_a_stop_replays_even_if_its_last_request_failed(effects, export):
    agent = Agent(
        ScriptedModel([A, B]), tools=tools_for(effects), limits=Limits(steps=2), journal=":memory:"
    )
    agent.run("x", run_id="r")
    assert replay(agent, export(agent)).reason == "steps"


def test_a_recorded_bug_is_raised_again(export):
    agent = Agent(by_turn(), strategy=broken)
    with pytest.raises(ZeroDivisionError):
        agent.run("x", run_id="r")
    with pytest.raises(ZeroDivisionError):
        replay(agent, export(agent))
