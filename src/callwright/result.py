"""What a run gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from callwright.messages import Message, Usage
from callwright.openai_format import write_message

PendingKind = Literal["approval", "outcome_unknown"]


@dataclass(frozen=True, slots=True)
class Pending:
    """A call that waits for a decision. If `outcome_unknown`, it may already have taken effect."""

    id: str
    name: str
    arguments: dict[str, Any]
    outcome_unknown: bool = False
    # For whoever decides: why a capability asks, that a file has changed since they were asked, or
    # that the conversation went on.
    note: str = field(default="", compare=False)

    @property
    def kind(self) -> PendingKind:
        return "outcome_unknown" if self.outcome_unknown else "approval"


@dataclass(frozen=True)
class Result:
    text: str
    output: Any
    status: Literal["done", "paused", "stopped"]
    # Why the run paused or stopped; empty when it is done.
    reason: str
    pending: list[Pending]
    run_id: str
    usage: Usage
    usage_by_model: dict[str, Usage] = field(repr=False)
    _messages: Sequence[Message] = field(repr=False)

    @cached_property
    def messages(self) -> list[dict[str, Any]]:
        """This run's prompt, replies and whole results, as OpenAI-style dicts."""
        return [write_message(message) for message in self._messages]
