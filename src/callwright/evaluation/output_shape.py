"""Refuses an expected `output` that an agent's type could never give."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from callwright.errors import ConfigError
from callwright.evaluation.output_fields import Path, dotted
from callwright.run.output import Output
from callwright.run.setup import Setup

Schema = dict[str, Any]


def check_shape(wanted: Any, setup: Setup, about: str) -> None:
    """One agent gives the whole answer, so one type in the team must have all the fields."""
    outputs = {name: each.output for name, each in setup.team.items() if each.output}
    if not outputs:
        raise ConfigError(
            f"{about} has no typed answer. Score an Agent(output=...) with --agent, or expect an "
            '"answer" instead.'
        )
    problems = {name: _problem(wanted, output) for name, output in outputs.items()}
    if all(problems.values()):
        named = len(setup.team) > 1
        listed = (f"for {name}, {text}" if named else text for name, text in problems.items())
        raise ConfigError(
            f"{about} cannot give it: {'; '.join(listed)}. Correct the case, or the output= type."
        )


def _problem(wanted: Any, output: Output) -> str:
    root = output.tool.parameters
    schema = root["properties"]["value"] if output.wrapped else root
    return next(_problems(wanted, [schema], (), root), "")


def _problems(wanted: Any, schemas: list[Any], path: Path, root: Schema) -> Iterator[str]:
    options = [option for schema in schemas for option in _options(schema, root)]
    kinds = {option.get("type") for option in options} - {"null"}
    if wanted is None or None in kinds:  # Without a type, it may hold anything.
        return
    if isinstance(wanted, dict) and wanted.keys() & {"$any", "$contains"}:
        for choice in wanted.get("$any", ()):
            yield from _problems(choice, options, path, root)
    elif isinstance(wanted, dict) and wanted:
        for key, member in wanted.items():
            yield from _field_problems(key, member, options, path, root)
    elif isinstance(wanted, dict):
        if not any(each.get("type") == "object" and not each.get("required") for each in options):
            yield f"{dotted(path)} is never an empty object"
    elif isinstance(wanted, list):
        if "array" not in kinds:
            yield f"{dotted(path)} is not a list"
        for place, item in enumerate(wanted):
            yield from _field_problems(str(place), item, options, path, root)
    elif kinds <= {"object", "array"}:
        yield f"{dotted(path)} is {'a list' if 'array' in kinds else 'an object'}, not one value"


def _field_problems(
    key: str, wanted: Any, options: list[Schema], path: Path, root: Schema
) -> Iterator[str]:
    head, dot, rest = key.partition(".")
    if inner := _members(options, key):
        yield from _problems(wanted, inner, (*path, key), root)
    elif dot and (inner := _members(options, head)):
        yield from _problems({rest: wanted}, inner, (*path, head), root)
    else:
        names = dict.fromkeys(name for option in options for name in option.get("properties", ()))
        has = f" ({dotted(path)} has: {', '.join(names)})" if names else ""
        yield f"there is no field {dotted((*path, key))}{has}"


def _members(options: list[Schema], key: str) -> list[Any]:
    found: list[Any] = []
    for option in options:
        if option.get("type") == "array" and key.isdecimal():
            fixed = option.get("prefixItems")
            found += fixed[int(key) : int(key) + 1] if fixed else [option.get("items", {})]
        elif key in option.get("properties", ()):
            found.append(option["properties"][key])
        elif option.get("type") == "object":
            free = option.get("additionalProperties", "properties" not in option)
            found += [free] * (free is not False)
    return found


def _options(schema: Any, root: Schema) -> Iterator[Schema]:
    """The members of a union, with references followed."""
    if not isinstance(schema, dict):
        yield {}
    elif "$ref" in schema:
        yield from _options(root["$defs"].get(unquote(schema["$ref"]).rpartition("/")[2]), root)
    elif members := schema.get("anyOf") or schema.get("oneOf"):
        for member in members:
            yield from _options(member, root)
    elif isinstance(schema.get("type"), list):
        yield from (schema | {"type": kind} for kind in schema["type"])
    else:
        yield schema
