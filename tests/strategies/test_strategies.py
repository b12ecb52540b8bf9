import asyncio
import itertools
import json
import re
import threading
from dataclasses import dataclass

import pytest
from support.agents import last_result, of_type
from support.scripts import add

from callwright import Agent, Hooks, Limits, Media, Reflexion, ToolError, errors, tool
from callwright import events as ev
from callwright.record import resuming
from callwright.testing import Call, Failure, ScriptedModel


def plan(*steps):
    return Call("run_plan", {"steps": list(steps)})


def step(name, tool_name, arguments=None, **more):
    return {"id": name, "tool": tool_name, "arguments": arguments or {}, **more}


def test_single_allows_one_usable_round():
    one = Call("add", {"a": 1, "b": 2})
    model = ScriptedModel([Call("add", {}), one, "3"])
    assert Agent(model, tools=[add], strategy="single").run("go").text == "3"
    assert [request.tools for request in model.requests] == [["add"], ["add"], []]


def test_independent_steps_overlap_and_later_ones_use_their_results():
    barrier = threading.Barrier(8, timeout=30)

    def meet(n: int) -> dict:
        barrier.wait()
        return {"n": n}

    steps = [step(f"s{n}", "meet", {"n": n}) for n in range(8)]
    steps.insert(0, step("sum", "add", {"a": "{{s6.n}}", "b": {"$result": "s7", "query": "n"}}))
    model = ScriptedModel([plan(*steps), last_result])
    events = list(Agent(model, tools=[meet, add], strategy="plan").stream("go"))
    assert "sum: done: 13" in events[-1].result.text and len(model.requests) == 2
    assert of_type(events, ev.PlanMade)[0].steps[0]["after"] == ["s6", "s7"]
    assert [e.status for e in of_type(events, ev.PlanProgress) if e.step == "sum"] == [
        "running",
        "done",
    ]


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (step("b", "subtract"), "no tool 'subtract'"),
        (step("b", "add", {"a": 1}), '"b" is a required'),
        (step("b", "add", {"a": "{{zz}}", "b": 1}), "no step 'zz'"),
        (step("b", "add", {"a": "{{b}}", "b": 1}), "wait for each other"),
        (step("b", "add", {"a": "{{item}}", "b": 1}), "needs for_each"),
        (step("a", "add", {"a": 1, "b": 1}), "used twice"),
        (step("b", "run_plan"), "no tool 'run_plan'"),
    ],
)
def test_a_bad_plan_runs_nothing(bad, told):
    model = ScriptedModel([plan(step("a", "add", {"a": 1, "b": 1}), bad), last_result])
    events = list(Agent(model, tools=[add], strategy="plan").stream("go"))
    assert told in events[-1].result.text
    assert [event.name for event in of_type(events, ev.CallStarted)] == ["run_plan"]


def test_a_new_plan_keeps_finished_work():
    sent, failures = [], [ToolError("busy")]

    def send(numbers: list[int]) -> int:
        if 3 in numbers and failures:
            raise failures.pop()
        sent.append(numbers)
        return sum(numbers)

    listing = step("all", "listing")
    sending = step("sent", "send", {"numbers": "{{item}}"}, for_each="{{all[?@ > `0`]}}", batch=2)
    after = step("total", "add", {"a": "{{sent[0]}}", "b": "{{sent[1]}}"})
    model = ScriptedModel([plan(listing, sending, after), plan(sending, after), last_result])
    tools = [add, send, tool(lambda: [0, 1, 2, 3], name="listing")]
    assert "total: done: 6" in Agent(model, tools=tools, strategy="plan").run("go").text
    assert "total: not run" in model.requests[1].results[0]
    assert sent == [[1, 2], [3]]


def test_a_plan_pauses_for_approval_with_resolved_arguments():
    mail = tool(lambda body: body, name="mail", approval=True)
    steps = step("a", "add", {"a": 1, "b": 2}), step("m", "mail", {"body": "It is {{a}}."})
    agent = Agent(ScriptedModel([plan(*steps), last_result]), tools=[add, mail], strategy="plan")
    paused = agent.run("go")
    assert paused.pending[0].arguments == {"body": "It is 3."}
    assert "m: done: It is 3." in agent.resume(paused.run_id, approve=paused.pending).text


def test_reflexion_passes_the_lesson_on_and_repeats_no_side_effect():
    ran = []
    model = ScriptedModel([Call("send"), "long answer", Call("send"), "short"])
    strategy = Reflexion(lambda answer: "use one word" if " " in answer else None)
    agent = Agent(model, tools=[tool(lambda: ran.append(1), name="send")], strategy=strategy)
    assert agent.run("go").text == "short" and ran == [1]
    assert "use one word" in model.requests[2].messages[-1]["content"]


def test_a_model_can_judge_and_attempts_run_out():
    verdict = Call("final_answer", {"passed": False, "lesson": "rhyme"})
    result = Agent(ScriptedModel(["a", verdict, "b", verdict]), strategy=Reflexion(attempts=2)).run(
        "go"
    )
    assert (result.status, result.reason, result.text) == ("stopped", "rejected", "b")


@dataclass
class Note:
    words: str


