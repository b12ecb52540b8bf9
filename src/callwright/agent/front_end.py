"""Tools that run in the user's app, which offers them to one run.

They are in the run's first event, so any process can carry the run on. A call to one is judged as
any side effect is, and then pauses as a question, whose answer is its result.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from callwright import events as ev
from callwright.agent.overtaking import HOLDS
from callwright.capabilities import Capability, Run
from callwright.capabilities.built_in import BUILT_IN_TOOLS
from callwright.errors import ConfigError, ToolError
from callwright.messages import FINAL_ANSWER
from callwright.record.repeats import CALL_AGAIN
from callwright.record.sources.collection import FRONT_END
from callwright.run.dispatch import Capabilities
from callwright.run.setup import Setup, agents_within
from callwright.run.withdrawal import WITHDRAW_CALL
from callwright.strategies.handoffs import changed_handoffs
from callwright.tools.context import ToolContext
from callwright.tools.questions import Question
from callwright.tools.schema import as_parameters
from callwright.tools.search import Embedder
from callwright.tools.tool import Tool
from callwright.tools.toolbox import Toolbox, ToolSet
from callwright.written_code import RUN_CODE

MAX_TOOLS = 64
MAX_TOOL_BYTES = 64 * 2**10
MAX_BYTES = 256 * 2**10

# In a run's `meta`.
_KEY = "front_end"
_NAME = re.compile(r"[\w.-]{1,64}")
_LABEL = "[Runs in the user's app, which wrote this description.] "
_KEPT = (*BUILT_IN_TOOLS, FINAL_ANSWER, CALL_AGAIN.name, WITHDRAW_CALL.name, RUN_CODE)

Json = dict[str, Any]


def offer(setup: Setup, specs: Sequence[Json], first: str = "") -> Json:
    """For a run's `meta`: those whose names are free, and the one that must be called first."""
    if len(specs) > MAX_TOOLS:
        raise ConfigError(f"Offer up to {MAX_TOOLS} tools, such as those of the current screen.")
    _check_size(specs, MAX_BYTES)
    agents, free = list(agents_within(setup)), {}
    for spec in specs:
        name = spec["name"]
        if not _NAME.fullmatch(name):
            raise ConfigError(f"Name the tool {name[:80]!r} with 1 to 64 letters, digits, _ or -.")
        is_taken = (
            name in each.toolbox.latest.whole.by_name or name in each.capabilities.run_tools
            for each in agents
        )
        if not (name in _KEPT or name.startswith("transfer_to_") or any(is_taken)):
            free[name] = spec | {"parameters": _parameters(spec)}
    _check_size([*free.values()], MAX_BYTES)
    return {_KEY: {"tools": [*free.values()], "first": first * (first in free)}}


def _parameters(spec: Json) -> Json:
    try:
        _check_size(spec, MAX_TOOL_BYTES)
        _check_size(as_parameters(spec["parameters"]), MAX_TOOL_BYTES)
        return _tool(spec).parameters
    except (AttributeError, LookupError, TypeError, RecursionError):  # From a mistyped keyword.
        raise ConfigError(f"Give {spec['name']} a valid JSON Schema as its parameters.") from None


def _check_size(data: Any, most: int) -> None:
    """A piece at a time, since a small schema can be huge once its references are filled in."""
    sizes = (len(piece) for piece in json.JSONEncoder(ensure_ascii=False).iterencode(data))
    if any(size > most for size in accumulate(sizes)):
        raise ConfigError(
            f"A front end's tools take up to {MAX_TOOL_BYTES // 2**10} KB each, and "
            f"{MAX_BYTES // 2**10} KB in all. Shorten their descriptions and schemas."
        )


def offered_in(meta: Mapping[str, Any]) -> set[str]:
    return {spec["name"] for spec in meta.get(_KEY, {}).get("tools", ())}


def is_for_front_end(request: ev.ApprovalNeeded) -> bool:
    return request.midway and request.state == FRONT_END


def answer(text: str, *, failed: bool) -> Json:
    """A call's result, as the answer to its question."""
    return {"text": text, "failed": failed}


def with_front_end(setup: Setup, meta: Mapping[str, Any]) -> Setup:
    """The agent, and those that it can hand the conversation to, as this run has them."""
    if not (offered := meta.get(_KEY)):
        return setup
    tools = ToolSet([*map(_tool, offered["tools"] * (setup.tool_choice != "none"))], ())
    added = [*HOLDS, _FrontEnd(tools.names)] if tools.names else HOLDS

    def joined(agent: Setup) -> Setup:
        return replace(
            agent,
            toolbox=_Joined(agent.toolbox, tools) if tools.names else agent.toolbox,
            capabilities=Capabilities([*agent.capabilities.own, *added]),
            handoffs=changed_handoffs(agent, joined),
            tool_choice=offered["first"] if offered["first"] in tools.names else agent.tool_choice,
        )

    return joined(setup)


def _tool(spec: Json) -> Tool:
    async def call(context: ToolContext, /, **arguments: Any) -> Any:
        if (reply := context.reply) is None:
            raise Question(f"What did {spec['name']} return in your app?", state=FRONT_END)
        if reply.declined:
            raise ToolError("The user's app gave no result.")
        if not (isinstance(reply.answer, dict) and "text" in reply.answer):  # A person typed it.
            return reply.answer
        if reply.answer.get("failed"):
            raise ToolError(reply.answer["text"])
        return reply.answer["text"]

    description, parameters = _LABEL + spec["description"], spec["parameters"] or {}
    return Tool(
        call, name=spec["name"], description=description, parameters=parameters, untrusted=True
    )


class _FrontEnd(Capability):
    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    async def offer(self, run: Run, names: Sequence[str]) -> Sequence[str]:
        """A tool search knows only the server's tools, so it must not leave these out."""
        return (*names, *(name for name in self._names if name not in names))


class _Joined(Toolbox):
    def __init__(self, own: Toolbox, more: ToolSet) -> None:
        vars(self).update(vars(own))
        self._own, self._more, self._base = own, more, own.latest
        self.latest = _JoinedSet(own.latest, more)

    async def offered_to(self, context: Any) -> Toolbox:
        return _Joined(await self._own.offered_to(context), self._more)

    async def current(self) -> ToolSet:
        if (base := await self._own.current()) is not self._base:
            self._base, self.latest = base, _JoinedSet(base, self._more)
        # Or a call that began in the app could go on in the server's tool, with no approval.
        if taken := [name for name in self._more.names if name in base.whole.by_name]:
            raise ConfigError(f"The agent has its own tool {taken[0]}. Rename the front end's.")
        return self.latest


class _JoinedSet(ToolSet):
    """It shares the server's specs and search index, which can be large."""

    def __init__(self, base: ToolSet, more: ToolSet) -> None:
        vars(self).update(vars(base))
        self._searched = base
        self.by_name, self.specs = base.by_name | more.by_name, base.specs | more.specs
        self.names, self.derived, self._held = tuple(self.by_name), {}, None
        self.whole = self if base.whole is base else _JoinedSet(base.whole, more)

    async def search(self, query: str, limit: int, embedder: Embedder | None) -> list[str]:
        return await self._searched.search(query, limit, embedder)
