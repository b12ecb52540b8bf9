"""An agent's tools, gathered from functions, objects and servers, each under its own name."""

import asyncio
import copy
import inspect
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, Generic, TypeVar

from callwright import background
from callwright.errors import ConfigError
from callwright.messages import estimate_tokens, to_json
from callwright.tools.context import run_owner
from callwright.tools.held_tools import Held
from callwright.tools.search import Embedder, ToolIndex
from callwright.tools.tool import Tool, is_foreign, tool_for, tool_inside

T = TypeVar("T")

MAX_TOOLS = 100_000
# Of one agent's tools, for different users.
_MAX_SELECTIONS = 256
# The finds of one search share this many tokens for each that was asked for, or for ten.
_TOKENS_A_FIND = 700


@contextmanager
def working_for(owner: str) -> Iterator[None]:
    """For listing an owner's tools from outside their run."""
    named = run_owner.set(owner or run_owner.get())
    try:
        yield
    finally:
        run_owner.reset(named)


class Personal(tuple[Tool, ...]):
    """What a source lists for one owner alone."""


class Derived(Generic[T]):
    """What is made from lists of tools, once for as long as they are the same objects."""

    def __init__(self, make: Callable[[Sequence[Sequence[Tool]]], T]) -> None:
        self._make = make
        # The lists are kept so that their ids stay theirs.
        self._made: dict[tuple[int, ...], tuple[object, T]] = {}
        self._shared: tuple[int, ...] = ()

    def of(self, lists: Sequence[Sequence[Tool]]) -> T:
        if (made := self._made.get(key := tuple(map(id, lists)))) is None:
            if len(self._made) >= _MAX_SELECTIONS:
                self._made = {}
            if not _is_personal(lists):
                self._made.pop(self._shared, None)
                self._shared = key
            made = self._made[key] = lists, self._make(lists)
        return made[1]


def _is_personal(lists: Sequence[Sequence[Tool]]) -> bool:
    return any(isinstance(tools, Personal) for tools in lists)


class ToolSet:
    """The tools at one moment. Runs share it, along with whatever they derive from it."""

    def __init__(self, tools: Sequence[Tool], reserved: Collection[str]) -> None:
        if len(tools) > MAX_TOOLS:
            raise ConfigError(f"An agent can have up to {MAX_TOOLS:,} tools, not {len(tools):,}.")
        counts = Counter([*(tool.name for tool in tools), *reserved])
        self.by_name: dict[str, Tool] = {}
        for tool in tools:
            clashes = counts[tool.name] > 1 and tool.source
            name = f"{tool.source}_{tool.name}" if clashes else tool.name
            if name in self.by_name or name in reserved:
                other = "a built-in tool" if name in reserved else "another tool"
                raise ConfigError(f"{name!r} is the name of {other}. Rename it: tool(name=...).")
            self.by_name[name] = tool
        self.specs = {name: tool.spec | {"name": name} for name, tool in self.by_name.items()}
        self.names = tuple(self.by_name)
        self.derived: dict[Any, Any] = {}
        self._index: ToolIndex | None = None
        self._held: Held | None = None
        # With those that this run's user is not offered.
        self.whole = self
        self._selections: dict[frozenset[Tool], ToolSet] = {}

    def without(self, withheld: frozenset[Tool]) -> "ToolSet":
        if not withheld:
            return self
        if (selection := self._selections.get(withheld)) is None:
            selection = copy.copy(self)
            selection.by_name = {n: t for n, t in self.by_name.items() if t not in withheld}
            selection.specs = {name: self.specs[name] for name in selection.by_name}
            selection.names, selection.derived, selection._index = (*selection.specs,), {}, None
            if len(self._selections) >= _MAX_SELECTIONS:
                self._selections = {}
            self._selections[withheld] = selection
        return selection

    def for_function(self, function: Callable[..., Any]) -> Tool:
        """The tool to use when a workflow calls `function` and not a name."""
        self.whole._held = self.whole._held or Held(self.whole.by_name.values())
        return self.whole._held.tool_for(function)

    async def search(self, query: str, limit: int, embedder: Embedder | None) -> list[str]:
        def find() -> list[str]:
            self._index = self._index or ToolIndex(list(self.specs.values()), embedder)
            found, room = list[str](), max(limit, 10) * _TOKENS_A_FIND
            for name in (self.names[at] for at in self._index.search(query, limit)):
                if (size := estimate_tokens(to_json(self.specs[name]))) <= room or not found:
                    found.append(name)
                    room -= size
            return found

        return await background.in_thread(find)


