"""Serves each agent over AG-UI at /ag-ui/{agent}, for front ends such as CopilotKit."""

import asyncio
from weakref import WeakValueDictionary

from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from callwright.hosting.hosting import Hosting
from callwright.server import access
from callwright.server.ag_ui.reading import Input
from callwright.server.ag_ui.stream import Stream
from callwright.server.ag_ui.threads import Thread

_HEARTBEAT_SECONDS = 15


def routes(host: Hosting) -> list[Route]:
    # One request at a time acts on a thread, so that a second finds the first one's effect.
    locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def run(request: Request) -> Response:
        sent = Input(await access.read_json(request))
        thread = Thread(host, request.path_params["agent"], request.state.owner, sent.thread_id)
        if sent.stops:  # It must not queue behind a message that waits for the same run.
            place = await thread.act(sent)
        else:
            async with locks.setdefault((thread.owner, thread.name), asyncio.Lock()):
                place = await thread.act(sent)
        data = Stream(thread, sent, place).data()
        return EventSourceResponse(data, ping=_HEARTBEAT_SECONDS, sep="\n")

    return [Route("/ag-ui/{agent:path}", run, methods=["POST"])]
