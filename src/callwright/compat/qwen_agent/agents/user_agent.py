"""A person's seat in a group chat."""

from collections.abc import Iterator
from typing import Any

from ..agent import Agent
from ..llm.schema import Message

# Programs compare a reply's content with this, to know that it is the person's turn.
PENDING_USER_INPUT = "<!-- INTERRUPT: PENDING_USER_INPUT -->"


class UserAgent(Agent):
    """A person's seat in a group chat."""

    _is_human = True

    def _run(
        self, messages: list[Message], lang: str = "en", **kwargs: Any
    ) -> Iterator[list[Message]]:
        yield [Message(role="user", content=PENDING_USER_INPUT, name=self.name)]
