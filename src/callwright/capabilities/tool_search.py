"""Offers the few tools that fit the task, of many, and lets the model search for more."""

from collections.abc import Sequence

from callwright.capabilities import Capability, Run, RunTool
from callwright.tools.run_tool import parameters
from callwright.tools.search import ToolSearch

FIND_TOOLS = "find_tools"
_DESCRIPTION = "Many more tools exist than are listed. Search them; those found become callable."
_PARAMETERS = parameters(["query"], query={"type": "string", "description": "What you need to do."})
# Providers refuse more than 128; searches that go on and on displace the oldest finds.
_MAX_FOUND = 100
# A later turn keeps the offer as it is if that has this many of the tools that fit it best.
_BEST = 3
# In multiples of `ToolSearch.offer`.
_MAX_CARRIED = 4


class Searching(Capability):
    def __init__(self, search: ToolSearch, always: Sequence[str]) -> None:
        """`always` names tools that are offered whether or not they seem to fit."""
        self._search, self._always = search, always

    def tools(self) -> list[RunTool]:
        return [
            RunTool(self._find, name=FIND_TOOLS, description=_DESCRIPTION, parameters=_PARAMETERS)
        ]

    async def offer(self, run: Run, names: Sequence[str]) -> Sequence[str]:
        own = run.tools.specs
        if len(own) <= self._search.above:
            return names
        allowed, before = set(names), self._before(run)
        found = [name for name in await self._found(run, before) if name in own and name in allowed]
        wanted = (*found[-_MAX_FOUND:], *(name for name in names if name not in own), FIND_TOOLS)
        # New ones go last, so that a provider's cache of the list still holds.
        kept = [name for name in before if name in wanted]
        return tuple(dict.fromkeys([*kept, *wanted]))

    def _before(self, run: Run) -> list[str]:
        """What was last on offer, unless earlier turns have piled up too much."""
        view = run.view
        piled_up = len(view.last_offered) > _MAX_CARRIED * self._search.offer
        return view.offered or ([] if piled_up else view.last_offered)

    async def _found(self, run: Run, names: list[str]) -> list[str]:
        search, view = self._search, run.view
        if not view.offered:
            fitting = await run.tools.search(run.prompt[-4000:], search.offer, search.embedder)
            # Any change makes the provider read the whole conversation again.
            enough = names and set(fitting[:_BEST]) <= set(names)
            # A follow-up such as "and tomorrow?" names no tool, so those used lately stay.
            used = [call.name for message in view.messages[-20:] for call in message.calls]
            names = [*names, *(() if enough else fitting), *used[-search.offer :], *self._always]
        latest = next((m.calls for m in reversed(view.record) if m.role == "assistant"), ())
        searches = (view.results.get(call.id) for call in latest if call.name == FIND_TOOLS)
        more = [name for result in searches if result and result.is_json for name in result.value]
        return list(dict.fromkeys([*names, *more]))

    async def _find(self, run: Run, call_id: str, /, query: str) -> dict[str, str] | str:
        tools = run.tools
        names = await tools.search(query[:4000], self._search.offer, self._search.embedder)
        found = {name: tools.specs[name]["description"][:100] for name in names}
        return found or "No tool matches. Try other words, in English as well."
