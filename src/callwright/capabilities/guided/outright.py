"""A request that spells out its calls is put to the model in the form that it was trained on.

It writes "the areas of these three circles" better as calls of its own than a step at a time. The
checklist says whether that is safe to try, and each value must still have been given.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from callwright.capabilities import Completion, Run
from callwright.capabilities.guided.grounding import Evidence, is_address, is_identifier
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.progress import Progress
from callwright.errors import ToolError
from callwright.models.draft import begins_again
from callwright.record.sources.names import words_of

# Each call's tool, as the list names it, and its arguments.
Written = list[tuple[str, dict[str, Any]]]


def tools_for(run: Run, progress: Progress, menu: Mapping[str, Entry]) -> dict[str, Entry]:
    """Those of the list, if it is a conversation's first round of calls and needs no other."""
    listed = {tool: menu[tool] for tool, _ in progress.todo if tool in menu}
    is_one_round = (
        all(tool in listed for tool, _ in progress.todo)
        and not any(message.calls for message in run.view.messages)
        and not any(_may_lead_to(*pair) for pair in combinations(listed.values(), 2))
    )
    is_worth_it = not all(_takes_a_word(menu[alias]) for alias in progress.wanted)
    needs = (p for entry in listed.values() for p in entry.parameters if p.required)
    if any(p.place.kinds == {"integer"} and (p.role == "id" or len(listed) > 1) for p in needs):
        is_worth_it &= any(map(str.isdigit, run.prompt))  # Or it would make one up.
    return listed if is_one_round and is_worth_it and all(map(_is_plain, listed.values())) else {}


def _takes_a_word(entry: Entry) -> bool:
    """A step fills that in as well, and in a third of the time."""
    return len(entry.parameters) < 2 and all(p.is_text for p in entry.parameters)


def _may_lead_to(first: Entry, then: Entry) -> bool:
    """A look-up of one thing by its name or its id often gives what the next call needs."""
    keys = [p for p in first.parameters if p.required]
    is_keyed = any(is_identifier(key) or words_of(key.name)[-1:] == ["name"] for key in keys)
    needed = (p for p in then.parameters if p.required and all(p.name != k.name for k in keys))
    return any(
        is_identifier(p) or (len(keys) < 2 and (is_keyed or first.may_give(p))) for p in needed
    )


def _is_plain(entry: Entry) -> bool:
    """A message, a payment and the like have checks that only a step makes."""
    if entry.tool is None or entry.tool.approval or entry.tool.delegates:
        return False
    is_message = any(is_address(p) or p.is_body for p in entry.parameters)
    return not (entry.acts and (entry.kinds or is_message))


def read(
    reply: Completion, tools: Mapping[str, Entry], progress: Progress, evidence: Evidence
) -> Written:
    """Empty unless every call will do, and the side effects are as many as the list has."""
    aliases, written = {entry.name: alias for alias, entry in tools.items()}, Written()
    calls = reply.message.calls
    asked = [(call.name, call.arguments) for call in calls]
    end = next((at for at in range(len(asked)) if begins_again(asked[: at + 1])), None)
    for call in () if reply.truncated and end is None else calls[:end]:
        if call.error or not (alias := aliases.get(call.name)):
            return []
        if (arguments := _checked(tools[alias], call.arguments, evidence)) is None:
            return []
        written.append((alias, arguments))
    made, listed = (
        Counter(t for t, _ in steps if tools[t].acts) for steps in (written, progress.todo)
    )
    return written if made == listed else []


def _checked(entry: Entry, arguments: dict[str, Any], evidence: Evidence) -> dict[str, Any] | None:
    assert entry.tool
    try:
        arguments = entry.tool.signature.validator.check(arguments)[0]
    except ToolError:
        return None
    kept = {}
    for parameter in (p for p in entry.parameters if p.name in arguments):
        others = [value for name, value in arguments.items() if name != parameter.name]
        value = evidence.tidied(parameter, arguments[parameter.name])
        if evidence.supports(parameter, value, others):
            kept[parameter.name] = value
        elif parameter.required:
            return None
    return kept
