"""A resumed strategy's way back to where it was, on which it may do nothing anew.

It claims each recorded call by making it again. A new side effect while a recorded one is
unclaimed may be that same one, with another name or other arguments, since the code may have
changed.
"""

import asyncio
import heapq
from collections import defaultdict
from collections.abc import Iterable

from callwright.errors import Diverged
from callwright.messages import ToolCall
from callwright.record.calls import CallRecord
from callwright.record.keys import STEP
from callwright.record.state import State
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool

_CATCH_UP_SECONDS = 2
_MOST_SECONDS = 60
# Turns of the event loop for a branch to get from one step to its next.
_SETTLE = 10


def patience(calls: Iterable[CallRecord]) -> float:
    """How long a branch of a workflow may take to get back to these, going by the first time."""
    return min(_MOST_SECONDS, _CATCH_UP_SECONDS + max(call.reached for call in calls))


class Backlog:
    def __init__(self, state: State) -> None:
        self._state = state
        # By scope. The steps of a plan that has ended are never made again.
        self.unclaimed: dict[str, dict[str, CallRecord]] = defaultdict(dict)
        for call in state.calls.values():
            if not (call.finished and call.id.startswith(STEP)):
                self.unclaimed[call.scope][call.id] = call
        # The ids of the calls that a model asked for before this resume.
        self.asked = {call.id for reply in state.replies.values() for call in reply.message.calls}

    def unattended(self) -> list[CallRecord]:
        """The calls that the run should get to before it pauses."""
        return [c for calls in self.unclaimed.values() for c in calls.values() if c.unattended]

    async def before_turn(self, scope: str) -> None:
        if left := await self._left_behind(scope, None, in_branch=False):
            raise Diverged(
                f"The run has already asked for {left}, and today's strategy goes to the model "
                "without that step, so it could be done twice. Put the strategy back and resume, "
                "or cancel the run; nothing recorded was lost."
            )

    async def before_call(self, scope: str, call: ToolCall, tool: Tool, *, in_branch: bool) -> None:
        # A tool that is repeatable by its idempotency key would get a new key.
        acts = not tool.repeatable or isinstance(tool, RunTool) or tool.signature.wants_context
        if not acts or not (left := await self._left_behind(scope, call, in_branch=in_branch)):
            return
        if left.name == call.name and left.id not in self.asked:
            raise Diverged(
                f"On resume the workflow calls {call.name} with other arguments than it recorded, "
                "so the call was not made. Get times and random values through run.remember()."
            )
        raise Diverged(
            f"The run has already asked for {left}, and today's code calls {call.name} before or "
            "instead of that, so the call was not made. Put the code back and resume, or cancel "
            "the run; nothing recorded was lost."
        )

    async def _left_behind(
        self, scope: str, call: ToolCall | None, *, in_branch: bool
    ) -> CallRecord | None:
        def suspect(old: CallRecord) -> bool:
            alike = call is not None and (old.name == call.name or old.arguments == call.arguments)
            return alike or old.weighty or self._state.has_steps(old.id)

        unclaimed = self.unclaimed[scope].values()
        if not any(map(suspect, unclaimed)):
            return None
        now = asyncio.get_running_loop().time
        end = now() + (patience(unclaimed) if in_branch else _CATCH_UP_SECONDS)
        while (left := next(filter(suspect, unclaimed), None)) and now() < end:
            await asyncio.sleep(0.01)  # Another branch may be about to claim it.
        return left


class AsRecorded:
    """On resume, a workflow's branches get their recorded results in the order that they came."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._giving: asyncio.Task[None] | None = None

    async def wait(self, seq: int) -> None:
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (seq, id(turn), turn))
        if self._giving is None or self._giving.done():
            self._giving = asyncio.create_task(self._give())
        await turn

    async def _give(self) -> None:
        while self._waiting:
            for _ in range(_SETTLE):
                await asyncio.sleep(0)
            if not (turn := heapq.heappop(self._waiting)[2]).done():
                turn.set_result(None)
