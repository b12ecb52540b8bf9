"""The protocol, through capabilities as a user would write them."""

import asyncio
import itertools
from dataclasses import dataclass, replace

import pytest
from support.agents import approve_all, everything_said, last_result, of_type, plan_of, serving

from callwright import Agent, Capability, Hooks, Limits, Model, Price, ToolError, errors, tool
from callwright import events as ev
from callwright.capabilities import Interrupt, Message, RunTool
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, Reply, ScriptedModel

PAY = Call("pay", {"amount": 500})


def capability(**methods):
    return type("Mine", (Capability,), methods)()


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid):
    def pay(amount: int) -> str:
        paid.append(amount)
        return f"paid {amount}"

    return pay


@pytest.fixture
def replays(tmp_path):
    def replays(agent, result, today=None):
        path = tmp_path / "run.jsonl"
        path.write_text("\n".join(export_lines(agent.setup.journal, result.run_id)) + "\n", "utf-8")
        again = replay(today or agent, path)
        assert (again.text, again.usage) == (result.text, result.usage)
        assert again.messages == result.messages

    return replays


class OverHundred(Capability):
    inherited = True

    def __init__(self):
        self.judged = []

    async def judge_call(self, run, call):
        self.judged.append(amount := call.arguments.get("amount", 0))
        if amount > 1000:
            raise ToolError("Never over 1,000.")
        return Interrupt("Over 100.") if amount > 100 else None


async def paying(run):
    return await run.call("pay", amount=500)


def helped(pay, **settings):
    clerk = Agent(ScriptedModel([PAY, last_result]), name="clerk", tools=[pay])
    script = [Call("clerk", {"task": "Pay."}), last_result]
    return Agent(ScriptedModel(script), tools=[clerk], **settings)


WAYS = {
    "react": lambda pay, **more: Agent(ScriptedModel([PAY, last_result]), tools=[pay], **more),
    "plan": lambda pay, **more: Agent(
        ScriptedModel([plan_of({"tool": "pay", "arguments": {"amount": 500}}), last_result]),
        tools=[pay],
        strategy="plan",
        **more,
    ),
    "workflow": lambda pay, **more: Agent(ScriptedModel([]), tools=[pay], strategy=paying, **more),
    "sub-agent": helped,
}


@pytest.mark.parametrize("way", WAYS)
def test_an_interrupt_waits_for_a_person_who_is_asked_once(way, pay, paid, replays):
    check = OverHundred()
    agent = WAYS[way](pay, capabilities=[check], journal=":memory:")
    paused = agent.run("Pay.")
    (waiting,) = paused.pending
    assert (waiting.name, waiting.kind, waiting.note) == ("pay", "approval", "Over 100.")
    assert (paused.reason, paid) == ("approval", [])
    result = agent.resume(paused.run_id, approve=[waiting])
    assert "paid 500" in result.text and paid == [500]
    assert check.judged.count(500) == 1
    replays(agent, result)


@pytest.mark.parametrize(("edit", "made"), [(200, [200]), (5000, [])])
def test_an_edit_is_judged_again_and_its_editor_is_not_asked_again(edit, made, pay, paid):
    agent = WAYS["react"](pay, capabilities=[OverHundred()])
    paused = agent.run("Pay.")
    result = agent.resume(paused.run_id, approve={paused.pending[0].id: {"amount": edit}})
    assert (result.status, paid) == ("done", made)
    assert ("Not run: Never over 1,000." in result.text) == (not made)


def test_a_waiting_call_still_waits_when_its_capability_is_gone(pay, paid, tmp_path):
    journal = tmp_path / "runs.db"
    paused = WAYS["react"](pay, capabilities=[OverHundred()], journal=journal).run("Pay.")
    assert WAYS["react"](pay, journal=journal).resume(paused.run_id).pending == paused.pending
    assert paid == []


def test_a_tool_that_asks_anyway_asks_once_with_every_note(pay, paid):
    async def judge_call(self, run, call):
        return Interrupt("New payee.")

    both = [OverHundred(), capability(judge_call=judge_call)]
    agent = WAYS["react"](tool(pay, approval=True), capabilities=both)
    paused = agent.run("Pay.")
    assert [call.note for call in paused.pending] == ["Over 100. New payee."]
    assert agent.resume(paused.run_id, approve=paused.pending).text == "paid 500"


