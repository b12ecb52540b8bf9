"""The order of steps that run side by side, where it matters."""

import asyncio
import heapq
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager

# Turns of the event loop for a branch to get from one step to its next.
_SETTLE = 10

# By the ids of the calls to wait for.
Earlier = dict[str, asyncio.Event]


class Order:
    """A call waits for the earlier ones that it could collide with."""

    def __init__(self) -> None:
        self._readers: dict[Hashable, Earlier] = defaultdict(dict)
        self._writers: dict[Hashable, Earlier] = defaultdict(dict)

    @contextmanager
    def place(
        self, call_id: str, reads: Collection[Hashable], writes: Collection[Hashable]
    ) -> Iterator[Earlier]:
        """Gives the unfinished calls that write what this one touches, or read what it writes."""
        earlier: Earlier = {}
        for key in (*reads, *writes):
            earlier |= self._writers[key]
        for key in writes:
            earlier |= self._readers[key]
        lines = [*(self._readers[key] for key in reads), *(self._writers[key] for key in writes)]
        ended = asyncio.Event()
        for line in lines:
            line[call_id] = ended
        try:
            yield earlier
        finally:
            for line in lines:
                line.pop(call_id, None)
            ended.set()


async def wait_for(calls: Iterable[asyncio.Event]) -> None:
    for ended in calls:
        await ended.wait()


class AsRecorded:
    """On resume, a workflow's branches get their recorded results in the order that they came."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._giving: asyncio.Task[None] | None = None

    async def wait(self, seq: int) -> None:
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (seq, id(turn), turn))
        if self._giving is None or self._giving.done():
            self._giving = asyncio.create_task(self._give())
        await turn

    async def _give(self) -> None:
        while self._waiting:
            for _ in range(_SETTLE):
                await asyncio.sleep(0)
            if not (turn := heapq.heappop(self._waiting)[2]).done():
                turn.set_result(None)
