"""Real servers on loopback: an app in a thread, or `callwright serve` as a process."""

import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from callwright.journal import open_journal
from support.waiting import wait_for

CALLWRIGHT = str(Path(sys.executable).with_name("callwright"))


@contextmanager
def running(app):
    """Serves an ASGI app from a thread, and gives its URL, without a final slash."""
    config = uvicorn.Config(app, log_config=None, lifespan="on", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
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
