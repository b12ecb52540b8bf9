"""Threads for blocking work, arranged so that no job waits for a thread that waits for it.

The journal has a pool of its own, and so has each depth of nesting: a blocking tool that runs an
agent holds a thread of one pool while that agent's tools use the next. The threads are daemons,
since a tool that never returns must not keep the process from exiting.
"""

import asyncio
import contextvars
import os
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")

MAX_THREADS = 512
JOURNAL = -1
_IDLE_SECONDS = 30
# The message of a cancel that is meant, unlike the one that every task gets when its loop ends.
CUT_OFF = "cut off"

_depth = contextvars.ContextVar("callwright_depth", default=0)


class Job(Generic[T]):
    """A blocking call, made with the caller's context variables. Await its `future`."""

    def __init__(self, work: Callable[[], T], pool: int | None = None) -> None:
        self.future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self.began = self.ended = self.abandoned = False
        self._work = work
        self._outcome: tuple[Any, BaseException | None] | None = None
        self._context = contextvars.copy_context()
        name = _depth.get() if pool is None else pool
        self._pool = _pools.get(name) or _pools.setdefault(name, _Pool())
        self._pool.submit(self)

    async def result(self, stays: Callable[[], bool] = bool) -> T:
        """If this is cancelled, a job that has not begun never will.

        One that has begun is still waited for while `stays()`, unless it is CUT_OFF.
        """
        while True:
            try:
                return await self.future
            except asyncio.CancelledError as cancel:
                task = asyncio.current_task()
                may_stay = self.began and CUT_OFF not in cancel.args and stays()
                if not (may_stay and task and task.cancelling()):
                    self._pool.abandon(self)
                    raise
                task.uncancel()
            self.future = asyncio.get_running_loop().create_future()
            if self._outcome:
                self._settle(*self._outcome)

    def perform(self) -> Callable[[], object]:
        """Returns the way to tell the caller."""
        value = error = None
        try:
            self._context.run(lambda: _depth.set(_depth.get() + 1))
            value = self._context.run(self._work)
        except (StopIteration, SystemExit, KeyboardInterrupt) as raised:
            # A future cannot carry the first, and the others would stop the whole loop.
            error = RuntimeError(repr(raised))
        except BaseException as raised:
            error = raised  # type: ignore[assignment]
        return lambda: self.future.get_loop().call_soon_threadsafe(self._settle, value, error)

    def _settle(self, value: Any, error: BaseException | None) -> None:
        self._outcome = value, error
        if self.future.cancelled():
            return
        if error is None:
            self.future.set_result(value)
        else:
            self.future.set_exception(error)


class _Pool:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: queue.SimpleQueue[Job[Any]] = queue.SimpleQueue()
        self._threads = 0
        # Waiting threads less queued jobs.
        self._spare = 0

    def submit(self, job: Job[Any]) -> None:
        with self._lock:
            if self._spare <= 0 and self._threads < MAX_THREADS:
                self._add_thread()
            self._spare -= 1
        self._jobs.put(job)

    def abandon(self, job: Job[Any]) -> None:
        """A thread whose caller gave up may never come back, so it leaves the pool."""
        with self._lock:
            job.abandoned = True
            if job.began and not job.ended:
                self._threads -= 1
                if self._spare < 0:
                    self._add_thread()

    def _add_thread(self) -> None:
        threading.Thread(target=self._serve, name="callwright-worker", daemon=True).start()
        self._threads += 1
        self._spare += 1

    def _serve(self) -> None:
        while self._take_one():
            pass

    def _take_one(self) -> bool:
        """Whether this thread is still one of the pool's."""
        try:
            job = self._jobs.get(timeout=_IDLE_SECONDS)
        except queue.Empty:
            with self._lock:
                if self._spare <= 0:
                    return True
                self._spare -= 1
                self._threads -= 1
                return False
        with self._lock:
            if job.abandoned:
                self._spare += 1
                return True
            job.began = True
        report = job.perform()
        # Counted as spare before the caller wakes, so that its next job reuses this thread.
        with self._lock:
            if job.abandoned:
                return False
            job.ended = True
            self._spare += 1
        with suppress(RuntimeError):  # The caller's loop has closed.
            report()
        return True


_pools: dict[int, _Pool] = {}
if hasattr(os, "register_at_fork"):  # A child has none of its parent's threads.
    os.register_at_fork(after_in_child=_pools.clear)
