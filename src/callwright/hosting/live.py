"""The runs at work in this process: how many may be, and the tasks that outlive their callers."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from callwright import events as ev
from callwright.agent.streaming import Opener
from callwright.errors import ConfigError, Overloaded
from callwright.hosting.following import Followers
from callwright.journal import Journal
from callwright.redaction import redact_error
from callwright.result import Result
from callwright.run.driver import Driver
from callwright.run.ledger import Listener

T = TypeVar("T")

RECHECK_SECONDS = 0.5


class LiveRuns:
    def __init__(self, journal: Journal, max_runs: int) -> None:
        if max_runs < 1:
            raise ConfigError("The number of runs at once must be 1 or more.")
        self.closing, self._max_runs = False, max_runs
        self.at_work: dict[str, tuple[Driver, asyncio.Task[Result]]] = {}
        self.followers = Followers(journal, self.at_work)
        # Runs on their way to being at work.
        self._openings: set[asyncio.Task[Any]] = set()
        self._errands: set[asyncio.Task[Any]] = set()

    def is_full(self) -> bool:
        return len(self.at_work) + len(self._openings) >= self._max_runs

    def admit(self, *, full: bool = False) -> None:
        if self.closing or full:
            error = Overloaded("The server cannot take another run just now. Try again shortly.")
            raise error.coded("closing" if self.closing else "full")

    def errand(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        """Work that goes on without its caller, and that a shutdown waits for."""
        task = asyncio.create_task(work)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return task

    async def launch(self, opening: Opener, *, admitted: bool = False) -> str:
        self.admit(full=self.is_full() and not admitted)

        async def launch() -> str:
            try:
                driver = await opening()
            finally:
                self._openings.discard(errand)
            if driver.ledger.lease:
                self._drive_for_followers(driver)
            return driver.run_id

        self._openings.add(errand := self.errand(launch()))
        errand.add_done_callback(self._openings.discard)  # If it never began.
        return await errand

    def _drive_for_followers(self, driver: Driver) -> None:
        def publish(event: ev.Event) -> None:
            position = event.seq - 1 if event.seq else driver.ledger.state.seq
            self.followers.publish(driver.run_id, position, event)

        def log(task: "asyncio.Task[Result]") -> None:
            if error := not task.cancelled() and task.exception():
                log_failure(driver.run_id, error)  # The record has it, and so do the followers.

        self.drive(driver, publish).add_done_callback(log)

    def drive(self, driver: Driver, listener: Listener) -> "asyncio.Task[Result]":
        task = asyncio.create_task(self._drive(driver, listener))
        self.at_work[driver.run_id] = driver, task
        if self.closing:
            driver.suspend()
        return task

    async def _drive(self, driver: Driver, listener: Listener) -> Result:
        def listen(event: ev.Event) -> None:
            # A writer that hands its run on says so with an end that is not recorded, and is none.
            if event.seq or not isinstance(event, ev.RunEnded):
                listener(event)

        try:
            return await driver.run(listen)
        finally:
            if self.at_work.get(driver.run_id, (None,))[0] is driver:
                del self.at_work[driver.run_id]
                self.followers.forget(driver.run_id)
            self.followers.wake(driver.run_id)

    async def halt(self, run_id: str, how: Callable[[Driver], None]) -> None:
        """Cancel or suspend the run if it is at work here, and wait until it has stopped."""
        if run_id in self.at_work:
            driver, task = self.at_work[run_id]
            how(driver)
            await asyncio.wait([task])

    def suspend_all(self, *, abandon_calls: bool = False) -> None:
        self.closing = True
        for driver, _ in self.at_work.values():
            driver.suspend(abandon_calls=abandon_calls)

    async def drain(self, *, abandon_calls: bool) -> None:
        while tasks := [*self._errands, *(task for _, task in self.at_work.values())]:
            self.suspend_all(abandon_calls=abandon_calls)
            for errand in self._errands if abandon_calls else ():
                errand.cancel()
            # Errands can launch runs, so look again after each.
            await asyncio.wait(self._errands or tasks, timeout=RECHECK_SECONDS)


def log_failure(run_id: str, error: BaseException, what: str = "failed") -> None:
    message = redact_error(f"{type(error).__name__}: {error}")
    logging.getLogger("callwright").warning("Run %r %s. %r", run_id, what, message)
