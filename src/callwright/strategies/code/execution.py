"""Runs a script, making its calls as steps, so that it goes the same way each time.

Its clock stands still, its random numbers have a recorded seed, and calls that overlap give it
their results in the order that it made them, whenever they ended.
"""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any, TypeVar

from pydantic_monty import FutureSnapshot, MontyComplete

from callwright import background
from callwright import events as ev
from callwright.errors import Diverged, ToolError
from callwright.messages import ToolCall
from callwright.record import keys
from callwright.run.run import Run
from callwright.strategies.code import interpreter as monty
from callwright.strategies.code import type_check
from callwright.strategies.code.forks import check_not_forked
from callwright.strategies.code.report import report
from callwright.strategies.code.script import Script
from callwright.strategies.code.stubs import functions_of
from callwright.strategies.steps import Slots
from callwright.threads import Job

MAX_SLEEP_SECONDS = 300
# A script that has waited this long gives its worker back.
_IDLE_SECONDS = 0.1

T = TypeVar("T")
Outcome = dict[str, Any]


class Execution:
    def __init__(self, run: Run, call_id: str, code: str) -> None:
        check_not_forked()
        self._run, self._id, self._ledger = run, call_id, run.part.ledger
        self._script, self._functions = Script(code), functions_of(run.tools.whole)
        self._prefix = run.part.keys.of(keys.STEP, call_id) + "_"
        self._recorded = {
            keys.place_in_script(call.id): call
            for call in self._ledger.state.rounds[run.scope].all[-1].calls
            if call.id.startswith(self._prefix)
        }
        self._furthest = max(self._recorded, default=0)
        self._slots = Slots(run, "script")
        self._calls: list[ToolCall] = []
        self._places, self._slept, self._patience = 0, 0.0, _IDLE_SECONDS

    async def report(self) -> Any:
        run, state = self._run, self._ledger.state
        made = state.scripts.get(self._id) or await self._admit()
        if lost := [name for name in made.functions if name not in self._functions]:
            raise Diverged(
                f"The run is in the middle of a script that calls {lost[0]}, and the agent no "
                "longer has that tool. Put it back and resume; nothing recorded was lost."
            )
        # A corrected script has the same clock, or a side effect that holds the time would be new.
        work = state.rounds[run.scope].unfinished_since
        now, seed = await run.remember(f"clock {work}", _clock_and_seed)
        self._interpreter = monty.Interpreter(self._script, made.functions, now, seed)
        value, failure = None, ""
        with self._ledger.side_by_side() as self._tasks:
            try:
                value = await self._to_the_end()
            except ToolError as error:
                failure = str(error)
            finally:
                self._interpreter.close()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            for task in self._tasks:
                task.result()
        if missed := self._recorded.keys() - {keys.place_in_script(c.id) for c in self._calls}:
            raise _went_astray(f"ends before {self._recorded[min(missed)]}. {failure}")
        calls = [(call, run.view.results[call.id]) for call in self._calls]
        return report(self._interpreter.printed, value, failure, calls)

    async def _admit(self) -> ev.ScriptMade:
        """Nothing runs if anything is wrong."""
        script, offered = self._script, self._run.tools.by_name
        known = {name: f for name, f in self._functions.items() if f.tool_name in offered}
        used = {name: known[name] for name in script.names if name in known}
        stubs = {name: function.checked for name, function in used.items()}
        problems = script.problems(known)
        if problems := problems or await self._step(type_check.problems, script.source, stubs):
            raise script.refused(problems)
        made = ev.ScriptMade(self._id, self._prefix, list(used), script.steps(used))
        await self._run.part.record(made)
        return made

    async def _to_the_end(self) -> Any:
        interpreter = self._interpreter
        wait = await self._step(interpreter.start)
        under_way: dict[int, asyncio.Task[Outcome]] = {}
        while not isinstance(wait, MontyComplete):
            answer: Any
            if isinstance(wait, FutureSnapshot):
                first = min(wait.pending_call_ids)
                answer = {first: await self._idle(asyncio.shield(under_way.pop(first)))}
            else:
                name, place = wait.function_name, wait.position
                later = (place.start, place.end) in self._script.awaited or name == "asyncio.sleep"
                work = self._begin(name, *interpreter.values)
                if later:
                    under_way[wait.call_id] = task = asyncio.create_task(work())
                    self._tasks.append(task)
                answer = {"future": ...} if later else await self._idle(work())
            wait = await self._step(interpreter.resume, answer)
        return interpreter.values

    async def _step(self, work: Callable[..., T], *given: Any) -> T:
        await self._run.part.check_time()
        with self._ledger.working():
            return await background.in_thread(work, *given)

    async def _idle(self, waiting: Awaitable[Outcome]) -> Outcome:
        timer = asyncio.get_running_loop().call_later(self._patience, Job, self._set_aside)
        try:
            return await waiting
        finally:
            timer.cancel()

    def _set_aside(self) -> None:
        began = time.perf_counter()
        self._interpreter.set_aside()
        # So that copying a large state takes little of a script's time.
        self._patience = max(_IDLE_SECONDS, round(10 * (time.perf_counter() - began)))

    def _begin(self, name: str, positional: list[Any], named: dict[str, Any]) -> Callable[[], Any]:
        self._places = place = self._places + 1
        if place > monty.MAX_CALLS:
            raise ToolError(f"It made {monty.MAX_CALLS:,} calls, and was stopped. Do less at once.")
        if name in monty.SLEEPS:
            self._slept += (seconds := positional[0])
            if self._slept > MAX_SLEEP_SECONDS:
                raise ToolError(f"It would sleep for over {MAX_SLEEP_SECONDS} s, and was stopped.")
            return lambda: self._sleep(seconds * (place > self._furthest))
        function = self._functions[name]
        try:
            arguments = function.arguments(positional, named)
        except TypeError as error:
            raise ToolError(str(error)) from None
        id_ = keys.in_script(self._prefix, place, keys.signature(function.tool_name, arguments))
        if (before := self._recorded.get(place)) and before.id != id_:
            raise _went_astray(f"calls {name} otherwise than as {before}.")
        self._calls.append(call := ToolCall(id_, function.tool_name, arguments))
        return lambda: self._call(call)

    async def _call(self, call: ToolCall) -> Outcome:
        result = await self._slots.call(call)
        if result.is_error:
            return {"exc_type": "RuntimeError", "message": f"{call.name}: {result.text}"}
        return {"return_value": result.value}

    async def _sleep(self, seconds: float) -> Outcome:
        with self._ledger.working():
            await asyncio.sleep(self._run.part.time_for(seconds) or 0 if seconds else 0)
        return {"return_value": None}


def _clock_and_seed() -> tuple[str, int]:
    return datetime.now().astimezone().isoformat(), secrets.randbits(48)


def _went_astray(how: str) -> Diverged:
    return Diverged(
        f"On resume the script {how} Nothing more was done. Put back the tools and the release of "
        "Monty that it began with and resume, or cancel the run; nothing recorded was lost."
    )
