"""Matches a function that a workflow calls to the tools that its agent holds.

The agent's own wrapping may be what asks for approval, and another way to the same function must
not get round it.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from callwright.errors import ConfigError
from callwright.tools.context import Everything, Injected
from callwright.tools.tool import Tool, is_foreign, tool_for, with_rules_of
from callwright.tools.wrappers import fixed_arguments, layers, owner


class Held:
    def __init__(self, tools: Iterable[Tool]) -> None:
        self._by_work: dict[Any, list[Tool]] = {}
        for tool in tools:
            self._by_work.setdefault(_work(tool.function), []).append(tool)

    def tool_for(self, function: Callable[..., Any]) -> Tool:
        if is_foreign(function):
            name = getattr(function, "name", "")
            raise ConfigError(f"Put {name} in tools=, and call it by name: run.call({name!r}).")
        related = self._by_work.get(_work(function), [])
        base = None
        for layer in layers(function):
            if isinstance(layer, Tool):
                if any(_same(layer, held) for held in related):
                    return tool_for(function)
                base = layer
                break
            if base := next((held for held in related if held.function == layer), None):
                break
        chosen = base if base and base.function == function else tool_for(function, base)
        others = [t for t in related if t is not base and _may_cover(t, chosen)]
        chosen = with_rules_of(others, chosen)
        guards = [each for each in others if each.approval]
        return _guarded(chosen, guards) if guards and chosen.approval is not True else chosen


def _work(function: Callable[..., Any]) -> Any:
    innermost = layers(function)[-1]
    if inspect.isfunction(innermost) and "stands_for" in vars(innermost):
        return id(vars(innermost)["stands_for"])  # An adapter, which is made anew each time.
    try:
        hash(innermost)
    except TypeError:
        return id(innermost)
    return innermost  # Each look-up of a built-in method makes a new but equal object.


def _same(one: Tool, other: Tool) -> bool:
    """Each look-up of a marked method makes a new tool."""
    return (one.name, one.function, one.approval) == (other.name, other.function, other.approval)


def _may_cover(guard: Tool, chosen: Tool) -> bool:
    ours, theirs = owner(chosen.function), owner(guard.function)
    if ours is not theirs and ours is not None and theirs is not None:
        return False
    return _agree(guard.signature.fixed, fixed_arguments(chosen.function))


def _agree(fixed: Mapping[str, Any], arguments: Mapping[str, Any]) -> bool:
    """A guard on `partial(request, method="POST")` has no say about a GET."""
    plain = (str, int, float, type(None))  # Other values may differ and still mean the same.
    return not any(
        isinstance(value, plain) and isinstance(other, plain) and value != other
        for name, value in fixed.items()
        for other in [arguments.get(name, value)]
    )


def _guarded(chosen: Tool, guards: list[Tool]) -> Tool:
    # Each approval function judges the call that is made, with what that call has fixed.
    judges = [(guard.signature.fixed, chosen.but(approval=guard.approval)) for guard in guards]

    async def asks(arguments: dict[str, Any], context: Injected[Everything]) -> bool:
        for fixed, judge in judges:
            if _agree(fixed, arguments) and await judge.needs_approval(arguments, context):
                return True
        return await chosen.needs_approval(arguments, context)

    return chosen.but(approval=asks)
