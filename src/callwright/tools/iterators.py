"""Reads a generator or another iterator into a list, which says so if it is not the whole."""

from collections.abc import AsyncIterator, Iterator, Sized
from dataclasses import dataclass
from typing import Any

from callwright.redaction import redact_error
from callwright.tools.validation import shorten

MAX_ITEMS = 1_000_000
_MAX_CHARACTERS = 64 * 2**20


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
    return drain(value, Allowance()) if isinstance(value, Iterator) else value


async def collected(value: Any) -> Any:
    """A tool's value, with an async generator run to its end."""
    if not isinstance(value, AsyncIterator):
        return value
    found: list[Any] = []
    allowance = Allowance()
    try:
        async for item in value:
            if not allowance.spend(item):
                return [*found, _too_long(found)]
            found.append(item)
    except (Exception, SystemExit) as error:
        found.append(failure(error))
    return found


def _too_long(found: Sized) -> Missing:
    return Missing(f"there is too much to keep after the first {len(found):,} items")
