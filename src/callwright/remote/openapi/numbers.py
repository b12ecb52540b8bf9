"""Gets all of a number's digits to the API.

As for a Decimal, the schema takes text too, so what a float would round travels as text until the
request is written.
"""

import operator
from contextlib import suppress
from typing import Any

from callwright.jsontext import BadJSON, read_value
from callwright.tools.schema import with_children
from callwright.tools.schema_places import Place
from callwright.tools.validation import invalid

_DIGITS = {"type": "string", "pattern": "^[-+.0-9eE]+$"}
_BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}


def with_digits(schema: Any) -> Any:
    """As the model is shown it."""
    if not isinstance(schema, dict):
        return schema
    if "anyOf" in schema:  # In a true union, text might be meant for another branch.
        branches = [each for each in schema["anyOf"] if each != {"type": "null"}]
        if len(branches) > 1 or schema.keys() & {"type", "enum"}:
            return schema
    is_number = schema.get("type") in ("number", ["number", "null"]) and "enum" not in schema
    if not is_number or schema.get("format") in ("float", "double"):
        return with_children(schema, with_digits)
    number = {"type": "number"} | {key: schema[key] for key in _BOUNDS if key in schema}
    null = [{"type": "null"}] * (schema["type"] != "number")
    return {"anyOf": [number, _DIGITS, *null]} | {k: schema[k] for k in schema if k not in number}


def as_numbers(value: Any, place: Place, name: str = "") -> Any:
    """Undoes that. `place` is in the document's own schema."""
    if isinstance(value, dict):
        return {key: as_numbers(member, place.member(key), key) for key, member in value.items()}
    if isinstance(value, list):
        return [as_numbers(item, place.item(at), name) for at, item in enumerate(value)]
    if not isinstance(value, str) or "string" in place.kinds or "number" not in place.kinds:
        return value
    bounds = {key: limit for key, limit in place.taking("number")[0].items() if key in _BOUNDS}
    with suppress(BadJSON):
        number = read_value(value, exact=True)
        is_number = isinstance(number, int | float) and not isinstance(number, bool)
        if is_number and all(_BOUNDS[key](number, limit) for key, limit in bounds.items()):
            return number
    raise invalid(
        [", ".join([f"{name} must be a number", *(f"{k} {v}" for k, v in bounds.items())])]
    )
