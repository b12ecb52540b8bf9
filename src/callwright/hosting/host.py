"""Runs that outlive the requests that start them. Each protocol is a translation of this.

An `owner` is whoever a caller stands for. Pass an id from a caller through `info` before any
other method.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from callwright import events as ev
from callwright.agent import Agent, control
from callwright.agent.attachments import File
from callwright.agent.prompt import Prompt
from callwright.errors import ConfigError, RunBusy, RunNotFound
from callwright.hosting.home import named_journal
from callwright.hosting.journals import callers_journal, own_journal
from callwright.hosting.live import RECHECK_SECONDS, LiveRuns, Overloaded, log_failure
from callwright.hosting.records import has_no_writer, is_served, owned
from callwright.journal import RunInfo, open_journal
from callwright.record import claims, history
from callwright.record.state import State
from callwright.run.driver import Driver
from callwright.run.setup import Setup


class Host:
    def __init__(
        self,
        agents: Agent | Iterable[Agent],
        *,
        journal: Any = None,
        max_runs: int = 1000,
        context: Callable[[str], Any] | None = None,
    ) -> None:
        """All agents share one journal: the given one, else their own, else the program's.

        `context(owner)` gives the values for a run's `Injected` parameters.
        """
        listed = [agents] if isinstance(agents, Agent) else list(agents)
        self.agents = {agent.name: agent for agent in listed}
        if not listed or len(self.agents) < len(listed):
            raise ConfigError("Serve one or more agents, each with its own name=.")
        named = journal or own_journal(listed) or named_journal()
        # Set when nobody chose the journal, and so nobody chose to share it.
        self.default_path = None if named else callers_journal()
        self.journal = open_journal(named or self.default_path)
        self.setups = {a.name: replace(a.setup, journal=self.journal) for a in listed}
        self.max_runs = max_runs
        self.context = context or (lambda owner: None)
        self.live = LiveRuns(self.journal, max_runs)
        # One answer to a run at a time, so that a second click finds the first one's effect.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._recovery: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """Carry on the runs that an earlier host left unfinished."""
        self.live.closing = False
        await self.journal.call(self.journal.runs, limit=1)  # A bad journal fails at start-up.
        self._recovery = asyncio.create_task(self._recover())

    async def _recover(self) -> None:
        journal = self.journal
        for info in await journal.call(lambda: list(journal.every(status="running"))):
            try:
                if info.agent in self.agents and await journal.call(is_served, journal, info.id):
                    while self.live.is_full():
                        await asyncio.sleep(RECHECK_SECONDS)
                    with suppress(RunBusy):  # Another host has it.
                        await self.decide(info.id, ())
            except Exception as error:  # Such as the user's `context` raising.
                log_failure(info.id, error)

    async def close(self, patience: float = 30) -> None:
        """Let calls in progress finish, and leave their runs for the next host."""
        self.live.closing = True
        if self._recovery:
            self._recovery.cancel()
            await asyncio.wait([self._recovery])
        try:
            await asyncio.wait_for(self.live.drain(abandon_calls=False), patience)
        except TimeoutError:
            await self.live.drain(abandon_calls=True)
        self.live.followers.wake_all()

    @property
    def closing(self) -> bool:
        return self.live.closing

    def setup(self, agent: str) -> Setup:
        if agent not in self.setups:
            raise RunNotFound(
                f"There is no agent {agent!r}. Choose from: {', '.join(self.setups)}."
            ).coded("no_agent", name=agent)
        return self.setups[agent]

    async def info(self, run_id: str, owner: str, agent: str | None = None) -> RunInfo:
        return await self.journal.call(owned, self.journal, run_id, owner, agent)

    async def state(self, run_id: str, until: int | None = None) -> State:
        return await self.journal.call(history.load, self.journal, run_id, until)

    def attends(self, run_id: str) -> bool:
        """Whether this process is working on the run, or about to."""
        return run_id in self.live.at_work or run_id in self._turns

    async def start(
        self,
        agent: str,
        prompt: Prompt,
        owner: str = "",
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
        meta: dict[str, Any] | None = None,
    ) -> str:
        """Cancelling this while it reads the files starts nothing.

        `files` from a caller must be `(name, bytes)` or Media: a string is read or fetched.
        """
        meta = {"served": True, **(meta or {})}
        about = {"owner": owner, "files": files, "conversation": conversation, "meta": meta}
        return await self._begin(self.setup(agent), prompt, run_id, about)

    async def _begin(
        self, setup: Setup, prompt: Prompt, run_id: str | None, about: dict[str, Any]
    ) -> str:
        start = partial(control.start, setup, prompt, run_id=run_id, **about)
        opening = partial(start, context=self.context(about["owner"]), change_context=True)
        try:
            return await self.live.launch(opening)
        except RunBusy:  # The same request again, while the first is at work.
            assert run_id
            return run_id

    def follow(self, run_id: str, after: int = 0) -> AsyncGenerator[ev.Event, None]:
        """Events past the seq `after`, recorded and then live, until the run pauses, ends or fails.

        It also returns, with no such last event, when this host shuts down.
        """
        return self.live.followers.follow(run_id, after, lambda: self.closing)

    async def wait(self, run_id: str, after: int = 0) -> None:
        """Returns when `follow` would."""
        async for _ in self.follow(run_id, after):
            pass

    async def decide(self, run_id: str, decisions: Sequence[ev.Decided]) -> None:
        """Record the decisions, and set the run going. With none, it is only set going."""
        # A caller who hangs up half way must not leave the run suspended.
        await asyncio.shield(self.live.errand(self._deliver(run_id, decisions)))

    async def _deliver(self, run_id: str, decisions: Sequence[ev.Decided]) -> None:
        async with self._turns.setdefault(run_id, asyncio.Lock()):
            if decisions and run_id in self.live.at_work:  # Other calls are still at work.
                driver, task = self.live.at_work[run_id]
                first = not driver.taken
                if await driver.take(decisions):
                    if first and driver.taken:
                        self.live.errand(self._resume_after(driver, task))
                    return
                await asyncio.wait([task])
            await self.live.launch(partial(self.reopen, run_id, decisions))

    async def _resume_after(self, driver: Driver, task: asyncio.Task[Any]) -> None:
        turn = self._turns.setdefault(driver.run_id, asyncio.Lock())
        await asyncio.wait([task])
        async with turn:
            reopening = partial(self.reopen, driver.run_id, [*driver.taken.values()])
            try:
                with suppress(RunBusy, Overloaded):  # A later answer has it, or the next host.
                    await self.live.launch(reopening, admitted=True)
            except Exception as error:
                log_failure(driver.run_id, error, "cannot go on")

    async def ask_about(self, info: RunInfo, ids: Collection[str]) -> None:
        """Make calls that a dead process left at work ready to be decided."""
        if info.status == "running" and not self.attends(info.id):
            await claims.ask_about(self.journal, info.id, ids)

    async def carry_on(self, info: RunInfo, *, failed: bool = False) -> None:
        """Take up a run whose host has died and, with `failed`, one that has failed."""
        idle = await self.journal.call(has_no_writer, self.journal, info)
        if idle or (failed and info.status == "failed"):
            with suppress(RunBusy):
                await self.decide(info.id, ())

    async def reopen(self, run_id: str, decisions: Sequence[ev.Decided] = ()) -> Driver:
        """Become the run's writer. The caller must drive it."""
        info = await self.journal.call(self.journal.info, run_id)
        setup, context = self.setup(info.agent), self.context(info.owner)
        # It is the owner's own, whoever decides, so it may differ only as the owner has.
        return await control.reopen(setup, run_id, decisions, context=context, change_context=True)

    async def cancel(self, run_id: str) -> None:
        await self.live.halt(run_id, Driver.cancel)
        await claims.cancel(self.journal, run_id)
        self.live.followers.wake(run_id)

    def abandon(self, run_id: str) -> None:
        """Its caller gave up: cancel the run, once its calls in progress have finished."""
        if not self.closing:  # A shutdown cuts callers off, and that is not their wish.
            self.live.errand(self._wind_down(run_id))

    async def _wind_down(self, run_id: str) -> None:
        await self.live.halt(run_id, Driver.suspend)
        await self.cancel(run_id)
