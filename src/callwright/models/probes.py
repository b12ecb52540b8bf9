"""Asks llama.cpp, vLLM and Ollama what their replies leave unsaid."""

import asyncio
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from callwright.errors import ContextTooLong, ModelError
from callwright.messages import to_bytes
from callwright.models.model import Model
from callwright.models.providers import PROVIDERS
from callwright.net import bodies
from callwright.net.sockets import Claim

if TYPE_CHECKING:
    from callwright.net.route import Route

# In each of Ollama's Chat replies, which gives it away at any address.
OLLAMA_SIGNATURE = re.compile(rb'"system_fingerprint": ?"fp_ollama"')
MALFORMED = (LookupError, TypeError, AttributeError, ValueError, OverflowError)
_MAX_BYTES = 2**20
_LLAMA_SECONDS = 30
_QUICK_SECONDS = 10


async def learn_llama(model: Model, route: "Route", claim: Claim) -> None:
    """llama.cpp drops tools or calls that its template cannot take, and only /props says so."""
    # It closes a connection after a stream without saying so, which would cost a retry.
    route.headers["Connection"] = "close"
    status, facts = await _ask(route, claim, "/props", min(model.timeout, _LLAMA_SECONDS))
    dialect = model.dialect
    if model.protocol == "chat" and dialect.forcing != "no":
        dialect.forcing = PROVIDERS["llamacpp"].forcing
    with suppress(*MALFORMED):
        can = facts["chat_template_caps"]
        whole = can["supports_tools"] and can.get("supports_tool_calls", True)
        if model.protocol == "chat" and not whole:
            dialect.tool_format = dialect.tool_format or model.family.text_format
        window = facts["default_generation_settings"]["n_ctx"]
        model.context_window = min(model.context_window, window or model.context_window)
    if status:  # Otherwise it may not have started yet, so the next request asks again.
        model.probed = status != 503  # Still loading the model.


async def learn_vllm(model: Model, route: "Route", claim: Claim) -> None:
    """If its template drops earlier calls, a longer call adds no tokens to the prompt."""
    counts = []
    for arguments in ('{"a":"b"}', '{"a":"b c d e f g"}'):
        call = {
            "id": "a" * 9,
            "type": "function",
            "function": {"name": "f", "arguments": arguments},
        }
        messages = [
            {"role": "user", "content": "Hi"},
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "content": "ok", "tool_call_id": call["id"]},
        ]
        asked = to_bytes({"model": model.name, "messages": messages})
        _, answer = await _ask(route, claim, "/tokenize", _QUICK_SECONDS, asked)
        if not (isinstance(answer, dict) and answer.get("count")):
            break
        counts.append(answer["count"])
    if len(counts) == 2 and counts[0] == counts[1]:
        model.dialect.tool_format = model.family.text_format
    model.probed = True


async def check_ollama(model: Model, route: "Route", claim: Claim, tokens: int) -> None:
    """Ollama answers a request that is too long by dropping its oldest messages, without a word.

    For when a reply begins: only a loaded model has a window, and a reload can change it.
    """
    if not model.probed and model.protocol == "chat" and await _drops_calls(model, route, claim):
        model.dialect.tool_format = model.dialect.tool_format or model.family.text_format
    _, running = await _ask(route, claim, "/api/ps", _QUICK_SECONDS)
    given, actual = model.given_window, _window(model, running)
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


async def _drops_calls(model: Model, route: "Route", claim: Claim) -> bool:
    """Ollama can show the prompt that its template makes of a call."""
    call = {"function": {"name": "f", "arguments": {"a": "zebra"}}}
    asked = {
        "model": model.name,
        "messages": [
            {"role": "user", "content": "Hi"},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "content": "ok"},
        ],
        "tools": [{"type": "function", "function": {"name": "f"}}],
        "stream": False,
        "_debug_render_only": True,
        "options": {"num_predict": 1},  # For a version that would answer instead.
    }
    _, answer = await _ask(route, claim, "/api/chat", _QUICK_SECONDS, to_bytes(asked))
    with suppress(*MALFORMED):
        prompt = answer["_debug_info"]["rendered_template"]
        return "Hi" in prompt and "zebra" not in prompt
    return False


def _window(model: Model, running: Any) -> int | None:
    names = (model.name.lower(), f"{model.name.lower()}:latest")
    with suppress(*MALFORMED):
        for loaded in running["models"]:
            if loaded["name"].lower() in names and (window := int(loaded["context_length"])) > 0:
                return window
    return None


async def _ask(
    route: "Route", claim: Claim, path: str, seconds: float, body: bytes | None = None
) -> tuple[int, Any]:
    """The status and the JSON at `path`, beside the API. With no answer, the status is 0."""
    url = route.url.with_path(re.sub(r"(/v1)?/(chat/completions|\w+)$", path, route.url.path))
    try:
        async with asyncio.timeout(seconds), route.request(claim, body, url) as response:
            return response.status, bodies.as_json(await bodies.start_of(response, _MAX_BYTES))
    except (ModelError, TimeoutError):
        return 0, None
