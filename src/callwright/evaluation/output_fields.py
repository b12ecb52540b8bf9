"""Judges a typed answer field by field. No I/O.

The answer is compared as the program gets it, so that a date is a date and defaults are filled in.
"""

import dataclasses
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from enum import Enum
from typing import Any

from callwright.evaluation.answer_matching import contains
from callwright.evaluation.judging import pair_up
from callwright.messages import to_json
from callwright.redaction import redact

Path = tuple[str, ...]

# A field that its object lacks; and one whose object is itself not there.
_LEFT_OUT, _OUT_OF_REACH = object(), object()
_MOST_SHOWN = 150


def dotted(path: Path) -> str:
    return ".".join(path) or "output"


def expected_fields(wanted: Any, path: Path = ()) -> dict[Path, Any]:
    """Objects are taken apart. A list or a matcher is one field."""
    if not _has_fields(wanted):
        return {path: wanted}
    parts = (expected_fields(member, (*path, key)) for key, member in wanted.items())
    return {inner: member for part in parts for inner, member in part.items()}


def field_faults(wanted: Any, answer: Any) -> dict[str, list[str]]:
    """What is wrong with each expected field: nothing, if it is right."""
    found: dict[str, list[str]] = {}
    for path, member in expected_fields(wanted).items():
        found.setdefault(dotted(path), []).extend(_faults(member, _at(answer, path), path))
    return found


def _has_fields(wanted: Any) -> bool:
    return isinstance(wanted, dict) and bool(wanted.keys() - {"$any", "$contains"})


def _faults(wanted: Any, value: Any, path: Path) -> Iterator[str]:
    value = _opened(value)
    if _has_fields(wanted) and isinstance(value, dict):
        for key, member in wanted.items():
            yield from _faults(member, _at(value, (key,)), (*path, key))
    elif isinstance(wanted, list) and isinstance(value, list) and len(wanted) == len(value):
        for place, pair in enumerate(zip(wanted, value, strict=True)):
            yield from _faults(pair[0], pair[1], (*path, str(place)))
    elif not _fits(wanted, value):
        got = "nothing" if value is _LEFT_OUT or value is _OUT_OF_REACH else _shown(value)
        yield f"{dotted(path)}: expected {_shown(wanted)}, got {got}"


def _is_right(wanted: Any, value: Any) -> bool:
    return not any(_faults(wanted, value, ()))


def _fits(wanted: Any, value: Any) -> bool:
    if value is _OUT_OF_REACH:
        return False
    if isinstance(wanted, dict) and "$any" in wanted:
        return any(_is_right(choice, value) for choice in wanted["$any"])
    if value is None or value is _LEFT_OUT:
        return wanted is None
    if isinstance(wanted, dict) and "$contains" in wanted:
        return contains(_words(_as_json(value)), wanted["$contains"])
    if isinstance(wanted, list) and isinstance(value, set | frozenset):
        fits = [[at for at, item in enumerate(value) if _is_right(each, item)] for each in wanted]
        return len(wanted) == len(value) == len(pair_up(fits))
    if isinstance(wanted, bool) != isinstance(value, bool):
        return False
    if isinstance(value, Decimal):
        with suppress(InvalidOperation):
            return Decimal(str(wanted)) == value
    if isinstance(wanted, str) and not isinstance(value, str | int | float | list | dict):
        return _spells(wanted, value)
    return bool(wanted == value)


def _spells(text: str, value: Any) -> bool:
    """Whether `text` is one way to write a date, a duration, a UUID or the like."""
    import pydantic

    with suppress(pydantic.ValidationError, pydantic.PydanticUserError):
        if pydantic.TypeAdapter(type(value)).validate_python(text) == value:
            return True
    return bool(text == _as_json(value))


def _at(value: Any, path: Path) -> Any:
    for key in path:
        value = _opened(value)
        if isinstance(value, list):
            value = {str(place): item for place, item in enumerate(value)}
        if not isinstance(value, dict):
            return _OUT_OF_REACH
        head, dot, rest = key.partition(".")
        if key not in value and dot and head in value:
            value = _at(value[head], (rest,))
        else:
            value = value.get(key, _LEFT_OUT)
    return value


def _opened(value: Any) -> Any:
    """One level of it as a dict or a list, under the names that the model was given."""
    import pydantic

    if isinstance(value, pydantic.RootModel):
        return _opened(value.root)
    if isinstance(value, Enum):
        return _opened(value.value)
    if isinstance(value, Mapping):
        return {str(_as_json(key)): member for key, member in value.items()}
    if isinstance(value, tuple | deque):
        return list(value)
    if isinstance(value, pydantic.BaseModel):
        members, declared = dict(value), type(value).model_fields
    elif dataclasses.is_dataclass(value):
        members = {each.name: getattr(value, each.name, None) for each in dataclasses.fields(value)}
        declared = getattr(value, "__pydantic_fields__", {})
    else:
        return value
    aliases = {n: f.validation_alias for n, f in declared.items() if f.validation_alias}
    return {_name(aliases.get(name), name): member for name, member in members.items()}


def _name(alias: Any, own: str) -> str:
    choices = getattr(alias, "choices", [alias])
    return next((choice for choice in choices if isinstance(choice, str)), own)


def _as_json(value: Any) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, fallback=str)


def _words(data: Any) -> str:
    """Not as JSON, where [1,234] would read as one number."""
    if isinstance(data, dict | list):
        return "; ".join(map(_words, data.values() if isinstance(data, dict) else data))
    return data if isinstance(data, str) else to_json(data)


def _shown(value: Any) -> str:
    text = redact(to_json(_as_json(value)))  # First, or the cut could leave half a key.
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}…"
