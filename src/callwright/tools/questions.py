"""How a tool that has begun puts a question to the run's owner, as an MCP server's may."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from callwright.errors import ToolError


class Question(ToolError):
    """Pauses the run. Once it is answered or declined, in any process, the tool runs again from its
    top with `ToolContext.reply`, so it must not repeat what it did before it asked.

    `form` is the JSON Schema of an object that answers it whole. `state` is JSON data, and is
    recorded.
    """

    def __init__(
        self,
        text: str,
        *,
        choices: Sequence[str] | None = None,
        form: dict[str, Any] | None = None,
        state: Any = None,
    ) -> None:
        super().__init__(text)
        given = {"choices": list(choices or ()), "form": form}
        self.arguments = {"question": text} | {name: v for name, v in given.items() if v}
        self.state = state


class Reply(NamedTuple):
    """To a call's latest question."""

    state: Any
    answer: Any
    declined: bool
