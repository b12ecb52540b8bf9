"""The ways to wait for a driver: for its result, or event by event, blocking or not."""

import asyncio
import queue
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from contextlib import suppress

from callwright import background
from callwright.errors import ConfigError
from callwright.events import Event
from callwright.result import Result
from callwright.run.driver import Driver
from callwright.run.ledger import Listener

# Starts or reopens a run.
Opening = Callable[[], Awaitable[Driver]]


async def finish(opening: Opening, listener: Listener | None = None) -> Result:
    return await (await opening()).run(listener)


async def _launch(opening: Opening, put: Callable[[Event | None], None]) -> "asyncio.Task[Result]":
    task = asyncio.create_task(finish(opening, put))
    task.add_done_callback(lambda _: put(None))
    return task


async def _ended(task: "asyncio.Task[Result]") -> None:
    """Waits until a cancelled run has closed its record."""
    await asyncio.wait([task])
    with suppress(asyncio.CancelledError):
        task.exception()


async def aiterate(opening: Opening) -> AsyncGenerator[Event, None]:
    # Not asyncio's Queue or Event, which would add up to a twentieth to a step's cost.
    events: deque[Event | None] = deque()
    loop = asyncio.get_running_loop()
    arrived = loop.create_future()

    def put(event: Event | None) -> None:
        events.append(event)
        if not arrived.done():
            arrived.set_result(None)

    task = await _launch(opening, put)
    try:
        while True:
            if not events:
                await (arrived := loop.create_future())
            if (event := events.popleft()) is None:
                break
            yield event
        task.result()
    finally:
        task.cancel()
        await _ended(task)


def iterate(opening: Opening) -> Generator[Event, None, None]:
    events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
    task = background.wait(_launch(opening, events.put))
    try:
        while event := events.get():
            yield event
        task.result()
    finally:
        if not task.done():
            # First, because the garbage collector may close this on the loop, which cannot wait.
            task.get_loop().call_soon_threadsafe(task.cancel)
            with suppress(ConfigError):
                background.wait(_ended(task))
