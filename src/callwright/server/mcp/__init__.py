"""The MCP server. The SDK takes a second to import, so that waits for the first request."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from callwright import background
from callwright.hosting.hosting import Hosting
from callwright.server.mcp.catalog import Catalog

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send


class Endpoint:
    """Streamable HTTP, as an ASGI app."""

    def __init__(self, host: Hosting, tools: Iterable[Any]) -> None:
        self.catalog = Catalog(host, tools)
        self._app: ASGIApp | None = None

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        if self._app is None:
            transports = await background.in_thread(import_module, f"{__name__}.transports")
            self._app = transports.http(self.catalog)
        await self._app(scope, receive, send)
