"""The default journal, which lasts as long as its agent."""

import itertools
import threading
from bisect import bisect_left, insort
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

from callwright.errors import ConfigError
from callwright.events import CallStarted, Event, RunEnded, RunFailed, RunStarted
from callwright.journal.base import (
    QUARTER_HOUR,
    ConversationInfo,
    Extent,
    Journal,
    Period,
    RunInfo,
    busy,
    no_conversation,
    not_found,
    superseded,
)
from callwright.journal.memories import HeldMemories
from callwright.journal.titles import folded, name_of
from callwright.journal.waiting import Change, Wait, change_by
from callwright.messages import Usage

# Runs that are paused or part of a conversation all stay, as do named ones if memory was chosen,
# and a batch's that had a side effect. Of the rest, only the latest.
_KEEP_ENDED = 100
_NUMBER = attrgetter("number")


def forgetful(tool: str) -> ConfigError:
    return ConfigError(
        "A run_id or a batch's name is there so that a job acts once, but this agent has no "
        f'journal, so the next process would call {tool} again. Give it journal="runs.db", or '
        'journal=":memory:" if once in each process is enough.'
    )


@dataclass
class _Run:
    info: RunInfo
    events: list[Event]
    # It may be dropped once it has ended.
    disposable: bool
    # It was given an id, in a program that left `journal=` out.
    must_last: bool
    in_batch: bool
    # Each file's pieces, by digest.
    files: dict[str, list[bytes]] = field(default_factory=dict)

    @cached_property
    def searched(self) -> tuple[str, str]:
        """Its title and id, as a search compares them."""
        return folded(self.info.title), folded(self.info.id)


class _Index:
    """Runs by some key, in the order of their numbers."""

    def __init__(self) -> None:
        self._runs: dict[Hashable, list[RunInfo]] = {}

    def __getitem__(self, key: Hashable) -> Sequence[RunInfo]:
        return self._runs.get(key, ())

    def add(self, key: Hashable, info: RunInfo) -> None:
        insort(self._runs.setdefault(key, []), info, key=_NUMBER)

    def remove(self, key: Hashable, info: RunInfo) -> None:
        runs = self._runs[key]
        del runs[bisect_left(runs, info.number, key=_NUMBER)]
        if not runs:
            del self._runs[key]

    def newest(self, key: Hashable, before: int | None) -> Iterator[RunInfo]:
        runs = self[key]
        end = len(runs) if before is None else bisect_left(runs, before, key=_NUMBER)
        return map(runs.__getitem__, reversed(range(end)))


