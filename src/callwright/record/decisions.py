"""Turns a person's answers into events, after checking them against the record."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from callwright.callers import Caller
from callwright.errors import ConfigError, RunError
from callwright.events import CallFinished, Decided, Event
from callwright.messages import to_json
from callwright.record.calls import LIFE
from callwright.record.state import State
from callwright.redaction import redact_values
from callwright.result import Pending
from callwright.tools.edits import holds_digits
from callwright.tools.rendering import as_data, render

# Ids from `result.pending`, or a mapping from them to edited arguments or to reasons.
Answers = Iterable[str | Pending] | Mapping[str, Any]


def gather(
    approve: Answers = (),
    deny: Answers = (),
    results: Mapping[Any, Any] | None = None,
    by: Caller = Caller(""),  # noqa: B008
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
    return signed(decisions.values(), by)


def signed(decisions: Iterable[Decided], by: Caller) -> list[Decided]:
    return [replace(each, by=by.owner, roles=list(by.roles)) for each in decisions]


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
        takes_it = request is record.request and decision.verdict in LIFE[record.stage]
        if state.is_open(request) or (takes_it and not record.finished):
            if request.question and decision.verdict != "deny" and not _is_answer(decision):
                raise ConfigError(
                    f"{decision.id} is a question. Give its answer, as in results={{ID: ANSWER}}, "
                    "or deny it."
                ).coded("needs_answer")
            fresh.append(decision)
        elif earlier and (earlier.verdict, earlier.value) != (decision.verdict, decision.value):
            why = f" {earlier.value}" if earlier.verdict == "deny" and earlier.value else ""
            raise RunError(
                f"{decision.id} was already decided ({earlier.verdict}), and that stands.{why}"
            )
    return fresh


def _is_answer(decision: Decided) -> bool:
    return (
        decision.verdict == "result"
        and decision.value is not None
        and bool(str(decision.value).strip())
    )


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
            text, is_json, media = render(decision.value)
            ids = request.call_id, request.name
            events.append(CallFinished(*ids, "ok", text, is_json, media=media, scope=request.scope))
    return [*events, state.end] if events and state.end else []
