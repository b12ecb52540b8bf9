"""The bulky parts of a run, which the page fetches when a person asks for them."""

import base64
import os
from collections.abc import Iterator
from typing import IO
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from callwright import background
from callwright import events as ev
from callwright.agent import attachments
from callwright.errors import RunError, RunNotFound
from callwright.hosting import files
from callwright.hosting.hosting import Hosting
from callwright.journal import RunInfo
from callwright.messages import Media
from callwright.record import export, history
from callwright.record.holding import holds_refused_answer, withheld
from callwright.server.page.appearance import Appearance
from callwright.server.page.event_data import media_of
from callwright.server.page.requests import HEADERS, Json, pick, query_of, run_of

_BINARY = "application/octet-stream"
_HEADERS = HEADERS | {"Content-Disposition": "attachment", "Content-Security-Policy": "sandbox"}


class Downloads:
    def __init__(self, host: Hosting, appearance: Appearance) -> None:
        self._host, self._journal, self._appearance = host, host.journal, appearance

    async def asset(self, request: Request) -> Response:
        """An avatar, or a suggestion's file."""
        file = pick(self._appearance.files, query_of(request).index)
        loaded = await attachments.load(file, "file", links=False)
        if isinstance(loaded, Media):
            loaded = loaded.name, base64.b64decode(loaded.data)
        response = _download(loaded[1])
        response.headers["X-File-Name"] = quote(loaded[0], errors="replace")
        return response

    async def request(self, request: Request) -> Json:
        info, seq = await run_of(self._host, request), query_of(request).seq
        await self._journal.call(self._check_nothing_refused, info)
        return await self._journal.call(history.request_at, self._journal, info.id, seq)

    async def export(self, request: Request) -> Response:
        info = await run_of(self._host, request)
        await self._journal.call(self._check_nothing_refused, info)
        lines = await self._journal.call(lambda: [*export.export_lines(self._journal, info.id), ""])
        return _download("\n".join(lines).encode())

    async def result(self, request: Request) -> Response:
        return _download((await self._finished(request)).text.encode(errors="replace"))

    async def media(self, request: Request) -> Response:
        media = pick(media_of(await self._event(request)), query_of(request).index)
        return _download(base64.b64decode(media.data))

    async def file(self, request: Request) -> Response:
        """Only a path that a call recorded. None ever comes from the caller."""
        call = await self._finished(request)
        name = pick(call.files, query_of(request).index)
        copy = await background.in_thread(
            files.copy_of, self._journal, query_of(request).run, call, name
        )
        headers = _HEADERS | {"Content-Length": str(copy.seek(0, os.SEEK_END))}
        return StreamingResponse(_pieces(copy), media_type=_BINARY, headers=headers)

    def _check_nothing_refused(self, info: RunInfo) -> None:
        runs = history.earlier_runs(self._journal, info.conversation, info.owner, info.number)
        if any(map(holds_refused_answer, [*runs, self._journal.read(info.id)])):
            raise RunError(
                "This holds an answer that a check has not passed, so the page does not show it. "
                "Whoever runs the server can use `callwright show` or `callwright export`."
            ).coded("held_answer")

    async def _event(self, request: Request) -> ev.Event:
        info, after = await run_of(self._host, request), max(0, query_of(request).seq - 1)
        return withheld(pick(await self._journal.call(self._journal.read, info.id, after, 1), 0))

    async def _finished(self, request: Request) -> ev.CallFinished:
        if not isinstance(event := await self._event(request), ev.CallFinished):
            raise RunNotFound(f"Event {event.seq} is not the result of a call.")
        return event


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(2**20):
            yield piece


def _download(data: bytes) -> Response:
    return Response(data, media_type=_BINARY, headers=_HEADERS)
