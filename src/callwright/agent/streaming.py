"""The ways to wait for a driver: for its result, or event by event, blocking or not."""

import asyncio
import queue
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from contextlib import suppress

from callwright import background
from callwright.errors import ConfigError
from callwright.events import ApprovalNeeded, Event
from callwright.result import Result
from callwright.run.driver import Driver
from callwright.run.ledger import Listener

# Starts or reopens a run.
Opener = Callable[[], Awaitable[Driver]]


async def finish(opening: Opener, listener: Listener | None = None) -> Result:
    return await (await opening()).run(listener)


class _Stream:
    """A run and its reader, who cancels it by leaving, unless that is to get an approval."""

    def __init__(self, opening: Opener, put: Callable[[Event | None], None]) -> None:
        self._opening, self._put = opening, put
        self._driver: Driver | None = None

    async def launch(self) -> None:
        self.task = asyncio.create_task(self._run())
        self.task.add_done_callback(lambda _: self._put(None))

    async def _run(self) -> Result:
        self._driver = await self._opening()
        return await self._driver.run(self._put)

    def showing(self, event: Event) -> Event:
        if isinstance(event, ApprovalNeeded) and self._driver:
            self._driver.caller_may_leave = True
        return event

    def leave(self) -> None:
        if not (self._driver and self._driver.caller_may_leave):
            self.task.get_loop().call_soon_threadsafe(self._cancel)

    def _cancel(self) -> None:
        if not self.task.cancelling():  # A second one would cut its clean-up short.
            self.task.cancel()

    def interrupt(self) -> None:
        if self._driver:
            self.task.get_loop().call_soon_threadsafe(self._driver.cancel)
        self.leave()


async def aiterate(opening: Opener) -> AsyncGenerator[Event, None]:
    # Not asyncio's Queue or Event, which would add up to a twentieth to a step's cost.
    events: deque[Event | None] = deque()
    loop = asyncio.get_running_loop()
    arrived = loop.create_future()

    def put(event: Event | None) -> None:
        events.append(event)
        if not arrived.done():
            arrived.set_result(None)

    stream = _Stream(opening, put)
    await stream.launch()
    try:
        while True:
            if not events:
                await (arrived := loop.create_future())
            if (event := events.popleft()) is None:
                break
            yield stream.showing(event)
        stream.task.result()
    except asyncio.CancelledError:  # It will not wait for the rest of the turn.
        stream.task.cancel()
        raise
    finally:
        stream.leave()
        await background.outlast(stream.task)


def iterate(opening: Opener) -> Generator[Event, None, None]:
    events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
    stream = _Stream(opening, events.put)
    background.wait(stream.launch())
    try:
        while event := events.get():
            yield stream.showing(event)
        stream.task.result()
    except KeyboardInterrupt:
        stream.interrupt()
        raise
    finally:
        if not stream.task.done():
            # First, because the garbage collector may close this on the loop, which cannot wait.
            stream.leave()
            with suppress(ConfigError):
                background.wait(background.outlast(stream.task))
