"""Translates a tool's schema into what a provider takes.

A translation may allow more than the tool does, since arguments are checked against the tool's own
schema. What it leaves out is said in words, for the model.
"""

from contextlib import suppress
from typing import Any

from callwright.messages import to_json
from callwright.models.aliases import wire_key
from callwright.models.rules import ToolRules
from callwright.models.schema_nodes import TooLarge, implied_kinds, noted, rewritten, without
from callwright.tools.schema import UNIONS, Schema, pointed_at, tidy, with_children
from callwright.tools.schema_places import choices_in, options_in

# Most services refuse these at the root, and the rest ignore them or all that is beside them.
_NOT_AT_ROOT = (*UNIONS, "not", "enum", "const", "if", "then", "else", "$ref")
_PLAIN_DEPTH = 4
_MAX_NOTE = 2000


def translate(schema: Schema, rules: ToolRules, *, plain: bool) -> tuple[Schema, str]:
    """The schema to send, and a sentence for the tool's description if that needs one."""
    rest = {key: _outline(schema[key]) for key in _NOT_AT_ROOT if key in schema}
    note = f"The arguments must also fit: {to_json(rest)[:_MAX_NOTE]}" if rest else ""
    renames = any(wire_key(key, rules) != key for key in schema.get("properties", ()))
    if plain or rest or renames or "local refs" in rules.schema:
        schema = _with_local_refs(schema)  # What a reference points at may move or go.
    schema = without(schema, *rest)
    schema = _renamed(schema, rules) if renames else schema
    with suppress(TooLarge):
        if not plain:
            return rewritten(schema, rules), note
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
        node = with_children(without(node, "$defs", "definitions"), visit)
        if not isinstance(ref := node.pop("$ref", None), str):
            return node
        if not isinstance(target := pointed_at(ref, schema), dict):
            return node | {"not": {}} if target is False else node
        if ref not in names:
            names[ref] = f"ref{len(names)}"
            waiting.append((names[ref], target))
        return node | {"$ref": f"#/$defs/{names[ref]}"}

    result, definitions = visit(without(schema, "$ref")), {}
    for name, target in waiting:  # Grows while we walk it.
        definitions[name] = visit(target)
    return tidy(result | {"$defs": definitions}) if definitions else result


def _plain(node: Any, root: Schema, depth: int) -> Schema:
    """Types alone, which no provider is known to refuse."""
    options = options_in(node, root) if depth else [node]
    option = next((each for each in options if each.get("type") != "null"), {})
    given = option.get("type") or implied_kinds(option)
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
    rest = without(node, *result, "description")
    result |= {"description": node["description"]} if "description" in node else {}
    return noted(result, f"It must fit: {to_json(rest)[:_MAX_NOTE]}") if rest else result
