"""Moonshot's flavour of JSON Schema, after its public validator, walle, and that one's manual."""

from collections.abc import Iterator
from typing import Any

from ..received import Json, Received
from ..refusal import Refused
from .tools import Path, nodes_of, schemas_of, types_of

_MAY_REPEAT = {"description", "title"}
_TYPES: dict[type, set[str]] = {
    str: {"string"},
    bool: {"boolean"},
    int: {"integer", "number"},
    float: {"number"},
    type(None): {"null"},
}


def flavoured(request: Received) -> None:
    for _, schema in schemas_of(request):
        for path, node in nodes_of(schema):
            for fault in _faults(node, path, schema):
                raise Refused(
                    "Invalid request: tools.function.parameters is not a valid moonshot flavored "
                    f"json schema, details: <At path '{'.'.join(path) or 'root'}': {fault}>"
                )


def _faults(node: Json, path: Path, root: Json) -> Iterator[str]:
    if "$ref" in node:
        yield from _reference_faults(node, root)
    elif "anyOf" in node:
        yield from _union_faults(node)
    elif "type" not in node and (node or path[-1:] not in ((), ("additionalProperties",))):
        yield "type is not defined"
    properties = node.get("properties") or {}
    for name, member in properties.items():
        if name == "$ref":
            yield "$ref must be a string"
        if not isinstance(member, dict):
            yield f"property schema for '{name}' must be an object"
    for name in node.get("required") or ():
        if name not in properties:
            yield f"required property '{name}' is not defined in properties"
    if not isinstance(node.get("items", {}), dict):
        yield "items must be an object"
    for choice in node.get("enum") or ():
        if _TYPES.get(type(choice), set()).isdisjoint(types_of(node)):
            yield f"enum value ({choice}) does not match any type in {types_of(node)}"


def _reference_faults(node: Json, root: Json) -> Iterator[str]:
    ref = node["$ref"]
    if "type" in node:
        yield (
            "when using $ref, type should be defined in the referenced schema instead of the "
            "parent schema"
        )
    if ref != "#" and not ref.startswith("#/$defs/"):
        yield "references must start with #/$defs/"
    target: Any = root
    for step in ref.split("/")[1:]:
        target = target.get(step) if isinstance(target, dict) else None
    if not isinstance(target, dict):
        yield f"invalid $ref path: {ref}"
    elif both := (node.keys() & target.keys()) - _MAY_REPEAT - {"$ref"}:
        yield f"conflicting keywords found after $ref expansion: {', '.join(sorted(both))}"


def _union_faults(node: Json) -> Iterator[str]:
    if "type" in node:
        yield "when using anyOf, type should be defined in anyOf items instead of the parent schema"
    for branch in node["anyOf"]:
        if not isinstance(branch, dict):
            yield "schema in anyOf must be an object"
        elif both := (node.keys() & branch.keys()) - _MAY_REPEAT - {"anyOf"}:
            yield f"conflicting keywords found in anyOf with parent: {', '.join(sorted(both))}"
