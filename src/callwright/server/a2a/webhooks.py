"""Tells each webhook when its task stops. The journal is watched, so any process may be the cause.

Each webhook has its own asyncio task, which keeps its notifications in order and delays no other.
"""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

from yarl import URL

from callwright import events as ev
from callwright.background import in_thread
from callwright.errors import RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.hosting.live import RECHECK_SECONDS, log_failure
from callwright.journal import RunInfo
from callwright.net import retries
from callwright.server.a2a.delivery import Config, Hosts, payload
from callwright.server.a2a.hook_store import Hook, HookStore
from callwright.server.a2a.tasks import Record

MAX_TRIES = 8
FIRST_WAIT, LONGEST_WAIT = 1.0, 60.0
# For all the waiting tasks together. A change that this process makes is heard of at once.
_LOOKS_A_SECOND = 200


class Webhooks:
    def __init__(self, host: Hosting, listed: Iterable[str]) -> None:
        self._host, self._hosts, self._store = host, Hosts(listed), HookStore(host.journal)
        self._watchers: dict[int, asyncio.Task[None]] = {}

    async def open(self) -> None:
        for agent in self._host.agents:
            for hook in await in_thread(self._store.where, agent=agent):
                self._start(hook)

    async def close(self) -> None:
        """What was not delivered is left for the next server."""
        for watcher in (watchers := list(self._watchers.values())):
            watcher.cancel()
        await asyncio.gather(*watchers, return_exceptions=True)
        await in_thread(self._store.close)

    async def check(self, owner: str, task_id: str, config: Config) -> None:
        self._hosts.check(config)
        await in_thread(self._store.check_room, owner, task_id, config.id)

    async def add(self, info: RunInfo, config: Config, *, legacy: bool) -> None:
        """In place of any that has its id."""
        earlier = await self._of(info, id=config.id)
        if hook := await in_thread(self._store.put, info, config, legacy):
            for replaced in earlier:
                self._stop(replaced)
            self._start(hook)

    async def configs(self, info: RunInfo) -> list[Config]:
        return [hook.config for hook in await self._of(info)]

    async def delete(self, info: RunInfo, id_: str) -> None:
        for hook in await self._of(info, id=id_):
            await in_thread(self._store.delete, hook)
            self._stop(hook)

    async def _of(self, info: RunInfo, **equal: str) -> list[Hook]:
        return await in_thread(self._store.where, task=info.id, created=info.created, **equal)

    def _start(self, hook: Hook) -> None:
        if hook.number not in self._watchers:
            self._watchers[hook.number] = watcher = asyncio.create_task(self._keep_watching(hook))
            watcher.add_done_callback(lambda _: self._watchers.pop(hook.number))

    def _stop(self, hook: Hook) -> None:
        if watcher := self._watchers.get(hook.number):
            watcher.cancel()

    async def _keep_watching(self, hook: Hook) -> None:
        failures = 0
        while True:
            try:
                with suppress(RunNotFound):
                    await self._watch(hook)
                if not self._host.closing:
                    await in_thread(self._store.delete, hook)
                return
            except Exception as error:  # The journal may be away for a while.
                if (failures := failures + 1) == 1:
                    log_failure(hook.task, error, "cannot be watched for its webhook just now")
                await asyncio.sleep(retries.pause(failures, longest=LONGEST_WAIT))

    async def _watch(self, hook: Hook) -> None:
        """Until the task has ended and the webhook has been told, or the server closes."""
        host, journal, seen = self._host, self._host.journal, hook.seen
        while not host.closing:
            with host.live.followers.seat(hook.task) as news:
                info = await journal.call(journal.info, hook.task)
                if info.created != hook.created:
                    return
                if info.status == "paused" and info.seq <= seen:
                    patience = max(RECHECK_SECONDS, len(self._watchers) / _LOOKS_A_SECOND)
                    with suppress(TimeoutError):
                        async with asyncio.timeout(patience):
                            await news.get()
                    continue
            for seq in await journal.call(self._stops, hook.task, seen, info.seq):
                await self._notify(hook, seq)
                await in_thread(self._store.advance, hook, seq)
            seen = info.seq
            if info.status == "running":
                await host.wait(hook.task, seen)
            elif info.status != "paused":
                return

    def _stops(self, task_id: str, after: int, until: int) -> list[int]:
        events = self._host.journal.read(task_id, after, until - after)
        return [event.seq for event in events if isinstance(event, ev.RunEnded | ev.RunFailed)]

    async def _notify(self, hook: Hook, seq: int) -> None:
        journal, config = self._host.journal, hook.config

        def as_it_was() -> bytes:
            record = Record(journal, journal.read(hook.task, limit=seq))
            return payload(record.task(), legacy=hook.legacy)

        body = await in_thread(as_it_was)
        for tries in range(1, MAX_TRIES + 1):
            # Another server may have deleted it, or told it.
            stored = await in_thread(self._store.where, number=hook.number)
            if not stored or stored[0].seen >= seq:
                return
            if not (failure := await self._hosts.post(config, body)):
                return
            if tries == MAX_TRIES or not failure.may_pass:
                warning = "Task %r could not notify %s: %s."
                host = URL(config.url).raw_host  # The rest may hold a secret.
                logging.getLogger("callwright").warning(warning, hook.task, host, failure.why)
                return
            wait = retries.pause(tries, failure.asked_wait, first=FIRST_WAIT, longest=LONGEST_WAIT)
            await asyncio.sleep(min(wait, LONGEST_WAIT))
