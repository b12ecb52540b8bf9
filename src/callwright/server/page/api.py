"""What the page calls. It ships with the page and is no public interface.

Ids go in the query, since they may hold any printable character.
"""

import base64
import os
from collections.abc import Iterator, Sequence
from typing import IO, Any, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from callwright import background
from callwright import events as ev
from callwright.errors import ConfigError, RunError, RunNotFound
from callwright.journal import RunInfo
from callwright.journal.base import busy
from callwright.messages import Media, to_bytes
from callwright.run import attachments, decisions, export, history
from callwright.run.holding import holds_refused_answer, withheld
from callwright.server import access, made
from callwright.server.hub import Hub
from callwright.server.page import edits, wire
from callwright.server.page.look import Look
from callwright.tools.edits import BadEdit

Shape = TypeVar("Shape", bound=BaseModel)
Item = TypeVar("Item")

PAGE = 50
# Runs that one request looks through for conversations, and how many it reads at a time.
_SCAN, _CHUNK = 20_000, 500
_BINARY = "application/octet-stream"
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_DOWNLOAD = _HEADERS | {"Content-Disposition": "attachment", "Content-Security-Policy": "sandbox"}


class _Query(BaseModel):
    run: str = ""
    seq: int = Field(0, ge=0, lt=2**62)
    index: int = Field(0, ge=0)
    before: int | None = Field(None, ge=0, lt=2**62)
    search: str = Field("", max_length=500)
    status: str | None = Field(None, pattern="^[a-z]+$")
    conversation: str | None = Field(None, pattern=r"^[^\x00]+$")


class _Upload(BaseModel):
    name: str
    data: str


class _Start(BaseModel):
    agent: str
    prompt: str
    conversation: str
    run_id: str
    files: list[_Upload] = []


class _Answers(BaseModel):
    approve: dict[str, None] = {}
    edit: dict[str, edits.Changes] = {}
    deny: dict[str, str] = {}
    results: dict[str, str] = {}


