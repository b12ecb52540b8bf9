"""Reaches an MCP server over streamable HTTP or legacy SSE, noting the statuses the SDK drops."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from callwright.remote.http import UNSENT, Http, Limited, answered, turns_away
from callwright.remote.logs import mask_logs
from callwright.remote.mcp.config import ServerConfig
from callwright.remote.mcp.messages import mended
from callwright.remote.mcp.stdio import MAX_MESSAGE, TOO_LARGE

_LOGIN = 'Check the key in its "headers" or "url"; OAuth login is not supported'
_HINTS = {401: _LOGIN, 403: _LOGIN, 404: 'Check its "url"', 405: 'Check its "url" and "type"'}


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

    def too_large(self) -> Exception:
        self.trouble = TOO_LARGE
        return httpx2.ReadError(TOO_LARGE)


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


class _Http(Http):
    def __init__(self, config: ServerConfig, cut: Callable[[str], None] | None = None) -> None:
        super().__init__(config.url, config.headers)
        self._cut = cut
        mask_logs("mcp.client.sse", "mcp.client.streamable_http")

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        # On streamable HTTP, other methods only listen, resume or end the session.
        if request.method != "POST" and not self._cut:
            return _mending(await super().send(request, **options))
        sent = delivery.get(Delivery())
        try:
            response = await super().send(request, **options)
        except httpx2.RequestError as error:
            sent.status, sent.turned_away = 0, isinstance(error, UNSENT)
            sent.trouble = self.trouble(error)
            raise
        else:
            status = sent.status = response.status_code
            sent.turned_away = turns_away(status)
            sent.any_accepted |= response.is_success
            sent.trouble = answered(status, _HINTS) if status >= 400 else ""
            if not _is_events(response):
                response.stream = Limited(response.stream, MAX_MESSAGE, sent.too_large)
            return _mending(response)
        finally:
            if self._cut and sent.trouble:
                self._cut(sent.trouble)


def _is_events(response: httpx2.Response) -> bool:
    return "text/event-stream" in response.headers.get("content-type", "").lower()


def _mending(response: httpx2.Response) -> httpx2.Response:
    """The SDK parses a body itself, so a flawed message must be mended before it gets there."""
    if response.is_closed or response.is_redirect:
        return response
    headers = response.headers.copy()
    for stale in ("content-encoding", "content-length"):
        headers.pop(stale, None)
    return httpx2.Response(
        response.status_code,
        headers=headers,
        stream=_Mended(response),
        request=response.request,
        extensions=response.extensions,
    )


class _Mended(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        if not _is_events(self._response):
            yield mended(await self._response.aread())
            return
        events = aiter(httpx2.EventSource(self._response, max_event_size=MAX_MESSAGE))
        assert isinstance(events, AsyncGenerator)
        async with aclosing(events):
            async for event in events:
                yield _written(event)

    async def aclose(self) -> None:
        await self._response.aclose()


def _written(event: httpx2.ServerSentEvent) -> bytes:
    retry = "" if event.retry is None else f"retry: {event.retry}\n"
    data = mended(event.data.encode()).replace(b"\n", b"\ndata: ")
    return f"event: {event.event}\nid: {event.id}\n{retry}data: ".encode() + data + b"\n\n"
