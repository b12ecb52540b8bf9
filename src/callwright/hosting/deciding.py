"""Gets decisions to a run, whether it is paused or has other calls at work in this process."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from callwright.errors import RunBusy
from callwright.events import Decided
from callwright.hosting.live import LiveRuns, Overloaded, log_failure
from callwright.run.driver import Driver

Reopen = Callable[[str, Sequence[Decided]], Awaitable[Driver]]


class Decisions:
    def __init__(self, live: LiveRuns, reopen: Reopen) -> None:
        self._live, self._reopen = live, reopen
        # One answer to a run at a time, so that a second click finds the first one's effect.
        self.turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def deliver(self, run_id: str, decisions: Sequence[Decided]) -> None:
        # A caller who hangs up half way must not leave the run suspended.
        await asyncio.shield(self._live.errand(self._deliver(run_id, decisions)))

    async def _deliver(self, run_id: str, decisions: Sequence[Decided]) -> None:
        async with self.turns.setdefault(run_id, asyncio.Lock()):
            if decisions and run_id in self._live.at_work:
                driver, task = self._live.at_work[run_id]
                first = not driver.taken
                if await driver.take(decisions):
                    if first and driver.taken:
                        self._live.errand(self._resume_after(driver, task))
                    return
                await asyncio.wait([task])
            await self._live.launch(partial(self._reopen, run_id, decisions))

    async def _resume_after(self, driver: Driver, task: asyncio.Task[None]) -> None:
        turn = self.turns.setdefault(driver.run_id, asyncio.Lock())
        await asyncio.wait([task])
        async with turn:
            reopening = partial(self._reopen, driver.run_id, [*driver.taken.values()])
            try:
                with suppress(RunBusy, Overloaded):  # A later answer has it, or the next host.
                    await self._live.launch(reopening, admitted=True)
            except Exception as error:
                log_failure(driver.run_id, error, "cannot go on")
