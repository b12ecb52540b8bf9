"""How a command ends."""

from enum import IntEnum

from callwright.cli.text import note
from callwright.errors import ConfigError, JournalError, ModelError, RunError

_REMEDIES = {
    "pass Model(api_key=...)": "pass --api-key",
    "give the server's base URL": "give the server's --base-url",
    "with by= and roles=": "with --by and --role",
    "as in results={ID: ANSWER}": "with --result ID=ANSWER",
    "resume it with takeover": "resume it with --takeover",
    ", or give `async def workflow(run)`": "",
}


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
    message = str(error)
    for in_python, as_flag in _REMEDIES.items():
        message = message.replace(in_python, as_flag)
    note(f"Error: {message}")
