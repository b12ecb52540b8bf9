"""Real servers on loopback: an app in a thread, or `callwright serve` as a process."""

import asyncio
import os
import re
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from callwright.journal import open_journal
from support.waiting import wait_for

CALLWRIGHT = str(Path(sys.executable).with_name("callwright"))


class Server(uvicorn.Server):
    """Stops when told to. uvicorn's own polls for that, and then always rests for 0.1 s."""

    async def main_loop(self):
        ticking = asyncio.create_task(super().main_loop())
        await asyncio.wrap_future(self.told_to_stop)
        ticking.cancel()

    async def shutdown(self, sockets=None):
        for server in self.servers:
            server.close()
        state = self.server_state
        for connection in list(state.connections):
            connection.shutdown()
        await asyncio.sleep(0.002)
        if state.connections or state.tasks:
            await super().shutdown(sockets)
        else:
            await self.lifespan.shutdown()


@contextmanager
def running(app):
    """Serves an ASGI app from a thread, and gives its URL, without a final slash."""
    config = uvicorn.Config(app, log_config=None, lifespan="on", timeout_graceful_shutdown=2)
    server = Server(config)
    server.told_to_stop = Future()
    with socket.create_server(("127.0.0.1", 0), backlog=2048) as listener:
        # asyncio sets this only on a socket of its own. Without it a reply can wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_for(lambda: server.started or not thread.is_alive())
            assert server.started, "the app failed to start"
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            server.told_to_stop.set_result(None)
            thread.join()


def only_journal(folder):
    """The default journal of the one program that `serve_process` has started in `folder`."""
    (path,) = Path(folder).glob("home/journals/*.db")
    return open_journal(path)


@dataclass
class Served:
    url: str
    process: subprocess.Popen
    log: Path

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def serve_process(folder, *arguments, env=None, port=0):
    """`callwright serve ARGUMENTS` in `folder`, which also keeps its journal and its output."""
    log = Path(folder) / f"serve-{time.monotonic_ns()}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [CALLWRIGHT, "serve", *map(str, arguments), "--port", str(port)],
            cwd=folder,
            env={**os.environ, "CALLWRIGHT_HOME": str(Path(folder) / "home"), **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def address():
        text = log.read_text(errors="replace")
        assert process.poll() is None, text
        return re.search(r"Serving .* at (http://\S+:\d+)\s", text)

    try:
        yield Served(wait_for(address)[1], process, log)
    finally:
        process.terminate()
        try:
            process.wait(45)
        finally:
            process.kill()
