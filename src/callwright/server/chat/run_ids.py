"""Run ids that follow from a request's digest, so that servers need share only their journal.

Equal requests take one slot after another. A retry finds the latest, and two servers that both
prepare the same request choose the same free slot, of which the journal makes one run.
"""

import hashlib
import time

from callwright.hosting.records import look_up
from callwright.journal import Journal, RunInfo

# Slots start afresh each day. A deleted run's id, and with it the idempotency keys of its calls,
# would otherwise come round again.
_DAY = 86_400


def find(journal: Journal, digest: str, days_ago: int = 0) -> tuple[RunInfo | None, str]:
    """The day's latest run of this request, and the id for its next. It takes log(runs) reads."""
    # Each request's day begins at its own time, and so not when all the nightly jobs do.
    day = (int(time.time()) + int(digest[:8], 16)) // _DAY - days_ago
    latest, free, stride = None, "", 1
    while stride:
        # Counted from the last run found, so a deleted run leaves no gap with others beyond it.
        place = f"{digest} {day} {latest.created if latest else ''} {stride}"
        slot = hashlib.sha256(place.encode()).hexdigest()[:16]
        if found := look_up(journal, slot):
            latest = found
        else:
            free = slot
        stride = stride // 2 if free else stride * 2
    return latest, free
