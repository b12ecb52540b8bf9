"""A host that only records what is asked of a run, and then wakes a worker to do it.

The record comes first. If this process dies before the wake, a worker's sweep finds the run.
"""

import asyncio
import json
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from callwright import events as ev
from callwright.agent import Agent, control
from callwright.agent.prompt import Prompt
from callwright.cluster.channel import EVENTS, ORDERS, Channels
from callwright.cluster.queues import Queues
from callwright.cluster.relay import Audience, ended
from callwright.errors import ConfigError, RunBusy
from callwright.hosting.following import Followers
from callwright.hosting.hosting import Hosting
from callwright.journal import Journal
from callwright.journal.postgres import PostgresJournal, Unreachable
from callwright.record import claims
from callwright.record.closing import numbered
from callwright.run.setup import Setup

T = TypeVar("T")

# How long a follower waits for a message before it looks in the journal anyway.
_POLL_SECONDS = 2
# How long a decision waits for the run's other calls to finish.
_DECIDE_SECONDS = 60


class ClusterHosting(Hosting):
    def __init__(self, agents: Agent | Iterable[Agent], *, temporal: str, **options: Any) -> None:
        super().__init__(agents, **options)
        self._postgres = shared(self.journal)
        self._temporal = temporal
        # Those that wait to be recorded, by run and id.
        self._denials: dict[tuple[str, str], ev.Decided] = {}
        self.live.followers = Followers(
            self.journal, poll_seconds=_POLL_SECONDS, call=self.patiently
        )
        self.live.closing = True

    async def open(self) -> None:
        if not self.closing:
            return
        await self.journal.call(self.journal.runs, limit=1)
        self.workers = await Queues.open(self._temporal, self._postgres)
        self._channels = Channels(self._postgres, EVENTS, Audience(self.live.followers).hear)
        await self._channels.ready()
        self.live.closing = False

    async def close(self, patience: float = 30) -> None:
        """The runs carry on without this process."""
        if not self.closing:
            await super().close(patience)
            await self._channels.close()

    async def _begin(
        self, setup: Setup, prompt: Prompt, run_id: str | None, about: dict[str, Any]
    ) -> str:
        self.live.admit()
        submitted = await control.submit(setup, prompt, run_id=run_id, **about)
        if run_id:  # Perhaps the same request again.
            await self._hand_over(run_id)
        else:
            await self.workers.wake(setup.name, submitted)
        return submitted

    async def decide(self, run_id: str, decisions: Sequence[ev.Decided]) -> None:
        self.live.admit()
        deadline = time.monotonic() + _DECIDE_SECONDS
        denials = {(run_id, each.id): each for each in decisions if each.verdict == "deny"}
        self._denials |= denials
        try:
            setup = self.setup((await self.journal.call(self.journal.info, run_id)).agent)
            while decisions:
                # Decisions wait for the worker, and a denial that comes meanwhile goes first.
                first = [self._denials.get((run_id, each.id)) for each in decisions]
                try:
                    if overtaking := [each for each in first if each and each not in decisions]:
                        await control.decide(self.journal, run_id, overtaking, setup)
                    await control.decide(self.journal, run_id, decisions, setup)
                    break
                except RunBusy:
                    if time.monotonic() > deadline or self.closing:
                        raise
                    await asyncio.sleep(0.25)
        finally:
            for key in denials:
                self._denials.pop(key, None)
        await self._hand_over(run_id)

    async def _hand_over(self, run_id: str) -> None:
        info = await self.journal.call(self.journal.info, run_id)
        if info.status == "failed":  # Workers leave a failed run alone.
            await write(self.journal, run_id, info.seq, [ev.RunResumed(run_id)])
        if info.status in ("running", "failed"):
            await self.workers.wake(info.agent, run_id)

    async def cancel(self, run_id: str) -> None:
        await claims.cancel(self.journal, run_id, said=self.live.followers.said(run_id))
        last = await self.journal.call(self.journal.info, run_id)
        self._channels.send(ORDERS, json.dumps(["cancel", run_id]))
        self._channels.send(EVENTS, ended(run_id, last.seq), urgent=True)

    async def _wind_down(self, run_id: str) -> None:
        info = await self.journal.call(self.journal.info, run_id)
        if await self.journal.call(self.journal.is_live, info):
            self._channels.send(ORDERS, json.dumps(["abandon", run_id]))
        else:
            await self.cancel(run_id)

    async def patiently(self, read: Callable[..., T], *args: Any) -> T:
        """Runs outlast a restart of Postgres, so those who wait for them do too."""
        deadline = time.monotonic() + self.journal.patience
        while True:
            try:
                return await self.journal.call(read, *args)
            except Unreachable:
                if self.closing or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(0.5)


def shared(journal: Journal) -> PostgresJournal:
    if not isinstance(journal, PostgresJournal):
        raise ConfigError(
            "A cluster needs a Postgres journal. Set CALLWRIGHT_JOURNAL=postgresql://..., or give "
            "that URL as the journal."
        )
    return journal


async def write(journal: Journal, run_id: str, after: int, events: Sequence[ev.Event]) -> bool:
    """Append to a run that has no writer, unless it has moved on from the seq `after`."""
    placed = numbered(events, after)
    try:
        return await journal.call(journal.claim, run_id, placed, hold=False) is not None
    except RunBusy:
        return False
