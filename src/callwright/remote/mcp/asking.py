"""Sees one call through the questions that its server asks, each of which pauses the run.

A question's state is in the record. It holds the server's `requests` and the `responses` so far,
and either its `request_state` or the id of the call that is `held` open in this process.
"""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from callwright.errors import OutcomeUnknown, ToolError
from callwright.remote.mcp import forms
from callwright.remote.mcp.connection import VisitNeeded
from callwright.remote.mcp.open_calls import Asked, OpenCall
from callwright.tools.questions import Question, Reply

MAX_HELD = 50
SECONDS_HELD = 1800
MAX_ROUNDS = 100

# From the responses and the request's state to what the server sent.
Send = Callable[[dict[str, Any] | None, str | None], Coroutine[Any, Any, dict[str, Any]]]


class Asking:
    def __init__(self, server: str) -> None:
        self._server = server
        self._held: dict[str, tuple[OpenCall, Asked, asyncio.TimerHandle]] = {}

    async def call(self, send: Send, owner: str, reply: Reply | None) -> dict[str, Any]:
        state: dict[str, Any] = reply.state if reply else {}
        call = None
        if "held" in state:
            call, asked = self._take_up(state["held"])
            self._answer(call, asked, state, reply)
            state, reply = {}, None
        for _ in range(MAX_ROUNDS):
            if call is None:
                responses, reply = self._responses(state, reply), None
                again = partial(send, responses or None, state.get("request_state"))
                call = OpenCall(owner, again)
            if question := await call.question():
                self._answer(call, question, {"held": call.id}, None)
            try:
                sent: dict[str, Any] = call.task.result()
            except VisitNeeded as needed:
                state, call = {"visits": True, "requests": needed.requests}, None
                continue
            if sent.get("resultType") != "input_required":
                return sent
            state, call = self._read(sent), None
            if not state["requests"]:  # It is busy, and wants to be asked again.
                await asyncio.sleep(0.25)
        raise OutcomeUnknown(f"The MCP server '{self._server}' kept putting off its result.")

    def _read(self, sent: dict[str, Any]) -> dict[str, Any]:
        given, requests = sent.get("inputRequests") or {}, {}
        for key, request in given.items() if isinstance(given, dict) else [("", None)]:
            if not (isinstance(request, dict) and request.get("method") == "elicitation/create"):
                raise ToolError(
                    f"Not finished: the MCP server '{self._server}' asked for something other "
                    "than a person's answer, such as sampling or roots."
                )
            requests[key] = request.get("params")
        return {"requests": requests, "request_state": sent.get("requestState")}

    def _responses(self, state: dict[str, Any], reply: Reply | None) -> dict[str, Any]:
        responses = dict(state.get("responses", {}))
        for key, request in state.get("requests", {}).items():
            if key not in responses:
                so_far = state | {"responses": responses}
                responses[key] = forms.fill(self._server, request, so_far, reply)
                state, reply = state | {"values": {}}, None
                if "visits" in state and responses[key]["action"] != "accept":
                    raise ToolError("Not run: the user would not open the page that it needs.")
        return {} if "visits" in state else responses

    def _answer(
        self, call: OpenCall, asked: Asked, state: dict[str, Any], reply: Reply | None
    ) -> None:
        try:
            result = forms.fill(self._server, asked.request, state, reply)
        except ToolError as raised:
            if isinstance(raised, Question) and len(self._held) < MAX_HELD:
                timer = asyncio.get_running_loop().call_later(SECONDS_HELD, self._drop, call.id)
                self._held[call.id] = call, asked, timer
                raise
            call.task.cancel()
            if isinstance(raised, Question):
                raise OutcomeUnknown(
                    f"The MCP server '{self._server}' has {MAX_HELD} questions waiting already, "
                    "so this call was cancelled at its own. It may have acted in part."
                ) from None
            raise OutcomeUnknown(f"{raised} It may have acted in part.") from None
        call.questions.remove(asked)
        asked.result.set_result(result)

    def _take_up(self, id_: str) -> tuple[OpenCall, Asked]:
        if held := self._held.pop(id_, None):
            call, asked, timer = held
            timer.cancel()
            if not (call.task.done() or asked.result.done()):
                return call, asked
            call.task.cancel()
        raise OutcomeUnknown(
            f"The call to the MCP server '{self._server}' was no longer open when the answer came, "
            "so the answer was not delivered. It may have acted in part, and was not sent again."
        )

    def _drop(self, id_: str) -> None:
        self._held.pop(id_)[0].task.cancel()