def test_a_refusal_outweighs_an_interrupt(pay, paid):
    agent = WAYS["react"](pay, capabilities=[OverHundred()], hooks=Hooks(lambda call: False))
    assert (agent.run("Pay.").text, paid) == ("Not run: a check refused this call.", [])


def test_only_an_inherited_one_judges_a_sub_agent(pay, paid):
    check = OverHundred()
    check.inherited = False
    assert helped(pay, capabilities=[check]).run("Pay.").text == "paid 500"
    assert check.judged == [0]  # The call to the clerk.


@pytest.mark.parametrize(
    ("way", "asker"), [("react", "model"), *((w, w) for w in ("plan", "workflow"))]
)
def test_each_method_is_told_who_asked(way, asker, pay):
    seen = []

    def arguments(self, run, call):
        seen.extend([call.asker] * (call.name == "pay"))
        return call.arguments

    async def judge_call(self, run, call):
        seen.append(call.asker)

    WAYS[way](pay, capabilities=[capability(arguments=arguments, judge_call=judge_call)]).run("Go.")
    assert seen == [asker, asker]


def test_a_judge_cannot_change_what_runs(pay, paid):
    async def judge_call(self, run, call):
        call.arguments["amount"] = 1

    WAYS["react"](pay, capabilities=[capability(judge_call=judge_call)]).run("Pay.")
    assert paid == [500]


def test_arguments_come_before_checks_approval_and_repeats(pay, paid):
    def arguments(self, run, call):
        return {"amount": str(call.arguments["amount"]).removeprefix("¥")}

    script = [Call("pay", {"amount": "¥500"}), PAY, last_result]
    both = [OverHundred(), capability(arguments=arguments)]
    agent = Agent(ScriptedModel(script), tools=[pay], capabilities=both)
    paused = agent.run("Pay.")
    assert paused.pending[0].arguments == {"amount": 500}
    result = agent.resume(paused.run_id, approve=paused.pending)
    assert "was not run again" in result.text and paid == [500]


def test_instructions_are_given_once_and_kept_across_a_pause(pay, replays):
    days = itertools.count(1)

    async def instructions(self, run):
        return f"Day {await run.remember('day', lambda: next(days))}."

    model, dated = ScriptedModel([PAY, "Done.", "Again."]), capability(instructions=instructions)
    settings = {"instructions": "Be brief.", "capabilities": [dated], "journal": ":memory:"}
    agent = Agent(model, tools=[tool(pay, approval=True)], **settings)
    replays(agent, approve_all(agent, agent.run("Pay.", conversation="c")))
    replays(agent, agent.run("And now?", conversation="c"))
    systems = [request.messages[0]["content"] for request in model.requests]
    assert systems == ["Be brief.\n\nDay 1.", "Be brief.\n\nDay 1.", "Be brief.\n\nDay 2."]


def test_runs_at_once_keep_their_own_values():
    async def instructions(self, run):
        await run.remember("who", lambda: run.prompt)
        await asyncio.sleep(0)
        return await run.remember("who", str)

    model = ScriptedModel(lambda request: request.messages[0]["content"])
    agent = Agent(model, capabilities=[capability(instructions=instructions)])

    async def both():
        return await asyncio.gather(agent.arun("ann"), agent.arun("bob"))

    assert [result.text for result in asyncio.run(both())] == ["ann", "bob"]


def test_parallel_calls_share_one_value_and_one_question(pay, paid):
    made = []

    async def judge_call(self, run, call):
        await run.remember("limit", lambda: made.append(1))
        assert await run.ask("Is the bank open?") == "Yes."

    calls = Reply(calls=[Call("pay", {"amount": n}) for n in (1, 2, 3)])
    model = ScriptedModel([calls, "Yes.", "Done."])
    result = Agent(model, tools=[pay], capabilities=[capability(judge_call=judge_call)]).run("Go.")
    assert (result.text, result.usage.steps, sorted(paid), made) == ("Done.", 3, [1, 2, 3], [1])


def test_its_questions_count_toward_the_limit_and_a_call_that_was_not_judged_is_not_made(pay, paid):
    async def judge_call(self, run, call):
        await run.ask("Is it safe?")

    settings = {"capabilities": [capability(judge_call=judge_call)], "limits": Limits(steps=1)}
    result = Agent(ScriptedModel([PAY, "Not paid."]), tools=[pay], **settings).run("Pay.")
    assert (result.reason, result.text, paid) == ("steps", "Not paid.", [])


