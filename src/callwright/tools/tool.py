"""A function, with what an agent must know in order to call it."""

import copy
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, overload

from callwright import background
from callwright.errors import ConfigError
from callwright.tools.schema import Schema
from callwright.tools.signature import Signature

Approval = bool | Callable[..., Any]
DEFAULT_TIMEOUT = 120.0


class Tool:
    """Still callable as the function was. It holds no run state, so runs can share it."""

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        name: str | None = None,
        description: str | None = None,
        parameters: Schema | None = None,
        repeatable: bool = False,
        approval: Approval = False,
        timeout: float | None = DEFAULT_TIMEOUT,
        source: str = "",
        direct: bool = False,
    ) -> None:
        if not callable(function):
            raise ConfigError(f"A tool is a function, not {function!r}. Name it with name=.")
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise ConfigError(f"timeout={timeout!r}: give seconds above 0, or None for no limit.")
        if not (isinstance(approval, bool) or callable(approval)):
            raise ConfigError(f"approval={approval!r}: give True, False or a function.")
        named = function.func if isinstance(function, functools.partial) else function
        self.function = function
        self.name: str = name or getattr(named, "__name__", type(named).__name__)
        self.repeatable = repeatable
        self.approval = approval
        self.timeout = timeout
        # Where the tool came from: its prefix if another tool has the same name.
        self.source = source
        # Its result is the run's answer, as with LangChain's `return_direct`.
        self.direct = direct
        self._description = description
        self._parameters = parameters
        self.__doc__ = function.__doc__
        self.__wrapped__ = function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __get__(self, instance: Any, owner: type | None = None) -> "Tool":
        if instance is None or not inspect.isfunction(self.function):
            return self
        bound = copy.copy(self)
        bound.function = bound.__wrapped__ = self.function.__get__(instance, owner)
        bound.__dict__.pop("signature", None)
        return bound

    def __repr__(self) -> str:
        return f"<Tool {self.name}>"

    @functools.cached_property
    def signature(self) -> Signature:
        # Not at decoration, when the types that the annotations name may not exist yet.
        try:
            signature = Signature(self.function, self._parameters)
            self._check_approval(signature.schema["properties"])
            return signature
        except (ValueError, TypeError) as error:
            raise ConfigError(f"Cannot use {self.name} as a tool: {error}") from None

    def _check_approval(self, names: Iterable[str]) -> None:
        """A predicate that misspelt a name could otherwise let every call through."""
        wanted = inspect.signature(self.approval).parameters if callable(self.approval) else {}
        for name, p in wanted.items():
            needed = p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
            if needed and name not in (*names, "self", "arguments"):
                raise ConfigError(
                    f"its approval function takes {name!r}. Choose from the tool's parameters "
                    f"({', '.join(names) or 'none'}), or take `arguments` for a dict of them all."
                )

    @property
    def description(self) -> str:
        return self.signature.description if self._description is None else self._description

    @property
    def parameters(self) -> Schema:
        return self.signature.schema

    @property
    def spec(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}

    async def needs_approval(self, values: dict[str, Any]) -> bool:
        """A predicate names the arguments that it wants, or takes them all as `arguments`."""
        if isinstance(self.approval, bool):
            return self.approval
        defaults = inspect.signature(self.function).parameters.values()
        known = dict.fromkeys(self.parameters["properties"])
        known |= {
            p.name: p.default for p in defaults if p.name in known and p.default is not p.empty
        }
        known |= values
        wanted = inspect.signature(self.approval).parameters
        offered = {"self": getattr(self.function, "__self__", None), "arguments": known} | known
        if any(p.kind is p.VAR_KEYWORD for p in wanted.values()):
            wanted = {**known, **{name: None for name in wanted if name in offered}}  # type: ignore[assignment]
        given = {name: offered[name] for name in wanted if name in offered}
        return bool(await background.call(self.approval, **given))


def is_foreign(item: Any) -> bool:
    """LangChain's and Qwen-Agent's tools, known by shape so that neither need be installed."""
    shapes = (("name", "args_schema", "ainvoke"), ("name", "parameters", "call"))
    return any(all(hasattr(item, name) for name in shape) for shape in shapes)


@overload
def tool(
    function: Callable[..., Any],
    /,
    *,
    repeatable: bool = ...,
    approval: Approval = ...,
    timeout: float | None = ...,
    name: str | None = ...,
    description: str | None = ...,
    schema: Mapping[str, Any] | None = ...,
) -> Tool: ...
@overload
def tool(
    *,
    repeatable: bool = ...,
    approval: Approval = ...,
    timeout: float | None = ...,
    name: str | None = ...,
    description: str | None = ...,
    schema: Mapping[str, Any] | None = ...,
) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(
    function: Callable[..., Any] | None = None,
    /,
    *,
    repeatable: bool = False,
    approval: Approval = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    name: str | None = None,
    description: str | None = None,
    schema: Mapping[str, Any] | None = None,
) -> Any:
    """Say how a function may be used. A tool has side effects unless it is `repeatable`.

    `schema` is a handwritten OpenAI tool definition, used in place of the signature.
    """
    written = dict((schema or {}).get("function", schema) or {})
    if "properties" in written or written.get("type") == "object":
        written = {"parameters": written}

    def decorate(function: Callable[..., Any]) -> Tool:
        if is_foreign(function):
            from callwright.tools.foreign import adapt

            function = adapt(function)
            return tool(
                function,
                repeatable=repeatable,
                approval=approval,
                timeout=timeout,
                name=name,
                description=description,
                schema=schema or function.spec,
            )
        return Tool(
            function.function if isinstance(function, Tool) else function,
            name=name or written.get("name"),
            description=description or written.get("description"),
            parameters=None if schema is None else written.get("parameters") or {},
            repeatable=repeatable,
            approval=approval,
            timeout=timeout,
            direct=isinstance(function, Tool) and function.direct,
        )

    return decorate if function is None else decorate(function)
