"""Ollama answers a request that is too long by dropping its oldest messages, without a word."""

import asyncio
import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from callwright.errors import ContextTooLong
from callwright.models.model import Model
from callwright.models.providers import PROVIDERS
from callwright.net import http

if TYPE_CHECKING:
    from callwright.models.route import Route

# In each of its Chat replies, which gives it away at any address.
SIGNATURE = re.compile(rb'"system_fingerprint": ?"fp_ollama"')
_MAX_BYTES = 2**20
_SECONDS = 10


async def check_window(model: Model, route: "Route", tokens: int) -> None:
    """For when a reply begins: only a loaded model has a window, and a reload can change it."""
    given, actual = model.given_window, await _window(model, route)
    if actual:
        model.context_window = min(actual, given or actual)
    elif not (given or model.probed):
        model.context_window = PROVIDERS["ollama"].context_window
    model.probed = True
    if tokens > (window := actual or model.context_window):
        raise ContextTooLong(
            f"The request is about {tokens:,} tokens, and Ollama drops what does not fit in "
            f"{window:,}. Shorten the input, or restart Ollama with a larger OLLAMA_CONTEXT_LENGTH"
            + ("." if actual else " and pass that as context_window, since it reported no size.")
        )


async def _window(model: Model, route: "Route") -> int | None:
    import aiohttp

    session = await http.session()
    url = route.url.with_path(re.sub(r"(/v1)?/(chat/completions|\w+)$", "/api/ps", route.url.path))
    names = (model.name.lower(), f"{model.name.lower()}:latest")
    malformed = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
    with suppress(aiohttp.ClientError, TimeoutError, *malformed):
        async with (
            asyncio.timeout(_SECONDS),
            session.get(url, headers=route.headers, proxy=route.proxy, allow_redirects=False) as ps,
        ):
            body = await http.start_of(ps.content, _MAX_BYTES)
        for loaded in json.loads(body)["models"]:
            if loaded["name"].lower() in names and (window := int(loaded["context_length"])) > 0:
                return window
    return None
