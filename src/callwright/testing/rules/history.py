"""Rules for earlier turns: call ids, roles, and what must come back with a call."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..received import Received
from ..refusal import Rule, require
from ..signing import sign
from .settings import is_thinking_off, kimi_thinks

KIMI_ID = r"functions\.[\w-]+:\d+"
GEMINI_SIGNATURE = "gemini"
LOST_REASONING = "The `reasoning_content` in the thinking mode must be passed back to the API."


def _ids(request: Received) -> Iterator[tuple[str, str]]:
    for i, message in enumerate(request.messages):
        for at, call in enumerate(message.get("tool_calls") or ()):
            yield f"messages[{i}].tool_calls[{at}].id", call["id"]


def _turns_without_reasoning(request: Received) -> list[int]:
    turns = enumerate(request.messages)
    return [i for i, m in turns if m.get("tool_calls") and m.get("reasoning_content") is None]


def short_ids(*, unless: str = "(?!)") -> Rule:
    def rule(request: Received) -> None:
        for where, call_id in _ids(request):
            require(
                len(call_id) <= 40 or re.fullmatch(unless, call_id),
                f"Invalid '{where}': string too long. Expected a string with maximum length 40, "
                f"but got a string with length {len(call_id)} instead.",
                "string_above_max_length",
            )

    return rule


def mistral_turns(request: Received) -> None:
    for _, call_id in _ids(request):
        words = f"Tool call id was {call_id} but must be a-z, A-Z, 0-9, with a length of 9."
        require(re.fullmatch(r"[a-zA-Z0-9]{9}", call_id), words, "3280")
    roles = pairwise(message["role"] for message in request.messages)
    require(("tool", "user") not in roles, "Unexpected role 'user' after role 'tool'")


def deepseek_turns(request: Received) -> None:
    roles = [message["role"] for message in request.messages]
    require("developer" not in roles, "role: unknown variant `developer`")
    if request.tools and not is_thinking_off(request):
        require(not _turns_without_reasoning(request), LOST_REASONING)


def kimi_turns(request: Received) -> None:
    for i in _turns_without_reasoning(request):
        require(
            not kimi_thinks(request),
            "thinking is enabled but reasoning_content is missing in assistant tool call message "
            f"at index {i}",
        )


def gemini_signatures(request: Received) -> None:
    # Gemini takes the placeholder for calls that another model made.
    valid = (sign(GEMINI_SIGNATURE), "skip_thought_signature_validator")
    for message in reversed(request.messages):
        if message["role"] == "user":  # Earlier turns are not checked.
            return
        for call in message.get("tool_calls") or ():
            signature = call.get("extra_content", {}).get("google", {}).get("thought_signature")
            require(signature, "Function call is missing a thought_signature.")
            require(signature in valid, "Corrupted thought signature.")
