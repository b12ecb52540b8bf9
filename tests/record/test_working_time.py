"""A run's seconds are those in which a process worked on it."""

from contextlib import suppress
from dataclasses import replace

import pytest
from support.working_time import TASK, desk  # noqa: F401

from callwright import background
from callwright import events as ev
from callwright.agent import control
from callwright.cli.timeline import timeline
from callwright.errors import AuthError
from callwright.record.closing import numbered, stopping_events
from callwright.record.state import State
from callwright.testing import Call, Failure

# ruff: noqa: F811


def leave(desk, how):
    """A run that has worked for 2 s, unless it is queued."""
    last = {"paused": Call("send"), "failed": Failure(401)}.get(how, Call("pay"))
    agent = desk.agent([Call("look"), last, "Done."])
    if how == "queued":
        background.wait(control.submit(agent.setup, "Go", run_id="r", owner="", meta={}))
        return agent
    with suppress(AuthError):
        agent.run("Go", run_id="r")
    if how == "dead":
        desk.crash("pay")
    return agent


def shown(desk):
    return [line.plain for _, _, line in timeline(desk.events(), 200)]


@pytest.mark.parametrize(
    ("how", "work"), [("dead", 2), ("paused", 2), ("failed", 2), ("queued", 0)]
)
def test_the_wait_before_a_stop_is_not_work(desk, how, work):
    leave(desk, how)
    desk.now += 20
    desk.stop()
    assert desk.worked() == work


@pytest.mark.parametrize(("how", "work"), [("paused", 2), ("failed", 2), ("queued", 0)])
def test_nor_is_it_in_a_record_that_does_not_mark_it(desk, how, work):
    leave(desk, how)
    desk.now += 20
    desk.stop()
    start, *rest = (replace(event, idle=False) for event in desk.events())
    assert State([[replace(start, attached=None), *rest]]).active == work


def test_a_run_that_is_stopped_at_work_has_worked_until_then(desk):
    leave(desk, "dead")
    state = State([desk.events()])
    desk.now += 20
    state.extend([numbered(stopping_events(state, "cancelled", at_work=True), state.seq)])
    assert state.active == 22


def test_a_result_given_after_the_end_is_not_work(desk):
    agent = leave(desk, "dead")
    desk.stop()
    desk.now += 20
    agent.resume("r", results={agent.resume("r").pending[0].id: "paid"})
    assert desk.worked() == 2
    assert "Result supplied for pay: paid" in shown(desk)


@pytest.mark.parametrize(
    ("then", "work"), [(ev.Remembered("k", 1), 10), (ev.RunResumed("r"), 2)], ids=["live", "dead"]
)
def test_the_time_before_a_decision_is_work_only_if_the_run_was_at_work(desk, then, work):
    leave(desk, "paused")
    state = State([desk.events()[:-1]])
    decision = ev.Decided(state.pending[0].id, "approve")
    for event, seconds in ((decision, 5), (then, 3)):
        desk.now += seconds
        state.extend([numbered([event], state.seq)])
    assert state.active == work


def test_show_gives_an_agent_that_paused_all_its_work_and_no_more(desk):
    desk.pause_twice("helper")
    assert desk.worked() == 18
    assert [line for line in shown(desk) if "← helper" in line] == ["← helper: ok · 8.00 s"]


def test_so_it_does_for_one_that_failed(desk):
    helper = desk.helper([Call("look"), Failure(401), Call("pay"), "ok"])
    agent = desk.agent([TASK, "Done."], helper)
    with pytest.raises(AuthError):
        agent.run("Go", run_id="r")
    desk.now += 100
    agent.resume("r")
    assert "← helper: ok · 6.00 s" in shown(desk)


def test_show_tells_another_attempt_from_another_call(desk):
    agent = desk.agent([Call("look"), "Done.", "Done."])
    agent.run("Go", run_id="r")
    desk.crash("look")
    agent.resume("r")
    assert [line for line in shown(desk) if "→" in line] == ["→ look()", "→ look() · attempt 2"]
