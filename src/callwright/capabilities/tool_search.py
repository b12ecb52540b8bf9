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
        allowed = set(names)
        found = [name for name in await self._found(run) if name in own and name in allowed]
        return (*found[-_MAX_FOUND:], *(name for name in names if name not in own), FIND_TOOLS)

    async def _found(self, run: Run) -> list[str]:
        search, view, names = self._search, run.view, run.view.offered
        if not names:
            # A follow-up such as "and tomorrow?" names no tool, so those used lately stay.
            used = [call.name for message in view.messages[-20:] for call in message.calls]
            fitting = await run.tools.search(run.prompt[-4000:], search.offer, search.embedder)
            names = [*fitting, *used[-search.offer :], *self._always]
        latest = next((m.calls for m in reversed(view.record) if m.role == "assistant"), ())
        searches = (view.results.get(call.id) for call in latest if call.name == FIND_TOOLS)
        more = [name for result in searches if result and result.is_json for name in result.value]
        return list(dict.fromkeys([*names, *more]))

    async def _find(self, run: Run, call_id: str, /, query: str) -> dict[str, str] | str:
        tools = run.tools
        names = await tools.search(query[:4000], self._search.offer, self._search.embedder)
        found = {name: tools.specs[name]["description"][:100] for name in names}
        return found or "No tool matches. Try other words, in English as well."
