"""Reads a generator or another iterator into a list, which says so if it is not the whole."""

from collections.abc import AsyncIterator, Callable, Iterator, Sized
from dataclasses import dataclass
from functools import partial
from typing import Any

from callwright.redaction import redact_error
from callwright.tools.validation import shorten

MAX_ITEMS = 1_000_000
_MAX_CHARACTERS = 64 * 2**20
_MAX_NESTING = 20
_SCALARS = frozenset({str, int, float, bool, bytes, type(None)})


@dataclass(frozen=True, slots=True)
class Missing:
    """Stands for a part of a value that cannot be had."""

    reason: str


@dataclass(slots=True)
class Allowance:
    """An iterator may never end."""

    items: int = MAX_ITEMS
    characters: int = _MAX_CHARACTERS

    def spend(self, item: Any) -> bool:
        self.items -= 1
        self.characters -= len(item) if isinstance(item, str | bytes | list | dict) else 0
        return self.items >= 0 and self.characters >= 0


def failure(error: BaseException) -> Missing:
    try:
        detail = shorten(redact_error(str(error)), 300)
    except Exception:
        detail = ""
    return Missing(f"reading it raised {type(error).__name__}: {detail}".removesuffix(": "))


def drain(items: Iterator[Any], allowance: Allowance) -> list[Any]:
    found: list[Any] = []
    try:
        for item in items:
            if not allowance.spend(item):
                return [*found, _too_long(found)]
            found.append(item)
    except (Exception, SystemExit) as error:
        found.append(failure(error))
    return found


def drained(value: Any) -> Any:
    """A blocking tool's value. Call it in the tool's thread, to which a cursor may be tied."""
    return _replaced(value, partial(_read, Allowance()))


def _read(allowance: Allowance, part: Any) -> Any:
    if not isinstance(part, Iterator):
        return part
    # Each item at once: a group from `groupby` is gone when the next is asked for.
    return drain((_replaced(item, partial(_read, allowance)) for item in part), allowance)


async def collected(value: Any) -> Any:
    """A tool's value, with the async generators in it run to their ends."""
    found: dict[int, AsyncIterator[Any]] = {}
    _replaced(value, lambda p: found.setdefault(id(p), p) if isinstance(p, AsyncIterator) else p)
    if not found:
        return value
    allowance = Allowance()
    lists = {key: await _collect(items, allowance) for key, items in found.items()}
    return _replaced(value, lambda part: lists.get(id(part), part))


async def _collect(items: AsyncIterator[Any], allowance: Allowance) -> list[Any]:
    found: list[Any] = []
    try:
        async for item in items:
            if not allowance.spend(item):
                return [*found, _too_long(found)]
            found.append(item)
    except (Exception, SystemExit) as error:
        found.append(failure(error))
    return found


def _replaced(value: Any, replace: Callable[[Any], Any], within: tuple[int, ...] = ()) -> Any:
    """With `replace` applied inside dicts, lists and tuples, which are copied only if it acts."""
    if type(value) in _SCALARS:
        return value
    if not isinstance(value, dict | list | tuple):
        return replace(value)
    try:
        members = dict(value) if isinstance(value, dict) else None
        parts = list(value if members is None else members.values())
    except Exception:  # The tool has acted. Conversion puts a note in this part's place.
        return value
    if _SCALARS.issuperset(map(type, parts)) or id(value) in within or len(within) > _MAX_NESTING:
        return value
    inside = (*within, id(value))
    changed = [_replaced(part, replace, inside) for part in parts]
    if all(new is old for new, old in zip(changed, parts, strict=True)):
        return value
    return changed if members is None else dict(zip(members, changed, strict=True))


def _too_long(found: Sized) -> Missing:
    return Missing(f"there is too much to keep after the first {len(found):,} items")
