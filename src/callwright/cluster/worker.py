"""Does a cluster's runs. Temporal says which run to look at; the journal says what is left to do.

Temporal decides when a worker has gone. The journal's lease makes that safe even if it is wrong.
"""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any
from weakref import WeakSet

from temporalio import activity
from temporalio import worker as temporal_worker
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from callwright import events as ev
from callwright.agent import Agent, control
from callwright.cluster.channel import EVENTS, ORDERS, Channels
from callwright.cluster.hosting import shared, write
from callwright.cluster.queues import RPC_TIMEOUT, Queues, log
from callwright.cluster.relay import Narrator, ended
from callwright.cluster.sweep import keep_sweeping
from callwright.cluster.workflow import ADVANCE, RunWorkflow
from callwright.errors import ConfigError, JournalError, RunBusy, RunNotFound, Superseded
from callwright.hosting.expiry import keep_expiring
from callwright.hosting.hosting import Hosting
from callwright.hosting.live import log_failure
from callwright.journal import RunInfo
from callwright.record.closing import failure_of, stopping_events
from callwright.record.state import State
from callwright.run.driver import Driver

_BEAT_SECONDS = 1.5
_DRAIN_SECONDS = 30
# A run that outlives this many workers without finishing a step is probably what kills them.
_MAX_TAKEOVERS = 5


