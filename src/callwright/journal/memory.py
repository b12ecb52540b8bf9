"""The default journal, which lasts as long as its agent."""

import itertools
import threading
from bisect import bisect_left, insort
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from callwright.errors import ConfigError
from callwright.events import Event, RunEnded, RunFailed, RunStarted
from callwright.journal.base import (
    ConversationInfo,
    Extent,
    Journal,
    RunInfo,
    busy,
    no_conversation,
    not_found,
    superseded,
)
from callwright.journal.titles import folded, name_of

# Runs that are paused or part of a conversation all stay, as do named ones if memory was chosen.
# Of the rest, only the latest.
_KEEP_ENDED = 100
_NUMBER = attrgetter("number")


def forgetful(tool: str) -> ConfigError:
    return ConfigError(
        "A run_id is there so that a job acts once, but this agent has no journal, so the next "
        f'process would call {tool} again. Give it journal="runs.db", or journal=":memory:" if '
        "once in each process is enough."
    )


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
        self._named: set[str] = set()
        self._runs: dict[str, tuple[RunInfo, list[Event]]] = {}
        # Under each set of filters that `_listings` gives.
        self._listed = _Index()
        # By owner, the latest run of each conversation.
        self._latest = _Index()
        # These two by conversation and owner. With the counts, an extent need not visit every run.
        self._names: dict[tuple[str, str], str] = {}
        self._event_counts: Counter[tuple[str, str]] = Counter()
        # By run: its title and id as a search compares them, and its files' pieces by digest.
        self._searched: dict[str, tuple[str, str]] = {}
        self._files: dict[str, dict[str, list[bytes]]] = {}
        self._disposable: set[str] = set()
        self._ended: deque[str] = deque()
        self._numbers = itertools.count(1)
        self._lock = threading.RLock()

    def _get(self, run_id: str) -> tuple[RunInfo, list[Event]]:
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
            self._runs[info.id] = info, [start]
            for key in _listings(info):
                self._listed.add(key, info)
            if info.conversation:
                self._add_turn(info)
            elif not (named and self.chosen):
                self._disposable.add(info.id)
            if named and not self.chosen:
                self._named.add(info.id)
            return info.lease

    def check_lasting(self, run_id: str, tool: str) -> None:
        if run_id in self._named:
            raise forgetful(tool)

    def claim(
        self, run_id: str, events: Sequence[Event], *, takeover: bool = False, hold: bool = True
    ) -> str | None:
        with self._lock:
            info, _ = self._get(run_id)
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
            info, events = self._get(run_id)
            if info.lease != lease:
                raise superseded(run_id)
            events.append(event)
            if info.conversation:
                self._event_counts[info.conversation, info.owner] += 1
            status = info.status
            info.advance(event)
            if info.status != status:
                self._listed.remove((None, info.owner, status), info)
                self._listed.add((None, info.owner, info.status), info)
            ended = isinstance(event, (RunEnded, RunFailed)) and info.status != "paused"
            if ended and run_id in self._disposable:
                self._ended.append(run_id)
                if len(self._ended) > _KEEP_ENDED:
                    self._drop(self._ended.popleft())

    def _drop(self, run_id: str) -> None:
        if run_id in self._disposable and self._runs[run_id][0].status not in ("running", "paused"):
            self.delete(run_id)

    def release(self, run_id: str, lease: str) -> None:
        with self._lock:
            if run_id in self._runs and self._runs[run_id][0].lease == lease:
                self._runs[run_id][0].lease = ""

    def read(self, run_id: str, after: int = 0, limit: int | None = None) -> list[Event]:
        return self._get(run_id)[1][after : None if limit is None else after + limit]

    def info(self, run_id: str) -> RunInfo:
        return replace(self._get(run_id)[0])

    def runs(
        self,
        *,
        limit: int = 50,
        before: int | None = None,
        search: str = "",
        idle_since: float | None = None,
        **equal: str,
    ) -> list[RunInfo]:
        conversation, owner = equal.get("conversation") or None, equal.get("owner")
        status = None if conversation or owner is None else equal.get("status")
        wanted = folded(search)
        with self._lock:
            found = (
                replace(info)
                for info in self._listed.newest((conversation, owner, status), before)
                if (idle_since is None or info.updated < idle_since)
                and all(getattr(info, name) == value for name, value in equal.items())
                and (not wanted or any(wanted in text for text in self._folded(info)))
            )
            return list(itertools.islice(found, limit))

    def conversations(
        self, owner: str, *, limit: int = 50, before: int | None = None, search: str = ""
    ) -> list[ConversationInfo]:
        wanted = folded(search)

        def found() -> Iterator[ConversationInfo]:
            for last in self._latest.newest(owner, before):
                turns = self._turns(last.conversation, owner)
                name = self._names.get((last.conversation, owner), "")
                if wanted in folded(name) or any(wanted in self._folded(t)[0] for t in turns):
                    yield ConversationInfo(last.conversation, name or turns[0].title, last.number)

        with self._lock:
            return list(itertools.islice(found(), limit))

    def _folded(self, info: RunInfo) -> tuple[str, str]:
        if info.id not in self._searched:
            self._searched[info.id] = folded(info.title), folded(info.id)
        return self._searched[info.id]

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
            self._get(run_id)
            self._files.setdefault(run_id, {})[digest] = whole

    def kept_file(self, run_id: str, digest: str) -> Iterator[bytes]:
        self._get(run_id)
        return iter(self._files.get(run_id, {}).get(digest, ()))

    def is_live(self, info: RunInfo) -> bool:
        return bool(info.lease)

    def delete(self, run_id: str) -> None:
        with self._lock:
            info, _ = self._get(run_id)
            if info.lease:
                raise busy(run_id)
            del self._runs[run_id]
            for key in _listings(info):
                self._listed.remove(key, info)
            if info.conversation:
                self._remove_turn(info)
            self._disposable.discard(run_id)
            self._named.discard(run_id)
            self._searched.pop(run_id, None)
            self._files.pop(run_id, None)


def _listings(info: RunInfo) -> Iterator[tuple[str | None, str | None, str | None]]:
    """The conversation, owner and status under which a run is found at once. None is any."""
    yield from ((None, None, None), (None, info.owner, None), (None, info.owner, info.status))
    if info.conversation:
        yield from ((info.conversation, None, None), (info.conversation, info.owner, None))
