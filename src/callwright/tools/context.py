"""What a tool can receive besides its arguments. The model sees none of it."""

import math
import os
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from callwright.errors import ConfigError, ToolError
from callwright.journal import Journal
from callwright.tools.questions import Reply

T = TypeVar("T")

# Whose run this code works for: empty unless it has an owner. It reaches tools, their
# threads, approval functions, and any run that a tool starts.
run_owner: ContextVar[str] = ContextVar("callwright_owner", default="")

INJECT = object()
# A parameter annotated `Injected[User]` takes the User given as the run's `context=`.
Injected = Annotated[T, INJECT]


@dataclass(slots=True)
class ToolContext:
    """Annotate a parameter with this type to learn about the call in progress."""

    run_id: str = field(default_factory=lambda: os.urandom(8).hex())
    call_id: str = "call"
    _report: Callable[[str], None] | None = None
    _ask: Callable[[str, str | None], Awaitable[str]] | None = None
    _files: list[str] = field(default_factory=list)
    _steps_left: float = math.inf
    # Those of the run.
    owner: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    # The text of each document that was attached to the conversation, by its name.
    attachments: Mapping[str, str] = field(default_factory=dict, repr=False)
    # The one that records the run.
    journal: Journal | None = field(default=None, repr=False)
    # For a tool that has raised a Question.
    reply: Reply | None = field(default=None, repr=False)

    @property
    def idempotency_key(self) -> str:
        """The same for every attempt at this call, in any process, and for no other call."""
        from hashlib import sha256

        return sha256(f"{self.run_id}\0{self.call_id}".encode()).hexdigest()[:32]

    def progress(self, text: str) -> None:
        """Tell whoever watches the run. Any thread may call this."""
        if self._report:
            self._report(text)

    def made_file(self, path: str | os.PathLike[str]) -> None:
        """Name a file that this call wrote, so that it can be offered to the user."""
        self._files.append(os.path.abspath(path))

    async def ask(self, prompt: str, instructions: str | None = None) -> str:
        """Ask the run's model, as a recorded and counted step outside the conversation."""
        if self._ask is None:
            raise ToolError("This tool uses an agent's model, so it works only inside a run.")
        return await self._ask(prompt, instructions)


class Everything:
    """`Injected[Everything]` takes the whole context, for a rule that calls other rules."""


@dataclass(frozen=True, slots=True)
class Within:
    """The context of an agent that has its own, and takes part in another's run."""

    own: Any
    outer: Any


def find_value(context: Any, wanted: Any) -> Any:
    """`context` is one value, a list of values, or a mapping from types to values."""
    if wanted is Everything:
        return context
    if isinstance(context, Within):
        with suppress(ConfigError):
            return find_value(context.own, wanted)
        return find_value(context.outer, wanted)
    if isinstance(context, Mapping) and wanted in context:
        return context[wanted]
    given = [*context, context] if isinstance(context, list | tuple) else [context]
    try:
        return next(value for value in given if value is not None and isinstance(value, wanted))
    except (StopIteration, TypeError):
        name = getattr(wanted, "__name__", wanted)
        raise ConfigError(
            f"A tool needs a {name}, and the run has none. Give the agent context=function, or "
            f"pass context=value or context={{{name}: value}} when you start or resume it."
        ) from None
