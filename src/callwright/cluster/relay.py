"""Carries a run's live events from its worker to every server. It does no I/O.

A message is `[run id, seq, reply, index, event]`. With no event, it says that the journal now
reaches `seq`. With one, the event is a passing one that came after `seq`. `reply` is the seq at
which the agent's latest reply began or ended, and `index` counts that reply's deltas, so that after
a lost message a follower gets no more of the reply, rather than text with a hole in it.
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


def message(
    run_id: str, seq: int, reply: int, index: int | None = None, event: ev.Event | None = None
) -> str:
    head = json.dumps([run_id, seq, reply, index])[:-1]
    return f"{head},{ev.dumps(event) if event else 'null'}]"


def ended(run_id: str, seq: int) -> str:
    return message(run_id, seq, seq)


class Narrator:
    """Turns one writer's events into messages."""

    def __init__(self, run_id: str) -> None:
        self._run_id = run_id
        self._seq = self._reply = self._deltas = 0

    def tell(self, event: ev.Event) -> str:
        index, self._seq = None, event.seq or self._seq
        if isinstance(event, BOUNDARIES) and not event.scope:
            self._reply, self._deltas = self._seq, 0
        elif isinstance(event, ev.TextDelta | ev.ReasoningDelta) and not event.scope:
            index, self._deltas = self._deltas, self._deltas + 1
        return message(self._run_id, self._seq, self._reply, index, None if event.seq else event)


class Audience:
    """Hands messages to the followers of each run."""

    def __init__(self) -> None:
        self._followers: dict[str, set[asyncio.Queue[Placed]]] = {}
        # The deltas of each reply in progress, for followers who arrive in the middle of it.
        self._replies: dict[str, tuple[int, list[Placed]]] = {}

    @contextmanager
    def seat(self, run_id: str) -> Iterator["asyncio.Queue[Placed]"]:
        queue: asyncio.Queue[Placed] = asyncio.Queue()
        for placed in self._replies.get(run_id, (0, []))[1]:
            queue.put_nowait(placed)
        self._followers.setdefault(run_id, set()).add(queue)
        try:
            yield queue
        finally:
            self._followers[run_id].discard(queue)
            if not self._followers[run_id]:
                del self._followers[run_id]

    def hear(self, heard: list[Any]) -> None:
        run_id, seq, reply, index, data = heard
        placed = seq, ev.from_dict(data) if data else None
        current, deltas = self._replies.get(run_id, (reply, []))
        if reply < current:
            return  # From a writer that has been replaced.
        if reply > current:
            del self._replies[run_id]
            deltas = []
        if index is not None:
            if index != len(deltas):
                return
            deltas.append(placed)
            self._replies[run_id] = reply, deltas
            if len(self._replies) > _MAX_REPLIES:  # Some end with no word, as in an outage.
                del self._replies[next(iter(self._replies))]
        for queue in self._followers.get(run_id, ()):
            queue.put_nowait(placed)

    def rouse(self) -> None:
        for queues in self._followers.values():
            for queue in queues:
                queue.put_nowait((0, None))
