"""Runs today's code against an exported run, which stands in for the models, tools and people."""

import asyncio
import math
import os
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from callwright import background
from callwright import events as ev
from callwright.agent import Agent
from callwright.errors import ConfigError, Diverged, ModelError
from callwright.journal.memory import MemoryJournal
from callwright.messages import ALREADY_WAITS, Message
from callwright.models.model import Model
from callwright.models.request import Request
from callwright.record.closing import numbered
from callwright.record.export import read_export
from callwright.record.history import with_distinct_ids
from callwright.record.state import State
from callwright.replay.differences import first_difference, is_aside, is_closing
from callwright.result import Result
from callwright.run.conduct import instructions_for
from callwright.run.driver import Driver
from callwright.run.ledger import Ledger
from callwright.run.run import Run
from callwright.run.setup import Setup

__all__ = ["replay"]

# Turns of the event loop in which nothing happens, before the next step is answered.
_SETTLE = 20
# How long a slow hook may hold up the answer to a parallel step.
_PATIENCE_SECONDS = 10
_POSTPONED = "#postponed"


def replay(agent: Agent, path: str | os.PathLike[str], *, context: Any = None) -> Result:
    """Raises Diverged at the first point where `agent` does not do what the export holds.

    No model is asked, no tool runs, and the agent's journal is not touched.
    """
    if not isinstance(agent, Agent):
        raise ConfigError("replay() takes an Agent, then the path of an exported run.")
    *earlier, recorded = with_distinct_ids(read_export(path))
    return background.wait(_replay(agent.setup, earlier, _repeatable(recorded), context, str(path)))


def _repeatable(events: list[ev.Event]) -> list[ev.Event]:
    """Up to where the clock, a cancel or another run's waiting call had a say, and not code."""
    chosen = {"", "rejected"}
    for at, event in enumerate(events):
        if isinstance(event, ev.CallFinished) and event.text == ALREADY_WAITS:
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
    start, journal, player = recorded[0], MemoryJournal(), _Player(recorded)
    assert isinstance(start, ev.RunStarted)
    start = replace(start, instructions=instructions_for(setup, start.system), time=time.time())
    state, lease = State([*earlier, [start]]), journal.create(start, named=True)
    failure = None
    try:
        while lease:
            driver = Driver(setup, Ledger(journal, lease, state), context, ())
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


