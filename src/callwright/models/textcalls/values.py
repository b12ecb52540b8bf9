"""Where a JSON value ends, even a malformed one, and what JSON an untyped value stands for."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from callwright.messages import to_json
from callwright.tools.schema import UNIONS, pointed_at

STRING = r""""(?:[^"\\]++|\\[\s\S])*+"?|(?<!\w)'(?:[^'\\]++|\\[\s\S])*+'?"""
_STRUCTURE = STRING + r"|([{\[])|([}\]])|(</?(?:tool_call|function|[ |｜]{1,4}(?:DSML|tool)|\|))"
_KEY = r"""[\s,]*+["']?([\w-]++)["']?\s*+:\s*+"""
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}


@cache
def regex(pattern: str) -> re.Pattern[str]:
    """Patterns are kept as text and compiled on first use."""
    return re.compile(pattern)


def skip(pattern: str, text: str, at: int) -> int:
    found = regex(pattern).match(text, at)
    return found.end() if found else at


def json_end(text: str, at: int) -> int | None:
    """The end of the object or list at `at`: its last bracket, or else a tag outside a string."""
    depth = 0
    for token in regex(_STRUCTURE).finditer(text, at):
        if token.lastindex == 1:
            depth += 1
        elif token.lastindex == 2:
            depth -= 1
            if not depth:
                return token.end()
        elif token.lastindex == 3:
            return token.start() if regex(r"[^<>\n]{0,99}>").match(text, token.end()) else None
    return None


def name_and_arguments(envelope: str) -> tuple[str, str]:
    """Split `{"name": ..., "arguments": ...}` without decoding it, so that repair comes later."""
    members = _members(envelope)
    if "name" not in members and members.get("function", "").startswith("{"):
        members = _members(members["function"])
    name = members.pop("name", "").strip("\"' \n")
    for key in ("arguments", "parameters"):
        if key in members:
            return name, members[key]
    # Arguments written beside the name must not turn into a call with none.
    return name, join_members(list(members.items())) if name else envelope


def _members(text: str) -> dict[str, str]:
    members, starts, at = {}, {}, 1
    while key := regex(_KEY).match(text, at):
        start = starts[key[1]] = key.end()
        if text.startswith(("{", "["), start):
            at = json_end(text, start) or len(text)
        else:
            at = skip(STRING + r"|[^,}]*", text, start)
        members[key[1]] = text[start:at].rstrip()
    if text[at:].strip(" \t\r\n,}"):
        # Part of it is unreadable, and that part may be arguments: hand it all on, as it is.
        rest = text[starts.get("arguments", at) :].removesuffix("}")
        return {"name": members.get("name", ""), "arguments": rest}
    return members


def join_members(members: list[tuple[str, str]]) -> str:
    return "{" + ",".join(f"{to_json(key)}:{value}" for key, value in members) + "}"


def typed(text: str, types: set[str]) -> str:
    """The JSON for a value that XML carried as bare text."""
    if "string" in types or (not types and text.lstrip().startswith('"')):
        return to_json(text)
    return decoded(_PYTHON_WORDS.get(text.strip(), text) if types else text)


def decoded(text: str) -> str:
    """`text` where it is JSON, and otherwise a string, which validation can then explain."""
    try:
        json.loads(text, parse_constant=int)  # int refuses NaN and Infinity
    except (ValueError, RecursionError):
        return to_json(text)
    return text.strip()


def types_at(path: Sequence[str], parameters: dict[str, Any]) -> set[str]:
    """The types that the schema admits under these keys. Any key leads into a list's items."""
    schemas = [parameters]
    for key in path:
        members = (
            (s.get("properties") or {}).get(key, s.get("items", s.get("additionalProperties")))
            for s in schemas
        )
        followed: set[str] = set()
        schemas = [each for member in members for each in _branches(member, parameters, followed)]
    return {name for schema in schemas for name in _own_types(schema)}


def _own_types(schema: dict[str, Any]) -> list[str]:
    if declared := schema.get("type"):
        return [declared] if isinstance(declared, str) else list(declared)
    choices = [schema["const"]] if "const" in schema else schema.get("enum", ())
    return ["string" if isinstance(choice, str) else "other" for choice in choices]


def _branches(schema: Any, root: dict[str, Any], followed: set[str]) -> Iterator[dict[str, Any]]:
    if not isinstance(schema, dict):
        return
    yield schema
    if schema.get("type"):
        return
    branches = [branch for key in UNIONS for branch in schema.get(key, ())]
    if (reference := schema.get("$ref")) and reference not in followed:
        followed.add(reference)
        branches.append(pointed_at(reference, root))
    for branch in branches:
        yield from _branches(branch, root, followed)
