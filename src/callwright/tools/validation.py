"""Checks arguments against the schema that the model was shown.

Valid arguments pass untouched. Only a value of a type that its schema rules out is converted,
and only where it can mean one thing.
"""

import json
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any

from callwright.errors import ConfigError, ToolError
from callwright.jsontext import BadJSON, holds_spelt, read_value
from callwright.messages import to_json
from callwright.tools.decimals import settled
from callwright.tools.schema import Schema
from callwright.tools.schema_places import Place, is_open, kind_of, member_in

_MAX_PROBLEMS = 5
# Marks the schema of a value in which a null is never taken for a member that was left out.
NULL_MATTERS = {"$comment": "Leave out what is to stay as it is."}


class InvalidArguments(ToolError):
    pass


class Validator:
    def __init__(self, schema: Schema, *, closed: bool) -> None:
        """`closed` refuses arguments that the schema does not name."""
        import jsonschema_rs

        self._schema = schema
        self._top = Place.of(schema, schema)
        self._closed = closed
        try:
            self._compiled = jsonschema_rs.validator_for(
                dict(schema), validate_formats=False, offline=True
            )
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            problem = str(error).partition("\n")[0]
            raise ConfigError(f"its parameters are not a usable JSON Schema: {problem}") from None

    def check(self, arguments: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        """The arguments to run with and the repairs made, or a ToolError for the model."""
        names = self._schema["properties"]
        if self._closed and (unknown := [name for name in arguments if name not in names]):
            raise invalid(
                f"there is no parameter {name[:80]!r}; "
                + (suggest(name, names) if names else "this tool takes none")
                for name in unknown[:_MAX_PROBLEMS]
            )
        repairs: list[str] = []
        try:
            if self._compiled.is_valid(arguments):
                return arguments, repairs
        except ValueError:  # It takes no subclass of str, which a person's long number is.
            arguments = json.loads(to_json(arguments))
        arguments = _convert(arguments, self._top, "", repairs)
        if self._compiled.is_valid(arguments):
            return arguments, repairs
        raise invalid(map(_describe, self.errors(arguments)))

    def errors(self, arguments: dict[str, Any]) -> Iterator[Any]:
        """The validator's own, with nothing repaired."""
        return self._compiled.iter_errors(arguments)

    def whole_numbers(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """JSON Schema counts 3.0 as an integer, but `range` does not."""
        converted: dict[str, Any] = _convert(arguments, self._top, "", [])
        return converted


def _convert(value: Any, place: Place, path: str, repairs: list[str], nulls: bool = False) -> Any:
    allowed = place.kinds
    if kind_of(value) not in allowed:
        for candidate in _readings(value, place):
            if kind_of(candidate) in allowed:
                repairs.append(f"read {path} as {kind_of(candidate)}, not {kind_of(value)}")
                value = candidate
                break
    if not isinstance(value, list | dict) or len(fitting := place.taking(kind_of(value))) != 1:
        return value
    (option,) = fitting
    if isinstance(value, list):
        if "prefixItems" in option:
            return value
        items = Place.of(option.get("items"), place.root)
        return [_convert(v, items, f"{path}[{i}]", repairs, nulls) for i, v in enumerate(value)]
    result, required = {}, option.get("required", ())
    for name, member in value.items():
        within = Place.of(own := member_in(option, name), place.root)
        where = f"{path}.{name}" if path else name
        if member is None and not nulls and name not in required and "null" not in within.kinds:
            repairs.append(f"left out {where}, which was null")
        else:
            kept = nulls or (isinstance(own, dict) and NULL_MATTERS.items() <= own.items())
            result[name] = _convert(member, within, where, repairs, kept)
    return result


def _describe(error: Any) -> str:
    path = ".".join(map(str, error.instance_path))
    message: str = error.message
    if error.kind.name in ("anyOf", "oneOfNotValid"):
        reasons = dict.fromkeys(branch[0].message for branch in error.kind.context if branch)
        message = ", and ".join(map(shorten, reasons))
    return f"{path}: {shorten(message, 400)}" if path else shorten(message)


def stray_keys(value: Any, place: Place, path: str = "") -> Iterator[str]:
    """A problem for each key, at any depth, that no object in its place has."""
    if isinstance(value, list):
        for at, item in enumerate(value):
            if isinstance(item, dict | list):
                yield from stray_keys(item, place.item(at), f"{path}.{at}")
    elif isinstance(value, dict) and "$result" not in value:
        options = place.taking("object")
        known = {name: None for option in options for name in option.get("properties", ())}
        closed = path and options and not any(map(is_open, options))
        for name, member in value.items():
            if closed and name not in known:
                yield f"{path[1:]} has no key {name[:80]!r}; {suggest(name, known)}"
            elif isinstance(member, dict | list):
                yield from stray_keys(member, place.member(name), f"{path}.{name}")


def problems_in(error: ToolError) -> str:
    """What `invalid` was given, without its advice to the model."""
    return str(error).removeprefix("Invalid arguments: ").rpartition(". Nothing")[0]


def invalid(problems: Iterable[str]) -> ToolError:
    listed = "; ".join(islice(problems, _MAX_PROBLEMS))
    return InvalidArguments(f"Invalid arguments: {listed}. Nothing was run; correct the call.")


def suggest(name: str, names: Iterable[str]) -> str:
    return f"the nearest are {nearest_names(name, names)}"


def nearest_names(name: str, names: Iterable[str]) -> str:
    return ", ".join(get_close_matches(name[:80], list(names), n=8, cutoff=0))


def shorten(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[-limit // 2 :]}"


def _readings(value: Any, place: Place) -> Iterable[Any]:
    """What else a value of the wrong type could stand for."""
    if isinstance(value, str):
        try:
            decoded = read_value(value.strip().lower() if len(value) < 6 else value, exact=True)
        except BadJSON:
            return
        if holds_spelt(decoded):
            decoded = settled(decoded, place)
        # A long fraction in quotes may be exact on purpose.
        if not (isinstance(decoded, float) and len(re.sub(r"\D", "", value)) > 17):
            yield decoded
            if isinstance(decoded, float):
                yield from _readings(decoded, place)
    elif type(value) is float and value.is_integer():
        yield int(value)
    elif type(value) is int:
        # Not floats: 1.10 would come back as "1.1".
        yield to_json(value)
