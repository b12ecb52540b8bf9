"""Streamable HTTP and stdio."""

import asyncio
import signal
import sys
from contextlib import redirect_stdout

from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import ASGIApp, Receive, Scope, Send

from callwright.server.access import MAX_BODY_BYTES
from callwright.server.mcp.catalog import Catalog
from callwright.server.mcp.handlers import make_server


def http(catalog: Catalog) -> ASGIApp:
    server = make_server(catalog)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # No sessions, so any replica can answer, and a mounted app needs no start-up.
        manager = StreamableHTTPSessionManager(
            server, stateless=True, max_request_body_size=MAX_BODY_BYTES
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    return app


async def stdio(catalog: Catalog) -> None:
    """Serves until the input ends. Then, or on a signal, calls in progress finish first."""
    server, loop = make_server(catalog), asyncio.get_running_loop()
    signalled: asyncio.Queue[int] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda got, _: loop.call_soon_threadsafe(signalled.put_nowait, got))

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            with redirect_stdout(sys.stderr):
                await server.run(reading, writing, server.create_initialization_options())

    serving, stopping = asyncio.create_task(serve()), asyncio.create_task(signalled.get())
    await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C does not wait.
    with redirect_stdout(sys.stderr):
        await asyncio.gather(catalog.host.close(), catalog.direct.close())
    if not serving.done():  # The SDK reads in a thread that nothing else can interrupt.
        signal.signal(stopping.result(), signal.SIG_DFL)
        signal.raise_signal(stopping.result())
    serving.result()
