"""Runs a tool, and turns what it raises into text for the model."""

import asyncio
import logging
from typing import Any

from callwright import background
from callwright.errors import OutcomeUnknown, ToolError
from callwright.redaction import redact
from callwright.tools.tool import Tool
from callwright.tools.validation import shorten

_MAX_ERROR_LENGTH = 2000


async def invoke(
    tool: Tool, positional: list[Any], named: dict[str, Any], timeout: float | None
) -> Any:
    """The tool's value. Its failure is a ToolError, or OutcomeUnknown if it may still act."""
    try:
        async with asyncio.timeout(timeout) as clock:
            return await background.call(tool.function, *positional, **named)
    except ToolError:
        raise
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        task = asyncio.current_task()
        if isinstance(error, asyncio.CancelledError) and task and task.cancelling():
            raise
        if not clock.expired():
            _log(tool, error)
            detail = shorten(redact(str(error)), _MAX_ERROR_LENGTH)
            raise ToolError(f"{type(error).__name__}: {detail}".removesuffix(": ")) from error
    late = f"{tool.name} did not finish within {timeout:.3g} s."
    if tool.repeatable:
        raise ToolError(late)
    raise OutcomeUnknown(f"{late} It may still take effect, so do not call it again.")


def _log(tool: Tool, error: BaseException) -> None:
    logger = logging.getLogger("callwright")
    if logger.isEnabledFor(logging.INFO):
        from traceback import format_exception

        logger.info("%s raised:\n%s", tool.name, redact("".join(format_exception(error))))
