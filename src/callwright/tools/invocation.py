"""Runs a tool, and turns what it raises into text for the model."""

import asyncio
import inspect
import logging
import re
from functools import partial
from typing import Any

from callwright.errors import OutcomeUnknown, ToolError
from callwright.redaction import mask_passwords, redact_error
from callwright.threads import Job
from callwright.tools.iterators import collected, drained
from callwright.tools.questions import Question
from callwright.tools.tool import Tool
from callwright.tools.validation import shorten

_MAX_ERROR_LENGTH = 2000
_LOST = re.compile("Timeout|Disconnected|ConnectionReset|RemoteProtocol|ReadError|IncompleteRead")
_NEVER_SENT = re.compile("Connect(ion)?Timeout|PoolTimeout")


async def invoke(
    tool: Tool,
    positional: list[Any],
    named: dict[str, Any],
    timeout: float | None,
    *,
    stays: bool = False,
) -> Any:
    """The tool's value. Its failure is a ToolError, or OutcomeUnknown if it may still act.

    With `stays`, an event loop that is ending waits for a blocking tool, to hear what it did.
    """
    work, job = partial(tool.function, *positional, **named), None
    try:
        async with asyncio.timeout(timeout) as clock:
            if inspect.iscoroutinefunction(tool.function):
                value = work()
            else:
                job = Job(lambda: drained(work()))
                value = await job.result(lambda: stays and not clock.expired())
            return await collected(await value if inspect.isawaitable(value) else value)
    except Question:
        raise
    except ToolError as error:
        # Known keys are left to the run, which notes that it masked them.
        if (safe := mask_passwords(str(error))) == str(error):
            raise
        raise (OutcomeUnknown if isinstance(error, OutcomeUnknown) else ToolError)(safe) from None
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        task = asyncio.current_task()
        if isinstance(error, asyncio.CancelledError) and task and task.cancelling():
            raise
        if not clock.expired():
            _log(tool, error)
            detail = shorten(redact_error(str(error)), _MAX_ERROR_LENGTH)
            failure = OutcomeUnknown if _answer_was_lost(error) else ToolError
            raise failure(f"{type(error).__name__}: {detail}".removesuffix(": ")) from error
    if job and not job.began:
        raise ToolError(f"Not run: no thread came free for {tool.name} within {timeout:.3g} s.")
    late = f"{tool.name} did not finish within {timeout:.3g} s."
    if tool.repeatable:
        raise ToolError(late)
    raise OutcomeUnknown(f"{late} It may still take effect, so do not call it again.")


def _answer_was_lost(error: BaseException) -> bool:
    """Whether a request may have gone out. By name, so that no client library is imported."""
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    return bool(_LOST.search(names) and not _NEVER_SENT.search(names))


def _log(tool: Tool, error: BaseException) -> None:
    logger = logging.getLogger("callwright")
    if logger.isEnabledFor(logging.INFO):
        from traceback import format_exception

        logger.info("%s raised:\n%s", tool.name, redact_error("".join(format_exception(error))))
