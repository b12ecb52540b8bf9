"""Runs that outlive the requests that start them. Each protocol is a translation of this.

An `owner` is whoever a caller stands for. Pass an id from a caller through `info` before any
other method.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from callwright import events as ev
from callwright.agent import Agent, context_rule, control
from callwright.agent.attachments import File
from callwright.agent.prompt import Prompt
from callwright.agent.terms import Terms
from callwright.callers import Caller
from callwright.errors import ConfigError, Overloaded, RunBusy, RunError, RunNotFound
from callwright.hosting.expiry import keep_expiring
from callwright.hosting.home import named_journal
from callwright.hosting.inbox import Inbox
from callwright.hosting.journals import callers_journal, own_journal
from callwright.hosting.live import RECHECK_SECONDS, LiveRuns, log_failure
from callwright.hosting.records import has_no_writer, is_served, owned
from callwright.journal import RunInfo, open_journal
from callwright.journal.base import not_found
from callwright.record import claims, history
from callwright.record.state import State
from callwright.result import Result
from callwright.run.driver import Driver, result_of
from callwright.run.setup import Setup

T = TypeVar("T")


class Hosting:
    def __init__(
        self,
        agents: Agent | Iterable[Agent],
        *,
        journal: Any = None,
        max_runs: int = 1000,
        context: Callable[[str], Any] | None = None,
    ) -> None:
        """All agents share one journal: the given one, else their own, else the program's.

        `context` stands in for the agents' own.
        """
        listed = [agents] if isinstance(agents, Agent) else list(agents)
        self.agents = {agent.name: agent for agent in listed}
        if not listed or len(self.agents) < len(listed):
            raise ConfigError("Serve one or more agents, each with its own name=.")
        named = journal or own_journal(listed) or named_journal()
        # Set when nobody chose the journal, and so nobody chose to share it.
        self.default_path = None if named else callers_journal()
        self.journal = open_journal(named or self.default_path)
        shared: dict[str, Any] = {"find_context": context_rule(context)} if context else {}
        self.setups = {a.name: replace(a.setup, journal=self.journal, **shared) for a in listed}
        self.max_runs, self.inbox = max_runs, Inbox(self.journal, self.setups)
        self.live = LiveRuns(self.journal, max_runs)
        # One answer to a run at a time, so that a second click finds the first one's effect.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # What it does unasked, from when it opens until it closes.
        self._chores: list[asyncio.Task[None]] = []

    async def open(self) -> None:
        """Carry on the runs that an earlier host left unfinished."""
        self.live.closing = False
        await self.journal.call(self.journal.runs, limit=1)  # A bad journal fails at start-up.
        if not self._chores:
            expiring = keep_expiring(self.journal, self.setups.values())
            self._chores = [asyncio.create_task(self._recover()), asyncio.create_task(expiring)]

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
        chores, self._chores = self._chores, []
        for chore in chores:
            chore.cancel()
        await asyncio.gather(*chores, return_exceptions=True)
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

    async def open_to(self, caller: Caller, run_id: str, ids: Collection[str]) -> RunInfo:
        """The run, if it is the caller's or they are an approver of each of these calls."""
        info = await self.journal.call(self.journal.info, run_id)
        if info.owner != caller.owner and not await self.inbox.holds(caller, info, ids):
            raise not_found(run_id)
        return info

    async def result(self, run_id: str) -> Result:
        """Wait until the run is done, stopped or paused. A failed run raises RunError."""
        while True:
            info = await self.live.followers.at_rest(run_id, lambda: self.closing)
            if info.status == "running":
                self.live.admit()
                continue
            (last,) = await self.patiently(self.journal.read, run_id, info.seq - 1, 1)
            if isinstance(last, ev.RunEnded):
                return await self.result_at(run_id, last)
            assert isinstance(last, ev.RunFailed)
            error = RunError(
                f"Run {run_id} failed, and can be resumed. {last.error}: {last.message}"
            )
            error.run_id = run_id
            raise error

    async def result_at(self, run_id: str, end: ev.RunEnded) -> Result:
        state = await self.patiently(history.load, self.journal, run_id, end.seq)
        setup = Terms.of(state.start.meta).applied_to(self.setup(state.start.agent))
        return result_of(setup, state, end)

    async def patiently(self, read: Callable[..., T], *args: Any) -> T:
        """For someone who is waiting for a run."""
        return await self.journal.call(read, *args)

    async def check_taken(self, info: RunInfo, given: Sequence[ev.Decided]) -> None:
        """A run that has ended takes no decision, and whoever gave one must not think otherwise."""
        state = await self.journal.call(history.alone, self.journal, info)
        for decision in given:
            request, stands = state.requests.get(decision.id), state.decisions.get(decision.id)
            if request and not (stands or state.is_open(request) or decision.verdict == "deny"):
                why = f" ({state.end.reason})" if state.end and state.end.reason else ""
                error = RunError(f"The run ended{why} before {decision.id} was decided.")
                raise error.coded("call_closed")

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
        metadata: Mapping[str, Any] | None = None,
    ) -> str:
        """Cancelling this while it reads the files starts nothing.

        `files` from a caller must be `(name, bytes)` or Media: a string is read or fetched.
        """
        meta = {"served": True, **(meta or {})}
        about = {"owner": owner, "files": files, "conversation": conversation, "meta": meta}
        return await self._begin(self.setup(agent), prompt, run_id, about | {"metadata": metadata})

    async def _begin(
        self, setup: Setup, prompt: Prompt, run_id: str | None, about: dict[str, Any]
    ) -> str:
        opening = partial(control.start, setup, prompt, run_id=run_id, **about)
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
            await self.live.launch(partial(self._reopen, run_id, decisions))

    async def _resume_after(self, driver: Driver, task: asyncio.Task[Any]) -> None:
        turn = self._turns.setdefault(driver.run_id, asyncio.Lock())
        await asyncio.wait([task])
        async with turn:
            reopening = partial(self._reopen, driver.run_id, [*driver.taken.values()])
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
        # One that is ending here has given up its lease, and not yet its place.
        is_here = info.id in self.live.at_work
        idle = not is_here and await self.journal.call(has_no_writer, self.journal, info)
        if idle or (failed and info.status == "failed"):
            with suppress(RunBusy):
                await self.decide(info.id, ())

    async def _reopen(self, run_id: str, decisions: Sequence[ev.Decided]) -> Driver:
        """Become the run's writer. The caller must drive it."""
        info = await self.journal.call(self.journal.info, run_id)
        return await control.reopen(self.setup(info.agent), run_id, decisions)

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
