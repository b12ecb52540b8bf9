"""What a paused run asks of the client, and what the client's answers decide."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ag_ui import core as ui

from callwright import events as ev
from callwright.agent import front_end
from callwright.errors import ConfigError, RunError
from callwright.record.decisions import still_open
from callwright.record.state import State
from callwright.result import Pending
from callwright.server.ag_ui.reading import Input, text_of
from callwright.server.pending_text import describe
from callwright.yes_or_no import read_answer

_REASONS = {"approval": "tool_call", "question": "input_required"}
_APPROVAL = {
    "approved": {"type": "boolean"},
    "editedArgs": {"type": "object", "description": "All of the arguments to run with instead."},
    "reason": {"type": "string", "description": "Why not."},
}
_RESULT = {"result": {"description": "What the call returned, if it did take effect."}}


def own_requests(state: State) -> list[ev.ApprovalNeeded]:
    """Those that the run waits for its owner, or their app, to answer."""
    waiting = () if state.final else filter(state.is_open, state.requests.values())
    return [each for each in waiting if each.approvers is None]


def outcome_of(state: State) -> ui.RunFinishedOutcome:
    """Of a paused run. To a client, one that waits only for its tools has finished."""
    prefix, interrupts, calls = f"{state.start.run_id}:", [], []
    unshown = front_end.offered_in(state.start.meta)
    for request in own_requests(state):
        if front_end.is_for_front_end(request):
            calls.append(prefix + request.call_id)
        else:
            pending = state.as_pending(request, state.note_on(request))
            # A call to the client's own tool is not shown until it may run.
            call_id = None if request.name in unshown else prefix + request.call_id
            interrupts.append(_interrupt(pending, prefix + request.id, call_id))
    if interrupts:
        return ui.RunFinishedInterruptOutcome(interrupts=interrupts)
    return ui.RunFinishedSuccessOutcome(pending_tool_call_ids=calls or None)


def _interrupt(call: Pending, id_: str, call_id: str | None) -> ui.Interrupt:
    schema: dict[str, Any] = {"type": "object", "properties": _APPROVAL, "required": ["approved"]}
    if call.kind == "question":
        schema = call.form or {"type": "string", "examples": call.choices}
    elif call.outcome_unknown:
        schema = {"type": "object", "properties": _APPROVAL | _RESULT}
    about = {"name": call.name, "arguments": call.arguments, "note": call.note}
    return ui.Interrupt(
        id=id_,
        reason=_REASONS.get(call.kind, call.kind),
        message=call.question or describe([call]),
        tool_call_id=call_id,
        response_schema=schema,
        expires_at=datetime.fromtimestamp(call.expires, UTC).isoformat() if call.expires else None,
        metadata=about | {"sources": [*map(str, call.sources)]},
    )


def results_in(sent: Input, state: State) -> list[ev.Decided]:
    """The only tool messages that count: those for calls which wait for the front end."""
    decisions = []
    for request in filter(front_end.is_for_front_end, own_requests(state)):
        if given := sent.result_of(f"{state.start.run_id}:{request.call_id}"):
            text, failed = text_of(given.content) or given.error or "", given.error is not None
            value = front_end.answer(text, failed=failed)
            decisions.append(ev.Decided(request.id, "result", value, given.id[:200]))
    return decisions


def decisions_in(entries: list[ui.ResumeEntry], state: State) -> list[ev.Decided]:
    """A client must name every interrupt that it has seen, so it may cancel one that is gone."""
    decisions = []
    for entry in entries:
        request = state.requests.get(entry.interrupt_id.removeprefix(f"{state.start.run_id}:"))
        if entry.status == "cancelled":
            if request and state.is_open(request) and not state.final:
                decisions.append(ev.Decided(request.id, "deny"))
        elif request is None:
            raise no_such(entry)
        elif request.question:
            decisions.append(ev.Decided(request.id, "result", entry.payload))
        else:
            decisions.append(_verdict(request, entry.payload))
    return decisions


def is_too_late(decision: ev.Decided, state: State) -> bool:
    """Whether its call was decided otherwise, or no longer waits. A no to the latter stands."""
    try:
        counts = still_open(state, [decision]) or decision.id in state.decisions
    except RunError:
        return True
    return not counts and decision.verdict != "deny"


def no_such(entry: ui.ResumeEntry) -> RunError:
    return RunError(f"This thread has no interrupt {entry.interrupt_id[:100]!r}. Nothing was done.")


def _verdict(request: ev.ApprovalNeeded, payload: Any) -> ev.Decided:
    if isinstance(payload, str):  # CopilotKit passes on what a tool's handler returned, as text.
        if typed := read_answer(payload):
            return typed.to([request.pending()])[0]
        with suppress(ValueError, RecursionError):
            payload = json.loads(payload)
    match {"approved": payload} if isinstance(payload, bool) else payload:
        case {"approved": False, **rest}:
            reason = rest.get("reason")
            return ev.Decided(request.id, "deny", reason if isinstance(reason, str) else None)
        # Any other key may be a misspelt edit, and the call must not run without it.
        case {"approved": True, **rest} if rest.keys() <= _APPROVAL.keys():
            if isinstance(edit := rest.get("editedArgs"), dict | None):
                return ev.Decided(request.id, "approve", edit)
        case {"result": result, **rest} if request.outcome_unknown and not rest:
            return ev.Decided(request.id, "result", result)
    raise ConfigError(
        f'{request.name} is still waiting. Answer with {{"approved": true}}, with "editedArgs" '
        'beside it to change the arguments, or with {"approved": false}.'
    )
