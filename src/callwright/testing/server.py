"""A loopback HTTP server that plays a script and is as strict as the hosted services.

It shares no code with Callwright's own client, so it can judge that client independently.
"""

import asyncio
import socket
import struct
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Self

from aiohttp import web

from .anthropic import Anthropic
from .chat import Chat
from .endpoints import USUAL, Endpoint
from .protocol import Protocol, encode, frame, parse_json
from .providers import find_provider
from .received import Json, Received, message_tokens
from .refusal import Refused, require
from .responses import Responses
from .script import Failure, Item, Raw, Reply, Script

_MAX_REQUEST_BYTES = 256 * 2**20
_NOT_FOUND = "Resource not found"
_MALFORMED = (KeyError, TypeError, AttributeError, ValueError, RecursionError)


class ScriptedServer:
    """Serves Chat Completions, Anthropic Messages and OpenAI Responses inside a `with` block.

    `requests` holds what arrived, unless `record` is false; `refusals` says why any was refused.
    """

    def __init__(
        self,
        script: Script | Iterable[Item] | Callable[[Received], Item],
        *,
        provider: str | None = None,
        api_key: str | None = None,
        context_window: int | None = None,
        native_tools: bool = True,
        chunk_size: int = 8,
        record: bool = True,
    ) -> None:
        if chunk_size < 1:
            raise ValueError("chunk_size is the number of characters in a delta; use 1 or more.")
        self.url = ""
        self.requests: list[Received] = []
        self.refusals: list[str] = []
        self._script = script if isinstance(script, Script) else Script(script)
        self._provider = find_provider(provider)
        self._api_key = api_key
        self._context_window = context_window
        self._native_tools = native_tools
        self._record = record
        self._protocols: dict[str, Protocol] = {
            "chat": Chat(self._provider, chunk_size),
            "anthropic": Anthropic(self._provider, chunk_size),
            "responses": Responses(self._provider, chunk_size),
        }

    def __enter__(self) -> Self:
        # Listening before the thread starts lets a client connect at once.
        listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
        base = self._provider.endpoints[0].path.removesuffix("/chat/completions")
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}{base}"
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _run(self, listener: socket.socket) -> None:
        with listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(client_max_size=_MAX_REQUEST_BYTES)
        for endpoint in self._provider.endpoints:
            app.router.add_post(endpoint.path, partial(self._handle, endpoint))
        if self._provider.endpoints != USUAL:
            app.router.add_post("/{path:.*}", self._not_found)
        if self._provider.name == "llamacpp":
            app.router.add_get("/props", self._props)
            app.on_response_prepare.append(_announce_llamacpp)
        runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await runner.setup()
        await web.SockSite(runner, listener, backlog=4096).start()
        await self._stop.wait()
        await runner.cleanup()

    async def _props(self, http: web.Request) -> web.Response:
        caps = dict.fromkeys(("supports_tools", "supports_tool_calls"), self._native_tools)
        settings = {"n_ctx": self._context_window or 32768}
        props = {"chat_template_caps": caps, "default_generation_settings": settings}
        allowed = self._authorised(http, USUAL[0])
        return web.json_response(props) if allowed else web.Response(status=401)

    async def _not_found(self, http: web.Request) -> web.StreamResponse:
        return await self._refuse(http, Refused(_NOT_FOUND, status=404), self._protocols["chat"])

    async def _handle(self, endpoint: Endpoint, http: web.Request) -> web.StreamResponse:
        protocol = self._protocols[endpoint.protocol]
        try:
            request = await self._admit(http, endpoint, protocol)
            answer = self._ask_script(request)
        except Refused as refusal:
            return await self._refuse(http, refusal, protocol)
        if isinstance(answer, Failure):
            return await _send(http, protocol.http_error(answer))
        if isinstance(answer, Raw):
            return await _send(http, answer)
        await asyncio.sleep(answer.delay)
        reply = self._restrict(answer, request)
        protocol.remember(reply)
        render = _streamed if request.body.get("stream") else _unstreamed
        return await _send(http, render(reply, request, protocol))

    async def _refuse(
        self, http: web.Request, refusal: Refused, protocol: Protocol
    ) -> web.StreamResponse:
        self.refusals.append(str(refusal))
        return await _send(http, protocol.http_error(refusal.failure))

    def _authorised(self, http: web.Request, endpoint: Endpoint) -> bool:
        return self._api_key is None or endpoint.admits(http.headers, self._api_key)

    async def _admit(self, http: web.Request, endpoint: Endpoint, protocol: Protocol) -> Received:
        try:
            body = parse_json((await http.read()).decode())
            require(isinstance(body, dict), "We could not parse the JSON body of your request.")
            # A model that the path names is the one that answers.
            request = Received(body | http.match_info, http.headers, http.path)
            if self._record:
                self.requests.append(request)
            require(not endpoint.query or endpoint.query in http.query, _NOT_FOUND, status=404)
            if not self._authorised(http, endpoint):
                raise Refused("Incorrect API key provided.", "invalid_api_key", 401)
            require(request.body.get("model"), "You must provide a model parameter.")
            for rule in self._provider.rules:
                rule(request)
            protocol.check(request)
            self._check_capacity(request, protocol)
        except _MALFORMED as error:
            raise Refused(f"Missing or malformed field in the request: {error!r}") from error
        return request

    def _check_capacity(self, request: Received, protocol: Protocol) -> None:
        if request.tools and not self._native_tools:
            if self._provider.no_tools:
                raise Refused(self._provider.no_tools.format(model=request.body["model"]))
            request.tools = []
        named = isinstance(protocol, Chat) and isinstance(request.body.get("tool_choice"), dict)
        if named and self._provider.ignores_named_choice:
            request.tool_choice = "auto"
        if self._context_window and (excess := request.tokens - self._context_window) > 0:
            if refusal := protocol.overflow(request.tokens, self._context_window):
                raise refusal
            _drop_oldest(request.messages, excess)

    def _ask_script(self, request: Received) -> Reply | Failure | Raw:
        try:
            answer = self._script.next(request, self._provider.new_id)
        except Exception as error:  # A 500 would be retried, which hides the test's own bug.
            raise Refused(f"The script raised {error!r}", "script_error") from error
        if isinstance(answer, Failure) and answer.code == "script_exhausted":
            raise Refused(answer.message, answer.code)
        return answer

    def _restrict(self, reply: Reply, request: Received) -> Reply:
        """Drop the calls that this provider would not have made."""
        if reply.calls and not self._native_tools:
            return replace(reply, calls=(), finish="stop")
        if not request.body.get("parallel_tool_calls", self._provider.parallel_by_default):
            return replace(reply, calls=reply.calls[:1])
        return reply


