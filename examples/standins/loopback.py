"""Servers on a free loopback port."""

import asyncio
import json
import socket
import threading
from contextlib import ExitStack
from dataclasses import dataclass

from aiohttp import web


class Loopback:
    """Runs `serve` on a free port, on an event loop of its own."""

    host = "127.0.0.1"

    def __enter__(self):
        with ExitStack() as self._cleanup:
            listener = self._cleanup.enter_context(socket.create_server((self.host, 0)))
            self.port = listener.getsockname()[1]
            runner = self._cleanup.enter_context(
                asyncio.Runner(loop_factory=asyncio.new_event_loop)
            )
            loop = runner.get_loop()
            thread = threading.Thread(target=loop.run_forever, daemon=True)
            thread.start()
            self._cleanup.callback(thread.join)
            self._cleanup.callback(loop.call_soon_threadsafe, loop.stop)
            stop = asyncio.run_coroutine_threadsafe(self.serve(listener), loop).result()
            self._cleanup.callback(lambda: asyncio.run_coroutine_threadsafe(stop(), loop).result())
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *exception):
        # In a thread, because a loop cannot be wound up from inside another running loop.
        closer = threading.Thread(target=self._cleanup.close)
        closer.start()
        closer.join()


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    json: object


class HttpServer(Loopback):
    """Serves `pages`: each path has HTML, an aiohttp response or an aiohttp handler.

    Items put in `queued`, of the same kinds or dicts for JSON, answer the next requests first.
    """

    def __init__(self, pages=None, *, host="127.0.0.1"):
        self.host = host
        self.pages = dict(pages or {})
        self.queued = []
        self.requests = []

    @property
    def url(self):
        return f"http://{self.host}:{self.port}"

    async def serve(self, listener):
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        return runner.cleanup

    async def _handle(self, http):
        body = json.loads(await http.read() or "null")
        request = Request(http.path, dict(http.query), dict(http.headers), body)
        self.requests.append(request)
        answer = self.queued.pop(0) if self.queued else self.answer(request)
        if isinstance(answer, dict):
            return web.json_response(answer)
        if isinstance(answer, str):
            return web.Response(text=answer, content_type="text/html")
        if callable(answer):
            return await answer(http)
        # A copy, because aiohttp sends each response object only once.
        return web.Response(status=answer.status, body=answer.body, headers=answer.headers)

    def answer(self, request):
        return self.pages.get(request.path, web.Response(status=404))
