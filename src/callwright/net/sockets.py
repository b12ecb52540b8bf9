"""Makes requests queue when the process is close to its limit on open files.

The limit belongs to the process, so one queue serves every thread and event loop. Open files are
counted, not assumed, because the program, its tools and the journal hold them too.
"""

import asyncio
import errno
import os
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, Self

# A remote tool may be waiting for a model in this process, so neither may shut the other out.
Lane = Literal["model", "tool"]

_MOST_KEPT_FREE = 64
_SECONDS_A_COUNT_HOLDS = 1.0
# Opening a connection can take a second file, for a name's look-up or another address.
_FILES_TO_OPEN = 2


class Claim:
    """The right to one connection, until its `with` block ends."""

    def __init__(self, lane: Lane, queue: "_Queue") -> None:
        self.lane = lane
        self.loop = asyncio.get_running_loop()
        self.granted: asyncio.Future[None] = self.loop.create_future()
        self.state: Literal["waiting", "opening", "open", "over"] = "waiting"
        self._queue = queue

    def opened(self) -> None:
        """From now on the connection shows in the count of open files."""
        self._queue.advance(self, "open")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._queue.advance(self, "over")


class _Queue:
    def __init__(self) -> None:
        # Reentrant, since collecting an abandoned request ends its claim wherever that happens.
        self._lock = threading.RLock()
        self.waiting: dict[Lane, deque[Claim]] = {"model": deque(), "tool": deque()}
        self._held: Counter[Lane] = Counter()
        self._opening = 0
        # Files that may be taken before they are counted again.
        self._spare = 0
        self._always = 1
        self.count_expires = 0.0

    def join(self, claim: Claim) -> None:
        with self._lock:
            if self.waiting[claim.lane] or not self._has_room(claim.lane):
                self.waiting[claim.lane].append(claim)
            else:
                self._grant(claim)

    def advance(self, claim: Claim, state: Literal["open", "over"]) -> None:
        with self._lock:
            if claim.state == "opening":
                self._opening -= 1
            if state == "over" and claim.state in ("opening", "open"):
                self._held[claim.lane] -= 1
            claim.state = state
        if crowded():
            with suppress(RuntimeError):  # The loop has closed.
                claim.loop.call_soon(self.admit)  # By then a dropped connection has closed.

    def admit(self) -> None:
        with self._lock:
            for lane in sorted(self.waiting, key=self._held.__getitem__):
                line = self.waiting[lane]
                while line and self._has_room(lane):
                    if (claim := line.popleft()).state != "waiting":
                        continue
                    self._grant(claim)
                    try:
                        claim.loop.call_soon_threadsafe(claim.granted.set_result, None)
                    except RuntimeError:  # Its loop has closed.
                        self.advance(claim, "over")

    def _grant(self, claim: Claim) -> None:
        claim.state = "opening"
        self._held[claim.lane] += 1
        self._opening += 1
        self._spare -= _FILES_TO_OPEN

    def _has_room(self, lane: Lane) -> bool:
        if self._spare < _FILES_TO_OPEN or time.monotonic() > self.count_expires:
            limit = _limit()
            kept_free = min(_MOST_KEPT_FREE, limit // 4)
            in_use = _open_files(limit, self._held.total()) + self._opening * _FILES_TO_OPEN
            self._spare = limit - kept_free - in_use
            # A few always go, or a program that holds most files itself would wait for ever.
            self._always = max(1, kept_free // 8)
            self.count_expires = time.monotonic() + _SECONDS_A_COUNT_HOLDS
        return self._spare >= _FILES_TO_OPEN or self._held[lane] < self._always


_queue = _Queue()


def _start_afresh() -> None:
    global _queue
    _queue = _Queue()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


async def claim(lane: Lane, make_room: Callable[[], object]) -> Claim:
    """Waits for its turn. If it must, `make_room` is called first, to close idle connections."""
    wanted = Claim(lane, queue := _queue)
    queue.join(wanted)
    try:
        if wanted.state == "waiting":
            make_room()
            wanted.loop.call_soon(queue.admit)
        while wanted.state == "waiting":
            # Nothing announces the files that others close. Those further back look less often.
            await asyncio.wait([wanted.granted], timeout=1 + len(queue.waiting[lane]) / 20)
            if not wanted.granted.done():
                queue.admit()
    except BaseException:
        queue.advance(wanted, "over")
        raise
    return wanted


def crowded() -> bool:
    """Whether any request is waiting."""
    return any(_queue.waiting.values())


def shortage(error: BaseException | None) -> str:
    """The cause and the remedy, if `error` came from having no file left. Otherwise ""."""
    causes, seen = [error], set()
    while causes:
        if (error := causes.pop()) is None or id(error) in seen:
            continue
        seen.add(id(error))
        if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
            _queue.count_expires = 0
            return "this process has too many open files. Close some, or raise `ulimit -n`"
        causes += [error.__cause__ or error.__context__, *getattr(error, "exceptions", ())]
    return ""


def _limit() -> int:
    if sys.platform == "win32":  # Sockets are not files there.
        return sys.maxsize
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return limit if limit > 0 else sys.maxsize


def _open_files(limit: int, at_least: int) -> int:
    try:
        return max(at_least, len(os.listdir("/dev/fd")))
    except OSError as error:
        return limit if error.errno in (errno.EMFILE, errno.ENFILE) else at_least