async def _announce_llamacpp(http: web.Request, response: web.StreamResponse) -> None:
    response.headers["Server"] = "llama.cpp"


def _drop_oldest(messages: list[Json], excess: int) -> None:
    oldest = int(messages[0]["role"] == "system")
    while excess > 0 and oldest < len(messages) - 1:
        excess -= message_tokens(messages.pop(oldest))


def _unstreamed(reply: Reply, request: Received, protocol: Protocol) -> Raw:
    if reply.error:
        return protocol.http_error(reply.error)
    body = encode(protocol.whole(reply, request))
    if reply.cut is None and not reply.reset:
        return Raw(body=body)
    headers = {"Content-Type": "application/json"}
    return Raw([body[: len(body) // 2]], headers=headers, reset=reply.reset)


def _streamed(reply: Reply, request: Received, protocol: Protocol) -> Raw:
    events: list[Json | str | bytes] = list(protocol.events(reply, request))
    if reply.cut is not None or reply.reset or reply.error:
        events = events[: len(events) // 2 if reply.cut is None else reply.cut]
    if reply.error:
        events.append(protocol.error_event(reply.error, len(events)))
    return Raw([b": keep-alive\n\n", *events], reset=reply.reset)


async def _send(http: web.Request, raw: Raw) -> web.StreamResponse:
    if raw.body is not None:
        response = web.Response(body=encode(raw.body), status=raw.status)
        response.content_type = "text/html" if isinstance(raw.body, str) else "application/json"
        response.headers.update(raw.headers)
        return response
    stream = web.StreamResponse(status=raw.status)
    stream.content_type = "text/event-stream"
    stream.headers.update(raw.headers)
    try:
        await stream.prepare(http)
        for event in raw.events:
            await stream.write(frame(event))
            await asyncio.sleep(raw.pause)  # Even at 0, an endless stream must let others run.
    except ConnectionError:
        return stream
    if raw.reset and http.transport:
        # A linger time of zero makes the close a TCP reset.
        linger = struct.pack("ii", 1, 0)
        connection = http.transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        http.transport.abort()
    return stream
