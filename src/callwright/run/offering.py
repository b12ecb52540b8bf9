"""Which tools the model is offered. The list changes seldom, because prefix caches depend on it."""

from callwright.errors import ConfigError
from callwright.events import ToolsOffered
from callwright.models.offer import NO_TOOLS, Offer
from callwright.record.repeats import CALL_AGAIN
from callwright.run.dispatch import Capabilities
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.run.withdrawal import WITHDRAW_CALL
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool
from callwright.tools.toolbox import ToolSet


class Offering:
    def __init__(self, part: Part, capabilities: Capabilities) -> None:
        self._part, self._capabilities = part, capabilities
        self._offer, self._made_from = NO_TOOLS, object()

    def find_tool(self, name: str) -> Tool | None:
        """Whether or not it is on offer."""
        part = self._part
        own = part.settings.toolbox.latest.by_name.get(name) or part.strategy_tools.get(name)
        return own or self._capabilities.run_tools.get(name) or _ON_DEMAND.get(name)

    async def current(self, run: Run) -> Offer:
        """The offer for the next turn, recorded if it is not what the last turn had."""
        part, view = self._part, self._part.view
        tools = await part.settings.toolbox.current()
        names = await self._capabilities.offer(run, (*tools.names, *part.strategy_tools))
        may_withdraw = not part.scope and part.ledger.state.waiting
        for tool, due in ((CALL_AGAIN, view.may_insist), (WITHDRAW_CALL, may_withdraw)):
            if due and tool.name not in tools.specs:
                names += (tool.name,)
        if self._made_from != (tools, names):
            offer, choice = self._make(tools, names), part.settings.tool_choice
            if choice not in ("auto", "none", "required", *names):
                raise ConfigError(f"tool_choice={choice!r} is none of the agent's tools.")
            sent = part.present(offer, tools) if part.present else offer
            specs = {spec["name"]: spec for spec in (*offer.specs, *sent.specs)}
            listed = list(specs)
            new = [spec for name, spec in specs.items() if view.specs.get(name) != spec]
            if new or listed != view.offered:
                inside = specs.keys() - {spec["name"] for spec in sent.specs}
                await part.record(ToolsOffered(listed, new, True, sorted(inside)))
            self._offer, self._made_from = sent, (tools, names)
        return self._offer

    def _make(self, tools: ToolSet, names: tuple[str, ...]) -> Offer:
        """One that holds all of the agent's tools is shared by its runs, with its encodings."""
        whole = names[: len(tools.names)] == tools.names
        key = tuple(map(self._tool, names[len(tools.names) :])) if whole else None
        offer: Offer | None = tools.derived.get(key)
        if offer is None:
            added = {name: self._tool(name) for name in names if name not in tools.specs}
            relay = next((n for n, t in added.items() if isinstance(t, RunTool) and t.relays), "")
            specs = [tools.specs.get(name) or added[name].spec for name in dict.fromkeys(names)]
            offer = Offer(specs, relay)
            if whole:
                tools.derived[key] = offer
        return offer

    def _tool(self, name: str) -> Tool:
        if (tool := self.find_tool(name)) is None:
            raise ConfigError(f"A capability offers {name!r}, which is none of the agent's tools.")
        return tool


_ON_DEMAND = {tool.name: tool for tool in (CALL_AGAIN, WITHDRAW_CALL)}
