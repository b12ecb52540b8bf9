"""Monty starts its threads once, so it works only in the first process that uses it."""

import atexit
import os
from contextlib import ExitStack
from functools import cache

from callwright.errors import ConfigError

_first_process = cache(os.getpid)


def check_not_forked() -> None:
    """Or the script would wait for ever."""
    if _first_process() != os.getpid():
        raise ConfigError(
            "This process was forked from one that had run a script, and so cannot run any. "
            'Fork before the first script, or use multiprocessing.get_context("spawn").'
        )


def closed_at_exit() -> ExitStack:
    """For Monty's workers. A forked child that closed or freed them would hang its parent."""
    held, process = ExitStack(), os.getpid()

    @atexit.register
    def close() -> None:
        if process == os.getpid():
            held.close()
        else:
            import ctypes

            ctypes.pythonapi.Py_IncRef(ctypes.py_object(held))

    return held
