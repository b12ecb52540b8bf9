"""Starting, reopening, deciding and cancelling runs. Every way in comes through here."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from callwright import background
from callwright import events as ev
from callwright.agent.attachments import File, attach
from callwright.errors import CallwrightError, ConfigError, RunBusy, RunError
from callwright.journal import Journal
from callwright.journal.base import busy
from callwright.journal.memory import MemoryJournal, forgetful
from callwright.messages import Message
from callwright.openai_format import read_messages
from callwright.record import history
from callwright.record.closing import numbered, stopping_events
from callwright.record.decisions import after_the_end, check_approvals, still_open
from callwright.record.state import State
from callwright.redaction import redact, redact_values
from callwright.run import results
from callwright.run.conduct import instructions_for
from callwright.run.driver import Driver
from callwright.run.ledger import Ledger
from callwright.run.setup import Setup, agents_within
from callwright.threads import JOURNAL, Job
from callwright.tools import context_digests

Prompt = str | Sequence[Any]

MAX_ID_LENGTH = 200
_CLAIM_TRIES = 20
# How long a decision waits for a run that has asked for it, and is on its way to a pause.
_PAUSING_SECONDS = 3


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
    change_context: bool = False,
) -> Driver:
    """Record a new run and become its writer. A `run_id` that exists is reopened instead."""
    check_models(setup)
    if run_id and isinstance(setup.journal, MemoryJournal) and not setup.journal.chosen:
        for each in agents_within(setup):
            for name, tool in (await each.toolbox.current()).by_name.items():
                if not tool.repeatable:
                    raise forgetful(name)
    state, event = await _prepare(setup, prompt, files, conversation, run_id, owner, meta)
    journal, event.context = setup.journal, context_digests.digests(context, event.run_id)
    lease = await _take(journal, event.run_id, lambda: journal.create(event, named=bool(run_id)))
    if lease is None:
        await _check_same(journal, event)
        return await reopen(setup, event.run_id, context=context, change_context=change_context)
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
    change_context: bool = False,
    takeover: bool = False,
) -> Driver:
    """Become the writer of a paused, failed or interrupted run, and spend `decisions` on it."""

    async def opening(state: State) -> list[ev.Event]:
        if state.start.agent != setup.name:
            raise RunError(
                f"Run {run_id} belongs to the agent {state.start.agent!r}, not {setup.name!r}."
            )
        fresh = still_open(state, decisions)
        if state.final:
            return after_the_end(state, fresh)
        unattended = any(call.unattended for call in state.calls.values())
        if state.end and not (fresh or unattended):
            return []
        digests = context_digests.digests(context, run_id)
        if not change_context:
            context_digests.check_same(state.context, digests, run_id)
        check_models(setup)
        await check_approvals(state, fresh, setup)
        return [ev.RunResumed(run_id, digests), *fresh]

    state, lease, events = await _claim(
        setup.journal, run_id, opening, takeover=takeover, hold=True
    )
    ledger = Ledger(setup.journal, lease, state)
    ledger.given = {decision.id: decision.value for decision in decisions}
    return Driver(setup, ledger, context, events)


async def decide(
    journal: Journal, run_id: str, decisions: Sequence[ev.Decided], setup: Setup | None = None
) -> None:
    """Record decisions for whoever reopens the run next. With `setup`, edits are checked first."""

    async def opening(state: State) -> list[ev.Event]:
        fresh = still_open(state, decisions)
        if state.final:
            return after_the_end(state, fresh)
        if setup:
            await check_approvals(state, fresh, setup)
        return list(fresh)

    await _claim(journal, run_id, opening, takeover=False, hold=False)


async def ask_about(journal: Journal, run_id: str, ids: Collection[str]) -> None:
    """Record those of a dead run's `unasked` questions that are about to be answered."""

    async def opening(state: State) -> list[ev.Event]:
        return [replace(each, idle=True) for each in state.unasked() if each.id in ids]

    await _claim(journal, run_id, opening, takeover=False, hold=False)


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
    now = asyncio.get_running_loop().time
    tries, deadline = 0, now() + _PAUSING_SECONDS
    try:
        while tries < _CLAIM_TRIES:
            state = await journal.call(history.load, journal, run_id)
            events = numbered(await plan(state), state.seq)
            if not events:
                return state, "", []
            holds = hold and not state.final
            claim = partial(journal.claim, run_id, events, takeover=takeover, hold=holds)
            try:
                lease = await _take(journal, run_id, claim)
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


async def _take(journal: Journal, run_id: str, take: Callable[[], str | None]) -> str | None:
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
        state = await journal.call(history.before_run, journal, conversation, owner)
    listed = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not isinstance(listed, list | tuple):
        raise ConfigError("A prompt is text, or a list of OpenAI-style message dicts.")
    system, messages = read_messages(listed, state.call_ids)
    documents: dict[str, list[str]] = {}
    attached: list[str] = []
    if files:
        last = messages.pop() if messages and messages[-1].role == "user" else Message("user")
        await setup.models[0].prepare()
        whole, attached, documents = await attach(last, files, setup.models)
        messages.append(whole)
    if not messages:
        raise ConfigError("The prompt is empty. Say what you want done.")
    said = "\n".join([setup.instructions, system, *(message.text for message in messages)])
    if masked := redact(said) != said:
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
        attached=attached,
        typed=redact(last.text) if attached else "",
        seq=1,
        masked=masked,
        time=time.time(),
    )


async def _check_same(journal: Journal, wanted: ev.RunStarted) -> None:
    def identity(start: Any) -> object:
        said = [
            [m.role, m.text, [[call.name, call.arguments] for call in m.calls]]
            for m in start.messages
        ]
        media = [[(each.data, each.url) for each in m.media] for m in start.messages]
        given = redact_values([start.system, said, start.documents])
        return start.agent, start.owner, start.conversation, given, media

    (recorded,) = await journal.call(journal.read, wanted.run_id, 0, 1)
    if identity(recorded) != identity(wanted):
        error = RunError(
            f"The id {wanted.run_id!r} belongs to a run with another prompt, system message or "
            "attachment. Use a new id."
        )
        error.run_id = wanted.run_id
        raise error


def check_models(setup: Setup) -> None:
    for model in (*setup.models, *setup.summarizer):
        if model.route is None and model.transport is None:
            model.key()
    for each in agents_within(setup) if setup.limits.cost else ():
        for model in (*each.models, *each.summarizer):
            if not (model.price or model.provider.reports_cost):
                raise ConfigError(
                    f"Limits(cost=...) needs to know what {model.name} costs. "
                    "Pass Model(..., price=Price(input, output))."
                )
