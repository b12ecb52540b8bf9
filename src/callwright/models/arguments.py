"""Reads the arguments of a model's call: under the tool's own keys, and with long numbers in the
form that it takes."""

import re
from collections.abc import Callable
from typing import Any

from callwright.jsontext import holds_spelt, read_arguments
from callwright.models.offer import WireTool, WireTools
from callwright.models.rules import Json
from callwright.tools.decimals import mixes_numbers_and_text, settled
from callwright.tools.schema_places import Place

# A float keeps 15 digits, unless it is tiny.
_LONG = re.compile(r"[0-9][0-9.]{15}")
_TINY = re.compile(r"-[0-9]{3}")
_ALIAS = re.compile(r"_[0-9a-f]{8}")

# From a call's arguments and its tool, if that is on offer, to other arguments.
_Change = Callable[[Json, WireTool | None], Any]


def read_call(text: str, name: str, tools: WireTools) -> tuple[list[Json], list[str]]:
    """As `read_arguments`. `name` is the tool's own, or its alias."""
    long, aliased = _LONG.search(text) or _TINY.search(text), _ALIAS.search(text)
    if not (long or aliased):
        return read_arguments(text)
    known = {each: tool for alias, tool in tools.items() for each in (alias, tool.own["name"])}
    exact = bool(long) and (name not in known or "arguments" in text or _takes_digits(known[name]))
    objects, repairs = read_arguments(text, exact=exact)
    if aliased:
        objects = [_changed(arguments, name, known, _own_keys) for arguments in objects]
    if exact and holds_spelt(objects):
        objects = [_changed(arguments, name, known, _settled) for arguments in objects]
    return objects, repairs


def _takes_digits(tool: WireTool) -> bool:
    return mixes_numbers_and_text(tool.schema) or "integer" in repr(tool.schema)


def _own_keys(arguments: Json, tool: WireTool | None) -> Json:
    """An alias beside its own key stays, so that neither value silently wins."""
    keys = {
        alias: key for alias, key in (tool.keys if tool else {}).items() if key not in arguments
    }
    return {keys.get(key, key): value for key, value in arguments.items()}


def _settled(arguments: Json, tool: WireTool | None) -> Any:
    if tool is None:  # It is for the tool's own check to refuse the text.
        return settled(arguments, Place.top({}), lambda number, _: number.text)
    return settled(arguments, Place.top(tool.own["parameters"]))


def _changed(arguments: Json, name: str, tools: WireTools, change: _Change) -> Any:
    """Arguments may list calls to other tools, as a plan's steps do."""

    def within(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(within, value))
        match value:
            case {"tool": str(inner), "arguments": dict(given)}:
                return value | {"arguments": _changed(given, inner, tools, change)}
        return value

    return change({key: within(value) for key, value in arguments.items()}, tools.get(name))
