"""The HTTP client that the MCP and A2A SDKs are given, and what its failures mean."""

from collections.abc import AsyncIterator, Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import httpx2

from callwright.net import proxies, sockets
from callwright.remote.logs import mask_logs

# After these, the request has certainly not left.
UNSENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)

_HINTS = {407: "The proxy wants a login. Check the one in HTTP_PROXY", 429: "Try again shortly"}
_trusted = cache(httpx2.create_ssl_context)


class Http(httpx2.AsyncClient):
    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self._proxy = proxies.choose(url, takes_socks=find_spec("socksio") is not None)
        super().__init__(
            headers=headers,
            # A stream is silent for as long as the server works; the call has its own time limit.
            timeout=httpx2.Timeout(30, read=None),
            # A call lost on a stale connection could not safely be sent again.
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
            proxy=self._proxy,
            trust_env=False,
            verify=_trusted(),
        )
        mask_logs("httpx2")

    def trouble(self, error: httpx2.RequestError) -> str:
        words = f"{type(error).__name__}: {error}".rstrip(": .")
        if isinstance(error, UNSENT):
            also = ", and the proxy variables" if self._proxy else ""
            words += f". Check that it is running{also}"
        return sockets.shortage(error) or words


def turns_away(status: int) -> bool:
    """Whether the request certainly started nothing."""
    return 300 <= status < 500 and status != 408


def answered(status: int, hints: dict[int, str]) -> str:
    return f"it answered HTTP {status}. {(_HINTS | hints).get(status, '')}".rstrip(". ")


class Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: Any, limit: int, too_large: Callable[[], Exception]) -> None:
        self._stream, self._limit, self._too_large = stream, limit, too_large

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > self._limit:
                raise self._too_large()
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
