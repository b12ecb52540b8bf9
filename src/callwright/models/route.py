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

from aiohttp import (
    ClientConnectionError,
    ClientError,
    ClientHttpProxyError,
    ClientProxyConnectionError,
    ClientRequest,
    ClientSSLError,
    StreamReader,
)
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError, RawResponseMessage
from yarl import URL

from callwright.errors import ConfigError, ModelError, RequestError, ServiceError
from callwright.net import failures, http, sockets
from callwright.net.credentials import register_settings

Reading = Callable[[RawResponseMessage, StreamReader], Awaitable[None]]

# For asyncio's 256 KB, malloc maps and unmaps memory at every read, and so at every token.
_READ_BYTES = 2**16
# A larger request may be refused before all of it has left.
_SENT_AT_ONCE = 2**16


class Route:
    def __init__(
        self, address: str, key: str, usual: Mapping[str, str], given: Mapping[str, str]
    ) -> None:
        """A login in the address replaces the `usual` Authorization, and `given` replaces any."""
        url, self.key = URL(address), key
        # Again, since the query may be spelt anew here, and the headers may have changed.
        register_settings([("", str(url)), *given.items()])
        self.url = url.with_user(None).with_fragment(None)
        self.proxy = URL(proxy) if (proxy := http.proxy_for(address)) else None
        self._place = url.scheme, url.host, url.port, self.proxy
        replaced = {name.lower() for name in given}
        usual = {**usual, **_login("Authorization", url, "utf-8")}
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
            headers.update(_login("Proxy-Authorization", self.proxy, "latin-1"))
        lines = [f"POST {target} HTTP/1.1", *map(": ".join, headers.items()), "Content-Length: "]
        if not "".join(lines).isprintable():
            raise ConfigError("Each of a model's headers must be text on one line.")
        return "\r\n".join(lines).encode()

    async def post(self, body: bytes, read: Reading, claim: sockets.Claim) -> None:
        """`read` is given the reply's head, and takes as much of its body as it needs."""
        pool = await http.pool()
        try:
            # A stale connection takes the other idle ones with it, so the next is a new one.
            while not await self._try(pool, body, read, claim):
                pass
        except (ClientError, HttpProcessingError, OSError) as error:
            raise self._failure(error) from None

    async def _try(self, pool: http.Pool, body: bytes, read: Reading, claim: sockets.Claim) -> bool:
        """False if the connection had been kept from earlier, and the server had given it up."""
        destination = _destination(self.url, self.proxy)
        connection = await pool.connector.connect(destination, [], pool.session.timeout)
        protocol, head = connection.protocol, None
        assert protocol is not None
        suspect = pool.idle.pop(protocol, None) is not None
        claim.opened()
        try:
            try:
                head, content = await _send(connection, self._head, body)
            except (ClientConnectionError, OSError):
                if suspect:
                    return False
                raise
            # Some servers announce with a 408 that they have closed an idle connection.
            if suspect := suspect and head.code == 408:
                return False
            await read(head, content)
            if not content.is_eof():
                with suppress(TimeoutError, ClientError):
                    # Waiting a moment for the end lets the connection be used again.
                    await asyncio.wait_for(content.readany(), 0.2)
            return True
        finally:
            # The pool closes one whose reply is half read, but knows nothing of the request.
            half_sent = not head or (head.code > 200 and len(body) > _SENT_AT_ONCE)
            pool.idle[protocol] = self._place
            if half_sent or suspect or sockets.crowded():
                protocol.force_close()
                if (transport := connection.transport) and not transport.is_closing():
                    transport.abort()  # Closing would wait to send the rest.
            connection.release()
            if suspect:  # Also after silence, which is how a firewall drops them.
                pool.drop_idle(self._place)

    def _failure(self, error: Exception) -> ModelError:
        server = f"{self.url.host}:{self.url.port}"
        if shortage := sockets.shortage(error):
            return ServiceError(f"No connection to {server} could be opened: {shortage}.")
        if isinstance(error, ClientSSLError):
            return RequestError(
                f"TLS to {self.url.host} failed: {error.__cause__ or error}. "
                "Check the address, or name your CA bundle in SSL_CERT_FILE."
            )
        why = failures.network_cause(error)
        if self.proxy and isinstance(error, ClientProxyConnectionError | ClientHttpProxyError):
            kind = RequestError if getattr(error, "status", 0) == 407 else ServiceError
            return kind(
                f"The proxy {self.proxy.host}:{self.proxy.port} did not connect to {server} "
                f"({why}). Check its address and login in {self.url.scheme.upper()}_PROXY, "
                f"or list {self.url.host} in NO_PROXY."
            )
        return ServiceError(
            f"The connection to {server} failed ({why}). "
            "Check the base URL, the network and any proxy."
        )


async def _send(
    connection: Connection, opening: bytes, body: bytes
) -> tuple[RawResponseMessage, StreamReader]:
    protocol, transport = connection.protocol, connection.transport
    assert protocol is not None
    protocol.set_response_params(read_until_eof=True)
    if transport:  # Otherwise the read says how it was lost.
        if hasattr(transport, "max_size"):  # Only asyncio's own plain sockets have it.
            transport.max_size = _READ_BYTES
        transport.write(b"%b%d\r\n\r\n%b" % (opening, len(body), body))
    while True:
        head, content = await protocol.read()
        if not 100 <= head.code < 200:
            return head, content


@lru_cache(256)
def _destination(url: URL, proxy: URL | None) -> ClientRequest:
    """Never sent: it tells the pool where to connect, and holds the usual headers."""
    return ClientRequest("GET", url, proxy=proxy, loop=asyncio.get_running_loop())


def _login(header: str, url: URL, encoding: str) -> dict[str, str]:
    login = f"{url.user or ''}:{url.password or ''}"
    return {} if login == ":" else {header: f"Basic {b64encode(login.encode(encoding)).decode()}"}
