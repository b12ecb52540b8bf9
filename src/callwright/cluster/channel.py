"""Broadcasts through Postgres's NOTIFY. A message can be lost, so none may be the only record."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from psycopg import AsyncConnection, Error

from callwright.journal.postgres import PostgresJournal

# Live events go to servers and clients; orders to stop a run, to workers.
EVENTS, ORDERS = "callwright_events", "callwright_orders"
# A payload holds 8,000 bytes, and a character takes up to four.
_PART = 1990
_BATCH_SECONDS = 0.04
_RETRY_SECONDS = 1
_MAX_UNSENT = 100_000


class Channels:
    """One connection that hears a channel, and one that sends to any, in batches."""

    def __init__(self, journal: PostgresJournal, heard: str, hear: Callable[[Any], None]) -> None:
        self._settings = {**journal.settings, "autocommit": True}
        self._heard, self._hear = heard, hear
        self._unsent: dict[str, list[str]] = {}
        self._due, self._listening = asyncio.Event(), asyncio.Event()
        self._closing = False
        self._sender = asyncio.create_task(self._keep_sending())
        self._listener = asyncio.create_task(self._keep_listening())

    async def ready(self) -> None:
        await self._listening.wait()

    def send(self, channel: str, message: str) -> None:
        """`message` is JSON."""
        if len(unsent := self._unsent.setdefault(channel, [])) < _MAX_UNSENT:
            unsent.append(message)
        self._due.set()

    async def close(self) -> None:
        self._closing = True
        self._due.set()
        await asyncio.wait([self._sender], timeout=2)
        self._sender.cancel()
        self._listener.cancel()
        await asyncio.wait([self._sender, self._listener])

    async def _keep_sending(self) -> None:
        while not self._closing or self._unsent:
            await self._due.wait()
            try:
                async with await AsyncConnection.connect(**self._settings) as db:
                    while await self._due.wait() and (self._unsent or not self._closing):
                        await self._send_batch(db)
            except Error:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _send_batch(self, db: AsyncConnection[Any]) -> None:
        batch, self._unsent = self._unsent, {}
        if not self._closing:
            self._due.clear()
        for channel, messages in batch.items():
            text = f"[{','.join(messages)}]"
            starts = range(0, len(text), _PART)
            # One statement's parts arrive together. Each says how many more follow it.
            parts = [f"{len(starts) - n} {text[at : at + _PART]}" for n, at in enumerate(starts, 1)]
            await db.execute("SELECT pg_notify(%s, unnest(%s::text[]))", (channel, parts))
        await asyncio.sleep(_BATCH_SECONDS)

    async def _keep_listening(self) -> None:
        while True:
            with suppress(Error):
                async with await AsyncConnection.connect(**self._settings) as db:
                    await db.execute(f"LISTEN {self._heard}")
                    self._listening.set()
                    await self._listen(db)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self, db: AsyncConnection[Any]) -> None:
        parts: list[str] = []
        async for notice in db.notifies():
            more, _, part = notice.payload.partition(" ")
            parts.append(part)
            if more == "0":
                text, parts = "".join(parts), []
                # A newer version may say things that this one does not know.
                with suppress(ValueError, KeyError, TypeError):
                    for message in json.loads(text):
                        self._hear(message)
