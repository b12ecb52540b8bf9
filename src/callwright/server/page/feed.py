"""One stream for a browser, which carries all that its tabs watch.

A watch is a view, sent whenever it has changed, or a run's events, sent until the run pauses or
ends. The stream holds no state that the journal lacks: to watch something else, or after a lost
connection, the browser opens a new one, with any server.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field

from callwright import events as ev
from callwright.callers import Caller
from callwright.hosting.hosting import Hosting
from callwright.journal.base import not_found
from callwright.messages import to_bytes
from callwright.server.page import problems
from callwright.server.page.event_data import event_data
from callwright.server.page.passages import Citing, Passages
from callwright.server.page.requests import Json, read
from callwright.server.page.views import View, Views

MAX_WATCHES = 20_000
# Another process, and its death, give no sign, so views are read again this often.
_LOOK_SECONDS = 1
# After a look, so many times its length passes before the next, however many browsers there are.
_REST = 9
_BATCH = 500
_SIGN_IN_SECONDS = 30
_TURNING_POINTS = (ev.ApprovalNeeded, ev.Decided, ev.RunResumed, ev.RunEnded, ev.RunFailed)

Outbox = asyncio.Queue[Json]
Identify = Callable[[], Awaitable[Caller | None]]


class Events(BaseModel):
    run: str
    after: int = Field(0, ge=0, lt=2**62)


class Watches(BaseModel):
    """Each by a key of the browser's choosing, which its messages carry as `to`."""

    # Each is checked by itself, so that one tab's bad search does not cut the others off.
    views: dict[str, Json] = Field({}, max_length=MAX_WATCHES // 20)
    events: dict[str, Events] = Field({}, max_length=MAX_WATCHES)


class Changes:
    """Tells an owner's streams to look now."""

    def __init__(self) -> None:
        self._signals: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    def announce(self, owner: str) -> None:
        if signal := self._signals.pop(owner, None):
            signal.set()

    def next(self, owner: str) -> asyncio.Event:
        return self._signals.setdefault(owner, asyncio.Event())


class Feed:
    def __init__(self, host: Hosting, views: Views, passages: Passages, changes: Changes) -> None:
        self._host, self._views, self._passages, self._changes = host, views, passages, changes
        # Looks that nothing has prompted take turns, and the next may begin at `_free_at`.
        self._line, self._free_at = asyncio.Lock(), 0.0

    async def stream(
        self, caller: Caller, identify: Identify, watches: Watches
    ) -> AsyncIterator[bytes]:
        outbox, owner, citing = Outbox(_BATCH), caller.owner, self._passages.citing()
        looking = asyncio.create_task(self._keep_looking(caller, watches.views, outbox))
        tasks = [looking, asyncio.create_task(_while_signed_in(caller, identify, outbox))]
        for key, wanted in watches.events.items():
            tasks.append(asyncio.create_task(self._follow(owner, key, wanted, citing, outbox)))
        for task in tasks:  # A fault ends the stream, rather than leave a tab that looks current.
            task.add_done_callback(partial(_end_on_failure, outbox))
        try:
            while True:
                batch = [await outbox.get()]
                batch += [outbox.get_nowait() for _ in range(outbox.qsize())]
                yield b"".join(b"data: %b\n\n" % to_bytes(message) for message in batch if message)
                if not all(batch):
                    return
        finally:
            for task in tasks:
                task.cancel()

    async def _keep_looking(self, caller: Caller, views: dict[str, Json], outbox: Outbox) -> None:
        sent: dict[str, Json] = {}
        owner = caller.owner
        while not self._host.closing:
            changed, began = self._changes.next(owner), time.monotonic()
            others = await self._views.for_approver(caller, views.values())
            found = await self._host.journal.call(self._look, owner, views, others)
            took = time.monotonic() - began
            for key, message in found.items():
                if sent.get(key) != message:
                    await outbox.put({"to": key, **message})
            sent = found
            await self._rest(changed, took)
        await outbox.put({})

    def _look(self, owner: str, views: dict[str, Json], others: list[Json]) -> dict[str, Json]:
        """Tabs mostly watch the same things, which are read once."""
        seen: dict[str, Json] = {}
        found = {}
        for key, view in views.items():
            if (same := repr(view)) not in seen:
                try:
                    seen[same] = {"value": self._views.read(owner, read(View, view), others)}
                except Exception as error:
                    seen[same] = {"error": problems.describe(error)}
            found[key] = seen[same]
        return found

    async def _rest(self, changed: asyncio.Event, took: float) -> None:
        took = min(took, _LOOK_SECONDS)  # A longer look was waiting, and not working.
        await asyncio.sleep(took)
        waits = asyncio.create_task(changed.wait()), asyncio.create_task(self._next_turn(took))
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()

    async def _next_turn(self, took: float) -> None:
        await asyncio.sleep(_LOOK_SECONDS)
        async with self._line:
            await asyncio.sleep(self._free_at - time.monotonic())
            self._free_at = time.monotonic() + took * (1 + _REST)

    async def _follow(
        self, owner: str, key: str, wanted: Events, citing: Citing, outbox: Outbox
    ) -> None:
        try:
            info = await self._host.info(wanted.run, owner)
            if wanted.after > info.seq:  # The run was deleted, and its id used again.
                raise not_found(wanted.run)
            # A reply in progress comes again from its beginning.
            await outbox.put({"to": key, "event": {"type": "Joined", "after": info.seq}})
            async with aclosing(self._host.follow(info.id, wanted.after)) as events:
                async for event in events:
                    data = event_data(event) | await citing.of(info, event)
                    await outbox.put({"to": key, "event": data})
                    if isinstance(event, _TURNING_POINTS) and event.seq > info.seq:
                        self._changes.announce(owner)
            if not self._host.closing:
                await outbox.put({"to": key, "end": True})
        except Exception as error:
            await outbox.put({"to": key, "end": True, "error": problems.describe(error)})


async def _while_signed_in(caller: Caller, identify: Identify, outbox: Outbox) -> None:
    """A stream lasts longer than a sign-in, or a role, may."""
    await asyncio.sleep(_SIGN_IN_SECONDS)
    while await identify() == caller:
        await asyncio.sleep(_SIGN_IN_SECONDS)
    await outbox.put({})


def _end_on_failure(outbox: Outbox, task: "asyncio.Task[None]") -> None:
    if not task.cancelled() and task.exception():
        while not outbox.empty():
            outbox.get_nowait()
        outbox.put_nowait({})
        task.result()
