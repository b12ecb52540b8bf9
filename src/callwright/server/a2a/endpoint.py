"""HTTP around the SDK's dispatcher, which leaves out 429, content types and 0.3's `final`."""

import json
import logging
import os
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import quote

from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.server.routes.jsonrpc_dispatcher import JsonRpcDispatcher
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH, VERSION_HEADER
from a2a.utils.errors import ContentTypeNotSupportedError
from google.protobuf.json_format import MessageToDict
from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from callwright.hosting.hosting import Hosting
from callwright.jsontext import BadJSON, read_number, read_verbatim
from callwright.remote.a2a_parts import portable
from callwright.server.a2a.card import describe
from callwright.server.a2a.handler import Handler
from callwright.server.a2a.shown import Shown
from callwright.server.a2a.webhooks import Webhooks

# The last is what curl and urllib say when they are told nothing.
_JSON_TYPES = ("", "application/json", "application/x-www-form-urlencoded")


def routes(host: Hosting, webhooks: Webhooks | None) -> list[Route]:
    # The SDK logs each caller's mistake with a traceback and the caller's text, unescaped.
    for name in ("a2a.server.routes.jsonrpc_dispatcher", "a2a.compat.v0_3.jsonrpc_adapter"):
        logging.getLogger(name).setLevel(logging.CRITICAL)

    shown = Shown()

    def named(request: Request) -> str:
        name: str = request.path_params.get("agent", next(iter(host.agents)))
        # A card's path may be joined to an address that ends in a slash.
        return host.setup(name if name in host.agents else name.removesuffix("/")).name

    async def card(request: Request) -> Response:
        name, root = named(request), quote(request.scope.get("root_path", ""))
        url = f"{request.url.scheme}://{request.url.netloc}{root}/a2a/{quote(name, safe='')}"
        described = describe(
            host.agents[name], url, needs_token=bool(request.state.owner), notifies=bool(webhooks)
        )
        version = request.headers.get(VERSION_HEADER) or request.query_params.get(VERSION_HEADER)
        # Clients of 0.3 name no version, and need fields that the schema of 1.0 forbids.
        write = MessageToDict if (version or "").partition(".")[0] == "1" else agent_card_to_dict
        return JSONResponse(write(described), headers={"Vary": VERSION_HEADER})

    async def call(request: Request) -> Response:
        handler = Handler(host, named(request), request.state.owner, webhooks, shown)
        dispatcher = JsonRpcDispatcher(handler, enable_v0_3_compat=True)
        lenient = _Lenient(request.scope, request.receive)
        response = await dispatcher.handle_requests(lenient)
        if isinstance(response, EventSourceResponse) and lenient.legacy:
            # A 0.3 stream does nothing until it is read, which is too late to set a status.
            events: Any = response.body_iterator
            first = await anext(events)
            if handler.overloaded:
                response = Response(first["data"], media_type="application/json")
            else:
                response.body_iterator = _with_final(first, events)
        elif isinstance(response, JSONResponse) and lenient.legacy:
            response = _without_input(response)
        if handler.overloaded:
            response.status_code = 429
            response.headers["Retry-After"] = "1"
        return response

    return [
        Route(AGENT_CARD_WELL_KNOWN_PATH, card),
        Route(f"/a2a/{{agent:path}}{AGENT_CARD_WELL_KNOWN_PATH}", card),
        Route("/a2a/{agent:path}", call, methods=["POST"]),
    ]


class _Lenient(Request):
    """Takes a message typed by hand, with no id, and keeps long numbers from being rounded."""

    legacy = False

    async def json(self) -> Any:
        kind = self.headers.get("content-type", "").partition(";")[0].strip().lower()
        if not (kind in _JSON_TYPES or kind.endswith("+json")):
            raise ContentTypeNotSupportedError("Send JSON, with Content-Type: application/json.")
        text = await self.body()
        body = json.loads(text, parse_float=read_number)
        with suppress(LookupError, TypeError, AttributeError):  # The SDK names what is malformed.
            self.legacy = "/" in body["method"]
            params = body["params"]
            message = params["message"]
            if not (message.get("messageId") or message.get("message_id")):
                message["messageId"] = params.get("messageId") or os.urandom(16).hex()
            for part in message["parts"]:
                if isinstance(data := part.get("data"), dict) and "approve" in data:
                    _check_verbatim(text.decode(errors="replace"))
                part.update({key: portable(part[key]) for key in ("text", "data") if key in part})
        return body


def _check_verbatim(text: str) -> None:
    """An edit's repeated key, or its infinity, is gone once protobuf has read it."""
    try:
        read_verbatim(text)
    except BadJSON as error:
        raise json.JSONDecodeError(f"The task is still waiting, since {error}", text, 0) from None


def _without_input(response: JSONResponse) -> JSONResponse:
    """0.3's validation quotes the request, and with it a webhook's credentials."""
    if b"input_value=" in (body := bytes(response.body)):
        reply = json.loads(body)
        if isinstance(details := reply.get("error", {}).get("data"), str):
            reply["error"]["data"] = re.sub(r", input_value=.*", "]", details)
            return JSONResponse(reply, response.status_code)
    return response


async def _with_final(
    first: dict[str, str], rest: AsyncGenerator[dict[str, str]]
) -> AsyncGenerator[dict[str, str]]:
    """0.3 clients read until `final`, which the SDK does not set when a task waits for input."""
    async with aclosing(rest):
        yield first
        async for event in rest:
            if '"state":"input-required"' in event["data"]:
                reply = json.loads(event["data"])
                if reply.get("result", {}).get("kind") == "status-update":
                    reply["result"]["final"] = True
                    event = {"data": json.dumps(reply)}
            yield event
