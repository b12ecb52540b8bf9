"""Reads a function's signature: the schema for the model, and the way back to a call."""

import inspect
import re
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, get_origin

from callwright.messages import to_json
from callwright.tools.context import ToolContext
from callwright.tools.decimals import Parameters, mixes_numbers_and_text
from callwright.tools.docstring import read_docstring
from callwright.tools.injection import hint_of, injected, value_for
from callwright.tools.schema import Schema, as_parameters, plain_schema
from callwright.tools.schema_places import Place
from callwright.tools.validation import Validator, invalid, stray_keys
from callwright.tools.wrappers import fixed_arguments, layers, partials

_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class Signature:
    def __init__(self, function: Callable[..., Any], schema: Schema | None = None) -> None:
        """With a handwritten `schema`, the function's own annotations only select injections."""
        target = layers(function)[-1]
        # What a partial has fixed, such as a key, is not for the model to see or change.
        fixed = self.fixed = fixed_arguments(function)
        everything = inspect.signature(function).parameters.values()
        parameters = [p for p in everything if p.kind not in _VARIADIC and p.name not in fixed]
        hints = {p.name: hint_of(p, target, lenient=schema is not None) for p in parameters}
        self._positional = [p for p in parameters if p.kind is Parameter.POSITIONAL_ONLY]
        self._injected = [(p, kind) for p in parameters if (kind := injected(hints[p.name]))]
        self.wants_context = any(kind is ToolContext for _, kind in self._injected)
        visible = [p for p in parameters if not injected(hints[p.name])]
        self.description, notes = read_docstring(_docstring(function), list(hints))
        self._rich: Any = None
        self.schema = self._derive(visible, hints) if schema is None else _without(schema, fixed)
        for name, member in self.schema["properties"].items():
            if name in notes and isinstance(member, dict):
                member.setdefault("description", notes[name])
        open_ended = any(p.kind is Parameter.VAR_KEYWORD for p in everything)
        by_keyword = any(layer.keywords for layer in partials(function))
        self.validator = Validator(self.schema, closed=not open_ended or by_keyword)
        # With a handwritten schema, `**arguments` only passes on what that names.
        self.takes_any_name = open_ended and not by_keyword and schema is None

    def _derive(self, parameters: list[Parameter], hints: dict[str, Any]) -> Schema:
        members = {p.name: _plain_member(p, hints[p.name]) for p in parameters}
        required = [p.name for p in parameters if p.default is Parameter.empty]
        if None not in members.values():
            return self._marked({"type": "object", "properties": members, "required": required})
        from callwright.tools.pydantic_arguments import TypedArguments

        self._rich = TypedArguments(parameters, hints)
        return self._marked(as_parameters(self._rich.schema))

    def _marked(self, schema: Schema) -> Schema:
        if not mixes_numbers_and_text(schema):
            return schema
        marked = Parameters(schema)
        described = repr(self._rich._adapter.core_schema) if self._rich else ""
        marked.has_decimals = bool(re.search("'type': 'decimal'|fraction", described))
        return marked

    def read(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Checked, repaired and converted; or a ToolError."""
        return self.convert(self.validator.check(arguments)[0])

    def check_spelling(self, written: dict[str, Any]) -> None:
        """A typed parameter would drop a key that a model misspelt, unknown to its approver."""
        if self._rich and (problems := list(stray_keys(written, Place.top(self.schema)))):
            raise invalid(problems)

    def convert(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Python values for arguments that fit the schema. A type's own checks may still refuse."""
        if self._rich:
            converted: dict[str, Any] = self._rich.convert(arguments)
            return converted
        if any(isinstance(value, (float, list, dict)) for value in arguments.values()):
            # This also copies, so that a tool which changes its arguments cannot edit the record.
            return self.validator.whole_numbers(arguments)
        return dict(arguments)

    def bind(
        self, values: dict[str, Any], context: Any, call: ToolContext | None
    ) -> tuple[list[Any], dict[str, Any]]:
        if not self._injected and not self._positional:
            return [], values
        given = {
            p.name: call if kind is ToolContext else value_for(p, kind, context)
            for p, kind in self._injected
        }
        values = dict(values)
        first = [
            given.pop(p.name) if p.name in given else values.pop(p.name, p.default)
            for p in self._positional
        ]
        return first, values | given


def _docstring(function: Callable[..., Any]) -> str:
    """The innermost function's, or for a callable object that of its class."""
    *outer, target = layers(function)
    if target.__doc__ or inspect.isclass(target):
        return inspect.getdoc(target) or ""
    if getattr(target, "__name__", "") != "__call__":
        return ""
    objects = (layer for layer in reversed(outer) if not inspect.isroutine(layer))
    return next((inspect.getdoc(type(item)) or "" for item in objects), "")


def _without(schema: Schema, fixed: dict[str, Any]) -> Schema:
    schema = as_parameters(schema)
    if fixed:
        schema["properties"] = {n: m for n, m in schema["properties"].items() if n not in fixed}
        schema["required"] = [name for name in schema["required"] if name not in fixed]
    return schema


def _plain_member(parameter: Parameter, hint: Any) -> Schema | None:
    note = None
    if get_origin(hint) is Annotated and all(isinstance(m, str) for m in hint.__metadata__):
        hint, note = hint.__origin__, " ".join(hint.__metadata__)
    schema = plain_schema(hint)
    if schema is None or type(parameter.default).__name__ == "FieldInfo":
        return None
    if note:
        schema["description"] = note
    if parameter.default is not Parameter.empty and parameter.default is not None:
        try:
            to_json(parameter.default)
        except (TypeError, ValueError):
            return schema
        schema["default"] = parameter.default
    return schema
