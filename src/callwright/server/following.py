"""Merges what the journal holds with what is happening now, for any number of readers."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Container
from contextlib import suppress

from callwright import events as ev
from callwright.journal import Journal

_PAGE = 500
# How often a follower looks in the journal for what other processes have written.
_POLL_SECONDS = 0.5
# The same for a run that this process drives, which others can only cancel.
_OWN_POLL_SECONDS = 5

# An event, after the seq of the last recorded one that it follows.
Placed = tuple[int, ev.Event]


class Followers:
    def __init__(self, journal: Journal, live: Container[str]) -> None:
        """`live` holds the ids of the runs that this process drives."""
        self._journal, self._live = journal, live
        self._queues: dict[str, set[asyncio.Queue[Placed | None]]] = {}
        # The deltas of each reply in progress, for followers who arrive in the middle of it.
        self._unfinished: dict[str, list[Placed]] = {}

    async def follow(
        self, run_id: str, after: int, closing: Callable[[], bool]
    ) -> AsyncGenerator[ev.Event, None]:
        queue: asyncio.Queue[Placed | None] = asyncio.Queue()
        for unfinished in self._unfinished.get(run_id, ()):
            queue.put_nowait(unfinished)
        self._queues.setdefault(run_id, set()).add(queue)
        # The seq that last closed each reply and each call. Their deltas may arrive later.
        closed: dict[tuple[str, str], int] = {}
        patience = 0.0
        try:
            while True:
                event, ended = None, False
                if placed := await _next(queue, patience):
                    position, event = placed
                else:
                    leaving = closing() and run_id not in self._live
                    info = await self._journal.call(self._journal.info, run_id)
                    if not queue.empty():  # Only the queue has the deltas between these events.
                        patience = 0
                        continue
                    position, ended = info.seq, leaving or info.status != "running"
                    patience = _OWN_POLL_SECONDS if run_id in self._live else _POLL_SECONDS
                while after < position:
                    count = min(_PAGE, position - after)
                    page = await self._journal.call(self._journal.read, run_id, after, count)
                    if not page:  # The run was deleted, and its id used again.
                        return
                    for recorded in page:
                        after = recorded.seq
                        _note_closing(closed, recorded)
                        yield recorded
                if event and not event.seq:
                    if closed.get(_subject(event), 0) <= position:
                        yield event
                elif event and position == after:
                    after, ended = event.seq, isinstance(event, ev.RunEnded | ev.RunFailed)
                    _note_closing(closed, event)
                    yield event
                if ended:
                    return
        finally:
            self._queues[run_id].discard(queue)
            if not self._queues[run_id]:
                del self._queues[run_id]

    def publish(self, run_id: str, position: int, event: ev.Event) -> None:
        """Hand a live event to followers. `position` is the seq that it comes after."""
        if isinstance(event, ev.TextDelta | ev.ReasoningDelta) and not event.scope:
            self._unfinished.setdefault(run_id, []).append((position, event))
        elif isinstance(event, ev.ModelReplied | ev.Retrying | ev.RunEnded | ev.RunFailed):
            self._unfinished.pop(run_id, None)
        for queue in self._queues.get(run_id, ()):
            queue.put_nowait((position, event))

    def wake(self, run_id: str) -> None:
        """Have the run's followers look in the journal now."""
        for queue in self._queues.get(run_id, ()):
            queue.put_nowait(None)

    def wake_all(self) -> None:
        for run_id in self._queues:
            self.wake(run_id)

    def forget(self, run_id: str) -> None:
        self._unfinished.pop(run_id, None)


async def _next(queue: "asyncio.Queue[Placed | None]", patience: float) -> Placed | None:
    if not queue.empty():
        return queue.get_nowait()
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            return await queue.get()
    return None


def _subject(event: ev.Event) -> tuple[str, str]:
    return event.scope, getattr(event, "call_id", "")


def _note_closing(closed: dict[tuple[str, str], int], event: ev.Event) -> None:
    if isinstance(event, ev.ModelReplied | ev.Retrying | ev.CallFinished):
        closed[_subject(event)] = event.seq
