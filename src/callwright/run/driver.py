"""Drives a run until it ends, pauses, fails, or is cancelled or suspended."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from callwright import events as ev
from callwright.errors import CallwrightError, JournalError, RunError, Superseded
from callwright.redaction import redact
from callwright.result import Result
from callwright.run.conduct import Answer, closing_events, conduct, output_of
from callwright.run.ledger import Ledger, Listener
from callwright.run.run import Run
from callwright.run.setup import Setup, StandIn
from callwright.run.state import State

# Turns of the event loop for a strategy to get from one step to its next.
_SETTLE = 20


class Driver:
    """Holds the run's lease, so `run()` must be awaited, once. Without a lease there is nothing
    to do, and it returns the recorded result."""

    def __init__(
        self, setup: Setup, ledger: Ledger, context: Any, opening: Sequence[ev.Event]
    ) -> None:
        self.run_id = ledger.run_id
        self.ledger = ledger
        self.stand_in: StandIn | None = None
        self._setup = setup
        self._context = context
        # What was recorded in taking the lease.
        self._opening = opening
        self._interruption = ""
        self._abandon = False

    def cancel(self) -> None:
        """End the run for good. Calls in progress are closed as of unknown outcome."""
        self._interruption = "cancelled"
        self.ledger.changed.set()

    def suspend(self, *, abandon_calls: bool = False) -> None:
        """Let calls in progress finish, then give the run up for any process to resume."""
        self._abandon |= abandon_calls
        self._interruption = self._interruption or "suspended"
        self.ledger.changed.set()

    async def run(self, listener: Listener | None = None) -> Result:
        """Cancelling this coroutine cancels the run."""
        ledger = self.ledger
        if not ledger.lease:
            assert ledger.state.end
            return self._conclude(ledger.state.end, None, listener)

        def forward(event: ev.Event) -> None:
            if listener and not isinstance(event, ev.RunEnded):
                listener(event)

        if listener:
            ledger.watched = True
            ledger.listeners.append(forward)
        if "opentelemetry.trace" in sys.modules:
            from callwright.run.tracing import spans_for

            if spans := spans_for(ledger.state):
                ledger.spans = spans
                ledger.listeners.append(spans.see)
        for event in self._opening:
            for each in ledger.listeners:
                each(event)
        # A task of its own, so that a cancellation cannot interrupt the closing of the record.
        driving = asyncio.create_task(self._drive())
        try:
            end, output = await asyncio.shield(driving)
        except asyncio.CancelledError:
            self.cancel()
            await asyncio.wait([driving])
            driving.cancelled() or driving.exception()
            raise
        return self._conclude(end, output, listener)

    async def _drive(self) -> tuple[ev.RunEnded, Any]:
        ledger = self.ledger
        run = Run(self._setup, ledger, self._context)
        run.stand_in = self.stand_in
        work = asyncio.create_task(conduct(run))
        work.add_done_callback(lambda _: ledger.changed.set())
        try:
            try:
                await self._watch(work)
            except asyncio.CancelledError:  # The loop is shutting down; Ctrl-C does this.
                self._interruption = "cancelled"
            return await self._close(work)
        except Exception as error:
            await self._fail(error)
            raise
        finally:
            ledger.closed = True
            if ledger.spans:
                ledger.listeners.remove(ledger.spans.see)
                ledger.spans.close()
            for task in (work, *ledger.calls):
                task.cancel()
            with suppress(JournalError):
                await ledger.journal.call(ledger.journal.release, self.run_id, ledger.lease)

    async def _watch(self, work: "asyncio.Task[Answer]") -> None:
        ledger = self.ledger
        while not (work.done() or self._interruption):
            await ledger.changed.wait()
            ledger.changed.clear()
            for _ in range(_SETTLE):
                if ledger.busy or not ledger.parked or work.done():
                    break
                await asyncio.sleep(0)
            else:
                return

    async def _close(self, work: "asyncio.Task[Answer]") -> tuple[ev.RunEnded, Any]:
        ledger, ended = self.ledger, work.done() and not work.cancelled()
        if not work.done():
            work.cancel()
            await asyncio.wait([work])
        elif not ended:
            self._interruption = "cancelled"
        self._abandon |= ended and isinstance(work.exception(), Superseded)
        await self._finish_calls()
        await ledger.flush()
        if ended:
            answer = work.result()
        elif self._interruption == "cancelled":
            answer = Answer("", reason="cancelled")
        elif self._interruption:
            return ev.RunEnded("paused", self._interruption), None
        else:
            unknown = any(call.outcome_unknown for call in ledger.state.pending)
            await ledger.record(
                end := ev.RunEnded("paused", "outcome_unknown" if unknown else "approval")
            )
            return end, None
        for event in closing_events(ledger.state):
            await ledger.record(event)
        end = ev.RunEnded(
            "stopped" if answer.reason else "done", answer.reason, answer.text, answer.is_json
        )
        await ledger.record(end, durable=not ended)
        return end, answer.output

    async def _finish_calls(self) -> None:
        ledger = self.ledger
        while ledger.calls:
            for task in ledger.calls:
                task.add_done_callback(lambda _: ledger.changed.set())
                if self._abandon or self._interruption == "cancelled":
                    task.cancel()
            ledger.changed.clear()
            await ledger.changed.wait()

    async def _fail(self, error: Exception) -> None:
        if isinstance(error, CallwrightError):
            error.run_id = self.run_id
        else:
            error.add_note(f"In Callwright run {self.run_id}")
            with suppress(AttributeError):
                error.run_id = self.run_id  # type: ignore[attr-defined]
        with suppress(JournalError, RunError):
            await self.ledger.record(failure_of(error))

    def _conclude(self, end: ev.RunEnded, output: Any, listener: Listener | None) -> Result:
        result = result_of(self._setup, self.ledger.state, end, output)
        if listener:
            last = replace(end)  # The recorded one must not keep the result alive.
            last.result = result
            listener(last)
        return result


def failure_of(error: Exception) -> ev.RunFailed:
    return ev.RunFailed(type(error).__name__, redact(str(error))[:2000])


def result_of(setup: Setup, state: State, end: ev.RunEnded, output: Any = None) -> Result:
    conversation = state.conversations[""]
    return Result(
        end.text,
        output_of(setup, end.text, end.is_json) if output is None else output,
        end.status,
        end.reason,
        state.pending,
        state.start.run_id,
        conversation.usage,
        state.usage_by_model,
        conversation.closed_record(),
    )
