"""Spaces a process's requests to one model: as `rpm` and `tpm` say, and as its 429s teach.

A refusal holds every request back for a moment. They then go on a little slower than the service
was seen to take them, and speed up, gently at first, until it refuses again.
"""

import asyncio
import os
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

# Limits count by the second or by the minute. This covers a minute, and the hold that ends it.
_MEMORY_SECONDS, _MOST_REMEMBERED = 70, 10_000
_FIRST_HOLD, _HOLD, _LONGEST_HOLD, _LONGEST_ASKED = 1, 0.25, 8, 120
# Below a learnt rate, and below a stated one, since requests that leave apart can arrive together.
_MARGIN, _STATED_MARGIN = 0.05, 0.02
# The seconds in which the margin is made up again: after a rough estimate, and after a good one.
_SOON, _LATER = 5.0, 20.0
# A lone request's own waits are enough, unless so many have gone before it.
_BUSY = 20


@dataclass(slots=True)
class Ticket:
    sent: float
    tokens: int
    refused: bool = False


@dataclass(frozen=True, slots=True)
class Allowance:
    rpm: float | None = None
    tpm: float | None = None


class Pace:
    """Any thread and any event loop may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._line: deque[asyncio.Future[None]] = deque()
        self._sent: deque[Ticket] = deque(maxlen=_MOST_REMEMBERED)
        self._open = 0
        self._next = 0.0
        # The hold in force, from its refusal to its end; and when the one before began and ended.
        self._hold: tuple[float, float] | None = None
        self._refused = self._reopened = 0.0
        # How many holds in a row nothing got through, and when the first began.
        self._blocked, self._blocked_since = 0, 0.0
        self._rate: float | None = None
        self._recovery: float = _SOON
        # What a reply is taken to need, until it has come.
        self.output_tokens = 256

    def __reduce__(self) -> tuple[type["Pace"], tuple[()]]:
        return Pace, ()  # Another process has a pace of its own.

    async def turn(self, allowance: Allowance, tokens: int, *, has_fallback: bool) -> Ticket:
        """Requests go in the order that they came. Give each ticket back to `ended`."""
        loop = asyncio.get_running_loop()
        with self._lock:
            now = loop.time()
            # While nothing gets through, it is better refused at once, and sent elsewhere.
            hurries = has_fallback and self._blocked > 1 and allowance == Allowance()
            if hurries or (not self._line and self._delay(now, allowance, tokens) <= 0):
                return self._admit(now, allowance, tokens)
            self._line.append(place := loop.create_future())
            self._wake_first()
        try:
            await place
            while True:
                with self._lock:
                    if (delay := self._delay(now := loop.time(), allowance, tokens)) <= 0:
                        return self._admit(now, allowance, tokens)
                await asyncio.sleep(min(delay, 1))
        finally:
            with self._lock:
                with suppress(ValueError):
                    self._line.remove(place)
                self._wake_first()

    @property
    def is_holding(self) -> bool:
        return self._hold is not None

    def _wake_first(self) -> None:
        while self._line and not (first := self._line[0]).done():
            try:
                first.get_loop().call_soon_threadsafe(_wake, first)
                return
            except RuntimeError:  # Its loop was closed under it.
                self._line.popleft()

    def _delay(self, now: float, allowance: Allowance, tokens: int) -> float:
        if self._hold and now >= self._hold[1]:
            self._reopen(*self._hold)
        earliest = self._hold[1] if self._hold else self._next
        for ticket in reversed(self._sent) if allowance.tpm else ():
            tokens += 0 if ticket.refused else ticket.tokens
            if ticket.sent < now - 60 or tokens > (allowance.tpm or 0):
                return max(earliest, ticket.sent + 60) - now
        return earliest - now

    def _admit(self, now: float, allowance: Allowance, tokens: int) -> Ticket:
        while self._sent and self._sent[0].sent < now - _MEMORY_SECONDS:
            self._sent.popleft()
        if self._rate or allowance.rpm:
            gap = 60 / allowance.rpm * (1 + _STATED_MARGIN) if allowance.rpm else 0
            gap = max(gap, 1 / self._rate_at(now)) if self._rate else gap
            # A timer that fires late must not slow the pace, nor a lull allow a burst.
            self._next = max(self._next, now - min(gap / 2, 0.01)) + gap
        self._open += 1
        self._sent.append(ticket := Ticket(now, tokens))
        return ticket

    def _rate_at(self, moment: float) -> float:
        grown = ((moment - self._reopened) / self._recovery) ** 3
        return (self._rate or 0) * (1 - _MARGIN + _MARGIN * grown)

    def ended(self, ticket: Ticket, *, refused: bool = False, asked: float | None = None) -> None:
        """`asked` is the wait that a refusal named."""
        with self._lock:
            self._open -= 1
            ticket.refused = refused
            is_news = refused and not self._hold and ticket.sent >= self._reopened
            if is_news and (self._open or self._line or len(self._sent) >= _BUSY):
                now = asyncio.get_running_loop().time()
                own = min(_LONGEST_HOLD, _HOLD * 2 ** min(self._blocked, 9))
                own = own if self._rate or self._blocked else _FIRST_HOLD
                self._hold = now, now + (asked if asked and asked <= _LONGEST_ASKED else own)

    def _reopen(self, refused: float, now: float) -> None:
        """Only now is it known which of the requests before the hold were taken."""
        taken = [t.sent for t in self._sent if not t.refused and t.sent > now - _MEMORY_SECONDS]
        lately = sum(sent >= self._reopened for sent in taken)
        self._blocked = 0 if lately else self._blocked + 1
        self._blocked_since = self._blocked_since if self._blocked else refused
        mean = len(taken) / max(1, now - taken[0]) if taken else 0
        seen = max(mean, sum(sent > refused - 1 for sent in taken))
        pace, patience = self._rate_at(refused), _LATER
        if (shut := now - self._blocked_since) > 2 * _FIRST_HOLD:  # It counts over longer spans.
            rate, patience = mean, 3 * shut
        elif self._blocked:
            rate = min(mean, pace / 2 or mean)
        elif not 0 < pace < 4 * seen:  # The pace was holding nothing back.
            rate, patience = seen, _SOON
        elif lately >= _BUSY and refused - self._reopened > _SOON / 2:  # It was only just too fast.
            rate = pace
        else:  # From one refusal to the next, it took all that it could.
            rate = min(pace, max(lately / (refused - self._refused), pace / 2))
        # A slow pace is tried less often, since each try costs a refusal.
        self._rate, self._recovery = rate or None, patience / min(1, (rate or 1) / _SOON) ** 0.5
        self._hold, self._refused, self._reopened, self._next = None, refused, now, now


def _wake(place: "asyncio.Future[None]") -> None:
    if not place.done():
        place.set_result(None)


@lru_cache(1024)
def shared_pace(*account: object) -> Pace:
    """A limit is the account's, so models that know nothing of each other must share one."""
    return Pace()


if hasattr(os, "register_at_fork"):  # A child has none of its parent's waiting requests.
    os.register_at_fork(after_in_child=shared_pace.cache_clear)