class Worker:
    """Does the runs that are submitted to a cluster for these agents."""

    def __init__(
        self,
        agents: Agent | Iterable[Agent],
        *,
        temporal: str,
        journal: Any = None,
        max_runs: int = 100,
        approval_timeout: float | None = None,
        context: Callable[[str], Any] | None = None,
    ) -> None:
        """`max_runs` is for each agent. `context` stands in for the agents' own."""
        if max_runs < 1:
            raise ConfigError("A worker's limit on runs must be 1 or more.")
        if approval_timeout is not None and not 0 < approval_timeout < 1e9:
            raise ConfigError("The approval timeout must be a number of seconds above 0.")
        self._host = Hosting(agents, journal=journal, context=context)
        self._journal = shared(self._host.journal)
        self._temporal, self._max_runs = temporal, max_runs
        self._approval_timeout = approval_timeout
        self._live = self._host.live
        self._abandoned: WeakSet[Driver] = WeakSet()
        self._stopping = asyncio.Event()

    def stop(self) -> None:
        """Drain: calls in progress finish, and their runs go to other workers."""
        self._stopping.set()
        self._live.suspend_all()

    async def run(self) -> None:
        """Work until `stop()`."""
        for setup in self._host.setups.values():
            control.check_models(setup)  # Or this worker would fail its share of the runs.
        await self._journal.call(self._journal.runs, limit=1)
        self._queues = await Queues.open(self._temporal, self._journal)
        self._channels = Channels(self._journal, ORDERS, self._obey)
        expiring = asyncio.create_task(keep_expiring(self._journal, self._host.setups.values()))
        try:
            await self._channels.ready()
            async with asyncio.TaskGroup() as group:
                for agent in self._host.setups:
                    group.create_task(self._serve(agent))
        finally:
            expiring.cancel()
            await self._channels.close()

    async def _serve(self, agent: str) -> None:
        # Each open poll, and each cached workflow, is work that a frozen worker would hold up.
        one_poll = temporal_worker.PollerBehaviorSimpleMaximum(1)
        async with temporal_worker.Worker(
            self._queues.client,
            task_queue=self._queues.queue_of(agent),
            workflows=[RunWorkflow],
            activities=[self._advance],
            workflow_runner=temporal_worker.UnsandboxedWorkflowRunner(),
            max_cached_workflows=0,
            workflow_task_poller_behavior=one_poll,
            activity_task_poller_behavior=one_poll,
            max_concurrent_activities=self._max_runs,
            max_heartbeat_throttle_interval=timedelta(seconds=_BEAT_SECONDS / 2),
            graceful_shutdown_timeout=timedelta(seconds=_DRAIN_SECONDS),
        ):
            sweeping = asyncio.create_task(keep_sweeping(self._queues, self._journal, agent))
            log.info("Working for %s, on up to %d runs at once.", agent, self._max_runs)
            try:
                await self._stopping.wait()
            finally:
                sweeping.cancel()

    def _obey(self, order: list[str]) -> None:
        verb, run_id = order
        if run_id in self._live.at_work:
            driver, _ = self._live.at_work[run_id]
            if verb == "cancel":
                driver.cancel()
            elif verb == "abandon":  # Its caller hung up: calls in progress finish first.
                self._abandoned.add(driver)
                driver.suspend()

    @activity.defn(name=ADVANCE)
    async def _advance(self, run_id: str) -> float | None:
        beating = asyncio.create_task(_beat())
        try:
            return await self._look(run_id)
        except RunNotFound:
            log.warning("Run %r was deleted.", run_id)
            return None
        except (Exception, asyncio.CancelledError) as error:
            log_failure(run_id, error, "is left for another attempt")
            # Only the kind of error, so that Temporal's history holds no run's text.
            raise ApplicationError(
                type(error).__name__, category=ApplicationErrorCategory.BENIGN
            ) from None
        finally:
            beating.cancel()

    async def _look(self, run_id: str) -> float | None:
        """Take the run as far as it goes, and say in how many seconds to look again."""
        journal, attempt = self._journal, activity.info().attempt
        while run_id in self._live.at_work:  # A false alarm: it is still at work, right here.
            await asyncio.sleep(0.1)
        info = await journal.call(journal.info, run_id)
        if info.status not in ("running", "paused"):
            return None
        if info.lease and attempt > 1:
            await self._take_over(info)
        elif info.lease != "" and await journal.call(journal.is_live, info):
            return None  # Someone resumed it in a process of their own.
        if self._approval_timeout and info.seq > 1:
            state = await self._host.state(run_id)
            if (left := self._time_left(state)) is not None and left <= 0:
                await self._stop(state, "expired")
                return None
            if state.end:
                return left
        if attempt > _MAX_TAKEOVERS and await self._is_stuck(info):
            why = f"{_MAX_TAKEOVERS} workers in a row were lost at this step. Check their logs."
            await self._end(run_id, info.seq, [ev.RunFailed("RunError", why, idle=True)])
            return None
        if self._stopping.is_set():
            return 0
        try:
            driver = await control.reopen(self._host.setup(info.agent), run_id)
        except (JournalError, RunBusy, RunNotFound):
            raise
        except Exception as error:  # Recorded, so that nobody waits for the run for ever.
            log_failure(run_id, error)
            await self._end(run_id, info.seq, [replace(failure_of(error), idle=True)])
            return None
        return await self._drive(driver) if driver.ledger.lease else None

    async def _take_over(self, info: RunInfo) -> None:
        # This attempt may itself be stale, if we were frozen; then Temporal refuses the beat. And
        # if we freeze after it, only the lease seen before it is revoked, never a successor's.
        handle = self._queues.client.get_async_activity_handle(
            task_token=activity.info().task_token
        )
        await handle.heartbeat(rpc_timeout=RPC_TIMEOUT)
        await self._journal.call(self._journal.revoke, info.id, info.lease)
        log.info("Taking run %r over.", info.id)

    async def _is_stuck(self, info: RunInfo) -> bool:
        after, takeovers = max(0, info.seq - 100), 0
        for event in await self._journal.call(self._journal.read, info.id, after):
            if isinstance(event, ev.ModelReplied | ev.CallFinished | ev.Decided | ev.RunFailed):
                takeovers = 0
            takeovers += isinstance(event, ev.RunResumed)
        return takeovers >= _MAX_TAKEOVERS

    async def _stop(self, state: State, reason: str) -> None:
        await self._end(state.start.run_id, state.seq, stopping_events(state, reason))

    async def _end(self, run_id: str, after: int, events: list[ev.Event]) -> None:
        if not await write(self._journal, run_id, after, events):
            raise RunBusy(f"Run {run_id} changed meanwhile.")
        self._channels.send(EVENTS, ended(run_id, after + len(events)), urgent=True)

    def _time_left(self, state: State) -> float | None:
        """An approval that came late, while no worker was up, is as good as none."""
        if self._approval_timeout is None or state.final:
            return None
        deadlines = []
        for call in state.calls.values():
            if call.request and call.request.kind == "approval" and not call.finished:
                deadline, given = call.request.time + self._approval_timeout, call.decision
                if given is None or (given.verdict == "approve" and given.time > deadline):
                    deadlines.append(deadline)
        return min(deadlines) - time.time() if deadlines else None

    async def _drive(self, driver: Driver) -> float | None:
        run_id, state, narrator = driver.run_id, driver.ledger.state, Narrator(driver.run_id)

        def tell(event: ev.Event) -> None:
            is_last = isinstance(event, ev.RunEnded | ev.RunFailed)
            self._channels.send(EVENTS, narrator.tell(event), urgent=is_last)

        driving = self._live.drive(driver, tell)
        while not driving.done():
            try:
                await asyncio.wait([driving])
            except asyncio.CancelledError:
                # Temporal gave the run to another worker, or the drain is out of time. Passing
                # the cancellation on would end the run for good.
                driver.suspend(abandon_calls=activity.is_worker_shutdown())
        if error := driving.exception():
            info = await self._journal.call(self._journal.info, run_id)
            if info.status == "running":
                raise error
            if not isinstance(error, Superseded):
                log_failure(run_id, error)
            return None
        if driver in self._abandoned and not state.final:
            await self._stop(state, "cancelled")
            return None
        if state.end is None:
            return 0
        left = self._time_left(state)
        return None if left is None else max(0.0, left)


async def _beat() -> None:
    while True:
        await asyncio.sleep(_BEAT_SECONDS)
        activity.heartbeat()
