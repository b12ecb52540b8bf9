"""Waits for what another thread or process does."""

import time


def wait_for(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline, pause = time.monotonic() + seconds, 0.002
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(pause)
        pause = min(pause * 1.1, 0.02)
    return value
