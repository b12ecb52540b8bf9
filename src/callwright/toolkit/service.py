"""JSON requests to the services that the user configured."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import aiohttp
from yarl import URL

from callwright.errors import ConfigError, ToolError
from callwright.net import http, sockets
from callwright.net.addresses import is_loopback
from callwright.net.credentials import register_settings
from callwright.redaction import redact

from .guard import describe, read_body

_MAX_BYTES = 5 * 2**20
_TIMEOUT = aiohttp.ClientTimeout(total=15)
_RETRY_PAUSES = (0.25, 1.0)  # The second outlasts a per-second rate limit.
_PASSING = (429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Service:
    name: str
    url: str = field(repr=False)
    # What the user can do about an HTTP status.
    remedies: dict[int, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if not self.url.startswith(("http://", "https://")):
            raise ConfigError(f"The URL of {self.name} must start with http:// or https://.")
        register_settings([("", self.url)])

    async def request(
        self,
        path: str,
        query: dict[str, Any] | None = None,
        *,
        post: dict[str, Any] | None = None,
        busy: Callable[[dict[str, Any]], bool] = lambda reply: False,
    ) -> dict[str, Any]:
        """The JSON object at `path`. Passing trouble, and a reply that is `busy`, are retried."""
        for pause in (*_RETRY_PAUSES, 0):
            try:
                with await sockets.claim("tool", http.drop_idle):
                    status, reply = await self._send(path, query, post)
            except ConfigError as error:
                raise ToolError(f"Could not reach {self.name}: {error}") from None
            except (aiohttp.ClientError, TimeoutError, ValueError) as error:
                if not pause or isinstance(error, TimeoutError | ValueError):
                    raise ToolError(f"Could not reach {self.name}: {describe(error)}.") from None
            else:
                if status not in _PASSING and not (reply and busy(reply)):
                    break
            await asyncio.sleep(pause)
        if status != 200:
            raise self.failure(status, reply or {})
        if reply is None:
            raise ToolError(f"{self.name} did not answer with JSON. Check its URL.")
        return reply

    def failure(self, status: int, reply: dict[str, Any]) -> ToolError:
        said = next(filter(None, map(reply.get, ("reason", "detail", "message", "msg"))), "")
        if isinstance(said, dict):
            said = said.get("error", "")
        detail = f" ({redact(str(said))[:200]})" if said else ""
        remedy = self.remedies.get(status, "Try again later." if status in _PASSING else "")
        return ToolError(f"{self.name} answered {status}{detail}. {remedy}".strip())

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Blames the service for a reply that lacks the documented fields."""
        try:
            yield
        except (LookupError, TypeError, AttributeError, ValueError):
            raise ToolError(f"{self.name} sent a reply of an unexpected shape.") from None

    async def _send(
        self, path: str, query: dict[str, Any] | None, post: dict[str, Any] | None
    ) -> tuple[int, dict[str, Any] | None]:
        url = URL(self.url.rstrip("/") + path)
        async with (
            aiohttp.ClientSession(timeout=_TIMEOUT) as session,
            session.request(
                "GET" if post is None else "POST",
                url,
                params=query,
                json=post,
                headers=self.headers,
                proxy=_proxy(url),
                allow_redirects=False,  # A key goes to the configured host and no other.
            ) as response,
        ):
            body = await read_body(response, _MAX_BYTES)
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        return response.status, reply if isinstance(reply, dict) else None


def _proxy(url: URL) -> str | None:
    return None if is_loopback(url.host or "") else http.proxy_for(str(url))