class MemoryJournal(Journal):
    blocking = False

    def __init__(self, *, chosen: bool = True) -> None:
        """It is not `chosen` where a program only left `journal=` out."""
        self.chosen = chosen
        self._runs: dict[str, _Run] = {}
        # Under each set of filters that `_listings` gives.
        self._listed = _Index()
        # By owner, the latest run of each conversation.
        self._latest = _Index()
        # These two by conversation and owner. With the counts, an extent need not visit every run.
        self._names: dict[tuple[str, str], str] = {}
        self._event_counts: Counter[tuple[str, str]] = Counter()
        # By run and call.
        self._waits: dict[str, dict[str, tuple[Wait, ...]]] = {}
        self._ended: deque[str] = deque()
        self._numbers = itertools.count(1)
        self._lock = threading.RLock()
        self._memories = HeldMemories()

    @property
    def memories(self) -> HeldMemories:
        return self._memories

    def _get(self, run_id: str) -> _Run:
        if run_id not in self._runs:
            raise not_found(run_id)
        return self._runs[run_id]

    def create(self, start: RunStarted, *, named: bool, hold: bool = True) -> str | None:
        with self._lock:
            if start.run_id in self._runs:
                return None
            number = next(self._numbers)
            info = RunInfo.of(start, str(number) if hold else "")
            info.number = number
            disposable = not (info.conversation or (named and self.chosen))
            in_batch = "batch" in start.meta
            must_last = named and not (self.chosen or in_batch)
            self._runs[info.id] = _Run(info, [start], disposable, must_last, in_batch)
            for key in _listings(info):
                self._listed.add(key, info)
            if info.conversation:
                self._add_turn(info)
            return info.lease

    def check_lasting(self, run_id: str, tool: str) -> None:
        if (run := self._runs.get(run_id)) and run.must_last:
            raise forgetful(tool)

    def claim(
        self, run_id: str, events: Sequence[Event], *, takeover: bool = False, hold: bool = True
    ) -> str | None:
        with self._lock:
            info = self._get(run_id).info
            if info.lease and not takeover:
                raise busy(run_id)
            if info.seq != events[0].seq - 1:
                return None
            lease = info.lease = str(next(self._numbers)) if hold else ""
            for event in events:
                self.append(run_id, lease, event)
            return lease

    def append(self, run_id: str, lease: str, event: Event, *, durable: bool = False) -> None:
        with self._lock:
            run = self._get(run_id)
            info = run.info
            if info.lease != lease:
                raise superseded(run_id)
            run.events.append(event)
            if info.conversation:
                self._event_counts[info.conversation, info.owner] += 1
            status = info.status
            info.advance(event)
            if change := change_by(event, status, run.events.copy):
                self._index_waiting(run_id, change)
            if run.in_batch and isinstance(event, CallStarted) and not event.repeatable:
                run.disposable = False
            if info.status != status:
                self._listed.remove((None, info.owner, status), info)
                self._listed.add((None, info.owner, info.status), info)
            ended = isinstance(event, (RunEnded, RunFailed)) and info.status != "paused"
            if ended and run.disposable:
                self._ended.append(run_id)
                if len(self._ended) > _KEEP_ENDED:
                    self._drop(self._ended.popleft())

    def _index_waiting(self, run_id: str, change: Change) -> None:
        waits = self._waits.setdefault(run_id, {})
        for call_id in waits.keys() & change.call_ids:
            if change.id in (None, waits[call_id][0].id):
                del waits[call_id]
        if change.added:
            waits[change.added[0].call_id] = change.added
        if not waits:
            del self._waits[run_id]

    def _drop(self, run_id: str) -> None:
        run = self._runs.get(run_id)
        if run and run.disposable and run.info.status not in ("running", "paused"):
            self.delete(run_id)

    def release(self, run_id: str, lease: str) -> None:
        with self._lock:
            if (run := self._runs.get(run_id)) and run.info.lease == lease:
                run.info.lease = ""

    def read(self, run_id: str, after: int = 0, limit: int | None = None) -> list[Event]:
        return self._get(run_id).events[after : None if limit is None else after + limit]

    def info(self, run_id: str) -> RunInfo:
        return replace(self._get(run_id).info)

    def runs(
        self,
        *,
        limit: int = 50,
        before: int | None = None,
        search: str = "",
        idle_since: float | None = None,
        created: Period = (None, None),
        **equal: str,
    ) -> list[RunInfo]:
        conversation, owner = equal.get("conversation") or None, equal.get("owner")
        status = None if conversation or owner is None else equal.get("status")
        wanted, (since, until) = folded(search), created
        with self._lock:
            found = (
                replace(info)
                for info in self._listed.newest((conversation, owner, status), before)
                if (idle_since is None or info.updated < idle_since)
                and (since is None or info.created >= since)
                and (until is None or info.created < until)
                and all(getattr(info, name) == value for name, value in equal.items())
                and (not wanted or any(wanted in text for text in self._runs[info.id].searched))
            )
            return list(itertools.islice(found, limit))

    def waiting(
        self,
        *,
        limit: int = 50,
        before: int | None = None,
        owner: str | None = None,
        role: str | None = None,
        expired_at: float | None = None,
    ) -> list[RunInfo]:
        def fits(wait: Wait) -> bool:
            expired = expired_at is None or (wait.expires or expired_at + 1) <= expired_at
            return expired and role in (None, wait.role)

        with self._lock:
            found = [
                info
                for run_id, waits in self._waits.items()
                if owner in (None, (info := self._runs[run_id].info).owner)
                and (before is None or info.number < before)
                and any(map(fits, itertools.chain(*waits.values())))
            ]
            return [replace(info) for info in sorted(found, key=_NUMBER, reverse=True)[:limit]]

    def totals(self, by: str, created: Period, **equal: Any) -> dict[Any, Usage]:
        totals: dict[Any, Usage] = defaultdict(Usage)
        for info in self.every(created=created, **equal):
            key = int(info.created // QUARTER_HOUR) if by == "quarter" else getattr(info, by)
            totals[key] += info.usage
        return dict(totals)

    def conversations(
        self, owner: str, *, limit: int = 50, before: int | None = None, search: str = ""
    ) -> list[ConversationInfo]:
        wanted = folded(search)

        def found() -> Iterator[ConversationInfo]:
            for last in self._latest.newest(owner, before):
                turns = self._turns(last.conversation, owner)
                name = self._names.get((last.conversation, owner), "")
                titles = (self._runs[turn.id].searched[0] for turn in turns)
                if wanted in folded(name) or any(wanted in title for title in titles):
                    yield ConversationInfo(last.conversation, name or turns[0].title, last.number)

        with self._lock:
            return list(itertools.islice(found(), limit))

    def rename(self, conversation: str, owner: str, name: str) -> None:
        with self._lock:
            if not self._turns(conversation, owner):
                raise no_conversation(conversation)
            self._names[conversation, owner] = name_of(name)

    def extent(self, conversation: str, owner: str, before: int | None) -> Extent:
        with self._lock:
            turns = self._turns(conversation, owner)
            runs, events = len(turns), self._event_counts[conversation, owner]
            for info in reversed(turns):
                if before is None or info.number < before:
                    return Extent(runs, events, info.number, info.created)
                runs, events = runs - 1, events - info.seq
            return Extent()

    def _turns(self, conversation: str, owner: str) -> Sequence[RunInfo]:
        return self._listed[conversation, owner, None]

    def _add_turn(self, info: RunInfo) -> None:
        self._event_counts[info.conversation, info.owner] += 1
        if len(turns := self._turns(info.conversation, info.owner)) > 1:
            self._latest.remove(info.owner, turns[-2])
        self._latest.add(info.owner, info)

    def _remove_turn(self, info: RunInfo) -> None:
        key = info.conversation, info.owner
        self._event_counts[key] -= info.seq
        if not (turns := self._turns(*key)):
            self._latest.remove(info.owner, info)
            self._names.pop(key, None)
            del self._event_counts[key]
        elif turns[-1].number < info.number:
            self._latest.remove(info.owner, info)
            self._latest.add(info.owner, turns[-1])

    def keep_file(self, run_id: str, digest: str, pieces: Iterable[bytes]) -> None:
        whole = list(pieces)
        with self._lock:
            self._get(run_id).files[digest] = whole

    def kept_file(self, run_id: str, digest: str) -> Iterator[bytes]:
        return iter(self._get(run_id).files.get(digest, ()))

    def is_live(self, info: RunInfo) -> bool:
        return bool(info.lease)

    def delete(self, run_id: str) -> None:
        with self._lock:
            info = self._get(run_id).info
            if info.lease:
                raise busy(run_id)
            del self._runs[run_id]
            self._waits.pop(run_id, None)
            for key in _listings(info):
                self._listed.remove(key, info)
            if info.conversation:
                self._remove_turn(info)


def _listings(info: RunInfo) -> Iterator[tuple[str | None, str | None, str | None]]:
    """The conversation, owner and status under which a run is found at once. None is any."""
    yield from ((None, None, None), (None, info.owner, None), (None, info.owner, info.status))
    if info.conversation:
        yield from ((info.conversation, None, None), (info.conversation, info.owner, None))
