"""Puts an MCP server's elicitation to a person, a field at a time or as a whole form."""

import re
from typing import Any

from callwright.errors import ToolError
from callwright.messages import to_json
from callwright.net.addresses import is_web_address
from callwright.remote.mcp.fields import agrees, is_field, value_of, worded
from callwright.tools.questions import Question, Reply

MAX_FIELDS = 100
MAX_CHARACTERS = 100_000


def fill(server: str, request: Any, state: dict[str, Any], reply: Reply | None) -> dict[str, Any]:
    """The result to send. Until there is one, it raises Question with `state`, which it adds to."""
    if reply and reply.declined:
        return {"action": "decline"}
    lead, fields, required = _read(server, request)
    if not fields:
        agreed = reply and (isinstance(reply.answer, dict) or agrees(reply.answer))
        if agreed is None:
            choices = ["Done", "Cancel"] if request.get("mode") == "url" else ["Yes", "No"]
            raise Question(lead, choices=choices, state=state)
        content: dict[str, Any] = {} if request.get("mode") == "url" else {"content": {}}
        return {"action": "accept", **content} if agreed else {"action": "decline"}
    values, problems = dict(state.get("values", {})), {}
    if reply:
        waiting = [name for name in fields if name not in values]
        given = {waiting[0]: reply.answer}
        if whole := isinstance(reply.answer, dict):
            optional = (n for n in waiting if n not in required or "default" in fields[n])
            given = dict.fromkeys(optional) | reply.answer
        if unknown := [name for name in given if name not in fields]:
            problems[waiting[0]], given = f"The form has no field {unknown[0]!r}", {}
        for name, answer in given.items():
            try:
                values[name] = value_of(
                    fields[name], answer, needed=name in required, typed=not whole
                )
            except ValueError as error:
                values.pop(name, None)
                problems[name] = str(error)
    for name, field in fields.items():
        if name not in values:
            text, choices = worded(name, field, needed=name in required)
            if name in problems:
                title = field.get("title") or name
                lead += f"\n\nThat answer will not do for {title}. {problems[name]}."
            form = {"type": "object", "properties": fields, "required": required}
            raise Question(
                f"{lead}\n\n{text}",
                choices=choices,
                form=form | {"description": lead},
                state=state | {"values": values},
            )
    return {"action": "accept", "content": {n: v for n, v in values.items() if v is not None}}


def _read(server: str, request: Any) -> tuple[str, dict[str, Any], list[str]]:
    lead = f"The MCP server '{server}' asks: "
    match request if len(to_json(request)) <= MAX_CHARACTERS else None:
        case {"mode": "url", "message": str(message), "url": str(url)}:
            if is_web_address(url) and re.fullmatch("[!-~]+", url):
                return f"{lead}{message}\n\nIf you trust this address, open it:\n{url}", {}, []
        case {"message": str(message), "requestedSchema": dict(schema)}:
            fields, required = schema.get("properties") or {}, schema.get("required") or []
            sound = isinstance(fields, dict) and isinstance(required, list)
            if sound and len(fields) <= MAX_FIELDS and all(map(is_field, fields.values())):
                return lead + message, fields, [name for name in fields if name in required]
    raise ToolError(
        f"Not finished: the MCP server '{server}' asked a question that is malformed or too large."
    )
