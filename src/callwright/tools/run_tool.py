"""A tool that works on the run itself, and not on the world."""

from collections.abc import Awaitable, Callable
from typing import Any

from callwright.tools.schema import Schema
from callwright.tools.tool import Tool


class RunTool(Tool):
    """`async function(run, call_id, /, **arguments)`, which has no side effect of its own.

    It runs again on resume and in a replay. Nothing judges or approves its calls.
    """

    def __init__(
        self,
        function: Callable[..., Awaitable[Any]],
        *,
        name: str,
        description: str,
        parameters: Schema,
        verbatim: bool = False,
        relays: bool = False,
    ) -> None:
        super().__init__(
            function,
            name=name,
            description=description,
            parameters=parameters,
            repeatable=True,
            timeout=None,
        )
        # Its arguments hold other calls, which are read only when they are made.
        self.verbatim = verbatim
        # It takes the `name` and `arguments` of a tool that is not on offer.
        self.relays = relays

    @property
    def author(self) -> str:
        """It only passes on what a model or another tool said."""
        return "model"


def parameters(required: list[str], **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": required}
