"""One connection to one MCP server, on the background loop.

The SDK must be entered and left by the same task, so one owner task does both and everyone else
only signals it. A connection that has ended stays ended; reconnecting makes a new one.
"""

import asyncio
import contextvars
import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import anyio
import httpx2
from mcp import Client, MCPError, types
from mcp.client.oauth import OAuthError
from mcp.client.subscriptions import SubscriptionLost
from pydantic import ValidationError

from callwright import __version__, background
from callwright.errors import ToolError
from callwright.net import pool, retries
from callwright.redaction import redact_error
from callwright.remote.mcp.config import ServerConfig
from callwright.remote.mcp.failures import SessionExpired, SignInNeeded, describe, failure
from callwright.remote.mcp.http import ABOUT_KEYS, Delivery, delivery, http, sse
from callwright.remote.mcp.listing import Listing
from callwright.remote.mcp.open_calls import Switchboard
from callwright.remote.mcp.replies import Replies
from callwright.remote.mcp.stdio import stdio

T = TypeVar("T")

_SECONDS_TO_SUBSCRIBE = 2
_CHANGES = (types.ToolListChangedNotification, types.ResourceListChangedNotification)


class Connection:
    def __init__(
        self,
        config: ServerConfig,
        connect_timeout: float,
        listing: Listing,
        auth: httpx2.Auth | None,
    ) -> None:
        self.config = config
        self.loop = asyncio.get_running_loop()
        self.usable = True
        self.tools_changed = False
        self._connect_timeout = connect_timeout
        self._listing, self._auth = listing, auth
        self._switchboard = Switchboard()
        self._last_try = Delivery()
        self._client: Client | None = None
        self._reason = ""
        self._requests = 0
        self._transport = ""
        self._settled = asyncio.Event()
        self._life = anyio.CancelScope(deadline=anyio.current_time() + connect_timeout)
        self._reading = anyio.CancelScope()
        # An empty context, so that the connection does not keep its first caller's run alive.
        self._owner = asyncio.create_task(self._own(), context=contextvars.Context())
        self._open = _open_connections(self.loop)
        self._open.add(self)

    async def ready(self) -> None:
        await self._settled.wait()
        if self._client is None:
            message, sent = f"Cannot connect to {self.config.label}: {self._reason}", self._last_try
            if sent.wants_sign_in:
                raise SignInNeeded(f"{message}.", sent.challenge)
            raise ToolError(redact_error(message))

    def retire(self, then: Callable[[], None]) -> None:
        """Stops once the requests that are under way have their answers."""
        self._owner.add_done_callback(lambda _: then())
        self._explain("it was closed")
        self._stop_if_spent()

    def stop(self) -> None:
        self._explain("it was closed")
        self._life.cancel()

    async def finished(self) -> None:
        await asyncio.shield(self._owner)

    async def request(self, send: Callable[[Client], Awaitable[T]]) -> T:
        """Raises OutcomeUnknown wherever the server may have acted without our hearing of it."""
        if self._transport == "stdio":
            return await self._request(send)
        with await pool.claim("tool"):
            return await self._request(send)

    async def _request(self, send: Callable[[Client], Awaitable[T]]) -> T:
        if not self.usable or self._client is None:
            raise SessionExpired(f"{self.config.label} is gone: {self._reason}")
        sent = Delivery()
        token = delivery.set(sent)
        self._requests += 1
        try:
            with self._switchboard.carrying():
                return await send(self._client)
        except (MCPError, OAuthError, ValidationError, RuntimeError) as error:
            failed = failure(self.config.label, error, sent, self._reason)
            if isinstance(failed, SessionExpired):
                self._explain("it no longer knows the session")
            raise failed from None
        finally:
            delivery.reset(token)
            self._requests -= 1
            self._stop_if_spent()

    def _explain(self, reason: str) -> None:
        self._reason = self._reason or reason
        if self._client is not None or self._life.cancel_called:
            self.usable = False

    def _cut(self, reason: str) -> None:
        self._explain(reason)
        self._reading.cancel()

    def _stop_if_spent(self) -> None:
        # Requests still under way first get their own answers.
        if not self.usable and not self._requests:
            self._life.cancel()

    async def _own(self) -> None:
        try:
            with self._life:
                await self._try_transports()
            self._reason = self._reason or (
                f"no answer within {self._connect_timeout:g} s. "
                "Check that it is an MCP server, or raise connect_timeout"
            )
        finally:
            self.usable = False
            self._settled.set()
            self._open.discard(self)

    async def _try_transports(self) -> None:
        ways = [(kind, "legacy" if kind == "sse" else "auto") for kind in self.config.transports]
        if self.config.command:
            ways.append(("stdio", "legacy"))  # Older servers exit when asked for their version.
        reasons: list[str] = []
        for self._transport, mode in ways:
            sent, self._reason = Delivery(), ""
            self._last_try = sent
            delivery.set(sent)
            try:
                await self._hold(mode)
            except Exception as error:
                reasons.append(sent.trouble or self._reason or describe(error))
            if sent.wants_sign_in and self._client is None:  # Whatever came of the SDK's next try.
                self._reason = f"it answered HTTP 401. {ABOUT_KEYS}"
                return
            if self._client is not None or self._life.cancel_called:
                return
            if not (sent.status in (400, 404, 405) or (self.config.command and self._reason)):
                break
        self._reason = reasons[-1 if self.config.command else 0]

    async def _hold(self, mode: str) -> None:
        client = Client(
            self._streams(),
            mode=mode,
            client_info=types.Implementation(name="callwright", version=__version__),
            message_handler=self._notified,
            elicitation_callback=self._switchboard.elicit,
            cache=None,
            # By then the tool has run: a result that strays from its schema beats none.
            validate_tool_results=False,
        )
        async with client, anyio.create_task_group() as tasks:
            if client.session.discover_result is not None:
                subscribed = asyncio.Event()
                tasks.start_soon(self._subscribe, client, subscribed)
                with anyio.move_on_after(_SECONDS_TO_SUBSCRIBE):
                    await subscribed.wait()
            self._life.deadline = math.inf
            self._client = client
            self.usable = not self._reason
            self._settled.set()
            self._stop_if_spent()
            await anyio.sleep_forever()

    @asynccontextmanager
    async def _streams(self) -> AsyncIterator[Any]:
        """The transport's streams, relayed so that we learn of their end: the SDK does not say."""
        self._reading = anyio.CancelScope()
        if self._transport == "stdio":
            transport = stdio(self.config, self._explain)
        elif self._transport == "http":
            transport = http(self.config, self._auth)
        else:
            transport = sse(self.config, self._auth, self._cut)
        sink, relayed = anyio.create_memory_object_stream[Any]()

        async def relay() -> None:
            with sink, self._reading, suppress(anyio.BrokenResourceError):
                async for item in incoming:
                    self._switchboard.note(item, getattr(incoming, "last_context", None))
                    await sink.send(replies.mend(item))
            if self._client is not None:
                self._explain("it closed the connection")
                self._stop_if_spent()

        with sink, relayed:
            async with transport as (incoming, outgoing), anyio.create_task_group() as tasks:
                replies = Replies(outgoing, self._listing)
                tasks.start_soon(relay)
                yield relayed, replies
                tasks.cancel_scope.cancel()

    async def _notified(self, message: object) -> None:
        if isinstance(message, _CHANGES):
            self.tools_changed = True

    async def _subscribe(self, client: Client, subscribed: asyncio.Event) -> None:
        """Since 2026-07-28, a server announces changes only to those who ask."""
        offered = client.server_capabilities
        tools = bool(offered.tools and offered.tools.list_changed)
        resources = bool(offered.resources and offered.resources.list_changed)
        tries = 0
        while tools or resources:
            with suppress(MCPError, SubscriptionLost, ValidationError):
                async with client.listen(
                    tools_list_changed=tools, resources_list_changed=resources
                ) as changes:
                    self.tools_changed = subscribed.is_set()  # Changes in the gap are not replayed.
                    subscribed.set()
                    async for _ in changes:
                        self.tools_changed = True
            subscribed.set()
            await anyio.sleep(retries.pause(tries := tries + 1, longest=60))
        subscribed.set()


@cache
def _open_connections(loop: asyncio.AbstractEventLoop) -> set[Connection]:
    """One set for each loop, so that a forked process does not close its parent's connections."""
    connections: set[Connection] = set()

    async def close_all() -> None:
        for connection in connections:
            connection.stop()
        await asyncio.gather(*(connection.finished() for connection in connections))

    background.on_exit(close_all)
    # What the SDK would print with a traceback, we raise with a reason.
    logging.getLogger("mcp.client").addHandler(logging.NullHandler())
    return connections
