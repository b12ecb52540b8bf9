"""Agents that take turns in one conversation."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from callwright.errors import ConfigError

from ..agent import Agent
from ..llm.schema import Message
from ..multi_agent_hub import MultiAgentHub, checked, name_pattern, replies_of
from ._group_config import members_from
from ._group_view import seen_by, words_of
from .group_chat_auto_router import STOP, GroupChatAutoRouter
from .user_agent import PENDING_USER_INPUT

_METHODS = ("manual", "round_robin", "random", "auto")
_MANUAL_TRIES = 3
_EMAIL = re.compile(r"(?<=[A-Za-z0-9])@[A-Za-z0-9-]+\.[A-Za-z]")


class GroupChat(Agent, MultiAgentHub):
    """Agents that take turns in one conversation."""

    def __init__(
        self,
        agents: list[Agent] | Mapping[str, Any],
        agent_selection_method: str | None = "auto",
        function_list: Iterable[Any] | None = None,
        llm: Any = None,
        **kwargs: Any,
    ) -> None:
        """`llm` is the host's model, and that of the members in a config."""
        super().__init__(**kwargs)
        if agent_selection_method not in _METHODS:
            raise ConfigError(
                f"agent_selection_method cannot be {agent_selection_method!r}. "
                f"Choose from {', '.join(_METHODS)}."
            )
        self.agent_selection_method = agent_selection_method
        self._agents = checked(members_from(agents, llm) if isinstance(agents, Mapping) else agents)
        if agent_selection_method == "auto":
            if llm is None:
                raise ConfigError(
                    "A model picks each speaker. Pass llm={'model': ...}, or "
                    "agent_selection_method='round_robin'."
                )
            self.host = GroupChatAutoRouter(function_list, llm, self.agents, name="host")

    def _run(
        self,
        messages: list[Message],
        lang: str = "zh",
        max_round: int = 3,
        need_batch_response: bool = True,
        mentioned_agents_name: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> Iterator[list[Message]]:
        if need_batch_response and not (isinstance(max_round, int) and max_round >= 0):
            raise ConfigError("max_round is the most turns that one run may take, such as 3.")
        queue = list(mentioned_agents_name or ())
        if any(name not in self.agent_names for name in queue):
            raise ConfigError(
                f"mentioned_agents_name is {mentioned_agents_name!r}. "
                f"Give a list of names from: {', '.join(self.agent_names)}."
            )
        said: list[Message] = []
        for _ in range(max_round if need_batch_response else 1):
            history = messages + said
            if need_batch_response and history:  # Otherwise the program keeps the queue.
                queue += [name for name in self._mentions(history[-1]) if name not in queue]
            if (agent := self._select_agent(history, queue, lang)) is None:
                break
            queue = queue[1:]
            reply: list[Message] = []
            for reply in replies_of(agent, seen_by(str(agent.name), history), **kwargs):
                yield said + reply
            said = said + reply
            if not reply or reply[-1].content == PENDING_USER_INPUT:
                break
        yield said

    def _mentions(self, message: Message) -> list[str]:
        words = _EMAIL.sub(" ", words_of(message))
        names = re.findall(f"@({name_pattern(self.agent_names)})", words)
        return [name for name in dict.fromkeys(names) if name != message.name]

    def _select_agent(
        self,
        messages: list[Message],
        mentioned_agents_name: Sequence[str] | None = None,
        lang: str = "zh",
    ) -> Agent | None:
        """None ends the chat. When no member is named, the next in order speaks."""
        if mentioned_agents_name:
            return self._agent_called(mentioned_agents_name[0])
        if self.agent_selection_method == "random":
            return random.choice(self.agents)
        chosen = self._ask_person() if self.agent_selection_method == "manual" else None
        if self.agent_selection_method == "auto":
            reply = self.host.run_nonstream(messages, lang=lang)
            written = words_of(reply[-1]) if reply else ""
            chosen = self._agent_called(written)
            if STOP in written.upper() or (not chosen and written.upper() == STOP.strip("[]")):
                return None
        return chosen or self._next_in_order(messages)

    def _ask_person(self) -> Agent | None:
        for _ in range(_MANUAL_TRIES):
            try:
                written = input(f"Who speaks next ({', '.join(self.agent_names)})? ")
            except EOFError:
                raise ConfigError(
                    "agent_selection_method='manual' reads each speaker's name from standard "
                    "input, which has ended. Choose another method, or pass mentioned_agents_name."
                ) from None
            if agent := self._agent_called(written):
                return agent
        return None

    def _next_in_order(self, messages: list[Message]) -> Agent:
        names = self.agent_names
        last = next((m.name for m in reversed(messages) if m.role != "function"), None)
        return self.agents[(names.index(last) + 1) % len(names) if last in names else 0]
