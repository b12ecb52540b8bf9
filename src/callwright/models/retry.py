"""Gets a reply despite passing trouble, by repeating the model request and nothing else."""

import asyncio
from collections.abc import Awaitable, Callable

from callwright.errors import ServiceError
from callwright.models.adapting import Adapted
from callwright.models.draft import Completion, Show
from callwright.models.exchange import exchange
from callwright.models.model import Model
from callwright.models.request import Request
from callwright.net import retries

_LONGEST_RETRY_AFTER = 120
_MAX_ADAPTATIONS = 8


async def complete(
    model: Model,
    request: Request,
    show: Show | None,
    on_retry: Callable[[ServiceError, float], Awaitable[None]],
) -> Completion:
    failures = adaptations = 0
    while True:
        try:
            return await exchange(model, request, show)
        except ServiceError as error:
            if isinstance(error, Adapted):
                adaptations += 1
                request = error.change(request) if error.change else request
            else:
                failures += 1
            asked = error.retry_after
            spent = failures > model.retries or adaptations > _MAX_ADAPTATIONS
            if spent or (asked or 0) > _LONGEST_RETRY_AFTER:
                later = f"in {asked:.0f} s" if asked else "later"
                tries = "one try" if (count := failures + adaptations) == 1 else f"{count} tries"
                error.args = (f"{error} Gave up after {tries}; resume the run {later}.",)
                raise
            wait = retries.pause(failures, asked)
            await on_retry(error, wait)
        await asyncio.sleep(wait)
