"""Notices each call whose arguments are whole, while the rest of its reply still streams."""

import asyncio
import json
from collections.abc import Callable

from callwright.errors import ModelError
from callwright.messages import ToolCall
from callwright.models.draft import Draft, Piece

# A server may close the brackets of a call that ran out of tokens, and then says so at once.
# So the latest call is whole only when another follows it, or no such word has come in this time.
_QUIET_SECONDS = 0.05
# Each look reads all of a call's arguments, and code in them has many a closing brace.
_MOST_VAIN_LOOKS = 32


class WholeCalls:
    def __init__(self, draft: Draft, on_call: Callable[[ToolCall], bool]) -> None:
        """`on_call` hears of them in order, until it gives False."""
        self._draft, self._on_call = draft, on_call
        self._next = self._parts_read = 0
        self._looks_left = _MOST_VAIN_LOOKS
        self._timer: asyncio.TimerHandle | None = None

    def grew(self) -> None:
        self._look(len(self._draft.pieces) - 1)
        latest = self._draft.pieces[self._next :]
        if len(latest) == 1 and self._looks_left and not self._timer and _may_end(latest[0]):
            self._timer = asyncio.get_running_loop().call_later(
                _QUIET_SECONDS, self._look_again, self._next, len(latest[0].arguments)
            )

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _look_again(self, at: int, parts: int) -> None:
        self._timer = None
        if len(self._draft.pieces[at].arguments) == parts:
            self._look(at + 1)
        else:
            self.grew()

    def _look(self, end: int) -> None:
        while self._next < end and self._looks_left and not self._draft.finish:
            piece = self._draft.pieces[self._next]
            if piece.arguments and (
                len(piece.arguments) == self._parts_read or not _may_end(piece)
            ):
                return
            if (call := self._read(piece)) is None:
                self._parts_read, self._looks_left = len(piece.arguments), self._looks_left - 1
                return
            self._next, self._parts_read = self._next + 1, 0
            if not self._on_call(call):
                self._looks_left = 0

    def _read(self, piece: Piece) -> ToolCall | None:
        """Nothing is repaired, since what looks broken may only be unfinished."""
        tool = self._draft.tools.get(piece.name)
        try:
            # Some servers open with an empty object.
            given = json.loads("".join(piece.arguments).removeprefix("{}") or "{}")
            if tool is None or (not given and tool.schema.get("properties")):
                return None
            [(call, _)] = self._draft.read(Piece(piece.id, piece.name, piece.arguments))
        except (ValueError, RecursionError, ModelError):
            return None
        return None if call.error else call


def _may_end(piece: Piece) -> bool:
    return bool(piece.arguments) and piece.arguments[-1].rstrip().endswith("}")
