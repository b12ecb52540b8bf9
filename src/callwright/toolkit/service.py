"""JSON requests to the services that the user configured."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from callwright.errors import ConfigError, ModelError, ServiceError, ToolError
from callwright.net import bodies, failures, pool, retries
from callwright.net.addresses import is_web_address
from callwright.net.credentials import register_settings
from callwright.net.route import Route
from callwright.redaction import redact

from .pacing import Pace

_MAX_BYTES = 5 * 2**20
_SECONDS = 15
_TRIES = 3
_FIRST_PAUSE = 0.7  # With the second, it outlasts a per-second rate limit.
_LONGEST_PAUSE = 3
_BUSY_TRIES = 6  # Other processes may be using the key, which pacing cannot see.


@dataclass(frozen=True)
class Service:
    name: str
    url: str = field(repr=False)
    # What the user can do about an HTTP status.
    remedies: dict[int, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    pace: Pace | None = None

    def __post_init__(self) -> None:
        if not is_web_address(self.url):
            raise ConfigError(f"The URL of {self.name} must start with http(s):// and name a host.")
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
        for tries in range(1, _BUSY_TRIES + 1):
            allowed = _TRIES
            try:
                async with self.pace.turn() if self.pace else nullcontext():
                    status, asked, reply = await self._send(path, query, post)
                if reply and busy(reply):
                    allowed = _BUSY_TRIES
                elif not retries.passes(status):
                    break
            except (TimeoutError, ConfigError, ModelError, ValueError) as error:
                if tries >= allowed or not isinstance(error, ServiceError):
                    ours = isinstance(error, ConfigError | ModelError)
                    why = error if ours else f"{failures.cause(error)}."
                    raise ToolError(f"Could not reach {self.name}: {why}") from None
                asked = None
            if tries >= allowed or (asked or 0) > _SECONDS:
                break
            await asyncio.sleep(
                retries.pause(tries, asked, first=_FIRST_PAUSE, longest=_LONGEST_PAUSE)
            )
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
        remedy = self.remedies.get(status, "Try again later." if retries.passes(status) else "")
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
    ) -> tuple[int, float | None, dict[str, Any] | None]:
        """The status, the wait that it asks for, and the reply."""
        usual = {} if post is None else {"Content-Type": "application/json"}
        route = Route(self.url.rstrip("/") + path, usual, self.headers)
        url = route.url.extend_query(query)
        body = None if post is None else json.dumps(post).encode()
        with await pool.claim("tool") as claim:
            async with asyncio.timeout(_SECONDS), route.request(claim, body, url) as response:
                reply = bodies.as_json(await bodies.whole(response, _MAX_BYTES))
        asked = retries.asked_wait(response.headers)
        return response.status, asked, reply if isinstance(reply, dict) else None
