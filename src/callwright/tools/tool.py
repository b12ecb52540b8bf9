"""A function, with what an agent must know in order to call it."""

import copy
import functools
import inspect
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from callwright.callers import Caller, read_roles
from callwright.errors import ConfigError, ToolError
from callwright.redaction import redact_error
from callwright.tools.injection import Rule
from callwright.tools.schema import Schema
from callwright.tools.signature import Signature
from callwright.tools.touches import Touches
from callwright.tools.wrappers import fixed_arguments, layers, owner, partials

Approval = bool | Callable[..., Any]
Approvers = Sequence[str] | Callable[..., Any]
DEFAULT_TIMEOUT = 120.0


class Tool:
    """Still callable as the function was. It holds no run state, so runs can share it."""

    # Whether it hands a task to an agent.
    delegates = False
    # Whether it talks to the open world, so that its results are no secret and its arguments leave.
    public = False
    # Whether the sources of its arguments are checked.
    provenance = True
    # Whether it is a question, whose result is a person's answer.
    asks = False
    # Who may decide its calls, if not the run's owner; and the users who are offered it.
    approvers: Approvers | None = None
    when: Callable[..., Any] | None = None
    # Whether the model sees its results whole, however long they are.
    shown_whole = False
    # What it returns, where its function's annotation does not say.
    result_schema: Schema | None = None
    # Raises ToolError for arguments that fit its schema and will be refused all the same, so that
    # nobody is asked to approve them. It runs on the event loop, and looks at nothing else.
    precheck: Callable[[dict[str, Any]], None] | None = None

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
        untrusted: bool | None = None,
    ) -> None:
        """For a function of our own. A user's may wrap a tool, so it goes through `tool_for`."""
        if not callable(function):
            raise ConfigError(f"A tool is a function, not {function!r}. Name it with name=.")
        if inner := tool_inside(function):
            raise ConfigError(f"This wraps the tool {inner.name}. Pass it to tool(...).")
        named = function.func if isinstance(function, functools.partial) else function
        self.function = function
        self.name: str = name or getattr(named, "__name__", type(named).__name__)
        self.repeatable = repeatable
        self.approval = approval
        # Whether its results may hold a stranger's text. None if nobody has said.
        self.untrusted = untrusted
        self.timeout = timeout
        # Where the tool came from: its prefix if another tool has the same name.
        self.source = source
        # Its result is the run's answer, as with LangChain's `return_direct`.
        self.direct = direct
        # From the tool's object and its arguments to its files. Set it with `touching`.
        self.touches: Callable[[Any, dict[str, Any]], Touches] | None = None
        self._description = description
        self._parameters = parameters
        # The function that the approval function was written for.
        self._judged = function
        self._approval_stated = False
        self.__doc__ = function.__doc__
        self._settle()

    def _settle(self) -> None:
        """Checks the settings, and brings in line what follows from them."""
        timeout, approval = self.timeout, self.approval
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise ConfigError(f"timeout={timeout!r}: give seconds above 0, or None for no limit.")
        if not (isinstance(approval, bool) or callable(approval)):
            raise ConfigError(f"approval={approval!r}: give True, False or a function.")
        if not (self.when is None or callable(self.when)):
            raise ConfigError("when= takes a function whose parameters are Injected[T].")
        if not (self.approvers is None or callable(self.approvers)):
            self.approvers = read_roles(self.approvers)
            if not self.approvers:
                raise ConfigError("approvers= is empty, so nobody could decide. Name a role.")
        if self.asks and (approval is not True or self.approvers):
            raise ConfigError(f"{self.name} always waits, and for the run's owner.")
        self.__name__ = self.name  # So that `functools.wraps` hands it on.
        self.__wrapped__ = self.function
        self.__dict__.pop("signature", None)

    def but(self, **changes: Any) -> "Tool":
        """A copy, so that its class and every setting not in `changes` carry over."""
        changed = copy.copy(self)
        vars(changed).update(changes)
        if "approval" in changes:
            changed._judged, changed._approval_stated = changed.function, True
        changed._settle()
        return changed

    def guarded_as(self, inner: "Tool") -> "Tool":
        """A copy that stands for `inner`, and so is repeated and trusted as that is."""
        kept = ("repeatable", "untrusted", "public", "provenance", "approvers", "when")
        return self.but(**{name: getattr(inner, name) for name in kept})

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __get__(self, instance: Any, kind: type | None = None) -> "Tool":
        if instance is None or not inspect.isfunction(self.function):
            return self
        method = self.function.__get__(instance, kind)
        return _as_overridden(self.but(function=method, _judged=method))

    def __repr__(self) -> str:
        return f"<Tool {self.name}>"

    @functools.cached_property
    def signature(self) -> Signature:
        # Not at decoration, when the types that the annotations name may not exist yet.
        try:
            signature = Signature(self.function, self._parameters)
            self._check_approval(signature)
            if self.when:
                Rule(self.when).check("when=")
            if callable(self.approvers):
                rule = Rule(self.approvers)
                rule.check("approvers=", *_deciders(rule))
            return signature
        except (ValueError, TypeError) as error:
            raise ConfigError(f"Cannot use {self.name} as a tool: {error}") from None

    def _check_approval(self, signature: Signature) -> None:
        """A predicate that misspelt a name could otherwise let every call through."""
        if not callable(self.approval):
            return
        names = [*signature.schema["properties"], *filter(None, signature.fixed)]
        wanted = Rule(self.approval).rest.parameters
        for name, p in wanted.items():
            needed = p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
            if needed and name not in (*names, "self", "arguments"):
                raise ConfigError(
                    f"its approval function takes {name!r}. Choose from the tool's parameters "
                    f"({', '.join(names) or 'none'}), or take `arguments` for a dict of them all."
                )
        takes_all = "arguments" in wanted or any(p.kind is p.VAR_KEYWORD for p in wanted.values())
        if self._judged is self.function:
            return
        left = {*inspect.signature(self.function).parameters, *signature.fixed}
        before = list(inspect.signature(self._judged).parameters)
        if owner(self.function) is not None and owner(self._judged) is None:
            del before[:1]
        for name in before:
            if name not in left and (takes_all or name in wanted):
                raise ConfigError(
                    f"its wrapper hides {name!r} from the approval function. "
                    "State the approval anew: tool(wrapper, approval=...)."
                )

    @property
    def author(self) -> str:
        """Whose words its results are."""
        return ("public" if self.public else "stranger") if self.untrusted else "tool"

    @property
    def description(self) -> str:
        return self.signature.description if self._description is None else self._description

    @property
    def public_description(self) -> str:
        """For a server's callers, who may not see all that its model does."""
        return self.description

    @property
    def parameters(self) -> Schema:
        return self.signature.schema

    @property
    def spec(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}

    def _all_arguments(self, values: dict[str, Any]) -> dict[str, Any]:
        defaults = inspect.signature(self.function).parameters.values()
        known = dict.fromkeys(self.parameters["properties"])
        known |= {
            p.name: p.default for p in defaults if p.name in known and p.default is not p.empty
        }
        return (
            known | values | {name: value for name, value in self.signature.fixed.items() if name}
        )

    def files_for(self, arguments: dict[str, Any]) -> Touches:
        """None for arguments that the tool will refuse anyway."""
        if self.touches:
            with suppress(ToolError, ConfigError):
                values = self.signature.read(arguments)
                return self.touches(owner(self.function), self._all_arguments(values))
        return Touches()

    async def needs_approval(self, values: dict[str, Any], context: Any = None) -> bool:
        """A predicate names the arguments that it wants, or takes them all as `arguments`."""
        if isinstance(self.approval, bool):
            return self.approval
        known, rule = self._all_arguments(values), Rule(self.approval)
        wanted = rule.rest.parameters
        offered = {"self": owner(self.function), "arguments": known} | known
        if any(p.kind is p.VAR_KEYWORD for p in wanted.values()):
            wanted = {**known, **{name: None for name in wanted if name in offered}}  # type: ignore[assignment]
        given = {name: offered[name] for name in wanted if name in offered}
        return bool(await rule(context, **given))

    async def is_offered(self, context: Any) -> bool:
        return self.when is None or bool(await Rule(self.when)(context))

    @property
    def roles(self) -> list[str] | None:
        """Its approvers, as the record has them."""
        if self.approvers is None:
            return None
        return [] if callable(self.approvers) else list(self.approvers)

    async def is_approver(self, decider: Caller, owner: str) -> bool:
        if not callable(self.approvers):
            return not set(decider.roles).isdisjoint(self.approvers or ())
        rule = Rule(self.approvers)
        given = [owner, decider.owner, decider.roles][: len(_deciders(rule))]
        try:
            return bool(await rule(None, *given))
        except Exception as error:  # As for a stranger, who must not learn that the run exists.
            why = redact_error(repr(error))
            logging.getLogger("callwright").warning("approvers= of %s raised %s", self.name, why)
            return False


