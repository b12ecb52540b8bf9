"""One run for each request, however often its client sends it, and to whichever server.

A first try starts a run, even if an equal request came before. A retry joins the run of its first
try, and starts one only if there is none.
"""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from callwright.errors import RunError
from callwright.hosting.hosting import Hosting
from callwright.hosting.records import look_up, start_of
from callwright.journal import RunInfo
from callwright.server.chat import run_ids
from callwright.server.chat.clients import Client, Intent, Intents

# Prepares and records the run, given its id and meta, and returns its id.
Start = Callable[[str | None, dict[str, Any]], Awaitable[str]]

# How far behind its own retry a first try may arrive.
_OVERTAKEN_SECONDS = 60
# How long after its body the news may come that a caller has left.
_LEAVING_SECONDS = 0.5


class Retries:
    def __init__(self, host: Hosting) -> None:
        self._host, self._journal = host, host.journal
        self._intents = Intents()
        # No other server sees a journal in memory, and it would keep each named run for ever.
        self._shared = host.journal.blocking

    async def plain(self, caller: Client, start: Start) -> Intent:
        """For a request that says only whether it is a retry."""
        earlier = self._earlier if caller.retry else self._overtaker
        intent = await earlier(caller) or self._intents.new(caller)
        intent.add(caller)
        return await _once(intent, partial(self._open, intent, caller, start))

    async def keyed(self, caller: Client, start: Start, run_id: str) -> Intent:
        """For a request that names its run."""
        intent = self.known(caller, run_id)

        async def open_run() -> None:
            if intent.recorded and (info := await self._look_up(run_id)):
                await self._host.carry_on(info, failed=True)
            else:
                await start(run_id, {})

        return await _once(intent, open_run)

    def known(self, caller: Client, run_id: str) -> Intent:
        """For a request that means the same run each time that it is sent."""
        intent = next(iter(self._intents.like(caller)), None) or self._intents.new(caller)
        intent.run_id = run_id
        intent.add(caller)
        return intent

    async def _earlier(self, caller: Client) -> Intent | None:
        """What the caller is retrying."""
        latest = None
        if self._shared:
            latest = await self._latest(caller, 0) or await self._latest(caller, 1)
        since = time.time() - caller.reach
        here = [
            each for each in self._intents.like(caller) if each.current or each.released > since
        ]
        if (
            latest
            and (latest.status == "running" or latest.updated >= since)
            and all(each.run_id != latest.id and each.arrived < latest.created for each in here)
            and not any(each.opening for each in here)
        ):
            intent = self._intents.new(caller)
            intent.run_id, intent.recorded, intent.begun_by_retry = latest.id, True, False
            return intent
        return max(here, key=lambda each: each.likelihood(caller), default=None)

    async def _overtaker(self, caller: Client) -> Intent | None:
        """The first try's own retry, if that got here before it."""
        for intent in self._intents.like(caller):
            if intent.begun_by_retry and await _is_overtaken(caller, intent.arrived):
                intent.begun_by_retry = False
                return intent
        return None

    async def _open(self, intent: Intent, caller: Client, start: Start) -> None:
        if intent.recorded:
            if not (info := await self._look_up(intent.run_id)):
                raise RunError(
                    f"This request was already run as {intent.run_id}, whose record is gone. "
                    "To run it again, send it anew."
                )
            await self._host.carry_on(info)
        elif not self._shared:
            intent.run_id = await start(None, {})
        elif intent.run_id or not await self._place(intent, caller):
            while not await self._take(intent, start, again=bool(caller.retry)):
                intent.run_id = secrets.token_hex(8)

    async def _place(self, intent: Intent, caller: Client) -> bool:
        """Gives it an id. True if that is of a run which its retry began at another server."""
        equal = self._intents.like(caller)
        if not caller.retry and any(each.opening and each is not intent for each in equal):
            intent.run_id = secrets.token_hex(8)  # That one is about to take the free slot.
            return False
        latest, intent.run_id = await self._journal.call(run_ids.find, self._journal, caller.digest)
        if (
            latest
            and latest.created > time.time() - _OVERTAKEN_SECONDS
            and (await self._origin(latest.id)).get("retry")
            and await _is_overtaken(caller, latest.created)
        ):
            intent.run_id = latest.id
            return True
        return False

    async def _take(self, intent: Intent, start: Start, *, again: bool) -> bool:
        """False if the id has gone to an equal request, which is not this one."""
        if again and (info := await self._look_up(intent.run_id)):
            await self._host.carry_on(info)
        else:
            try:
                await start(
                    intent.run_id, {"chat": {"intent": intent.id, "retry": intent.begun_by_retry}}
                )
            except RunError:  # Such as for a file that had changed when the other fetched it.
                if not await self._look_up(intent.run_id):
                    raise
        origin = await self._origin(intent.run_id)
        return bool(
            intent.begun_by_retry or origin.get("retry") or origin.get("intent") == intent.id
        )

    async def _latest(self, caller: Client, days_ago: int) -> RunInfo | None:
        return (await self._journal.call(run_ids.find, self._journal, caller.digest, days_ago))[0]

    async def _look_up(self, run_id: str) -> RunInfo | None:
        return await self._journal.call(look_up, self._journal, run_id)

    async def _origin(self, run_id: str) -> dict[str, Any]:
        start = await self._journal.call(start_of, self._journal, run_id)
        return dict(start.meta.get("chat", {}))


async def _once(intent: Intent, open_run: Callable[[], Coroutine[Any, Any, None]]) -> Intent:
    """Tries that come while the run is being prepared wait for it, and share any refusal."""

    async def work() -> None:
        try:
            await open_run()
            intent.recorded = True
        finally:
            intent.opening = None

    intent.opening = intent.opening or asyncio.create_task(work())
    await asyncio.shield(intent.opening)
    return intent


async def _is_overtaken(caller: Client, since: float) -> bool:
    """A client hangs up before it tries again. A person who asks again waits for the answer."""
    if caller.retry or since < time.time() - _OVERTAKEN_SECONDS:
        return False
    await asyncio.wait([caller.gone], timeout=_LEAVING_SECONDS)
    return caller.gone.done()
