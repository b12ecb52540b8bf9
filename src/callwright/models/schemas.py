"""Translates a tool's schema into what a provider takes.

A translation may allow more than the tool does, since arguments are checked against the tool's own
schema. What it leaves out is said in words, for the model.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from callwright.messages import to_json
from callwright.models.aliases import wire_key
from callwright.models.rules import SchemaRule, ToolRules
from callwright.tools.schema import UNIONS, Schema, tidy, with_children
from callwright.tools.schema_places import choices_in, kind_of, kinds_in, options_in

# Most services refuse these at the root, and the rest ignore them or all that is beside them.
_NOT_AT_ROOT = (*UNIONS, "not", "enum", "const", "if", "then", "else", "$ref")
_CONDITIONS = ("not", "if", "then", "else")
_NOTES = ("description", "default", "examples")
_LEAVES = [{"type": kind} for kind in ("string", "number", "boolean", "object", "null")]
# A list can hold lists, so any value takes a definition to describe.
_ANY_NAME = "any"
_ANY = [*_LEAVES, {"type": "array", "items": {"$ref": f"#/$defs/{_ANY_NAME}"}}]
_IMPLIED = {
    "object": {"properties", "required", "additionalProperties"},
    "array": {"items", "prefixItems", "minItems", "maxItems"},
    "string": {"pattern", "format", "minLength", "maxLength"},
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"},
}
# Copying a union's siblings into its branches can multiply them at each level.
_MAX_NODES = 20_000
_PLAIN_DEPTH = 4
_MAX_NOTE = 2000


class _TooLarge(Exception):
    pass


def translate(schema: Schema, rules: ToolRules, *, plain: bool) -> tuple[Schema, str]:
    """The schema to send, and a sentence for the tool's description if that needs one."""
    rest = {key: _outline(schema[key]) for key in _NOT_AT_ROOT if key in schema}
    note = f"The arguments must also fit: {to_json(rest)[:_MAX_NOTE]}" if rest else ""
    renames = any(wire_key(key, rules) != key for key in schema.get("properties", ()))
    if plain or rest or renames or "local refs" in rules.schema:
        schema = _with_local_refs(schema)  # What a reference points at may move or go.
    schema = {key: value for key, value in schema.items() if key not in rest}
    schema = _renamed(schema, rules) if renames else schema
    with suppress(_TooLarge):
        if not plain:
            return _rewritten(schema, rules), note
    return _plain(schema, schema, 0), note


def _outline(node: Any) -> Any:
    """The root lists its branches' properties too, so only those that tell them apart stay."""
    if isinstance(node, list):
        return list(map(_outline, node))
    if not (isinstance(node, dict) and isinstance(members := node.get("properties"), dict)):
        return node
    telling = {
        key: each if isinstance(each, dict) and choices_in(each) else {}
        for key, each in members.items()
    }
    return node | {"properties": telling}


def _noted(node: Schema, note: str) -> Schema:
    return node | {"description": f"{node.get('description', '')} {note}".strip()}


def _without(node: Schema, *keys: str) -> Schema:
    return {key: value for key, value in node.items() if key not in keys}


def _renamed(schema: Schema, rules: ToolRules) -> Schema:
    properties = {}
    for key, member in schema["properties"].items():
        if (alias := wire_key(key, rules)) != key:
            member = member if isinstance(member, dict) else {}
            member = member | {"description": f"{key}: {member.get('description', '')}".strip(": ")}
        properties[alias] = member
    listed = schema["properties"]
    required = [
        wire_key(key, rules) if key in listed else key for key in schema.get("required", ())
    ]
    return schema | {"properties": properties, "required": required}


