"""What the user is told while a model is prepared."""

import sys
import time
from contextlib import suppress


def say(line: str) -> None:
    with suppress(OSError):  # A closed pipe is no reason to lose a download.
        print(line, file=sys.stderr, flush=True)


def readable_size(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


class Progress:
    """Whole lines, and few of them, so that terminals, notebooks and logs all read well."""

    def __init__(self, activity: str) -> None:
        self._activity = activity
        self._percent, self._when = 0, time.monotonic()

    def __call__(self, share: float) -> None:
        percent, now = int(share * 100), time.monotonic()
        if percent > self._percent and (percent == 100 or now - self._when >= 4):
            self._percent, self._when = percent, now
            say(f"  {self._activity}: {percent}%")
