"""`hooks=`: the short way to write a capability's checks."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from callwright import background
from callwright.capabilities import BoundCall, Capability, Run
from callwright.errors import ConfigError, ToolError
from callwright.messages import ToolCall, Usage


@dataclass(frozen=True, slots=True)
class Hooks:
    """Each is a function, async or not. To veto, raise ToolError: the model reads its message.

    A `before_` hook that returns False also vetoes.
    """

    # Sees the repaired, validated call, before anyone is asked to approve it.
    before_call: Callable[[ToolCall], Any] | None = None
    # Sees the call and what the tool returned. Anything but None replaces that.
    after_call: Callable[[ToolCall, Any], Any] | None = None
    # Sees the final text, or the object for `output=`.
    before_answer: Callable[[Any], Any] | None = None
    # Sees the usage and the latest result before each request. True, or a reason, stops the run.
    should_stop: Callable[[Usage, Any], Any] | None = None

    def __post_init__(self) -> None:
        # Found later, a wrong after_call would cost the result of a side effect.
        for name, (_, *takes) in _KINDS.items():
            try:
                if (hook := getattr(self, name)) is not None:
                    inspect.signature(hook).bind(*takes)
            except TypeError:
                raise ConfigError(f"{name}= takes a function of ({', '.join(takes)}).") from None
            except ValueError:  # Some built-in functions have no signature.
                pass

    def capabilities(self) -> list[Capability]:
        return [kind(hook) for name, (kind, *_) in _KINDS.items() if (hook := getattr(self, name))]


class _Hook(Capability):
    inherited = True

    def __init__(self, function: Callable[..., Any]) -> None:
        self._call = partial(background.call, function)


class _BeforeCall(_Hook):
    async def judge_call(self, run: Run, call: BoundCall) -> None:
        if await self._call(ToolCall(call.id, call.name, call.arguments)) is False:
            raise ToolError("a check refused this call.")


class _AfterCall(_Hook):
    async def after_call(self, run: Run, call: BoundCall, value: Any) -> Any:
        return await self._call(ToolCall(call.id, call.name, call.arguments), value)


class _BeforeAnswer(_Hook):
    async def judge_answer(self, run: Run, answer: Any) -> None:
        if await self._call(answer) is False:
            raise ToolError


class _ShouldStop(_Hook):
    async def should_stop(self, run: Run) -> str | None:
        verdict = await self._call(run.view.usage, run.view.latest)
        return verdict if isinstance(verdict, str) else "hook" if verdict else None


_KINDS: dict[str, tuple[type[_Hook], *tuple[str, ...]]] = {
    "before_call": (_BeforeCall, "call"),
    "after_call": (_AfterCall, "call", "result"),
    "before_answer": (_BeforeAnswer, "answer"),
    "should_stop": (_ShouldStop, "usage", "latest"),
}
