"""Keeps a resumed run, whose code has changed, from doing anew what it has already done.

On resume a strategy claims each recorded call by making it again. A new side effect while a
recorded one is unclaimed may be that same one, with another name or other arguments.
"""

import asyncio
from collections.abc import Iterable

from callwright.errors import Diverged
from callwright.messages import ToolCall
from callwright.record.calls import CallRecord
from callwright.run.ledger import Ledger
from callwright.run.setup import Composite
from callwright.tools.tool import Tool

_CATCH_UP_SECONDS = 2
_MOST_SECONDS = 60


def patience(calls: Iterable[CallRecord]) -> float:
    """How long a branch of a workflow may take to get back to these, going by the first time."""
    return min(_MOST_SECONDS, _CATCH_UP_SECONDS + max(call.reached for call in calls))


async def before_turn(ledger: Ledger, scope: str) -> None:
    if left := await _left_behind(ledger, scope, None, in_branch=False):
        raise Diverged(
            f"The run has already asked for {left}, and today's strategy goes to the model without "
            "that step, so it could be done twice. Put the strategy back and resume, or cancel the "
            "run; nothing recorded was lost."
        )


async def before_call(
    ledger: Ledger, scope: str, call: ToolCall, tool: Tool, *, in_branch: bool
) -> None:
    # A tool that is repeatable by its idempotency key would get a new key.
    acts = not tool.repeatable or isinstance(tool, Composite) or tool.signature.wants_context
    if not acts or not (left := await _left_behind(ledger, scope, call, in_branch=in_branch)):
        return
    if left.name == call.name and left.id not in ledger.inherited:
        raise Diverged(
            f"On resume the workflow calls {call.name} with other arguments than it recorded, so "
            "the call was not made. Get times and random values through run.remember()."
        )
    raise Diverged(
        f"The run has already asked for {left}, and today's code calls {call.name} before or "
        "instead of that, so the call was not made. Put the code back and resume, or cancel the "
        "run; nothing recorded was lost."
    )


async def _left_behind(
    ledger: Ledger, scope: str, call: ToolCall | None, *, in_branch: bool
) -> CallRecord | None:
    def suspect(old: CallRecord) -> bool:
        alike = call is not None and (old.name == call.name or old.arguments == call.arguments)
        return alike or old.weighty or ledger.state.has_steps(old.id)

    unclaimed = ledger.unclaimed[scope].values()
    if not any(map(suspect, unclaimed)):
        return None
    now = asyncio.get_running_loop().time
    end = now() + (patience(unclaimed) if in_branch else _CATCH_UP_SECONDS)
    with ledger.working():
        while (left := next(filter(suspect, unclaimed), None)) and now() < end:
            await asyncio.sleep(0.01)  # Another branch may be about to claim it.
    return left
