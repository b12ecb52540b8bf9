"""Which calls may start while their reply still streams: those whose result can be dropped."""

from functools import partial
from typing import Any

from callwright.errors import JournalError, ToolError
from callwright.messages import ToolCall
from callwright.record.repeats import may_act
from callwright.run.call import Call
from callwright.run.dispatch import Capabilities
from callwright.run.head_starts import NOT_STARTED
from callwright.run.ledger import Ledger
from callwright.run.run import Run
from callwright.tools.invocation import invoke
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool


def start_early(run: Run, capabilities: Capabilities, asked: ToolCall) -> bool:
    """False if the calls after it must wait too, since they may be meant to see what it does."""
    tool = run.tools.by_name.get(asked.name)
    if tool is None or isinstance(tool, RunTool) or may_act(tool):
        return False
    # With its context a tool can write under an idempotency key, which a retry would not share.
    if tool.touches or tool.signature.wants_context:
        return False
    call = Call(run.part, capabilities, run, asked, "model")
    try:
        tool.signature.check_spelling(asked.arguments)
        call.read(tool, asked.arguments)
    except ToolError:
        return True
    # The record answers a call that a person has denied.
    if all(record.name != tool.name for record in run.part.ledger.state.settled):
        run.part.head_starts.add(tool, call.arguments, partial(_make, call, tool))
    return True


async def _make(call: Call, tool: Tool) -> Any:
    part, context = call.part, call.part.settings.context
    is_allowed = call.capabilities.may_start_early(call.run, call.bound(tool))
    if not (is_allowed and await tool.is_offered(context) and await _is_going_on(part.ledger)):
        return NOT_STARTED
    positional, named = tool.signature.bind(call.values or {}, context, None)
    with part.ledger.span_ahead(part.scope, tool.name, call.arguments):
        return await invoke(tool, positional, named, part.time_for(tool.timeout))


async def _is_going_on(ledger: Ledger) -> bool:
    """A cancel from outside shows at the next write, and this call begins with none."""
    try:
        return await ledger.is_held() and not ledger.cancelled
    except JournalError:
        return False
