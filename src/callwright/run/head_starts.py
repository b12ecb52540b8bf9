"""Calls that began before their reply ended. The record has none of them until it is claimed."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import Context, copy_context
from typing import Any

from callwright.messages import to_json
from callwright.threads import CUT_OFF
from callwright.tools.tool import Tool

# What the work gives if a last check kept the tool from running.
NOT_STARTED = object()


class HeadStart:
    def __init__(self, work: Callable[[], Coroutine[Any, Any, Any]], context: Context) -> None:
        self._began, self._ended = time.perf_counter(), 0.0
        self.task = asyncio.get_running_loop().create_task(work(), context=context)
        self.task.add_done_callback(self._end)

    @property
    def seconds(self) -> float:
        """How long it has worked."""
        return (self._ended or time.perf_counter()) - self._began

    def _end(self, task: "asyncio.Task[Any]") -> None:
        self._ended = time.perf_counter()
        task.cancelled() or task.exception()  # Read, or asyncio would log a dropped one's error.

    async def value(self, otherwise: Callable[[], Awaitable[Any]]) -> Any:
        value = await self.task
        return await otherwise() if value is NOT_STARTED else value


class HeadStarts:
    """A context for one turn and its calls, in which those may start early. A strategy that might
    not make a reply's calls stays out of it."""

    def __init__(self) -> None:
        # Not that of the request, whose timeout and span are no business of a tool's.
        self.context: Context | None = None
        self._unclaimed: list[tuple[Tool, str, HeadStart]] = []

    def __enter__(self) -> None:
        self.context = copy_context()

    def __exit__(self, *exception: object) -> None:
        self.context = None
        self.drop()

    def add(
        self, tool: Tool, arguments: dict[str, Any], work: Callable[[], Coroutine[Any, Any, Any]]
    ) -> None:
        assert self.context is not None
        self._unclaimed.append((tool, to_json(arguments), HeadStart(work, self.context.copy())))

    def claim(self, tool: Tool, arguments: dict[str, Any]) -> HeadStart | None:
        for at, (started, given, _) in enumerate(self._unclaimed):
            if started is tool and given == to_json(arguments):
                return self._unclaimed.pop(at)[2]
        return None

    def drop(self) -> None:
        while self._unclaimed:
            self._unclaimed.pop()[2].task.cancel(CUT_OFF)
