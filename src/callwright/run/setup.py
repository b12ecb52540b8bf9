"""An agent, whole: its settings, its strategy and capabilities, and the agents that it can call."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from callwright.errors import ConfigError
from callwright.messages import FINAL_ANSWER
from callwright.redaction import redact
from callwright.run.dispatch import Capabilities
from callwright.run.output import Answer
from callwright.run.run import Run
from callwright.run.settings import Settings
from callwright.tools.context import Within
from callwright.tools.run_tool import RunTool

Strategy = Callable[[Run], Awaitable[Any]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup(Settings):
    strategy: Strategy
    capabilities: Capabilities
    # For an agent that may call it.
    description: str = ""
    # Those that it can pass the conversation to, or their names; and what then sees a run through.
    handoffs: tuple["AgentTool | str", ...] = ()
    relay: Callable[..., Awaitable[Answer]] | None = None

    @property
    def team(self) -> dict[str, "Setup"]:
        """Itself, and all that its conversation can come to."""
        others = (each.agent.team for each in self.handoffs if isinstance(each, AgentTool))
        return {name: each for team in others for name, each in team.items()} | {self.name: self}

    async def for_run(self, owner: str, given: Any = None, outer: Any = None) -> "Setup":
        """As that owner has it. `outer` is the context of the agent in whose run it takes part."""
        if given is None and self.find_context:
            given = await self.find_context(None, owner)
        context = given if outer is None else outer if given is None else Within(given, outer)
        text = (
            await self.find_instructions(context) if self.find_instructions else self.instructions
        )
        if not isinstance(text, str):
            raise ConfigError(
                f"instructions= returned {type(text).__name__}, and must return text."
            )
        toolbox = await self.toolbox.offered_to(context)
        return replace(self, context=context, instructions=text, toolbox=toolbox)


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
    """The agent, and each that it can hand a task or the conversation to."""
    for member in setup.team.values():
        yield member
        for tool in member.toolbox.latest.by_name.values():
            if isinstance(tool, AgentTool):
                yield from agents_within(tool.agent)


def agent_at(root: Settings, route: Sequence[tuple[str, str]]) -> Settings | None:
    """The one that `State.route_to` leads to. None for one that only a workflow's code knows."""
    for called, name in route:
        if called:
            if not isinstance(tool := root.toolbox.latest.whole.by_name.get(called), AgentTool):
                return None
            root = tool.agent
        root = root.team.get(name, root) if isinstance(root, Setup) else root
    return root
