"""Offers the few tools that fit the task, of many, and lets the model search for more."""

from collections.abc import Sequence
from typing import Any

from callwright.capabilities import BoundCall, Capability, Completion, Run, RunTool, Send, Turn
from callwright.capabilities.read_result import READ_RESULT
from callwright.capabilities.unlisted_tools import USE_TOOL, described, suggest, unwrapped
from callwright.tools.run_tool import parameters
from callwright.tools.search import ToolSearch
from callwright.written_code import RUN_CODE

FIND_TOOLS = "find_tools"
_DESCRIPTION = "Many more tools exist than are listed. Search them; those found become callable."
_PARAMETERS = parameters(["query"], query={"type": "string", "description": "What you need to do."})
# Providers refuse more than 128; searches that go on and on displace the oldest finds.
_MAX_FOUND = 100
# A later turn keeps the offer as it is if that has this many of the tools that fit it best.
_BEST = 3
# In multiples of `ToolSearch.offer`.
_MAX_CARRIED = 4
# Of a conversation. Past this, reading it again costs more than a search's tools do.
_SETTLING_TOKENS = 2000


class Searching(Capability):
    def __init__(self, search: ToolSearch, always: Sequence[str]) -> None:
        """`always` names tools that are offered whether or not they seem to fit."""
        self._search, self._always = search, always

    def tools(self) -> list[RunTool]:
        find = RunTool(
            self._find, name=FIND_TOOLS, description=_DESCRIPTION, parameters=_PARAMETERS
        )
        return [find, USE_TOOL]

    async def offer(self, run: Run, names: Sequence[str]) -> Sequence[str]:
        own = run.tools.specs
        if len(own) <= self._search.above:
            return names
        view, allowed = run.view, set(names)
        may_settle, before = _may_settle(run, allowed), view.offered or view.last_offered
        if settled := may_settle and USE_TOOL.name in before:
            found = [*before, *self._always]
            if not view.offered:
                await suggest(run, await self._fitting(run, run.prompt[-4000:]), _BEST, found)
        else:
            found = await self._found(run, before := self._before(run))
            changes = not view.offered and view.last_offered and {*found} - {*before}
            settled = bool(may_settle and changes) and view.tokens > _SETTLING_TOKENS
        found = [name for name in found if name in own and name in allowed]
        wanted = (*found[-_MAX_FOUND:], *(name for name in names if name not in own), FIND_TOOLS)
        # This is the list's last change, so it gets what a large result would add later.
        wanted += (USE_TOOL.name, READ_RESULT.name) * settled
        # New ones go last, so that a provider's cache of the list still holds.
        kept = [name for name in before if name in wanted]
        return tuple(dict.fromkeys([*kept, *wanted]))

    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        return unwrapped(run, await send(turn))

    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return True  # `ask` changes no call of a listed tool.

    async def _fitting(self, run: Run, query: str) -> list[str]:
        return await run.tools.search(query, self._search.offer, self._search.embedder)

    def _before(self, run: Run) -> list[str]:
        """What was last on offer, unless earlier turns have piled up too much."""
        view = run.view
        piled_up = len(view.last_offered) > _MAX_CARRIED * self._search.offer
        return view.offered or ([] if piled_up else view.last_offered)

    async def _found(self, run: Run, names: list[str]) -> list[str]:
        search, view = self._search, run.view
        if not view.offered:
            fitting = await self._fitting(run, run.prompt[-4000:])
            # Any change makes the provider read the whole conversation again.
            enough = names and set(fitting[:_BEST]) <= set(names)
            # A follow-up such as "and tomorrow?" names no tool, so those used lately stay.
            used = [call.name for message in view.messages[-20:] for call in message.calls]
            names = [*names, *(() if enough else fitting), *used[-search.offer :], *self._always]
        latest = next((m.calls for m in reversed(view.record) if m.role == "assistant"), ())
        searches = (view.results.get(call.id) for call in latest if call.name == FIND_TOOLS)
        more = [name for result in searches if result and result.is_json for name in result.value]
        return list(dict.fromkeys([*names, *more]))

    async def _find(self, run: Run, call_id: str, /, query: str) -> dict[str, Any] | str:
        names, whole = await self._fitting(run, query[:4000]), []
        if _is_settled(run):
            names = names[:1] if query.strip() in names else names
            whole = [name for name in names[:_BEST] if name not in run.view.offered]
        return (
            described(run, names, whole) or "No tool matches. Try other words, in English as well."
        )


def _is_settled(run: Run) -> bool:
    """Whether the list stays as it is, and other tools are called through `use_tool`."""
    return USE_TOOL.name in run.view.offered and USE_TOOL.name not in run.tools.specs


def _may_settle(run: Run, allowed: set[str]) -> bool:
    """Guided steps and scripts know only listed tools, and a withheld tool must not be shown."""
    own, models = run.tools.specs, run.router.models if run.router else [run.model]
    lists_only = RUN_CODE in allowed or any(model.small for model in models)
    return not lists_only and USE_TOOL.name not in own and own.keys() <= allowed