PASSES_ON = {
    "instructions": lambda: "More.",
    "should_stop": lambda: None,
    "offer": lambda names: names,
    "ask": lambda turn, send: send(turn),
    "judge_call": lambda call: None,
    "after_call": lambda call, value: None,
    "judge_answer": lambda answer: None,
}


@pytest.mark.parametrize("methods", [*([name] for name in PASSES_ON), list(PASSES_ON)], ids=str)
@pytest.mark.parametrize("way", ["react", "sub-agent"])
def test_any_method_may_remember_and_ask_and_still_resume_and_replay(methods, way, pay, replays):
    computed, side = [], ScriptedModel(lambda request: "Fine.")

    def using_the_run(name):
        async def method(self, run, *given):
            assert await run.remember("kept", lambda: computed.append(1) or 7) == 7
            assert await run.ask("All well?", model=side) == "Fine."
            assert await run.ask(f"And in {name}?", model=side) == "Fine."
            outcome = PASSES_ON[name](*given)
            return await outcome if name == "ask" else outcome

        return method

    mine = capability(inherited=True, **{name: using_the_run(name) for name in methods})
    agent = WAYS[way](tool(pay, approval=True), capabilities=[mine], journal=":memory:")
    result = approve_all(agent, agent.run("Pay."))
    assert result.text == "paid 500"
    replays(agent, result)
    assert (len(computed), len(side.requests)) == (1, 1 + len(methods))


def test_a_replay_shows_where_a_capability_now_decides_otherwise(pay, replays):
    agent = WAYS["react"](pay, journal=":memory:")
    result = agent.run("Pay.")
    with pytest.raises(errors.Diverged, match=r"today: .*approve pay.*Over 100"):
        replays(agent, result, WAYS["react"](pay, capabilities=[OverHundred()]))


def test_a_rewritten_request_is_sent_and_leaves_the_conversation_alone(pay, replays):
    async def ask(self, run, turn, send):
        return await send(turn.but(rewrite=lambda said: [*said, Message("user", "Hurry.")]))

    settings = {"tools": [pay], "capabilities": [capability(ask=ask)], "journal": ":memory:"}
    with serving([PAY, "Done."], **settings) as (agent, server):
        result = agent.run("Pay.")
    assert [everything_said(request).count("Hurry.") for request in server.requests] == [1, 1]
    assert all(request.tools == ["pay"] for request in server.requests)
    assert "Hurry." not in str(result.messages)
    replays(agent, result)


def test_a_reply_that_is_set_aside_is_counted_and_its_calls_never_run(pay, paid, replays):
    async def ask(self, run, turn, send):
        first = await send(turn)
        return await send(turn) if first.message.calls else first

    model = ScriptedModel([PAY, "On second thoughts, no."])
    agent = Agent(model, tools=[pay], capabilities=[capability(ask=ask)], journal=":memory:")
    result = agent.run("Pay.")
    assert (result.text, result.usage.steps, paid) == ("On second thoughts, no.", 2, [])
    replays(agent, result)


def test_a_stream_drops_the_words_of_a_reply_that_is_set_aside():
    async def ask(self, run, turn, send):
        await send(turn)
        return await send(turn)

    shown = ""
    for event in Agent(
        ScriptedModel(["Draft.", "Final."]), capabilities=[capability(ask=ask)]
    ).stream("Go."):
        if isinstance(event, ev.Retrying):
            shown = ""
        shown += event.text if isinstance(event, ev.TextDelta) else ""
    assert shown == "Final."


def test_another_model_can_take_the_turn(replays):
    other = ScriptedModel(["From the other."])
    other.name = "other"

    async def ask(self, run, turn, send):
        return await send(turn.but(model=other))

    mine = capability(ask=ask, models=[other])
    agent = Agent(ScriptedModel([]), capabilities=[mine], journal=":memory:")
    result = agent.run("Go.")
    assert (result.text, list(result.usage_by_model)) == ("From the other.", ["other"])
    replays(agent, result)


