"""Common Python that Monty lacks, or that its type checker does not know of."""

# Its own `gather` takes no `return_exceptions`, and no finished result. Its generators are lists.
GATHER, NEXT = "asyncio_gather", "next_of"
PRELUDE = f"""
import asyncio as _asyncio
async def _settled(each, return_exceptions):
    if type(each).__name__.lower() not in ("coroutine", "future"):
        return each
    try:
        return await each
    except Exception as error:
        if return_exceptions:
            return error
        raise
async def {GATHER}(*awaited, return_exceptions=False):
    return await _asyncio.gather(*[_settled(each, return_exceptions) for each in awaited])
def {NEXT}(items, *default):
    return next(iter(items), *default)
"""
_UNLISTED = (
    *(GATHER, NEXT, "map", "filter", "format", "getattr", "hasattr", "setattr", "issubclass"),
    *("ImportError", "UnicodeDecodeError", "UnicodeEncodeError"),
)
DECLARED = "\n".join(["from typing import Any", *(f"{name}: Any = ..." for name in _UNLISTED)])
