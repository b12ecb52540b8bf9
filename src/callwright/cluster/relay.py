"""Carries a run's live events from its worker to every server. It does no I/O.

A message is `[run id, seq, reply, index, event]`. With no event, it says that the journal now
reaches `seq`. With one, the event is a passing one that came after `seq`. `reply` is the seq at
which the agent's latest reply began or ended, and `index` counts that reply's deltas, so that after
a lost message a follower gets no more of the reply, rather than text with a hole in it.
"""

import json
from typing import Any

from callwright import events as ev
from callwright.hosting.following import Followers, is_reply_delta

_MAX_REPLIES = 10_000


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
        if isinstance(event, ev.REPLY_BOUNDARIES) and not event.scope:
            self._reply, self._deltas = self._seq, 0
        elif is_reply_delta(event):
            index, self._deltas = self._deltas, self._deltas + 1
        return message(self._run_id, self._seq, self._reply, index, None if event.seq else event)


class Audience:
    """Hands the messages that are still of use to a process's followers."""

    def __init__(self, followers: Followers) -> None:
        self._followers = followers
        # Each run's reply in progress, and how many of its deltas have come.
        self._replies: dict[str, tuple[int, int]] = {}

    def hear(self, heard: list[Any]) -> None:
        run_id, seq, reply, index, data = heard
        current, count = self._replies.get(run_id, (reply, 0))
        if reply < current:
            return  # From a writer that has been replaced.
        if reply > current:
            self._forget(run_id)
            count = 0
        if index is not None:
            if index != count:
                return
            self._replies[run_id] = reply, count + 1
            if len(self._replies) > _MAX_REPLIES:  # Some end with no word, as in an outage.
                self._forget(next(iter(self._replies)))
        self._followers.publish(run_id, seq, ev.from_dict(data) if data else None)

    def _forget(self, run_id: str) -> None:
        del self._replies[run_id]
        self._followers.forget(run_id)
