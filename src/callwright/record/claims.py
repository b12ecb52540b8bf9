"""Writing to a run from outside: read, decide, and write only if nobody else wrote in between."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial

from callwright import background
from callwright import events as ev
from callwright.errors import CallwrightError, ConfigError, RunBusy
from callwright.journal import Journal
from callwright.journal.base import busy
from callwright.record import history
from callwright.record.calls import LIFE
from callwright.record.closing import closing_events, numbered, stopping_events
from callwright.record.earlier import account
from callwright.record.state import State
from callwright.redaction import redact
from callwright.threads import JOURNAL, Job

WITHDRAWN = "Withdrawn. It will not run."
_LEFT = "Withdrawn: the user sent a new message instead of answering."
_CLAIM_TRIES = 20
# How long a decision waits for a run that has asked for it, and is on its way to a pause.
_PAUSING_SECONDS = 3


async def claim(
    journal: Journal,
    run_id: str,
    plan: Callable[[State], Awaitable[list[ev.Event]]],
    *,
    takeover: bool,
    hold: bool,
) -> tuple[State, str, list[ev.Event]]:
    """Adds the events that `plan` gives. With `hold`, the caller becomes the run's writer."""
    if not isinstance(run_id, str):
        raise ConfigError("A run is named by its id, which is text: result.run_id.")
    now = asyncio.get_running_loop().time
    tries, deadline = 0, now() + _PAUSING_SECONDS
    try:
        while tries < _CLAIM_TRIES:
            state = await journal.call(history.load, journal, run_id)
            events = numbered(await plan(state), state.seq)
            if not events:
                return state, "", []
            holds = hold and not (state.final or isinstance(events[-1], ev.RunEnded))
            write = partial(journal.claim, run_id, events, takeover=takeover, hold=holds)
            try:
                lease = await take_lease(journal, run_id, write)
            except RunBusy:
                decides = any(isinstance(event, ev.Decided) for event in events)
                if not (decides and hold) or now() > deadline:
                    raise
                await asyncio.sleep(0.02)
                continue
            if lease is not None:
                state.extend([events])
                return state, lease, events
            tries += 1
        raise busy(run_id)
    except CallwrightError as error:
        error.run_id = run_id
        raise


async def take_lease(journal: Journal, run_id: str, take: Callable[[], str | None]) -> str | None:
    """A caller that is cancelled meanwhile cancels the run, as it would a moment later."""
    if not journal.blocking:
        return take()
    taken: Future[str | None] = Future()

    def attempt() -> str | None:
        lease = None
        try:
            return (lease := take())
        finally:
            taken.set_result(lease)

    def end() -> None:
        if lease := taken.result():
            with suppress(CallwrightError):
                try:
                    state = State([journal.read(run_id)])
                    for event in numbered(stopping_events(state, "cancelled"), state.seq):
                        journal.append(run_id, lease, event, durable=True)
                finally:
                    journal.release(run_id, lease)

    # Jobs and not tasks, so that they see it through even if the loop is closing.
    job = Job(attempt, JOURNAL)
    try:
        return await job.result()
    except asyncio.CancelledError:
        if job.began:
            await background.outlast(Job(end, JOURNAL).future)
        raise


async def ask_about(journal: Journal, run_id: str, ids: Collection[str]) -> None:
    """Record those of a dead run's `unasked` questions that are about to be answered."""

    async def opening(state: State) -> list[ev.Event]:
        return [replace(each, idle=True) for each in state.unasked() if each.id in ids]

    await claim(journal, run_id, opening, takeover=False, hold=False)


async def cancel(journal: Journal, run_id: str, reason: str = "cancelled", said: str = "") -> None:
    """End a run from outside. A writer that it may have is refused at its next write.

    `said` is what has been shown of its reply in progress.
    """

    async def closing(state: State) -> list[ev.Event]:
        if state.final:
            return []
        at_work = await journal.call(lambda: journal.is_live(journal.info(run_id)))
        text = "" if state.conversations[""].open else redact(said)
        return stopping_events(state, reason, text, at_work=at_work)

    await claim(journal, run_id, closing, takeover=True, hold=False)


