"""Hands runs to the workers from Python."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from callwright.agent import Agent
from callwright.agent.attachments import File
from callwright.agent.prompt import Prompt
from callwright.cluster.hosting import ClusterHosting
from callwright.errors import ConfigError
from callwright.journal import RunInfo
from callwright.journal.base import not_found
from callwright.record import decisions
from callwright.record.decisions import Answers
from callwright.result import Result


class Cluster:
    """Submits runs to the workers of a cluster.

    Use it with `async with`. A run outlives the block, and any process can await its result.
    """

    def __init__(self, agent: Agent, *, temporal: str, journal: Any = None) -> None:
        self._agent = agent.name
        self._host = ClusterHosting(agent, temporal=temporal, journal=journal)

    async def __aenter__(self) -> Self:
        await self._host.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._host.close()

    async def submit(
        self,
        prompt: Prompt,
        *,
        files: Sequence[File] = (),
        conversation: str | None = None,
        run_id: str | None = None,
    ) -> str:
        """Queue a run and return its id. With a `run_id`, submitting again is harmless."""
        return await self._open().start(
            self._agent, prompt, files=files, conversation=conversation, run_id=run_id
        )

    async def result(self, run_id: str) -> Result:
        """Wait until the run is done, stopped or paused. A failed run raises RunError."""
        return await self._host.result((await self._info(run_id)).id)

    async def resume(
        self,
        run_id: str,
        *,
        approve: Answers = (),
        deny: Answers = (),
        results: Mapping[str, Any] | None = None,
    ) -> None:
        """Queue a paused or failed run again. The arguments are those of `Agent.resume`."""
        given = decisions.gather(approve, deny, results)
        await self._host.decide((await self._info(run_id)).id, given)

    async def cancel(self, run_id: str) -> None:
        """End a run for good, on whichever worker has it."""
        await self._host.cancel((await self._info(run_id)).id)

    def _open(self) -> ClusterHosting:
        if self._host.closing:
            raise ConfigError("Use the cluster inside `async with Cluster(...) as cluster:`.")
        return self._host

    async def _info(self, run_id: str) -> RunInfo:
        host = self._open()
        info = await host.patiently(host.journal.info, run_id)
        if info.agent != self._agent:
            raise not_found(run_id)
        return info
