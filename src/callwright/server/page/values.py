"""Values as the page gets them: as text, since JavaScript would round a long number."""

import json
from typing import Any

_LINE_LENGTH = 70


def fields(arguments: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"name": name, "text": as_text(value), "json": not isinstance(value, str)}
        for name, value in arguments.items()
    ]


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    line = json.dumps(value, ensure_ascii=False)
    return line if len(line) <= _LINE_LENGTH else json.dumps(value, ensure_ascii=False, indent=2)
