"""The replayed form of the two steps."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from callwright import events as ev
from callwright.errors import ModelError
from callwright.models.model import Model
from callwright.models.offer import Offer
from callwright.models.request import Request
from callwright.record import keys
from callwright.replay.differences import is_closing, is_question
from callwright.result import Result
from callwright.run.answering import Forms
from callwright.run.call import Call
from callwright.run.dispatch import Capabilities
from callwright.run.driver import Driver
from callwright.run.making import Maker
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.run.sending import Sender
from callwright.tools.tool import Tool

# Turns of the event loop in which nothing happens, before the next step is answered.
_SETTLE = 20
# How long a slow check may hold up the answer to a parallel step.
_PATIENCE_SECONDS = 10
# In records of 0.1.0: the key of the tools that a small model was yet to be reminded of.
_POSTPONED = "#postponed"


class _ReplayedSender(Sender):
    def __init__(self, player: "Player", part: Part, capabilities: Capabilities) -> None:
        self._player, self.part = player, part
        self._others = [model for each in capabilities.own for model in each.models]

    async def turn(
        self, run: Run, key: str, models: Sequence[Model], offer: Offer, tool_choice: str
    ) -> ev.ModelReplied:
        request = Request("", (), offer, tool_choice)
        return await self._player.reply(self.part, key, [*models, *self._others], request)

    async def question(
        self, key: str, models: Sequence[Model], request: Request
    ) -> ev.ModelReplied:
        return await self._player.reply(self.part, key, models, request)


class _ReplayedMaker(Maker):
    def __init__(self, player: "Player", part: Part) -> None:
        self._player, self.part = player, part

    async def act(
        self, call: Call, tool: Tool, intent: ev.CallStarted, begun: bool
    ) -> ev.CallFinished:
        return await self.part.ledger.see_through(self._player.result(self.part, intent), intent)

    async def look_at_files(self, call: Call, tool: Tool) -> None:
        """A replay reads no file."""

    async def announce(self, call: Call) -> None:
        """Nor does it tell anyone."""

    def read_edit(
        self, call: Call, tool: Tool, edit: dict[str, Any], shown: dict[str, Any]
    ) -> list[str]:
        """As its run took it, which may have been with a repair. Keys in it are masked."""
        return call.read(tool, edit, will_run=False)

    async def value(self, key: str, compute: Callable[[], Any]) -> Any:
        return await super().value(key, partial(self._player.value, self.part, key))


class Player:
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
            if _may_be_inner(event):
                self._inner[event.scope].append(event)

    async def play(self, driver: Driver) -> Result:
        driver.forms = Forms(partial(_ReplayedSender, self), partial(_ReplayedMaker, self))
        answering = asyncio.create_task(self._answer_in_order(driver))
        try:
            return await driver.run()
        finally:
            answering.cancel()

    def decisions(self, result: Result) -> list[ev.Event]:
        return [self._decided[call.id] for call in result.pending if call.id in self._decided]

    async def reply(
        self, part: Part, key: str, models: Sequence[Model], request: Request
    ) -> ev.ModelReplied:
        self._taken.add(key)
        asked, reply = self._asked.get(key), self._replies.get(key)
        aside, choice = is_question(key), request.tool_choice
        # Older records lack `chosen`, where a small model was reminded or answered from prose.
        reminded = choice == "auto" and part.ledger.state.memory.get(part.scope + _POSTPONED)
        if asked and (asked.chosen == choice or reminded or (asked.aside and choice == "none")):
            choice = asked.tool_choice
        # The embedded model learns its name only when it starts.
        same = (
            m for m in models if reply and (m.name == reply.model or m.provider.name == "local")
        )
        model = next(same, None)
        name = reply.model if reply and model else models[0].name
        own = request.as_messages if aside else ()
        if asked or not reply:  # A capability may have given the reply without a request.
            await part.record(ev.ModelAsked(key, name, "", choice, own))
        if reply is None and asked and self._ended:
            await self._wait_for(asked)
            if (
                (stop := self._stops.get(part.scope))
                and not aside
                and not key.endswith(keys.LAST_TURN)
            ):
                await part.stop(stop.reason)
            raise ModelError("This request failed in the recorded run.")
        await self._wait_for(reply)
        assert reply
        if not aside:
            part.model = model or models[0]
            await self._copy_inner(part, 0, reply.seq, turn=True)
        await part.record(reply := replace(reply, model=name))
        return reply

    async def result(self, part: Part, intent: ev.CallStarted) -> ev.CallFinished:
        await part.record(intent)
        started, *rest = self._calls.get(intent.call_id) or [intent]
        finished = next((event for event in rest if isinstance(event, ev.CallFinished)), None)
        if finished and finished.abandoned:
            await asyncio.sleep(finished.seconds)
        await self._wait_for(finished)
        assert finished
        await self._copy_inner(part, started.seq, finished.seq)
        for event in rest:
            await part.record(replace(event))
        return finished

    async def value(self, part: Part, key: str) -> Any:
        if not (key.startswith(keys.KEPT) and key in self._values):  # No step waits on its order.
            await self._wait_for(self._values.get(key))
        await self._copy_inner(part, 0, self._values[key].seq)
        return self._values[key].value

    async def _copy_inner(self, part: Part, after: int, before: int, *, turn: bool = False) -> None:
        """What the step did inside itself counts toward limits, and may have changed the view."""
        inner, kept = self._inner[part.scope], []
        count = next((at for at, event in enumerate(inner) if event.seq > before), len(inner))
        for event in inner[:count]:
            key = getattr(event, "key", "")
            if key in self._taken:
                continue
            if event.seq > after and (turn or is_question(key)):
                await part.record(replace(event))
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
                working = len(driver.ledger.busy) > len(self._waiting)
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


def _may_be_inner(event: ev.Event) -> bool:
    key = getattr(event, "key", "")
    if isinstance(event, ev.Remembered):
        return not key.startswith((keys.VALUE, keys.KEPT, keys.REVIEW))
    return isinstance(event, ev.Compacted) or is_question(key) or key.endswith(keys.SET_ASIDE)
