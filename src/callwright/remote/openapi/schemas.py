"""OpenAPI's three dialects of schema as plain JSON Schema, with no references and of bounded size.

Where a schema must give, it gets looser and never stricter: the API checks its own input.
"""

import math
from contextlib import suppress
from typing import Any

from callwright.messages import to_json
from callwright.remote.openapi.document import Document, Odd
from callwright.tools.schema import Schema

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
            node = self._document.follow(node)
        if id(node) not in self._done:
            for depth in _DEPTHS:
                self._room = MAX_NODES
                with suppress(_TooLarge):
                    self._done[id(node)] = node, _writable(self._visit(node, depth, ()))
                    break
        return self._done[id(node)][1]

    def _visit(self, given: Any, depth: int, above: tuple[int, ...]) -> Schema:
        self._room -= 1
        if self._room < 0:
            raise _TooLarge
        node = self._document.follow(given)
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
        k: node[k] for k in _BOUNDS if type(node.get(k)) in (int, float) and _is_plain(node[k])
    }
    for bound in ("minimum", "maximum"):
        if node.get(exclusive := f"exclusive{bound.title()}") is True and bound in made:
            made[exclusive] = made.pop(bound)
    choices = [node["const"]] if "const" in node else node.get("enum")
    choices = choices if isinstance(choices, list) and len(choices) <= _MAX_CHOICES else []
    if choices and all(map(_is_plain, choices)):
        made["enum"] = [_as_typed(choice, given) for choice in choices]
    if node.get("default") is not None and _is_plain(node["default"]):
        made["default"] = _as_typed(node["default"], given)
    return made | ({"readOnly": True} if node.get("readOnly") is True else {})


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | None) or (type(value) is float and math.isfinite(value))


def _as_typed(value: Any, kind: Any) -> Any:
    """YAML's authors leave the quotes off strings such as 1 and true."""
    return to_json(value) if kind == "string" and not isinstance(value, str | None) else value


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


def _writable(made: Schema) -> Schema:
    """Without the members that only the server sets."""
    members = made.get("properties", {})
    if theirs := {name for name, member in members.items() if "readOnly" in member}:
        made["properties"] = {name: members[name] for name in members if name not in theirs}
        made["required"] = [name for name in made.get("required", ()) if name not in theirs]
    return made
