"""What a run gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from callwright.messages import Message, Usage
from callwright.openai_format import write_message

PendingKind = Literal["approval", "outcome_unknown", "question"]
Origin = Literal["user", "tool", "stranger", "private", "nowhere"]

_ORIGINS: dict[Origin, str] = {
    "user": "was given by the user or the program",
    "tool": "is data from {}",
    "stranger": "is from untrusted text in {}",
    "private": "is private text from {}",
    "nowhere": "was given by nobody",
}


@dataclass(frozen=True, slots=True)
class Source:
    """Where a value in a call's arguments came from."""

    # Empty if the call itself was asked for. `value` is then the tool's name.
    argument: str
    value: str
    origin: Origin
    # The tool or the attachment; the call; and the words around the value there.
    name: str = ""
    call_id: str = ""
    excerpt: str = ""
    # Whether it is a reason why the call waits.
    doubted: bool = False

    @property
    def listed(self) -> str:
        return f"  {'!' if self.doubted else '-'} {self}"

    def __str__(self) -> str:
        place = f"{self.name} ({self.call_id})" if self.call_id else self.name
        how = _ORIGINS[self.origin].format(place)
        if self.origin == "private" and not place:
            how = "may be private text, encoded"
        what = f"{self.argument}: {self.value}" if self.argument else f"The call to {self.value}"
        line = f"{what} {how}" + (self.excerpt and f": “{self.excerpt}”")
        return " ".join(line.split())


@dataclass(frozen=True)
class Passage:
    """A piece of a document, with its place there."""

    file: str
    page: int  # from 1
    text: str

    @property
    def label(self) -> str:
        """How an answer cites it."""
        return f"[{self.file}, page {self.page}]"


@dataclass(frozen=True, slots=True)
class Pending:
    """A call that waits for a decision. If `outcome_unknown`, it may already have taken effect."""

    id: str
    name: str
    arguments: dict[str, Any] = field(hash=False)
    outcome_unknown: bool = False
    # For whoever decides: why a capability asks, that a file has changed since they were asked, or
    # that the conversation went on.
    note: str = field(default="", compare=False)
    sources: tuple[Source, ...] = field(default=(), compare=False)
    kind: PendingKind = field(default="approval", compare=False)
    # The roles that may decide. Empty if a function says who, and None if it is for the owner.
    approvers: tuple[str, ...] | None = field(default=None, compare=False)
    # In Unix seconds.
    expires: float | None = field(default=None, compare=False)
    run_id: str = field(default="", compare=False)
    owner: str = field(default="", compare=False)

    @property
    def is_plain_approval(self) -> bool:
        """Whether a yes that was given beforehand, to all calls, can answer it."""
        return self.kind == "approval" and not self.note and self.approvers is None

    @property
    def question(self) -> str:
        """What the person is asked. Empty unless this is a question."""
        return str(self.arguments["question"]) if self.kind == "question" else ""

    @property
    def choices(self) -> list[str]:
        """The answers that a question suggests. Any other is taken too."""
        return list(self.arguments.get("choices") or ()) if self.kind == "question" else []

    @property
    def form(self) -> dict[str, Any] | None:
        """The JSON Schema of a dict that may answer a question, if it is one of a form's."""
        return self.arguments.get("form") if self.kind == "question" else None


@dataclass(frozen=True)
class Result:
    """What a run gives back when it is done, paused or stopped."""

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
    # The name of the agent that had the conversation last.
    agent: str = ""
    # Those that its tools made and did not delete again, each once.
    files: list[Path] = field(default_factory=list)
    # The retrieved passages that the answer cites, in its order.
    sources: list[Passage] = field(default_factory=list)

    @cached_property
    def messages(self) -> list[dict[str, Any]]:
        """This run's prompt, replies and whole results, as OpenAI-style dicts."""
        return [write_message(message) for message in self._messages]
