"""Keeps the keys that Callwright was given out of errors, the journal and the model's view."""

# Shorter values are placeholders such as "EMPTY"; masking them would damage ordinary text.
_SHORTEST_SECRET = 8

_secrets: tuple[str, ...] = ()


def register_secret(value: str | None) -> None:
    global _secrets
    if value and len(value) >= _SHORTEST_SECRET and value not in _secrets:
        _secrets = (*_secrets, value)


def redact(text: str) -> str:
    for secret in _secrets:
        text = text.replace(secret, "[redacted]")
    return text
