"""Reads a typed answer while its call is still arriving."""

import re
from collections.abc import Callable
from typing import Any

from callwright.models.offer import WireTool

# A number that may yet gain digits.
_OPEN_NUMBER = re.compile(r"[-+.\deE]{0,40}\Z")
# It is read from its start each time, so it is read again only once it has grown by this share.
_GROWTH = 1 / 32


class PartialAnswer:
    def __init__(self, tool: WireTool, tell: Callable[[Any], None]) -> None:
        self._tool, self._tell = tool, tell
        self._size = self._read = 0
        self._told: Any = None

    def grew(self, parts: list[str]) -> None:
        """`parts` are the fragments of the arguments, of which the last is new."""
        from pydantic_core import from_json

        self._size += len(parts[-1])
        if self._size < self._read * (1 + _GROWTH):
            return
        self._read, text = self._size, "".join(parts)
        text = text[:-40] + _OPEN_NUMBER.sub("", text[-40:])
        try:
            found = from_json(text, allow_partial="trailing-strings", allow_inf_nan=False)
        except (ValueError, TypeError):  # The whole call is mended or refused once it has ended.
            return
        if isinstance(found, dict):
            found = {self._tool.keys.get(key, key): value for key, value in found.items()}
            if found and found != self._told:
                self._told = found
                self._tell(found)
