"""A tool's settings come from its constructor, else from the environment."""

import os
import re
from collections.abc import Iterable

from callwright.errors import ConfigError
from callwright.redaction import register_secret


def setting(given: str | None, variable: str, default: str = "") -> str:
    """An empty argument counts as given, so it switches the variable off."""
    if not isinstance(given, str | None):
        raise ConfigError(f"Give the setting for {variable} as text, not {type(given).__name__}.")
    return (os.environ.get(variable, "") if given is None else given).strip() or default


def secret(given: str | None, variable: str) -> str:
    value = setting(given, variable)
    register_secret(value)
    return value


def entries(value: str | Iterable[str]) -> list[str]:
    """A list, which an environment variable holds as one line."""
    text = value if isinstance(value, str) else ",".join(value)
    return re.findall(r"[^\s,;，；]+", text)
