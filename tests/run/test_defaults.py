"""What a run does about repeats, waiting calls and private text when nothing has been set."""

import re
from dataclasses import dataclass

import pytest
from support.agents import approve_all, everything_said, last_result, plan_of

from callwright import Agent, Hooks, Limits, errors, tool
from callwright import events as ev
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import Translate

PAY = Call("pay", {"n": 5})


@pytest.fixture
def pay():
    def pay(n: float):
        pay.made.append(n)
        return f"receipt {len(pay.made)}"

    pay.made = []
    return pay


@pytest.mark.parametrize("reply", [[PAY], [PAY, Call("pay", {"n": 5.0})], [PAY, Call("note")]])
def test_a_model_stuck_on_one_payment_pays_once(pay, reply):
    model = ScriptedModel(lambda request: reply if request.tools else "stuck")
    result = Agent(model, tools=[pay, tool(lambda: "noted", name="note")]).run("Pay.")
    assert (pay.made, result.reason) == ([5], "loop")


def test_so_does_one_stuck_on_handing_it_to_an_agent(pay):
    model = ScriptedModel(lambda request: "paid" if request.results else PAY)
    clerk, task = Agent(model, name="clerk", tools=[pay]), Call("clerk", {"task": "Pay."})
    Agent(ScriptedModel([[task, task], task, "end"]), tools=[clerk]).run("Pay.")
    assert pay.made == [5]


@pytest.mark.parametrize("replies", ["A BA", "ABA"])
@pytest.mark.parametrize("strategy", ["react", "plan"])
def test_a_repeat_after_another_side_effect_is_made(replies, strategy):
    written = []

    def reply(letters):
        if strategy == "react":
            return [Call("put", {"text": letter}) for letter in letters]
        steps = [{"tool": "put", "arguments": {"text": letter}} for letter in letters]
        return plan_of(steps[0], *(s | {"after": [f"s{n}"]} for n, s in enumerate(steps[1:])))

    async def put(text: str):
        written.append(text)

    slow = Hooks(before_call=lambda call: None)
    script = [*map(reply, replies.split()), "end"]
    Agent(ScriptedModel(script), tools=[put], strategy=strategy, hooks=slow).run("go")
    assert written.count("A") == 2


@pytest.mark.parametrize(("error", "tries"), [(TimeoutError, 1), (ConnectionRefusedError, 2)])
def test_a_payment_whose_answer_was_lost_is_not_tried_again(error, tries):
    began = []

    def pay(n: int):
        began.append(n)
        raise error

    Agent(ScriptedModel([PAY, PAY, "end"]), tools=[pay]).run("Pay.")
    assert len(began) == tries


def test_a_waiting_call_that_is_asked_for_again_leaves_one_to_approve(pay):
    model = ScriptedModel([PAY, PAY, last_result])
    agent = Agent(model, tools=[tool(pay, approval=True)])
    agent.run("Pay.", conversation="c")
    again = agent.run("Go on, pay.", conversation="c")
    assert again.pending == [] and "already waits" in again.text


def insist(request):
    assert "call_again" in request.tools
    return Call("call_again", {"id": re.search(r'call_again\(id="(\w+)"', request.results[1])[1]})


def test_a_plain_function_can_still_be_polled():
    states = iter(["queued", "running", "finished"])
    status = tool(lambda: next(states), name="status")
    model = ScriptedModel([Call("status"), Call("status"), insist, insist, last_result])
    assert Agent(model, tools=[status]).run("Wait for it.").text == "finished"
    assert "call_again" not in model.requests[1].tools


def test_a_second_order_is_approved_like_the_first(pay):
    agent = Agent(ScriptedModel([PAY, PAY, insist, "end"]), tools=[tool(pay, approval=True)])
    first = agent.run("Pay twice.")
    second = agent.resume(first.run_id, approve=first.pending)
    assert (pay.made, second.pending[0].name) == ([5], "pay")
    assert approve_all(agent, second).text == "end" and pay.made == [5, 5]


def test_insisting_does_not_retry_what_did_not_succeed():
    def pay(n: int):
        raise errors.OutcomeUnknown("No answer.")

    script = [Call("pay", {"n": 5}, "c1"), Call("call_again", {"id": "c1"}), last_result]
    assert (
        "No call of yours has succeeded" in Agent(ScriptedModel(script), tools=[pay]).run("go").text
    )


@pytest.mark.parametrize("holder", ["agent", "helper", "workflow"])
def test_a_run_id_needs_a_journal_where_there_are_side_effects(pay, holder):
    async def workflow(run):
        await run.call(pay, n=5)

    settings = {
        "agent": {"tools": [pay]},
        "helper": {"tools": [Agent(ScriptedModel([]), name="clerk", tools=[pay])]},
        "workflow": {"strategy": workflow},
    }[holder]
    with pytest.raises(errors.ConfigError, match=r'pay again.*journal=.*":memory:"'):
        Agent(ScriptedModel([PAY]), **settings).run("Pay.", run_id="order-1")
    assert pay.made == []
    chosen = Agent(ScriptedModel(["ok"]), journal=":memory:", **settings)
    assert chosen.run("Pay.", run_id="order-1").status == "done"


def test_named_runs_do_not_pile_up_in_a_memory_that_nobody_chose():
    agent = Agent(ScriptedModel(lambda request: "hi"))
    for number in range(150):
        agent.run("go", run_id=str(number))
    assert len(agent.setup.journal.runs(limit=1000)) == 100


