"""Ends the runs whose approval has not come in time. A late decision is refused without this."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress

from callwright.errors import CallwrightError
from callwright.journal import Journal
from callwright.record import claims
from callwright.run.setup import Setup, agents_within

_EVERY_SECONDS = 1
_AT_A_TIME = 500


async def keep_expiring(journal: Journal, setups: Iterable[Setup]) -> None:
    if not any(each.approval_timeout for setup in setups for each in agents_within(setup)):
        return
    while True:
        with suppress(CallwrightError):  # The journal may be away for a while.
            for info in await journal.call(
                journal.waiting, limit=_AT_A_TIME, expired_at=time.time()
            ):
                with suppress(CallwrightError):  # It is still at work, or damaged.
                    await claims.expire(journal, info.id)
        await asyncio.sleep(_EVERY_SECONDS)
