"""OpenAPI's three dialects of schema as plain JSON Schema, with no references and of bounded size.

Where a schema must give, it gets looser and never stricter: the API checks its own input.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from callwright.jsontext import BadJSON, as_written, read_value
from callwright.remote.openapi.document import Dangling, Document, Odd
from callwright.tools.schema import Schema
from callwright.tools.schema_places import kind_of, kinds_in

# A schema is cut at the first of these depths that leaves it within MAX_NODES.
_DEPTHS = (16, 8, 5, 3, 2, 1, 0)
MAX_NODES = 1000
_MAX_CHOICES = 1000
_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")


class _TooLarge(Exception):
    pass


class Schemas:
    def __init__(self, document: Document) -> None:
        self._document = document
        # By the node's id. Holding the node keeps that from being used again.
        self._done: dict[int, tuple[Any, Schema]] = {}
        self._room = 0

    def convert(self, node: Any) -> Schema:
        """Operations share what it returns, so it is not to be changed."""
        if isinstance(node, dict) and len(node) == 1:
            node = self._follow(node)
        if id(node) not in self._done:
            for depth in _DEPTHS:
                self._room = MAX_NODES
                with suppress(_TooLarge):
                    self._done[id(node)] = node, _writable(self._visit(node, depth, ()))
                    break
        return self._done[id(node)][1]

    def _follow(self, node: Any) -> Any:
        try:
            return self._document.follow(node)
        except Dangling:  # Generators name types, such as Java's maps, that they never define.
            return {}

    def _visit(self, given: Any, depth: int, above: tuple[int, ...]) -> Schema:
        self._room -= 1
        if self._room < 0:
            raise _TooLarge
        node = self._follow(given)
        if isinstance(node, bool | None):
            return {}
        if not isinstance(node, dict):
            raise Odd("one of its schemas is not an object")
        is_cycle, above = id(node) in above, (*above, id(node))
        if node is not given:
            node = node | {key: value for key, value in given.items() if key != "$ref"}
        made = _own_keywords(node)
        self._room -= len(made.get("enum", ())) // 10
        if is_cycle:
            made["description"] = "Has the same form as the value that it is within."
        if is_cycle or not depth:
            return made | ({"items": {}} if made.get("type") == "array" else {})

        def child(inner: Any) -> Schema:
            return _writable(self._visit(inner, depth - 1, above))

        if isinstance(members := node.get("properties"), dict):
            made["properties"] = {str(name): child(inner) for name, inner in members.items()}
        if isinstance(required := node.get("required"), list):
            made["required"] = [*dict.fromkeys(str(name) for name in required if _is_plain(name))]
        if isinstance(node.get("items"), dict) and "prefixItems" not in node:
            made["items"] = child(node["items"])
        elif made.get("type") == "array":
            made["items"] = {}
        if (others := node.get("additionalProperties")) is not None:
            is_open = others is True or "patternProperties" in node
            made["additionalProperties"] = is_open or (others is not False and child(others))
        # Real documents have `oneOf` with branches that overlap, which would refuse good values.
        if isinstance(options := node.get("oneOf") or node.get("anyOf"), list) and options:
            made["anyOf"] = list(map(child, options))
        for part in node["allOf"] if isinstance(node.get("allOf"), list) else ():
            made = _merged(self._visit(part, depth - 1, above), made)
        return _or_null(made) if node.get("nullable") or node.get("x-nullable") else made


def _own_keywords(node: Schema) -> Schema:
    given = node.get("type") or ("object" if "properties" in node else None)
    made: Schema = {}
    kinds = given if isinstance(given, list) else [given]
    if known := [kind for kind in _TYPES if kind in kinds]:
        made["type"] = known if len(known) > 1 else known[0]
    for key in ("description", "format", "pattern"):
        if isinstance(node.get(key), str) and node[key]:
            made[key] = node[key]
    if given == "file" or ("contentMediaType" in node and "contentEncoding" not in node):
        made |= {"type": "string", "format": "binary"}
    made |= {key: node[key] for key in _COUNTS if type(node.get(key)) is int and node[key] >= 0}
    made |= {
        key: _as_typed(bound, ())
        for key in _BOUNDS
        if _is_plain(bound := node.get(key)) and not isinstance(bound, str | bool | None)
    }
    for bound in ("minimum", "maximum"):
        if node.get(exclusive := f"exclusive{bound.title()}") is True and bound in made:
            made[exclusive] = made.pop(bound)
    choices = [node["const"]] if "const" in node else node.get("enum")
    choices = choices if isinstance(choices, list) and len(choices) <= _MAX_CHOICES else []
    if choices and all(map(_is_plain, choices)):
        choices = [_as_typed(choice, known) for choice in choices]
        # No value could meet one that is of another type, as when a list repeats its items'.
        if not known or kinds_in(made) & kinds_in({"enum": choices}):
            made["enum"] = choices
    if node.get("default") is not None and _is_plain(node["default"]):
        made["default"] = _as_typed(node["default"], known)
    return made | ({"readOnly": True} if node.get("readOnly") is True else {})


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | None) or (
        isinstance(value, float) and math.isfinite(value)
    )


def _as_typed(value: Any, types: Sequence[str]) -> Any:
    """YAML's authors leave the quotes off strings such as 1, and generators put them on numbers."""
    if {*types} - {"null"} == {"string"} and not isinstance(value, str | None):
        return as_written(value)
    if isinstance(value, str) and types and "string" not in types:
        with suppress(BadJSON):
            if kind_of(read := read_value(value)) in kinds_in({"type": types}) and _is_plain(read):
                return read
    return float(value) if isinstance(value, float) else value


def _merged(base: Schema, own: Schema) -> Schema:
    made = base | own
    if "properties" in base and "properties" in own:
        first, second = base["properties"], own["properties"]
        made["properties"] = first | {n: _merged(first.get(n, {}), m) for n, m in second.items()}
    if "required" in base and "required" in own:
        made["required"] = [*dict.fromkeys(base["required"] + own["required"])]
    return made


def _or_null(made: Schema) -> Schema:
    if "type" in made and "null" not in (kinds := made["type"]):
        made["type"] = [*kinds, "null"] if isinstance(kinds, list) else [kinds, "null"]
    for key, null in (("enum", None), ("anyOf", {"type": "null"})):
        if key in made and null not in made[key]:
            made[key] = [*made[key], null]
    return made


def removable(schema: Schema) -> Schema:
    """For a merge patch, where null removes a member. A list is replaced whole."""
    made = dict(schema)
    if "anyOf" in made:
        made["anyOf"] = list(map(removable, made["anyOf"]))
    if "properties" in made:
        made["properties"] = {n: _or_null(removable(m)) for n, m in made["properties"].items()}
    if isinstance(others := made.get("additionalProperties"), dict):
        made["additionalProperties"] = _or_null(removable(others))
    return made


def _writable(made: Schema) -> Schema:
    """Without the members that only the server sets."""
    members = made.get("properties", {})
    if theirs := {name for name, member in members.items() if "readOnly" in member}:
        made["properties"] = {name: members[name] for name in members if name not in theirs}
        made["required"] = [name for name in made.get("required", ()) if name not in theirs]
    return made
