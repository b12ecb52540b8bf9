"""Runs the app in this process, until a signal."""

import asyncio
import signal
import socket
import sys
from collections.abc import Callable, Iterable

import uvicorn

from callwright.errors import ConfigError
from callwright.net.addresses import is_loopback
from callwright.server.app import App

# Each stream holds two sockets, and many systems allow a process 1,024 files unless it asks.
_OPEN_FILES = 10_240
_SHORTEST_PUBLIC_TOKEN = 16


def check_exposure(host: str, tokens: Iterable[str], remedy: str) -> None:
    if not is_loopback(host) and min(map(len, tokens), default=0) < _SHORTEST_PUBLIC_TOKEN:
        raise ConfigError(
            f"Other machines can reach {host!r}, so it needs a token of {_SHORTEST_PUBLIC_TOKEN} "
            f"characters or more. Make one with `openssl rand -hex 16`; {remedy}."
        )


def serve(app: App, host: str, port: int, announce: Callable[[str], object]) -> None:
    """`announce` gets the server's URL, once it answers."""
    with _listen(host, port) as listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        _run(app, listener, lambda: announce(url))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise ConfigError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _run(app: App, listener: socket.socket, ready: Callable[[], object]) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            wanted = min(_OPEN_FILES, hard) if hard > 0 else _OPEN_FILES
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await app.open()
            await super().startup(sockets)
            ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # Runs first: uvicorn waits for streams, and streams wait for their runs.
            for server in self.servers:
                server.close()
            closing = asyncio.create_task(app.close())
            await asyncio.wait([closing], timeout=1)
            if not closing.done():
                print("Waiting for calls in progress. Ctrl-C stops at once.", file=sys.stderr)
            while not (closing.done() or self.force_exit):
                await asyncio.wait([closing], timeout=0.1)
            await app.close(patience=0)
            await super().shutdown(sockets)

    # uvicorn raises the signal again when it is done, which would skip the clean-up at exit.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: server.handle_exit(signal.SIGTERM, None))
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        # Longer than clients keep a connection, so that none is closed under a new request.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    server = Server(config)
    server.run([listener])
