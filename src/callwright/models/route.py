"""Posts to a model's address, with the request's head written once.

It works one layer below aiohttp's session, which prepares every request anew and so doubles its
cost. Connecting, TLS, tunnels, the pool, parsing and decompression are still aiohttp's. No redirect
is followed, since it could carry the key to another host.
"""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import lru_cache

from aiohttp import ClientError, ClientRequest, ClientSSLError, StreamReader
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError, RawResponseMessage
from yarl import URL

from callwright.errors import ConfigError, RequestError, ServiceError
from callwright.models import http
from callwright.redaction import redact

Reading = Callable[[RawResponseMessage, StreamReader], Awaitable[None]]

# For asyncio's 256 KB, malloc maps and unmaps memory at every read, and so at every token.
_READ_BYTES = 2**16
# A larger request may be refused before all of it has left.
_SENT_AT_ONCE = 2**16


class Route:
    def __init__(self, address: str, usual: Mapping[str, str], given: Mapping[str, str]) -> None:
        """A login in the address replaces the `usual` Authorization, and `given` replaces any."""
        url = URL(address)
        self.url = url.with_user(None).with_fragment(None)
        self.proxy = URL(proxy) if (proxy := http.proxy_for(address)) else None
        replaced = {name.lower() for name in given}
        usual = {**usual, **_login("Authorization", url)}
        self.headers = {name: usual[name] for name in usual if name.lower() not in replaced}
        self.headers |= given
        self._head = self._write_head()

    def close_each_time(self) -> None:
        self.headers["Connection"] = "close"
        self._head = self._write_head()

    def _write_head(self) -> bytes:
        target, headers = self.url.raw_path_qs, _destination(self.url, self.proxy).headers.copy()
        headers.update(self.headers)
        headers.popall("Content-Length", None)
        if self.proxy and self.url.scheme == "http":  # There is no tunnel, so the proxy reads it.
            target = str(self.url)
            headers.update(_login("Proxy-Authorization", self.proxy))
        lines = [f"POST {target} HTTP/1.1", *map(": ".join, headers.items()), "Content-Length: "]
        if not "".join(lines).isprintable():
            raise ConfigError("Each of a model's headers must be text on one line.")
        return "\r\n".join(lines).encode()

    async def post(self, body: bytes, read: Reading) -> None:
        """`read` is given the reply's head, and takes as much of its body as it needs."""
        pool, destination = await http.session(), _destination(self.url, self.proxy)
        assert pool.connector
        try:
            connection = await pool.connector.connect(destination, [], pool.timeout)
            await _converse(connection, self._head, body, read)
        except ClientSSLError as error:
            raise RequestError(
                f"TLS to {self.url.host} failed: {error.__cause__ or error}. "
                "Check the address, or name your CA bundle in SSL_CERT_FILE."
            ) from None
        except (ClientError, HttpProcessingError, ConnectionError, TimeoutError) as error:
            cause = getattr(error, "os_error", None) or getattr(error, "message", None) or error
            why = redact(str(cause))[:200] or type(error).__name__
            raise ServiceError(
                f"The connection to {self.url.host}:{self.url.port} failed ({why}). "
                "Check the base URL, the network and any proxy."
            ) from None


async def _converse(connection: Connection, opening: bytes, body: bytes, read: Reading) -> None:
    protocol, transport, head = connection.protocol, connection.transport, None
    assert protocol is not None
    try:
        protocol.set_response_params(read_until_eof=True)
        if transport:  # Otherwise the read says how it was lost.
            if hasattr(transport, "max_size"):  # Only asyncio's own plain sockets have it.
                transport.max_size = _READ_BYTES
            transport.write(b"%b%d\r\n\r\n%b" % (opening, len(body), body))
        while head is None or 100 <= head.code < 200:
            head, content = await protocol.read()
        await read(head, content)
        if not content.is_eof():
            with suppress(TimeoutError, ClientError):
                # Waiting a moment for the end lets the connection be used again.
                await asyncio.wait_for(content.readany(), 0.2)
    finally:
        # The pool closes one whose reply is half read, but knows nothing of the request.
        status = head.code if head else 0
        if status < 200 or (status > 200 and len(body) > _SENT_AT_ONCE):
            protocol.force_close()
            if transport and not transport.is_closing():
                transport.abort()  # Closing would wait to send the rest.
        connection.release()


@lru_cache(256)
def _destination(url: URL, proxy: URL | None) -> ClientRequest:
    """Never sent: it tells the pool where to connect, and holds the usual headers."""
    return ClientRequest("GET", url, proxy=proxy, loop=asyncio.get_running_loop())


def _login(header: str, url: URL) -> dict[str, str]:
    login = f"{url.user or ''}:{url.password or ''}"
    return {} if login == ":" else {header: f"Basic {b64encode(login.encode()).decode()}"}
