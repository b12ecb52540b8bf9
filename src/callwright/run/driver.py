"""Drives a run until it ends, pauses, fails, or is cancelled or suspended."""

import asyncio
import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from callwright import background
from callwright import events as ev
from callwright.errors import CallwrightError, JournalError, RunError, Superseded
from callwright.record.citations import cited
from callwright.record.claims import record_late
from callwright.record.closing import closing_events, failure_of
from callwright.record.decisions import still_open
from callwright.record.holding import withheld
from callwright.record.resuming import patience
from callwright.record.state import State
from callwright.result import Result
from callwright.run.answering import Forms, answer
from callwright.run.approvals import check_approvals, check_deciders
from callwright.run.ledger import Ledger, Listener
from callwright.run.output import Answer, output_of
from callwright.run.part import Part
from callwright.run.setup import Setup
from callwright.threads import CUT_OFF
from callwright.tools import context_digests
from callwright.tools.context import run_owner

# Turns of the event loop for a strategy to get from one step to its next.
_SETTLE = 20
# How long a side effect in progress gets to finish, once its run is cancelled.
GRACE_SECONDS = 3
# How long a strategy gets to unwind.
_UNWIND_SECONDS = 3


class Driver:
    """Holds the run's lease, so `run()` must be awaited, once. Without a lease there is nothing
    to do, and it returns the recorded result."""

    def __init__(self, setup: Setup, ledger: Ledger, opening: Sequence[ev.Event]) -> None:
        self.run_id = ledger.run_id
        self.ledger = ledger
        self.forms = Forms()
        # Set once a caller has been asked for a decision, and may well leave to get it.
        self.caller_may_leave = False
        # Whether a run that loses its caller is left for a later resume, and not cancelled.
        self.is_kept = False
        self._setup = setup
        # What was recorded in taking the lease.
        self._opening = opening
        self._interruption = ""
        self._abandon = False
        # The decisions that `take` has recorded, as they were given.
        self.taken: dict[str, ev.Decided] = {}
        self._settled = False

    def cancel(self) -> None:
        """End the run for good. A side effect that outlasts its grace has an unknown outcome."""
        self._interruption = "cancelled"
        self.ledger.cancelled = True
        self.ledger.changed.set()

    def _lose_caller(self) -> None:
        if self.is_kept:
            self.suspend()
        elif self.caller_may_leave and self._interruption != "cancelled":
            self._interruption = "left"
            self.ledger.changed.set()
        else:
            self.cancel()

    def suspend(self, *, abandon_calls: bool = False) -> None:
        """Let calls in progress finish, then give the run up for any process to resume."""
        self._abandon |= abandon_calls
        self._interruption = self._interruption or "suspended"
        self.ledger.changed.set()

    async def take(self, decisions: Sequence[ev.Decided]) -> bool:
        """Record decisions while other calls are at work, and suspend, for a resume to act on them.

        False if it is too late for that: the run is about to pause or end.
        """
        async with self.ledger.deciding:
            if self._settled or self.ledger.cancelled or self.ledger.state.has_expired(time.time()):
                return False
            await check_deciders(self.ledger.state, decisions, self._setup)
            fresh = still_open(self.ledger.state, decisions)
            await check_approvals(self.ledger.state, fresh, self._setup)
            for event in fresh:
                self.suspend()
                await self.ledger.record(event, durable=True)
            self.taken |= {decision.id: decision for decision in decisions if fresh}
        return True

    async def _settle(self) -> None:
        async with self.ledger.deciding:
            self._settled = True

    async def run(self, listener: Listener | None = None) -> Result:
        """Cancelling this coroutine cancels the run."""
        ledger = self.ledger
        if not ledger.lease:
            assert ledger.state.end
            return self._conclude(ledger.state.end, None, listener)

        def forward(event: ev.Event) -> None:
            if listener and not isinstance(event, ev.RunEnded):
                listener(withheld(event))

        if listener:
            ledger.watched = True
            ledger.listeners.append(forward)
        at_the_end = ExitStack()
        if "opentelemetry.trace" in sys.modules:
            from callwright.record.tracing import spans_for

            if spans := spans_for(ledger.state):
                ledger.span_of, ledger.span_ahead = spans.current, spans.ahead
                ledger.listeners.append(spans.see)
                at_the_end.callback(spans.close)
                at_the_end.callback(ledger.listeners.remove, spans.see)
        for event in self._opening:
            for each in ledger.listeners:
                each(event)
        # A task of its own, so that a cancellation cannot interrupt the closing of the record.
        driving = asyncio.create_task(self._drive(at_the_end))
        try:
            end, output = await asyncio.shield(driving)
        except asyncio.CancelledError:
            self._lose_caller()
            await background.outlast(driving)
            raise
        result = self._conclude(end, output, listener)
        if ledger.bad_edit:
            ledger.bad_edit.run_id = self.run_id
            raise ledger.bad_edit
        return result

    async def _drive(self, at_the_end: ExitStack) -> tuple[ev.RunEnded, Any]:
        ledger = self.ledger
        run_owner.set(ledger.state.start.owner or run_owner.get())
        part = Part(self._setup, ledger)
        work = asyncio.create_task(self._answer(part))
        work.add_done_callback(lambda _: ledger.changed.set())
        try:
            try:
                await self._watch(work)
            except asyncio.CancelledError:  # The loop is shutting down; Ctrl-C does this.
                self._lose_caller()
            try:
                return await self._close(part, work)
            except asyncio.CancelledError:  # A second Ctrl-C, which will wait for no call.
                if ledger.state.end:
                    raise
                self._abandon |= not self.is_kept
                self._lose_caller()
                return await self._close(part, work)
        except Exception as error:
            await self._settle()
            await self._fail(error)
            raise
        finally:
            ledger.close()
            at_the_end.close()
            work.cancel()
            with suppress(JournalError):
                await ledger.journal.call(ledger.journal.release, self.run_id, ledger.lease)

    async def _answer(self, part: Part) -> Answer:
        setup = self._setup
        try:
            found = await (setup.relay or answer)(part, setup, setup.capabilities, self.forms)
        except SystemExit as raised:  # From the user's code. It fails this run, and no other.
            raise RuntimeError(repr(raised)) from raised
        if part.holds_words and found.text and not found.is_json:
            self.ledger.show(ev.TextDelta(found.text, held=True))  # Its deltas were kept back.
        if found.is_json and self.ledger.watched and _speaker(setup, self.ledger.state).output:
            self.ledger.show(ev.OutputDelta(json.loads(found.text)))
        return found

    async def _watch(self, work: "asyncio.Task[Answer]") -> None:
        """Returns when the run has ended, is interrupted, or has nothing left but to wait."""
        ledger, loop = self.ledger, asyncio.get_running_loop()
        deadline = None
        while not (work.done() or self._interruption):
            await ledger.changed.wait()
            ledger.changed.clear()
            for _ in range(_SETTLE):
                if ledger.busy or not ledger.parked or ledger.changed.is_set():
                    break
                await asyncio.sleep(0)
            else:
                # A workflow's own code may take a while to get back to a call that was approved.
                if not (behind := ledger.backlog.unattended()):
                    return
                deadline = deadline or loop.time() + patience(behind)
                if loop.time() > deadline:
                    return
                loop.call_later(0.05, ledger.changed.set)

    async def _close(self, part: Part, work: "asyncio.Task[Answer]") -> tuple[ev.RunEnded, Any]:
        ledger, ended = self.ledger, work.done() and not work.cancelled()
        failure = None if self._interruption else ledger.held_failure()
        # Only a cancelled workflow's `finally` may take steps. One that pauses is not over.
        cleans_up = ledger.cancelled and not part.budget.conversational
        ledger.closing, part.over = True, part.over or not (ended or cleans_up)
        if not work.done():
            while work.cancel():  # Again, if it lost the cancellation or is slow to clean up.
                await asyncio.wait([work], timeout=_UNWIND_SECONDS)
                part.over = True
        elif not (ended or self._interruption):
            self._lose_caller()
        await self._finish_calls(hurry=ended and isinstance(work.exception(), Superseded))
        await self._settle()
        await ledger.flush()
        pending = [] if ended else ledger.state.pending
        if ended:
            found = work.result()
        elif failure:
            raise failure
        elif self._interruption == "suspended":
            return ev.RunEnded("paused", self._interruption, gone=self._gone()), None
        elif self._interruption == "cancelled" or (self._interruption and not pending):
            found = Answer(ledger.hide("".join(ledger.said)), reason="cancelled")
        else:
            kinds = {call.kind for call in pending}
            reason = next((k for k in ("outcome_unknown", "question") if k in kinds), "approval")
            end = ev.RunEnded("paused", reason, context=self._digests(), gone=self._gone())
            await ledger.record(end)
            return end, None
        for event in closing_events(ledger.state):
            await ledger.record(event)
        end = ev.RunEnded(
            "stopped" if found.reason else "done", found.reason, found.text, found.is_json
        )
        end.context, end.gone = self._digests(), self._gone()
        await ledger.record(end, durable=not ended)
        return end, found.output

    async def _finish_calls(self, *, hurry: bool) -> None:
        ledger, loop, grace = self.ledger, asyncio.get_running_loop(), None
        while ledger.calls:
            if self._abandon:
                self._cut_off(side_effects=True)
            elif grace is None and (hurry or self._interruption in ("cancelled", "left")):
                self._cut_off(side_effects=False)
                grace = loop.call_later(GRACE_SECONDS, lambda: self._cut_off(side_effects=True))
            ledger.changed.clear()
            await ledger.changed.wait()

    def _cut_off(self, *, side_effects: bool) -> None:
        for task, intent in self.ledger.calls.items():
            if side_effects or intent.repeatable:
                task.cancel(CUT_OFF)

    def _digests(self) -> dict[str, str]:
        return context_digests.digests(self._setup.context, self.run_id)

    def _gone(self) -> list[str]:
        """Recorded, since the result may be read later, or on a machine without these files."""
        return [str(path) for path in self.ledger.state.files if not os.path.lexists(path)]

    async def _fail(self, error: Exception) -> None:
        if isinstance(error, CallwrightError):
            error.run_id = self.run_id
        else:
            error.add_note(f"In Callwright run {self.run_id}")
            with suppress(AttributeError):
                error.run_id = self.run_id  # type: ignore[attr-defined]
        with suppress(JournalError, RunError):
            if self.ledger.unwritten:
                await self.ledger.journal.call(
                    record_late, self.ledger.journal, self.run_id, self.ledger.unwritten
                )
        with suppress(JournalError, RunError):
            await self.ledger.record(replace(failure_of(error), context=self._digests()))

    def _conclude(self, end: ev.RunEnded, output: Any, listener: Listener | None) -> Result:
        result = result_of(self._setup, self.ledger.state, end, output)
        if listener:
            last = replace(end)  # The recorded one must not keep the result alive.
            last.result = result
            listener(last)
        return result


def result_of(setup: Setup, state: State, end: ev.RunEnded, output: Any = None) -> Result:
    conversation, gone = state.conversations[""], set(end.gone)
    return Result(
        end.text,
        output_of(_speaker(setup, state).output, end.text, end.is_json)
        if output is None
        else output,
        end.status,
        end.reason,
        state.pending,
        state.start.run_id,
        conversation.usage,
        state.usage_by_model,
        conversation.closed_record(state.standing()),
        conversation.agent,
        [path for path in state.files if str(path) not in gone],
        cited(end.text, state.sources.passages()),
    )


def _speaker(setup: Setup, state: State) -> Setup:
    return setup.team.get(state.conversations[""].agent, setup)
