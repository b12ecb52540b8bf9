"""The one way in which a live run changes: write an event, fold it, then publish it."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from typing import Any, NoReturn, Self, TypeVar

from callwright.errors import ConfigError, JournalError
from callwright.events import REPLY_BOUNDARIES, CallFinished, CallStarted, Event, TextDelta
from callwright.journal import Journal
from callwright.journal.base import superseded
from callwright.messages import to_json
from callwright.record.resuming import Backlog
from callwright.record.state import State
from callwright.redaction import redact, redact_values
from callwright.threads import CUT_OFF
from callwright.tools.order import Order

T = TypeVar("T")
E = TypeVar("E", bound=Event)
Listener = Callable[[Event], None]

# What the current step gives up when it has to wait for a person, such as its turn in a plan.
on_park: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("on_park", default=())


class Ledger:
    """It also knows what is in flight, and so when a run has nothing left but to wait."""

    def __init__(self, journal: Journal, lease: str, state: State) -> None:
        self.journal = journal
        self.lease = lease
        self.state = state
        self.run_id = state.start.run_id
        self.listeners: list[Listener] = []
        # Makes a step's span the current one, where the run is traced.
        self.span_of: Callable[[str], AbstractContextManager[object]] = nullcontext
        # The same for a call that starts early, from its scope, name and arguments.
        self.span_ahead: Callable[..., AbstractContextManager[object]] = lambda *_: nullcontext()
        # Whether anyone wants deltas and progress.
        self.watched = False
        self.closing = self.closed = False
        # For each task that is at work, how deep it is in `working`.
        self.busy: dict[object, int] = {}
        # With the scope of each.
        self.parked: dict[asyncio.Future[None], str] = {}
        self.changed = asyncio.Event()
        # Tool calls that have begun. Only the driver may cancel them.
        self.calls: dict[asyncio.Task[Any], CallStarted] = {}
        # Held to take a decision or to use an approval, so that a denial is in time or refused.
        self.deciding = asyncio.Lock()
        self.cancelled = False
        # What watchers have been shown of the agent's reply in progress.
        self.said: list[str] = []
        self.backlog = Backlog(state)
        self.order = Order()
        self.tallies: dict[Any, Any] = {}
        # Results that came after the run was taken from this writer.
        self.unwritten: list[CallFinished] = []
        # The values of the caller's decisions, with any key that the record has masked.
        self.given: dict[str, Any] = {}
        # An edit that turned out not to fit, for the caller to hear of once the run has paused.
        self.bad_edit: ConfigError | None = None
        self.masking = False
        self._groups: dict[int, list[asyncio.Task[Any]]] = {}
        self._writes: dict[asyncio.Task[Any], Event] = {}
        self._writing = asyncio.Lock()
        self._failure: Exception | None = None

    async def record(self, event: Event, *, durable: bool = False) -> None:
        if self.closed:  # A task that outlived its run.
            raise asyncio.CancelledError
        if self._is_second_result(event):
            return
        journal = self.journal
        if self.masking and not self.state.masked:
            event.masked = True
        event.seq, event.time = self.state.seq + 1, time.time()
        if not journal.blocking:
            journal.append(self.run_id, self.lease, event)
        elif (
            durable
            or self._writes
            or self._failure
            or not journal.try_append(self.run_id, self.lease, event)
        ):
            # Apart, so that the state never misses an event that reached the disk.
            await self._apart(self._write(event, durable), self._writes, event)
            return
        self._publish(event)

    async def _write(self, event: Event, durable: bool) -> None:
        async with self._writing:
            if self._is_second_result(event):
                return None
            if event.seq <= self.state.seq:  # Otherwise left alone: it may be stored already.
                event.seq, event.time = self.state.seq + 1, time.time()
            deadline, wait = time.monotonic() + self.journal.patience, 0.05
            while not self._failure:
                try:
                    await self.journal.call(
                        self.journal.append, self.run_id, self.lease, event, durable=durable
                    )
                    return self._publish(event)
                except JournalError as error:
                    # After a lost write nothing more is written, so the record has no gap.
                    self._failure = error if time.monotonic() + wait > deadline else None
                await asyncio.sleep(0 if self._failure else wait)
                wait = min(2 * wait, 1)
            raise self._failure

    def _is_second_result(self, event: Event) -> bool:
        """A plan or a task may end by itself just as its stopped agent closes it."""
        return isinstance(event, CallFinished) and self.state.has_finished(event.call_id)

    async def sleep(self, seconds: float) -> None:
        """A cancel from outside shows at the next write, which a long wait would put off."""
        for left in range(math.ceil(seconds), 0, -1):
            await asyncio.sleep(1 if left > 1 else seconds % 1 or 1)
            with suppress(JournalError):
                if not await self.is_held():
                    raise superseded(self.run_id)

    async def is_held(self) -> bool:
        return bool((await self.journal.call(self.journal.info, self.run_id)).lease == self.lease)

    async def flush(self) -> None:
        async with self._writing:
            pass

    def _publish(self, event: Event) -> None:
        self.state.apply(event)
        if self.said and isinstance(event, REPLY_BOUNDARIES) and not event.scope:
            self.said.clear()
        for listener in self.listeners:
            listener(event)

    def show(self, event: Event) -> None:
        """Publish a passing event without recording it."""
        if not self.closed:
            event.time = time.time()
            if isinstance(event, TextDelta) and not event.scope:
                self.said.append(event.text)
            for listener in self.listeners:
                listener(event)

    def hide(self, text: str) -> str:
        """Mask the keys in a text, and have the record say that this was done."""
        safe = redact(text)
        self.masking |= safe != text
        return safe

    def hide_in(self, value: Any) -> Any:
        text = to_json(value)
        return value if self.hide(text) == text else redact_values(value, names=True)

    @property
    def masked(self) -> bool:
        return self.masking or self.state.masked

    def working(self) -> Self:
        """A context in which the run is busy, and so does not pause."""
        return self

    def __enter__(self) -> None:
        task = asyncio.current_task()
        self.busy[task] = self.busy.get(task, 0) + 1

    def __exit__(self, *exception: object) -> None:
        if depth := self.busy.pop(task := asyncio.current_task()) - 1:
            self.busy[task] = depth
        if self.parked and not self.busy:
            self.changed.set()

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Within `working()`, a context in which the run may pause after all."""
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    async def park(self, scope: str) -> NoReturn:
        """Wait for a later resume. No exception is raised, so no workflow can swallow a pause."""
        for give_up in on_park.get():
            give_up()
        forever = asyncio.get_running_loop().create_future()
        self.parked[forever] = scope
        self.changed.set()
        try:
            while not self.closing:
                await forever
            raise asyncio.CancelledError
        finally:
            del self.parked[forever]

    def close(self) -> None:
        """Nothing more is recorded, and branches that were left waiting end."""
        self.closing = self.closed = True
        for waiting in (*self.parked, *self.calls):
            waiting.cancel(CUT_OFF)

    async def together(self, *steps: Coroutine[Any, Any, T]) -> list[T]:
        """Like gather, but a failure is raised only after its siblings have ended."""
        if len(steps) == 1:
            return [await steps[0]]
        with self.side_by_side() as tasks:
            tasks += map(asyncio.create_task, steps)
            await asyncio.gather(*tasks, return_exceptions=True)
        return [task.result() for task in tasks]

    @contextmanager
    def side_by_side(self) -> Iterator[list[asyncio.Task[Any]]]:
        """A list for the tasks of one step, none of which goes on after it."""
        tasks: list[asyncio.Task[Any]] = []
        self._groups[id(tasks)] = tasks
        try:
            yield tasks
        finally:
            for task in self._groups.pop(id(tasks)):
                # Its error is read, or asyncio would log it.
                if task.cancel():
                    task.add_done_callback(lambda done: done.cancelled() or done.exception())
                elif not task.cancelled():
                    task.exception()

    def held_failure(self) -> Exception | None:
        """One that is not raised because a sibling waits for a person."""
        ended = (
            t for tasks in self._groups.values() for t in tasks if t.done() and not t.cancelled()
        )
        return next((e for task in ended if isinstance(e := task.exception(), Exception)), None)

    async def see_through(self, call: Coroutine[Any, Any, T], intent: CallStarted) -> T:
        """A call that has begun is finished and recorded even if its caller gives up on it."""
        return await self._apart(call, self.calls, intent)

    async def _apart(
        self, work: Coroutine[Any, Any, T], tasks: "dict[asyncio.Task[Any], E]", event: E
    ) -> T:
        """Like asyncio.shield, with a third of its callbacks: this is on every step's path."""

        def ended(task: "asyncio.Task[T]") -> None:
            del tasks[task]
            # Read, or asyncio would log an error whose waiter was cancelled.
            task.cancelled() or task.exception()
            if not waiter.done():
                waiter.set_result(None)
            if self.closing:
                self.changed.set()

        loop = asyncio.get_running_loop()
        task, waiter = loop.create_task(work), loop.create_future()
        tasks[task] = event
        task.add_done_callback(ended)
        with self.working():
            await waiter
        return task.result()
