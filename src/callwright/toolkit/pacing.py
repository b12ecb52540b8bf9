"""Keeps an account's requests within a service's limit, across threads and event loops."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

_WINDOW_SECONDS = 1.02  # A little over, since the service's clock is not ours.
# A request still open after this has arrived or never will, and stops holding the others up.
_ARRIVAL_SECONDS = 5


@dataclass(eq=False)
class _Turn:
    account: Hashable
    counts_until: float


# The limit belongs to the account, so tools that know nothing of each other must share this.
_turns: list[_Turn] = []
_lock = threading.Lock()


@dataclass(frozen=True)
class Pace:
    account: Hashable = field(repr=False)
    per_second: int

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Waits until one request may be made.

        It counts until a second after its answer. Spacing the starts would not do, since requests
        that leave apart can arrive together.
        """
        while not isinstance(turn := self._turn_or_wait(), _Turn):
            await asyncio.sleep(turn)
        try:
            yield
        finally:
            turn.counts_until = min(turn.counts_until, time.monotonic() + _WINDOW_SECONDS)

    def _turn_or_wait(self) -> _Turn | float:
        with _lock:
            now = time.monotonic()
            _turns[:] = [turn for turn in _turns if turn.counts_until > now]
            ends = [turn.counts_until for turn in _turns if turn.account == self.account]
            if len(ends) >= self.per_second:
                return min(min(ends) - now, _WINDOW_SECONDS)  # An open one may end at any moment.
            _turns.append(turn := _Turn(self.account, now + _ARRIVAL_SECONDS + _WINDOW_SECONDS))
            return turn
