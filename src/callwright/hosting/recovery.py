"""Carries on the runs that an earlier host left unfinished."""

import asyncio
from collections.abc import Container
from contextlib import suppress

from callwright.errors import RunBusy
from callwright.hosting.deciding import Decisions
from callwright.hosting.live import RECHECK_SECONDS, LiveRuns, log_failure
from callwright.hosting.records import is_served
from callwright.journal import Journal


async def recover(
    journal: Journal, agents: Container[str], live: LiveRuns, decisions: Decisions
) -> None:
    for info in await journal.call(lambda: list(journal.every(status="running"))):
        try:
            if info.agent in agents and await journal.call(is_served, journal, info.id):
                while live.is_full():
                    await asyncio.sleep(RECHECK_SECONDS)
                with suppress(RunBusy):  # Another host has it.
                    await decisions.deliver(info.id, ())
        except Exception as error:  # Such as the user's `context` raising.
            log_failure(info.id, error)
