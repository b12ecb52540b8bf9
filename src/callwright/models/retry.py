"""Gets a reply despite passing trouble, by repeating the model request and nothing else."""

import logging
from collections.abc import Awaitable, Callable

from callwright.errors import ServiceError
from callwright.models.adapting import Adapted
from callwright.models.draft import Completion, Show
from callwright.models.exchange import exchange
from callwright.models.model import Model
from callwright.models.request import Request
from callwright.net import retries

# In seconds: the longest wait that a service may ask for, and the same if a fallback is at hand.
_LONGEST_WAIT, _LONGEST_BEFORE_FALLBACK = 600, 120
# Rate limits count by the minute, so four waits that double from here must add up to one.
_FIRST_RATE_WAIT, _LONGEST_RATE_WAIT = 4, 32
_NOTICEABLE_WAIT = 5
_MAX_ADAPTATIONS = 20


async def complete(
    model: Model,
    request: Request,
    show: Show | None,
    wait_out: Callable[[ServiceError, float], Awaitable[None]],
) -> Completion:
    failures = adaptations = spared = 0
    longest = _LONGEST_BEFORE_FALLBACK if request.has_fallback else _LONGEST_WAIT
    while True:
        try:
            return await _paced(model, request, show)
        except ServiceError as error:
            if isinstance(error, Adapted):
                adaptations += 1
                request = error.change(request) if error.change else request
            elif error.status == 429 and model.pace.is_holding and model.retries and not spared:
                # It went before the pace was known, and now waits its turn.
                spared, error.retry_after = 1, error.retry_after or 0
            else:
                failures += 1
            asked = error.retry_after
            spent = failures > model.retries or adaptations > _MAX_ADAPTATIONS
            if spent or (asked or 0) > longest:
                later = f"in {asked:.0f} s" if asked else "later"
                count = failures + adaptations + spared
                tries = "one try" if count == 1 else f"{count} tries"
                error.args = (f"{error} Gave up after {tries}; resume the run {later}.",)
                raise
            if asked is None and error.status == 429 and not request.has_fallback:
                asked = min(_LONGEST_RATE_WAIT, _FIRST_RATE_WAIT * 2 ** min(failures - 1, 8))
            wait = retries.pause(failures, asked)
            if show is None and wait >= _NOTICEABLE_WAIT:  # Nobody follows the events.
                logging.getLogger("callwright").warning("Waiting %.0f s: %r", wait, str(error))
            await wait_out(error, wait)


async def _paced(model: Model, request: Request, show: Show | None) -> Completion:
    pace, allowance = model.pace, model.allowance
    tokens = request.tokens + pace.output_tokens if allowance.tpm else 0
    ticket = await pace.turn(allowance, tokens, has_fallback=request.has_fallback)
    refused, asked = False, None
    try:
        completion = await exchange(model, request, show)
    except ServiceError as error:
        refused, asked = error.status == 429, error.retry_after
        raise
    finally:
        pace.ended(ticket, refused=refused, asked=asked)
    ticket.tokens = completion.usage.total_tokens
    pace.output_tokens = (3 * pace.output_tokens + completion.usage.output_tokens) // 4
    return completion
