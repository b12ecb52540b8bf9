"""What both ends of A2A need: parts that protobuf can carry, and the approval extension."""

import math
from collections.abc import Sequence
from typing import Any

from a2a.helpers import get_data_parts, new_data_part
from a2a.types import Part

from callwright.jsontext import Spelt
from callwright.messages import encodable, to_json

# Marks a card whose tasks may wait for approval, and each message that asks for one.
APPROVAL = "urn:callwright:approval:1"

# Protobuf refuses messages nested 100 deep, and spends three levels on each object.
_MAX_DEPTH = 24


def text_part(text: str) -> Part:
    return Part(text=encodable(text))


def data_part(value: Any) -> Part:
    return new_data_part(portable(value), "application/json")


def read_data(parts: Sequence[Part]) -> list[Any]:
    """The values of the data parts, with order 123 not turned into 123.0, and keys in order."""
    return [_restored(value) for value in get_data_parts(parts)]


def _restored(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _restored(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_restored, value))
    whole = isinstance(value, float) and value.is_integer() and abs(value) <= 2**53
    return int(value) if whole else value


def portable(value: Any, depth: int = 0) -> Any:
    """Protobuf's numbers are doubles. What it would round or refuse becomes its JSON text."""
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return {encodable(key): portable(member, depth + 1) for key, member in value.items()}
    if isinstance(value, list) and depth < _MAX_DEPTH:
        return [portable(item, depth + 1) for item in value]
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, Spelt):
        return value.text
    exact = isinstance(value, int) and abs(value) <= 2**53
    if value is None or exact or (isinstance(value, float) and math.isfinite(value)):
        return value
    return encodable(to_json(value))
