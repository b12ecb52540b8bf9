"""Reaches an MCP server over streamable HTTP or legacy SSE, noting the statuses the SDK drops."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2
from mcp.client.oauth import AuthorizationRequiredError, Challenge, OAuthError
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from callwright.remote.http import UNSENT, Http, Limited, answered, turns_away
from callwright.remote.logs import mask_logs
from callwright.remote.mcp.config import ServerConfig
from callwright.remote.mcp.messages import mended
from callwright.remote.mcp.stdio import MAX_MESSAGE, TOO_LARGE

ABOUT_KEYS = 'If it takes a key, check the one in its "headers" or "url"'
_HINTS = {
    401: ABOUT_KEYS,
    403: ABOUT_KEYS,
    404: 'Check its "url"',
    405: 'Check its "url" and "type"',
}


@dataclass(slots=True)
class Delivery:
    """What HTTP says of the last message that a task sent."""

    status: int = 0
    trouble: str = ""
    turned_away: bool = False
    # One call may send several messages, such as the answer to a ping while the tool works.
    any_accepted: bool = False
    # Whether a sign-in would help, and what the server said of it.
    wants_sign_in: bool = False
    challenge: Challenge | None = None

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
async def http(config: ServerConfig, auth: httpx2.Auth | None) -> AsyncIterator[Any]:
    async with (
        _Http(config, auth) as client,
        streamable_http_client(
            config.url,
            http_client=client,
            max_sse_event_size=MAX_MESSAGE,
            keep_open_on_network_error=True,
        ) as streams,
    ):
        yield streams


def sse(config: ServerConfig, auth: httpx2.Auth | None, cut: Callable[[str], None]) -> Any:
    """After one failed POST the SDK sends nothing more and tells nobody, so `cut` is called."""

    def client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        return _Http(config, auth, cut)

    return sse_client(config.url, httpx_client_factory=client, max_sse_event_size=MAX_MESSAGE)


class _Http(Http):
    def __init__(
        self,
        config: ServerConfig,
        auth: httpx2.Auth | None,
        cut: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__(config.url, config.headers)
        self._config, self._cut = config, cut
        if auth:
            self.auth = auth
        mask_logs("mcp.client.sse", "mcp.client.streamable_http", "mcp.client.oauth")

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
        except OAuthError as error:  # There was no token, or the server refused it.
            sent.status, sent.turned_away, sent.trouble = 401, True, str(error)
            if isinstance(error, AuthorizationRequiredError):
                self._note_refusal(sent, error.challenge)
            raise
        else:
            status = sent.status = response.status_code
            sent.turned_away = turns_away(status)
            sent.any_accepted |= response.is_success
            sent.trouble = answered(status, _HINTS) if status >= 400 else ""
            sent.wants_sign_in &= not response.is_success
            if challenge := Challenge.from_response(response, self._config.url):
                self._note_refusal(sent, challenge)
            if not _is_events(response):
                response.stream = Limited(response.stream, MAX_MESSAGE, sent.too_large)
            return _mending(response)
        finally:
            if self._cut and sent.trouble:
                self._cut(sent.trouble)

    def _note_refusal(self, sent: Delivery, challenge: Challenge | None) -> None:
        config, oauth = self._config, self._config.oauth
        if oauth and not oauth.as_program:
            # With headers and no word of OAuth from either side, a key is wrong.
            named = challenge is None or challenge.resource_metadata_url or self.auth
            sent.wants_sign_in = bool(named or oauth.stated or not config.headers)
            sent.challenge = challenge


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
