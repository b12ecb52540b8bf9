"""A conversation as plain data, in no provider's format."""

import base64
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
# An id that is safe to print in a command. Kimi's hold the tool's name, and so are longer.
_USABLE_ID = re.compile(
    r"[A-Za-z0-9][A-Za-z0-9_.:-]{0,39}|[A-Za-z][A-Za-z0-9_.-]{0,79}:[0-9]{1,10}"
)
# Text can begin with any letters, but holds no zero byte.
_NOT_TEXT = rb"(?=.{0,4096}\0)"
# Not puremagic or filetype: both take "BMW" for a bitmap, miss kinds of MP4, and give names such
# as audio/x-wav, so correcting them takes a longer table than this.
_STARTS = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": _NOT_TEXT + rb"GIF8[79]a",
    "image/webp": _NOT_TEXT + rb"RIFF....WEBP",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/tiff": rb"II\*\0|MM\0\*",
    "image/heic": rb"\0...ftyp(hei|mif)",
    "image/avif": rb"\0...ftypavi",
    "audio/wav": _NOT_TEXT + rb"RIFF....WAVE",
    "audio/mpeg": rb"ID3[\2-\4]|\xff[\xfb\xf3]",
    "audio/mp4": rb"\0...ftypM4[AB] ",
    "audio/aac": rb"\xff[\xf1\xf9]",
    "audio/flac": _NOT_TEXT + rb"fLaC",
    "audio/ogg": rb"OggS\0.{23}(\x01vorbis|OpusHead)",
    "audio/amr": rb"#!AMR\n",
    "video/quicktime": rb"\0...ftypqt",
    "video/mp4": rb"\0...ftyp",
    "video/webm": rb"\x1aE\xdf\xa3",
}

# The tool through which a typed answer is given.
FINAL_ANSWER = "final_answer"
INTERRUPTED = "Interrupted, outcome unknown: the call began, and may or may not have taken effect."
CHANGED = " changed after you were last asked."
NOT_RUN = "Not run: the run ended or was waiting for approval before this call began."
UNANSWERED = "Not finished: the call began and asked the user a question, and got no answer."
ALREADY_WAITS = (
    "Not run: this same call already waits for approval from an earlier turn, and runs once when "
    "it is approved. Tell the user so."
)
ALREADY_ASKS = (
    "Not run: this same call began in an earlier turn, and goes on once the user has answered its "
    "question there. Tell the user so."
)
HIDDEN = '[Hidden to save space. read_result(id="{}") shows it.]'
FIRST_TASK = "first_request"
WHOLE_FIRST_TASK = f'[read_result(id="{FIRST_TASK}") shows all of it.]'
EDITED = "(The user changed the arguments to {}.)\n"


def to_json(value: Any) -> str:
    """Compact JSON that keeps Chinese readable."""
    return _encode(value)


def strings_in(value: Any, *, keys: bool = False) -> Iterator[str]:
    """Each text in JSON data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings_in(member, keys=keys)
        if keys and isinstance(value, dict):
            yield from value


def copied(value: Any) -> Any:
    """Of JSON data, several times as quick as deepcopy."""
    if isinstance(value, dict):
        return {key: copied(member) for key, member in value.items()}
    return [*map(copied, value)] if isinstance(value, list) else value


def to_bytes(value: Any) -> bytes:
    """JSON for the wire. Half a surrogate pair, which providers refuse, becomes a question mark."""
    return _encode(value).encode(errors="replace")


def encodable(text: str) -> str:
    """Half a surrogate pair, as in a file name that is not UTF-8, becomes a question mark."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def unique_id(proposed: str, taken: set[str]) -> str:
    """The server's own id if it is new, since some models rely on its shape. Adds it to `taken`."""
    if proposed in taken or not _USABLE_ID.fullmatch(proposed):
        proposed = f"call_{os.urandom(8).hex()}"
    taken.add(proposed)
    return proposed


def edit_note(text: str) -> str:
    """The line that tells of a person's edit, if a result's text starts with one."""
    return text[: text.find("\n") + 1] if text.startswith(EDITED.partition("{")[0]) else ""


