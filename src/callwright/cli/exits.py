"""How a command ends."""

import sys
from enum import IntEnum

from callwright.cli.text import harmless
from callwright.errors import ConfigError, JournalError, ModelError, RunError


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    PAUSED = 3
    STOPPED = 4
    MODEL = 5
    JOURNAL = 6
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def exit_code(error: BaseException) -> Exit:
    if isinstance(error, ConfigError):
        return Exit.USAGE
    if isinstance(error, ModelError):
        return Exit.MODEL
    return Exit.JOURNAL if isinstance(error, JournalError | RunError) else Exit.FAILED


def complain(error: BaseException) -> None:
    print(f"Error: {harmless(str(error))}", file=sys.stderr)
