"""What a model is asked, in no provider's format, and what the three protocols share."""

import re
import zlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from callwright.messages import Media, Message, estimate_tokens, to_bytes, to_json

T = TypeVar("T")
Json = dict[str, Any]
Thinking = bool | str | None

_MAX_NAME = 64
_LEGAL_NAME = re.compile(rf"[A-Za-z0-9_-]{{1,{_MAX_NAME}}}")


def wire_name(name: str, reserved: Sequence[str] = ()) -> str:
    """A name that providers accept. It depends on nothing but the name, so it is stable."""
    if _LEGAL_NAME.fullmatch(name) and name not in reserved:
        return name
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", name))[: _MAX_NAME - 9] or "tool"
    return f"{readable}_{zlib.crc32(name.encode(errors='replace')):08x}"


class Offer:
    """The tools on offer, as `{name, description, parameters}`. Runs share one, and its cache."""

    def __init__(self, specs: Sequence[Json] = ()) -> None:
        self.specs = tuple(specs)
        self.tokens = estimate_tokens(to_json(self.specs))
        self._cache: dict[Hashable, Any] = {}

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = make()
        value: T = self._cache[key]
        return value

    def on_wire(self, reserved: tuple[str, ...]) -> dict[str, tuple[str, Json]]:
        """Each wire name's real name and the spec to send."""

        def rename(spec: Json) -> tuple[str, tuple[str, Json]]:
            name, alias = spec["name"], wire_name(spec["name"], reserved)
            described = f"{name}: {spec['description']}"
            sent = spec if alias == name else spec | {"name": alias, "description": described}
            return alias, (name, sent)

        return self.cached(("names", reserved), lambda: dict(map(rename, self.specs)))

    def encoded(self, shape: Callable[[Json], Json], reserved: tuple[str, ...] = ()) -> bytes:
        return self.cached(
            (shape, reserved),
            lambda: to_bytes([shape(spec) for _, spec in self.on_wire(reserved).values()]),
        )


NO_TOOLS = Offer()


class Encoded:
    """A conversation's last request, so that the next need not encode what they share."""

    def __init__(self) -> None:
        self._key = ""
        self._messages: list[Message] = []
        self._parts: list[bytes] = []
        self._fixed: dict[str, tuple[Json, bytes]] = {}

    def fixed(self, name: str, value: Json) -> bytes:
        """A part that seldom changes, such as the instructions, as JSON."""
        if name not in self._fixed or self._fixed[name][0] != value:
            self._fixed[name] = value, to_bytes(value)
        return self._fixed[name][1]

    def start_of(self, messages: Sequence[Message], key: str) -> list[bytes]:
        """The encodings of the first messages, to which the caller adds those of the rest."""
        known = len(self._messages)
        self._messages += messages[known:]
        # Lists compare by identity first, which reads none of their items.
        if key != self._key or known != len(self._parts) or self._messages != messages:
            self._key, self._messages, self._parts = key, list(messages), []
        return self._parts


@dataclass(frozen=True, slots=True)
class Constraint:
    """A reply for a program to read: greedy, unthinking and, where the server can, in this form."""

    # In llama.cpp's GBNF. Give this or a JSON Schema, or neither.
    grammar: str = ""
    schema: Json | None = None


@dataclass(slots=True)
class Request:
    instructions: str
    messages: Sequence[Message]
    offer: Offer = NO_TOOLS
    # "auto", "none", "required" or a tool's name.
    tool_choice: str = "auto"
    thinking: Thinking = None
    encoded: Encoded = field(default_factory=Encoded)
    constraint: Constraint | None = None

    @property
    def forced(self) -> bool:
        return self.tool_choice not in ("auto", "none")

    @property
    def as_messages(self) -> tuple[Message, ...]:
        return (Message("system", self.instructions), *self.messages)


@dataclass(slots=True)
class Dialect:
    """How one server wants to be spoken to. It starts from the provider table and learns."""

    reasoning_field: str
    replay: str
    forcing: str
    # The kinds of media that the model takes.
    media: tuple[str, ...]
    max_tokens_field: str
    # Set when tools go in the prompt.
    tool_format: str | None
    # The settings through which the server may constrain decoding.
    constraints: tuple[str, ...] = ()
    # The chat template takes only user and assistant turns, one after the other.
    alternates: bool = False
    # Settings, each with the value that the server would not take.
    refused: list[tuple[str, Any]] = field(default_factory=list)
    # Rises with each thing learnt from a refusal.
    lessons: int = 0

    @property
    def vision(self) -> bool:
        return "image" in self.media


def encode_history(
    request: Request,
    key: str,
    encode: Callable[[Message], list[Json]],
    encode_results: Callable[[Message, Sequence[Message]], list[Json]],
) -> Sequence[bytes]:
    """Each message is encoded once and remembers it under `key`, so a step costs little more late
    in a run than early. The results of one turn are encoded together, and kept on the last."""
    messages = request.messages
    parts = request.encoded.start_of(messages, key)
    turn = len(parts)
    for at, message in enumerate(messages[turn:], turn):
        if message.role != "tool":
            turn = at
        if key not in message.cache:
            if message.role != "tool":
                items = encode(message)
            elif at - turn == len(messages[turn].calls):
                items = encode_results(messages[turn], messages[turn + 1 : at + 1])
            else:
                items = []
            message.cache[key] = to_bytes(items)[1:-1]
        parts.append(message.cache[key])
    return parts


def assemble(
    request: Request, settings: Json, name: bytes, parts: Sequence[bytes], tools: bytes | None
) -> bytes:
    """A request body from its settings and its pieces that are already JSON."""
    offered = b',"tools":' + tools if tools else b""
    history = b",".join(filter(None, parts))
    opening = request.encoded.fixed("settings", settings)[:-1]
    return b"".join((opening, offered, b',"', name, b'":[', history, b"]}"))


def visible(message: Message, kinds: tuple[str, ...]) -> tuple[str, Sequence[Media]]:
    """Models refuse media of other kinds anywhere in the history, so they get a mention instead."""
    if not message.media:
        return message.text, ()
    unseen = (m for m in message.media if m.kind not in kinds)
    mentions = (f"[{m.kind} {m.name}, which this model cannot see]" for m in unseen)
    text = "\n".join(filter(None, [message.text, *mentions]))
    return text, [media for media in message.media if media.kind in kinds]
