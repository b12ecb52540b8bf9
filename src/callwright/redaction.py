"""Keeps the keys that Callwright was given out of errors, the journal and the model's view."""

from typing import Any

# Shorter values are placeholders such as "EMPTY"; masking them would damage ordinary text.
_SHORTEST_SECRET = 8

_secrets: tuple[str, ...] = ()


def register_secret(value: str | None) -> None:
    global _secrets
    if value and len(value) >= _SHORTEST_SECRET and value not in _secrets:
        _secrets = (*_secrets, value)


def register_key(value: str | None) -> None:
    """For API keys, where servers that need none are given words such as "not-needed"."""
    if value and (len(value) >= 2 * _SHORTEST_SECRET or any(map(str.isdigit, value))):
        register_secret(value)


def redact(text: str) -> str:
    for secret in _secrets:
        text = text.replace(secret, "[redacted]")
    return text


def redact_values(value: Any) -> Any:
    """Redacts the strings in JSON data, and so cannot break its syntax."""
    if isinstance(value, dict):
        return {key: redact_values(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [redact_values(item) for item in value]
    return redact(value) if isinstance(value, str) else value
