"""Keeps the keys that Callwright was given out of errors, the journal and the model's view."""

import json
from typing import Any

# Shorter values are placeholders such as "EMPTY"; masking them would damage ordinary text.
_SHORTEST_SECRET = 8

MASK = "[redacted]"

_secrets: tuple[str, ...] = ()


def register_secret(value: str | None) -> None:
    global _secrets
    if value and len(value) >= _SHORTEST_SECRET and value not in _secrets:
        # Inside JSON text, a quote or a backslash in it is spelled another way.
        _secrets = (*_secrets, *dict.fromkeys([json.dumps(value, ensure_ascii=False)[1:-1], value]))


def register_key(value: str | None) -> None:
    """For API keys, where servers that need none are given words such as "not-needed"."""
    if value and (len(value) >= 2 * _SHORTEST_SECRET or any(map(str.isdigit, value))):
        register_secret(value)


def redact(text: str) -> str:
    for secret in _secrets:
        text = text.replace(secret, MASK)
    return text


def redact_values(value: Any, *, names: bool = False) -> Any:
    """Redacts the strings in JSON data, and so cannot break its syntax."""
    if isinstance(value, dict):
        return {
            redact(key) if names else key: redact_values(member, names=names)
            for key, member in value.items()
        }
    if isinstance(value, list | tuple):
        return [redact_values(item, names=names) for item in value]
    return redact(value) if isinstance(value, str) else value
