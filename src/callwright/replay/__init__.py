"""Runs today's code against an exported run, which stands in for the models, tools and people."""

import os
import time
from dataclasses import replace
from typing import Any

from callwright import background
from callwright import events as ev
from callwright.agent import Agent
from callwright.agent.control import as_asked
from callwright.errors import ConfigError, Diverged
from callwright.journal.memory import MemoryJournal
from callwright.messages import ALREADY_ASKS, ALREADY_WAITS
from callwright.record.closing import numbered
from callwright.record.export import read_export
from callwright.record.history import with_distinct_ids
from callwright.record.state import State
from callwright.replay.differences import first_difference
from callwright.replay.player import Player
from callwright.result import Result
from callwright.run.driver import Driver
from callwright.run.ledger import Ledger
from callwright.run.setup import Setup, instructions_for
from callwright.strategies.handoffs import member

__all__ = ["replay"]


def replay(agent: Agent, path: str | os.PathLike[str], *, context: Any = None) -> Result:
    """Raises Diverged at the first point where `agent` does not do what the export holds.

    No model is asked, no tool runs, and the agent's journal is not touched.
    """
    __tracebackhide__ = True  # pytest then shows the difference, and not these frames.
    if not isinstance(agent, Agent):
        raise ConfigError("replay() takes an Agent, then the path of an exported run.")
    *earlier, recorded = with_distinct_ids(read_export(path))
    replaying = _replay(agent.setup, earlier, _repeatable(recorded), context, str(path))
    try:
        return background.wait(replaying)
    except Diverged as diverged:
        raise diverged.with_traceback(None) from diverged.__cause__


def _repeatable(events: list[ev.Event]) -> list[ev.Event]:
    """Up to where the clock, a cancel or another run's waiting call had a say, and not code."""
    chosen = {"", "rejected"}
    for at, event in enumerate(events):
        if isinstance(event, ev.CallFinished) and event.text in (ALREADY_WAITS, ALREADY_ASKS):
            return events[:at]
        if isinstance(event, ev.Stopping):
            if event.reason == "seconds":
                return events[:at]
            chosen.add(event.reason)
        if isinstance(event, ev.RunEnded) and event.status != "paused":
            return events[: at + (event.reason in chosen)]
    return events


async def _replay(
    setup: Setup, earlier: list[list[ev.Event]], recorded: list[ev.Event], context: Any, path: str
) -> Result:
    start, journal, player = recorded[0], MemoryJournal(), Player(recorded)
    assert isinstance(start, ev.RunStarted)
    setup = await as_asked(setup, start.meta).for_run(start.owner, context)
    speaker = await member(setup, start.speaker or setup.name, start.owner)
    start = replace(start, instructions=instructions_for(speaker, start.system), time=time.time())
    state, lease = State([*earlier, [start]]), journal.create(start, named=True)
    failure = None
    try:
        while lease:
            driver = Driver(setup, Ledger(journal, lease, state), ())
            result = await player.play(driver)
            if not (decisions := player.decisions(result)):
                break
            events = numbered([ev.RunResumed(start.run_id), *decisions], state.seq)
            lease = journal.claim(start.run_id, events)
            for event in events:
                state.apply(event)
    except Exception as error:
        failure = error
    if difference := first_difference(recorded, journal.read(start.run_id)):
        raised = f"\nToday's code then raised {failure!r}." if failure else ""
        diverged = Diverged(f"Today's code differs from {path} at {difference}{raised}")
        diverged.run_id = start.run_id
        raise diverged from failure
    if failure:
        raise failure
    return result
