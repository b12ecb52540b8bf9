"""Reads the arguments of a model's call, with long numbers in the form that its tool takes."""

import re
from typing import Any

from callwright.jsontext import holds_spelt, read_arguments
from callwright.models.request import Json
from callwright.tools.decimals import mixes_numbers_and_text, settled
from callwright.tools.schema_places import Place

# A float keeps 15 digits, unless it is tiny.
_LONG = re.compile(r"[0-9][0-9.]{15}")
_TINY = re.compile(r"-[0-9]{3}")


def read_call(
    text: str, name: str, tools: dict[str, tuple[str, Json]]
) -> tuple[list[Json], list[str]]:
    """As `read_arguments`. `tools` has each wire name's real name and spec."""
    if not (_LONG.search(text) or _TINY.search(text)):
        return read_arguments(text)
    schemas = {
        known_as: spec["parameters"]
        for alias, (real, spec) in tools.items()
        for known_as in (alias, real)
    }
    exact = name not in schemas or "arguments" in text or _takes_digits(schemas[name])
    objects, repairs = read_arguments(text, exact=exact)
    if exact and holds_spelt(objects):
        objects = [_for_tool(arguments, name, schemas) for arguments in objects]
    return objects, repairs


def _takes_digits(parameters: Json) -> bool:
    return mixes_numbers_and_text(parameters) or "integer" in repr(parameters)


def _for_tool(arguments: Json, name: str, schemas: dict[str, Json]) -> Any:
    arguments = {key: _with_inner_calls(value, schemas) for key, value in arguments.items()}
    if name not in schemas:  # Not on offer, so it is for the tool's own check to refuse the text.
        return settled(arguments, Place.top({}), lambda number, _: number.text)
    return settled(arguments, Place.top(schemas[name]))


def _with_inner_calls(value: Any, schemas: dict[str, Json]) -> Any:
    """Arguments may list calls to other tools, as a plan's steps do."""
    if isinstance(value, list):
        return [_with_inner_calls(item, schemas) for item in value]
    match value:
        case {"tool": str(name), "arguments": dict(arguments)}:
            return value | {"arguments": _for_tool(arguments, name, schemas)}
    return value