async def expire(journal: Journal, run_id: str) -> None:
    """End the run if an approval has not come in time. RunBusy while other calls are at work."""

    async def closing(state: State) -> list[ev.Event]:
        return stopping_events(state, "expired") if state.has_expired(time.time()) else []

    await claim(journal, run_id, closing, takeover=False, hold=False)


def withdraw(journal: Journal, run_id: str, call_id: str) -> str:
    """Denies a waiting call, and gives what to tell the model. Its run ends, unless others wait."""
    while True:
        state = State([journal.read(run_id)])
        waiting = [call for call in state.calls.values() if call.request and not call.finished]
        call = state.calls.get(call_id)
        within = set(state.steps_of(call)) if call and state.has_steps(call_id) else {call}
        own = [each for each in waiting if each in within and (each.is_midway or not each.started)]
        if not own:
            if call and call.started:
                return f"Too late: {call} has already begun or ended. Tell the user."
            return WITHDRAWN if call else "No call from an earlier turn has that id."
        reason = "It was withdrawn in a later turn."
        events: list[ev.Event] = [
            ev.Decided(each.request.id, "deny", reason)
            for each in own
            if each.request and "deny" in LIFE[each.stage] and not each.is_midway
        ]
        # Told that its question was declined, a tool might go on without the answer.
        events += (
            ev.CallFinished(
                each.id, each.name, "denied", f"Not finished. {reason}", scope=each.scope
            )
            for each in own
            if each.is_midway
        )
        others = (each for each in waiting if each not in own)
        if all(each.decision and each.decision.verdict == "deny" for each in others):
            events = [e for e in events if isinstance(e, ev.Decided)]
            events += stopping_events(state, "withdrawn")
        elif state.end:
            events.append(state.end)
        if not events or journal.claim(run_id, numbered(events, state.seq), hold=False) is not None:
            done = account(each for each in state.calls.values() if each.side_effect)
            return WITHDRAWN + (done and f" These of its turn are not undone:\n{done}")


async def withdraw_own(journal: Journal, run_id: str) -> None:
    """Closes the calls that wait for the run's owner. It stays paused, for its approvers."""

    async def closing(state: State) -> list[ev.Event]:
        asked = () if state.final else filter(state.is_open, state.requests.values())
        own = {each.call_id for each in asked if each.approvers is None}
        events: list[ev.Event] = [
            replace(each, outcome="denied", text=_LEFT) if each.outcome == "skipped" else each
            for each in closing_events(state)
            if each.call_id in own
        ]
        return events and [*events, state.end or ev.RunEnded("paused", "approval")]

    await claim(journal, run_id, closing, takeover=False, hold=False)


async def end_after(journal: Journal, run_id: str, decided: Collection[str]) -> None:
    """Ends a paused run. A plan, script or task that is cut short tells of these decisions."""

    async def closing(state: State) -> list[ev.Event]:
        calls = [state.calls[state.requests[id_].call_id] for id_ in decided]
        events = [] if state.final else stopping_events(state, "cancelled")
        for event in events:
            if isinstance(event, ev.CallFinished) and state.has_steps(event.call_id):
                steps = state.steps_of(state.calls[event.call_id])
                # It tells of its side effects already.
                if told := account(c for c in calls if c in steps and not c.side_effect):
                    event.shown = f"{event.shown or event.text}\nThe user decided:\n{told}"
        return events

    await claim(journal, run_id, closing, takeover=False, hold=False)


def record_late(journal: Journal, run_id: str, results: list[ev.CallFinished]) -> None:
    """Results that came after a cancel from outside, which could only call them unknown."""
    state = State([journal.read(run_id)])
    unknown = {state.requests[call.id].call_id for call in state.pending}
    known = [result for result in results if result.outcome == "ok" and result.call_id in unknown]
    if known and state.end and state.final:
        journal.claim(run_id, numbered([*known, state.end], state.seq), hold=False)
