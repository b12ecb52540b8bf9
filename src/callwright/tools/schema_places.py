"""What a tool's schema allows at each place in its arguments."""

from dataclasses import dataclass
from typing import Any

from callwright.tools.schema import SCALARS, Schema, pointed_at

_KINDS: dict[type, str] = {**SCALARS, list: "array", dict: "object"}
# With any of these, an object may have keys that its `properties` do not name.
_OPENERS = {"patternProperties", "unevaluatedProperties", "allOf", "anyOf", "oneOf", "if"}


def kind_of(value: Any) -> str:
    return _KINDS.get(type(value), "")


def kinds_in(option: Schema) -> set[str]:
    given = option.get("type")
    if given is None:
        choices = choices_in(option)
        return set(_KINDS.values()) if choices is None else set(map(kind_of, choices))
    kinds = {given} if isinstance(given, str) else set(given)
    return kinds | {"integer"} if "number" in kinds else kinds


def choices_in(option: Schema) -> list[Any] | None:
    return [option["const"]] if "const" in option else option.get("enum")


def member_in(option: Schema, name: str) -> Any:
    others = None if "patternProperties" in option else option.get("additionalProperties")
    return option.get("properties", {}).get(name, others)


def is_open(option: Schema) -> bool:
    """Whether an object is meant to take keys besides those that it names."""
    if "additionalProperties" in option and not _OPENERS & option.keys():
        return option["additionalProperties"] is not False
    return not option.get("properties") or bool(_OPENERS & option.keys())


def options_in(schema: Any, root: Schema, depth: int = 0) -> list[Schema]:
    """The alternatives that a schema allows, with unions and references opened."""
    if not isinstance(schema, dict) or depth > 8:
        return [{}]
    if isinstance(ref := schema.get("$ref"), str):
        return options_in(pointed_at(ref, root), root, depth + 1)
    if "type" not in schema and (branches := schema.get("anyOf") or schema.get("oneOf")):
        return [option for branch in branches for option in options_in(branch, root, depth + 1)]
    return [schema]


@dataclass(frozen=True, slots=True)
class Place:
    """The alternatives for one value. A place that the schema does not describe takes anything."""

    root: Schema
    options: list[Schema]

    @classmethod
    def top(cls, parameters: Schema) -> "Place":
        return cls(parameters, [parameters])

    @classmethod
    def of(cls, schema: Any, root: Schema) -> "Place":
        return cls(root, options_in(schema, root))

    @property
    def kinds(self) -> set[str]:
        return {kind for option in self.options for kind in kinds_in(option)}

    def taking(self, kind: str) -> list[Schema]:
        return [option for option in self.options if kind in kinds_in(option)]

    def member(self, name: str) -> "Place":
        return self._within([member_in(option, name) for option in self.taking("object")])

    def item(self, position: int) -> "Place":
        def described(option: Schema) -> Any:
            first = option.get("prefixItems", ())
            return first[position] if position < len(first) else option.get("items")

        return self._within(list(map(described, self.taking("array"))))

    def _within(self, schemas: list[Any]) -> "Place":
        # By identity, or the options of a recursive union would multiply at each level.
        found = {id(o): o for s in schemas if isinstance(s, dict) for o in options_in(s, self.root)}
        return Place(self.root, list(found.values()) or [{}])
