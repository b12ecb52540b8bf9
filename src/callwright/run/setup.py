"""An agent's configuration, in the form that a run reads. Runs share it and never change it."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from callwright.capabilities.hooks import Hooks
from callwright.events import CallFinished, CallStarted, ModelReplied
from callwright.journal import Journal
from callwright.models.model import Model
from callwright.models.request import Request, Thinking
from callwright.models.router import Router
from callwright.run.limits import Limits
from callwright.tools.search import ToolSearch
from callwright.tools.tool import Tool
from callwright.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from callwright.run.output import Output
    from callwright.run.run import Run

Strategy = Callable[["Run"], Awaitable[Any]]


# The tools that a run adds itself. `final_answer` joins them when an agent has an output=.
BUILT_IN = ("read_result", "find_tools", "run_plan")


class StandIn(Protocol):
    """Takes a run's steps in place of its models and tools, as a replay does."""

    async def reply(
        self, run: "Run", key: str, models: Sequence[Model], request: Request
    ) -> ModelReplied: ...

    async def result(self, run: "Run", intent: CallStarted) -> CallFinished: ...

    async def value(self, run: "Run", key: str) -> Any: ...


@dataclass(frozen=True, slots=True)
class Setup:
    name: str
    # The fallback chain or, with a router, all that it chooses from.
    models: list[Model]
    router: Router | None
    summarizer: list[Model]
    toolbox: Toolbox
    instructions: str
    output: "Output | None"
    strategy: Strategy
    limits: Limits
    hooks: tuple[Hooks, ...]
    tool_search: ToolSearch | None
    thinking: Thinking
    tool_choice: str
    journal: Journal


class Composite(Tool):
    """A tool made of steps: `async function(run, call_id, /, **arguments)`.

    On resume it starts over and finds its steps recorded, so it is always repeatable.
    """

    def __init__(
        self, function: Callable[..., Any], *, agent: Setup | None = None, **about: Any
    ) -> None:
        super().__init__(function, repeatable=True, timeout=None, **about)
        # Hooks see calls to agents, but not the run's own machinery.
        self.agent = agent

    @property
    def public_description(self) -> str:
        """An agent with no description is known to its caller by its instructions."""
        private = self.agent and self.description == self.agent.instructions[:300]
        return f"Hand a task to {self.name}." if private else self.description


def is_agent(tool: Tool) -> bool:
    return isinstance(tool, Composite) and tool.agent is not None


def agents_within(setup: Setup) -> Iterator[Setup]:
    """The agent, and each that it can hand a task to."""
    yield setup
    for tool in setup.toolbox.latest.by_name.values():
        if isinstance(tool, Composite) and tool.agent:
            yield from agents_within(tool.agent)


def setup_at(root: Setup, route: Sequence[str]) -> Setup | None:
    """The agent that these tools lead to. None for one that only a workflow's code knows."""
    for name in route:
        tool = root.toolbox.latest.by_name.get(name)
        if not isinstance(tool, Composite) or tool.agent is None:
            return None
        root = tool.agent
    return root


def parameters(required: list[str], **properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required}
