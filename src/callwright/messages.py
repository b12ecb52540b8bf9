"""A conversation as plain data, in no provider's format."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def to_json(value: Any) -> str:
    """Compact JSON that keeps Chinese readable."""
    return _encode(value)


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

    @property
    def kind(self) -> str:
        family = self.mime.partition("/")[0]
        return family if family in ("image", "video", "audio") else "document"

    @property
    def address(self) -> str:
        return self.url or f"data:{self.mime};base64,{self.data}"


@dataclass(slots=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]
    # When the model's text was unusable, `arguments` is empty and the call never runs.
    error: str = ""
    # The text as it arrived, kept when it was repaired or refused.
    raw: str = ""
    # Provider state that belongs to this call, such as Gemini's thought signature.
    extra: dict[str, Any] | None = None


@dataclass(slots=True)
class Message:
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


@dataclass(slots=True)
class Usage:
    """`input_tokens` includes the cached ones, and `output_tokens` the reasoning."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    # None when no price is known.
    cost: float | None = None
    steps: int = 0

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        unpriced = self.cost is None and other.cost is None
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
            self.reasoning_tokens + other.reasoning_tokens,
            None if unpriced else (self.cost or 0) + (other.cost or 0),
            self.steps + other.steps,
        )
