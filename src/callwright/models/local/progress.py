"""What the user is told while a model is prepared."""

import time
from collections.abc import Callable

Say = Callable[[str], None]


def readable_size(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


class Progress:
    """Whole lines, and few of them, so that terminals, notebooks and logs all read well."""

    def __init__(self, activity: str, say: Say) -> None:
        self._activity, self._say = activity, say
        self._percent, self._when = 0, time.monotonic()

    def __call__(self, share: float) -> None:
        percent, now = int(share * 100), time.monotonic()
        if percent > self._percent and (percent == 100 or now - self._when >= 4):
            self._percent, self._when = percent, now
            self._say(f"  {self._activity}: {percent}%")
