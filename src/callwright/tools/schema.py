"""JSON Schemas for Python types, and the tidy form in which models are shown them."""

import types
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal, Union, get_args, get_origin
from urllib.parse import quote, unquote

from callwright.errors import ConfigError

Schema = dict[str, Any]

MAX_SCHEMA_DEPTH = 64
# Past this many nodes references stay references, since inlining can grow exponentially.
_MAX_INLINED_NODES = 5000

SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_ONE = ("items", "additionalProperties", "not", "contains", "propertyNames", "if", "then", "else")
UNIONS = ("anyOf", "oneOf", "allOf")
_MANY = (*UNIONS, "prefixItems", "items")
_NAMED = ("properties", "patternProperties")
_DEFINITIONS = ("$defs", "definitions")


def plain_schema(hint: Any) -> Schema | None:
    """The schema of a type whose values are JSON as they stand, or None for any other type.

    Most tools use only these, and so never pay for importing pydantic.
    """
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if hint is Any:
        return {}
    if isinstance(hint, type) and hint in SCALARS:
        return {"type": SCALARS[hint]}
    if origin is Literal:
        kinds = {SCALARS.get(type(choice)) for choice in arguments}
        one_kind = len(kinds) == 1 and None not in kinds
        return {"type": kinds.pop(), "enum": list(arguments)} if one_kind else None
    if origin is list:
        items = plain_schema(arguments[0] if arguments else Any)
        return None if items is None else {"type": "array", "items": items}
    if origin is dict and arguments in ((), (str, Any)):
        return {"type": "object"}
    if origin in (Union, types.UnionType):
        options = [plain_schema(argument) for argument in arguments]
        return None if None in options else {"anyOf": options}
    return None


def with_children(node: Schema, change: Callable[[Any], Any]) -> Schema:
    """A copy in which each schema directly within is changed, but for definitions."""
    copy = dict(node)
    for key, value in node.items():
        if key in _NAMED and isinstance(value, dict):
            copy[key] = {name: change(child) for name, child in value.items()}
        elif key in _MANY and isinstance(value, list):
            copy[key] = list(map(change, value))
        elif key in _ONE:
            copy[key] = change(value)
    return copy


def tidy(schema: Schema) -> Schema:
    """A copy without titles, with references inlined unless they are part of a cycle."""
    definitions = {
        f"#/{place}/{name}": definition
        for place in _DEFINITIONS
        for name, definition in (schema.get(place) or {}).items()
    }
    cyclic = {ref for ref in definitions if ref in _reachable(ref, definitions)}
    kept: list[str] = []
    nodes = 0

    def visit(node: Any, depth: int) -> Any:
        nonlocal nodes
        if not isinstance(node, dict):
            return node
        if depth > MAX_SCHEMA_DEPTH:
            raise ConfigError(f"The schema nests over {MAX_SCHEMA_DEPTH} levels. Flatten it.")
        nodes += 1
        ref = node.get("$ref")
        if isinstance(ref, str) and (owner := _definition_at(ref)) in definitions:
            whole = owner == unquote(ref) and isinstance(definitions[owner], dict)
            if whole and owner not in cyclic and nodes < _MAX_INLINED_NODES:
                siblings = {key: value for key, value in node.items() if key != "$ref"}
                return visit(definitions[owner] | siblings, depth)
            if owner not in kept:
                kept.append(owner)
        if isinstance(ref, str):  # It is a URI, though servers write keys into it as they are.
            node = node | {"$ref": quote(ref, safe="#%/:?@!$&'()*+,;=")}
        copy = {key: value for key, value in node.items() if key not in ("title", *_DEFINITIONS)}
        copy = with_children(copy, lambda child: visit(child, depth + 1))
        if isinstance(copy.get("discriminator"), dict):  # Its mapping names inlined definitions.
            del copy["discriminator"]
        return copy

    root = schema.get("$ref")
    result: Schema = visit(definitions.get(root, schema) if root else schema, 0)
    for ref in kept:  # Grows while we walk it.
        _, place, name = ref.split("/", 2)
        result.setdefault(place, {})[name] = visit(definitions[ref], 0)
    return result


def as_parameters(schema: Schema | None) -> Schema:
    """Providers want an object schema that spells out all three keys."""
    if not isinstance(schema or {}, dict) or (schema or {}).get("type", "object") != "object":
        raise ConfigError('A tool\'s parameters must be a JSON Schema of "type": "object".')
    result = tidy(schema or {})
    properties, required = result.get("properties") or {}, result.get("required") or []
    if isinstance(properties, dict):
        properties = properties | _in_branches(result, properties)
    return result | {"type": "object", "properties": properties, "required": required}


def _in_branches(schema: Schema, listed: Schema) -> Schema:
    """The parameters that only the root's branches name, for all that read `properties`."""
    forms: dict[str, list[Any]] = {}
    for branch in _branches(schema):
        members = branch.get("properties")
        for name, member in members.items() if isinstance(members, dict) else ():
            if name not in listed and member not in forms.setdefault(name, []):
                forms[name].append(member)
    return {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in forms.items()}


def _branches(schema: Schema) -> Iterator[Schema]:
    unions = [branch for key in UNIONS if type(schema.get(key)) is list for branch in schema[key]]
    for branch in (*unions, schema.get("then"), schema.get("else")):
        if isinstance(branch, dict):
            yield branch
            yield from _branches(branch)


def _definition_at(ref: str) -> str:
    """A reference may point inside a definition, which must then be kept."""
    return "/".join(unquote(ref).split("/")[:3])


def _reachable(start: str, definitions: dict[str, Any]) -> set[str]:
    found: set[str] = set()
    waiting = [definitions[start]]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting.extend(node)
        elif isinstance(node, dict):
            ref = node.get("$ref")
            ref = _definition_at(ref) if isinstance(ref, str) else ""
            if ref in definitions and ref not in found:
                found.add(ref)
                waiting.append(definitions[ref])
            waiting.extend(node.values())
    return found


def pointed_at(ref: str, root: Any) -> Any:
    with suppress(LookupError, TypeError, ValueError):
        start, *steps = unquote(ref).split("/")
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            root = root[int(key) if isinstance(root, list) else key]
        return root if start == "#" else None
    return None
