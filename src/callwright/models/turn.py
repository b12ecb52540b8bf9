"""A request for a conversation's next message, as a capability may change it."""

from collections.abc import Awaitable, Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from callwright.errors import ConfigError
from callwright.messages import Message
from callwright.models.draft import Completion
from callwright.models.model import Model
from callwright.models.request import Constraint

Rewrite = Callable[[Sequence[Message]], Sequence[Message]]


@dataclass(slots=True)
class Turn:
    """The request for a conversation's next message."""

    key: str
    model: Model
    tool_choice: str
    # The estimated tokens of the instructions and the tools.
    overhead: int
    with_tools: bool = True
    # The names of the tools to send, if not all that are on offer.
    only: Sequence[str] | None = None
    # While this gives True, the reply's text is not streamed.
    quiet: Callable[[], bool] = bool
    rewrites: tuple[Rewrite, ...] = ()
    constraint: Constraint | None = None

    def but(self, *, rewrite: Rewrite | None = None, **changes: Any) -> "Turn":
        """A copy with these fields changed.

        `rewrite` is given the view when the request is sent, by when it may have shrunk.
        """
        turn = replace(self, rewrites=self.rewrites + ((rewrite,) if rewrite else ()), **changes)
        if not (isinstance(turn.model, Model) and callable(turn.quiet)):
            raise ConfigError("turn.but() takes a Model for model=, and a function for quiet=.")
        return turn

    def rewritten(self, view: Sequence[Message]) -> Sequence[Message]:
        """A rewrite works on copies, so it may change them in place."""
        messages: Sequence[Message] = [replace(m, calls=deepcopy(m.calls)) for m in view]
        for rewrite in self.rewrites:
            messages = rewrite(messages)
            if not isinstance(messages, Sequence) or {*map(type, messages)} != {Message}:
                raise ConfigError("A rewrite must return a list of one or more Message objects.")
        return messages


# Sends a turn to the model, by way of the capabilities that come later.
Send = Callable[[Turn], Awaitable[Completion]]
