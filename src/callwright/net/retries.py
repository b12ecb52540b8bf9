"""Which trouble passes, and how long to wait before trying again."""

import random
import time
from collections.abc import Mapping
from contextlib import suppress


def passes(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """The seconds that a refusal asks for."""
    from email.utils import parsedate_to_datetime

    for name, each_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) / each_second) >= 0:
                return seconds
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def pause(
    failures: int, asked: float | None = None, *, first: float = 0.5, longest: float = 30
) -> float:
    """What was `asked`, or else a wait that doubles with each failure."""
    # With jitter: clients that were refused together must not all come back together.
    if asked is not None:
        return asked * random.uniform(1, 1.2)
    return min(longest, first * 2.0 ** min(failures - 1, 20)) * random.uniform(0.5, 1)
