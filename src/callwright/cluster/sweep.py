"""Finds work that was recorded but never reached Temporal, or that Temporal forgot."""

import asyncio
import time

from callwright import events as ev
from callwright.cluster.queues import Queues, log
from callwright.errors import CallwrightError
from callwright.hosting.records import is_served
from callwright.journal import Journal, RunInfo

_EVERY_SECONDS = 3
# A run that is merely queued looks the same, so these bound what a long queue costs Temporal.
_AGAIN_SECONDS = 60
_MAX_WAKES = 100


async def keep_sweeping(queues: Queues, journal: Journal, agent: str) -> None:
    looked: dict[tuple[str, int, str], float] = {}
    while True:
        now, wakes = time.time(), 0
        looked = {key: then for key, then in looked.items() if then > now - _AGAIN_SECONDS}
        try:
            for info in await journal.call(_idle_runs, journal, agent, now - _EVERY_SECONDS):
                if (key := (info.id, info.seq, info.lease)) in looked:
                    continue
                if await journal.call(_waits_for_worker, journal, info):
                    wakes += 1
                    if wakes > _MAX_WAKES or not await queues.wake(agent, info.id):
                        break
                looked[key] = now
        except CallwrightError as error:
            log.warning("Looking for stranded runs failed. %r", str(error))
        await asyncio.sleep(_EVERY_SECONDS)


def _idle_runs(journal: Journal, agent: str, since: float) -> list[RunInfo]:
    """Oldest first."""
    return list(journal.every(status="running", agent=agent, idle_since=since))[::-1]


def _waits_for_worker(journal: Journal, info: RunInfo) -> bool:
    """A program's own run, on the same journal, is that program's to resume."""
    try:
        if journal.is_live(info):
            return False
        if is_served(journal, info.id):
            return True
        return not info.lease and isinstance(journal.read(info.id, info.seq - 1, 1)[0], ev.Decided)
    except CallwrightError as error:  # One damaged or deleted run must not hide the others.
        log.warning("Run %r cannot be read. %r", info.id, str(error))
        return False
