"""What a config says about a server's tools. A restriction is obeyed or refused, never skipped.

Each MCP host spells these keys its own way, so they are known by their words.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

_ONLY = r"included?|allow(ed|list)?|enabled?|white ?list(ed)?|permit(ted)?|only"
_NOT = (
    r"excluded?|disallow(ed)?|disabled?|deny(list)?|denied|block(ed|list)?|black ?list(ed)?"
    r"|forbid(den)?|hidden|hide|ignored?"
)
_LIST = r"(tools? )?({})( tools?)?( names| list)?"
_APPROVED = r"auto approved?( tools)?|always allow(ed)?( tools)?"
_GROUP = r"tools?( filters?| config(uration)?)?"
_ON, _OFF = r"(is )?(enabled?|active)", r"(is )?disabled?"
_RESTRICTS = (
    rf".*\b({_ONLY}|{_NOT}|(\w*tools?)(sets?)?|filters?|permissions?|approvals?|confirm\w*"
    r"|read ?only|restrict\w*)\b.*"
)
_HARMLESS = r".*\b(timeout|prefix|count|certs?|ssl|tls|insecure)\b.*"
_BESIDE_SERVERS = (
    rf"(?=.*\b(tools?|servers?|mcps?)\b).*\b({_ONLY}|{_NOT})\b.*|{_ONLY}|{_NOT}|{_GROUP}"
)
_ADVICE = (
    'Remove it. In a server\'s entry, name tools under "includeTools" or "excludeTools", or set '
    '"disabled": true. To have calls wait for a person, use MCP(config, approval=...).'
)


@dataclass(frozen=True, slots=True)
class Rules:
    # A tool must be on each of these lists. Names may hold * and ?.
    only: tuple[tuple[str, ...], ...] = ()
    excluded: tuple[str, ...] = ()
    # Destructive tools that the config's author approved in advance.
    approved: tuple[str, ...] = ()

    def offers(self, tool: str) -> bool:
        return not _among(tool, self.excluded) and all(_among(tool, each) for each in self.only)

    def misses(self, tools: Sequence[str]) -> str | None:
        """A name that fails to restrict as it was meant to, since the server has no such tool."""
        for names in (*((name,) for name in self.excluded), *self.only):
            if names and not any(_among(tool, names) for tool in tools):
                return names[0]
        return None


def is_switched_off(entry: Mapping[str, Any]) -> bool:
    for key, value in entry.items():
        on = _says(_ON, key)
        if (on or _says(_OFF, key)) and not isinstance(value, list | tuple):
            if not isinstance(value, bool):
                raise ValueError(f'"{key}" must be true or false, without quotes.')
            if value != on:
                return True
    return False


def read_rules(entry: Mapping[str, Any], expand: Callable[[Any, str], str]) -> Rules:
    only: list[tuple[str, ...]] = []
    excluded: list[str] = []
    approved: list[str] = []

    def names(key: str, value: Any) -> tuple[str, ...]:
        if not isinstance(value, list | tuple):
            raise ValueError(f'"{key}" must be a list of tools\' names, like ["one", "two"].')
        return tuple(expand(name, key) for name in value)

    def read(key: str, value: Any, *, grouped: bool) -> None:
        if value is None or (_says(_ON, key) and value is True):
            return
        if _says(_APPROVED, key):
            approved.extend(names(key, value) if isinstance(value, list | tuple) else ())
        elif _says(_GROUP, key) and isinstance(value, Mapping) and not grouped:
            for inner, member in value.items():
                read(inner, member, grouped=True)
        elif _says(_LIST.format(_NOT), key):
            excluded.extend(names(key, value or ()))
        elif _says(f"{_LIST.format(_ONLY)}|{_GROUP}", key):
            only.append(names(key, value))
        elif grouped or (value and _says(_RESTRICTS, key) and not _says(_HARMLESS, key)):
            raise ValueError(f'"{key}" looks like a restriction that cannot be obeyed. {_ADVICE}')

    for key, value in entry.items():
        read(key, value, grouped=False)
    return Rules(tuple(only), tuple(excluded), tuple(approved))


def check_beside_servers(settings: Mapping[str, Any]) -> None:
    """A host's settings file may restrict its servers from outside their entries."""
    for key, value in settings.items():
        if key == "permissions" and isinstance(value, Mapping):
            restricts = "mcp" in str([value.get("deny"), value.get("ask")]).lower()
        else:
            restricts = bool(value) and value is not True and _says(_BESIDE_SERVERS, key)
        if restricts:
            raise ValueError(f'"{key}" is a restriction that cannot be obeyed there. {_ADVICE}')


def _says(pattern: str, key: object) -> bool:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(key))
    return re.fullmatch(pattern, " ".join(words).lower()) is not None


def _among(tool: str, names: Sequence[str]) -> bool:
    return any(tool == name or fnmatchcase(tool, name) for name in names)
