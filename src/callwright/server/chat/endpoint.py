"""The routes. A request starts a run or rejoins one, and the reply follows it."""

import asyncio
import hashlib
import json
import time
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import aclosing
from dataclasses import asdict
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from callwright import events as ev
from callwright.agent.terms import Terms
from callwright.callers import Caller
from callwright.errors import CallwrightError, ConfigError
from callwright.hosting.hosting import Hosting
from callwright.messages import Usage, to_bytes
from callwright.record.decisions import signed
from callwright.redaction import redact_error
from callwright.result import Pending
from callwright.server import access
from callwright.server.chat import pauses
from callwright.server.chat.clients import Client, Intent
from callwright.server.chat.housekeeping import is_housekeeping
from callwright.server.chat.narration import Narration, can_stream
from callwright.server.chat.options import Allowance, Options, read_options
from callwright.server.chat.prompt import Json, Prompt, messages_of
from callwright.server.chat.retries import Retries

_KEEP_ALIVE_SECONDS = 15
_CALLERS_FAULT = ("ContextTooLong", "ModerationError")
_MODELS_FAULT = ("Model", "Auth", "Billing", "Request", "Reply", "Service")
_STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-cache"),
    (b"x-accel-buffering", b"no"),
]


def routes(host: Hosting) -> list[Route]:
    created = int(time.time())
    retries = Retries(host)

    def card(name: str) -> Json:
        host.setup(name)
        return {"id": name, "object": "model", "created": created, "owned_by": "callwright"}

    async def models(request: Request) -> Response:
        return access.json_response(
            {"object": "list", "data": [card(name) for name in host.agents]}
        )

    async def model(request: Request) -> Response:
        return access.json_response(card(request.path_params["name"]))

    async def complete(request: Request) -> Response:
        body, owner = await access.read_json(request), request.state.owner
        # Many clients have a model's name built in, and with one agent there is no doubt.
        agent = next(iter(host.agents)) if len(host.agents) == 1 else str(body.get("model"))[:200]
        setup, messages = host.setup(agent), messages_of(body)
        housekeeping = is_housekeeping(body, messages, request.headers)
        options = read_options(body, setup, housekeeping=housekeeping)
        key = request.headers.get("idempotency-key", "")
        names = [owner, agent, key, *["housekeeping"] * housekeeping]
        caller = Client(request, _digest(names, _content(body)))
        try:
            intent, after = await find_run(caller, messages, owner, agent, key, options.terms)
            reply = _Reply(host, agent, intent.run_id, after, options)
        except BaseException:
            caller.release()
            raise
        if not body.get("stream"):
            return await _unless_gone(reply.whole(), caller) or Response(status_code=499)
        # Before its stream has begun, a client that hangs up has timed out, and will be back.
        if caller.gone.done() and caller.may_retry:
            return Response(status_code=499)
        extras = body.get("stream_options")
        counted = isinstance(extras, dict) and bool(extras.get("include_usage"))
        return _Stream(reply, caller, counted, is_wanted=lambda: bool(key) or intent.awaited)

    async def find_run(
        caller: Client, messages: list[Any], owner: str, agent: str, key: str, terms: Terms
    ) -> tuple[Intent, int]:
        """Also the seq after which the reply follows the run."""
        is_turn = not terms.model_only  # A copy of the chat says nothing about a waiting call.

        async def start(run_id: str | None, meta: Json) -> str:
            await (prompt := Prompt()).read(messages)
            told = prompt.messages
            if is_turn:
                told = await pauses.withdraw(host, told, owner, agent)
            return await host.start(
                agent, told, owner, files=prompt.files, run_id=run_id, meta=meta | terms.as_meta()
            )

        if is_turn and (said := await pauses.read_response(host, messages, owner, agent, terms)):
            intent = retries.known(caller, said.run_id)
            if said.withdraws:
                await host.cancel(said.run_id)
            elif said.decisions:
                await host.decide(said.run_id, signed(said.decisions, Caller(owner)))
            return intent, said.after
        if key:
            return await retries.keyed(caller, start, _digest([owner, agent], key.encode())), 0
        return await retries.plain(caller, start), 0

    return [
        Route("/v1/models", models),
        Route("/v1/models/{name:path}", model),
        Route("/v1/chat/completions", complete, methods=["POST"]),
    ]


