"""Runs that outlive the requests that start them. Every protocol of the server works through this.

An `owner` is whoever a token stands for. To anyone else, an owner's runs do not exist.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from callwright import events as ev
from callwright.agent import Agent
from callwright.errors import ConfigError, RunBusy, RunError, RunNotFound
from callwright.hosting.following import Followers, is_suspension
from callwright.hosting.home import named_journal
from callwright.hosting.journals import callers_journal, own_journal
from callwright.journal import RunInfo, open_journal
from callwright.journal.base import not_found
from callwright.record import history
from callwright.record.state import State
from callwright.redaction import redact_error
from callwright.run import control
from callwright.run.driver import Driver
from callwright.run.setup import Setup
from callwright.tools.attachments import File

T = TypeVar("T")
Opening = Callable[[], Awaitable[Driver]]

_RECHECK_SECONDS = 0.5


class Overloaded(RunError):
    """The server has as many runs as it takes, or is shutting down."""


class Host:
    def __init__(
        self,
        agents: Iterable[Agent],
        *,
        journal: Any = None,
        max_runs: int = 1000,
        context: Callable[[str], Any] | None = None,
    ) -> None:
        """All agents share one journal: the given one, else their own, else the program's.

        `context(owner)` gives the values for a run's `Injected` parameters.
        """
        if max_runs < 1:
            raise ConfigError("The number of runs at once must be 1 or more.")
        listed = list(agents)
        self.agents = {agent.name: agent for agent in listed}
        if not listed or len(self.agents) < len(listed):
            raise ConfigError("Serve one or more agents, each with its own name=.")
        named = journal or own_journal(listed) or named_journal()
        # Set when nobody chose the journal, and so nobody chose to share it.
        self.default_path = None if named else callers_journal()
        self.journal = open_journal(named or self.default_path)
        self.setups = {a.name: replace(a.setup, journal=self.journal) for a in listed}
        self.max_runs = max_runs
        self._context = context or (lambda owner: None)
        self._live: dict[str, tuple[Driver, asyncio.Task[None]]] = {}
        # Runs on their way to being live. A new one has its owner and id.
        self._openings: dict[asyncio.Task[str], tuple[str, str | None] | None] = {}
        self.closing = False
        self._followers = Followers(self.journal, self._live)
        # One answer to a run at a time, so that a second click finds the first one's effect.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._errands: set[asyncio.Task[Any]] = set()
        self._recovery: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """Carry on the runs that an earlier server left unfinished."""
        self.closing = False
        await self.journal.call(self.journal.runs, limit=1)  # A bad journal fails at start-up.
        self._recovery = asyncio.create_task(self._recover())

    async def close(self, patience: float = 30) -> None:
        """Let calls in progress finish, and leave their runs for the next server."""
        self.closing = True
        if self._recovery:
            self._recovery.cancel()
            await asyncio.wait([self._recovery])
        try:
            await asyncio.wait_for(self._drain(abandon_calls=False), patience)
        except TimeoutError:
            await self._drain(abandon_calls=True)
        self._followers.wake_all()

    async def _drain(self, *, abandon_calls: bool) -> None:
        while tasks := [*self._errands, *(task for _, task in self._live.values())]:
            for driver, _ in self._live.values():
                driver.suspend(abandon_calls=abandon_calls)
            for errand in self._errands if abandon_calls else ():
                errand.cancel()
            # Errands can launch runs, so look again after each.
            await asyncio.wait(self._errands or tasks, timeout=_RECHECK_SECONDS)

    def setup(self, agent: str) -> Setup:
        if agent not in self.setups:
            raise RunNotFound(
                f"There is no agent {agent!r}. Choose from: {', '.join(self.setups)}."
            ).coded("no_agent", name=agent)
        return self.setups[agent]

    async def info(self, run_id: str, owner: str, agent: str | None = None) -> RunInfo:
        """Call this before anything that takes a run's id from a caller."""
        info = await self.journal.call(self.journal.info, run_id)
        if info.owner != owner or agent not in (None, info.agent):
            raise not_found(run_id)
        return info

    def attends(self, run_id: str) -> bool:
        """Whether this process is working on the run, or about to."""
        return run_id in self._live or run_id in self._turns

    def live_state(self, run_id: str) -> State | None:
        live = self._live.get(run_id)
        return live[0].ledger.state if live else None

    async def state(self, run_id: str) -> State:
        return await self.journal.call(history.load, self.journal, run_id)

    async def start(
        self,
        agent: str,
        prompt: control.Prompt,
        owner: str,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        meta: dict[str, Any] | None = None,
    ) -> str:
        """`files` from a caller must be `(name, bytes)` or Media: a string is read or fetched."""
        opening = partial(
            control.start,
            self.setup(agent),
            prompt,
            files=files,
            conversation=conversation,
            run_id=run_id,
            context=self._context(owner),
            change_context=True,
            owner=owner,
            meta={"served": True, **(meta or {})},
        )
        try:
            return await self._launch(opening, start=(owner, run_id))
        except RunBusy:  # The same request again, while the first is at work.
            assert run_id
            return run_id

    async def withdraw(self, run_id: str, owner: str) -> None:
        """Give up a `start` that is still reading its files."""
        if starts := [each for each, start in self._openings.items() if start == (owner, run_id)]:
            for errand in starts:
                errand.cancel()
            await asyncio.wait(starts)

    async def resume(self, info: RunInfo, decisions: Sequence[ev.Decided] = ()) -> None:
        async def in_turn() -> None:
            async with self._turns.setdefault(info.id, asyncio.Lock()):
                await self._resume(info, decisions)

        # A caller who hangs up half way must not leave the run suspended.
        await asyncio.shield(self._errand(in_turn()))

    async def _resume(self, info: RunInfo, decisions: Sequence[ev.Decided]) -> None:
        if decisions and info.id in self._live:  # Someone answered while other calls were at work.
            driver, task = self._live[info.id]
            first = not driver.taken
            if await driver.take(decisions):
                if first and driver.taken:
                    self._errand(self._resume_after(info, driver, task))
                return
            await asyncio.wait([task])
        await self._launch(self._reopening(info, decisions))

    async def _resume_after(self, info: RunInfo, driver: Driver, task: asyncio.Task[None]) -> None:
        turn = self._turns.setdefault(info.id, asyncio.Lock())
        await asyncio.wait([task])
        async with turn:
            try:
                with suppress(RunBusy, Overloaded):  # A later answer has it, or the next server.
                    await self._launch(
                        self._reopening(info, [*driver.taken.values()]), admitted=True
                    )
            except Exception as error:
                log_failure(info.id, error, "cannot go on")

    def _reopening(self, info: RunInfo, decisions: Sequence[ev.Decided]) -> Opening:
        setup, context = self.setup(info.agent), self._context(info.owner)
        # It is the owner's own, whoever decides, so it may differ only as the owner has.
        return partial(
            control.reopen, setup, info.id, decisions, context=context, change_context=True
        )

    def abandon(self, run_id: str) -> None:
        """Its caller gave up: cancel the run, once its calls in progress have finished."""

        async def stop() -> None:
            if run_id in self._live:
                driver, task = self._live[run_id]
                driver.suspend()
                await asyncio.wait([task])
            info = await self.journal.call(self.journal.info, run_id)
            await self.cancel(info)

        if not self.closing:  # A shutdown cuts callers off, and that is not their wish.
            self._errand(stop())

    async def cancel(self, info: RunInfo) -> None:
        if info.id in self._live:
            driver, task = self._live[info.id]
            driver.cancel()
            await asyncio.wait([task])
        await control.cancel(self.journal, info.id)
        self._followers.wake(info.id)

    def follow(self, run_id: str, after: int = 0) -> AsyncGenerator[ev.Event, None]:
        """Events past the seq `after`, recorded and then live, until the run pauses, ends or fails.

        It also returns, with no such last event, when this server shuts down.
        """
        return self._followers.follow(run_id, after, lambda: self.closing)

    def _admit(self, *, full: bool = False) -> None:
        if self.closing or full:
            error = Overloaded("The server cannot take another run just now. Try again shortly.")
            raise error.coded("closing" if self.closing else "full")

    def _is_full(self) -> bool:
        return len(self._live) + len(self._openings) >= self.max_runs

    def _errand(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        """Work that goes on without its caller, and that a shutdown waits for."""
        task = asyncio.create_task(work)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return task

    async def _launch(
        self,
        opening: Opening,
        *,
        admitted: bool = False,
        start: tuple[str, str | None] | None = None,
    ) -> str:
        self._admit(full=self._is_full() and not admitted)

        async def launch() -> str:
            try:
                driver = await opening()
            finally:
                del self._openings[errand]
            if driver.ledger.lease:
                self._live[driver.run_id] = driver, asyncio.create_task(self._drive(driver))
                if self.closing:
                    driver.suspend()
            return driver.run_id

        errand = self._errand(launch())
        self._openings[errand] = start
        errand.add_done_callback(lambda _: self._openings.pop(errand, None))  # If it never began.
        return await asyncio.shield(errand)

    async def _drive(self, driver: Driver) -> None:
        run_id = driver.run_id

        def listen(event: ev.Event) -> None:
            if not is_suspension(event):
                position = event.seq - 1 if event.seq else driver.ledger.state.seq
                self._followers.publish(run_id, position, event)

        try:
            await driver.run(listen)
        except Exception as error:  # The record has it, and so do the followers.
            log_failure(run_id, error)
        finally:
            if self._live.get(run_id, (None,))[0] is driver:
                del self._live[run_id]
                self._followers.forget(run_id)
            self._followers.wake(run_id)

    async def _recover(self) -> None:
        for info in await self.journal.call(lambda: list(self.journal.every(status="running"))):
            try:
                with suppress(RunBusy):  # Another server has it.
                    await self._carry_on(info)
            except Exception as error:  # Such as the user's `context` raising.
                log_failure(info.id, error)

    async def _carry_on(self, info: RunInfo) -> None:
        (start,) = await self.journal.call(self.journal.read, info.id, 0, 1)
        if is_served(start) and info.agent in self.setups:
            while self._is_full():
                await asyncio.sleep(_RECHECK_SECONDS)
            await self.resume(info)


def is_served(start: ev.Event) -> bool:
    """Whether a run is a server's to carry on, and not that of the program that started it."""
    return isinstance(start, ev.RunStarted) and bool(start.meta.get("served"))


def log_failure(run_id: str, error: BaseException, what: str = "failed") -> None:
    message = redact_error(f"{type(error).__name__}: {error}")
    logging.getLogger("callwright").warning("Run %r %s. %r", run_id, what, message)
