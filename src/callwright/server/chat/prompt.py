"""Reads a chat request. Only what is checked here reaches the run."""

from typing import Any

from callwright.agent.attachments import MAX_FILE_BYTES, MAX_FILES
from callwright.errors import ConfigError
from callwright.messages import Media
from callwright.openai_format import write_content
from callwright.server.access import decode, safe_file

Json = dict[str, Any]

MAX_MESSAGES = 10_000
MAX_CALLS = 500
_EXAMPLE = '{"role": "user", "content": "Hello"}'


def messages_of(body: Json) -> list[Any]:
    messages = body.get("messages")
    if not isinstance(messages, list) or not 0 < len(messages) <= MAX_MESSAGES:
        raise ConfigError(f"messages is a list of 1 to {MAX_MESSAGES:,} items such as {_EXAMPLE}.")
    return messages


def text_of(message: Any) -> str:
    content = message.get("content") if isinstance(message, dict) else None
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


class Prompt:
    """Messages with their media inlined, and the documents taken out of them."""

    def __init__(self) -> None:
        self.messages: list[Json] = []
        self.files: list[tuple[str, bytes]] = []
        self._count = self._size = 0

    async def read(self, messages: list[Any]) -> None:
        for number, given in enumerate(messages, 1):
            try:
                self.messages.append(await self._message(given))
            except ConfigError as error:
                raise ConfigError(f"Message {number}: {error}") from None
            except (KeyError, TypeError, AttributeError) as error:
                raise ConfigError(
                    f"Message {number} cannot be read ({type(error).__name__}: {error}). "
                    f"Each is an object such as {_EXAMPLE}."
                ) from None

    async def _message(self, given: Json) -> Json:
        content, calls = given.get("content"), given.get("tool_calls") or []
        if len(calls) > MAX_CALLS:
            raise ConfigError(f"It has over {MAX_CALLS} tool calls. Split it.")
        if not isinstance(content, str | None):
            texts, media = [], []
            for part in content:
                if part["type"] in ("text", "refusal"):
                    texts.append(part[part["type"]])
                elif item := await self._attach(part["type"], part[part["type"]]):
                    media.append(item)
            content = write_content("\n".join(texts), media)
        return {
            "role": given["role"],
            "content": content,
            "tool_calls": calls,
            "tool_call_id": given.get("tool_call_id"),
        }

    async def _attach(self, kind: str, inner: Any) -> Media | None:
        self._count += 1
        if self._count > MAX_FILES:
            raise ConfigError(f"A request takes up to {MAX_FILES} files. Start a new chat.")
        if kind in ("image_url", "video_url"):
            name, data = await safe_file(_text(inner if isinstance(inner, str) else inner["url"]))
        elif kind == "input_audio":
            name, data = await safe_file(_source(inner["data"]))
        elif kind == "file" and "file_data" in inner:
            name, data = await safe_file(_source(inner["file_data"]), inner.get("filename") or "")
        else:
            raise ConfigError("Parts are text, image_url, video_url, input_audio or file_data.")
        self._size += len(data)
        if self._size > MAX_FILE_BYTES:
            raise ConfigError(f"The files are over {MAX_FILE_BYTES // 2**20} MB. Send fewer.")
        media = Media.sniff(data, name)
        if media is None and kind != "file":
            raise ConfigError(f"Its {kind} is of no known format. Use PNG, JPEG, MP4, WAV or MP3.")
        if media is None:
            self.files.append((name, data))
        return media


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("a file's content or address must be a string")
    return value


def _source(value: Any) -> str | bytes:
    """Clients send these as bare base64, as a data URL or as an address."""
    return value if ":" in _text(value)[:8] else decode(value)
