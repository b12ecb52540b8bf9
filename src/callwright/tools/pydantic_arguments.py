"""Arguments that need pydantic: models, dataclasses, enums, dates and constrained values."""

import types
import typing
from inspect import Parameter
from typing import Annotated, Any, NotRequired, Required, Union, get_args, get_origin

import pydantic
import pydantic.fields
import pydantic_core
import typing_extensions

from callwright.errors import ConfigError
from callwright.messages import to_json
from callwright.tools.validation import invalid, shorten


class TypedArguments:
    """A TypedDict of the parameters, since unlike a model it reserves no names."""

    def __init__(self, parameters: list[Parameter], hints: dict[str, Any]) -> None:
        fields = {p.name: _field(p, hints[p.name]) for p in parameters}
        try:
            typed = typing_extensions.TypedDict("Arguments", fields)  # type: ignore[misc]
            self._adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(typed)
            self.schema = self._adapter.json_schema()
        except (pydantic.PydanticUserError, pydantic.PydanticUndefinedAnnotation) as error:
            problem = error.message.partition(". ")[0]
            raise ConfigError(
                f"a parameter's type cannot be written as JSON ({problem}). Use a JSON-like type, "
                "or mark the parameter Injected[...] and pass its value as the run's context=."
            ) from None
        for p in parameters:
            unset = p.default is Parameter.empty or p.default is None
            if not unset and p.name in self.schema["properties"] and not _is_field(p.default):
                default = pydantic_core.to_jsonable_python(p.default, fallback=lambda _: None)
                if default is not None:
                    self.schema["properties"][p.name].setdefault("default", default)

    def convert(self, arguments: dict[str, Any]) -> Any:
        return validate(self._adapter, to_json(arguments))


def validate(adapter: pydantic.TypeAdapter[Any], text: str) -> Any:
    try:
        return adapter.validate_json(text)
    except pydantic.ValidationError as error:
        raise invalid(
            f"{'.'.join(map(str, problem['loc']))}: {shorten(problem['msg'])}".removeprefix(": ")
            for problem in error.errors()
        ) from None


def _is_field(default: Any) -> bool:
    return isinstance(default, pydantic.fields.FieldInfo)


def _field(parameter: Parameter, hint: Any) -> Any:
    hint = portable(hint)
    notes = [mark for mark in getattr(hint, "__metadata__", ()) if isinstance(mark, str)]
    if notes:
        hint = Annotated[hint, pydantic.Field(description=" ".join(notes))]
    if _is_field(parameter.default):
        return Annotated[hint, parameter.default]
    return hint if parameter.default is Parameter.empty else NotRequired[hint]


def portable(hint: Any, inside: tuple[Any, ...] = ()) -> Any:
    """Before Python 3.12 pydantic refuses `typing.TypedDict`, so rebuild it as the one it takes."""
    if typing.is_typeddict(hint) and hint not in inside:
        members = {
            name: (Required if name in hint.__required_keys__ else NotRequired)[member]
            if get_origin(member) not in (Required, NotRequired)
            else member
            for name, member in typing.get_type_hints(hint, include_extras=True).items()
        }
        fields = {name: portable(member, (*inside, hint)) for name, member in members.items()}
        rebuilt = typing_extensions.TypedDict(hint.__name__, fields)  # type: ignore[misc]
        rebuilt.__doc__ = hint.__doc__
        return rebuilt
    origin, arguments = get_origin(hint), get_args(hint)
    changed = tuple(portable(argument, inside) for argument in arguments)
    if all(new is old for new, old in zip(changed, arguments, strict=True)):
        return hint
    origin = Union if origin is types.UnionType else origin
    return origin[changed if len(changed) > 1 else changed[0]]
