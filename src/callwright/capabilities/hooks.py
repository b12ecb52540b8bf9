"""A user's checks on a run."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from callwright.errors import ConfigError
from callwright.messages import ToolCall, Usage

_TAKES = {
    "before_call": ("call",),
    "after_call": ("call", "result"),
    "before_answer": ("answer",),
    "should_stop": ("usage", "latest"),
}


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
        for name, takes in _TAKES.items():
            try:
                if (hook := getattr(self, name)) is not None:
                    inspect.signature(hook).bind(*takes)
            except TypeError:
                raise ConfigError(f"{name}= takes a function of ({', '.join(takes)}).") from None
            except ValueError:  # Some built-in functions have no signature.
                pass
