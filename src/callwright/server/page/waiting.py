"""Which calls wait for a person, whether their run is paused, at work, failed, dead or stopped."""

from contextlib import suppress
from functools import lru_cache

from callwright import events as ev
from callwright.errors import JournalError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.journal import RunInfo
from callwright.record.state import State
from callwright.server.page.event_data import event_data
from callwright.server.page.requests import Json

# How many runs are remembered from one look to the next.
_KNOWN = 4096


class Waiting:
    """It is asked every second, so it reads a run again only when that has changed. It blocks."""

    def __init__(self, host: Hosting) -> None:
        self._host, self._journal = host, host.journal
        self._cards = lru_cache(_KNOWN)(self._fold)
        # For runs at work: the seq up to which they have asked nobody anything.
        self._quiet: dict[tuple[str, int], int] = {}

    def calls_of(self, info: RunInfo, *, dead: bool) -> list[Json]:
        if info.status == "done":
            return []
        # One run that is deleted or damaged must not hide the others.
        with suppress(RunNotFound, JournalError):
            if dead or info.status != "running" or self._has_asked(info):
                return self._cards(info.id, info.number, info.seq, dead)
        return []

    def _has_asked(self, info: RunInfo) -> bool:
        if at_work := self._host.live.at_work.get(info.id):
            return bool(at_work[0].ledger.state.requests)
        if len(self._quiet) > _KNOWN:
            self._quiet.clear()
        key = info.id, info.number
        for event in self._journal.read(info.id, self._quiet.get(key, 0)):
            if isinstance(event, ev.ApprovalNeeded):
                return True
            self._quiet[key] = event.seq
        return False

    def _fold(self, run_id: str, number: int, seq: int, dead: bool) -> list[Json]:
        state = State([self._journal.read(run_id, limit=seq)])
        asked = [state.requests[call.id] for call in state.pending]
        asked += state.unasked() if dead else []
        return [event_data(each) | {"ended": state.final} for each in asked]
