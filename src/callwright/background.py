"""One event loop for the process, so that blocking and async code meet."""

import asyncio
import atexit
import concurrent.futures
import inspect
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, TypeVar

from callwright.errors import ConfigError
from callwright.threads import CUT_OFF, Job

T = TypeVar("T")

_CLEAN_UP_SECONDS = 10


class _Process:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.loop: asyncio.AbstractEventLoop | None = None
        self.closers: list[Callable[[], Awaitable[object]]] = []


_process = _Process()
if hasattr(os, "register_at_fork"):  # A child has none of its parent's threads.
    os.register_at_fork(after_in_child=lambda: _Process.__init__(_process))


def loop() -> asyncio.AbstractEventLoop:
    with _process.lock:
        if _process.loop is None:
            _process.loop = asyncio.new_event_loop()
            threading.Thread(
                target=_keep_running, args=[_process.loop], name="callwright", daemon=True
            ).start()
            atexit.register(_shut_down)
        return _process.loop


def is_current() -> bool:
    """Whether the caller runs on the background loop."""
    try:
        return asyncio.get_running_loop() is _process.loop
    except RuntimeError:
        return False


def _keep_running(shared: asyncio.AbstractEventLoop) -> None:
    while True:
        # asyncio lets these two out of the loop, after it has failed the task that raised them.
        with suppress(SystemExit, KeyboardInterrupt):
            shared.run_forever()


def wait(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on the background loop. Ctrl-C cancels it and lets it clean up."""
    if is_current():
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


async def outlast(future: "asyncio.Future[Any]") -> None:
    """Wait for a clean-up to end, in a task that has been cancelled. Its error is dropped."""
    future.add_done_callback(lambda done: done.cancelled() or done.exception())
    # An anyio scope, as in Starlette, would cancel this wait too, and every one after it.
    anyio = sys.modules.get("anyio")
    with anyio.CancelScope(shield=True) if anyio else nullcontext():
        await asyncio.wait([future])


def on_exit(closer: Callable[[], Awaitable[object]]) -> None:
    """Await `closer()` on the background loop when the interpreter exits."""
    loop()
    _process.closers.append(closer)


def _shut_down() -> None:
    async def close() -> None:
        await asyncio.gather(*(closer() for closer in _process.closers), return_exceptions=True)
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel(CUT_OFF)
        await asyncio.gather(*tasks, return_exceptions=True)
        await asyncio.get_running_loop().shutdown_asyncgens()

    if _process.loop is not None:
        closing = asyncio.run_coroutine_threadsafe(close(), _process.loop)
        concurrent.futures.wait([closing], _CLEAN_UP_SECONDS)


async def in_thread(function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
    """Call a blocking function off the loop, with the caller's context variables."""
    return await Job(partial(function, *args, **kwargs)).result()


async def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a user's function, async or not, without blocking the loop."""
    if inspect.iscoroutinefunction(function):
        return await function(*args, **kwargs)
    value = await in_thread(function, *args, **kwargs)
    return await value if inspect.isawaitable(value) else value
