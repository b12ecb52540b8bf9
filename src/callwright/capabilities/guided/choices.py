"""A side effect's choice of one among several: an item of a result's list, or a member of an enum.

A small model that does not know takes the first. So it is asked again with the order turned round,
and a choice stands only if it is made twice running.
"""

import re
from typing import Any

from callwright.capabilities.guided.copying import ID
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.grounding import occurs
from callwright.capabilities.guided.known import Known, data_of
from callwright.capabilities.guided.menu import Parameter
from callwright.messages import clip, to_json
from callwright.record.sources.names import words_of

EACH = re.compile(r"(?i)\b(?:each|every\w*|all|both|them)\b|每|所有|分别|都|各|他们|全部")
_MOST = 12


def options_for(parameter: Parameter, value: Any, known: Known) -> dict[str, Any]:
    """By how each is put to the model. Empty if there was no choice to make."""
    if parameter.choices:
        named = {str(choice): choice for choice in parameter.choices}
        return named if 1 < len(named) <= _MOST else {}
    if parameter.role == "prose" or not ID.fullmatch(str(value)):
        return {}
    for result in known.worked():
        data = data_of(result)
        for items in data.values() if isinstance(data, dict) else [data]:
            if isinstance(items, list) and len(options := _alike(value, items)) > 1:
                return options
    return {}


def _alike(value: Any, items: list[Any]) -> dict[str, Any]:
    """What each item has in the place where one of them has this value."""
    for item in items:
        if isinstance(item, dict) and (keys := [k for k, v in item.items() if v == value]):
            found = [each.get(keys[0]) for each in items if isinstance(each, dict)]
            return {str(each): each for each in found if each is not None}
    firsts = [ID.search(str(item)) for item in items if not isinstance(item, dict | list)]
    tokens = [first[0] for first in firsts if first]
    if str(value) not in tokens:
        return {}
    return {t: int(t) if type(value) is int and t.isdigit() else t for t in tokens}


async def confirmed(
    dialogue: Dialogue, request: str, parameter: Parameter, value: Any, options: dict[str, Any]
) -> Any:
    """None if the model does not keep to one."""
    said = [label for label in options if occurs(label, request)]
    if str(value) in said or len(options) > _MOST:
        return value
    question = f"The request is: {clip(to_json(request), 100)}\nWhich {parameter.name} fits it?"
    second = await dialogue.choose(question, list(options)[::-1])
    if second == str(value):
        return value
    # Only the first is picked for want of a reason, so no other is overruled.
    if value != next(iter(options.values())):
        return None
    is_kept_to = second == await dialogue.choose("And once more?", list(options))
    return options.get(second or "") if is_kept_to else None


async def is_asked_for(dialogue: Dialogue, said: str, flag: Parameter) -> bool:
    """Shown an option such as `express`, a small model turns it on."""
    words = words_of(flag.name)
    if any(re.search(rf"(?i)\b{re.escape(word[:5])}", said) for word in words if len(word) > 3):
        return True
    name = " ".join(words)
    question = f'{clip(said, 150)}\nDoes this request mention or imply "{name}"? Answer yes or no.'
    return bool(await dialogue.yes_or_no(question))
