"""Starting, reopening and deciding runs. Every way in comes through here."""

from collections.abc import Sequence
from typing import Any

from callwright import events as ev
from callwright.agent.attachments import File
from callwright.agent.prompt import Prompt, check_same, prepare
from callwright.agent.terms import Terms
from callwright.errors import ConfigError, RunError
from callwright.journal import Journal
from callwright.journal.memory import MemoryJournal, forgetful
from callwright.models.model import Model
from callwright.record.claims import claim, take_lease
from callwright.record.decisions import after_the_end, still_open
from callwright.record.state import State
from callwright.run.approvals import check_approvals
from callwright.run.driver import Driver
from callwright.run.ledger import Ledger
from callwright.run.setup import Setup, agents_within
from callwright.tools import context_digests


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
    narrowed = Terms.of(meta or {}).applied_to(setup)
    if run_id and isinstance(setup.journal, MemoryJournal) and not setup.journal.chosen:
        for each in agents_within(setup):
            for name, tool in (await each.toolbox.current()).by_name.items():
                if not tool.repeatable:
                    raise forgetful(name)
    state, event = await prepare(narrowed, prompt, files, conversation, run_id, owner, meta)
    journal, event.context = setup.journal, context_digests.digests(context, event.run_id)
    lease = await take_lease(
        journal, event.run_id, lambda: journal.create(event, named=bool(run_id))
    )
    if lease is None:
        await check_same(journal, event)
        return await reopen(setup, event.run_id, context=context, change_context=change_context)
    state.apply(event)
    return Driver(narrowed, Ledger(journal, lease, state, context), [event])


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
    setup = Terms.of(meta or {}).applied_to(setup)
    _, event = await prepare(setup, prompt, files, conversation, run_id, owner, meta)
    journal = setup.journal
    if await journal.call(journal.create, event, named=True, hold=False) is None:
        await check_same(journal, event)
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

    state, lease, events = await claim(setup.journal, run_id, opening, takeover=takeover, hold=True)
    ledger = Ledger(setup.journal, lease, state, context)
    ledger.given = {decision.id: decision.value for decision in decisions}
    return Driver(Terms.of(state.start.meta).applied_to(setup), ledger, events)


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

    await claim(journal, run_id, opening, takeover=False, hold=False)


def check_models(setup: Setup) -> None:
    for model in _models_of(setup):
        if model.route is None and model.transport is None:
            model.key()
    for each in agents_within(setup) if setup.limits.cost else ():
        for model in _models_of(each):
            if not (model.price or model.provider.reports_cost):
                raise ConfigError(
                    f"Limits(cost=...) needs to know what {model.name} costs. "
                    "Pass Model(..., price=Price(input, output))."
                )


def _models_of(setup: Setup) -> list[Model]:
    return [*setup.models, *(model for each in setup.capabilities.own for model in each.models)]
