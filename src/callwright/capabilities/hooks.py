"""`hooks=`: the short way to write a capability's checks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from callwright.capabilities import BoundCall, Capability, Run
from callwright.errors import ConfigError, ToolError
from callwright.messages import ToolCall
from callwright.result import Pending
from callwright.tools.injection import Rule


@dataclass(frozen=True, slots=True)
class Hooks:
    """Checks of your own on a run's calls and answer.

    Each is a function, async or not. To veto, raise ToolError: the model reads its message.

    A `before_` hook that returns False also vetoes. Any may take `Injected` parameters too.
    """

    # Sees the repaired, validated call, before anyone is asked to approve it.
    before_call: Callable[..., Any] | None = None
    # Sees the call and what the tool returned. Anything but None replaces that.
    after_call: Callable[..., Any] | None = None
    # Sees the final text, or the object for `output=`.
    before_answer: Callable[..., Any] | None = None
    # Sees the usage and the latest result before each request. True, or a reason, stops the run.
    should_stop: Callable[..., Any] | None = None
    # Sees each call, approval or question, that begins to wait for a person.
    on_pending: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        # Found later, a wrong after_call would cost the result of a side effect.
        for name, (_, *takes) in _KINDS.items():
            if (hook := getattr(self, name)) is not None:
                if not callable(hook):
                    raise ConfigError(f"{name}= takes a function of ({', '.join(takes)}).")
                Rule(hook).check(f"{name}=", *takes)

    def capabilities(self) -> list[Capability]:
        hooks = ((kind, getattr(self, name)) for name, (kind, *_) in _KINDS.items())
        return [kind(Rule(hook)) for kind, hook in hooks if hook]


@dataclass(frozen=True)
class _Hook(Capability):
    rule: Rule
    inherited = True


class _BeforeCall(_Hook):
    async def judge_call(self, run: Run, call: BoundCall) -> None:
        if await self.rule(run.context, ToolCall(call.id, call.name, call.arguments)) is False:
            raise ToolError("a check refused this call.")


class _AfterCall(_Hook):
    async def after_call(self, run: Run, call: BoundCall, value: Any) -> Any:
        return await self.rule(run.context, ToolCall(call.id, call.name, call.arguments), value)


class _BeforeAnswer(_Hook):
    async def judge_answer(self, run: Run, answer: Any) -> None:
        if await self.rule(run.context, answer) is False:
            raise ToolError


class _ShouldStop(_Hook):
    async def should_stop(self, run: Run) -> str | None:
        verdict = await self.rule(run.context, run.view.usage, run.view.latest)
        return verdict if isinstance(verdict, str) else "hook" if verdict else None


class _OnPending(_Hook):
    async def on_pending(self, run: Run, pending: Pending) -> None:
        await self.rule(run.context, pending)


_KINDS: dict[str, tuple[type[_Hook], *tuple[str, ...]]] = {
    "before_call": (_BeforeCall, "call"),
    "after_call": (_AfterCall, "call", "result"),
    "before_answer": (_BeforeAnswer, "answer"),
    "should_stop": (_ShouldStop, "usage", "latest"),
    "on_pending": (_OnPending, "pending"),
}