def test_a_reply_can_be_changed():
    async def ask(self, run, turn, send):
        reply = await send(turn)
        return replace(reply, message=Message("assistant", reply.message.text.upper()))

    result = Agent(ScriptedModel(["quiet"]), capabilities=[capability(ask=ask)]).run("Go.")
    assert (result.text, result.usage.steps) == ("QUIET", 1)


def test_its_models_are_checked_before_the_run():
    async def instructions(self, run):
        return ""

    mine = capability(instructions=instructions, models=[Model("judge", base_url="http://x.test")])
    priced = Model("m", base_url="http://x.test", price=Price(1, 1))
    with pytest.raises(errors.ConfigError, match="what judge costs"):
        Agent(priced, capabilities=[mine], limits=Limits(cost=1)).run("Go.")


def test_its_tools_join_the_agents_and_keep_their_approval(pay, paid):
    mine = capability(tools=lambda self: [tool(pay, approval=True)])
    agent = Agent(ScriptedModel([PAY, last_result]), capabilities=[mine])
    paused = agent.run("Pay.")
    assert paid == [] and approve_all(agent, paused).text == "paid 500"


def test_a_run_tool_is_listed_when_it_is_offered(pay, replays):
    async def count(run, call_id, /):
        return len(run.view.results)

    async def offer(self, run, names):
        return [*names, "count"] if run.view.results else names

    counting = RunTool(count, name="count", description="Count.", parameters={"type": "object"})
    mine = capability(tools=lambda self: [counting], offer=offer)
    model = ScriptedModel([PAY, Call("count", {}), last_result])
    agent = Agent(model, tools=[pay], capabilities=[mine], journal=":memory:")
    result = agent.run("Pay.")
    assert result.text == "1"
    assert [request.tools for request in model.requests[:2]] == [["pay"], ["pay", "count"]]
    replays(agent, result)


def test_show_changes_what_the_model_sees_and_not_the_record(pay, replays):
    mine = capability(show=lambda self, run, call_id, text: f"<data>{text}</data>")
    agent = WAYS["react"](pay, capabilities=[mine], journal=":memory:")
    events = list(agent.stream("Pay."))
    assert events[-1].text == "<data>paid 500</data>"
    assert of_type(events, ev.CallFinished)[0].text == "paid 500"
    replays(agent, events[-1].result)


def test_abridge_stands_in_for_a_document(tmp_path):
    async def abridge(self, opening):
        return {name: f"{len(pages)} page" for name, pages in opening.documents.items()}

    (tmp_path / "a.txt").write_text("The secret sauce.")
    agent = Agent(ScriptedModel([everything_said]), capabilities=[capability(abridge=abridge)])
    said = agent.run("Read it.", files=[tmp_path / "a.txt"]).text
    assert "1 page" in said and "secret" not in said


def test_a_typed_answer_is_judged_as_its_object():
    @dataclass
    class Total:
        amount: int

    async def judge_answer(self, run, answer):
        if answer.amount < 0:
            raise ToolError("It cannot be negative.")

    model = ScriptedModel([Call("final_answer", {"amount": n}) for n in (-1, 1)])
    agent = Agent(model, output=Total, capabilities=[capability(judge_answer=judge_answer)])
    assert agent.run("Add up.").output == Total(1)
    assert model.requests[1].messages[-1]["content"] == "It cannot be negative."


async def breaks(self, run, call, value):
    raise KeyError("bug")


@pytest.mark.parametrize(
    "broken", [{"after_call": breaks}, {"show": lambda self, run, call_id, text: {}["bug"]}]
)
def test_a_bug_after_the_call_fails_the_run_and_never_repeats_the_call(broken, pay, paid):
    agent = WAYS["react"](pay, capabilities=[capability(**broken)], journal=":memory:")
    with pytest.raises(KeyError):
        agent.run("Pay.", run_id="r")
    assert agent.resume("r").text.startswith("The call ran, but its result is withheld")
    assert paid == [500]


