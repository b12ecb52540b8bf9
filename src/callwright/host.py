"""`Host`: runs that outlive the connection that asked for them, here or on a cluster's workers."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any, Self

from callwright import events as ev
from callwright.agent import Agent
from callwright.agent.attachments import File
from callwright.agent.prompt import Prompt
from callwright.callers import check_name, decider
from callwright.errors import ConfigError
from callwright.hosting.hosting import Hosting
from callwright.hosting.runs import Page, Runs, WaitingCall, inbox_page
from callwright.journal import RunInfo
from callwright.record.decisions import Answers, gather
from callwright.record.holding import withheld
from callwright.result import Result


class Host:
    """Runs that outlive the request that started them.

    Use it on one event loop. With `owner=` or `by=`, a run that is not theirs does not exist.
    """

    def __init__(
        self,
        agents: Agent | Iterable[Agent],
        *,
        journal: Any = None,
        temporal: str | None = None,
        max_runs: int = 1000,
    ) -> None:
        # For Callwright's own server; not part of the public surface.
        self.hosting = hosting_of(agents, temporal, journal=journal, max_runs=max_runs)
        self.runs = Runs(self.hosting.journal)
        self._is_open, self._opening = False, asyncio.Lock()

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        """Carry on the runs that an earlier process left. The first use does this too."""
        async with self._opening:
            await self.hosting.open()
            self._is_open = True

    async def close(self, patience: float = 30) -> None:
        """Give calls in progress that many seconds, and leave their runs for the next host."""
        await self.hosting.close(patience)

    async def start(
        self,
        prompt: Prompt,
        *,
        agent: str | None = None,
        owner: str | None = None,
        conversation: str | None = None,
        run_id: str | None = None,
        files: Sequence[File] = (),
        metadata: Mapping[str, Any] | None = None,
    ) -> str:
        """The run's id, once it is recorded. With a `run_id`, starting again is harmless."""
        hosting = await self._opened()
        if agent is None and len(hosting.agents) > 1:
            raise ConfigError(f"Say which agent: agent= takes one of {', '.join(hosting.agents)}.")
        if owner is not None:
            check_name("owner", owner)
        about: dict[str, Any] = {"files": files, "conversation": conversation, "run_id": run_id}
        name = next(iter(hosting.agents)) if agent is None else agent
        starting = hosting.start(name, prompt, owner or "", metadata=metadata, **about)
        # A caller who leaves just as the run is recorded would otherwise cancel it.
        return await asyncio.shield(hosting.live.errand(starting))

    async def follow(
        self, run_id: str, *, owner: str | None = None, after: int = 0
    ) -> AsyncGenerator[ev.Event, None]:
        """The events past the seq `after`, until the run pauses, ends or fails."""
        if type(after) is not int or not 0 <= after < 2**31:
            raise ConfigError(f"after= takes an event's seq, a whole number, not {after!r:.40}.")
        await self._info(run_id, owner)
        async with aclosing(self.hosting.follow(run_id, after)) as events:
            async for event in events:
                if isinstance(event, ev.RunEnded):
                    event = replace(event)  # The recorded one must not keep the result alive.
                    event.result = await self.hosting.result_at(run_id, event)
                yield withheld(event)

    async def result(self, run_id: str, *, owner: str | None = None) -> Result:
        """Wait until the run is done, stopped or paused. A failed run raises RunError."""
        return await self.hosting.result((await self._info(run_id, owner)).id)

    async def decide(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[Any, Any] | None = None,
        by: str | None = None,
        roles: Iterable[str] = (),
    ) -> None:
        """As `Agent.resume`, but it returns once the decisions are recorded."""
        hosting, caller = await self._opened(), decider(by, roles)
        given = gather(approve, deny, results, caller)
        ids = {decision.id for decision in given}
        info = await (hosting.open_to(caller, run_id, ids) if by else self._info(run_id, None))
        await hosting.ask_about(info, ids)
        await hosting.decide(run_id, given)
        await hosting.check_taken(info, given)

    async def inbox(
        self, by: str, roles: Iterable[str] = (), *, limit: int = 100, before: str | None = None
    ) -> Page[WaitingCall]:
        """The calls in other people's runs that this person may decide, newest first."""
        check_name("by", by)
        inbox = (await self._opened()).inbox
        return await inbox_page(inbox, decider(by, roles), limit, before)

    async def cancel(self, run_id: str, *, owner: str | None = None) -> None:
        """End a run for good, whether it is paused or at work."""
        await self.hosting.cancel((await self._info(run_id, owner)).id)

    async def _opened(self) -> Hosting:
        if not self._is_open:
            await self.open()
        return self.hosting

    async def _info(self, run_id: str, owner: str | None) -> RunInfo:
        hosting = await self._opened()
        if not isinstance(run_id, str):
            raise ConfigError("A run is named by its id, which is text.")
        if owner is None:
            return await hosting.patiently(hosting.journal.info, run_id)
        return await hosting.info(run_id, owner)


def hosting_of(agents: Agent | Iterable[Agent], temporal: str | None, **options: Any) -> Hosting:
    if not temporal:
        return Hosting(agents, **options)
    from callwright.cluster.hosting import ClusterHosting

    return ClusterHosting(agents, temporal=temporal, **options)
