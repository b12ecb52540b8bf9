"""Fits an operation's prose to a model's request. Documents are written for people to browse."""

import re
from typing import Any

from callwright.messages import to_json
from callwright.tools.schema import Schema, with_children

# The characters for a tool's description, and for those at each depth of its parameters.
# The first of these that brings the tool within its allowance is used.
_LENGTHS = ((1000, 600, 600, 600), (400, 200, 200, 120), (250, 120, 100, 0), (150, 60, 0, 0))
_LINK = re.compile(r"\[([^][]{1,200})\]\([^()\s]{1,500}\)")


def fitted(description: str, parameters: Schema, allowance: int) -> tuple[str, Schema]:
    for own, *lengths in _LENGTHS:
        text, schema = _cut(description, own), _shortened(parameters, [0, *lengths])
        if len(text) + len(to_json(schema)) <= allowance:
            break
    return text, schema


def _shortened(schema: Any, lengths: list[int]) -> Any:
    if not isinstance(schema, dict):
        return schema
    deeper = lengths[1:] if "properties" in schema and lengths[1:] else lengths
    made = with_children(schema, lambda child: _shortened(child, deeper))
    made.pop("readOnly", None)
    if text := _cut(made.pop("description", ""), lengths[0]):
        made["description"] = text
    return made


def _cut(text: str, length: int) -> str:
    """At the end of a sentence, if there is one."""
    text = " ".join(_LINK.sub(r"\1", text[: length * 5]).split())
    if len(text) <= length:
        return text
    end = max(text.rfind(". ", 0, length), text.rfind("。", 0, length))
    return text[: end + 1] if end > length // 4 else text[: length - 1] + "…"
