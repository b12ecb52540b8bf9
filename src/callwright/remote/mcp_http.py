"""Reaches an MCP server over streamable HTTP or legacy SSE, noting the statuses the SDK drops."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from callwright.net import proxies, sockets
from callwright.remote.logs import mask_logs
from callwright.remote.mcp_config import ServerConfig
from callwright.remote.mcp_stdio import MAX_MESSAGE, TOO_LARGE

_UNSENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
_LOGIN = 'Check the key in its "headers" or "url"; OAuth login is not supported'
_HINTS = {
    401: _LOGIN,
    403: _LOGIN,
    404: 'Check its "url"',
    405: 'Check its "url" and "type"',
    407: "The proxy wants a login. Check the one in HTTP_PROXY",
}


@dataclass(slots=True)
class Delivery:
    """What HTTP says of the last message that a task sent."""

    status: int = 0
    trouble: str = ""
    turned_away: bool = False
    # One call may send several messages, such as the answer to a ping while the tool works.
    any_accepted: bool = False

    @property
    def refused(self) -> bool:
        """The call certainly did not reach its tool."""
        return self.turned_away and not self.any_accepted


# The SDK sends each message in a copy of its sender's context.
delivery: ContextVar[Delivery] = ContextVar("delivery")


@asynccontextmanager
async def http(config: ServerConfig) -> AsyncIterator[Any]:
    async with (
        _Http(config) as client,
        streamable_http_client(
            config.url,
            http_client=client,
            max_sse_event_size=MAX_MESSAGE,
            keep_open_on_network_error=True,
        ) as streams,
    ):
        yield streams


def sse(config: ServerConfig, cut: Callable[[str], None]) -> Any:
    """After one failed POST the SDK sends nothing more and tells nobody, so `cut` is called."""

    def client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        return _Http(config, cut)

    return sse_client(config.url, httpx_client_factory=client, max_sse_event_size=MAX_MESSAGE)


class _Http(httpx2.AsyncClient):
    def __init__(self, config: ServerConfig, cut: Callable[[str], None] | None = None) -> None:
        self._proxy = proxies.choose(config.url, takes_socks=find_spec("socksio") is not None)
        super().__init__(
            headers=config.headers,
            # Streams stay silent for as long as a tool works; the call has its own time limit.
            timeout=httpx2.Timeout(30, read=None),
            transport=httpx2.AsyncHTTPTransport(
                # A call lost on a stale connection could not safely be sent again.
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
                proxy=self._proxy,
            ),
        )
        self._cut = cut
        mask_logs("httpx2", "mcp.client.sse", "mcp.client.streamable_http")

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        # On streamable HTTP, other methods only listen, resume or end the session.
        if request.method != "POST" and not self._cut:
            return await super().send(request, **options)
        sent = delivery.get(Delivery())
        try:
            response = await super().send(request, **options)
        except httpx2.RequestError as error:
            sent.status, sent.turned_away = 0, isinstance(error, _UNSENT)
            sent.trouble = f"{type(error).__name__}: {error}".rstrip(": .")
            if shortage := sockets.shortage(error):
                sent.trouble = shortage
            elif self._proxy and sent.turned_away:
                sent.trouble += ". Check the proxy variables too"
            raise
        else:
            status = sent.status = response.status_code
            sent.turned_away = 300 <= status < 500 and status != 408
            sent.any_accepted |= response.is_success
            sent.trouble = ""
            if status >= 400:
                sent.trouble = f"it answered HTTP {status}. {_HINTS.get(status, '')}".rstrip(". ")
            if "text/event-stream" not in response.headers.get("content-type", ""):
                response.stream = _Limited(response.stream, sent)
            return response
        finally:
            if self._cut and sent.trouble:
                self._cut(sent.trouble)


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: Any, sent: Delivery) -> None:
        self._stream = stream
        self._sent = sent

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_MESSAGE:
                self._sent.trouble = TOO_LARGE
                raise httpx2.ReadError(TOO_LARGE)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
