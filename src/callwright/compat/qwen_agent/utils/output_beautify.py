"""Prints a growing reply as it arrives."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from .._missing import attribute
from ..llm._history import text_of
from ..llm.schema import Message

__getattr__ = attribute

# Text from a model or a tool must not steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def typewriter_print(messages: Iterable[Any], text: str) -> str:
    """Print what `messages` adds to `text`, and return the whole for the next call."""
    whole = "\n".join(block for item in messages for block in _blocks(Message.model_validate(item)))
    print(_CONTROLS.sub("", whole[len(text) :]), end="", flush=True)
    return whole


def _blocks(message: Message) -> Iterator[str]:
    if message.role == "function":
        yield f"[TOOL_RESPONSE] {message.name}\n{text_of(message.content)}"
        return
    if message.reasoning_content:
        yield f"[THINK]\n{text_of(message.reasoning_content)}"
    if message.content:
        yield f"[ANSWER]\n{text_of(message.content)}"
    if call := message.function_call:
        yield f"[TOOL_CALL] {call.name}\n{call.arguments}"