class _Player:
    """Answers each step from the record. Parallel steps are answered in the order that they
    ended in, and a step with no recorded answer suspends the run once the others have theirs."""

    def __init__(self, recorded: list[ev.Event]) -> None:
        self._asked: dict[str, ev.ModelAsked] = {}
        self._replies: dict[str, ev.ModelReplied] = {}
        self._values: dict[str, ev.Remembered] = {}
        self._decided: dict[str, ev.Decided] = {}
        self._stops: dict[str, ev.Stopping] = {}
        # Each call's events from its first start on, which a crash may have made several.
        self._calls: dict[str, list[ev.Event]] = {}
        # By scope: what may have happened inside another step, such as a tool's own question.
        self._inner: dict[str, list[ev.Event]] = defaultdict(list)
        self._taken: set[str] = set()
        self._waiting: dict[asyncio.Future[None], float] = {}
        self._arrival = asyncio.Event()
        self._ended = isinstance(last := recorded[-1], ev.RunEnded) and last.status != "paused"
        requests: dict[str, str] = {}
        edits: dict[str, Any] = {}
        for event in recorded:
            call_id = getattr(event, "call_id", "")
            match event:
                case ev.ModelAsked():
                    self._asked.setdefault(event.key, event)
                case ev.ModelReplied():
                    self._replies[event.key] = event
                case ev.Remembered():
                    self._values[event.key] = event
                case ev.Stopping():
                    self._stops[event.scope] = event
                case ev.CallStarted():
                    self._calls.setdefault(call_id, [])
                case ev.ApprovalNeeded():
                    requests[event.id] = call_id
                    before = self._decided.pop(call_id, None) if event.note else None
                    if before and before.value is not None:
                        edits[call_id] = before.value
                    self._decided.pop(event.id, None)
                case ev.Decided() if (call_id := requests[event.id]) not in self._calls:
                    # A replay reads no file, and so asks once. The last answer is what counts.
                    kept = edits.get(call_id) if event.verdict == "approve" else None
                    value = kept if event.value is None else event.value
                    self._decided[call_id] = replace(event, id=call_id, value=value)
            if call_id in self._calls and not is_closing(event):
                self._calls[call_id].append(event)
            key = getattr(event, "key", "")
            if isinstance(event, ev.Compacted) or is_aside(key) or key.endswith(("~", _POSTPONED)):
                self._inner[event.scope].append(event)

    async def play(self, driver: Driver) -> Result:
        driver.stand_in = self
        answering = asyncio.create_task(self._answer_in_order(driver))
        try:
            return await driver.run()
        finally:
            answering.cancel()

    def decisions(self, result: Result) -> list[ev.Event]:
        return [self._decided[call.id] for call in result.pending if call.id in self._decided]

    async def reply(
        self, run: Run, key: str, models: Sequence[Model], request: Request
    ) -> ev.ModelReplied:
        self._taken.add(key)
        asked, reply = self._asked.get(key), self._replies.get(key)
        aside, choice = is_aside(key), request.tool_choice
        # A small model is reminded of a tool, or answers from prose, whatever the strategy chose.
        reminded = choice == "auto" and run.ledger.state.memory.get(run.scope + _POSTPONED)
        if asked and (reminded or (asked.aside and choice == "none")):
            choice = asked.tool_choice
        # The embedded model learns its name only when it starts.
        same = (
            m for m in models if reply and (m.name == reply.model or m.provider.name == "local")
        )
        model = next(same, None)
        name = reply.model if reply and model else models[0].name
        own = (Message("system", request.instructions), *request.messages) if aside else ()
        await run.record(ev.ModelAsked(key, name, "", choice, own))
        if reply is None and asked and self._ended:
            await self._wait_for(asked)
            if (stop := self._stops.get(run.scope)) and not aside and not key.endswith("#last"):
                await run.stop(stop.reason)
            raise ModelError("This request failed in the recorded run.")
        await self._wait_for(reply)
        assert reply
        if not aside:
            run.window = (model or models[0]).context_window
            await self._copy_inner(run, 0, reply.seq, turn=True)
        await run.record(reply := replace(reply, model=name))
        return reply

    async def result(self, run: Run, intent: ev.CallStarted) -> ev.CallFinished:
        await run.record(intent)
        started, *rest = self._calls.get(intent.call_id) or [intent]
        finished = next((event for event in rest if isinstance(event, ev.CallFinished)), None)
        if finished and finished.abandoned:
            await asyncio.sleep(finished.seconds)
        await self._wait_for(finished)
        assert finished
        await self._copy_inner(run, started.seq, finished.seq)
        for event in rest:
            await run.record(replace(event))
        return finished

    async def value(self, run: Run, key: str) -> Any:
        await self._wait_for(self._values.get(key))
        await self._copy_inner(run, 0, self._values[key].seq)
        return self._values[key].value

    async def _copy_inner(self, run: Run, after: int, before: int, *, turn: bool = False) -> None:
        """What the step did inside itself counts toward limits, and may have changed the view."""
        inner, kept = self._inner[run.scope], []
        count = next((at for at, event in enumerate(inner) if event.seq > before), len(inner))
        for event in inner[:count]:
            key = getattr(event, "key", "")
            if key in self._taken:
                continue
            if event.seq > after and (turn or is_aside(key)):
                await run.record(replace(event))
            else:
                kept.append(event)
        inner[:count] = kept

    async def _wait_for(self, answer: ev.Event | None) -> None:
        future = asyncio.get_running_loop().create_future()
        self._waiting[future] = answer.seq if answer else math.inf
        self._arrival.set()
        try:
            await future
        finally:
            self._waiting.pop(future, None)

    async def _answer_in_order(self, driver: Driver) -> None:
        while True:
            await self._arrival.wait()
            calm, deadline = 0, time.monotonic() + _PATIENCE_SECONDS
            while calm < _SETTLE and time.monotonic() < deadline:
                working = driver.ledger.busy > len(self._waiting)
                calm = 0 if working else calm + 1
                await asyncio.sleep(0.001 if working else 0)
            if not self._waiting:
                self._arrival.clear()
                continue
            first = min(self._waiting, key=self._waiting.__getitem__)
            if self._waiting.pop(first) == math.inf:
                return driver.suspend(abandon_calls=True)
            if not first.done():
                first.set_result(None)
