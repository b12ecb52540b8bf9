"""A cancelled run leaves no effect in half, no result lost and no run adrift."""

import asyncio
import threading
import time
from contextlib import closing

import anyio
import pytest
from support.agents import everything_said, serving
from support.browser import held_reply
from support.waiting import wait_for

from callwright import Agent, Hooks, errors, tool
from callwright import events as ev
from callwright.journal.sqlite import SQLiteJournal
from callwright.testing import Call, Reply, ScriptedModel


async def cancel_task(work, when):
    task = asyncio.create_task(work)
    await when()
    task.cancel()
    await asyncio.wait([task])


async def cancel_scope(work, when):
    async with anyio.create_task_group() as group:
        group.start_soon(lambda: work)
        await when()
        group.cancel_scope.cancel()


def once(flag):
    return lambda: asyncio.to_thread(flag.wait, 30)


async def read(stream):
    async for _ in stream:
        pass


@pytest.mark.parametrize("cancel", [cancel_task, cancel_scope])
@pytest.mark.parametrize("blocking", [True, False])
def test_a_side_effect_in_progress_finishes_and_is_recorded(cancel, blocking, tmp_path):
    books, began = [], threading.Event()

    def debit():
        books.append("debit")
        began.set()

    def slowly():
        debit()
        time.sleep(0.3)
        books.append("credit")
        return "moved"

    async def waiting():
        debit()
        await asyncio.sleep(0.3)
        books.append("credit")
        return "moved"

    move = tool(slowly if blocking else waiting, name="move")
    model = ScriptedModel([Call("move"), everything_said])
    agent = Agent(model, tools=[move], journal=tmp_path / "j")
    named = {"run_id": "r", "conversation": "c"}
    work = read(agent.astream("go", **named)) if blocking else agent.arun("go", **named)
    asyncio.run(cancel(work, once(began)))
    result = agent.resume("r")
    assert (result.reason, result.pending, books) == ("cancelled", [], ["debit", "credit"])
    assert "moved" in agent.run("And?", conversation="c").text


@pytest.fixture
def cut_off(tmp_path):
    began = threading.Event()

    async def move(n: int):
        began.set()
        await asyncio.sleep(60)

    model = ScriptedModel([Call("move", {"n": 5}), everything_said])
    agent = Agent(model, tools=[move], journal=tmp_path / "j")
    asyncio.run(cancel_task(agent.arun("go", run_id="r", conversation="c"), once(began)))
    return agent


def test_one_that_takes_too_long_is_pending_until_a_person_says_what_happened(cut_off):
    (call,) = cut_off.resume("r").pending
    assert (call.name, call.arguments, call.outcome_unknown) == ("move", {"n": 5}, True)
    with pytest.raises(errors.RunError, match=r"has ended.*start a new run"):
        cut_off.resume("r", approve=[call])
    for _ in range(2):
        told = cut_off.resume("r", results={call.id: "receipt 7"})
        assert (told.status, told.reason, told.pending) == ("stopped", "cancelled", [])
    assert "took effect: receipt 7" in cut_off.run("And?", conversation="c").text


class SlowStart(SQLiteJournal):
    def __init__(self, path):
        super().__init__(path)
        self.writing = threading.Event()

    def create(self, *args, **kwargs):
        self.writing.set()
        time.sleep(0.2)
        return super().create(*args, **kwargs)


@pytest.mark.parametrize("cancel", [cancel_task, cancel_scope])
def test_a_run_cancelled_during_its_first_write_has_ended(cancel, tmp_path):
    journal = SlowStart(tmp_path / "j")
    agent = Agent(ScriptedModel(["revived"]), journal=journal)
    asyncio.run(cancel(agent.arun("go", run_id="r"), once(journal.writing)))
    assert agent.resume("r").reason == "cancelled"


@pytest.fixture
def asking(tmp_path):
    """Its run is still at work on another call when it asks for approval."""
    refund = tool(lambda: "refunded", name="refund", approval=True)
    look = tool(lambda: time.sleep(0.2) or "seen", name="look")
    script = [[Call("look"), Call("refund")], lambda request: " ".join(request.results)]
    return Agent(ScriptedModel(script), tools=[look, refund], journal=tmp_path / "j")


@pytest.mark.parametrize("closed", [True, False])
def test_leaving_a_stream_to_get_an_approval_leaves_the_run_paused(asking, closed):
    stream = asking.stream("go", run_id="r")
    asked = next(event for event in stream if isinstance(event, ev.ApprovalNeeded))
    if closed:
        stream.close()
        assert asking.resume("r").status == "paused"
    assert asking.resume("r", approve=[asked.id]).text == "seen refunded"


@pytest.mark.parametrize("program_ends", [True, False])
def test_so_does_leaving_an_async_one(asking, program_ends):
    async def scenario():
        async for event in asking.astream("go", run_id="r"):
            if isinstance(event, ev.ApprovalNeeded):
                break
        return program_ends or await asking.aresume("r", approve=[event.id])

    result = asyncio.run(scenario())
    if program_ends:
        assert asking.resume("r").status == "paused"
    else:
        assert result.text == "seen refunded"


@pytest.mark.parametrize("checked", [False, True])
def test_what_a_stream_had_shown_is_kept_and_what_was_held_back_is_not(checked, tmp_path):
    gate, hooks = threading.Event(), Hooks(before_answer=(lambda answer: True) if checked else None)
    script = [Reply("Let me see.", [Call("look")]), held_reply("One, ", "two", gate), "three"]
    look = tool(lambda: "seen", name="look")
    with serving(script, tools=[look], hooks=hooks, journal=tmp_path / "j.db") as (agent, server):
        with closing(agent.stream("Count", conversation="c", run_id="r")) as events:
            for event in events:
                asked_again = isinstance(event, ev.ModelAsked) and event.key == "#2"
                if (checked and asked_again) or getattr(event, "text", "") == "two":
                    wait_for(lambda: len(server.requests) == 2)
                    break
        gate.set()
        stopped = agent.resume("r")
        agent.run("Go on", conversation="c")
    assert (stopped.reason, stopped.text) == ("cancelled", "" if checked else "One, two")
    assert server.requests[-1].messages[-2]["content"] == ("seen" if checked else "One, two")
