"""Gets all of a number's digits to a parameter that is a Decimal.

A Decimal's schema takes text as well as numbers. So digits that a float would lose go on as text,
which the record, each protocol and pydantic all leave as it is.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from callwright.jsontext import Spelt, loses_digits
from callwright.tools.schema import Schema
from callwright.tools.schema_places import Place, choices_in


class Parameters(Schema):
    """A function's schema, with what JSON Schema cannot tell: a Decimal from `float | str`."""

    has_decimals = False


def mixes_numbers_and_text(schema: Any) -> bool:
    if isinstance(schema, list):
        return any(map(mixes_numbers_and_text, schema))
    if not isinstance(schema, dict):
        return False
    branches = schema.get("anyOf") or schema.get("oneOf")
    mixed = isinstance(branches, list) and {"number", "string"} <= set(map(_open_type, branches))
    return mixed or any(map(mixes_numbers_and_text, schema.values()))


def takes_decimal(place: Place) -> bool:
    types = list(map(_open_type, place.options))
    if isinstance(place.root, Parameters):
        return place.root.has_decimals and "number" in types and "string" in types
    # Of somebody else's schema, such as an MCP server's, there is only pydantic's habit to go by.
    return ("number", "string") in pairwise(types)


def _open_type(option: Any) -> str:
    given = option.get("type") if isinstance(option, dict) and not choices_in(option) else ""
    return given if isinstance(given, str) else ""


def nearest(number: Spelt, place: Place) -> Any:
    """The most exact form of a model's number that its place takes."""
    if takes_decimal(place):
        return number.text
    if "number" not in place.kinds and "integer" in place.kinds:
        from decimal import Decimal

        if abs(number) >= 1 and (exact := Decimal(number.text)) == int(exact):
            return int(exact)
    return float(number)


def by_value(value: Any, place: Place) -> Any:
    """With one spelling for each amount: "19.90" and 19.9 are the same Decimal."""
    if isinstance(value, dict):
        return {name: by_value(v, place.member(name)) for name, v in value.items()}
    if isinstance(value, list):
        return [by_value(item, place.item(at)) for at, item in enumerate(value)]
    if isinstance(value, str) and takes_decimal(place) and re.fullmatch(r"-?\d+\.\d+", value):
        return value.rstrip("0") if loses_digits(float(value), value) else float(value)
    return value


def settled(value: Any, place: Place, choose: Callable[[Spelt, Place], Any] = nearest) -> Any:
    """Plain data, with the form that `choose` gives each Spelt."""
    if isinstance(value, dict):
        return {name: settled(v, place.member(name), choose) for name, v in value.items()}
    if isinstance(value, list):
        return [settled(item, place.item(at), choose) for at, item in enumerate(value)]
    return choose(value, place) if isinstance(value, Spelt) else value
