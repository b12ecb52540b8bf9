"""Starting, reopening and deciding runs. Every way in comes through here."""

import time
from collections.abc import Sequence
from typing import Any

from callwright import events as ev
from callwright.agent.front_end import with_front_end
from callwright.agent.prompt import Prompt, check_same, prepare
from callwright.agent.terms import Terms
from callwright.errors import ConfigError, RunError
from callwright.journal import Journal
from callwright.journal.base import not_found
from callwright.journal.memory import MemoryJournal, forgetful
from callwright.models.model import Model
from callwright.record.claims import claim, take_lease
from callwright.record.closing import stopping_events
from callwright.record.decisions import after_the_end, still_open
from callwright.record.state import State
from callwright.run.approvals import check_approvals, check_deciders
from callwright.run.driver import Driver
from callwright.run.ledger import Ledger
from callwright.run.setup import Setup, agents_within
from callwright.tools import context_digests
from callwright.tools.toolbox import working_for

# In `meta`: the run's context was handed to it, though its agent could have found one.
_GIVEN = "given_context"


def as_asked(setup: Setup, meta: dict[str, Any]) -> Setup:
    """The agent, with what the run's request added to it or took from it."""
    return Terms.of(meta).applied_to(with_front_end(setup, meta))


async def start(
    setup: Setup,
    prompt: Prompt,
    *,
    run_id: str | None = None,
    context: Any = None,
    owner: str = "",
    meta: dict[str, Any] | None = None,
    **about: Any,
) -> Driver:
    """Record a new run and become its writer. A `run_id` that exists is reopened instead."""
    check_models(setup)
    journal, meta = setup.journal, dict(meta or {})
    if run_id and "batch" not in meta:
        with working_for(owner):
            await check_lasting(setup)
    if setup.find_context and context is not None:
        meta[_GIVEN] = True
    own = await as_asked(setup, meta).for_run(owner, context)
    state, event = await prepare(own, prompt, run_id=run_id, owner=owner, meta=meta, **about)
    event.context = context_digests.digests(own.context, event.run_id)
    lease = await take_lease(
        journal, event.run_id, lambda: journal.create(event, named=bool(run_id))
    )
    if lease is None:
        await check_same(journal, event)
        return await reopen(setup, event.run_id, context=context)
    state.apply(event)
    return Driver(own, Ledger(journal, lease, state), [event])


async def submit(
    setup: Setup, prompt: Prompt, *, owner: str = "", meta: Any = None, **about: Any
) -> str:
    """Record a new run with no writer, for any process to reopen, and return its id."""
    setup = Terms.of(meta or {}).applied_to(setup)
    if setup.find_instructions or setup.handoffs:  # Else only the workers need have the context.
        setup = await setup.for_run(owner)
    _, event = await prepare(setup, prompt, owner=owner, meta=meta, **about)
    journal = setup.journal
    if await journal.call(journal.create, event, named=True, hold=False) is None:
        await check_same(journal, event)
    return event.run_id


async def reopen(
    setup: Setup,
    run_id: str,
    decisions: Sequence[ev.Decided] = (),
    *,
    by: str = "",
    context: Any = None,
    change_context: bool = False,
    takeover: bool = False,
) -> Driver:
    """Become the writer of a paused, failed or interrupted run, and spend `decisions` on it."""
    own = setup

    async def opening(state: State) -> list[ev.Event]:
        nonlocal own
        start = state.start
        if start.owner and by not in ("", start.owner) and not decisions:
            raise not_found(run_id)
        await check_deciders(state, decisions, setup if start.agent == setup.name else None)
        if start.agent != setup.name:
            raise RunError(
                f"Run {run_id} belongs to the agent {start.agent!r}, not {setup.name!r}."
            )
        own, fresh = as_asked(setup, start.meta), still_open(state, decisions)
        if ending := _ending(state, fresh):
            return ending
        unattended = any(call.unattended for call in state.calls.values())
        if state.final or (state.end and not (fresh or unattended)):
            if not change_context:  # The recorded result is not for just anybody.
                given = context_digests.digests(context, run_id)
                context_digests.check_same(state.context, given, run_id)
            return []
        own = await own.for_run(start.owner, context)
        digests = context_digests.digests(own.context, run_id)
        # One that is found from the owner may differ only as the owner has.
        is_found = setup.find_context and context is None and _GIVEN not in start.meta
        if not (change_context or is_found):
            context_digests.check_same(state.context, digests, run_id)
        check_models(setup)
        await check_approvals(state, fresh, with_front_end(setup, start.meta))
        return [ev.RunResumed(run_id, digests), *fresh]

    state, lease, events = await claim(setup.journal, run_id, opening, takeover=takeover, hold=True)
    ledger = Ledger(setup.journal, lease, state)
    ledger.given = {decision.id: decision.value for decision in decisions}
    return Driver(own, ledger, events)


async def decide(
    journal: Journal, run_id: str, decisions: Sequence[ev.Decided], setup: Setup | None = None
) -> None:
    """Record decisions for whoever reopens the run next. With `setup`, edits are checked first."""

    async def opening(state: State) -> list[ev.Event]:
        await check_deciders(state, decisions, setup)
        fresh = still_open(state, decisions)
        if (ending := _ending(state, fresh)) or state.final:
            return ending
        if setup:
            await check_approvals(state, fresh, with_front_end(setup, state.start.meta))
        return list(fresh)

    await claim(journal, run_id, opening, takeover=False, hold=False)


def _ending(state: State, decisions: Sequence[ev.Decided]) -> list[ev.Event]:
    """What is recorded in place of going on, if the run is over."""
    if state.has_expired(time.time()):
        return stopping_events(state, "expired")
    return after_the_end(state, decisions) if state.final else []


async def check_lasting(setup: Setup) -> None:
    """A job that has a name must act once, which a journal that nobody chose cannot see to."""
    is_forgetful = isinstance(setup.journal, MemoryJournal) and not setup.journal.chosen
    if is_forgetful and (name := await first_side_effect(setup)):
        raise forgetful(name)


async def first_side_effect(setup: Setup) -> str | None:
    """The name of a tool that is not repeatable, in the agent or in any that it can get to."""
    for each in agents_within(setup):
        for name, tool in (await each.toolbox.current()).by_name.items():
            if not tool.repeatable:
                return name
    return None


def check_models(setup: Setup) -> None:
    for model in (model for each in setup.team.values() for model in _models_of(each)):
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
