"""Each tool as a Python function: what the model is shown, and what the type checker is told."""

import builtins
import inspect
import keyword
import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from callwright.messages import to_json
from callwright.tools.injection import hint_of
from callwright.tools.schema import Schema, plain_schema, tidy
from callwright.tools.schema_places import Place, choices_in
from callwright.tools.tool import Tool
from callwright.tools.toolbox import ToolSet
from callwright.tools.wrappers import layers

# A function of such a name would be hidden by Python's own, or by an import.
_RESERVED = frozenset(
    [*dir(builtins), *"asyncio json re math datetime date time csv decimal random".split()]  # noqa: SIM905
)
_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
# Wide, since a checker infers `str` where a choice is meant. Each call is validated as it is made.
_CHECKED = _SCALARS | {
    "integer": "float",
    "array": "list[Any] | tuple[Any, ...] | set[Any]",
    "object": "Any",
}
_RULES = (
    *("format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)
_MAX_DEPTH, _MAX_CLASSES = 6, 40


class Function:
    def __init__(self, name: str, tool_name: str, tool: Tool) -> None:
        self.name, self.tool_name, self.tool = name, tool_name, tool
        self._required = tool.parameters.get("required", ())

    @cached_property
    def parameters(self) -> dict[str, str]:
        """From each name in Python to the tool's own. Those that are required come first."""
        names: dict[str, str] = {}
        for own in sorted(
            self.tool.parameters["properties"], key=lambda n: n not in self._required
        ):
            names[identifier(own, names)] = own
        return names

    def arguments(self, positional: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
        if len(positional) > len(self.parameters):
            raise TypeError(f"{self.name}() takes {len(self.parameters)} arguments at most")
        given = dict(zip(self.parameters.values(), positional, strict=False))
        for name, value in named.items():
            if (own := self.parameters.get(name, name)) in given:
                raise TypeError(f"{self.name}() got two values for {name!r}")
            given[own] = value
        return given

    def _place(self, own: str) -> Place:
        return Place.of(self.tool.parameters["properties"][own], self.tool.parameters)

    @cached_property
    def checked(self) -> str:
        """It returns Any, so that a call may be awaited or not."""
        listed = []
        for name, own in self.parameters.items():
            kinds = sorted({_CHECKED.get(kind, "Any") for kind in self._place(own).kinds})
            optional = " | None = ..." * (own not in self._required)
            listed.append(f"{name}: {' | '.join(kinds) or 'Any'}{optional}")
        listed += ["**more: Any"] * self._is_open
        return f"def {self.name}({', '.join(listed)}) -> Any: ..."

    @property
    def _is_open(self) -> bool:
        return self.tool.signature.takes_any_name or bool(
            self.tool.parameters.get("additionalProperties")
        )

    @cached_property
    def shown(self) -> str:
        types, listed, notes = _Types(self.name), [], [self.tool.description.strip()]
        for name, own in self.parameters.items():
            schema = self.tool.parameters["properties"][own]
            has_default = isinstance(schema, dict) and "default" in schema
            default = repr(schema["default"]) if has_default else "..."
            written = f"{name}: {types.of(self._place(own), name)}"
            listed.append(written + f" = {default}" * (own not in self._required))
            notes += [f"{name}: {note}" for note in [_note(schema, self.tool.parameters)] if note]
        listed += ["**more"] * self._is_open
        returns = "Any"
        with suppress(Exception):  # A type that has no sound schema is still a result.
            result = _result_schema(self.tool)
            returns = types.of(Place.of(result, result), "result")
        text = "\n".join(filter(None, notes)).replace("\n", "\n    ")
        body = f'\n    """{text}"""' if text else " ..."
        return "\n".join(
            [*types.classes, f"def {self.name}({', '.join(listed)}) -> {returns}:{body}"]
        )


class _Types:
    """Writes the types of one function, with a TypedDict for each object that names its keys."""

    def __init__(self, function: str) -> None:
        self.classes: list[str] = []
        self._function = function
        # By the id of their `properties`, which lasts. An option may be a passing copy.
        self._names: dict[int, str] = {}

    def of(self, place: Place, name: str, depth: int = 0) -> str:
        written = (self._option(each, place.root, name, depth) for each in place.options)
        return " | ".join(dict.fromkeys(written))

    def _option(self, option: Schema, root: Schema, name: str, depth: int) -> str:
        if choices := choices_in(option):
            return f"Literal[{', '.join(map(repr, choices))}]"
        kinds = option.get("type", "object" if "properties" in option else "")
        if isinstance(kinds, list):
            return self.of(Place(root, [option | {"type": kind} for kind in kinds]), name, depth)
        if kinds not in ("array", "object") or depth > _MAX_DEPTH:
            return _SCALARS.get(kinds, "Any")
        if kinds == "array":
            return f"list[{self.of(Place.of(option.get('items'), root), name, depth + 1)}]"
        if option.get("properties") and len(self._names) < _MAX_CLASSES:
            return self._names.get(id(option["properties"])) or self._class(
                option, root, name, depth
            )
        values = Place.of(option.get("additionalProperties"), root)
        return f"dict[str, {self.of(values, name, depth + 1)}]"

    def _class(self, option: Schema, root: Schema, name: str, depth: int) -> str:
        words = f"{self._function}_{name}".title().replace("_", "")
        title = self._names[id(option["properties"])] = identifier(words, self._names.values())
        lines = [f"class {title}(TypedDict):"]
        for key, schema in option["properties"].items():
            kind = self.of(Place.of(schema, root), key, depth + 1)
            kind = kind if key in option.get("required", ()) else f"NotRequired[{kind}]"
            note = _note(schema, root)
            lines.append(
                f"    {key if key.isidentifier() else repr(key)}: {kind}{note and '  # '}{note}"
            )
        self.classes.append("\n".join(lines))
        return title


def _note(schema: Any, root: Schema) -> str:
    """What its type does not say."""
    places = [schema, *Place.of(schema, root).options] if isinstance(schema, dict) else []
    rules = {
        f"{key}={to_json(each[key])}": None for each in places for key in _RULES if key in each
    }
    words = str(schema.get("description", "")).split() if places else []
    return " ".join([*words, *[f"({', '.join(rules)})"] * bool(rules)])


def _result_schema(tool: Tool) -> Schema:
    if tool.result_schema is not None:
        return tool.result_schema
    written = inspect.signature(tool.function).return_annotation
    holder = inspect.Parameter("result", inspect.Parameter.KEYWORD_ONLY, annotation=written)
    hint = hint_of(holder, layers(tool.function)[-1], lenient=True)
    if (plain := plain_schema(hint)) is not None:
        return plain
    from pydantic import TypeAdapter

    return tidy(TypeAdapter(hint).json_schema(mode="serialization", by_alias=False))


def identifier(name: str, taken: Container[str]) -> str:
    name = "".join(
        c if f"_{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", name)
    )
    name = re.sub(r"^(?=\d|$)", "_", name)
    while keyword.iskeyword(name) or name in taken:
        name += "_"
    return name


def functions_of(tools: ToolSet) -> dict[str, Function]:
    """By their names in a script. A tool whose name Python can spell keeps it."""
    if (found := tools.derived.get(Function)) is None:
        found, taken = {}, set(_RESERVED)
        for own in sorted(tools.names, key=lambda name: identifier(name, _RESERVED) != name):
            taken.add(name := identifier(own, taken))
            found[name] = Function(name, own, tools.by_name[own])
        tools.derived[Function] = found
    return found
