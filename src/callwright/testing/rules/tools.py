"""Rules for tools' names and schemas."""

import re
from collections.abc import Iterator
from typing import Any

from ..received import Json, Received, dumps
from ..refusal import require

Path = tuple[str, ...]
_PROPERTY_KEY = "^[a-zA-Z0-9_.-]{1,64}$"
_UNIONS = ("oneOf", "allOf", "anyOf")


def schemas_of(request: Received) -> Iterator[tuple[str, Json]]:
    """Each tool's name and schema. A schema that is no object is the protocol's to refuse."""
    for tool in request.body.get("tools") or ():
        spec = tool.get("function", tool)
        schema = spec.get("parameters") or spec.get("input_schema")
        yield spec["name"], schema if isinstance(schema, dict) else {}


def nodes_of(schema: Any, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """The schema and all those within it that describe a value."""
    if not isinstance(schema, dict):
        return
    yield path, schema
    for key in ("properties", "$defs", "definitions"):
        for name, child in (schema.get(key) or {}).items():
            yield from nodes_of(child, (*path, key, name))
    for key in (*_UNIONS, "prefixItems"):
        for index, child in enumerate(schema.get(key) or ()):
            yield from nodes_of(child, (*path, key, str(index)))
    for key in ("items", "additionalProperties"):
        yield from nodes_of(schema.get(key), (*path, key))


def types_of(node: Json) -> list[str]:
    given = node.get("type", [])
    return [given] if isinstance(given, str) else list(given)


def claude_schemas(request: Received) -> None:
    for i, (_, schema) in enumerate(schemas_of(request)):
        where = f"tools.{i}.custom.input_schema"
        require(
            schema.keys().isdisjoint(_UNIONS),
            f"{where}: input_schema does not support oneOf, allOf, or anyOf at the top level",
        )
        require(
            all(re.fullmatch(_PROPERTY_KEY, key) for key in schema.get("properties") or ()),
            f"{where}.properties: Property keys should match pattern '{_PROPERTY_KEY}'",
        )


def openai_roots(request: Received) -> None:
    for name, schema in schemas_of(request):
        require(
            schema.keys().isdisjoint((*_UNIONS, "enum", "not")),
            f"Invalid schema for function '{name}': schema must have type 'object' and not have "
            "'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.",
            "invalid_function_parameters",
        )


def openai_arrays(request: Received) -> None:
    for name, schema in schemas_of(request):
        for path, node in nodes_of(schema):
            require(
                "array" not in types_of(node) or "items" in node,
                f"Invalid schema for function '{name}': In context={path}, "
                "array schema missing items.",
                "invalid_function_parameters",
            )


def gemini_enums(request: Received) -> None:
    for i, (_, schema) in enumerate(schemas_of(request)):
        for path, node in nodes_of(schema):
            where = ".".join((f"tools[0].function_declarations[{i}].parameters", *path))
            for at, choice in enumerate(node.get("enum") or ()):
                words = f"Invalid value at '{where}.enum[{at}]' (TYPE_STRING), {dumps(choice)}"
                require(isinstance(choice, str), words)


def moonshot_names(request: Received) -> None:
    require(
        all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) for name in request.tools),
        "Invalid request: function name is invalid, must start with a letter and can contain "
        "letters, numbers, underscores, and dashes",
    )


def dashscope_names(request: Received) -> None:
    require("search" not in request.tools, "Tool names cannot be [search].")