def clip(text: str, tokens: int) -> str:
    """The head and the tail of a text that is longer than `tokens`."""
    size = estimate_tokens(text)
    if size <= tokens:
        return text
    keep = len(text) * tokens // size
    head, tail = text[: keep * 3 // 4], text[len(text) - keep // 4 :]
    return f"{head}\n[… {len(text) - len(head) - len(tail):,} characters left out …]\n{tail}"


def estimate_tokens(text: str) -> int:
    """A cautious count without a tokenizer: three bytes a token fits JSON and Chinese."""
    return (len(text) if text.isascii() else len(text.encode(errors="replace"))) // 3


@dataclass(slots=True)
class Media:
    """An image, a video, a sound or a document: base64 `data`, or a `url` the provider fetches."""

    mime: str
    data: str = field(default="", repr=False)
    url: str = ""
    name: str = ""

    @classmethod
    def of(cls, data: bytes, mime: str, name: str = "") -> "Media":
        """From a file's bytes."""
        return cls(mime, base64.b64encode(data).decode(), name=name)

    @classmethod
    def sniff(cls, data: bytes, name: str = "") -> "Media | None":
        """The image, video or sound in `data`, going by its first bytes."""
        mime = next((mime for mime, start in _STARTS.items() if re.match(start, data, re.S)), None)
        return cls.of(data, mime, name) if mime else None

    @property
    def kind(self) -> str:
        """One of "image", "video", "audio" and "document"."""
        family = self.mime.partition("/")[0]
        return family if family in ("image", "video", "audio") else "document"

    @property
    def address(self) -> str:
        return self.url or f"data:{self.mime};base64,{self.data}"


def joined(parts: list[Any]) -> Any:
    """A tool's result from its parts: one text, unless there is media among them."""
    return "\n".join(parts) if all(isinstance(part, str) for part in parts) else parts


@dataclass(slots=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]
    # When the model's text was unusable, `arguments` is empty and the call never runs.
    error: str = ""
    # The text as it arrived, if it was repaired or refused, or no schema on offer can read it.
    raw: str = ""
    # Provider state that belongs to this call, such as Gemini's thought signature.
    extra: dict[str, Any] | None = None


@dataclass(slots=True)
class Message:
    """One message of a conversation, in the same form for every provider."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    media: tuple[Media, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    is_error: bool = False
    reasoning: str = ""
    # Signatures and encrypted reasoning. They go back unchanged, and only to `origin`.
    state: dict[str, Any] | None = None
    origin: str = ""
    # Derived values such as wire encodings, so that each is computed once. Never stored.
    cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def tokens(self) -> int:
        count: int | None = self.cache.get("tokens")
        if count is None:
            calls = "".join(call.name + to_json(call.arguments) for call in self.calls)
            count = 4 + estimate_tokens(self.text + self.reasoning + calls) + 800 * len(self.media)
            self.cache["tokens"] = count
        return count


def hidden(message: Message) -> Message:
    """A result as it is once compaction hides it. Always a copy, since the encoding of a whole
    turn is cached on its last result."""
    if message.role != "tool":
        return message
    mention = edit_note(message.text) + HIDDEN.format(message.call_id)
    worthwhile = message.media or len(message.text) > 2 * len(mention)
    return replace(message, text=mention, media=()) if worthwhile else replace(message)


@dataclass(slots=True)
class Usage:
    """What some requests took.

    `input_tokens` includes the cached ones, and `output_tokens` the reasoning.
    """

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    # None unless every step has a price: part of a cost would pass for the whole.
    cost: float | None = None
    steps: int = 0

    @property
    def total_tokens(self) -> int:
        """Input and output together."""
        return self.input_tokens + self.output_tokens

    @property
    def _unpriced(self) -> bool:
        return self.cost is None and bool(self.steps or self.total_tokens)

    def __add__(self, other: "Usage") -> "Usage":
        unknown = self._unpriced or other._unpriced or (self.cost is None and other.cost is None)
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
            self.reasoning_tokens + other.reasoning_tokens,
            None if unknown else (self.cost or 0) + (other.cost or 0),
            self.steps + other.steps,
        )
