"""The order of calls that run side by side, where it matters."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager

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