def test_a_small_model_can_put_something_back_as_it_was():
    states = []

    def light(on: bool) -> None:
        states.append(on)

    at_once = [Call("light", {"on": on}) for on in (True, False, True)]
    fills = ['{"on": true}', '{"on": false}', '{"on": true}']
    script = ["Wanted: light\nlight: on\nlight: off\nlight: on", at_once, *fills, "Done."]
    Agent(ScriptedModel(script, name="qwen3-1.7b"), tools=[light]).run("Blink.")
    assert states == [True, False, True]


def withdraw(request):
    waiting = re.search(r'withdraw_call\(id="(\w+)"', everything_said(request))
    assert "withdraw_call" in request.tools
    return Call("withdraw_call", {"id": waiting[1]})


@pytest.mark.parametrize("how", ["call", "plan", "helper"])
def test_a_waiting_call_can_be_withdrawn(pay, how, tmp_path):
    gated = tool(pay, approval=True)
    clerk = Agent(ScriptedModel([PAY]), name="clerk", tools=[gated])
    asks = {
        "call": PAY,
        "plan": plan_of({"tool": "pay", "arguments": {"n": 5}}),
        "helper": Call("clerk", {"task": "Pay."}),
    }
    model = ScriptedModel([asks[how], withdraw, last_result, everything_said])
    agent = Agent(model, tools=[gated, clerk], strategy="plan", journal=tmp_path / "j")
    paused = agent.run("退款", conversation="c")
    assert agent.run("算了，不要了", conversation="c").text.startswith("Withdrawn")
    with pytest.raises(errors.RunError, match="already decided"):
        agent.resume(paused.run_id, approve=paused.pending)
    assert (agent.resume(paused.run_id).reason, pay.made) == ("withdrawn", [])
    assert "still waits" not in agent.run("好", conversation="c").text


def test_the_other_calls_keep_waiting_and_their_approver_sees_that_the_talk_went_on(pay):
    script = [[PAY, Call("pay", {"n": 6})], withdraw, "Dropped.", "Paid."]
    agent = Agent(ScriptedModel(script), tools=[tool(pay, approval=True)])
    paused = agent.run("Pay both.", conversation="c")
    agent.run("Not the first.", conversation="c")
    (left,) = agent.resume(paused.run_id).pending
    assert "Not the first." in left.note and not paused.pending[1].note
    assert agent.resume(paused.run_id, approve=[left]).text == "Paid." and pay.made == [6]


def test_a_run_ends_when_the_last_of_its_calls_is_withdrawn(pay):
    calls = [Call("pay", {"n": n}, f"c{n}") for n in (1, 2)]
    script = [calls, *(Call("withdraw_call", {"id": call.id}) for call in calls), "Dropped."]
    agent = Agent(ScriptedModel(script), tools=[tool(pay, approval=True)])
    paused = agent.run("Pay both.", conversation="c")
    agent.run("Neither.", conversation="c")
    assert agent.resume(paused.run_id).reason == "withdrawn"


def test_it_is_too_late_to_withdraw_what_was_approved_meanwhile(pay):
    def approve():
        return agent.resume(paused.run_id, approve=paused.pending).text

    model = ScriptedModel([PAY, Call("approve"), "Paid.", withdraw, last_result])
    agent = Agent(model, tools=[tool(pay, approval=True), approve])
    paused = agent.run("Pay.", conversation="c")
    assert "Too late" in agent.run("Stop.", conversation="c").text and pay.made == [5]


@dataclass
class Card:
    number: str


@pytest.mark.parametrize("output", [None, Card])
def test_a_stream_never_carries_an_answer_that_a_check_refuses(output):
    said = [Call("final_answer", {"number": n}) if output else n for n in ("4111", "hidden")]
    hooks = Hooks(before_answer=lambda answer: "4111" not in str(answer))
    *events, last = Agent(ScriptedModel(said), hooks=hooks, output=output).stream("The card?")
    shown = [{**ev.to_dict(event), "time": 0, "seconds": 0} for event in events]
    assert "'4111'" not in str(shown) and "hidden" in last.result.text
    assert [e.text for e in events if isinstance(e, ev.TextDelta)] == ([] if output else ["hidden"])


def test_nor_one_that_it_got_from_an_agent():
    clerk = Agent(ScriptedModel(["card 4111"]), name="clerk")
    model = ScriptedModel([Call("clerk", {"task": "go"}), last_result, "No."])
    hooks = Hooks(before_answer=lambda answer: "card" not in answer)
    assert "card" not in str([*Agent(model, tools=[clerk], hooks=hooks).stream("go")][:-1])


@pytest.mark.parametrize("query", ["sum([].amount)", "[?status=='open'].id", "rows[*].amount"])
def test_jmespath_over_text_is_an_error(query):
    table = tool(lambda: "id,status,amount\n" + "1,open,5\n" * 5000, name="table")
    script = [Call("table", id="t"), Call("read_result", {"id": "t", "query": query}), last_result]
    assert "is text, not JSON" in Agent(ScriptedModel(script), tools=[table]).run("Sum.").text


def test_a_translation_that_the_steps_cannot_cover_is_refused_before_it_spends_any():
    model = ScriptedModel(
        [Call("translate", {"text": "天气很好。\n\n" * 3000, "to": "en"}), last_result]
    )
    result = Agent(model, tools=[Translate()], limits=Limits(steps=3)).run("Translate.")
    assert "Nothing was translated" in result.text and result.usage.steps == 2


def test_a_stored_answer_that_no_longer_fits_names_the_mismatch(tmp_path):
    @dataclass
    class Wider:
        number: str
        holder: str

    def run(output):
        model = ScriptedModel([Call("final_answer", {"number": "1"})])
        return Agent(model, output=output, journal=tmp_path / "j").run("go", run_id="t1")

    run(Card)
    with pytest.raises(errors.Diverged, match=r"does not fit.*output=.*holder.*new run_id"):
        run(Wider)
