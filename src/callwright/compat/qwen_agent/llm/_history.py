"""Qwen-Agent's message lists, read as the OpenAI-style messages that a run starts from."""

from collections.abc import Mapping, Sequence
from typing import Any

from callwright.errors import ConfigError
from callwright.events import DOCUMENT
from callwright.openai_format import write_content
from callwright.tools.foreign import load_media

from .schema import ContentItem, Message

Json = dict[str, Any]


def read_input(messages: Sequence[Any]) -> tuple[list[Message], bool]:
    """Copies of the messages, and whether the program deals in objects and not in dicts."""
    if not isinstance(messages, list | tuple):
        raise ConfigError("messages is a list, such as [{'role': 'user', 'content': 'Hello'}].")
    copies = []
    for number, item in enumerate(messages, 1):
        if isinstance(item, Mapping) and (item.get("tool_calls") or item.get("role") == "tool"):
            raise ConfigError(
                f"Message {number} is in OpenAI's form, which callwright.Agent takes. "
                "Here a call is a function_call, and its result has the role 'function'."
            )
        copies.append(Message.model_validate(item).model_copy(deep=True))
    return copies, not messages or any(isinstance(item, Message) for item in messages)


def as_given(messages: list[Message], objects: bool) -> list[Any]:
    return list(messages) if objects else [message.model_dump() for message in messages]


def items_of(content: str | list[ContentItem] | None) -> list[ContentItem]:
    return [ContentItem(text=content)] if isinstance(content, str) else content or []


def text_of(content: str | list[ContentItem] | None) -> str:
    """Files and media are named, so that the model can hand them to a tool."""
    if isinstance(content, str):
        return content
    pieces = []
    for item in content or ():
        kind, value = item.get_type_and_value()
        inline = str(value).startswith("data:")
        pieces.append(value if kind == "text" else f"\n[{kind}{'' if inline else f': {value}'}]\n")
    return "".join(pieces).strip("\n")


def words_in(message: Message) -> str:
    """Its text, without any documents that were attached to it."""
    text = text_of([item for item in items_of(message.content) if item.type == "text"])
    return DOCUMENT.split(text, maxsplit=1)[0]


def places(messages: Sequence[Message], *kinds: str) -> list[str]:
    lists = (message.content for message in messages if isinstance(message.content, list))
    return list(dict.fromkeys(i.value for items in lists for i in items if i.type in kinds))


def to_openai(messages: Sequence[Message], vision: bool) -> list[Json]:
    """Reasoning, text and calls, which are messages of their own there, become one turn."""
    result: list[Json] = []
    # The id that the program knows, which may be absent or repeated, and the call.
    unanswered: list[tuple[Any, Json]] = []
    for message in messages:
        extra = message.extra or {}
        given = extra.get("function_id")
        if extra.get("interrupted"):
            continue
        if message.role == "function":
            fits = [(id_ != given, c["function"]["name"] != message.name) for id_, c in unanswered]
            asked = unanswered.pop(fits.index(min(fits)))[1]["id"] if fits else None
            result.append(
                {"role": "tool", "tool_call_id": asked, "content": _content(message, vision)}
            )
        elif message.role != "assistant":
            result.append({"role": message.role, "content": _content(message, vision)})
        else:
            if not result or result[-1]["role"] != "assistant":
                result.append({"role": "assistant", "tool_calls": []})
                unanswered.clear()
            turn = result[-1]
            for key in ("content", "reasoning_content"):
                turn[key] = "\n".join(filter(None, [turn.get(key), text_of(message[key])]))
            if message.function_call:
                usable = given and not str(given).isdigit()
                call_id = given if usable else f"call_{len(result)}_{len(turn['tool_calls'])}"
                call = {"id": call_id, "function": message.function_call.model_dump()}
                turn["tool_calls"].append(call)
                unanswered.append((given, call))
    return result


def _content(message: Message, vision: bool) -> Any:
    media = []
    for item in items_of(message.content) if vision else ():
        if item.type not in ("text", "file"):
            try:
                media.append(load_media(item.type, item.value))
            except ValueError as error:
                if message.role != "function":  # An old result's picture may be gone by now.
                    raise ConfigError(
                        f"The {item.type} {item.value!s:.200} cannot be read: {error}."
                    ) from None
    return write_content(text_of(message.content), media)
