"""A waiting call as an elicitation, and the decision that its answer comes to."""

from collections.abc import Sequence
from typing import Any

from mcp import types

from callwright import events as ev
from callwright.hosting.questions import answer_to, awaited, to_ask, worded
from callwright.messages import encodable
from callwright.result import Pending
from callwright.server.pending_text import describe, escaped


def form_for(call: Pending) -> types.ElicitRequestFormParams:
    if _is_flat(call.form):
        assert call.form
        # What follows the form's own words is about one field, and the client asks for them all.
        text, form = call.question, dict(call.form)
        if (lead := form.get("description")) and text.startswith(f"{lead}\n\n"):
            text = form.pop("description")
        return types.ElicitRequestFormParams(message=encodable(text), requested_schema=form)
    if call.kind == "question":  # Not an enum of its choices, which are only suggestions.
        text, name, field = worded(call), "answer", {"type": "string", "title": "Answer 回答"}
    else:
        text, name = f"Run this call? 是否执行？\n{describe([call])}", "approve"
        field = {"type": "boolean", "title": "Approve 批准"}
    schema = {"type": "object", "properties": {name: field}, "required": [name]}
    return types.ElicitRequestFormParams(message=encodable(text), requested_schema=schema)


def read_form(pending_id: str, request: ev.ApprovalNeeded | None, answer: Any) -> ev.Decided:
    accepted = isinstance(answer, types.ElicitResult) and answer.action == "accept"
    content = (accepted and answer.content) or {}
    if request and _is_flat(request.pending().form):
        if accepted:
            return ev.Decided(pending_id, "result", content)
    elif request and request.question:
        if isinstance(text := content.get("answer"), str) and text.strip():
            return answer_to(request.pending(), text)
    elif content.get("approve") is True:
        return ev.Decided(pending_id, "approve")
    return ev.Decided(pending_id, "deny")


def _is_flat(form: dict[str, Any] | None) -> bool:
    """The protocol takes no other. A question with any other form is asked as text."""
    kinds = ("string", "number", "integer", "boolean")

    def is_simple(field: Any) -> bool:
        match field:
            case {"type": "array", "items": {"enum": _} | {"anyOf": _}}:
                return True
        return isinstance(field, dict) and field.get("type") in kinds

    match form:
        case {"type": "object", "properties": dict(fields)} if fields:
            return all(map(is_simple, fields.values()))
    return False


def unasked(pending: Sequence[Pending], paused_run: str) -> str:
    """For calls that the client's user cannot be asked about. With no run, they are dropped."""
    if not (own := to_ask(pending)):
        cause = f"this needs approval by {escaped(awaited(pending))}.\n{describe(pending)}"
        remedy = "It goes on once they decide." if paused_run else "Ask an agent that has the tool."
    else:
        is_question = own[0].kind == "question"
        what, shown = ("an answer", worded(own[0])) if is_question else ("approval", describe(own))
        cause = f"this needs {what}, and the client cannot ask for it.\n{shown}"
        remedy = (
            "The user can decide on the server's page, or with `callwright resume`."
            if paused_run
            else "Use a client that supports elicitation, over stdio or on revision 2026-07-28."
        )
    paused = paused_run and f"Run {paused_run} is paused: do not send the task again. "
    return f"Not run: {cause}\n{paused}{remedy}"
