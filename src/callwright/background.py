"""One event loop and one pool of threads for the process, so that blocking and async code meet.

The threads are daemons: a tool that never returns must not keep the process from exiting.
"""

from __future__ import annotations  # Or every job would evaluate its nested function's.

import asyncio
import atexit
import concurrent.futures
import contextvars
import inspect
import os
import queue
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from callwright.errors import ConfigError

T = TypeVar("T")

_MAX_THREADS = 512
_IDLE_SECONDS = 30
_CLEAN_UP_SECONDS = 10


class _Process:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.loop: asyncio.AbstractEventLoop | None = None
        self.closers: list[Callable[[], Awaitable[object]]] = []
        self.jobs: queue.SimpleQueue[Callable[[], Callable[[], object]]] = queue.SimpleQueue()
        self.threads = 0
        # Waiting threads less queued jobs.
        self.spare = 0


_process = _Process()
if hasattr(os, "register_at_fork"):  # A child has none of its parent's threads.
    os.register_at_fork(after_in_child=lambda: _Process.__init__(_process))


def loop() -> asyncio.AbstractEventLoop:
    with _process.lock:
        if _process.loop is None:
            _process.loop = asyncio.new_event_loop()
            threading.Thread(
                target=_process.loop.run_forever, name="callwright", daemon=True
            ).start()
            atexit.register(_shut_down)
        return _process.loop


def wait(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on the background loop. Ctrl-C cancels it and lets it clean up."""
    with suppress(RuntimeError):
        if asyncio.get_running_loop() is _process.loop:
            coroutine.close()
            raise ConfigError(
                "A blocking call inside an async tool would wait for itself. "
                "Await the async form instead, such as arun()."
            )
    ended = threading.Event()

    async def watched() -> T:
        try:
            return await coroutine
        finally:
            ended.set()

    future = asyncio.run_coroutine_threadsafe(watched(), loop())
    try:
        concurrent.futures.wait([future])
    except BaseException:
        future.cancel()
        ended.wait(_CLEAN_UP_SECONDS)
        raise
    return future.result()


async def hop(coroutine: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine on the background loop, from any loop."""
    if asyncio.get_running_loop() is loop():
        return await coroutine
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, loop()))


def on_exit(closer: Callable[[], Awaitable[object]]) -> None:
    """Await `closer()` on the background loop when the interpreter exits."""
    loop()
    _process.closers.append(closer)


def _shut_down() -> None:
    async def close() -> None:
        await asyncio.gather(*(closer() for closer in _process.closers), return_exceptions=True)
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await asyncio.get_running_loop().shutdown_asyncgens()

    if _process.loop is not None:
        closing = asyncio.run_coroutine_threadsafe(close(), _process.loop)
        concurrent.futures.wait([closing], _CLEAN_UP_SECONDS)


def in_thread(function: Callable[..., T], /, *args: Any, **kwargs: Any) -> asyncio.Future[T]:
    """Call a blocking function off the loop, with the caller's context variables."""
    future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    context = contextvars.copy_context()

    def job() -> Callable[[], object]:
        value = error = None
        try:
            if not future.cancelled():
                value = context.run(function, *args, **kwargs)
        except (StopIteration, SystemExit, KeyboardInterrupt) as raised:
            # A future cannot carry the first, and the others would stop the whole loop.
            error = RuntimeError(repr(raised))
        except BaseException as raised:
            error = raised  # type: ignore[assignment]
        return lambda: future.get_loop().call_soon_threadsafe(_settle, future, value, error)

    with _process.lock:
        _process.spare -= 1
        if _process.spare < 0 and _process.threads < _MAX_THREADS:
            _process.threads += 1
            _process.spare += 1
            threading.Thread(target=_work, name="callwright-tool", daemon=True).start()
    _process.jobs.put(job)
    return future


async def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a user's function, async or not, without blocking the loop."""
    if inspect.iscoroutinefunction(function):
        return await function(*args, **kwargs)
    value = await in_thread(function, *args, **kwargs)
    return await value if inspect.isawaitable(value) else value


def _settle(future: asyncio.Future[Any], value: Any, error: BaseException | None) -> None:
    if future.cancelled():
        return
    if error is None:
        future.set_result(value)
    else:
        future.set_exception(error)


def _work() -> None:
    while True:
        try:
            report = _process.jobs.get(timeout=_IDLE_SECONDS)()
        except queue.Empty:
            with _process.lock:
                if _process.spare > 0:
                    _process.spare -= 1
                    _process.threads -= 1
                    return
            continue
        # Counted as spare before the caller wakes, so that its next job reuses this thread.
        with _process.lock:
            _process.spare += 1
        with suppress(RuntimeError):  # The caller's loop has closed.
            report()
        del report
