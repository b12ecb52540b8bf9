"""Gives a user's function the run's `Injected` values, be it a tool, a rule or a hook."""

import inspect
import types
import typing
from collections.abc import Callable
from functools import cached_property
from inspect import Parameter
from typing import Annotated, Any, Union, get_args, get_origin

from callwright import background
from callwright.errors import ConfigError
from callwright.tools.context import INJECT, ToolContext, find_value
from callwright.tools.wrappers import layers


class Rule:
    """A function of the user's that is no tool. Any of its parameters may be `Injected`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and other.function == self.function

    def __hash__(self) -> int:
        return 0  # A callable object need not be hashable.

    @cached_property
    def _parameters(self) -> list[tuple[Parameter, Any]]:
        try:
            listed = inspect.signature(self.function).parameters.values()
        except ValueError:  # Some built-in functions have no signature.
            return [(Parameter("given", Parameter.VAR_POSITIONAL), None)]
        target = layers(self.function)[-1]
        kinds = ((p, injected(hint_of(p, target, lenient=True))) for p in listed)
        return [(p, None if kind is ToolContext else kind) for p, kind in kinds]

    @cached_property
    def rest(self) -> inspect.Signature:
        """The parameters that are left for its caller to fill."""
        return inspect.Signature([p for p, kind in self._parameters if not kind])

    def check(self, setting: str, *takes: str) -> None:
        """Raises unless it can be called with these, in this order."""
        try:
            self.rest.bind(*takes)
        except TypeError:
            raise ConfigError(
                f"{setting} takes a function of ({', '.join(takes)}). Any other parameter must be "
                "Injected[T], with T defined at the top level of its module."
            ) from None

    async def __call__(self, context: Any, /, *given: Any, **named: Any) -> Any:
        if len(self.rest.parameters) < len(self._parameters):
            values = self.rest.bind(*given, **named).arguments
            values |= {p.name: value_for(p, kind, context) for p, kind in self._parameters if kind}
            bound = inspect.BoundArguments(inspect.signature(self.function), values)
            given, named = bound.args, bound.kwargs
        return await background.call(self.function, *given, **named)


def value_for(parameter: Parameter, kind: Any, context: Any) -> Any:
    try:
        return find_value(context, kind)
    except ConfigError:
        if parameter.default is Parameter.empty:
            raise
        return parameter.default


def hint_of(parameter: Parameter, function: Any, *, lenient: bool) -> Any:
    """One at a time, so that a return type imported only for type checkers does no harm."""
    if parameter.annotation is Parameter.empty:
        return Any
    holder = types.SimpleNamespace(__annotations__={"hint": parameter.annotation})
    module = getattr(inspect.getmodule(function), "__dict__", {})
    try:
        names = getattr(function, "__globals__", module)
        return typing.get_type_hints(holder, names, include_extras=True)["hint"]
    except Exception as error:
        if lenient:
            return Any
        raise ConfigError(
            f"the annotation of {parameter.name!r} cannot be resolved ({error}). "
            "Define or import that type at the top level of the tool's module."
        ) from None


def injected(hint: Any) -> Any:
    """The type to inject for this annotation, or None if the model supplies the value."""
    if get_origin(hint) in (Union, types.UnionType):
        return next(filter(None, map(injected, get_args(hint))), None)
    if get_origin(hint) is Annotated and any(mark is INJECT for mark in hint.__metadata__):
        return hint.__origin__
    return ToolContext if hint is ToolContext else None