class _Reply:
    def __init__(
        self, host: Hosting, agent: str, run_id: str, after: int, options: Options
    ) -> None:
        self.host, self.run_id = host, run_id
        self._after = after
        self._head = {"id": f"chatcmpl-{run_id}", "created": int(time.time()), "model": agent}
        self._options, self._allowance = options, Allowance(options.max_tokens)
        # A stop word in what the model says between its calls must not cost the answer.
        team = options.terms.applied_to(host.setup(agent)).team
        self._live = all(map(can_stream, team.values())) and not options.stops
        self._usage = Usage()
        self._last: ev.Event | None = None
        self._pending: list[Pending] = []

    async def whole(self) -> Response:
        try:
            async for _ in self._events():
                pass
            if not isinstance(end := self._last, ev.RunEnded):
                response = access.refusal(*self._failure())
            else:
                text, finish = self._settle(end, await self._text(end))
                message = {"role": "assistant", "content": text}
                choice = {"index": 0, "message": message, "finish_reason": finish}
                body = {"object": "chat.completion", "choices": [choice], "usage": self._counts()}
                return access.json_response(self._head | body | self._about(end))
        except CallwrightError as error:
            response = access.refusal(500, f"{error} (run {self.run_id})", type(error).__name__)
        # The run may have acted, and a new request would act again.
        response.headers["x-should-retry"] = "false"
        return response

    async def chunks(self, counted: bool) -> AsyncGenerator[Json, None]:
        narration = Narration()
        yield self._chunk({"role": "assistant", "content": ""})
        async with aclosing(self._events()) as events:
            async for event in events:
                if self._live and not event.scope:
                    if thought := narration.thought(event):
                        yield self._chunk({"reasoning_content": thought})
                    if text := self._allowance.let_through(narration.add(event)):
                        yield self._chunk({"content": text})
        if not isinstance(end := self._last, ev.RunEnded):
            yield access.error_body(*self._failure())
            return
        rest = await self._text(end)
        text, finish = self._settle(end, narration.conclude(rest) if self._live else rest)
        if text:
            yield self._chunk({"content": text})
        yield self._chunk({}, finish) | self._about(end)
        if counted:
            yield self._chunk({}) | {"choices": [], "usage": self._counts()}

    @property
    def ended(self) -> bool:
        return isinstance(self._last, ev.RunEnded | ev.RunFailed)

    async def _events(self) -> AsyncGenerator[ev.Event, None]:
        async with aclosing(self.host.follow(self.run_id, self._after)) as events:
            async for event in events:
                self._last = event
                if isinstance(event, ev.ModelReplied):
                    self._usage += event.usage
                    if not (event.scope or event.aside):
                        self._allowance.learn(event)
                yield event

    async def _text(self, end: ev.RunEnded) -> str:
        if end.status == "paused":
            state = await self.host.state(self.run_id, end.seq)
            self._pending = state.pending
            return pauses.notice(state)
        shape = self._options.shape
        text = shape.fit(end.text) if shape and end.is_json else end.text
        text = text or (f"The run stopped early ({end.reason})." if end.reason else "")
        return self._options.before_stop(text)

    def _settle(self, end: ev.RunEnded, text: str) -> tuple[str, str]:
        """The reply's last text, and its `finish_reason`."""
        if end.status == "paused":  # A notice can be answered only if it is whole.
            return self._allowance.settle("")[0] + text, "stop"
        text, cut = self._allowance.settle(text)
        return text, "length" if cut or end.status == "stopped" else "stop"

    def _failure(self) -> tuple[int, str, str]:
        if not isinstance(failed := self._last, ev.RunFailed):
            message = f"The server is shutting down. Run {self.run_id} goes on when it is back."
            return 503, message, "ShuttingDown"
        status = 502 if failed.error.startswith(_MODELS_FAULT) else 500
        message = f"{redact_error(failed.message)} (run {self.run_id})"
        return 400 if failed.error in _CALLERS_FAULT else status, message, failed.error

    def _chunk(self, delta: Json, finish: str | None = None) -> Json:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return self._head | {"object": "chat.completion.chunk", "choices": [choice]}

    def _about(self, end: ev.RunEnded) -> Json:
        about = {"run_id": self.run_id, "status": end.status, "reason": end.reason}
        return {"callwright": about | {"pending": [asdict(call) for call in self._pending]}}

    def _counts(self) -> Json:
        return {
            "prompt_tokens": self._usage.input_tokens,
            "completion_tokens": self._usage.output_tokens,
            "total_tokens": self._usage.total_tokens,
            "prompt_tokens_details": {"cached_tokens": self._usage.cached_tokens},
            "completion_tokens_details": {"reasoning_tokens": self._usage.reasoning_tokens},
        }


class _Stream(Response):
    """Notices at once when the caller leaves, and keeps proxies from closing a quiet stream."""

    def __init__(
        self, reply: _Reply, caller: Client, counted: bool, *, is_wanted: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._reply, self._caller, self._counted = reply, caller, counted
        self._is_wanted = is_wanted

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(data: bytes) -> None:
            await send({"type": "http.response.body", "body": data, "more_body": True})

        async def keep_alive() -> None:
            while True:
                await asyncio.sleep(_KEEP_ALIVE_SECONDS)
                await write(b": working\n\n")

        async def relay() -> Response:
            try:
                async with aclosing(self._reply.chunks(self._counted)) as chunks:
                    async for chunk in chunks:
                        await write(b"data: %b\n\n" % to_bytes(chunk))
            except CallwrightError as error:
                failure = access.error_body(500, str(error), type(error).__name__)
                await write(b"data: %b\n\n" % to_bytes(failure))
            return self

        delivered = None
        await send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
        pinging = asyncio.create_task(keep_alive())
        try:
            delivered = await _unless_gone(relay(), self._caller)
        finally:
            pinging.cancel()
            if not (delivered or self._reply.ended or self._is_wanted()):  # A Stop button.
                self._reply.host.abandon(self._reply.run_id)
        await send({"type": "http.response.body", "body": b"data: [DONE]\n\n"})


async def _unless_gone(work: Coroutine[Any, Any, Response], caller: Client) -> Response | None:
    working, leaving = asyncio.create_task(work), caller.gone
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        return None if leaving.done() else working.result()
    finally:
        working.cancel()
        caller.release()


def _content(body: Json) -> bytes:
    """What is asked, whatever the form of the reply."""
    try:
        return json.dumps(body | {"stream": None, "stream_options": None}, sort_keys=True).encode()
    except RecursionError:
        raise ConfigError("The body is nested too deeply. Send a flatter one.") from None


def _digest(names: list[str], content: bytes) -> str:
    return hashlib.sha256(to_bytes(names) + content).hexdigest()[:32]
