"""Which tools the model is offered. The list changes seldom, because prefix caches depend on it."""

from typing import TYPE_CHECKING

from callwright.errors import ConfigError
from callwright.events import ToolsOffered
from callwright.models.request import Offer
from callwright.record.repeats import CALL_AGAIN
from callwright.run.results import READ_RESULT
from callwright.run.setup import Composite, parameters
from callwright.run.withdrawal import WITHDRAW_CALL
from callwright.tools.toolbox import ToolSet

if TYPE_CHECKING:
    from callwright.run.run import Run

# Providers refuse more than 128; searches that go on and on displace the oldest finds.
_MAX_FOUND = 100


async def current_offer(run: "Run") -> Offer:
    """The offer for the next turn, recorded if it is not what the last turn had."""
    tools, search = await run.setup.toolbox.current(), run.setup.tool_search
    conversation = run.conversation
    builtins = [*run.builtins.values(), *([READ_RESULT] if conversation.held_back else [])]
    for tool, due in ((CALL_AGAIN, conversation.may_insist), (WITHDRAW_CALL, run.may_withdraw)):
        if due and tool.name not in tools.specs:
            builtins.append(tool)
    found = None
    if search and len(tools.specs) > search.above:
        builtins.append(FIND_TOOLS)
        found = await _found(run, tools)
    key = (tools, tuple(builtins), found)
    if run.offer_key == key:
        return run.offer
    offer: Offer | None = None if found is not None else tools.derived.get(key[1])
    if offer is None:
        specs = [tools.specs[name] for name in (tools.specs if found is None else found)]
        offer = Offer([*specs, *(tool.spec for tool in builtins)])
        if found is None:
            tools.derived[key[1]] = offer
    names = [spec["name"] for spec in offer.specs]
    if run.setup.tool_choice not in ("auto", "none", "required", *names):
        raise ConfigError(f"tool_choice={run.setup.tool_choice!r} is none of the agent's tools.")
    new = [spec for spec in offer.specs if conversation.specs.get(spec["name"]) != spec]
    if new or names != conversation.offered:
        await run.record(ToolsOffered(names, new))
    run.offer_key, run.offer = key, offer
    return offer


async def _found(run: "Run", tools: ToolSet) -> tuple[str, ...]:
    search, conversation = run.setup.tool_search, run.conversation
    assert search
    names = conversation.offered
    if not names:
        # A follow-up such as "and tomorrow?" names no tool, so those used lately stay.
        used = [call.name for message in conversation.messages[-20:] for call in message.calls]
        fitting = await tools.search(run.prompt[-4000:], search.offer, search.embedder)
        names = [*fitting, *used[-search.offer :], run.setup.tool_choice]
    latest = next((m.calls for m in reversed(conversation.record) if m.role == "assistant"), ())
    searches = (conversation.results.get(c.id) for c in latest if c.name == FIND_TOOLS.name)
    more = [name for result in searches if result and result.is_json for name in result.value]
    offered = [name for name in dict.fromkeys([*names, *more]) if name in tools.specs]
    return tuple(offered[-_MAX_FOUND:])


async def _find(run: "Run", call_id: str, /, query: str) -> dict[str, str] | str:
    tools, search = await run.setup.toolbox.current(), run.setup.tool_search
    limit, embedder = (search.offer, search.embedder) if search else (10, None)
    names = await tools.search(query[:4000], limit, embedder)
    found = {name: tools.specs[name]["description"][:100] for name in names}
    return found or "No tool matches. Try other words, in English as well."


FIND_TOOLS = Composite(
    _find,
    name="find_tools",
    description="Many more tools exist than are listed. Search them; those found become callable.",
    parameters=parameters(
        ["query"], query={"type": "string", "description": "What you need to do."}
    ),
)
# Offered only when there is use for them, and callable always.
ON_DEMAND = {tool.name: tool for tool in (READ_RESULT, FIND_TOOLS, CALL_AGAIN, WITHDRAW_CALL)}
