"""Broadcasts through Postgres's NOTIFY. A message can be lost, so none may be the only record."""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from psycopg import AsyncConnection

from callwright.journal.postgres import PostgresJournal, Unreachable
from callwright.redaction import redact_error

log = logging.getLogger("callwright")

# Live events go to servers and clients; orders to stop a run, to workers.
EVENTS, ORDERS = "callwright_events", "callwright_orders"
# A payload holds 8,000 bytes, and a character takes up to four.
_PART = 1990
_BATCH_SECONDS = 0.04
_RETRY_SECONDS = 1
_MAX_UNSENT = 100_000
# A restart of Postgres is not worth a warning.
_QUIET_SECONDS = 5
_REMINDER_SECONDS = 60


class Channels:
    """One connection that hears a channel, and one that sends to any, in batches."""

    def __init__(self, journal: PostgresJournal, heard: str, hear: Callable[[Any], None]) -> None:
        self._journal, self._settings = journal, {**journal.settings, "autocommit": True}
        self._heard, self._hear = heard, hear
        self._unsent: dict[str, list[str]] = {}
        self._due, self._closing, self._listening = (asyncio.Event() for _ in range(3))
        self._urgent = asyncio.Event()
        self._sending_trouble = _Trouble(f"Sending through {journal.name}")
        self._listening_trouble = _Trouble(f"Listening to {journal.name}")
        self._home = self._loop = asyncio.get_running_loop()
        # psycopg refuses Windows' default loop, which cannot watch a socket.
        if isinstance(self._home, getattr(asyncio, "ProactorEventLoop", ())):
            self._loop = _selector_loop()
        self._work = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._run(), self._loop))

    async def ready(self) -> None:
        """Waits until the channel is heard, or closes and says why it cannot be."""
        try:
            async with asyncio.timeout(self._journal.patience):
                await self._listening.wait()
        except TimeoutError:
            await self.close()
            raise Unreachable(
                f"Cannot listen to {self._journal.name}: {self._listening_trouble.cause}. Check "
                "that Postgres has connections to spare, and that any pooler is in session mode."
            ) from None

    def send(self, channel: str, message: str, *, urgent: bool = False) -> None:
        """`message` is JSON. An `urgent` one goes at once, with those that are ahead of it."""
        if self._loop is self._home:
            self._queue(channel, message, urgent)
        else:
            self._loop.call_soon_threadsafe(self._queue, channel, message, urgent)

    async def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        await asyncio.wait([self._work])

    async def _run(self) -> None:
        sender = asyncio.create_task(self._keep_sending())
        listener = asyncio.create_task(self._keep_listening())
        try:
            await self._closing.wait()
            self._due.set()
            await asyncio.wait([sender], timeout=2)
        finally:
            sender.cancel()
            listener.cancel()
        await asyncio.wait([sender, listener])

    def _queue(self, channel: str, message: str, urgent: bool) -> None:
        if len(unsent := self._unsent.setdefault(channel, [])) < _MAX_UNSENT:
            unsent.append(message)
        self._due.set()
        if urgent:
            self._urgent.set()

    async def _keep_sending(self) -> None:
        while await self._has_more():
            try:
                async with await AsyncConnection.connect(**self._settings) as db:
                    while await self._has_more():
                        await self._send_batch(db)
                        self._sending_trouble.ended()
            except Exception as error:
                self._sending_trouble.met(error)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _has_more(self) -> bool:
        await self._due.wait()
        return bool(self._unsent) or not self._closing.is_set()

    async def _send_batch(self, db: AsyncConnection[Any]) -> None:
        batch, self._unsent = self._unsent, {}
        self._urgent.clear()
        if not self._closing.is_set():
            self._due.clear()
        for channel, messages in batch.items():
            text = f"[{','.join(messages)}]"
            starts = range(0, len(text), _PART)
            # One statement's parts arrive together. Each says how many more follow it.
            parts = [f"{len(starts) - n} {text[at : at + _PART]}" for n, at in enumerate(starts, 1)]
            # In binary, since a list as text has each of its quotation marks escaped, one by one.
            await db.execute("SELECT pg_notify(%s, unnest(%b::text[]))", (channel, parts))
        with suppress(TimeoutError):
            async with asyncio.timeout(_BATCH_SECONDS):
                await self._urgent.wait()

    async def _keep_listening(self) -> None:
        while True:
            try:
                async with await AsyncConnection.connect(**self._settings) as db:
                    await db.execute(f"LISTEN {self._heard}")
                    self._listening_trouble.ended()
                    self._home.call_soon_threadsafe(self._listening.set)
                    await self._listen(db)
            except Exception as error:
                self._listening_trouble.met(error)
            if self._home.is_closed():  # Its owner has gone without closing this.
                self._closing.set()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self, db: AsyncConnection[Any]) -> None:
        parts: list[str] = []
        async for notice in db.notifies():
            more, _, part = notice.payload.partition(" ")
            parts.append(part)
            if more == "0":
                self._home.call_soon_threadsafe(self._deliver, "".join(parts))
                parts = []

    def _deliver(self, text: str) -> None:
        # A newer version may say things that this one does not know.
        with suppress(ValueError, KeyError, TypeError):
            for message in json.loads(text):
                self._hear(message)


class _Trouble:
    """Logs failures that last, and their end."""

    def __init__(self, activity: str) -> None:
        self.cause = "it did not answer"
        self._activity = activity
        self._warn_at: float | None = None
        self._warned = False

    def met(self, error: Exception) -> None:
        self.cause = redact_error(" ".join(str(error).split())).rstrip(".") or type(error).__name__
        now = time.monotonic()
        if self._warn_at is None:
            self._warn_at = now + _QUIET_SECONDS
        elif now >= self._warn_at:
            log.warning(
                "%s keeps failing, and will be tried again: %s.", self._activity, self.cause
            )
            self._warn_at, self._warned = now + _REMINDER_SECONDS, True

    def ended(self) -> None:
        if self._warned:
            log.info("%s works again.", self._activity)
        self._warn_at, self._warned = None, False


@cache
def _selector_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.SelectorEventLoop()
    threading.Thread(target=loop.run_forever, name="callwright-channels", daemon=True).start()
    return loop