def _with_local_refs(schema: Schema) -> Schema:
    """References are inlined, and those in a cycle all point into `$defs`."""
    names: dict[str, str] = {}
    waiting: list[tuple[str, Any]] = []

    def visit(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        node = with_children(_without(node, "$defs", "definitions"), visit)
        if not isinstance(ref := node.pop("$ref", None), str):
            return node
        if not isinstance(target := _pointed_at(ref, schema), dict):
            return node | {"not": {}} if target is False else node
        if ref not in names:
            names[ref] = f"ref{len(names)}"
            waiting.append((names[ref], target))
        return node | {"$ref": f"#/$defs/{names[ref]}"}

    result, definitions = visit(_without(schema, "$ref")), {}
    for name, target in waiting:  # Grows while we walk it.
        definitions[name] = visit(target)
    return tidy(result | {"$defs": definitions}) if definitions else result


def _pointed_at(ref: str, root: Any) -> Any:
    with suppress(LookupError, TypeError, ValueError):
        start, *steps = unquote(ref).split("/")
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            root = root[int(key) if isinstance(root, list) else key]
        return root if start == "#" else None
    return None


def _rewritten(schema: Schema, rules: ToolRules) -> Schema:
    steps = [step for rule, step in _STEPS if rule in rules.schema]
    nodes, takes_any = 0, False

    def visit(node: Any) -> Any:
        nonlocal nodes, takes_any
        if (nodes := nodes + 1) > _MAX_NODES:
            raise _TooLarge
        if not isinstance(node, dict):
            return node
        for step in steps:
            node = step(node)
        takes_any |= node.get("anyOf") is _ANY
        return _no_narrower(node, with_children(node, visit))

    result: Schema = visit(schema) if steps else schema
    if steps and "$defs" in result:
        result["$defs"] = {name: visit(each) for name, each in result["$defs"].items()}
    if takes_any:
        result["$defs"] = result.get("$defs", {}) | {_ANY_NAME: {"anyOf": _ANY}}
    return result


def _no_narrower(before: Schema, node: Schema) -> Schema:
    """A part that now allows more, or refers to one that may, makes these keywords allow less."""

    def may_differ(key: str) -> bool:
        return key in node and (node[key] != before[key] or '"$ref"' in to_json(node[key]))

    if may_differ("oneOf"):
        node = {"anyOf": node["oneOf"]} | _without(node, "oneOf")
    if may_differ("not") or may_differ("if"):
        return _conditions_in_words(node | {k: before[k] for k in _CONDITIONS if k in before})
    return node


def _conditions_in_words(node: Schema) -> Schema:
    conditions = {key: node[key] for key in _CONDITIONS if key in node}
    note = f"It must also fit: {to_json(conditions)}"
    return _noted(_without(node, *conditions), note) if conditions else node


def _merged(first: Schema, second: Any) -> Schema:
    if not isinstance(second, dict):
        return first
    both = first | second
    if "properties" in first and "properties" in second:
        both["properties"] = first["properties"] | second["properties"]
    if "required" in first and "required" in second:
        both["required"] = list(dict.fromkeys([*first["required"], *second["required"]]))
    return both


def _bare_ref(node: Schema) -> Schema:
    if "$ref" not in node or len(node) == 1:
        return node
    notes = {key: node[key] for key in _NOTES if key in node}
    return {"anyOf": [{"$ref": node["$ref"]}], **notes}


def _flattened(node: Schema) -> Schema:
    while "allOf" in node:
        parts, node = node["allOf"], _without(node, "allOf")
        for part in parts:
            node = _merged(node, part)
    return node


def _typed(node: Schema) -> Schema:
    """Each node has a type or is a union, and never both."""
    if "$ref" in (node := _flattened(node)):
        return _bare_ref(node)
    node = _conditions_in_words(node)
    if branches := node.get("anyOf") or node.get("oneOf"):
        shared = _without(node, *UNIONS, *_NOTES)
        notes = {key: node[key] for key in _NOTES if key in node}
        whole = (_flattened(_merged(shared, branch)) for branch in branches)
        repeated = notes.keys() - {"description"}
        return {"anyOf": [_without(branch, *repeated) for branch in whole], **notes}
    node = _with_fitting_choices(_with_sound_members(node))
    if node.get("additionalProperties") == {}:
        node = node | {"additionalProperties": True}
    if "type" in node:
        return node
    if len(kinds := _implied_kinds(node)) == 1:
        return {"type": kinds[0], **node}
    if choices := choices_in(node):
        by_kind = [{"type": k, "enum": [c for c in choices if kind_of(c) == k]} for k in kinds]
        return {"anyOf": by_kind, **_without(node, "enum")}
    return {"anyOf": _ANY, **{key: node[key] for key in _NOTES if key in node}}


def _with_sound_members(node: Schema) -> Schema:
    """Each property has a schema, none is named like a reference, and the required are listed."""
    members: Schema = {k: {} if v is True else v for k, v in node.get("properties", {}).items()}
    if "$ref" in members:
        note = f'It may have the key "$ref": {to_json(members.pop("$ref"))}'
        node = _noted(_without(node, "additionalProperties"), note)
    if "properties" in node:
        node = node | {"properties": {k: v for k, v in members.items() if v is not False}}
    required, listed = node.get("required", ()), node.get("properties", ())
    if unlisted := [key for key in required if key not in listed]:
        node = node | {"required": [key for key in required if key in listed]}
        node = _noted(node, f"It must also have: {to_json(unlisted)}")
    return node


def _with_fitting_choices(node: Schema) -> Schema:
    """An enum holds only scalars of the node's own type."""
    if "enum" not in node:
        return node
    choices = [choice for choice in node["enum"] if kind_of(choice) in kinds_in(node)]
    if choices and not any(isinstance(choice, list | dict) for choice in choices):
        return node | {"enum": choices}
    return _noted(_without(node, "enum"), f"One of {to_json(node['enum'])}.")


def _implied_kinds(node: Schema) -> list[str]:
    if choices := choices_in(node):
        return list(dict.fromkeys(map(kind_of, choices)))
    return [kind for kind, keywords in _IMPLIED.items() if keywords & node.keys()]


def _array_items(node: Schema) -> Schema:
    """Each array has one schema for all of its items."""
    items = node.get("items")
    if listed := items if isinstance(items, list) else node.get("prefixItems"):
        later = node.get("additionalItems" if listed is items else "items", True)
        closed = later is False or node.get("maxItems", len(listed) + 1) <= len(listed)
        options: list[Any] = [
            {} if each is True else each for each in (listed if closed else [*listed, later])
        ]
        distinct = list({to_json(each): each for each in options}.values())
        items = {} if {} in distinct else distinct[0] if len(distinct) == 1 else {"anyOf": distinct}
        node = _without(node, "prefixItems", "additionalItems") | {"items": items}
        if len(distinct) > 1:
            node = _noted(node, f"Its items, in order: {to_json(listed)}")
    if ("items" in node or "array" in (node.get("type") or ())) and not isinstance(items, dict):
        return node | {"items": {}}
    return node


def _text_enums(node: Schema) -> Schema:
    """Choices that are not text are said in words, so that the value keeps its type."""
    choices = choices_in(node) or []
    if all(isinstance(choice, str) for choice in [*choices, *node.get("enum", ())]):
        return node
    kinds = _implied_kinds(node)
    typed = {"type": kinds[0]} if len(kinds) == 1 else {"anyOf": [{"type": k} for k in kinds]}
    rest = _without(node, "enum", "const")
    return _noted(rest if "type" in rest else typed | rest, f"One of {to_json(choices)}.")


# In this order, since one can make work for the next. Each is given a node before its children.
_STEPS: tuple[tuple[SchemaRule, Callable[[Schema], Schema]], ...] = (
    ("local refs", _bare_ref),
    ("typed", _typed),
    ("text enums", _text_enums),
    ("array items", _array_items),
)


def _plain(node: Any, root: Schema, depth: int) -> Schema:
    """Types alone, which no provider is known to refuse."""
    options = options_in(node, root) if depth else [node]
    option = next((each for each in options if each.get("type") != "null"), {})
    given = option.get("type") or _implied_kinds(option)
    kinds = [given] if isinstance(given, str) else [kind for kind in given if kind != "null"]
    result: Schema = {"type": kinds[0] if kinds else "string"}
    if result["type"] == "array":
        result["items"] = _plain(
            option.get("items") if depth < _PLAIN_DEPTH else {}, root, depth + 1
        )
    elif "properties" in option and depth < _PLAIN_DEPTH:
        members = option["properties"]
        result["properties"] = {key: _plain(each, root, depth + 1) for key, each in members.items()}
        result["required"] = [key for key in option.get("required", ()) if key in members]
    if not (depth and isinstance(node, dict)):
        return result
    rest = _without(node, *result, "description")
    result |= {"description": node["description"]} if "description" in node else {}
    return _noted(result, f"It must fit: {to_json(rest)[:_MAX_NOTE]}") if rest else result
