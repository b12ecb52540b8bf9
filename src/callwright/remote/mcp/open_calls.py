"""Before 2026-07-28, a server asks its question inside a call, which stays open meanwhile."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar, copy_context
from typing import Any, NamedTuple

from mcp import types
from mcp.client.session import ClientRequestContext

_SECONDS_TO_TELL_APART = 5
_SECONDS_TO_WIND_UP = 2
# For this long, a server may still be working on a call that it was told to cancel.
_SECONDS_LINGERING = 120
_UNCLEAR = "The client cannot tell which call this question is for. Make the call again, by itself."


class Asked(NamedTuple):
    request: dict[str, Any]
    result: "asyncio.Future[dict[str, Any]]"


class OpenCall:
    def __init__(self, owner: str, work: Callable[[], Coroutine[Any, Any, Any]]) -> None:
        self.id, self.owner = os.urandom(16).hex(), owner
        self.questions: list[Asked] = []
        self.stirred = asyncio.Event()
        context = copy_context()
        context.run(_sender.set, self)
        self.task = asyncio.create_task(work(), context=context)
        self.task.add_done_callback(self._ended)

    def _ended(self, task: "asyncio.Task[Any]") -> None:
        _ = task.cancelled() or task.exception()  # Nobody may come back for it.
        self.stirred.set()

    async def question(self) -> Asked | None:
        """The next one, or None once the call has ended."""
        try:
            while not (self.task.done() or self.questions):
                self.stirred.clear()
                await self.stirred.wait()
        except asyncio.CancelledError:
            self.task.cancel()
            raise
        return None if self.task.done() else self.questions[0]

    def answer(self, asked: Asked, result: dict[str, Any]) -> None:
        self.questions.remove(asked)
        asked.result.set_result(result)

    async def dismiss(self) -> None:
        """Cancels its questions until the server ends it, for only then can it ask no more."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_WIND_UP):
                while asked := await self.question():
                    self.answer(asked, {"action": "cancel"})


_sender: ContextVar[OpenCall | None] = ContextVar("open_call", default=None)


class Switchboard:
    """Gives each question on one connection to the call that it belongs to, or to none."""

    def __init__(self) -> None:
        self._calls: set[OpenCall] = set()
        # By request id, for questions that came on a call's own HTTP stream.
        self._known: dict[object, OpenCall] = {}

    @contextmanager
    def carrying(self) -> Iterator[None]:
        if (call := _sender.get()) is None:
            yield
            return
        self._calls.add(call)
        seconds = 0
        try:
            yield
        except asyncio.CancelledError:
            seconds = _SECONDS_LINGERING
            raise
        finally:
            if seconds:
                asyncio.get_running_loop().call_later(seconds, self._calls.discard, call)
            else:
                self._calls.discard(call)

    def note(self, item: object, context: Context | None) -> None:
        match getattr(item, "message", None):
            case types.JSONRPCRequest(method="elicitation/create", id=id_):
                if context and (call := context.get(_sender)):
                    self._known[id_] = call

    async def elicit(
        self, context: ClientRequestContext, params: types.ElicitRequestParams
    ) -> types.ElicitResult | types.ErrorData:
        known = _sender.get() or self._known.pop(context.request_id, None)
        call = known or await self._only_candidate()
        if call is None or call.task.done():
            return types.ErrorData(code=types.INVALID_REQUEST, message=_UNCLEAR)
        request = params.model_dump(mode="json", by_alias=True, exclude_none=True)
        asked = Asked(request, asyncio.get_running_loop().create_future())
        call.questions.append(asked)
        call.stirred.set()
        try:
            await asyncio.wait([asked.result, call.task], return_when=asyncio.FIRST_COMPLETED)
            result = asked.result.result() if asked.result.done() else {"action": "cancel"}
            return types.ElicitResult.model_validate(result)
        finally:
            asked.result.cancel()
            with suppress(ValueError):
                call.questions.remove(asked)

    async def _only_candidate(self) -> OpenCall | None:
        """The asking call cannot end, so others rule themselves out by ending.

        One that has its own question, or was cancelled, is ruled out only for the same owner.
        """
        calls = set(self._calls)
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_TELL_APART):
                while True:
                    calls &= self._calls
                    live = [call for call in calls if not call.task.done()]
                    if not (free := [call for call in live if not call.questions]):
                        return None
                    if len(free) == 1 and all(call.owner == free[0].owner for call in calls):
                        return free[0]
                    tasks = [call.task for call in live]
                    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return None
