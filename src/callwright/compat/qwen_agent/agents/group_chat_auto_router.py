"""The host of a group chat, whose reply is the name of the next speaker."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..agent import Agent
from ..llm.schema import Message
from ..multi_agent_hub import checked, roster
from ._group_view import line_of

STOP = "[STOP]"
_INSTRUCTIONS = """\
You chair a group chat, and decide who speaks next. The members are:
{roster}

You will get the chat so far, each entry starting with its speaker's name. Go mostly by the latest \
entries. Pick a person only when the chat cannot go on without them.

Write one member's name, exactly as it is listed, and nothing else. If the matter is settled, or a \
person wants to end the chat, write {stop} instead."""


class GroupChatAutoRouter(Agent):
    """The host of a group chat. Its reply is the name of the next speaker."""

    def __init__(
        self,
        function_list: Iterable[Any] | None = None,
        llm: Any = None,
        agents: list[Agent] | None = None,
        name: str | None = None,
        description: str | None = None,
    ) -> None:
        instructions = _INSTRUCTIONS.format(roster=roster(checked(agents)), stop=STOP)
        super().__init__(function_list, llm, instructions, name, description)

    def _run(
        self, messages: list[Message], lang: str = "en", **kwargs: Any
    ) -> Iterator[list[Message]]:
        system = [message for message in messages if message.role == "system"]
        lines = (line_of(message) for message in messages if message.role != "system")
        chat = "\n".join(filter(None, lines)) or "Nobody has spoken yet. Who opens?"
        yield from self._call_llm([*system, Message(role="user", content=chat)])
