"""Runs a tool, and turns what it returns or raises into text for the model."""

import asyncio
import json
import logging
from typing import Any, NamedTuple

from callwright import background
from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media, to_json
from callwright.redaction import redact, redact_values
from callwright.tools.tool import Tool
from callwright.tools.validation import shorten

MAX_RESULT_CHARACTERS = 64 * 2**20
_MAX_ERROR_LENGTH = 2000


class Rendered(NamedTuple):
    text: str
    is_json: bool = False
    media: tuple[Media, ...] = ()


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


def render(value: Any) -> Rendered:
    parts = value if isinstance(value, (list, tuple)) else [value]
    if not isinstance(value, str) and any(isinstance(part, Media) for part in parts):
        media = tuple(part for part in parts if isinstance(part, Media))
        texts = [render(part).text for part in parts if not isinstance(part, Media)]
        return Rendered("\n".join(texts) or f"({len(media)} attached)", False, media)
    if isinstance(value, bytes) and (image := Media.sniff(value)):
        return render(image)
    result = Rendered(value) if isinstance(value, str) else _as_json(value)
    if len(result.text) > MAX_RESULT_CHARACTERS:
        return Rendered(
            f"The call succeeded, but its result is over {MAX_RESULT_CHARACTERS:,} characters "
            f"and was not kept. It began: {redact(result.text[:2000])[:1000]}"
        )
    if (safe := redact(result.text)) == result.text:
        return result
    return (
        Rendered(to_json(redact_values(json.loads(result.text), names=True)), True)
        if result.is_json
        else Rendered(safe)
    )


def _as_json(value: Any) -> Rendered:
    try:
        return Rendered(to_json(value), True)
    except (TypeError, ValueError, RecursionError):
        pass
    import pydantic_core

    try:
        return Rendered(to_json(pydantic_core.to_jsonable_python(value, fallback=str)), True)
    except Exception:  # The tool has already acted, so some result must be recorded.
        import reprlib

        return Rendered(reprlib.repr(value))
