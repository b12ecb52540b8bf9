"""Checks the arguments that a person gave in place of a call's own.

A model's slips are repaired. A person's are refused, since the record then says that these were
used: each value reaches the tool as it was given, or the call keeps waiting.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from callwright.errors import ConfigError, ToolError
from callwright.jsontext import (
    MAX_DEPTH,
    BadJSON,
    NotFinite,
    RepeatedKey,
    Spelt,
    check_depth,
    loses_digits,
    read_verbatim,
)
from callwright.messages import encodable, to_json
from callwright.redaction import redact
from callwright.tools.decimals import Parameters, settled, takes_decimal
from callwright.tools.schema import Schema
from callwright.tools.schema_places import Place, choices_in, is_open, kind_of
from callwright.tools.signature import Signature
from callwright.tools.validation import nearest_names, problems_in, shorten

Path = Sequence[str | int]

_LARGEST_EXACT = 2**53
_WORDS = {
    "not_json": "{name} is not valid JSON ({detail}).",
    "repeated_key": "{name} has the key {key!r} twice. Keep one.",
    "not_finite": "{name} holds a number that is too large, infinite or NaN. Give a finite one.",
    "too_precise": "{name} cannot hold that number, which would become {nearest}. Give that.",
    "too_many_places": "{name} may have at most {limit} decimal places.",
    "half_character": "{name} holds half of a character. Remove it.",
    "too_deep": "{name} nests over {limit} levels deep. Flatten it.",
    "masked": "{name} holds the mask of a hidden key. Give the key itself.",
    "unknown_key": "The tool takes no {name}. It takes: {known}.",
    "missing": "{name} is required.",
    "wrong_type": "{name} must be of the type {expected}.",
    "not_a_choice": "{name} must be one of: {choices}.",
    "out_of_range": "{name} must be {limit}.",
    "wrong_length": "The length of {name} must be {limit}.",
    "wrong_format": "{name} must have the form {form}.",
    "rejected": "The tool refuses {name}: {detail}.",
    "invalid": "{name} is not valid: {detail}.",
}
_RANGES = {"minimum": "≥", "maximum": "≤", "exclusiveMinimum": ">", "exclusiveMaximum": "<"}
_LENGTHS = {"minLength": "≥", "maxLength": "≤", "minItems": "≥", "maxItems": "≤"}
_FORMS = {"date": "2030-12-31", "date-time": "2030-12-31T23:59:00", "time": "23:59:00"}


class BadEdit(ConfigError):
    """`code` and `values` are for an interface that has words of its own."""

    def __init__(self, code: str, path: Path, **values: str) -> None:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        values["name"] = "".join(steps).removeprefix(".")
        self.code, self.argument = code, str(path[0]) if path else ""
        self.values = {key: shorten(redact(value), 400) for key, value in values.items()}
        self.problem = _WORDS[code].format_map(self.values | ({} if path else {"name": "The edit"}))
        super().__init__(f"{self.problem} The run is still waiting.")


class Digits(str):
    """A number that was typed, and that no float holds. Only a Decimal may take it, as text."""

    __slots__ = ()


def read_typed(text: str, path: Path = (), place: Place | None = None) -> Any:
    """JSON that a person typed, for `check_edit`."""
    try:
        return settled(read_verbatim(text), place or Place.top({}), _as_typed)
    except RepeatedKey as error:
        raise BadEdit("repeated_key", path, key=error.key) from None
    except NotFinite:
        raise BadEdit("not_finite", path) from None
    except BadJSON as error:
        raise BadEdit("not_json", path, detail=str(error)) from None


def holds_digits(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(holds_digits, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Digits)


def _as_typed(number: Spelt, place: Place) -> Any:
    if loses_digits(number, number.text):
        return Digits(number.text)
    # A Decimal tells 19.90 from 19.9.
    certain = isinstance(place.root, Parameters) and takes_decimal(place)
    return number.text if certain else float(number)


def check_edit(
    signature: Signature, edit: dict[str, Any], before: dict[str, Any]
) -> dict[str, Any]:
    """The arguments to run with, or BadEdit. What is as it was `before` is taken as it was then."""
    top, arguments = Place.top(signature.schema), dict(edit)
    for name, value in edit.items():
        if name in before and to_json(value) == to_json(before[name]):
            arguments[name] = before[name]
            continue
        known = signature.schema["properties"]
        if name not in known and not (signature.takes_any_name or is_open(signature.schema)):
            raise _unknown([name], known)
        try:
            check_depth(value, MAX_DEPTH - 1)
        except BadJSON:
            raise BadEdit("too_deep", [name], limit=str(MAX_DEPTH)) from None
        arguments[name] = _exact(value, top.member(name), [name])
    if error := next(signature.validator.errors(arguments), None):
        raise _against_schema(error, top)
    try:
        signature.read(arguments)
    except ToolError as refusal:
        raise _against_type(refusal, arguments, top) from None
    return arguments


def _exact(value: Any, place: Place, path: Path) -> Any:
    """Refuses what the schema lets through, and the way to the tool would change or drop."""
    if isinstance(value, dict):
        _check_text("".join(value), path)
        return _exact_object(value, place, path)
    if isinstance(value, list):
        return [_exact(item, place.item(at), [*path, at]) for at, item in enumerate(value)]
    kinds = place.kinds
    if isinstance(value, Digits):
        if takes_decimal(place):
            return str(value)
        if "number" in kinds:
            raise BadEdit("too_precise", path, nearest=repr(float(value)))
        raise _wrong_type(place, path)
    if isinstance(value, str):
        _check_text(value, path)
        # A2A has no other way to carry an integer this long.
        long = "string" not in kinds and re.fullmatch(r"-?[1-9][0-9]{15,999}", value)
        if not (long and "integer" in kinds and abs(int(value)) > _LARGEST_EXACT):
            return value
        value = int(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise BadEdit("not_finite", path)
        if "number" not in kinds and abs(value) > _LARGEST_EXACT:
            raise _wrong_type(place, path)
    elif isinstance(value, int) and abs(value) > _LARGEST_EXACT and _takes_only_floats(place):
        if not math.isfinite(nearest := float(str(value))):
            raise BadEdit("not_finite", path)
        if loses_digits(nearest, str(value)):
            raise BadEdit("too_precise", path, nearest=repr(nearest))
    return value


def _check_text(text: str, path: Path) -> None:
    if encodable(text) != text:
        raise BadEdit("half_character", path)


def _takes_only_floats(place: Place) -> bool:
    types = [option.get("type") for option in place.taking("integer")]
    return bool(types) and all(each == "number" for each in types) and not takes_decimal(place)


def _exact_object(value: dict[str, Any], place: Place, path: Path) -> dict[str, Any]:
    """In a union, one member must know all the keys."""
    refusals: list[BadEdit] = []
    for option in _likeliest(value, place):
        known = option.get("properties", {})
        if strays := [] if is_open(option) else [name for name in value if name not in known]:
            refusals.append(_unknown([*path, strays[0]], known))
        else:
            within = Place(place.root, [option])
            return {key: _exact(v, within.member(key), [*path, key]) for key, v in value.items()}
    raise refusals[0] if refusals else _wrong_type(place, path)


def _likeliest(value: dict[str, Any], place: Place) -> list[Schema]:
    """The members of a union that an object comes closest to, by their required keys and tags."""

    def distance(option: Schema) -> int:
        members = Place(place.root, [option]).member
        wrong = sum(not _may_be(member, members(name)) for name, member in value.items())
        return wrong + sum(name not in value for name in option.get("required", ()))

    options = place.taking("object")
    least = min(map(distance, options), default=0)
    return [option for option in options if distance(option) == least]


def _may_be(value: Any, place: Place) -> bool:
    kind = "number" if isinstance(value, Digits) else kind_of(value)
    return any(value in (choices_in(option) or [value]) for option in place.taking(kind))


def _unknown(path: Path, known: Schema) -> BadEdit:
    return BadEdit("unknown_key", path, known=nearest_names(str(path[-1]), known) or "-")


def _wrong_type(place: Place, path: Path) -> BadEdit:
    kinds = place.kinds - ({"integer"} if "number" in place.kinds else set())
    kinds -= {"string"} if takes_decimal(place) else set()
    return BadEdit("wrong_type", path, expected=" or ".join(sorted(kinds)))


def _place_at(top: Place, path: Path) -> Place:
    for step in path:
        top = top.item(step) if isinstance(step, int) else top.member(step)
    return top


def _against_schema(error: Any, top: Place) -> BadEdit:
    error = min(_causes(error), key=lambda e: (-len(e.instance_path), e.kind.name == "type"))
    path, rule = error.instance_path, error.kind.name
    place = _place_at(top, path)
    if rule == "required":
        return BadEdit("missing", [*path, error.kind.property])
    if rule == "type":
        return _wrong_type(place, path)
    if rule in ("enum", "const"):
        choices = (choice for option in place.options for choice in choices_in(option) or ())
        return BadEdit("not_a_choice", path, choices=", ".join(map(to_json, choices)))
    for code, signs in (("out_of_range", _RANGES), ("wrong_length", _LENGTHS)):
        if rule in signs:
            limit = to_json(error.kind.limit).removesuffix(".0")
            return BadEdit(code, path, limit=f"{signs[rule]} {limit}")
    if rule == "pattern" and not takes_decimal(place):
        return BadEdit("wrong_format", path, form=error.kind.pattern)
    return BadEdit("invalid", path, detail=error.message)


def _causes(error: Any) -> Iterator[Any]:
    """The reasons for which each member of a union refused."""
    is_union = error.kind.name in ("anyOf", "oneOfNotValid")
    branches = [branch for branch in error.kind.context if branch] if is_union else []
    for branch in sorted(branches, key=len):
        yield from _causes(branch[0])
    if not branches:
        yield error


def _against_type(refusal: ToolError, arguments: dict[str, Any], top: Place) -> BadEdit:
    """What the schema cannot say, such as a day that no month has, or the type's own check."""
    from pydantic import ValidationError

    if not isinstance(cause := refusal.__context__, ValidationError):
        return BadEdit("invalid", (), detail=problems_in(refusal))
    first = cause.errors()[0]
    path = _real_path(first["loc"], arguments)
    place = _place_at(top, path)
    if first["type"] in ("value_error", "assertion_error"):
        return BadEdit("rejected", path, detail=first["msg"].split(", ", 1)[-1].rstrip("."))
    if first["type"] == "decimal_parsing":
        return _wrong_type(place, path)
    if first["type"] == "finite_number":
        return BadEdit("not_finite", path)
    limits = first.get("ctx", {})
    for bound, sign in (("ge", "≥"), ("le", "≤"), ("gt", ">"), ("lt", "<")):
        if bound in limits:
            return BadEdit("out_of_range", path, limit=f"{sign} {limits[bound]}")
    if "decimal_places" in limits:
        return BadEdit("too_many_places", path, limit=str(limits["decimal_places"]))
    forms = [_FORMS[form] for option in place.options if (form := option.get("format")) in _FORMS]
    if forms and "parsing" in first["type"]:
        return BadEdit("wrong_format", path, form=forms[0])
    return BadEdit("invalid", path, detail=first["msg"])


def _real_path(steps: Path, value: Any) -> Path:
    """Without the names of a union's members, which pydantic puts among the keys."""
    path = []
    for step in steps:
        if isinstance(value, dict | list) and step in (
            value if isinstance(value, dict) else range(len(value))
        ):
            path.append(step)
            value = value[step]  # type: ignore[index]
    return path
