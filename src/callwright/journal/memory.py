"""The default journal, which lasts as long as its agent."""

import itertools
import threading
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace

from callwright.errors import ConfigError
from callwright.events import Event, RunEnded, RunFailed, RunStarted
from callwright.journal.base import Extent, Journal, RunInfo, busy, not_found, superseded

# Runs that are paused or part of a conversation all stay, as do named ones if memory was chosen.
# Of the rest, only the latest.
_KEEP_ENDED = 100


def forgetful(tool: str) -> ConfigError:
    return ConfigError(
        "A run_id is there so that a job acts once, but this agent has no journal, so the next "
        f'process would call {tool} again. Give it journal="runs.db", or journal=":memory:" if '
        "once in each process is enough."
    )


class MemoryJournal(Journal):
    blocking = False

    def __init__(self, *, chosen: bool = True) -> None:
        """It is not `chosen` where a program only left `journal=` out."""
        self.chosen = chosen
        self._named: set[str] = set()
        self._runs: dict[str, tuple[RunInfo, list[Event]]] = {}
        self._conversations: dict[str, dict[str, RunInfo]] = {}
        # By conversation and owner, so that an extent need not visit every run.
        self._run_counts: Counter[tuple[str, str]] = Counter()
        self._event_counts: Counter[tuple[str, str]] = Counter()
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
            self._count(info, 1, 1)
            if info.conversation:
                self._conversations.setdefault(info.conversation, {})[info.id] = info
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
            self._count(info, 0, 1)
            info.advance(event)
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
        with self._lock:
            if equal.get("conversation"):
                newest = reversed(self._conversations.get(equal["conversation"], {}).values())
            else:
                newest = reversed([info for info, _ in self._runs.values()])
            found = (
                replace(info)
                for info in newest
                if (before is None or info.number < before)
                and (idle_since is None or info.updated < idle_since)
                and (search.lower() in info.title.lower() or search.lower() in info.id.lower())
                and all(getattr(info, name) == value for name, value in equal.items())
            )
            return list(itertools.islice(found, limit))

    def extent(self, conversation: str, owner: str, before: int | None) -> Extent:
        with self._lock:
            runs, events = (
                self._run_counts[conversation, owner],
                self._event_counts[conversation, owner],
            )
            for info in reversed(self._conversations.get(conversation, {}).values()):
                if info.owner == owner:
                    if before is None or info.number < before:
                        return Extent(runs, events, info.number, info.created)
                    runs, events = runs - 1, events - info.seq
            return Extent()

    def _count(self, info: RunInfo, runs: int, events: int) -> None:
        if info.conversation:
            self._run_counts[info.conversation, info.owner] += runs
            self._event_counts[info.conversation, info.owner] += events

    def is_live(self, info: RunInfo) -> bool:
        return bool(info.lease)

    def delete(self, run_id: str) -> None:
        with self._lock:
            info, _ = self._get(run_id)
            if info.lease:
                raise busy(run_id)
            del self._runs[run_id]
            self._count(info, -1, -info.seq)
            self._disposable.discard(run_id)
            self._named.discard(run_id)
            self._conversations.get(info.conversation, {}).pop(run_id, None)