def _deciders(approvers: Rule) -> tuple[str, ...]:
    return ("owner", "decider", "roles")[: 2 + ("roles" in approvers.rest.parameters)]


def touching(files: Callable[[Any, dict[str, Any]], Touches]) -> Callable[[Tool], Tool]:
    """Above @tool. `files(self, arguments)` runs on the event loop, so it must be quick."""
    return lambda made: made.but(touches=files)


def public(made: Tool) -> Tool:
    """Above @tool, for one that reads the web or another's agent."""
    return made.but(untrusted=True, public=True)


def tool_inside(function: Any) -> Tool | None:
    """The outermost tool that `function` is or wraps."""
    return next((layer for layer in layers(function) if isinstance(layer, Tool)), None)


def tool_for(function: Callable[..., Any], base: Tool | None = None) -> Tool:
    """`function` as a tool, with the settings of `base` or else of the tool that it wraps."""
    if isinstance(function, Tool):
        return function
    if (base := base or tool_inside(function)) is None:
        return _as_overridden(Tool(function))
    if type(base) is not Tool:  # It is called with more than its arguments.
        raise ConfigError(
            f"{base.name} is an agent, so a partial or a wrapper cannot call it. Use "
            "tool(agent, name=..., approval=...), or call its run() in a function of your own."
        )
    if base._parameters is not None and any(layer.args for layer in partials(function)):
        fixed = fixed_arguments(function).keys() - fixed_arguments(base.function).keys()
        taken = inspect.signature(base.function).parameters.values()
        if any(p.kind is p.POSITIONAL_ONLY and p.name in fixed for p in taken):
            raise ConfigError(f"{base.name} takes arguments by name: partial(tool, name=value).")
    # A wrapper may change the arguments on their way, so only the call itself can check them.
    name = _new_name(function, base)
    return _as_overridden(base.but(function=function, name=name, precheck=None))


