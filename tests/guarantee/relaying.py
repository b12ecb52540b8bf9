"""Long conversations with tool search, whose model calls what is not listed through `use_tool`."""

import json
from dataclasses import replace

from callwright import ToolSearch
from callwright.testing import Reply

# Enough for the list of tools to settle in the next turn.
_TALK = "Let me see. " * 1000


def settings(world):
    return {"tool_search": ToolSearch(above=0, offer=1)} if world.relays else {}


def reply(world, request, plain):
    if not world.relays:
        return plain
    if "use_tool" not in request.tools:
        is_long = any(_TALK[:24] in str(message["content"]) for message in request.messages)
        return plain if is_long else replace(plain, text=_TALK)
    calls = []
    for call in plain.calls:
        if call.name not in request.tools:
            world.counts["relayed"] += 1
            inner = {"name": call.name, "arguments": call.arguments}
            call = replace(call, name="use_tool", arguments=inner)
        calls.append(call)
    return Reply(calls=calls, delay=plain.delay)


def meant(function):
    """A call of the history, by its tool's own name."""
    if function["name"] != "use_tool":
        return function
    inner = json.loads(function["arguments"])
    return inner | {"arguments": json.dumps(inner["arguments"], separators=(",", ":"))}
