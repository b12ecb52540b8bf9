"""The calls in other people's runs that a caller may decide."""

import heapq
import time
from collections.abc import AsyncGenerator, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from callwright import events as ev
from callwright.callers import Caller
from callwright.errors import JournalError, RunNotFound
from callwright.journal import Journal, RunInfo
from callwright.journal.waiting import FUNCTION
from callwright.record.state import State
from callwright.run.approvals import may_decide
from callwright.run.setup import Setup

_PAGE = 50
# How many runs are remembered from one look to the next.
_KNOWN = 256


class Waiting(NamedTuple):
    info: RunInfo
    state: State
    requests: list[ev.ApprovalNeeded]


class Inbox:
    def __init__(self, journal: Journal, setups: Mapping[str, Setup]) -> None:
        self._journal, self._setups = journal, setups
        self._state = lru_cache(_KNOWN)(self._fold)

    async def of(self, caller: Caller, before: int | None = None) -> AsyncGenerator[Waiting, None]:
        """Newest first, from below the run `number` in `before`."""
        runs = waiting_runs(self._journal, [*caller.roles, FUNCTION], before=before)
        while caller.owner and (info := await self._journal.call(next, runs, None)):
            # One run that is deleted or damaged must not hide the others.
            with suppress(RunNotFound, JournalError):
                state = await self._journal.call(self._state, info.id, info.number, info.seq)
                theirs = [r for r in open_requests(state) if await self._is_for(caller, state, r)]
                if theirs:
                    yield Waiting(info, state, theirs)

    async def holds(self, caller: Caller, info: RunInfo, ids: Collection[str]) -> bool:
        """Whether each of these calls is, or was, theirs to decide."""
        state = await self._journal.call(self._state, info.id, info.number, info.seq)
        for request in map(state.requests.get, ids):
            if not (request and await self._is_for(caller, state, request)):
                return False
        return bool(ids)

    async def _is_for(self, caller: Caller, state: State, request: ev.ApprovalNeeded) -> bool:
        setup = self._setups.get(state.start.agent)
        is_here = setup is not None or not self._setups
        guarded = is_here and request.approvers is not None
        return guarded and await may_decide(state, request, caller, setup)

    def _fold(self, run_id: str, number: int, seq: int) -> State:
        return State([self._journal.read(run_id, limit=seq)])


def waiting_runs(
    journal: Journal, roles: Iterable[str | None], *, before: int | None, **filters: Any
) -> Iterator[RunInfo]:
    """Those with a call for any of these roles, newest first. It blocks."""

    def with_role(role: str | None) -> Iterator[RunInfo]:
        read, page = partial(journal.waiting, limit=_PAGE, role=role, **filters), list[RunInfo]()
        while page := read(before=page[-1].number if page else before):
            yield from page
            if len(page) < _PAGE:
                return

    last = 0
    for info in heapq.merge(*map(with_role, roles), key=lambda info: -info.number):
        if info.number != last:
            last = info.number
            yield info


def open_requests(state: State) -> list[ev.ApprovalNeeded]:
    if state.has_expired(time.time()):
        return []
    return list(filter(state.is_open, state.requests.values()))
