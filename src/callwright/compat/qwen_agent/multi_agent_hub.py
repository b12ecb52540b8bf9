"""What the agents that are made of other agents share."""

import re
from collections.abc import Iterator
from typing import Any

from callwright.errors import ConfigError

from .agent import Agent
from .llm.schema import Message


class MultiAgentHub:
    """The base of agents that are made of other agents.

    A subclass sets `_agents`.
    """

    _agents: Any = None

    @property
    def agents(self) -> list[Agent]:
        """The members, each with a name of its own."""
        return checked(self._agents)

    @property
    def agent_names(self) -> list[str]:
        """Their names, in the same order."""
        return [str(agent.name) for agent in self.agents]

    @property
    def nonuser_agents(self) -> list[Agent]:
        """The members that are not people."""
        return [agent for agent in self.agents if not agent._is_human]

    def _agent_called(self, written: str) -> Agent | None:
        """The one that a model means, which may have added quotes or words, or changed the case."""
        agents = self.agents
        if exact := [agent for agent in agents if agent.name == written.strip()]:
            return exact[0]
        found = re.search(name_pattern(self.agent_names), written, re.IGNORECASE)
        named = (a for a in agents if found and str(a.name).lower() == found[0].lower())
        return next(named, None)


def checked(agents: Any) -> list[Agent]:
    if not (isinstance(agents, list) and agents and all(isinstance(a, Agent) for a in agents)):
        raise ConfigError("agents is a list of one or more agents, such as Assistant(name=...).")
    names = [agent.name for agent in agents]
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise ConfigError("One of the agents has no name. Give each a name=.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise ConfigError(f"Two agents are named {twice[0]!r}. Give each its own name=.")
    return agents


def name_pattern(names: list[str]) -> str:
    """Finds the longest name, and not Ann in Anna. Chinese has no spaces to go by."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    edge = "(?:(?<![A-Za-z0-9_])|(?![A-Za-z0-9_]))"
    return f"{edge}(?:{choices}){edge}"


def roster(agents: list[Agent]) -> str:
    return "\n".join(
        f"- {agent.name}{' (a person)' * agent._is_human}: {agent.description or ''}".rstrip(": ")
        for agent in agents
    )


def replies_of(agent: Agent, messages: list[Message], **kwargs: Any) -> Iterator[list[Message]]:
    """Its replies, under its own name even if it has agents of its own."""
    for reply in agent.run(messages=messages, **kwargs):
        yield [
            each.model_copy(update={"name": agent.name}) if each.role == "assistant" else each
            for each in reply
        ]
