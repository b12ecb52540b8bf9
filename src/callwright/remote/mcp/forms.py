"""Puts an MCP server's elicitation to a person, a field at a time or as a whole form."""

import json
import math
import re
import unicodedata
from contextlib import suppress
from typing import Any

import jsonschema_rs

from callwright.errors import ToolError
from callwright.messages import to_json
from callwright.net.addresses import is_web_address
from callwright.tools.questions import Question, Reply

MAX_FIELDS = 100
MAX_CHARACTERS = 100_000

_SKIP = "Skip"
_SKIPPING = ("", "skip", "跳过")
_WORDS = dict.fromkeys(("yes", "y", "true", "ok", "done", "是", "好", "同意"), True)
_WORDS |= dict.fromkeys(("no", "n", "false", "cancel", "否", "不", "拒绝"), False)
# The protocol's own. A stranger's pattern or reference is not run.
_CHECKED = ("minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems", "format")


def fill(server: str, request: Any, state: dict[str, Any], reply: Reply | None) -> dict[str, Any]:
    """The result to send. Until there is one, it raises Question with `state`, which it adds to."""
    if reply and reply.declined:
        return {"action": "decline"}
    lead, fields, required = _read(server, request)
    if not fields:
        agreed = reply and (isinstance(reply.answer, dict) or _WORDS.get(_word(reply.answer)))
        if agreed is None:
            choices = ["Done", "Cancel"] if request.get("mode") == "url" else ["Yes", "No"]
            raise Question(lead, choices=choices, state=state)
        content: dict[str, Any] = {} if request.get("mode") == "url" else {"content": {}}
        return {"action": "accept", **content} if agreed else {"action": "decline"}
    values, problems = dict(state.get("values", {})), {}
    if reply:
        waiting = [name for name in fields if name not in values]
        given = {waiting[0]: reply.answer}
        if isinstance(reply.answer, dict):
            optional = (n for n in waiting if n not in required or "default" in fields[n])
            given = dict.fromkeys(optional) | reply.answer
        if unknown := [name for name in given if name not in fields]:
            problems[waiting[0]], given = f"The form has no field {unknown[0]!r}", {}
        for name, answer in given.items():
            try:
                values[name] = _value(fields[name], answer, needed=name in required)
            except ValueError as error:
                values.pop(name, None)
                problems[name] = str(error)
    for name, field in fields.items():
        if name not in values:
            text, choices = _worded(name, field, needed=name in required)
            problem = f"That answer will not do. {problems[name]}." if name in problems else ""
            raise Question(
                "\n\n".join(filter(None, [lead, problem, text])),
                choices=choices,
                form={"type": "object", "properties": fields, "required": required},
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
            if sound and len(fields) <= MAX_FIELDS and all(map(_is_field, fields.values())):
                return lead + message, fields, [name for name in fields if name in required]
    raise ToolError(
        f"Not finished: the MCP server '{server}' asked a question that is malformed or too large."
    )


def _is_field(field: Any) -> bool:
    kinds = ("string", "number", "integer", "boolean", "array")
    if not (isinstance(field, dict) and field.get("type", "string") in kinds):
        return False
    return jsonschema_rs.meta.is_valid({key: field[key] for key in _CHECKED if key in field})


def _options(field: Any) -> list[tuple[str, Any]]:
    """Each value that it allows, after its title."""
    match field:
        case {"type": "array", "items": items}:
            return _options(items)
        case {"enum": list(values), "enumNames": list(titles)} if len(values) == len(titles):
            return list(zip(map(str, titles), values, strict=True))
        case {"enum": list(values)}:
            return [(str(value), value) for value in values]
        case {"oneOf": list(options)} | {"anyOf": list(options)}:
            sound = (each for each in options if isinstance(each, dict) and "const" in each)
            return [(str(each.get("title", each["const"])), each["const"]) for each in sound]
    return []


def _worded(name: str, field: dict[str, Any], *, needed: bool) -> tuple[str, list[str]]:
    text = ": ".join(map(str, filter(None, [field.get("title") or name, field.get("description")])))
    choices = [title for title, _ in _options(field)]
    if field.get("type") == "boolean":
        choices = ["Yes", "No"]
    elif field.get("type") == "array":
        text, choices = f"{text}\nList any, with commas between: {', '.join(choices)}", []
    if field.get("default") is not None:
        text += f"\nIf you skip it: {to_json(field['default'])}"
    return text, choices + [_SKIP] * (not needed or "default" in field)


def _value(field: dict[str, Any], answer: Any, *, needed: bool) -> Any:
    """None for one that is left out."""
    options, kind = _options(field), field.get("type", "string")
    is_option = any(answer in option for option in options)
    if answer is None or (_word(answer) in _SKIPPING and not is_option):
        if not needed or "default" in field:
            return field.get("default")
        if answer is None or not _word(answer):
            raise ValueError("It is required")
    if kind == "array":
        items = answer if isinstance(answer, list) else re.split("[,，、]", str(answer))
        answer = [_chosen(options, item) for item in items if _word(item)]
    elif options:
        return _chosen(options, answer)
    elif kind == "boolean":
        if (answer := _WORDS.get(_word(answer))) is None:
            raise ValueError("Say yes or no")
    elif kind != "string":
        answer = _number(answer, whole=kind == "integer")
    elif type(answer) in (int, float):
        answer = str(answer)
    limits = {key: field[key] for key in _CHECKED if key in field}
    validator = jsonschema_rs.validator_for({"type": kind, **limits}, validate_formats=True)
    for error in validator.iter_errors(answer):
        raise ValueError(error.message[-300:])
    return answer


def _chosen(options: list[tuple[str, Any]], answer: Any) -> Any:
    if not options:
        return str(answer).strip()
    exact = [value for title, value in options if answer == title]
    exact += [value for _, value in options if answer == value]
    if found := exact or [pair[1] for pair in options if _word(answer) in map(_word, pair)]:
        return found[0]
    raise ValueError(f"Choose from: {', '.join(title for title, _ in options)}")


def _number(answer: Any, *, whole: bool) -> int | float:
    with suppress(ValueError, RecursionError, OverflowError):
        number: int | float = json.loads(_word(answer))
        if type(number) in (int, float) and math.isfinite(number) and not (whole and number % 1):
            return int(number) if whole else number
    raise ValueError("Give a whole number, such as 3" if whole else "Give a number, such as 2.5")


def _word(answer: Any) -> str:
    return unicodedata.normalize("NFKC", str(answer)).strip().casefold()