def _new_name(function: Callable[..., Any], base: Tool) -> str:
    """That of `base`, unless a wrapper was given a name of its own."""
    for layer, inner in pairwise(layers(function)):
        if layer is base or layer == base.function:
            break
        name = getattr(layer, "__name__", None)
        if name and name != getattr(inner, "__name__", name):
            return str(name)
    return base.name


def _as_overridden(made: Tool) -> Tool:
    """A method is as guarded as the one that it overrides, unless it says otherwise."""
    if (instance := owner(made.function)) is None:
        return made
    work = layers(made.function)[-1]
    name = getattr(work, "__name__", "")
    versions = [vars(kind)[name] for kind in type(instance).__mro__ if name in vars(kind)]
    at = next((n for n, version in enumerate(versions) if layers(version)[-1] is work), None)
    overridden = list(filter(None, map(tool_inside, versions[at + 1 :]))) if at is not None else []
    if made.untrusted is None and (marked := next((t for t in overridden if t.untrusted), None)):
        made = made.but(untrusted=True, public=marked.public)
    marked = next((each for each in overridden if each._approval_stated), None)
    if marked and made.approval is False and not made._approval_stated:
        made = made.but(approval=marked.approval, touches=made.touches or marked.touches)
        made._judged = marked._judged
    return with_rules_of(overridden, made)


def with_rules_of(others: Sequence[Tool], made: Tool) -> Tool:
    """It takes their `approvers` and `when`, where it has none of its own."""
    for name in ("approvers", "when"):
        rules = (getattr(each, name) for each in others)
        if getattr(made, name) is None and (rule := next(filter(None, rules), None)):
            made = made.but(**{name: rule})
    return made


def is_foreign(item: Any) -> bool:
    """LangChain's and Qwen-Agent's tools, known by shape so that neither need be installed."""
    shapes = (("name", "args_schema", "ainvoke"), ("name", "parameters", "call"))
    return any(all(hasattr(item, name) for name in shape) for shape in shapes)
