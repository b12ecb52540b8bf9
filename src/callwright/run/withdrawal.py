"""Lets the model take back a call that an earlier turn left waiting for approval."""

from callwright.errors import RunError, ToolError
from callwright.record import claims
from callwright.run.run import Run
from callwright.tools.run_tool import RunTool, parameters


async def _withdraw(run: Run, call_id: str, /, id: str) -> str:
    async def attempt() -> str:
        journal = run.part.ledger.journal
        holders = (each for each in reversed(run.view.earlier) if id in each.calls)
        if (holder := next(holders, None)) is None:
            return "No call from an earlier turn has that id."
        try:
            return await journal.call(claims.withdraw, journal, holder.id, id)
        except RunError:
            return "It could not be withdrawn: its run is at work, or is gone."

    outcome: str = await run.remember(f"withdrawal {call_id}", attempt)
    if not outcome.startswith(claims.WITHDRAWN):
        raise ToolError(outcome)
    return outcome


WITHDRAW_CALL = RunTool(
    _withdraw,
    name="withdraw_call",
    description=(
        "Take back a call from an earlier turn that still waits for approval, when the user has "
        "dropped or changed that request."
    ),
    parameters=parameters(["id"], id={"type": "string"}),
)
