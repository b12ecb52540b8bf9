import asyncio

import pytest
from support.agents import last_result, of_type

from callwright import Agent, errors, tool
from callwright import events as ev
from callwright.run import driver
from callwright.testing import Call, ScriptedModel


@pytest.fixture(params=["memory", "sqlite"])
def make(request, tmp_path):
    def make(script, **settings):
        @tool(approval=lambda amount: amount > 10)
        def refund(order: str, amount: int = 50) -> str:
            make.done.append((order, amount))
            return f"refunded {amount}"

        def sms() -> str:
            make.done.append("sms")
            return "sent"

        journal = tmp_path / "runs.db" if request.param == "sqlite" else ":memory:"
        settings.setdefault("tools", [refund, sms])
        return Agent(ScriptedModel(script), journal=journal, **settings)

    make.done = []
    return make


REFUND = Call("refund", {"order": "A1"})


def test_a_pause_keeps_finished_siblings(make):
    agent = make([[Call("sms"), REFUND], lambda r: " ".join(r.results)])
    paused = agent.run("go")
    assert (paused.status, paused.reason, make.done) == ("paused", "approval", ["sms"])
    (pending,) = paused.pending
    assert (pending.name, pending.arguments) == ("refund", {"order": "A1"})
    assert agent.resume(paused.run_id).pending == [pending]
    assert agent.resume(paused.run_id, approve=[pending.id]).text == "sent refunded 50"
    assert make.done == ["sms", ("A1", 50)]


def test_a_predicate_sees_repaired_arguments(make):
    agent = make([Call("refund", {"order": "A", "amount": "5"}), last_result])
    assert agent.run("go").text == "refunded 5"


def test_a_denial_tells_the_model_why(make):
    agent = make([REFUND, REFUND, lambda r: " ".join(r.results)])
    paused = agent.run("go")
    result = agent.resume(paused.run_id, deny={paused.pending[0].id: "too old"})
    assert result.text.count("too old") == 2 and make.done == []


def test_edited_arguments_are_checked_then_run(make):
    agent = make([REFUND, REFUND, lambda r: r.results[0]])
    paused = agent.run("go")
    pending = paused.pending[0].id
    with pytest.raises(errors.ConfigError, match="still waiting"):
        agent.resume(paused.run_id, approve={pending: {"amount": 20}})
    result = agent.resume(paused.run_id, approve={pending: {"order": "A1", "amount": 20}})
    assert "changed the arguments" in result.text and make.done == [("A1", 20)]


def test_a_decision_is_consumed_once(make):
    agent = make([REFUND, "done"])
    paused = agent.run("go")
    for _ in range(2):
        assert agent.resume(paused.run_id, approve=paused.pending).text == "done"
    assert len(make.done) == 1
    with pytest.raises(errors.RunError, match="already decided"):
        agent.resume(paused.run_id, deny=paused.pending)
    with pytest.raises(errors.RunError, match="No call is waiting"):
        agent.resume(paused.run_id, approve=["other"])


def test_a_stale_approval_cannot_undo_a_cancel(make):
    agent = make([REFUND])
    paused = agent.run("go")
    agent.cancel(paused.run_id)
    result = agent.resume(paused.run_id, approve=paused.pending)
    assert (result.status, result.reason, result.pending, make.done) == (
        "stopped",
        "cancelled",
        [],
        [],
    )


def test_twins_are_approved_and_run_once(make):
    agent = make([[REFUND, REFUND], REFUND, "done"])
    paused = agent.run("go")
    assert len(paused.pending) == 1
    events = list(agent.stream_resume(paused.run_id, approve=paused.pending))
    assert [e.outcome for e in of_type(events, ev.CallFinished)] == ["ok", "reused", "reused"]
    assert len(make.done) == 1


def test_a_resume_can_be_streamed_asynchronously(make):
    agent = make([REFUND, "done"])
    paused = agent.run("go")

    async def resume():
        return [e async for e in agent.astream_resume(paused.run_id, approve=paused.pending)]

    assert asyncio.run(resume())[-1].result.text == "done"
    assert len(make.done) == 1


def test_decisions_may_come_one_at_a_time(make):
    agent = make([[REFUND, Call("refund", {"order": "B2"})], "done"])
    paused = agent.run("go")
    first, second = sorted(paused.pending, key=lambda call: call.arguments["order"])
    assert agent.resume(paused.run_id, approve=[second.id]).pending == [first]
    assert make.done == [("B2", 50)]
    assert agent.resume(paused.run_id, deny=[first.id]).text == "done"


def test_a_run_id_never_starts_a_second_run(make):
    agent = make([Call("sms"), "done"])
    assert [agent.run("go", run_id="job").text for _ in range(2)] == ["done", "done"]
    assert make.done == ["sms"]
    with pytest.raises(errors.RunError, match="another prompt"):
        agent.run("something else", run_id="job")
    with pytest.raises(errors.RunNotFound):
        agent.resume("missing")


def test_a_conversation_goes_on_past_a_pause(make):
    agent = make(["hello", REFUND, lambda r: str([m["content"] for m in r.messages])])
    agent.run("I am Li", conversation="c")
    assert agent.run("refund A1", conversation="c").status == "paused"
    text = agent.run("never mind", conversation="c").text
    assert "I am Li" in text and "still waits" in text and "Not run" not in text


@pytest.mark.parametrize("how", ["task", "stream"])
def test_a_cancel_closes_open_calls(make, how, monkeypatch):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0.05)

    async def scenario():
        began = asyncio.Event()

        async def slow():
            began.set()
            await asyncio.sleep(60)

        agent = make([Call("slow"), last_result], tools=[slow])
        if how == "task":
            task = asyncio.create_task(agent.arun("go", conversation="c", run_id="r"))
            await began.wait()
            with pytest.raises(errors.RunBusy):
                await agent.aresume("r")
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
        else:
            stream = agent.astream("go", conversation="c", run_id="r")
            await anext(stream)
            await began.wait()
            await stream.aclose()
        assert (await agent.aresume("r")).reason == "cancelled"
        return await agent.arun("never mind", conversation="c")

    assert "outcome unknown" in asyncio.run(scenario()).text


def test_a_takeover_fences_the_old_writer_and_asks_a_person(make):
    async def scenario():
        began, release = asyncio.Event(), asyncio.Event()

        async def pay():
            make.done.append("pay")
            began.set()
            await release.wait()

        agent = make([Call("pay"), last_result], tools=[pay])
        old = asyncio.create_task(agent.arun("go", run_id="r"))
        await began.wait()
        paused = await agent.aresume("r", takeover=True)
        assert paused.reason == "outcome_unknown" and paused.pending[0].outcome_unknown
        release.set()
        with pytest.raises(errors.Superseded):
            await old
        return await agent.aresume("r", results={paused.pending[0].id: {"paid": True}})

    assert asyncio.run(scenario()).text == '{"paid":true}' and make.done == ["pay"]
