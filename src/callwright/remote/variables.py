"""Environment variables in settings: `${NAME}`, `${env:NAME}` and `${NAME:-default}`."""

import os
import re

from callwright.net.credentials import register_settings

_VARIABLE = re.compile(r"\$\{(?:env:)?([\w:.-]+?)(?::-([^}]*))?\}")


def expand(text: str, *, strip: bool = False) -> str:
    """Keys among the values are masked from now on. `strip` drops white space around each."""

    def value_of(found: re.Match[str]) -> str:
        name, default = found.groups()
        given = os.environ.get(name, "")
        value = (given.strip() if strip else given) or default
        if value is None:
            raise ValueError(f"it uses {found[0]}, but no such environment variable is set.")
        register_settings([(name, value)])
        return value

    return _VARIABLE.sub(value_of, text)
