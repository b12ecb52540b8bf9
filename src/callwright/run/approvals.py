"""Before an approval is spent, makes sure that today's tool can act on it."""

from collections.abc import Iterable
from typing import Any

from callwright.errors import Diverged
from callwright.events import ApprovalNeeded, Decided
from callwright.record.state import State
from callwright.redaction import MASK
from callwright.run.setup import Setup, agent_at
from callwright.tools.edits import BadEdit, check_edit
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool


async def check_approvals(state: State, decisions: Iterable[Decided], root: Setup) -> None:
    await root.toolbox.current()
    for decision in decisions:
        request = state.requests[decision.id]
        if decision.verdict != "approve":
            continue
        tool = await tool_asked_for(state, request, root)
        if tool and decision.value is not None and not decision.masked:
            check_edited(state, request, tool, decision.value)


async def tool_asked_for(state: State, request: ApprovalNeeded, root: Setup) -> Tool | None:
    """None for one that only a workflow's code knows."""
    await root.toolbox.current()
    if (agent := agent_at(root, state.route_to(request.scope))) is None:
        return None
    tool = (await agent.toolbox.current()).by_name.get(request.name)
    if tool is None and request.name in state.conversations[request.scope].specs:
        raise Diverged(
            f"The agent no longer has the tool {request.name}. Put it back, or deny the call; "
            "the run is still waiting."
        )
    return tool


def check_edited(
    state: State, request: ApprovalNeeded, tool: Tool, edit: dict[str, Any]
) -> dict[str, Any]:
    """The arguments to run with, or BadEdit."""
    for name, value in edit.items() if state.masked and not isinstance(tool, RunTool) else ():
        if MASK in repr(value) and value != request.arguments.get(name):
            raise BadEdit("masked", [name])
    return check_edit(tool.signature, edit, request.arguments)
