"""What names a step, and what makes two calls alike. Keys are stored, so their forms never change.

A resumed strategy starts again from its top. Each step's key comes out the same the second time,
and a step whose key is in the record returns what was recorded.

    scope#3                A turn or a note. These follow one another, so a counter is their key.
    scope#3!  scope#3~     The note just before a turn, and a reply to it that was set aside.
    scope#last             The turn that concludes a stopped run.
    ask_DIGEST_2           A question, a workflow's call or a value. These may overlap, so their
    call_…  value_…        key is their content, and how often that has come up.
    kept_DIGEST            A capability's value. Its methods are skipped for recorded steps, so a
                           count would come out differently.
    review_DIGEST          The verdict on an answer. With _2, on the same one after a doubt.
    told_DIGEST            That the application has heard of a waiting call.
    step_DIGEST            A call in a plan.
    step_DIGEST_7_DIGEST   A call in a script: the script, the call's place in it, and its content.
"""

import json
import re
from collections import Counter
from hashlib import blake2b
from typing import Any

from callwright.messages import to_json
from callwright.models.request import Request
from callwright.tools.decimals import Parameters, by_value
from callwright.tools.schema_places import Place
from callwright.tools.tool import Tool

QUESTION, CALL, VALUE, KEPT, REVIEW, STEP = "ask_", "call_", "value_", "kept_", "review_", "step_"
TOLD = "told_"
NOTE_BEFORE, SET_ASIDE, LAST_TURN = "!", "~", "#last"

_IN_SCRIPT = re.compile(rf"{STEP}\w{{16}}_(\d{{1,9}})_\w{{8}}")
_canonical = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


class Keys:
    """Gives them out for one agent's part in a run."""

    def __init__(self, scope: str) -> None:
        self._scope = scope
        self._position = 0
        self._occurrences: Counter[str] = Counter()

    def following(self) -> str:
        self._position += 1
        return f"{self._scope}#{self._position}"

    def of(self, kind: str, content: Any) -> str:
        text = to_json([self._scope, content]).encode(errors="replace")
        return kind + blake2b(text, digest_size=8).hexdigest()

    def counted(self, kind: str, content: Any) -> str:
        key = self.of(kind, content)
        self._occurrences[key] += 1
        return f"{key}_{self._occurrences[key]}"


def in_script(prefix: str, place: int, content: str) -> str:
    return f"{prefix}{place}_{blake2b(content.encode(errors='replace'), digest_size=4).hexdigest()}"


def place_in_script(call_id: str) -> int:
    """From 1; or 0 for a call that no script made."""
    found = _IN_SCRIPT.fullmatch(call_id)
    return int(found[1]) if found else 0


def content_of(within: str, request: Request) -> list[str]:
    """What a question's key is made from. `within` is the call that asks it, if one does."""
    return [within, request.instructions, *(message.text for message in request.messages)]


def signature(name: str, arguments: dict[str, Any]) -> str:
    return f"{name}({_canonical(arguments)})"


def loose_identity(name: str, arguments: dict[str, Any]) -> str:
    """For when the tool, and so its defaults, are not at hand."""
    return signature(name, _plainest(arguments, []))


def identity(tool: Tool, arguments: dict[str, Any]) -> str:
    """The same however the arguments are spelt: 5 or 5.0, a default given or left out."""
    if isinstance(tool.parameters, Parameters):
        arguments = by_value(arguments, Place.top(tool.parameters))
    return signature(tool.name, _plainest(arguments, [tool.parameters]))


def _plainest(value: Any, schemas: list[Any]) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, list | dict):
        return value
    options = [
        option
        for schema in schemas
        if isinstance(schema, dict)
        for option in (schema, *schema.get("anyOf", ()), *schema.get("oneOf", ()))
        if isinstance(option, dict)
    ]
    if isinstance(value, list):
        items = [option.get("items") for option in options]
        return [_plainest(item, items) for item in value]
    kept = {}
    for name, member in value.items():
        described = [o["properties"][name] for o in options if name in o.get("properties", ())]
        if not any(isinstance(d, dict) and d.get("default") == member for d in described):
            kept[name] = _plainest(member, described)
    return kept
