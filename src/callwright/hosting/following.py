"""Merges what the journal holds with what is happening now, for any number of readers."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Container, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from callwright import events as ev
from callwright.journal import Journal, RunInfo

_PAGE = 500
# A cluster's server does not always hear that a run has ended.
_MAX_REPORTING_RUNS = 10_000
# How often to look in the journal for a run that this process drives, which others can only cancel.
_OWN_POLL_SECONDS = 5

# A seq that the journal has reached, and the event that came next, if that is known.
Placed = tuple[int, ev.Event | None]
# None has the follower look in the journal now.
Inbox = asyncio.Queue[Placed | None]


class Followers:
    def __init__(
        self,
        journal: Journal,
        live: Container[str] = (),
        *,
        poll_seconds: float = 0.5,
        call: Callable[..., Awaitable[Any]] | None = None,
    ) -> None:
        """`live` holds the ids of the runs that this process drives. `call` reads the journal."""
        self._journal, self._live, self._poll_seconds = journal, live, poll_seconds
        self._call = call or journal.call
        self._inboxes: dict[str, set[Inbox]] = {}
        # The deltas of each reply in progress, for followers who arrive in the middle of it.
        self._unfinished: dict[str, list[Placed]] = {}
        # Likewise the latest word from each call at work, by run and call.
        self._progress: dict[str, dict[str, Placed]] = {}

    async def follow(
        self, run_id: str, after: int, closing: Callable[[], bool]
    ) -> AsyncGenerator[ev.Event, None]:
        """The journal is read only as far as the news has come, which keeps deltas in order."""
        # The seq that last closed each reply and each call. Their deltas may arrive later.
        closed: dict[tuple[str, str], int] = {}
        start, patience = after, 0.0
        with self.seat(run_id) as inbox:
            while True:
                event, ended = None, False
                if placed := await _next(inbox, patience):
                    position, event = placed
                else:
                    leaving = closing() and run_id not in self._live
                    info = await self._call(self._journal.info, run_id)
                    if not inbox.empty():  # Only the inbox has the deltas between these events.
                        patience = 0
                        continue
                    position, ended = info.seq, leaving or info.status != "running"
                    patience = self._patience(run_id)
                while after < position:
                    count = min(_PAGE, position - after)
                    if not (page := await self._call(self._journal.read, run_id, after, count)):
                        return  # The run was deleted, and its id used again.
                    for recorded in page:
                        after = recorded.seq
                        _note_closing(closed, recorded)
                        yield recorded
                    if _is_last(page[-1]):  # Only the journal knows if it was resumed since.
                        patience = 0
                if event and not event.seq:
                    if closed.get(_subject(event), start) <= position:
                        yield event
                elif event and position == after:
                    after, ended = event.seq, _is_last(event)
                    _note_closing(closed, event)
                    yield event
                if ended:
                    return

    async def at_rest(self, run_id: str, closing: Callable[[], bool]) -> RunInfo:
        """The run when `follow` would return, for those who have no use for its events."""
        with self.seat(run_id) as inbox:
            while True:
                leaving = closing() and run_id not in self._live
                info: RunInfo = await self._call(self._journal.info, run_id)
                if leaving or info.status != "running":
                    return info
                while placed := await _next(inbox, self._patience(run_id)):
                    position, event = placed
                    if _is_last(event) if event else position > info.seq:
                        break

    def _patience(self, run_id: str) -> float:
        return _OWN_POLL_SECONDS if run_id in self._live else self._poll_seconds

    @contextmanager
    def seat(self, run_id: str) -> Iterator[Inbox]:
        inbox = Inbox()
        reports = self._progress.get(run_id, {}).values()
        for placed in (*reports, *self._unfinished.get(run_id, ())):
            inbox.put_nowait(placed)
        self._inboxes.setdefault(run_id, set()).add(inbox)
        try:
            yield inbox
        finally:
            self._inboxes[run_id].discard(inbox)
            if not self._inboxes[run_id]:
                del self._inboxes[run_id]

    def publish(self, run_id: str, position: int, event: ev.Event | None) -> None:
        """`position` is the seq that `event` comes after."""
        if event and is_reply_delta(event):
            self._unfinished.setdefault(run_id, []).append((position, event))
        elif isinstance(event, ev.ToolProgress):
            self._progress.setdefault(run_id, {})[event.call_id] = position, event
            if len(self._progress) > _MAX_REPORTING_RUNS:
                del self._progress[next(iter(self._progress))]
        elif isinstance(event, ev.REPLY_BOUNDARIES) and not event.scope:
            self.forget(run_id)
        for inbox in self._inboxes.get(run_id, ()):
            inbox.put_nowait((position, event))

    def wake(self, run_id: str) -> None:
        for inbox in self._inboxes.get(run_id, ()):
            inbox.put_nowait(None)

    def wake_all(self) -> None:
        for run_id in self._inboxes:
            self.wake(run_id)

    def said(self, run_id: str) -> str:
        """The text so far of the run's reply in progress."""
        deltas = (event for _, event in self._unfinished.get(run_id, ()))
        return "".join(event.text for event in deltas if isinstance(event, ev.TextDelta))

    def forget(self, run_id: str) -> None:
        """The run's reply in progress is over."""
        self._unfinished.pop(run_id, None)
        self._progress.pop(run_id, None)


def is_reply_delta(event: ev.Event) -> bool:
    """Of the agent itself, and not of an agent that it uses as a tool."""
    return isinstance(event, ev.TextDelta | ev.ReasoningDelta) and not event.scope


async def _next(inbox: Inbox, patience: float) -> Placed | None:
    placed = None
    if inbox.empty():
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                placed = await inbox.get()
    else:
        placed = inbox.get_nowait()
    while placed and placed[1] is None and not inbox.empty():  # One read serves them all.
        later = inbox.get_nowait()
        placed = later if later is None or later[0] >= placed[0] else placed
    return placed


def _is_last(event: ev.Event) -> bool:
    return isinstance(event, ev.RunEnded | ev.RunFailed)


def _subject(event: ev.Event) -> tuple[str, str]:
    return event.scope, getattr(event, "call_id", "")


def _note_closing(closed: dict[tuple[str, str], int], event: ev.Event) -> None:
    if isinstance(event, (*ev.REPLY_BOUNDARIES, ev.CallFinished)):
        closed[_subject(event)] = event.seq
