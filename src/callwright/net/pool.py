"""The connections that an event loop keeps for its next requests, closed when it shuts down."""

import asyncio
import os
from collections.abc import AsyncGenerator, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import aiohttp
from aiohttp import ClientHandlerType, ClientRequest, ClientResponse
from aiohttp.connector import Connection

from callwright.net import sockets

# For asyncio's 256 KB, malloc maps and unmaps memory at every read, and so at every token.
_READ_BYTES = 2**16


@dataclass(slots=True)
class Use:
    """The connection that one request was given."""

    claim: sockets.Claim
    place: Hashable
    transport: asyncio.Transport | None = None
    reused: bool = False

    def abort(self) -> None:
        """Closing would wait to send the rest, or for TLS to say goodbye."""
        if self.transport:
            with suppress(AttributeError):  # What asyncio raises for one that has closed.
                self.transport.abort()


class Pool(aiohttp.TCPConnector):
    def __init__(self) -> None:
        super().__init__(limit=0)  # `sockets` queues requests, for all the loops together.
        self._sending: dict[ClientRequest, Use] = {}
        # Each socket's latest connection, and where it leads.
        self._known = WeakKeyDictionary[asyncio.Transport, tuple[Connection, Hashable]]()

    def __del__(self, *_: Any) -> None:
        """Warns of nothing: a loop that was closed or dropped by hand cannot close its pool."""

    async def connect(self, req: ClientRequest, *args: Any, **options: Any) -> Connection:
        connection, use = await super().connect(req, *args, **options), self._sending[req]
        use.claim.opened()
        if transport := connection.transport:
            use.transport, use.reused = transport, transport in self._known
            self._known[transport] = connection, use.place
            if hasattr(transport, "max_size"):  # Only asyncio's own plain sockets have it.
                transport.max_size = _READ_BYTES
        return connection

    async def send(
        self, request: ClientRequest, handler: ClientHandlerType, use: Use
    ) -> ClientResponse:
        """Sends it again if its connection was a kept one, which the server had given up."""
        while True:
            self._sending[request], use.reused, status = use, False, None
            try:
                response = await handler(request)
                # Some servers announce with a 408 that they have closed an idle connection.
                if (status := response.status) != 408 or not use.reused:
                    return response
                response.close()
            except (aiohttp.ClientConnectionError, OSError):
                if not use.reused:
                    raise
            finally:
                del self._sending[request]
                # Also after silence, which is how a firewall drops them. So the next is a new one.
                if use.reused and status in (None, 408):
                    self.drop_idle(use.place)

    def drop_idle(self, place: Hashable = None) -> None:
        """Those to one place, or all."""
        for transport, (connection, leads_to) in list(self._known.items()):
            if connection.closed and place in (None, leads_to) and not transport.is_closing():
                transport.abort()


# By process too: a forked child must neither use its parent's connections nor close them.
_pools: dict[tuple[int, asyncio.AbstractEventLoop], tuple[Pool, object]] = {}


async def current() -> Pool:
    key = os.getpid(), asyncio.get_running_loop()
    if key not in _pools:
        for process, loop in list(_pools):
            if loop.is_closed():
                _pools.pop((process, loop), None)
        keeper = _close_with_loop(new := Pool(), key)
        _pools[key] = new, keeper
        await anext(keeper)
    return _pools[key][0]


async def _close_with_loop(pool: Pool, key: Any) -> AsyncGenerator[None, None]:
    # asyncio has no shutdown hook, but `asyncio.run` closes unfinished generators.
    try:
        yield
    finally:
        if _pools.pop(key, None):
            await pool.close()


async def claim(lane: sockets.Lane) -> sockets.Claim:
    """The right to a connection, in the pool or not. Idle ones are closed to make room for it."""
    return await sockets.claim(lane, (await current()).drop_idle)
