"""Carries a run's live events from its worker to every server. It does no I/O.

A message is `[run id, seq, index, event]`. With no event, it says that the journal now reaches
`seq`. With one, the event is a passing one that came after `seq`. `index` counts the deltas of the
reply in progress, so that after a lost message a follower gets no more of that reply, rather than
text with a hole in it. It is None for events that are no part of the agent's own reply.
"""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from callwright import events as ev

# Deltas from before one of these belong to a reply that is over.
BOUNDARIES = (ev.ModelAsked, ev.ModelReplied, ev.Retrying, ev.RunResumed, ev.RunEnded, ev.RunFailed)
_MAX_REPLIES = 10_000

Placed = tuple[int, ev.Event | None]


def message(run_id: str, seq: int, index: int | None = 0, event: ev.Event | None = None) -> str:
    head = json.dumps([run_id, seq, index])[:-1]
    return f"{head},{ev.dumps(event) if event else 'null'}]"


class Narrator:
    """Turns one writer's events into messages."""

    def __init__(self, run_id: str) -> None:
        self._run_id = run_id
        self._seq = self._index = 0

    def tell(self, event: ev.Event) -> str:
        if event.seq:
            self._seq = event.seq
            if isinstance(event, BOUNDARIES) and not event.scope:
                self._index = 0
            return message(self._run_id, self._seq, self._index)
        if event.scope or not isinstance(event, ev.TextDelta | ev.ReasoningDelta):
            return message(self._run_id, self._seq, None, event)
        self._index += 1
        return message(self._run_id, self._seq, self._index - 1, event)


class Audience:
    """Hands messages to the followers of each run."""

    def __init__(self) -> None:
        self._followers: dict[str, set[asyncio.Queue[Placed]]] = {}
        # The deltas of each reply in progress, for followers who arrive in the middle of it.
        self._replies: dict[str, list[Placed]] = {}

    @contextmanager
    def seat(self, run_id: str) -> Iterator["asyncio.Queue[Placed]"]:
        queue: asyncio.Queue[Placed] = asyncio.Queue()
        for placed in self._replies.get(run_id, ()):
            queue.put_nowait(placed)
        self._followers.setdefault(run_id, set()).add(queue)
        try:
            yield queue
        finally:
            self._followers[run_id].discard(queue)
            if not self._followers[run_id]:
                del self._followers[run_id]

    def hear(self, heard: list[Any]) -> None:
        run_id, seq, index, data = heard
        placed = seq, ev.from_dict(data) if data else None
        reply = self._replies.get(run_id)
        if reply and seq < reply[0][0]:
            return  # From a writer that has been replaced.
        if index == 0:
            self._replies.pop(run_id, None)
            reply = None
        if data and index is not None:
            if index != len(reply or ()):
                return
            self._replies.setdefault(run_id, []).append(placed)
            if len(self._replies) > _MAX_REPLIES:  # Some end with no word, as in an outage.
                del self._replies[next(iter(self._replies))]
        for queue in self._followers.get(run_id, ()):
            queue.put_nowait(placed)

    def rouse(self) -> None:
        for queues in self._followers.values():
            for queue in queues:
                queue.put_nowait((0, None))
