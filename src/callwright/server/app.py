"""One ASGI app for every protocol."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from callwright.agent import Agent
from callwright.errors import CallwrightError, ConfigError
from callwright.host import Host, hosting_of
from callwright.hosting.hosting import Hosting
from callwright.server import (
    a2a,
    access,
    ag_ui,
    chat,
    mcp,
    name_clashes,
    oauth_callback,
    page,
    signing_in,
)
from callwright.server.page.appearance import Appearance


def create_app(
    agents: Agent | Iterable[Agent] | Host,
    *,
    tools: Iterable[Any] = (),
    journal: Any = None,
    tokens: signing_in.Tokens = (),
    authenticate: signing_in.Authenticate | None = None,
    hosts: str | Iterable[str] = (),
    webhook_hosts: str | Iterable[str] = (),
    max_runs: int = 1000,
    context: Callable[[str], Any] | None = None,
    temporal: str | None = None,
) -> "App":
    """Serve `agents` over every protocol, and `tools` over MCP.

    `tokens` is a list, or a mapping from each owner's name to a token. `authenticate(request)`
    gives the `Caller`, or None. `hosts` lists the names, besides loopback, that callers use.
    `webhook_hosts` lists those that A2A tasks may notify.
    """
    gate = access.middleware(signing_in.SignIn(tokens, authenticate), hosts)
    if not isinstance(agents, Host):
        settings = {"journal": journal, "max_runs": max_runs, "context": context}
        return App(hosting_of(agents, temporal, **settings), tools, gate, webhook_hosts)
    if journal or context or temporal or max_runs not in (1000, agents.hosting.max_runs):
        raise ConfigError("A Host has its own journal, context, workers and limit. Set them there.")
    return App(agents.hosting, tools, gate, webhook_hosts)


class App(Starlette):
    def __init__(
        self,
        host: Hosting,
        tools: Iterable[Any],
        gate: list[Middleware],
        webhook_hosts: str | Iterable[str],
    ) -> None:
        self.hosting, self.appearance = host, Appearance()
        listed = [webhook_hosts] if isinstance(webhook_hosts, str) else list(webhook_hosts)
        self._webhooks = a2a.Webhooks(host, listed) if listed else None
        endpoint = mcp.Endpoint(host, tools)
        super().__init__(
            routes=[
                Route("/health", _health),
                *page.routes(host, self.appearance),
                *a2a.routes(host, self._webhooks),
                *ag_ui.routes(host),
                *chat.routes(host),
                *oauth_callback.routes(host, endpoint.catalog.direct),
                Route("/mcp", endpoint),
            ],
            middleware=gate,
            exception_handlers={CallwrightError: _refuse, HTTPException: _refuse},
            lifespan=self.lifespan,
        )
        self._paths = [route.path_regex for route in self.routes if isinstance(route, Route)]
        self._hosts = host, endpoint.catalog.direct
        self._opening: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        """Give this to an app that mounts this one, so that a shutdown waits for calls."""
        await self.open()
        try:
            yield
        finally:
            await self.close()
            self._opening = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":  # A mounted app is told of no start-up.
            await self.open()
            scope = self._without_slash(scope)
        await super().__call__(scope, receive, send)

    def _without_slash(self, scope: Scope) -> Scope:
        """Clients add a slash to a route's address, and few follow a redirect with their body."""
        # An escaped slash is part of an agent's name.
        raw = scope.get("raw_path") or scope["path"].encode()
        if added := len(raw) - len(raw.rstrip(b"/")):
            bare = {**scope, "path": scope["path"][:-added], "raw_path": raw[:-added]}
            if any(path.match(access.route_path(bare)) for path in self._paths):
                return bare
        return scope

    async def close(self, patience: float = 30) -> None:
        name_clashes.leave(self.hosting)
        await asyncio.gather(*(host.close(patience) for host in self._hosts))
        if self._webhooks:
            await self._webhooks.close()

    async def open(self) -> None:
        async def open_hosts() -> None:
            name_clashes.arrive(self.hosting)
            for host in self._hosts:
                await host.open()
            if self._webhooks:
                await self._webhooks.open()

        self._opening = self._opening or asyncio.create_task(open_hosts())
        try:
            await asyncio.shield(self._opening)
        except Exception:
            self._opening = None
            raise


async def _health(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _refuse(request: Request, error: Exception) -> Response:
    path = access.route_path(request.scope)
    if isinstance(error, HTTPException):
        response = access.refusal(error.status_code, error.detail, path=path)
        response.headers.update(error.headers or {})
        return response
    return access.refusal(access.status_of(error), str(error), type(error).__name__, path=path)
