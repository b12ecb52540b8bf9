"""One connection pool for each event loop, closed when its loop shuts down."""

import asyncio
import atexit
import os
import re
from collections.abc import AsyncGenerator, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import quote
from weakref import WeakKeyDictionary

from callwright.net import proxies

if TYPE_CHECKING:
    from aiohttp import ClientSession, StreamReader
    from aiohttp.client_proto import ResponseHandler

_CONNECT_SECONDS = 15


class Pool:
    def __init__(self) -> None:
        import aiohttp

        # No limit here: `sockets` queues requests, for all the loops together.
        self.connector = aiohttp.TCPConnector(limit=0)
        # The connections that wait in the connector, each with where it leads.
        self.idle: WeakKeyDictionary[ResponseHandler, Hashable] = WeakKeyDictionary()
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    def drop_idle(self, destination: Hashable = None) -> None:
        """Those to one destination, or all."""
        for protocol, leads_to in list(self.idle.items()):
            if destination in (None, leads_to):
                del self.idle[protocol]
                if protocol.transport:
                    protocol.transport.abort()  # Closing would wait for TLS to say goodbye.


_pools: dict[asyncio.AbstractEventLoop, tuple[Pool, object]] = {}
_inherited: list[object] = []


async def pool() -> Pool:
    loop = asyncio.get_running_loop()
    if loop not in _pools:
        _forget_stopped_loops(only_closed=True)
        atexit.unregister(_forget_stopped_loops)
        atexit.register(_forget_stopped_loops)
        keeper = _close_with_loop(new := Pool())
        _pools[loop] = new, keeper
        await anext(keeper)
    return _pools[loop][0]


async def session() -> "ClientSession":
    """For a request made now and then. It keeps no connection, so none can go stale."""
    return (await pool()).session


def drop_idle() -> None:
    if found := _pools.get(asyncio.get_running_loop()):
        found[0].drop_idle()


async def _close_with_loop(pool: Pool) -> AsyncGenerator[None, None]:
    # asyncio has no shutdown hook, but `asyncio.run` closes unfinished generators.
    loop = asyncio.get_running_loop()
    try:
        yield
    finally:
        if _pools.pop(loop, None):
            await pool.connector.close()
            await pool.session.close()


def _forget_stopped_loops(only_closed: bool = False) -> None:
    """A loop that was closed or dropped by hand can no longer close its pool."""
    for loop in list(_pools):
        if loop.is_closed() or not (only_closed or loop.is_running()):
            pool, _ = _pools.pop(loop)
            for connector in filter(None, (pool.connector, pool.session.connector)):
                with suppress(RuntimeError):
                    connector._close()
            pool.session.detach()


def _leave_to_parent() -> None:
    # Kept alive, because collecting a pool would close the parent's connections.
    _inherited.append(_pools.copy())
    _pools.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)


async def start_of(content: "StreamReader", size: int) -> bytes:
    """The body, or as soon as over `size` bytes of it have come, those."""
    body = bytearray()
    while len(body) <= size and (chunk := await content.readany()):
        body += chunk
    return bytes(body)


def proxy_for(url: str) -> str | None:
    """For aiohttp, which sends a login as Latin-1: each byte of its UTF-8 becomes a character."""
    proxy = proxies.choose(url)
    return proxy and re.sub(r"%([89A-F].)", lambda byte: quote(chr(int(byte[1], 16))), proxy)
