"""An agent, whole: its settings, its strategy and capabilities, and the agents that it can call."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from callwright.messages import FINAL_ANSWER
from callwright.redaction import redact
from callwright.run.dispatch import Capabilities
from callwright.run.run import Run
from callwright.run.settings import Settings
from callwright.tools.run_tool import RunTool

Strategy = Callable[[Run], Awaitable[Any]]


@dataclass(frozen=True, slots=True)
class Setup(Settings):
    strategy: Strategy
    capabilities: Capabilities


class AgentTool(RunTool):
    """Its calls are judged and approved as any tool's are."""

    delegates = True
    agent: Setup

    @property
    def public_description(self) -> str:
        """An agent with no description is known to its caller by its instructions."""
        private = self.description == self.agent.instructions[:300]
        return f"Hand a task to {self.name}." if private else self.description


def instructions_for(setup: Setup, extra: str = "") -> str:
    typed = f"When you have the answer, give it by calling {FINAL_ANSWER}." if setup.output else ""
    parts = (setup.instructions, extra, getattr(setup.strategy, "guidance", ""), typed)
    return redact("\n\n".join(filter(None, parts)))


def agents_within(setup: Setup) -> Iterator[Setup]:
    """The agent, and each that it can hand a task to."""
    yield setup
    for tool in setup.toolbox.latest.by_name.values():
        if isinstance(tool, AgentTool):
            yield from agents_within(tool.agent)


def agent_at(root: Settings, route: Sequence[str]) -> Settings | None:
    """The agent that these tools lead to. None for one that only a workflow's code knows."""
    for name in route:
        if not isinstance(tool := root.toolbox.latest.by_name.get(name), AgentTool):
            return None
        root = tool.agent
    return root
