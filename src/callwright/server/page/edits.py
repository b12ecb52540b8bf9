"""The form in which a person changes a call's arguments.

The page sends back only the fields that were changed, as text, and the arguments are built here.
So what nobody touched never passes through the browser.
"""

from pydantic import BaseModel, Field

from callwright import events as ev
from callwright.agent.front_end import with_front_end
from callwright.errors import RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.journal import RunInfo
from callwright.messages import to_json
from callwright.record import history
from callwright.record.state import State
from callwright.run.approvals import check_edited, tool_asked_for
from callwright.server.page.requests import Json
from callwright.server.page.values import as_text
from callwright.tools.decimals import takes_decimal
from callwright.tools.edits import read_typed
from callwright.tools.schema import Schema
from callwright.tools.schema_places import Place, choices_in
from callwright.tools.tool import Tool


class Typed(BaseModel):
    text: str
    is_json: bool = Field(alias="json")


# By argument. None leaves it out.
Changes = dict[str, Typed | None]


async def form(host: Hosting, info: RunInfo, pending_id: str) -> list[Json]:
    """A field for each argument of the call, and then for each parameter that it leaves out."""
    _, request, _, parameters = await _find(host, info, pending_id)
    names = request.arguments | parameters.get("properties", {})
    return [_field(name, request.arguments, parameters) for name in names]


async def approval(host: Hosting, info: RunInfo, pending_id: str, changes: Changes) -> ev.Decided:
    """The decision to run the call with these changes, or BadEdit."""
    state, request, tool, parameters = await _find(host, info, pending_id)
    top, arguments = Place.top(parameters), dict(request.arguments)
    for name, typed in changes.items():
        if typed is None:
            arguments.pop(name, None)
        elif typed.is_json:
            arguments[name] = read_typed(typed.text, [name], top.member(name))
        else:
            arguments[name] = typed.text
    if to_json(arguments) == to_json(request.arguments):
        return ev.Decided(pending_id, "approve")
    if tool:
        arguments = check_edited(state, request, tool, arguments)
    return ev.Decided(pending_id, "approve", arguments)


async def _find(
    host: Hosting, info: RunInfo, pending_id: str
) -> tuple[State, ev.ApprovalNeeded, Tool | None, Schema]:
    """The parameters are empty for a tool that only a workflow's code knows."""
    state = await host.journal.call(history.alone, host.journal, info)
    requests = {each.id: each for each in state.unasked()} | state.requests
    if (request := requests.get(pending_id)) is None:
        raise RunNotFound(f"No call is waiting as {pending_id[:80]!r}.").coded("call_gone")
    setup = with_front_end(host.setup(info.agent), state.start.meta)
    tool = await tool_asked_for(state, request, setup)
    spec = state.conversations[request.scope].specs.get(request.name, {})
    return state, request, tool, tool.parameters if tool else spec.get("parameters", {})


def _field(name: str, arguments: Json, parameters: Schema) -> Json:
    place = Place.top(parameters).member(name)
    described = parameters.get("properties", {}).get(name)
    about = described if isinstance(described, dict) else {}
    value = arguments.get(name, about.get("default"))
    alike = {"string", "number", "integer"} if takes_decimal(place) else {"string"}
    is_json = place.kinds - {"null"} != {"string"} if value is None else not isinstance(value, str)
    is_null = value is None and name in arguments
    choices = [choice for option in place.options for choice in choices_in(option) or ()]
    return {
        "name": name,
        "text": "" if value is None and not (is_null and is_json) else as_text(value),
        "json": is_json,
        "null": is_null,
        "given": name in arguments,
        "optional": name not in parameters.get("required", ()),
        # Whether it takes both text and other values, so that the person must say which is meant.
        "either": "string" in place.kinds and bool(place.kinds - alike),
        "description": str(about.get("description", "")),
        "choices": list(map(as_text, choices)),
    }
