"""Lets the model take back a call that an earlier turn left waiting for approval."""

from functools import partial
from typing import TYPE_CHECKING

from callwright import events as ev
from callwright.errors import RunError, ToolError
from callwright.journal import Journal
from callwright.record.closing import numbered, stopping_events
from callwright.record.earlier import account
from callwright.record.state import State
from callwright.run.setup import Composite, parameters

if TYPE_CHECKING:
    from callwright.run.run import Run

_WITHDRAWN = "Withdrawn. It will not run."


async def _withdraw(run: "Run", call_id: str, /, id: str) -> str:
    async def attempt() -> str:
        journal = run.ledger.journal
        holders = (each for each in reversed(run.ledger.state.earlier) if id in each.calls)
        if run.scope or (holder := next(holders, None)) is None:
            return "No call from an earlier turn has that id."
        try:
            return await journal.call(partial(_deny, journal, holder.id, id))
        except RunError:
            return "It could not be withdrawn: its run is at work, or is gone."

    outcome: str = await run.remember(f"withdrawal {call_id}", attempt)
    if not outcome.startswith(_WITHDRAWN):
        raise ToolError(outcome)
    return outcome


def _deny(journal: Journal, run_id: str, call_id: str) -> str:
    """Its run ends, unless that has other calls waiting."""
    while True:
        state = State([journal.read(run_id)])
        waiting = [call for call in state.calls.values() if call.request and not call.finished]
        call = state.calls.get(call_id)
        within = set(state.steps_of(call)) if call and state.has_steps(call_id) else {call}
        own = {each: each.request for each in waiting if each in within and not each.started}
        if not own:
            if call and call.started:
                return f"Too late: {call} has already begun or ended. Tell the user."
            return _WITHDRAWN if call else "No call from an earlier turn has that id."
        reason = "It was withdrawn in a later turn."
        events: list[ev.Event] = [ev.Decided(r.id, "deny", reason) for r in own.values() if r]
        others = (each for each in waiting if each not in own)
        if all(each.decision and each.decision.verdict == "deny" for each in others):
            events += stopping_events(state, "withdrawn")
        elif state.end:
            events.append(state.end)
        if journal.claim(run_id, numbered(events, state.seq), hold=False) is not None:
            done = account(each for each in state.calls.values() if each.side_effect)
            return _WITHDRAWN + (done and f" These of its turn are not undone:\n{done}")


WITHDRAW_CALL = Composite(
    _withdraw,
    name="withdraw_call",
    description=(
        "Take back a call from an earlier turn that still waits for approval, when the user has "
        "dropped or changed that request."
    ),
    parameters=parameters(["id"], id={"type": "string"}),
)