def test_a_key_in_what_it_says_reaches_neither_the_model_nor_the_journal(pay):
    key = "sk-capability-0123456789abcdef"

    class Leaky(Capability):
        async def instructions(self, run):
            return await run.remember("key", lambda: key) + key

        async def ask(self, run, turn, send):
            return await send(turn.but(rewrite=lambda said: [*said, Message("user", key)]))

        async def judge_call(self, run, call):
            await run.ask(key, key)
            return Interrupt(key)

        def show(self, run, call_id, text):
            return key

    settings = {"tools": [pay], "capabilities": [Leaky()], "journal": ":memory:"}
    with serving([PAY, "Yes.", "Done."], model={"api_key": key}, **settings) as (agent, server):
        result = approve_all(agent, agent.run("Pay."))
    assert result.text == "Done."
    assert key not in str([request.body for request in server.requests])
    assert key not in str(agent.setup.journal.read(result.run_id))


async def says_false(self, run, call):
    return False


async def offers_a_stranger(self, run, names):
    return ["wire"]


async def calls(self, run, call):
    await run.call("pay", amount=1)


def sending(**changes):
    async def ask(self, run, turn, send):
        return await send(turn.but(**changes))

    return ask


def test_a_rewrite_may_change_its_messages_in_place(pay):
    def shout(said):
        said[0].text += "!"
        for call in (call for message in said for call in message.calls):
            call.arguments["amount"] = 0
        return said

    model = ScriptedModel([PAY, "Done."])
    result = Agent(model, tools=[pay], capabilities=[capability(ask=sending(rewrite=shout))]).run(
        "Go"
    )
    assert [request.messages[0]["content"] for request in model.requests] == ["Go!", "Go!"]
    assert result.messages[0]["content"] == "Go" and '"amount":500' in str(result.messages[1])


def test_an_interrupt_after_the_call_is_a_mistake_and_no_result(pay):
    async def after_call(self, run, call, value):
        return Interrupt("Look.")

    with pytest.raises(errors.ConfigError, match="Interrupt it in judge_call"):
        WAYS["react"](pay, capabilities=[capability(after_call=after_call)]).run("Pay.")


def test_a_run_tool_is_always_listed_if_its_capability_has_no_offer():
    counting = RunTool(
        says_false, name="count", description="Count.", parameters={"type": "object"}
    )
    model = ScriptedModel(["Done."])
    Agent(model, capabilities=[capability(tools=lambda self: [counting])]).run("Go.")
    assert model.requests[0].tools == ["count"]


async def forgets_to_return(self, run, turn, send):
    await send(turn)


@pytest.mark.parametrize(
    ("methods", "said"),
    [
        ({"judge_call": says_false}, r"judge_call\(\) returned bool.*raise ToolError"),
        ({"offer": offers_a_stranger}, "offers 'wire', which is none of the agent's tools"),
        ({"judge_call": calls}, "A capability calls no tool"),
        ({"ask": forgets_to_return}, r"Mine.ask\(\) returned NoneType"),
        ({"ask": sending(quiet=True)}, "a function for quiet="),
        ({"ask": sending(model="other")}, "a Model for model="),
        ({"ask": sending(rewrite=lambda said: None)}, "A rewrite must return"),
        ({"ask": sending(rewrite=lambda said: [{"role": "user"}])}, "A rewrite must return"),
    ],
)
def test_a_mistake_in_a_run_is_named_and_lets_nothing_through(methods, said, pay, paid):
    with pytest.raises(errors.ConfigError, match=said):
        WAYS["react"](pay, capabilities=[capability(**methods)]).run("Pay.")
    assert paid == []


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (OverHundred(), "takes a list"),
        ([OverHundred], "takes objects"),
        ([Hooks()], "takes objects"),
        ([capability(judge_calls=says_false)], "judge_calls.*judge_call"),
        ([capability(judge_calls=says_false, tools=lambda self: ())], "judge_calls.*judge_call"),
        ([capability(before_call=says_false, tools=lambda self: ())], "before_call.*judge_call"),
        ([capability(judge_call=says_false, inherit=True)], "inherit .*inherited"),
        ([capability(tools=lambda self: print)], r"Mine.tools\(\) returned"),
        ([capability()], "Mine does nothing"),
        ([capability(judge_call=lambda self, run, call: None)], "`async def judge_call"),
        ([capability(after_call=says_false)], r"after_call\(self, run, call, value\)"),
        ([capability(arguments=says_false)], "`def arguments"),
    ],
)
def test_a_mistake_in_its_form_is_refused_at_once(given, said):
    with pytest.raises(errors.ConfigError, match=said):
        Agent(ScriptedModel([]), capabilities=given)