class Toolbox:
    def __init__(self, items: Iterable[Any], reserved: Collection[str] = ()) -> None:
        fixed: list[Tool] = []
        self._fixed = fixed
        # Objects with `async list_tools()`, such as MCP servers, whose tools may change.
        self.sources: list[Any] = []
        self._add(items)
        self._sets = Derived(lambda lists: ToolSet([*fixed, *chain(*lists)], reserved))
        # Never with tools that are one owner's.
        self.latest = ToolSet(self._fixed, reserved)
        self._conditional = [tool for tool in self._fixed if tool.when]

    async def offered_to(self, context: Any) -> "Toolbox":
        withheld = [tool for tool in self._conditional if not await tool.is_offered(context)]
        return _Selection(self, frozenset(withheld)) if withheld or self.sources else self

    def _add(self, item: Any) -> None:
        if isinstance(item, Tool):
            self._fixed.append(item)
        elif isinstance(item, str | bytes | dict | None) or inspect.isclass(item):
            raise ConfigError(
                f"{item!r:.80} is not a tool. Pass a function, an object (not its class), an agent "
                "or MCP(config); for a handwritten schema, tool(function, schema=...)."
            )
        elif inspect.iscoroutinefunction(getattr(item, "list_tools", None)):
            self.sources.append(item)
        elif is_foreign(item):
            from callwright.tools.foreign import adapt

            self._fixed.append(adapt(item))
        elif hasattr(item, "as_tool"):
            self._fixed.append(item.as_tool())
        elif callable(item) and not _decorated(item):
            if getattr(item, "__name__", "") == "<lambda>":
                raise ConfigError("A lambda has no name. Use tool(function, name=...), or def.")
            self._fixed.append(tool_for(item))
        elif isinstance(item, Iterable) and not _decorated(item):
            for member in item:
                self._add(member)
        else:
            self._fixed += _methods(item)

    async def current(self) -> ToolSet:
        """As the owner has them whom this code is `working_for`."""
        if not self.sources:
            return self.latest
        lists = await asyncio.gather(*(source.list_tools() for source in self.sources))
        tools = self._sets.of(lists)
        if not _is_personal(lists):
            self.latest = tools
        return tools


class _Selection(Toolbox):
    """The tools that one user is offered."""

    def __init__(self, whole: Toolbox, withheld: frozenset[Tool]) -> None:
        self._whole, self._withheld = whole, withheld
        self.sources = whole.sources
        self.latest = whole.latest.without(withheld)

    async def offered_to(self, context: Any) -> Toolbox:
        return await self._whole.offered_to(context)

    async def current(self) -> ToolSet:
        self.latest = (await self._whole.current()).without(self._withheld)
        return self.latest


def _members(item: Any) -> dict[str, Any]:
    """In order of definition, and without evaluating properties."""
    classes = reversed(type(item).__mro__[:-1])
    return {name: member for kind in classes for name, member in vars(kind).items()}


def _decorated(item: Any) -> list[str]:
    """Another decorator, such as `staticmethod`, may sit on top of @tool."""
    return [n for n, m in _members(item).items() if inspect.isroutine(m) and tool_inside(m)]


def _methods(item: Any) -> list[Tool]:
    """The methods marked with @tool or, if there are none, the public ones."""
    public = (n for n, m in _members(item).items() if inspect.isfunction(m) and n[0] != "_")
    tools = [tool_for(getattr(item, name)) for name in _decorated(item) or public]
    if not tools:
        raise ConfigError(f"This {type(item).__name__} has no public methods to use as tools.")
    return tools
