"""Where a browser comes back to after signing in to an MCP server."""

from starlette.routing import Route

from callwright.hosting.hosting import Hosting


def routes(host: Hosting) -> list[Route]:
    return []
