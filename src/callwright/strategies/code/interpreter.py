"""One script in Monty, a Python that has no files, network or clock. Its steps block."""

import io
import os
import signal
import threading
from collections.abc import Callable, Container
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

import pydantic_monty as monty

from callwright.errors import ToolError
from callwright.strategies.code.forks import closed_at_exit
from callwright.strategies.code.script import Script
from callwright.strategies.code.values import plain

# Of computing. Waiting for a tool does not count.
MAX_SECONDS = 10
MAX_BYTES = 256 * 2**20
MAX_PRINTED = 1_000_000
MAX_CALLS = 10_000
MAX_WORKERS = 16
SLEEPS = ("time.sleep", "asyncio.sleep")

# What the script waits for: a call, any of its earlier calls, or nothing more.
Wait = monty.FunctionSnapshot | monty.FutureSnapshot | monty.MontyComplete


@cache
def _pool() -> monty.Monty:
    return closed_at_exit().enter_context(monty.Monty(max_processes=MAX_WORKERS))


class Interpreter:
    def __init__(self, script: Script, functions: Container[str], now: str, seed: int) -> None:
        self._script, self._functions = script, functions
        self._policy: monty.OSPolicy = {
            "datetime": datetime.fromisoformat(now),
            "random_start": {"seed": seed},
            "sleep": "call_host",
        }
        self._printed = io.StringIO()
        self._session: monty.MontySession | None = None
        self._wait: Any = None
        # Its state, while it has no worker.
        self._dump = b""
        self._stepping, self._ending = threading.Lock(), threading.Lock()
        self._closed = False
        self._worker: int | None = None
        # The arguments of the call that it waits at, or else its last expression, as JSON data.
        self.values: Any = None

    @property
    def printed(self) -> str:
        return self._printed.getvalue()

    def _print(self, stream: str, text: str) -> None:
        """An error from here would not stop the script."""
        if self._printed.tell() <= MAX_PRINTED:
            self._printed.write(text[: MAX_PRINTED + 1])
        if self._printed.tell() > MAX_PRINTED:
            self._kill()

    def _kill(self) -> None:
        with self._ending, suppress(OSError):
            if self._stepping.locked() and self._worker:
                os.kill(self._worker, signal.SIGTERM)

    def start(self) -> Wait:
        def feed() -> Any:
            session = self._check_out()
            if self._script.prelude:
                session.feed_run(self._script.prelude)
            return session.feed_start(self._script.source, print_callback=self._print)

        return self._step(feed)

    def resume(self, answer: Any) -> Wait:
        def go_on() -> Any:
            if self._dump:
                session = self._check_out()
                self._wait = session.load_snapshot(self._dump, print_callback=self._print)
                self._dump = b""
            wait, self._wait = self._wait, None
            return wait.resume(answer)

        return self._step(go_on)

    def set_aside(self) -> None:
        """Give the worker back while the script waits."""
        with self._stepping, suppress(monty.MontyError):
            # Its thread may come to this after the script has gone on, and ended.
            if self._session and isinstance(
                self._wait, monty.FunctionSnapshot | monty.FutureSnapshot
            ):
                self._dump = self._wait.dump()
                self._release()
        self._close_if_due()

    def close(self) -> None:
        """It does not block: a step in progress is killed, and then its thread cleans up."""
        self._closed = True
        self._kill()
        self._close_if_due()

    def _close_if_due(self) -> None:
        if self._closed and self._stepping.acquire(blocking=False):
            try:
                self._release()
            finally:
                self._stepping.release()

    def _check_out(self) -> monty.MontySession:
        limits: monty.ResourceLimits = {
            "max_feed_duration_secs": MAX_SECONDS,
            "max_memory": MAX_BYTES,
            "max_suspensions": 10 * MAX_CALLS,
        }
        session = _pool().checkout(limits=limits, os_policy=self._policy).__enter__()
        self._session, self._worker = session, session.worker_pid
        return session

    def _release(self) -> None:
        with self._ending:
            session, self._session, self._worker = self._session, None, None
        if session:
            session.__exit__(None, None, None)

    def _step(self, advance: Callable[[], Any]) -> Wait:
        try:
            with self._stepping:
                try:
                    self._wait = wait = self._answer_others(advance())
                finally:
                    if self._printed.tell() > MAX_PRINTED:
                        raise ToolError(f"It printed over {MAX_PRINTED:,} characters. Print less.")
                if isinstance(wait, monty.MontyComplete):
                    self.values = plain(wait.output)
                elif isinstance(wait, monty.FunctionSnapshot):
                    self.values = plain([wait.args, wait.kwargs])
                return wait
        except monty.MontyError as error:
            raise ToolError(self._describe(error)) from None
        finally:
            self._close_if_due()

    def _answer_others(self, wait: Any) -> Wait:
        """Whatever it asks for, other than a tool or a sleep, is not there."""
        while True:
            if isinstance(wait, monty.NameLookupSnapshot):
                known = wait.variable_name in self._functions and not wait.object_id
                wait = wait.resume(value=_stand_in(wait.variable_name)) if known else wait.resume()
            elif not isinstance(wait, monty.FunctionSnapshot):
                return wait  # type: ignore[no-any-return]
            elif wait.function_name in (SLEEPS if wait.is_os_function else self._functions):
                return wait
            elif wait.is_os_function:
                wait = wait.resume_not_handled()
            else:
                wait = wait.resume({"exception": NameError(f"no function {wait.function_name!r}")})

    def _describe(self, error: monty.MontyError) -> str:
        if not isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError):
            late = isinstance(error, monty.MontyCrashedError) and error.timed_out
            return _too_slow() if late else f"The interpreter ended: {error}"
        said = error.display("type-msg")
        if said.startswith("TimeoutError: feed time limit"):
            said = _too_slow()
        elif said.startswith("MemoryError"):
            said = f"It needed over {MAX_BYTES >> 20} MB of memory, and was stopped. Hold less."
        own = f"<python-input-{1 if self._script.prelude else 0}>"
        lines = [frame.line for frame in error.traceback() if frame.filename == own]
        return self._script.at(lines[-1], said) if lines else said


def _too_slow() -> str:
    return f"It computed for over {MAX_SECONDS:g} s, and was stopped. Look for an endless loop."


def _stand_in(name: str) -> Callable[[], None]:
    """For a tool that is passed around. Monty keeps only its name."""

    def function() -> None: ...

    function.__name__ = name
    return function
