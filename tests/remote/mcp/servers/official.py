"""A server on the official SDK, 1.x or 2.x.

Usage: official.py [PORT]. With a port, it serves /mcp and, as legacy SSE, /sse and /events.
"""

import os
import socket
import sys
from typing import Literal

import anyio
import uvicorn
from pydantic import BaseModel

try:
    from mcp.server.mcpserver import Context, Image, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
except ImportError:
    from mcp.server.fastmcp import Context, Image
    from mcp.server.fastmcp import FastMCP as MCPServer
    from mcp.server.fastmcp.exceptions import ToolError

server = MCPServer("official", log_level="CRITICAL")


class Weather(BaseModel):
    city: str
    celsius: float


@server.tool()
def page(n: int | None = None, order: Literal["up", "down"] | None = None, size: int = 20) -> str:
    """Turn a page."""
    return f"{n!r} {order} {size}"


@server.tool()
def weather(city: str) -> Weather:
    return Weather(city=city, celsius=21.5)


@server.tool()
def cities() -> list[str]:
    return ["北京", "吉林"]


@server.tool()
def chart():
    return ["Sales", Image(data=b"\x89PNG", format="png")]


@server.tool()
def refuse() -> str:
    raise ToolError("没有这个订单")


@server.tool()
async def count(ctx: Context) -> str:
    for step in (1, 2):
        await ctx.report_progress(step, 2, "counting")
    return "counted"


@server.tool()
async def hang(ctx: Context) -> str:
    await ctx.report_progress(os.getpid())
    await anyio.sleep_forever()


@server.tool()
def big() -> str:
    return "x" * 3_000_000


@server.tool()
async def grow(name: str, ctx: Context) -> str:
    server.add_tool(lambda: "new", name=name)
    await ctx.session.send_tool_list_changed()
    if hasattr(ctx, "notify_tools_changed"):
        await ctx.notify_tools_changed()
    return "grown"


@server.resource("notes://today", description="Today's note")
def today() -> str:
    return "买牛奶"


@server.resource("photos://{name}", mime_type="image/png")
def photo(name: str) -> bytes:
    return name.encode()


def serve_http(port):
    streamable, legacy = server.streamable_http_app(), server.sse_app()

    async def app(scope, receive, send):
        if scope.get("path") == "/events":
            scope["path"] = "/sse"
        await (streamable if scope.get("path", "/mcp") == "/mcp" else legacy)(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", port))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])


serve_http(int(sys.argv[1])) if sys.argv[1:] else server.run()
