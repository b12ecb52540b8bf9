"""The table of call formats, and all that follows from it: where markup starts, and its reading."""

import re
from collections.abc import Iterable
from functools import cache

from callwright.models.textcalls.reader import BARS, UNFINISHED_TAG, Format, Reader, Tools
from callwright.models.textcalls.values import regex, skip

_CALLS = ("opens", "closes")
_SCANNED = (*_CALLS, "results", "thinks", "frames")
_LONGEST = 96


@cache
def table() -> tuple[Format, ...]:
    """In the order in which they are tried. They load on first use, to keep start-up short."""
    from callwright.models.textcalls.formats import (
        deepseek,
        gemma,
        glm,
        harmony,
        kimi,
        llama,
        minimax,
        mistral,
        tags,
    )

    own_tokens = (kimi.K2, kimi.K3, minimax.M2, minimax.M3, harmony.HARMONY, mistral.MISTRAL)
    # The last two take whatever else looks like their tags.
    return (*own_tokens, glm.GLM, llama.LLAMA, gemma.GEMMA, deepseek.V3, tags.TAGS)


@cache
def markers(*fields: str) -> tuple[str, ...]:
    """These fields of every format, with the longest marker first."""
    rows = (row for format in table() for field in fields for row in getattr(format, field))
    found = {marker for row in rows for marker in ([row] if isinstance(row, str) else row)}
    return tuple(sorted(found, key=lambda marker: (-len(marker), marker)))


def _either(markers: Iterable[str]) -> str:
    return "|".join(map(re.escape, markers)).replace("｜", BARS).replace("▁", "[▁_]")


@cache
def pattern(*fields: str) -> str:
    return _either(markers(*fields))


@cache
def inline_pattern() -> str:
    """Every marker but those that start with a letter."""
    return _either(marker for marker in markers(*_SCANNED, "inner") if not marker[0].isalpha())


@cache
def initials(letters: bool) -> str:
    return "".join(sorted({m[0] for m in markers(*_SCANNED) if m[0].isalpha() == letters}))


@cache
def thought_ends() -> dict[str, str]:
    return {start: end for format in table() for start, end in format.thinks}


def _folded(text: str) -> str:
    return regex("[ |｜]").sub("", text).replace("▁", "_")


@cache
def _stumps(fields: tuple[str, ...]) -> frozenset[str]:
    folded = map(_folded, markers(*fields))
    return frozenset(marker[: end + 1] for marker in folded for end in range(len(marker)))


def is_stump(text: str, at: int, fields: tuple[str, ...] = _SCANNED) -> bool:
    """Whether the text from `at` to its end may be the start of a marker."""
    return len(text) - at < _LONGEST and _folded(text[at:]) in _stumps(fields)


@cache
def call_pattern() -> str:
    return f"(?P<close>{pattern('closes')})|{pattern('opens')}"


def reader_at(text: str, at: int, tools: Tools, truncated: bool = False) -> Reader:
    return Reader(text, at, tools, truncated, call_pattern())


def read_one(reader: Reader) -> bool:
    """One call, or one tag around calls, in whichever format it is."""
    start = reader.at
    for format in table():
        if format.read(reader):
            return True
        reader.at = start
    return False


def read_block(reader: Reader) -> None:
    """The calls that follow one another. Leaves the reader just after them."""
    text = reader.text
    while True:
        end = reader.at
        start = reader.at = skip(r"\s*", text, end)
        if read_one(reader):
            continue
        marker = reader.markers.match(text, start)
        stump = is_stump(text, start, _CALLS) and reader.sees(r"\W\S")
        unfinished = stump or reader.sees(UNFINISHED_TAG)
        if marker and marker["close"] and (marker[0].endswith(">") or not unfinished):
            reader.at = marker.end()
            continue
        if not unfinished:
            reader.at = end
            return
        reader.at = len(text)
        closing = is_stump(text, start, ("closes",)) and not is_stump(text, start, ("opens",))
        if not (closing and reader.calls) and text[start + 1 : start + 2] not in ("/", ""):
            reader.cut("", "unknown")
        return
