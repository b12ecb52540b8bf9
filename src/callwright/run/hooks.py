"""A user's checks on a run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from callwright.messages import ToolCall, Usage


@dataclass(frozen=True, slots=True)
class Hooks:
    """Each is a function, async or not. To veto, raise ToolError: the model reads its message."""

    # Sees the repaired, validated call, before anyone is asked to approve it.
    before_call: Callable[[ToolCall], Any] | None = None
    # Sees the call and what the tool returned. Anything but None replaces that.
    after_call: Callable[[ToolCall, Any], Any] | None = None
    # Sees the final text, or the object for `output=`.
    before_answer: Callable[[Any], Any] | None = None
    # Sees the usage and the latest result before each request. True, or a reason, stops the run.
    should_stop: Callable[[Usage, Any], Any] | None = None
