"""A feature as one piece beside the core: what it may define, and what it is handed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from callwright.errors import ToolError
from callwright.messages import ToolCall
from callwright.models.draft import Completion
from callwright.models.model import Model
from callwright.models.turn import Send, Turn
from callwright.result import Pending, Source
from callwright.run.limits import Limits
from callwright.run.run import Run
from callwright.tools.tool import Tool


@dataclass(frozen=True, slots=True)
class Opening:
    """A run that is about to begin."""

    text: str
    # The pages of each attached document, by name; and each result that was passed back, by id.
    documents: Mapping[str, list[str]]
    results: Mapping[str, str]
    window: int
    limits: Limits


@dataclass(slots=True)
class BoundCall(ToolCall):
    """A call, with the tool that it names."""

    tool: Tool = field(kw_only=True, repr=False)
    # Who wrote the arguments: "model", "plan", "script", "workflow", or an editing "person".
    asker: str = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Interrupt:
    """Has a person approve the call. They are shown `note`."""

    note: str


@dataclass(frozen=True, slots=True)
class Answered:
    """The call is not made. The model is told that it was made before, with this result."""

    value: Any


class Doubt(ToolError):
    """From `judge_answer`: if the model stands by its answer, that is judged a second time."""

    PREFIX = "Check this first. "

    def __init__(self, message: str) -> None:
        super().__init__(self.PREFIX + message)


class Capability:
    """A feature beside the loop. Define the methods that you need.

    Runs share it, so it holds nothing of a run's. What it decides is recorded, and a resumed
    run reads that and does not ask again. Raise ToolError to refuse: the model reads it.
    """

    # Whether `may_start_early`, `judge_call`, `after_call`, `should_stop` and `on_pending` cover
    # other agents too.
    inherited = False
    # Those that it asks besides the agent's, so that their keys and prices are checked in time.
    models: Sequence[Model] = ()

    def tools(self) -> Iterable[Any]:
        """They join the agent's. If it defines `offer`, that says when a RunTool is listed."""
        return ()

    async def abridge(self, opening: Opening) -> Mapping[str, str]:
        """What the model sees in place of some of the prompt's documents and results."""
        return {}

    async def instructions(self, run: Run) -> str:
        """Added to the agent's, before its first turn."""
        return ""

    async def should_stop(self, run: Run) -> str | None:
        """Before each request: a reason to stop the run."""

    async def offer(self, run: Run, names: Sequence[str]) -> Sequence[str]:
        """The tools that the next turn lists."""
        return names

    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        """The reply that joins the conversation. Any other that `send` gave is only counted."""
        return await send(turn)

    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        """Whether a repeatable call may start before its reply has ended, and so unjudged. Unless
        it says so here, one that defines `ask`, `arguments` or `judge_call` has every call wait."""
        return False

    def arguments(self, run: Run, call: BoundCall) -> dict[str, Any]:
        """Before they are repaired and validated."""
        return call.arguments

    async def judge_call(self, run: Run, call: BoundCall) -> Interrupt | Answered | None:
        """Sees the call as it would run, before anyone is asked to approve it."""

    async def explain(self, run: Run, call: BoundCall) -> Sequence[Source]:
        """Where the arguments of a call that waits came from, for the person who decides."""
        return ()

    async def on_pending(self, run: Run, pending: Pending) -> None:
        """A call has begun to wait for a person. If this fails, the next resume tries again."""

    async def after_call(self, run: Run, call: BoundCall, value: Any) -> Any:
        """Anything but None replaces what the tool returned."""

    def show(self, run: Run, call_id: str, text: str) -> str:
        """What the model sees of a result, which the record keeps whole."""
        return text

    async def judge_answer(self, run: Run, answer: Any) -> None:
        """Sees the final text, or the object for `output=`."""
