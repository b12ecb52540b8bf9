"""Whether a number that the model took for a key was given to another thing."""

import re
from typing import Any

from callwright.capabilities.guided.grounding import is_identifier, occurs
from callwright.capabilities.guided.known import Known
from callwright.capabilities.guided.menu import Parameter
from callwright.record.sources.names import words_of

_KEYS = ("id", "number", "no")
# Requests in Chinese often go to tools in English.
_NOUNS = ("bed|床位?", "room|房间?", "table|桌", "seat|座位?", "order|订单", "ticket|工单")


def is_anothers(parameter: Parameter, value: Any, known: Known) -> bool:
    """As the 12 of "bed 12" is for a pager, where some tool takes a bed."""
    if not (is_identifier(parameter) and str(value).isdecimal()):
        return False
    if any(parameter.name in row for row in known.rows()):
        return False  # The model is asked to choose among those.
    own = f"{parameter} {parameter.setting}".lower()
    nouns = "|".join(n for n in {*map(_noun, known.parameters())} if n and not re.search(n, own))
    before = rf'(?<![a-z])(?:{nouns})(?:[ _](?:{"|".join(_KEYS)})|号)?[ .:#"]*{value}(?!\d)'
    after = rf"(?<!\d){value} ?号?(?![ -~])(?:{nouns})"
    rest = re.sub(f"(?i){before}|{after}", "", f"{known.instructions}\n{known.all_text()}")
    return bool(nouns) and not occurs(value, rest)


def _noun(parameter: Parameter) -> str:
    """A pattern for what it takes one of, as "bed" is for `bed_id` or an integer `bed`."""
    first, *rest = words_of(parameter.name) or [""]
    is_a_key = is_identifier(parameter) or "integer" in parameter.place.kinds
    if not is_a_key or first in (*_KEYS, "to", "from") or not {*rest} <= {*_KEYS}:
        return ""
    return next((noun for noun in _NOUNS if re.fullmatch(noun, first)), re.escape(first))
