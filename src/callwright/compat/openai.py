"""Our tools in a loop that you write yourself around an OpenAI client."""

import asyncio
import os
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any

from callwright import background
from callwright.errors import ConfigError, ToolError
from callwright.jsontext import BadJSON, CutOff
from callwright.messages import ToolCall
from callwright.models.arguments import read_call
from callwright.models.draft import MAX_CALLS
from callwright.models.model import Model
from callwright.models.offer import Offer, WireTool
from callwright.models.router import chain
from callwright.models.rules import ToolRules
from callwright.redaction import redact
from callwright.tools.context import ToolContext
from callwright.tools.invocation import invoke
from callwright.tools.rendering import render
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool
from callwright.tools.toolbox import Toolbox
from callwright.tools.validation import invalid, suggest

__all__ = ["Tools"]

# For a client that may be pointed at any provider. DashScope refuses this name.
_RULES = ToolRules(reserved=("search",), schema=("array items",))
_TWICE = (
    "Not run: this reply already made the same call. If it is meant to happen again, "
    "make it in your next reply."
)


class Tools:
    """Takes what `Agent(tools=...)` takes. `approve(call)` judges calls that need approval.

    With `model`, schemas are in the form that its provider takes.
    """

    def __init__(
        self,
        tools: Iterable[Any],
        *,
        approve: Callable[[ToolCall], Any] | None = None,
        model: str | Model | None = None,
    ) -> None:
        self._rules = _RULES if model is None else chain(model)[0].dialect.tools
        self._toolbox = Toolbox(tools)
        self._approve = approve

    def schemas(self) -> list[Any]:
        """The value for the request's `tools`."""
        return background.wait(self.aschemas())

    async def aschemas(self) -> list[Any]:
        offered = (await self._offered()).values()
        return [{"type": "function", "function": deepcopy(each.sent)} for _, each in offered]

    def run(self, tool_calls: Iterable[Any] | None, *, context: Any = None) -> list[Any]:
        """One `tool` message for each call, in order. A failure is a message too."""
        return background.wait(self.arun(tool_calls, context=context))

    async def arun(self, tool_calls: Iterable[Any] | None, *, context: Any = None) -> list[Any]:
        calls = [_read(call) for call in tool_calls or ()]
        if len(calls) > MAX_CALLS:
            raise ConfigError(f"Up to {MAX_CALLS} calls can run at once, not {len(calls)}.")
        tools = await self._offered()
        run_id = os.urandom(8).hex()
        # Whatever can raise does so here, before any call has acted.
        effects: list[object] = []
        prepared = [
            await self._prepare(tools, effects, ToolContext(run_id, f"{at}:{c[0]}"), context, *c)
            for at, c in enumerate(calls)
        ]
        texts = await asyncio.gather(*map(_execute, prepared))
        return [
            {"role": "tool", "tool_call_id": call[0], "content": text}
            for call, text in zip(calls, texts, strict=True)
        ]

    async def _offered(self) -> dict[str, tuple[Tool, WireTool]]:
        tools = await self._toolbox.current()
        for name, tool in tools.by_name.items():
            if isinstance(tool, RunTool):
                raise ConfigError(f"{name} is an agent. Wrap its run() in a function of your own.")
            if tool.asks or tool.approvers or tool.when:
                raise ConfigError(f"{name} depends on who the user is, so it needs an Agent.")
            if tool.approval is not False and self._approve is None:
                raise ConfigError(f"{name} needs approval. Pass Tools(..., approve=function).")
        if Offer not in tools.derived:
            tools.derived[Offer] = Offer(list(tools.specs.values())).on_wire(self._rules)
        offered = tools.derived[Offer].items()
        return {name: (tools.by_name[tool.own["name"]], tool) for name, tool in offered}

    async def _prepare(
        self,
        tools: dict[str, tuple[Tool, WireTool]],
        effects: list[object],
        about: ToolContext,
        context: Any,
        call_id: str,
        name: str,
        written: Any,
    ) -> str | tuple[Tool, list[Any], dict[str, Any]]:
        """A refusal, or what to call. `effects` gathers the reply's side effects."""
        if name not in tools:
            advice = suggest(name, tools) if tools else "there are no tools"
            return f"There is no tool {name[:80]!r}; {advice}."
        tool, as_sent = tools[name]
        try:
            arguments, _ = tool.signature.validator.check(_arguments(written, as_sent))
            values = tool.signature.convert(arguments)
            if tool.precheck:
                tool.precheck(values)
        except ToolError as error:
            return redact(str(error))
        if not tool.repeatable:
            if effects[-1:] == [(name, arguments)]:
                return _TWICE
            effects.append((name, arguments))
        if self._approve and await tool.needs_approval(values, context):
            asked = ToolCall(call_id, tool.name, deepcopy(arguments))
            if not await background.call(self._approve, asked):
                return "Not run: the user denied this call."
        return tool, *tool.signature.bind(values, context, about)


def _read(call: Any) -> tuple[str, str, Any]:
    try:
        item = call if isinstance(call, Mapping) else call.model_dump()
        return item["id"], item["function"]["name"] or "", item["function"].get("arguments")
    except (AttributeError, KeyError, TypeError):
        raise ConfigError(
            "Pass the `tool_calls` of a Chat Completions message. "
            "Each has an id, and a function with a name and arguments."
        ) from None


def _arguments(written: Any, tool: WireTool) -> dict[str, Any]:
    if isinstance(written, dict):
        return {tool.keys.get(key) or key: value for key, value in written.items()}
    try:
        objects, _ = read_call(str(written or ""), "", {"": tool})
    except BadJSON as error:
        cut_off = isinstance(error, CutOff)
        raise invalid(["they were cut off" if cut_off else f"not valid JSON ({error})"]) from None
    first, *others = [each for each in objects if each] or [{}]
    if any(other != first for other in others):
        raise invalid(["there are several objects, and a call takes one"])
    return first


async def _execute(prepared: str | tuple[Tool, list[Any], dict[str, Any]]) -> str:
    if isinstance(prepared, str):
        return prepared
    try:
        text, _, media = render(await invoke(*prepared, prepared[0].timeout)).masked()
    except ToolError as error:
        return redact(str(error))
    # Some servers refuse an empty message.
    left_out = [f"[{item.kind}, which a tool message cannot carry]" for item in media]
    return "\n".join([text, *left_out]) or "(no output)"
