"""One ASGI app for every protocol."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from callwright.agent import Agent
from callwright.errors import CallwrightError
from callwright.server import a2a, access, chat, mcp, neighbours, page
from callwright.server.hub import Hub
from callwright.server.page.look import Look


def create_app(
    agents: Agent | Iterable[Agent],
    *,
    tools: Iterable[Any] = (),
    journal: Any = None,
    tokens: access.Tokens = (),
    hosts: str | Iterable[str] = (),
    max_runs: int = 1000,
    context: Callable[[str], Any] | None = None,
    temporal: str | None = None,
) -> "App":
    """Serve `agents` over every protocol, and `tools` over MCP.

    `tokens` is a list, or a mapping from each owner's name to a token. `hosts` lists the names,
    besides loopback, that callers use. `context(owner)` gives the values for `Injected`.
    """
    listed = [agents] if isinstance(agents, Agent) else list(agents)
    if temporal:
        from callwright.cluster.hub import ClusterHub

        hub: Hub = ClusterHub(listed, journal=journal, temporal=temporal)
    else:
        hub = Hub(listed, journal=journal, max_runs=max_runs, context=context)
    endpoint, look = mcp.Endpoint(hub, tools, context), Look()
    routes: list[BaseRoute] = [
        Route("/health", _health),
        *page.routes(hub, look),
        *a2a.routes(hub),
        *chat.routes(hub),
        Route("/mcp", endpoint),
    ]
    hubs = [hub, endpoint.catalog.direct]
    owners = access.read_tokens(tokens)
    return App(hubs, look, routes, owners, access.read_hosts(hosts, guarded=bool(owners)))


class App(Starlette):
    def __init__(
        self,
        hubs: list[Hub],
        look: Look,
        routes: list[BaseRoute],
        owners: dict[bytes, str],
        hosts: frozenset[str],
    ) -> None:
        super().__init__(
            routes=routes,
            middleware=access.middleware(owners, hosts),
            exception_handlers={CallwrightError: _refuse, HTTPException: _refuse},
            lifespan=self.lifespan,
        )
        self.hub, self._hubs, self.look = hubs[0], hubs, look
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
        await super().__call__(scope, receive, send)

    async def close(self, patience: float = 30) -> None:
        neighbours.leave(self.hub)
        await asyncio.gather(*(hub.close(patience) for hub in self._hubs))

    async def open(self) -> None:
        async def open_hubs() -> None:
            neighbours.arrive(self.hub)
            for hub in self._hubs:
                await hub.open()

        self._opening = self._opening or asyncio.create_task(open_hubs())
        try:
            await asyncio.shield(self._opening)
        except Exception:
            self._opening = None
            raise


async def _health(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = access.refusal(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    return access.refusal(access.status_of(error), str(error), type(error).__name__)
