"""Turns a person's answers into events, after checking them against the record."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from callwright.errors import ConfigError, Diverged, RunError, ToolError
from callwright.events import Decided
from callwright.redaction import redact_values
from callwright.result import Pending
from callwright.run.state import State
from callwright.tools.rendering import render
from callwright.tools.toolbox import ToolSet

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
            plain = redact_values(json.loads(render({"value": value}).text)["value"])
            decisions[pending_id] = Decided(pending_id, verdict, plain)  # type: ignore[arg-type]
    return list(decisions.values())


def still_open(state: State, decisions: Iterable[Decided]) -> list[Decided]:
    """Those that have yet to take effect. Repeating a decision is harmless; changing it is not."""
    fresh = []
    for decision in decisions:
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
        if undecided and not record.finished:
            fresh.append(decision)
        elif earlier and (earlier.verdict, earlier.value) != (decision.verdict, decision.value):
            raise RunError(
                f"{decision.id} was already decided ({earlier.verdict}), and that stands."
            )
    return fresh


def check_approvals(state: State, decisions: Iterable[Decided], tools: ToolSet) -> None:
    """Before an approval is spent, make sure that today's tool can act on it."""
    for decision in decisions:
        request = state.requests[decision.id]
        if decision.verdict != "approve" or request.scope:
            continue
        tool = tools.by_name.get(request.name)
        if tool is None and request.name in state.conversations[""].specs:
            raise Diverged(
                f"The agent no longer has the tool {request.name}. Put it back, or deny the call; "
                "the run is still waiting."
            )
        if tool and decision.value is not None:
            try:
                tool.signature.read(decision.value)
            except ToolError as error:
                raise ConfigError(f"{error} The run is still waiting.") from None
