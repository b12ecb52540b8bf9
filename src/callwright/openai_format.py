"""Conversations to and from OpenAI-style message dicts, which is how users hold them."""

import base64
import mimetypes
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from callwright.errors import ConfigError
from callwright.jsontext import BadJSON, read_arguments
from callwright.messages import INTERRUPTED, Media, Message, ToolCall, to_json, unique_id

Json = dict[str, Any]
_SOUND_FORMATS = {"mpeg": "mp3", "mp4": "m4a", "wave": "wav", "vnd.wave": "wav"}


def write_part(media: Media) -> Json:
    if media.kind in ("image", "video"):
        return {"type": f"{media.kind}_url", f"{media.kind}_url": {"url": media.address}}
    if media.kind == "audio":
        subtype = media.mime.partition("/")[2].removeprefix("x-")
        form = _SOUND_FORMATS.get(subtype, subtype)
        return {
            "type": "input_audio",
            "input_audio": {"data": media.url or media.data, "format": form},
        }
    return {"type": "file", "file": {"filename": media.name, "file_data": media.address}}


def write_content(
    text: str, media: Iterable[Media], part: Callable[[Media], Json] = write_part
) -> str | list[Json]:
    """A string where that is enough, since some text-only models refuse a list."""
    parts = list(map(part, media))
    return [*parts, *([{"type": "text", "text": text}] if text else [])] if parts else text


def write_call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": to_json(call.arguments)}
    return {"id": call.id, "type": "function", "function": function}


def write_message(message: Message) -> Json:
    item: Json = {"role": message.role, "content": write_content(message.text, message.media)}
    if message.role == "tool":
        item["tool_call_id"] = message.call_id
    if message.reasoning:
        item["reasoning_content"] = message.reasoning
    if message.calls:
        item["tool_calls"] = list(map(write_call, message.calls))
    return item


def read_messages(items: Iterable[Any], taken: set[str]) -> tuple[str, list[Message]]:
    """The leading system text, and a history that providers accept. `taken` holds ids in use."""
    system: list[str] = []
    messages: list[Message] = []
    waiting: list[tuple[str, ToolCall]] = []
    answers: dict[str, Message] = {}

    def close_calls() -> None:
        for _, call in waiting:
            missing = Message("tool", INTERRUPTED, call_id=call.id, is_error=True)
            messages.append(answers.get(call.id, missing))
        waiting.clear()
        messages.extend(orphans)
        orphans.clear()

    orphans: list[Message] = []
    for number, given in enumerate(items, 1):
        try:
            item = given if isinstance(given, Mapping) else given.model_dump()
            role, (text, media) = item["role"], _read_content(item.get("content"))
            if role == "tool":
                asked = item.get("tool_call_id")
                call = next((c for id_, c in waiting if id_ == asked and c.id not in answers), None)
                if call:
                    answers[call.id] = Message("tool", text, media, call_id=call.id)
                else:
                    orphans.append(Message("user", f"(An earlier tool result.)\n{text}", media))
                continue
            close_calls()
            if role in ("system", "developer") and not messages:
                system.append(text)
            elif role == "assistant":
                waiting += [
                    (c.get("id"), _read_call(c, taken)) for c in item.get("tool_calls") or ()
                ]
                calls = tuple(c for _, c in waiting)
                thought = str(item.get("reasoning_content") or item.get("reasoning") or "")
                if calls or text.strip():
                    messages.append(Message("assistant", text, calls=calls, reasoning=thought))
            elif role not in ("user", "system", "developer"):
                raise ValueError(f"the role {role!r} is unknown")
            elif media or text.strip():
                messages.append(Message("user", text, media))
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise ConfigError(
                f"Message {number} cannot be read ({type(error).__name__}: {error}). Each is a "
                'dict such as {"role": "user", "content": "Hello"}.'
            ) from None
    close_calls()
    return "\n\n".join(system), messages


def _read_call(call: Json, taken: set[str]) -> ToolCall:
    given = call["function"].get("arguments") or ""
    try:
        arguments = given if isinstance(given, dict) else read_arguments(given)[0][0]
    except BadJSON:
        arguments = {}
    name = str(call["function"]["name"])
    return ToolCall(unique_id(str(call.get("id") or ""), taken), name, arguments)


def _read_content(content: Any) -> tuple[str, tuple[Media, ...]]:
    if content is None or isinstance(content, str):
        return content or "", ()
    texts = [part["text"] for part in content if part["type"] == "text"]
    return "\n".join(texts), tuple(_read_part(part) for part in content if part["type"] != "text")


def _read_part(part: Json) -> Media:
    kind, inner = part["type"], part[part["type"]]
    if kind in ("image_url", "video_url"):
        fallback = "image/jpeg" if kind == "image_url" else "video/mp4"
        return media_at(inner if isinstance(inner, str) else inner["url"], fallback)
    if kind == "input_audio":
        mime = {"mp3": "audio/mpeg"}.get(inner["format"], f"audio/{inner['format']}")
        # Qwen's clients give a URL, or a data URL, where OpenAI's give bare base64.
        return media_at(inner["data"], mime) if ":" in inner["data"] else Media(mime, inner["data"])
    if kind == "file":
        return media_at(inner["file_data"], "application/pdf", inner.get("filename") or "")
    raise ValueError(f"a part of type {kind!r} is not supported")


def media_at(address: str, fallback: str, name: str = "") -> Media:
    """Media from a data URL or a web address. Nothing is read or fetched."""
    if address.startswith("data:"):
        head, _, data = address[5:].partition(";base64,")
        data = "".join(data.split())
        if not base64.b64decode(data, validate=True):
            raise ValueError("a data URL must hold base64 data")
        return Media(head.partition(";")[0] or fallback, data, name=name)
    if not address.startswith(("http://", "https://")):
        raise ValueError("media must be a data URL or an http(s) URL; pass paths in files=")
    guessed = mimetypes.guess_type(address.partition("?")[0])[0] or ""
    same_kind = guessed.partition("/")[0] == fallback.partition("/")[0]
    return Media(guessed if same_kind else fallback, url=address, name=name)
