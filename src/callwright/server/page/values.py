"""Values as the page gets them: as text, since JavaScript would round a long number."""

import json
from typing import Any

from callwright.written_code import CODE, code_in

_LINE_LENGTH = 70


def fields(arguments: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"name": name, "text": as_text(value), "json": not isinstance(value, str)}
        for name, value in arguments.items()
    ]


def fields_of_call(tool: str, arguments: dict[str, Any]) -> list[dict[str, Any]]:
    """Code is marked, to be drawn as such."""
    code = code_in(tool, arguments)
    marked = {"text": code, "code": True}
    return [f | marked if code and f["name"] == CODE else f for f in fields(arguments)]


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    line = json.dumps(value, ensure_ascii=False)
    return line if len(line) <= _LINE_LENGTH else json.dumps(value, ensure_ascii=False, indent=2)
