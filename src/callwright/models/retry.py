"""Gets a reply despite passing trouble, by repeating the model request and nothing else."""

import asyncio
import random
from collections.abc import Awaitable, Callable

from callwright.errors import ServiceError
from callwright.models.adapting import Adapted
from callwright.models.draft import Completion, Show
from callwright.models.exchange import exchange
from callwright.models.model import Model
from callwright.models.request import Request

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30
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
            wait = error.retry_after
            if wait is None:
                wait = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** min(failures - 1, 20))
            spent = failures > model.retries or adaptations > _MAX_ADAPTATIONS
            if spent or wait > _LONGEST_RETRY_AFTER:
                later = f"in {wait:.0f} s" if error.retry_after else "later"
                tries = "one try" if (count := failures + adaptations) == 1 else f"{count} tries"
                error.args = (f"{error} Gave up after {tries}; resume the run {later}.",)
                raise
            # Runs that were refused together must not all come back together.
            wait *= random.uniform(1, 1.2) if error.retry_after else random.uniform(0.5, 1)
            await on_retry(error, wait)
        await asyncio.sleep(wait)
