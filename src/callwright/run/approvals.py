"""Before a decision is spent, makes sure that it is its maker's to give, and can be acted on."""

from collections.abc import Iterable
from typing import Any

from callwright.callers import Caller
from callwright.errors import Diverged, NotAllowed
from callwright.events import ApprovalNeeded, Decided
from callwright.journal.base import not_found
from callwright.record.state import State
from callwright.redaction import MASK
from callwright.run.setup import Setup, agent_at
from callwright.tools.edits import BadEdit, check_edit
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool
from callwright.tools.toolbox import working_for


async def check_deciders(state: State, decisions: Iterable[Decided], root: Setup | None) -> None:
    """This comes before all else, since any other error would show that the run exists."""
    for decision in decisions:
        request, by = state.requests.get(decision.id), Caller(decision.by, decision.roles)
        if not (request and await may_decide(state, request, by, root)):
            if state.start.owner and by.owner not in ("", state.start.owner):
                raise not_found(state.start.run_id)
            if request:
                who = " or ".join(request.approvers or ["one of its approvers"])
                raise NotAllowed(
                    f"Only {who} may decide {request.name}, and never the run's owner. "
                    "Say who decides, with by= and roles=. The call is still waiting."
                ).coded("not_allowed")


async def may_decide(state: State, request: ApprovalNeeded, by: Caller, root: Setup | None) -> bool:
    """Today's approvers count. Where the tool has none or is not at hand, the recorded ones do."""
    agent = root and agent_at(root, state.route_to(request.scope))
    tool = agent and agent.toolbox.latest.whole.by_name.get(request.name)
    is_own = by.owner in ("", owner := state.start.owner)
    if tool and tool.approvers and not request.question:
        return not is_own and await tool.is_approver(by, owner)
    if request.approvers is None:
        return is_own or not owner
    return not (is_own or set(by.roles).isdisjoint(request.approvers))


async def check_approvals(state: State, decisions: Iterable[Decided], root: Setup) -> None:
    with working_for(state.start.owner):
        await root.toolbox.current()
    for decision in (each for each in decisions if each.verdict == "approve"):
        tool = await tool_asked_for(state, request := state.requests[decision.id], root)
        if tool and decision.value is not None and not decision.masked:
            check_edited(state, request, tool, decision.value)


async def tool_asked_for(state: State, request: ApprovalNeeded, root: Setup) -> Tool | None:
    """None for one that only a workflow's code knows."""
    with working_for(state.start.owner):
        await root.toolbox.current()
        if (agent := agent_at(root, state.route_to(request.scope))) is None:
            return None
        tool = (await agent.toolbox.current()).whole.by_name.get(request.name)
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
