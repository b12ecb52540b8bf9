"""Tools that are described in the conversation, and called through one that is on the list.

A provider's cache begins with the list of tools, so any change to that makes it read the whole
conversation again. A description at the conversation's end costs only itself.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from callwright.capabilities import Completion, Run, RunTool
from callwright.capabilities.previews import budget_for
from callwright.errors import ToolError
from callwright.jsontext import BadJSON, read_arguments
from callwright.messages import ToolCall, estimate_tokens, to_json
from callwright.tools.decimals import settled
from callwright.tools.run_tool import parameters
from callwright.tools.schema_places import Place

_NAME = "use_tool"
_SUGGESTED = (
    f"[These tools may fit the request above. Call one through {_NAME}. If its parameters are not "
    "given, first pass its name to find_tools.]\n"
)


async def _refuse(run: Run, call_id: str, /, **_: Any) -> None:
    """A usable call never gets here, since `unwrapped` makes it a call of the tool itself."""
    raise ToolError(
        "Give the tool's name, and its arguments as an object. In a plan, name the tool."
    )


USE_TOOL = RunTool(
    _refuse,
    name=_NAME,
    description="Call a tool that is not listed here, once you have been shown its parameters.",
    parameters=parameters(
        ["name", "arguments"],
        name={"type": "string"},
        arguments={"type": "object", "additionalProperties": True},
    ),
    relays=True,
)


def unwrapped(run: Run, reply: Completion) -> Completion:
    """So that checks, approval and the record see each call under its tool's own name."""
    if _NAME in run.tools.specs or all(call.name != _NAME for call in reply.message.calls):
        return reply
    calls = tuple(_meant(run, call) for call in reply.message.calls)
    return replace(reply, message=replace(reply.message, calls=calls))


def _meant(run: Run, call: ToolCall) -> ToolCall:
    """Its arguments are read anew, since only the tool's own schema says how long numbers go."""
    name = call.arguments.get("name")
    # An argument beside `arguments` would be lost, and the tool would run with its default.
    if call.name != _NAME or type(name) is not str or call.arguments.keys() - {"name", "arguments"}:
        return call
    try:
        objects, _ = read_arguments(call.raw or to_json(call.arguments), exact=True)
        # Servers also open with an empty object, or end by repeating the whole one.
        [outer] = [each for at, each in enumerate(objects) if each and each not in objects[:at]]
        inner = outer.get("arguments", {})
        [inner], _ = read_arguments(inner, exact=True) if type(inner) is str else ([inner], [])
    except ValueError as problem:
        why = problem if isinstance(problem, BadJSON) else "there are several objects"
        return replace(call, arguments={}, error=f"The arguments are not valid JSON ({why}).")
    if type(inner) is not dict:
        return call
    schema = known.parameters if (known := run.tools.by_name.get(name)) else {}
    return replace(call, name=name, arguments=settled(inner, Place.top(schema)), raw="")


def described(run: Run, names: Sequence[str], whole: Sequence[str]) -> dict[str, Any]:
    """A line for each tool, and the definitions of those in `whole` while a result has room."""
    specs, room = run.tools.specs, budget_for(run.limits.result_tokens, run.window) * 3 // 4
    found: dict[str, Any] = {name: specs[name]["description"][:100] for name in names}
    for name in whole:
        room -= estimate_tokens(to_json(definition := _definition(run, name)))
        if room >= 0 or name == whole[0]:
            found[name] = definition
    return found


async def suggest(run: Run, fitting: Sequence[str], best: int, listed: Sequence[str]) -> None:
    """Tells the model of the tools that fit its task, unless it has seen the best of them."""

    def is_known(name: str) -> bool:
        entry = to_json({name: _definition(run, name)})[1:-1]
        return name in listed or any(entry in message.text for message in run.view.messages)

    new = [name for name in fitting if not is_known(name)]
    if whole := [name for name in fitting[:best] if name in new]:
        await run.note(_SUGGESTED + to_json(described(run, new, whole)), private=True)


def _definition(run: Run, name: str) -> dict[str, Any]:
    return {key: run.tools.specs[name][key] for key in ("description", "parameters")}
