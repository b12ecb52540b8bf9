"""Answers tools/list and tools/call."""

import base64
import json
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import quote

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from callwright import __version__
from callwright import events as ev
from callwright.callers import Caller
from callwright.errors import CallwrightError
from callwright.messages import Media, encodable
from callwright.record.decisions import signed
from callwright.redaction import redact_error
from callwright.result import Pending
from callwright.server.mcp.catalog import DIRECT, Catalog
from callwright.server.mcp.forms import form_for, read_form, unasked

Context = ServerRequestContext[Any, Any]
Answer = types.CallToolResult | types.InputRequiredResult

# From this revision on, a server asks by returning its question, and the client calls again.
_STATELESS = "2026-07-28"


def make_server(catalog: Catalog) -> Server[Any]:
    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        try:
            tools = await catalog.tools(_owner_of(context))
        except CallwrightError as error:
            raise MCPError(types.INTERNAL_ERROR, redact_error(str(error))) from None
        listed = []
        for name, tool in tools.items():
            repeatable = tool.repeatable and name not in catalog.agents
            hints = types.ToolAnnotations(idempotent_hint=repeatable)
            about = {"description": tool.public_description, "input_schema": tool.parameters}
            listed.append(types.Tool(name=name, annotations=hints, **about))  # type: ignore[arg-type]
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> Answer:
        try:
            if params.name not in await catalog.tools(_owner_of(context)):
                raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name[:200]!r}.")
            return await _Call(catalog, context, params).answer()
        except CallwrightError as error:
            return _result(redact_error(str(error)), is_error=True)

    return Server(
        "callwright", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool
    )


class _Call:
    def __init__(
        self, catalog: Catalog, context: Context, params: types.CallToolRequestParams
    ) -> None:
        self._catalog, self._context, self._params = catalog, context, params
        self._host, self._agent = catalog.runner(params.name)
        self._owner = _owner_of(context)
        self._run_id = ""
        self._seq = self._steps = 0
        self._finished: ev.CallFinished | None = None

    async def answer(self) -> Answer:
        params = self._params
        try:
            # Shielded, so that a caller who gives up leaves no run that nobody knows of.
            with anyio.CancelScope(shield=True):
                if params.request_state is None:
                    arguments = params.arguments or {}
                    self._run_id = await self._catalog.start(params.name, arguments, self._owner)
                else:
                    await self._decide(params.request_state, params.input_responses or {})
            while isinstance(end := await self._follow(), ev.RunEnded) and end.status == "paused":
                if question := await self._ask((await self._host.state(self._run_id)).pending):
                    return question
        except anyio.get_cancelled_exc_class():
            self._host.abandon(self._run_id)
            raise
        return self._conclude(end)

    async def _follow(self) -> ev.Event | None:
        event = None
        async with aclosing(self._host.follow(self._run_id, self._seq)) as events:
            async for event in events:
                self._seq = event.seq or self._seq
                if isinstance(event, ev.CallFinished) and not event.scope:
                    self._finished = event
                elif isinstance(event, ev.ToolProgress):
                    await self._report(event.text)
                elif isinstance(event, ev.CallStarted) and self._agent != DIRECT:
                    await self._report(f"Calling {event.name}")
        return event

    async def _report(self, text: str) -> None:
        self._steps += 1
        await self._context.session.report_progress(self._steps, message=encodable(text))

    async def _ask(self, pending: list[Pending]) -> Answer | None:
        """Puts the waiting calls to the client's user. None once their answers are in."""
        session = self._context.session
        offered = session.client_capabilities and session.client_capabilities.elicitation
        own = [call for call in pending if call.approvers is None]
        if own and offered and (offered.form is not None or offered.url is None):
            asked = {call.id: form_for(call) for call in own}
            if self._context.protocol_version >= _STATELESS:
                requests: Any = {key: types.ElicitRequest(params=f) for key, f in asked.items()}
                return types.InputRequiredResult(
                    request_state=self._run_id, input_requests=requests
                )
            with suppress(MCPError):
                request = self._context.request_id
                answers = {
                    key: await session.elicit_form(form.message, form.requested_schema, request)
                    for key, form in asked.items()
                }
                await self._decide(self._run_id, answers)
                return None
        if self._agent == DIRECT:
            await self._host.cancel(self._run_id)
        return _result(
            unasked(pending, "" if self._agent == DIRECT else self._run_id), is_error=True
        )

    async def _decide(self, run_id: str, answers: dict[str, Any]) -> None:
        info = await self._host.info(run_id, self._owner, self._agent)
        state = await self._host.state(run_id)
        # A question may have been answered meanwhile, as by the browser's return from a sign-in.
        settled = {key for key in state.decisions if state.requests[key].question}
        decisions = [
            read_form(key, state.requests.get(key), answer)
            for key, answer in answers.items()
            if key not in settled
        ]
        await self._host.decide(run_id, signed(decisions, Caller(self._owner)))
        self._run_id = run_id
        # A direct call is read from its start, so that a repeated answer finds its result.
        self._seq = 0 if self._agent == DIRECT else info.seq - 1

    def _conclude(self, end: ev.Event | None) -> types.CallToolResult:
        if self._agent == DIRECT and (call := self._finished):
            return _result(call.text, call.is_json, call.media, is_error=call.is_error)
        if isinstance(end, ev.RunEnded) and end.status == "done":
            return _result(end.text, end.is_json)
        if isinstance(end, ev.RunEnded):
            text = f"The run stopped early ({end.reason}). {end.text}".rstrip()
        elif isinstance(end, ev.RunFailed):
            text = end.message
        else:
            text = "The server is shutting down. The call may have taken effect; do not repeat it."
        return _result(f"{text} (run {self._run_id})", is_error=True)


def _owner_of(context: Context) -> str:
    return str(context.request.state.owner) if context.request else ""


def _result(
    text: str, is_json: bool = False, media: tuple[Media, ...] = (), *, is_error: bool = False
) -> types.CallToolResult:
    text = encodable(text)
    content: list[types.ContentBlock] = [types.TextContent(text=text), *map(_block, media)]
    result = types.CallToolResult(content=content, is_error=is_error)
    if is_json and text.startswith("{"):
        result.structured_content = json.loads(text, parse_constant=lambda name: None)
    return result


def _block(media: Media) -> types.ContentBlock:
    if media.url:
        return types.ResourceLink(uri=media.url, name=media.name or "file", mime_type=media.mime)
    if media.kind == "image":
        return types.ImageContent(data=media.data, mime_type=media.mime)
    if media.kind == "audio":
        return types.AudioContent(data=media.data, mime_type=media.mime)
    uri = f"callwright:///{quote(encodable(media.name) or 'file')}"
    if media.mime.startswith("text/"):
        with suppress(ValueError):
            text = base64.b64decode(media.data).decode()
            plain = types.TextResourceContents(uri=uri, mime_type=media.mime, text=text)
            return types.EmbeddedResource(resource=plain)
    blob = types.BlobResourceContents(uri=uri, mime_type=media.mime, blob=media.data)
    return types.EmbeddedResource(resource=blob)
