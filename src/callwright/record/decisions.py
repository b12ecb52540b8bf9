"""Turns a person's answers into events, after checking them against the record."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from callwright.errors import ConfigError, Diverged, RunError
from callwright.events import ApprovalNeeded, CallFinished, Decided, Event
from callwright.messages import to_json
from callwright.record.state import State
from callwright.redaction import MASK, redact_values
from callwright.result import Pending
from callwright.run.setup import Composite, Setup, setup_at
from callwright.tools.edits import BadEdit, check_edit, holds_digits
from callwright.tools.rendering import as_data, render
from callwright.tools.tool import Tool

# Ids from `result.pending`, or a mapping from them to edited arguments or to reasons.
Answers = Iterable[str | Pending] | Mapping[str, Any]


def gather(
    approve: Answers = (), deny: Answers = (), results: Mapping[str, Any] | None = None
) -> list[Decided]:
    decisions: dict[str, Decided] = {}
    for verdict, given in (("approve", approve), ("deny", deny), ("result", results or {})):
        listed = [given] if isinstance(given, str | Pending) else given
        if not isinstance(listed, Iterable):
            raise ConfigError("Name the calls to decide, as in approve=[result.pending[0].id].")
        for item in listed:
            value = listed[item] if isinstance(listed, Mapping) else None
            pending_id = item.id if isinstance(item, Pending) else item
            wanted = {"approve": dict, "deny": str}.get(verdict, object)
            if value is not None and not isinstance(value, wanted):
                raise ConfigError("approve= maps an id to a dict of arguments; deny=, to a reason.")
            if pending_id in decisions and decisions[pending_id].verdict != verdict:
                raise ConfigError(f"{pending_id} was given two different decisions. Choose one.")
            data = as_data(value)
            data = value if holds_digits(value) else data  # As `read_typed` gave it.
            decisions[pending_id] = Decided(pending_id, verdict, data)  # type: ignore[arg-type]
    return list(decisions.values())


def _masked(decision: Decided) -> Decided:
    safe = redact_values(decision.value, names=True)
    same = to_json(safe) == to_json(decision.value)
    return decision if same else replace(decision, value=safe, masked=True)


def still_open(state: State, decisions: Iterable[Decided]) -> list[Decided]:
    """Those that have yet to take effect, fit to be recorded.

    Repeating a decision is harmless; changing it is not.
    """
    fresh = []
    for decision in map(_masked, decisions):
        request, earlier = state.requests.get(decision.id), state.decisions.get(decision.id)
        if request is None:
            waiting = ", ".join(call.id for call in state.pending) or "none"
            raise RunError(f"No call is waiting as {decision.id!r}. Waiting now: {waiting}.")
        record = state.calls[request.call_id]
        undecided = earlier is None or (
            # An approval that nothing has acted on yet can still be withdrawn.
            record.decision is earlier
            and (earlier.verdict, decision.verdict) == ("approve", "deny")
        )
        if undecided and state.is_open(request):
            fresh.append(decision)
        elif earlier and (earlier.verdict, earlier.value) != (decision.verdict, decision.value):
            why = f" {earlier.value}" if earlier.verdict == "deny" and earlier.value else ""
            raise RunError(
                f"{decision.id} was already decided ({earlier.verdict}), and that stands.{why}"
            )
    return fresh


async def check_approvals(state: State, decisions: Iterable[Decided], root: Setup) -> None:
    """Before an approval is spent, make sure that today's tool can act on it."""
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
    if (setup := setup_at(root, state.route_to(request.scope))) is None:
        return None
    tool = (await setup.toolbox.current()).by_name.get(request.name)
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
    for name, value in edit.items() if state.masked and not isinstance(tool, Composite) else ():
        if MASK in repr(value) and value != request.arguments.get(name):
            raise BadEdit("masked", [name])
    return check_edit(tool.signature, edit, request.arguments)


def after_the_end(state: State, decisions: Sequence[Decided]) -> list[Event]:
    """What a person says of calls that were cut off when their run ended. It stays ended."""
    events: list[Event] = []
    for decision in decisions:
        request = state.requests[decision.id]
        if decision.verdict == "approve":
            raise RunError(
                f"The run has ended, so {request.name} cannot be tried again in it. Give the "
                "call's result if it took effect, or deny it; start a new run for another try."
            )
        events.append(decision)
        if decision.verdict == "result":
            text, is_json, _ = render(decision.value)
            ids = request.call_id, request.name
            events.append(CallFinished(*ids, "ok", text, is_json, scope=request.scope))
    return [*events, state.end] if events and state.end else []
