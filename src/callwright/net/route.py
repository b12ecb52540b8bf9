"""Requests to an address that the user configured, with its keys.

No redirect is followed, since it could carry a key to another host. Tracing tools record the URL,
the headers and the errors that a session handles. So the query and the headers are added below it,
in a middleware, which also puts errors in words that quote neither.
"""

import asyncio
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from io import BytesIO

import aiohttp
from aiohttp import ClientHandlerType, ClientRequest, ClientResponse
from multidict import CIMultiDict
from yarl import URL

from callwright.errors import ConfigError
from callwright.net import failures, pool, proxies, sockets
from callwright.net.credentials import register_headers, register_settings

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15)
# A larger request may be refused before all of it has left.
_SENT_AT_ONCE = 2**16
# Above this, aiohttp wants a file, which it writes in pieces so that the loop keeps moving.
_WRITTEN_AT_ONCE = 2**20


class Route:
    def __init__(self, address: str, usual: Mapping[str, str], given: Mapping[str, str]) -> None:
        """A login in the address replaces the `usual` Authorization, and `given` replaces any."""
        url = URL(address)
        # Again, since the query may be spelt anew here, and the headers may have changed.
        register_settings([("", str(url))])
        register_headers(given)
        self.url = url.with_user(None).with_fragment(None)
        self.proxy = proxies.for_aiohttp(address)
        self.headers = CIMultiDict(usual)
        if (login := f"{url.user or ''}:{url.password or ''}") != ":":
            self.headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        self.headers.update(given)
        self.headers.popall("Content-Length", None)
        if not all((name + value).isprintable() for name, value in self.headers.items()):
            raise ConfigError("Each header must be text on one line.")

    @asynccontextmanager
    async def request(
        self, claim: sockets.Claim, body: bytes | None, url: URL | None = None
    ) -> AsyncIterator[ClientResponse]:
        """A POST, or with no body a GET, to the route's URL or another on its host."""
        url, size, status = url or self.url, len(body or b""), 0
        connections, use = await pool.current(), pool.Use(claim, (url.host, url.port))

        async def send(request: ClientRequest, handler: ClientHandlerType) -> ClientResponse:
            request.url = url
            request.headers.update(self.headers)
            try:
                return await connections.send(request, handler, use)
            except (aiohttp.ClientError, OSError) as error:
                raise failures.explain(error, url, self.proxy) from None

        try:
            # A session is cheap, and a new one is seen by tracing that was set up late.
            async with (
                aiohttp.ClientSession(
                    connector=connections,
                    connector_owner=False,
                    cookie_jar=aiohttp.DummyCookieJar(),
                    timeout=_TIMEOUT,
                    middlewares=(send,),
                ) as session,
                session.request(
                    "GET" if body is None else "POST",
                    url.with_query(None) if url.raw_query_string else url,
                    data=BytesIO(body) if body and size > _WRITTEN_AT_ONCE else body,
                    proxy=self.proxy,
                    allow_redirects=False,
                ) as response,
            ):
                status = response.status
                yield response
                if not response.content.is_eof():
                    with suppress(TimeoutError, aiohttp.ClientError):
                        # Waiting a moment for the end lets the connection be used again.
                        await asyncio.wait_for(response.content.readany(), 0.2)
        except (aiohttp.ClientError, OSError) as error:
            raise failures.explain(error, url, self.proxy) from None
        finally:
            # The pool closes one whose reply is half read, but knows nothing of the request.
            if not status or (status > 200 and size > _SENT_AT_ONCE):
                use.abort()
            if sockets.crowded():
                connections.drop_idle()
