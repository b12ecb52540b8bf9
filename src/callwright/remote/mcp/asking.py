"""Sees one call through the questions that its server asks, each of which pauses the run.

A question's state is in the record. It holds the server's `requests` and the `responses` so far,
and either its `request_state` or the id of the call that is `held` open in this process.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from functools import partial
from typing import Any

from callwright.errors import JournalError, OutcomeUnknown, RunNotFound, ToolError
from callwright.journal import Journal
from callwright.record.state import State
from callwright.remote.mcp import forms
from callwright.remote.mcp.failures import VisitNeeded
from callwright.remote.mcp.open_calls import Asked, OpenCall
from callwright.tools.context import ToolContext
from callwright.tools.questions import Question, Reply

MAX_HELD = 50
SECONDS_HELD = 1800
MAX_ROUNDS = 100

_SECONDS_BETWEEN_LOOKS = 1

# From the responses and the request's state to what the server sent.
Send = Callable[[dict[str, Any] | None, str | None], Coroutine[Any, Any, dict[str, Any]]]


@dataclass(slots=True)
class _Held:
    call: OpenCall
    asked: Asked
    journal: Journal | None
    run_id: str
    call_id: str
    timer: asyncio.TimerHandle
    # How far the run had got at the last look.
    seq: int = 0

    def is_abandoned(self) -> bool:
        """Whether its run has ended, or has withdrawn the question, in any process. It blocks."""
        assert self.journal
        try:
            if (seq := self.journal.info(self.run_id).seq) != self.seq:
                state = State([self.journal.read(self.run_id)])
                if state.final or state.has_finished(self.call_id):
                    return True
                self.seq = seq
        except RunNotFound:
            return True
        return False


class Asking:
    def __init__(self, server: str) -> None:
        self._server = server
        self._held: dict[str, _Held] = {}
        self._watching: asyncio.Task[None] | None = None

    async def call(
        self, send: Send, owner: str, reply: Reply | None, context: ToolContext
    ) -> dict[str, Any]:
        await self._sweep()  # Or this call's question might be taken for an abandoned one's.
        state: dict[str, Any] = reply.state if reply else {}
        call = None
        if "held" in state:
            call, asked = self._take_up(state["held"])
            self._answer(call, asked, state, reply, context)
            state, reply = {}, None
        for _ in range(MAX_ROUNDS):
            if call is None:
                responses, reply = self._responses(state, reply), None
                again = partial(send, responses or None, state.get("request_state"))
                call = OpenCall(owner, again)
            if question := await call.question():
                self._answer(call, question, {"held": call.id}, None, context)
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
        self,
        call: OpenCall,
        asked: Asked,
        state: dict[str, Any],
        reply: Reply | None,
        context: ToolContext,
    ) -> None:
        try:
            result = forms.fill(self._server, asked.request, state, reply)
        except ToolError as raised:
            if isinstance(raised, Question) and len(self._held) < MAX_HELD:
                timer = asyncio.get_running_loop().call_later(SECONDS_HELD, self._drop, call.id)
                place = context.journal, context.run_id, context.call_id
                self._held[call.id] = _Held(call, asked, *place, timer)
                if self._watching is None or self._watching.done():
                    self._watching = asyncio.create_task(self._watch(), context=Context())
                raise
            call.task.cancel()
            if isinstance(raised, Question):
                raise OutcomeUnknown(
                    f"The MCP server '{self._server}' has {MAX_HELD} questions waiting already, "
                    "so this call was cancelled at its own. It may have acted in part."
                ) from None
            raise OutcomeUnknown(f"{raised} It may have acted in part.") from None
        call.answer(asked, result)

    def _take_up(self, id_: str) -> tuple[OpenCall, Asked]:
        if held := self._held.pop(id_, None):
            held.timer.cancel()
            if not (held.call.task.done() or held.asked.result.done()):
                return held.call, held.asked
            held.call.task.cancel()
        raise OutcomeUnknown(
            f"The call to the MCP server '{self._server}' was no longer open when the answer came, "
            "so the answer was not delivered. It may have acted in part, and was not sent again."
        )

    def _drop(self, id_: str) -> None:
        self._held.pop(id_).call.task.cancel()

    async def _watch(self) -> None:
        while any(not held.call.task.done() for held in self._held.values()):
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            await self._sweep()

    async def _sweep(self) -> None:
        for id_, held in list(self._held.items()):
            with suppress(JournalError):  # The next look may fare better.
                is_open = not held.call.task.done()
                over = is_open and held.journal and await held.journal.call(held.is_abandoned)
                if over and self._held.get(id_) is held:
                    self._held.pop(id_).timer.cancel()
                    await held.call.dismiss()
