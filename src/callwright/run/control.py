"""Starting, reopening, deciding and cancelling runs. Every way in comes through here."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from callwright import events as ev
from callwright.errors import CallwrightError, ConfigError, RunError
from callwright.journal import Journal
from callwright.journal.base import busy
from callwright.messages import Message
from callwright.openai_format import read_messages
from callwright.redaction import redact
from callwright.run import history, results
from callwright.run.attachments import File, attach
from callwright.run.conduct import closing_events, instructions_for
from callwright.run.decisions import check_approvals, still_open
from callwright.run.driver import Driver
from callwright.run.ledger import Ledger, numbered
from callwright.run.setup import Setup
from callwright.run.state import State

Prompt = str | Sequence[Any]

MAX_ID_LENGTH = 200
_CLAIM_TRIES = 20


async def start(
    setup: Setup,
    prompt: Prompt,
    *,
    files: Sequence[File] = (),
    conversation: str | None = None,
    run_id: str | None = None,
    context: Any = None,
    owner: str = "",
    meta: dict[str, Any] | None = None,
) -> Driver:
    """Record a new run and become its writer. A `run_id` that exists is reopened instead."""
    check_models(setup)
    state, event = await _prepare(setup, prompt, files, conversation, run_id, owner, meta)
    journal = setup.journal
    lease = await _take(journal, event.run_id, lambda: journal.create(event, named=bool(run_id)))
    if lease is None:
        await _check_same(journal, event)
        return await reopen(setup, event.run_id, context=context)
    state.apply(event)
    return Driver(setup, Ledger(journal, lease, state), context, [event])


async def submit(
    setup: Setup,
    prompt: Prompt,
    *,
    files: Sequence[File] = (),
    conversation: str | None = None,
    run_id: str | None = None,
    owner: str = "",
    meta: dict[str, Any] | None = None,
) -> str:
    """Record a new run with no writer, for any process to reopen, and return its id."""
    _, event = await _prepare(setup, prompt, files, conversation, run_id, owner, meta)
    journal = setup.journal
    if await journal.call(journal.create, event, named=True, hold=False) is None:
        await _check_same(journal, event)
    return event.run_id


async def reopen(
    setup: Setup,
    run_id: str,
    decisions: Sequence[ev.Decided] = (),
    *,
    context: Any = None,
    takeover: bool = False,
) -> Driver:
    """Become the writer of a paused, failed or interrupted run, and spend `decisions` on it."""

    async def opening(state: State) -> list[ev.Event]:
        if state.start.agent != setup.name:
            raise RunError(
                f"Run {run_id} belongs to the agent {state.start.agent!r}, not {setup.name!r}."
            )
        fresh = still_open(state, decisions)
        if state.end and not fresh:
            return []
        check_models(setup)
        check_approvals(state, fresh, await setup.toolbox.current())
        return [ev.RunResumed(run_id), *fresh]

    state, lease, events = await _claim(
        setup.journal, run_id, opening, takeover=takeover, hold=True
    )
    return Driver(setup, Ledger(setup.journal, lease, state), context, events)


async def decide(
    journal: Journal, run_id: str, decisions: Sequence[ev.Decided], setup: Setup | None = None
) -> None:
    """Record decisions for whoever reopens the run next. With `setup`, edits are checked first."""

    async def opening(state: State) -> list[ev.Event]:
        fresh = still_open(state, decisions)
        if setup:
            check_approvals(state, fresh, await setup.toolbox.current())
        return list(fresh)

    await _claim(journal, run_id, opening, takeover=False, hold=False)


async def cancel(journal: Journal, run_id: str, reason: str = "cancelled") -> None:
    """End a run from outside. A writer that it may have is refused at its next write."""

    async def closing(state: State) -> list[ev.Event]:
        return [] if state.final else [*closing_events(state), ev.RunEnded("stopped", reason)]

    await _claim(journal, run_id, closing, takeover=True, hold=False)


async def _claim(
    journal: Journal,
    run_id: str,
    plan: Callable[[State], Awaitable[list[ev.Event]]],
    *,
    takeover: bool,
    hold: bool,
) -> tuple[State, str, list[ev.Event]]:
    """Read, decide, and write only if nobody else wrote in between."""
    if not isinstance(run_id, str):
        raise ConfigError("A run is named by its id, which is text: result.run_id.")
    try:
        for _ in range(_CLAIM_TRIES):
            state = await journal.call(history.load, journal, run_id)
            events = numbered(await plan(state), state.seq)
            if not events:
                return state, "", []
            claim = partial(journal.claim, run_id, events, takeover=takeover, hold=hold)
            if (lease := await _take(journal, run_id, claim)) is not None:
                for event in events:
                    state.apply(event)
                return state, lease, events
        raise busy(run_id)
    except CallwrightError as error:
        error.run_id = run_id
        raise


async def _take(journal: Journal, run_id: str, take: Callable[[], str | None]) -> str | None:
    """A caller that is cancelled meanwhile must not leave the run held by nobody."""
    if not journal.blocking:
        return take()
    taking = asyncio.ensure_future(journal.call(take))
    try:
        return await asyncio.shield(taking)
    except asyncio.CancelledError:
        await asyncio.wait([taking])
        if not taking.cancelled() and not taking.exception() and (lease := taking.result()):
            await journal.call(journal.release, run_id, lease)
        raise


async def _prepare(
    setup: Setup,
    prompt: Prompt,
    files: Sequence[File],
    conversation: str | None,
    run_id: str | None,
    owner: str,
    meta: dict[str, Any] | None,
) -> tuple[State, ev.RunStarted]:
    for name, value in (("run_id", run_id), ("conversation", conversation)):
        usable = isinstance(value, str) and 0 < len(value) <= MAX_ID_LENGTH and value.isprintable()
        if value is not None and not usable:
            raise ConfigError(f"{name} must be printable text of 1 to {MAX_ID_LENGTH} characters.")
    journal, state = setup.journal, State()
    if conversation:
        earlier = await journal.call(history.earlier_runs, journal, conversation, owner)
        state = State(history.with_distinct_ids(earlier))
    listed = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not isinstance(listed, list | tuple):
        raise ConfigError("A prompt is text, or a list of OpenAI-style message dicts.")
    system, messages = read_messages(listed, state.call_ids)
    documents: dict[str, list[str]] = {}
    if files:
        last = messages.pop() if messages and messages[-1].role == "user" else Message("user")
        await setup.models[0].prepare()
        last, documents = await attach(last, files, setup.models)
        messages.append(last)
    if not messages:
        raise ConfigError("The prompt is empty. Say what you want done.")
    for message in messages:
        message.text = redact(message.text)
    budget = results.budget_for(setup.limits, setup.models[0].context_window)
    previews = {
        m.call_id: results.preview(m.call_id, m.text, budget) for m in messages if m.call_id
    }
    return state, ev.RunStarted(
        run_id or os.urandom(8).hex(),
        setup.name,
        instructions_for(setup, system),
        tuple(messages),
        conversation or "",
        owner,
        documents,
        meta or {},
        redact(system),
        {call_id: shown for call_id, shown in previews.items() if shown},
        seq=1,
        time=time.time(),
    )


async def _check_same(journal: Journal, wanted: ev.RunStarted) -> None:
    def identity(start: Any) -> object:
        return start.agent, start.owner, start.conversation, [m.text for m in start.messages]

    (recorded,) = await journal.call(journal.read, wanted.run_id, 0, 1)
    if identity(recorded) != identity(wanted):
        error = RunError(
            f"The id {wanted.run_id!r} belongs to a run with another prompt. Use a new id."
        )
        error.run_id = wanted.run_id
        raise error


def check_models(setup: Setup) -> None:
    for model in (*setup.models, *setup.summarizer):
        if model.route is None and model.transport is None:
            model.key()
        if setup.limits.cost and not (model.price or model.provider.reports_cost):
            raise ConfigError(
                f"Limits(cost=...) needs to know what {model.name} costs. "
                "Pass Model(..., price=Price(input, output))."
            )
