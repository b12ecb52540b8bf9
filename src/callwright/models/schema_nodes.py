"""Rewrites each node of a schema, by the rules that a provider has for nodes."""

from collections.abc import Callable
from typing import Any

from callwright.messages import to_json
from callwright.models.rules import SchemaRule, ToolRules
from callwright.tools.schema import UNIONS, Schema, with_children
from callwright.tools.schema_places import choices_in, kind_of, kinds_in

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


class TooLarge(Exception):
    pass


def noted(node: Schema, note: str) -> Schema:
    return node | {"description": f"{node.get('description', '')} {note}".strip()}


def without(node: Schema, *keys: str) -> Schema:
    return {key: value for key, value in node.items() if key not in keys}


def _only(node: Schema, keys: tuple[str, ...]) -> Schema:
    return {key: node[key] for key in keys if key in node}


def rewritten(schema: Schema, rules: ToolRules) -> Schema:
    steps = [step for rule, step in _STEPS if rule in rules.schema]
    nodes, takes_any = 0, False

    def visit(node: Any) -> Any:
        nonlocal nodes, takes_any
        if (nodes := nodes + 1) > _MAX_NODES:
            raise TooLarge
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
        node = {"anyOf": node["oneOf"]} | without(node, "oneOf")
    if may_differ("not") or may_differ("if"):
        return _conditions_in_words(node | _only(before, _CONDITIONS))
    return node


def _conditions_in_words(node: Schema) -> Schema:
    conditions = _only(node, _CONDITIONS)
    note = f"It must also fit: {to_json(conditions)}"
    return noted(without(node, *conditions), note) if conditions else node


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
    return {"anyOf": [{"$ref": node["$ref"]}], **_only(node, _NOTES)}


def _flattened(node: Schema) -> Schema:
    while "allOf" in node:
        parts, node = node["allOf"], without(node, "allOf")
        for part in parts:
            node = _merged(node, part)
    return node


def _typed(node: Schema) -> Schema:
    """Each node has a type or is a union, and never both."""
    if "$ref" in (node := _flattened(node)):
        return _bare_ref(node)
    node = _conditions_in_words(node)
    if branches := node.get("anyOf") or node.get("oneOf"):
        shared = without(node, *UNIONS, *_NOTES)
        notes = _only(node, _NOTES)
        whole = (_flattened(_merged(shared, branch)) for branch in branches)
        repeated = notes.keys() - {"description"}
        return {"anyOf": [without(branch, *repeated) for branch in whole], **notes}
    node = _with_fitting_choices(_with_sound_members(node))
    if node.get("additionalProperties") == {}:
        node = node | {"additionalProperties": True}
    if "type" in node:
        return node
    if len(kinds := implied_kinds(node)) == 1:
        return {"type": kinds[0], **node}
    if choices := choices_in(node):
        by_kind = [{"type": k, "enum": [c for c in choices if kind_of(c) == k]} for k in kinds]
        return {"anyOf": by_kind, **without(node, "enum")}
    return {"anyOf": _ANY, **_only(node, _NOTES)}


def _with_sound_members(node: Schema) -> Schema:
    """Each property has a schema, none is named like a reference, and the required are listed."""
    members: Schema = {k: {} if v is True else v for k, v in node.get("properties", {}).items()}
    if "$ref" in members:
        note = f'It may have the key "$ref": {to_json(members.pop("$ref"))}'
        node = noted(without(node, "additionalProperties"), note)
    if "properties" in node:
        node = node | {"properties": {k: v for k, v in members.items() if v is not False}}
    required, listed = node.get("required", ()), node.get("properties", ())
    if unlisted := [key for key in required if key not in listed]:
        node = node | {"required": [key for key in required if key in listed]}
        node = noted(node, f"It must also have: {to_json(unlisted)}")
    return node


def _with_fitting_choices(node: Schema) -> Schema:
    """An enum holds only scalars of the node's own type."""
    if "enum" not in node:
        return node
    choices = [choice for choice in node["enum"] if kind_of(choice) in kinds_in(node)]
    if choices and not any(isinstance(choice, list | dict) for choice in choices):
        return node | {"enum": choices}
    return noted(without(node, "enum"), f"One of {to_json(node['enum'])}.")


def implied_kinds(node: Schema) -> list[str]:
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
        node = without(node, "prefixItems", "additionalItems") | {"items": items}
        if len(distinct) > 1:
            node = noted(node, f"Its items, in order: {to_json(listed)}")
    if ("items" in node or "array" in (node.get("type") or ())) and not isinstance(items, dict):
        return node | {"items": {}}
    return node


def _text_enums(node: Schema) -> Schema:
    """Choices that are not text are said in words, so that the value keeps its type."""
    choices = choices_in(node) or []
    if all(isinstance(choice, str) for choice in [*choices, *node.get("enum", ())]):
        return node
    kinds = implied_kinds(node)
    typed = {"type": kinds[0]} if len(kinds) == 1 else {"anyOf": [{"type": k} for k in kinds]}
    rest = without(node, "enum", "const")
    return noted(rest if "type" in rest else typed | rest, f"One of {to_json(choices)}.")


# In this order, since one can make work for the next. Each is given a node before its children.
_STEPS: tuple[tuple[SchemaRule, Callable[[Schema], Schema]], ...] = (
    ("local refs", _bare_ref),
    ("typed", _typed),
    ("text enums", _text_enums),
    ("array items", _array_items),
)
