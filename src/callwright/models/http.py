"""One connection pool for each event loop, closed when its loop shuts down."""

import asyncio
import atexit
import os
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from callwright.addresses import NOT_PROXIED
from callwright.errors import ConfigError
from callwright.redaction import register_secret

if TYPE_CHECKING:
    from aiohttp import ClientSession, StreamReader

_CONNECT_SECONDS = 15

_pools: "dict[asyncio.AbstractEventLoop, tuple[ClientSession, object]]" = {}
_inherited: list[object] = []


async def session() -> "ClientSession":
    loop = asyncio.get_running_loop()
    if loop not in _pools:
        import aiohttp

        _forget_stopped_loops(only_closed=True)
        atexit.unregister(_forget_stopped_loops)
        atexit.register(_forget_stopped_loops)
        pool = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        keeper = _close_with_loop(pool)
        _pools[loop] = pool, keeper
        await anext(keeper)
    return _pools[loop][0]


async def _close_with_loop(pool: "ClientSession") -> AsyncGenerator[None, None]:
    # asyncio has no shutdown hook, but `asyncio.run` closes unfinished generators.
    loop = asyncio.get_running_loop()
    try:
        yield
    finally:
        if _pools.pop(loop, None):
            await pool.close()


def _forget_stopped_loops(only_closed: bool = False) -> None:
    """A loop that was closed or dropped by hand can no longer close its pool."""
    for loop in list(_pools):
        if loop.is_closed() or not (only_closed or loop.is_running()):
            pool, _ = _pools.pop(loop)
            with suppress(RuntimeError):
                pool.connector._close()  # type: ignore[union-attr]
            pool.detach()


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
    """Looked up once for each model: aiohttp's `trust_env` does it on every request."""
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    if parts.hostname in NOT_PROXIED:
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.hostname or ""):
        return None
    if proxy.startswith("socks"):
        raise ConfigError(
            "The proxy in your environment is a SOCKS proxy, which cannot be used. Set "
            f"{parts.scheme.upper()}_PROXY to its HTTP port, or list {parts.hostname} in NO_PROXY."
        )
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    register_secret(urlsplit(proxy).password)
    return proxy