def test_a_workflow_resumes_from_its_record():
    ran, clock = [], itertools.count()

    @tool(approval=True)
    def mail(body: str) -> str:
        ran.append(body)
        return "sent"

    def log(n: int) -> int:
        ran.append(n)
        return n

    async def workflow(run):
        now = await run.remember("now", lambda: next(clock))
        note = await run.ask(f"{run.prompt} at {now}", output=Note)
        steps = run.call(mail, body=note.words), run.call(log, n=1), run.call(log, n=1)
        return await asyncio.gather(*steps, return_exceptions=True)

    agent = Agent(ScriptedModel([Call("final_answer", {"words": "hi"})]), strategy=workflow)
    paused = agent.run("write")
    assert ran == [1, 1]
    result = agent.resume(paused.run_id, approve=paused.pending)
    assert result.output == agent.resume(paused.run_id).output == ["sent", 1, 1]
    assert ran == [1, 1, "hi"] and next(clock) == 1


def test_a_plans_repeated_ids_are_named_in_its_own_order():
    """Or a replay in another process would get another text."""
    steps = [step(name, "add", {"a": 1, "b": 2}) for name in "edcba" * 2]
    agent = Agent(ScriptedModel([plan(*steps), last_result]), tools=[add], strategy="plan")
    assert re.findall(r"'(.)' is used twice", agent.run("go").text) == list("edcba")


def test_a_workflow_that_diverges_does_not_repeat_its_side_effect(monkeypatch):
    monkeypatch.setattr(resuming, "_CATCH_UP_SECONDS", 0.1)
    ran, clock = [], itertools.count()

    async def workflow(run):
        await run.call(tool(lambda at: ran.append(at), name="send"), at=next(clock))
        return await run.ask("done?")

    agent = Agent(ScriptedModel([Failure(401)]), strategy=workflow, journal=":memory:")
    with pytest.raises(errors.AuthError):
        agent.run("go", run_id="r")
    with pytest.raises(errors.Diverged, match="remember"):
        agent.resume("r")
    assert ran == [0]


def test_limits_hold_over_a_workflows_concurrent_questions():
    async def workflow(run):
        async with asyncio.TaskGroup() as group:
            for n in range(10):
                group.create_task(run.ask(str(n)))

    model = ScriptedModel(lambda _: "ok")
    assert Agent(model, strategy=workflow, limits=Limits(steps=3)).run("go").reason == "steps"
    assert len(model.requests) <= 3


def test_hooks_veto_calls_results_and_answers():
    def before_call(call):
        if call.arguments["a"] < 0:
            raise ToolError("no negatives")

    async def after_call(call, value):
        if value > 100:
            raise ToolError("too big")
        return value * 10

    def before_answer(text):
        if "secret" in text:
            raise ToolError("say less")

    calls = [Call("add", {"a": a, "b": 1}) for a in (-1, 1, 100)]
    model = ScriptedModel([calls, "a secret", lambda r: json.dumps(r.results)])
    result = Agent(model, tools=[add], hooks=Hooks(before_call, after_call, before_answer)).run(
        "go"
    )
    vetoed, replaced, withheld = json.loads(result.text)
    assert "no negatives" in vetoed and replaced == "20" and "too big" in withheld
    assert model.requests[-1].messages[-1]["content"] == "say less"
    stubborn = Agent(ScriptedModel(lambda _: "secret"), hooks=Hooks(before_answer=before_answer))
    assert (stubborn.run("go").reason, stubborn.run("go").text) == ("rejected", "")


def test_a_hook_can_stop_the_run():
    hooks = Hooks(should_stop=lambda usage, latest: latest and latest.value == 3 and "found")
    model = ScriptedModel([Call("add", {"a": 1, "b": 2}), "three"])
    result = Agent(model, tools=[add], hooks=hooks).run("go")
    assert (result.reason, result.text) == ("found", "three")


def test_an_agent_as_a_tool_is_nested_counted_and_approved():
    pay = tool(lambda: "paid", name="pay", approval=True)
    clerk = Agent(
        ScriptedModel([Call("pay", id="c0"), last_result], "cheap"), tools=[pay], name="clerk"
    )
    boss = Agent(ScriptedModel([Call("clerk", {"task": "pay"}, "c0"), last_result]), tools=[clerk])
    events = list(boss.stream("go"))
    paused = events[-1].result
    assert [(e.name, e.scope) for e in of_type(events, ev.ApprovalNeeded)] == [("pay", "c0")]
    result = boss.resume(paused.run_id, approve=paused.pending)
    assert (result.text, result.usage.steps, result.usage_by_model["cheap"].steps) == ("paid", 4, 2)


@pytest.mark.parametrize("limited", ["boss", "clerk"])
def test_either_agents_limit_stops_a_delegate(limited):
    def busy(request):
        return Call("add", {"a": len(request.results), "b": 0}) if request.tools else "partial"

    def limits(name):
        return Limits(steps=3 if name == limited else 50)

    clerk = Agent(ScriptedModel(busy), tools=[add], name="clerk", limits=limits("clerk"))
    model = ScriptedModel([Call("clerk", {"task": "count"}), last_result])
    result = Agent(model, tools=[clerk], limits=limits("boss")).run("go")
    if limited == "boss":
        assert (result.reason, result.usage.steps) == ("steps", 4)
    else:
        assert (result.status, result.text) == ("done", "clerk stopped early (steps). partial")


def test_a_picture_within_a_workflows_answer_stays_whole():
    @dataclass
    class Chart:
        picture: Media

    chart = Chart(Media.of(b"\x89PNG", "image/png"))

    async def workflow(run):
        return chart

    result = Agent(ScriptedModel([]), strategy=workflow, output=Chart).run("Draw.")
    assert result.output == chart
