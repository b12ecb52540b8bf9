"""An answer. A typed one is given through a tool: constraining the reply would forbid calls."""

import json
import re
from dataclasses import dataclass
from typing import Any

from callwright.errors import ConfigError, Diverged, ToolError
from callwright.messages import FINAL_ANSWER, Message, to_json
from callwright.tools.run_tool import RunTool
from callwright.tools.schema import tidy
from callwright.tools.validation import problems_in


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    is_json: bool = False
    # Why the run stopped; empty if it is done.
    reason: str = ""
    # The object itself, where a workflow returned one.
    output: Any = None


class Output:
    def __init__(self, kind: Any) -> None:
        import pydantic
        from pydantic_core import SchemaError

        from callwright.tools.pydantic_arguments import portable, validate

        try:
            adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(portable(kind))
            schema = tidy(adapter.json_schema())
        except (pydantic.PydanticUserError, SchemaError, AttributeError, TypeError):
            raise ConfigError(
                f"output={kind!r} is not a JSON-like type. Use a pydantic model, a dataclass, "
                "a TypedDict, or a type such as list[int]."
            ) from None
        wrapped = "properties" not in schema
        if wrapped:
            shared = {"$defs": schema.pop("$defs")} if "$defs" in schema else {}
            schema = {"properties": {"value": schema}, "required": ["value"], **shared}

        def parse(text: str) -> Any:
            return validate(adapter, text)

        async def final_answer(run: Any, call_id: str, /, **arguments: Any) -> str:
            text = to_json(arguments["value"] if wrapped else arguments)
            parse(text)
            return text

        self.kind, self.parse, self.wrapped = kind, parse, wrapped
        self.tool = RunTool(
            final_answer,
            name=FINAL_ANSWER,
            description="Give your final answer. Call it by itself, once you have all you need.",
            parameters=schema,
        )

    async def read(self, reply: Message) -> Any:
        """The answer in a reply outside the conversation, or a ToolError for the model."""
        if not reply.calls:
            if text := self.find_in(reply.text):
                return self.parse(text)
            raise ToolError(f"Answer by calling {FINAL_ANSWER}.")
        if reply.calls[0].error:
            raise ToolError(reply.calls[0].error)
        arguments, _ = self.tool.signature.validator.check(reply.calls[0].arguments)
        return self.parse(await self.tool.function(None, "", **arguments))

    def find_in(self, text: str) -> str | None:
        """The answer, if the model wrote it as its reply and not as a call."""
        text = re.sub(r"\A```\w*|```\Z", "", text.strip()).strip()
        try:
            self.parse(text)
        except ToolError:
            return None
        return text


def output_of(output: Output | None, text: str, is_json: bool) -> Any:
    if not is_json:
        return None
    try:
        return output.parse(text) if output else json.loads(text)
    except ToolError as error:
        raise Diverged(
            "The run's recorded answer does not fit the agent's output= as it is today: "
            f"{problems_in(error) or error}. Read it with the type that it had, or use a new "
            "run_id."
        ) from None
