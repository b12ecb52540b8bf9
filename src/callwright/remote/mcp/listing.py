"""Mends a page of an MCP server's tools. For one bad tool, the SDK would refuse them all."""

import logging
from collections.abc import Iterator
from typing import Any

from mcp import types
from pydantic import TypeAdapter, ValidationError

from callwright.messages import to_json

_FLAG = TypeAdapter(bool | None)
# What an unreadable hint is taken to say: whichever calls for more care.
_CAUTIOUS = {"readOnlyHint": False, "destructiveHint": True, "idempotentHint": False}
_KINDS = {
    "description": str,
    "title": str,
    "annotations": dict,
    "execution": dict,
    "outputSchema": dict,
}

_log = logging.getLogger("callwright.mcp")


class Listing:
    """What was wrong with one server's tools, so that each fault is told once."""

    def __init__(self, label: str) -> None:
        self.left_out: set[str] = set()
        # By tool. Kept from the SDK, which would refuse a result that does not fit.
        self.output_schemas: dict[str, dict[str, Any]] = {}
        self._label = label
        self._told: set[tuple[str, str]] = set()

    def mend(self, page: dict[str, Any]) -> dict[str, Any]:
        tools = page.get("tools") or []
        if "tools" not in page or not isinstance(tools, list):
            return page
        cursor, ttl = page.get("nextCursor"), page.get("ttlMs")
        return {
            "resultType": "complete",
            "cacheScope": "private",
            "ttlMs": int(ttl) if isinstance(ttl, int | float) and 0 < ttl < 2**53 else 0,
            "nextCursor": str(cursor) if cursor else None,
            "tools": [tool for tool in map(self._tool, tools) if tool],
        }

    def add(self, tools: dict[str, types.Tool], tool: types.Tool) -> None:
        """Of two with one name the later stands, unless only the earlier is destructive."""
        if earlier := tools.get(tool.name):
            self._warn("Mending", tool.name, "it is listed more than once")
        if not (earlier and is_destructive(earlier) and not is_destructive(tool)):
            tools[tool.name] = tool

    def leave_out(self, name: str, why: object) -> None:
        self.left_out.add(name)
        self._warn("Leaving out", name, str(why))

    def _warn(self, action: str, name: str, why: str) -> None:
        if (name, why) not in self._told:
            self._told.add((name, why))
            _log.warning("%s %r of %s: %s", action, name, self._label, why)

    def _tool(self, given: Any) -> dict[str, Any] | None:
        """Only the fields that are used, so that no other can be at fault."""
        name = given.get("name") if isinstance(given, dict) else None
        if not (isinstance(name, str) and name.strip()):
            self._warn("Leaving out", to_json(given)[:80], "it has no name")
            return None
        try:
            schema = _schema(given.get("inputSchema") or {})
        except ValueError as error:
            self.leave_out(name, error)
            return None
        fields = {key: given[key] for key, kind in _KINDS.items() if type(given.get(key)) is kind}
        hints, unreadable = _hints(fields.get("annotations", {}))
        if faults := [*_faults(given, fields), *unreadable]:
            self._warn("Mending", name, f"it has no usable {', '.join(faults)}")
        self.output_schemas[name] = fields.get("outputSchema", {})
        needs_tasks = fields.get("execution", {}).get("taskSupport") == "required"
        return {
            "name": name,
            "title": fields.get("title"),
            "description": fields.get("description"),
            "inputSchema": schema,
            "annotations": hints,
            "execution": {"taskSupport": "required"} if needs_tasks else None,
        }


def is_destructive(tool: types.Tool) -> bool:
    """Believed of any server, since it only adds caution."""
    hints = tool.annotations
    if hints is None:
        return False
    if hints.destructive_hint is None:  # By the protocol, a tool that writes may then destroy.
        return hints.read_only_hint is False
    return hints.destructive_hint


def _faults(given: dict[str, Any], usable: dict[str, Any]) -> Iterator[str]:
    if not isinstance(given.get("inputSchema"), dict):
        yield "inputSchema"
    yield from (key for key in _KINDS if given.get(key) is not None and key not in usable)


def _hints(annotations: dict[str, Any]) -> tuple[dict[str, bool | None], list[str]]:
    hints, unreadable = {}, []
    for key, cautious in _CAUTIOUS.items():
        try:
            hints[key] = _FLAG.validate_python(annotations.get(key))
        except ValidationError:
            hints[key] = cautious
            unreadable.append(key)
    return hints, unreadable


def _schema(given: Any) -> dict[str, Any]:
    kind = given.get("type") or "object" if isinstance(given, dict) else None
    if "object" not in (kind if isinstance(kind, list) else [kind]):
        raise ValueError("its inputSchema does not describe an object")
    schema: dict[str, Any] = given | {"type": "object"}
    for key, wanted in (("properties", dict), ("required", list), ("$schema", str)):
        if key in schema and not isinstance(schema[key], wanted):
            if schema[key] and key != "$schema":
                raise ValueError(f'"{key}" in its inputSchema is malformed')
            del schema[key]  # Go writes an empty one as null, and PHP as [].
    if not all(isinstance(each, dict | bool) for each in schema.get("properties", {}).values()):
        raise ValueError("a property in its inputSchema is not a schema")
    if not all(isinstance(each, str) for each in schema.get("required", ())):
        raise ValueError('"required" in its inputSchema is malformed')
    return schema
