"""Sees through partials, bound methods and wrappers, to the function that does the work."""

import functools
import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any

from callwright.errors import ConfigError

_MAX_LAYERS = 200
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
# From Python 3.14, it leaves one position of a partial open.
_OPEN = getattr(functools, "Placeholder", object())


def layers(function: Any) -> list[Any]:
    """`function`, then what it wraps, and so on inward."""
    found = [function]
    while (inner := _inside(found[-1])) is not None:
        if len(found) == _MAX_LAYERS:
            raise ConfigError(f"{function!r:.80} wraps itself, or over {_MAX_LAYERS} functions.")
        found.append(inner)
    return found


def _inside(layer: Any) -> Any:
    if inspect.ismethod(layer):
        return layer.__func__
    if isinstance(layer, functools.partial | functools.partialmethod):
        return layer.func
    if inspect.isclass(layer):
        return None
    if (wrapped := getattr(layer, "__wrapped__", None)) is not None:
        return wrapped
    if inspect.isfunction(layer) or not callable(layer):
        return None
    call = layer.__call__
    return call if inspect.ismethod(call) or hasattr(call, "__wrapped__") else None


def owner(function: Callable[..., Any]) -> Any:
    """The object that a method is bound to, or None."""
    bound = (x for x in layers(function)[::-1] if inspect.ismethod(x) or inspect.isbuiltin(x))
    return next((method.__self__ for method in bound), None)


def partials(function: Callable[..., Any]) -> list["functools.partial[Any]"]:
    return [layer for layer in layers(function) if isinstance(layer, functools.partial)]


def fixed_arguments(function: Callable[..., Any]) -> dict[str, Any]:
    """What partials have fixed, by keyword or by position, under the parameters' names."""
    fixed: dict[str, Any] = {}
    for layer in reversed(partials(function)):
        if layer.args:
            parameters = inspect.signature(layer.func).parameters.values()
            # The signature of a partial that `update_wrapper` touched still lists what it fixed.
            names = [p.name for p in parameters if p.kind in _POSITIONAL and p.name not in fixed]
            fixed |= {n: v for n, v in zip(names, layer.args, strict=False) if v is not _OPEN}
            for rest in (p.name for p in parameters if p.kind is Parameter.VAR_POSITIONAL):
                fixed[rest] = (*fixed.get(rest, ()), *layer.args[len(names) :])
        fixed |= layer.keywords
    return fixed