class Api:
    def __init__(self, hub: Hub, look: Look) -> None:
        self._hub, self._journal, self._look = hub, hub.journal, look

    def routes(self) -> list[BaseRoute]:
        methods = {
            "GET": (
                *(self.agents, self.runs, self.conversations, self.events, self.pending),
                *(
                    self.request,
                    self.result,
                    self.media,
                    self.file,
                    self.export,
                    self.look,
                    self.asset,
                    self.form,
                ),
            ),
            "POST": (self.start, self.resume, self.stop, self.forget),
        }
        return [
            Route(f"/api/{handler.__name__}", handler, methods=[method])
            for method, handlers in methods.items()
            for handler in handlers
        ]

    async def agents(self, request: Request) -> Response:
        return _json(
            [{"name": a.name, "description": a.description} for a in self._hub.agents.values()]
        )

    async def look(self, request: Request) -> Response:
        return _json(self._look.for_page())

    async def asset(self, request: Request) -> Response:
        """An avatar, or a suggestion's file."""
        file = _pick(self._look.files, _query(request).index)
        loaded = await attachments.load(file, "file", links=False)
        if isinstance(loaded, Media):
            loaded = loaded.name, base64.b64decode(loaded.data)
        response = _download(loaded[1])
        response.headers["X-File-Name"] = quote(loaded[0], errors="replace")
        return response

    async def runs(self, request: Request) -> Response:
        query = _query(request)
        filters = query.model_dump(include={"status", "conversation"}, exclude_none=True)
        found = await self._journal.call(
            self._journal.runs,
            limit=PAGE + 1,
            before=query.before,
            search=query.search,
            owner=request.state.owner,
            **filters,
        )
        before = found[PAGE - 1].number if len(found) > PAGE else None
        return _json({"runs": list(map(wire.summary, found[:PAGE])), "before": before})

    async def conversations(self, request: Request) -> Response:
        owner, before = request.state.owner, _query(request).before
        return _json(await self._journal.call(self._find_conversations, owner, before))

    def _find_conversations(self, owner: str, before: int | None) -> wire.Json:
        """The most recently used first. One that spans two pages is on both."""
        found: dict[str, wire.Json] = {}
        for _ in range(_SCAN // _CHUNK):
            chunk = self._journal.runs(limit=_CHUNK, before=before, owner=owner)
            for info in chunk:
                if info.conversation and info.conversation not in found:
                    if len(found) == PAGE:
                        return {"conversations": list(found.values()), "before": before}
                    first = (self._runs_of(info.conversation, owner) or [info])[-1]
                    found[info.conversation] = {"id": info.conversation, "title": first.title}
                before = info.number
            if len(chunk) < _CHUNK:
                before = None
                break
        return {"conversations": list(found.values()), "before": before}

    def _runs_of(self, conversation: str, owner: str) -> list[RunInfo]:
        return list(self._journal.every(conversation=conversation, owner=owner))

    async def forget(self, request: Request) -> Response:
        conversation = _query(request).conversation
        if not conversation:
            raise ConfigError("Name the conversation to delete.")

        def delete() -> None:
            runs = self._runs_of(conversation, request.state.owner)
            if working := next(filter(self._journal.is_live, runs), None):
                raise busy(working.id)
            for info in runs:
                self._journal.delete(info.id)

        await self._journal.call(delete)
        return _json({})

    async def start(self, request: Request) -> Response:
        body = _read(_Start, await access.read_json(request))
        files = [await access.safe_file(access.decode(f.data), f.name) for f in body.files]
        run_id = await self._hub.start(
            body.agent,
            body.prompt,
            request.state.owner,
            files=files,
            conversation=body.conversation,
            run_id=body.run_id,
        )
        return _json(wire.summary(await self._hub.info(run_id, request.state.owner)))

    async def resume(self, request: Request) -> Response:
        info, body = await self._info(request), _read(_Answers, await access.read_json(request))
        # Gathered with the rest, so that a call which is also denied is refused.
        given = decisions.gather([*body.approve, *body.edit], body.deny, body.results)
        try:
            for at, decision in enumerate(given):
                if changes := body.edit.get(decision.id):
                    given[at] = await edits.approval(self._hub, info, decision.id, changes)
            await self._hub.resume(info, given)
        except BadEdit as error:
            return _json(edits.refusal(error))
        return _json({})

    async def form(self, request: Request) -> Response:
        pending_id = request.query_params.get("id", "")
        return _json(await edits.form(self._hub, await self._info(request), pending_id))

    async def stop(self, request: Request) -> Response:
        await self._hub.cancel(await self._info(request))
        return _json({})

    async def events(self, request: Request) -> Response:
        info, after = await self._info(request), _query(request).seq
        if after > info.seq:  # The run was deleted, and its id used again.
            raise RunNotFound(f"The run has no event {after}. Reload the page.")
        stream = wire.event_stream(self._hub, info.id, after)
        headers = _HEADERS | {"X-Accel-Buffering": "no"}
        return StreamingResponse(stream, media_type="text/event-stream", headers=headers)

    async def pending(self, request: Request) -> Response:
        info = await self._info(request)
        state = await self._journal.call(history.alone, self._journal, info)
        cards = (wire.event_data(state.requests[c.id]) | {"note": c.note} for c in state.pending)
        return _json(list(cards))

    async def request(self, request: Request) -> Response:
        info, seq = await self._info(request), _query(request).seq
        await self._journal.call(self._check_nothing_refused, info)
        return _json(await self._journal.call(history.request_at, self._journal, info.id, seq))

    async def export(self, request: Request) -> Response:
        info = await self._info(request)
        await self._journal.call(self._check_nothing_refused, info)
        lines = await self._journal.call(lambda: [*export.export_lines(self._journal, info.id), ""])
        return _download("\n".join(lines).encode())

    async def result(self, request: Request) -> Response:
        return _download((await self._finished(request)).text.encode(errors="replace"))

    async def media(self, request: Request) -> Response:
        media = _pick(wire.media_of(await self._event(request)), _query(request).index)
        return _download(base64.b64decode(media.data))

    async def file(self, request: Request) -> Response:
        """Only a path that a call recorded. None ever comes from the caller."""
        call = await self._finished(request)
        name = _pick(call.files, _query(request).index)
        copy = await background.in_thread(
            made.copy_of, self._journal, _query(request).run, call, name
        )
        headers = _DOWNLOAD | {"Content-Length": str(copy.seek(0, os.SEEK_END))}
        return StreamingResponse(_pieces(copy), media_type=_BINARY, headers=headers)

    def _check_nothing_refused(self, info: RunInfo) -> None:
        runs = history.earlier_runs(self._journal, info.conversation, info.owner, info.number)
        if any(map(holds_refused_answer, [*runs, self._journal.read(info.id)])):
            raise RunError(
                "This holds an answer that a check has not passed, so the page does not show it. "
                "Whoever runs the server can use `callwright show` or `callwright export`."
            )

    async def _info(self, request: Request) -> RunInfo:
        return await self._hub.info(_query(request).run, request.state.owner)

    async def _event(self, request: Request) -> ev.Event:
        info, after = await self._info(request), max(0, _query(request).seq - 1)
        return withheld(_pick(await self._journal.call(self._journal.read, info.id, after, 1), 0))

    async def _finished(self, request: Request) -> ev.CallFinished:
        if not isinstance(event := await self._event(request), ev.CallFinished):
            raise RunNotFound(f"Event {event.seq} is not the result of a call.")
        return event


def _query(request: Request) -> _Query:
    return _read(_Query, dict(request.query_params))


def _read(shape: type[Shape], data: wire.Json) -> Shape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise ConfigError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from None


def _pick(items: Sequence[Item], index: int) -> Item:
    if index >= len(items):
        raise RunNotFound("The run has no such event or file.")
    return items[index]


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(2**20):
            yield piece


def _json(data: Any) -> Response:
    return Response(to_bytes(data), media_type="application/json", headers=_HEADERS)


def _download(data: bytes) -> Response:
    return Response(data, media_type=_BINARY, headers=_DOWNLOAD)
