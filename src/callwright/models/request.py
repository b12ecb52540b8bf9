"""What a model is asked, in no provider's format, and what the three protocols share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from callwright.messages import Message, ToolCall, estimate_tokens, to_bytes
from callwright.models.offer import NO_TOOLS, Offer
from callwright.models.rules import Json

Thinking = bool | str | None
# Claude caches no prefix that is shorter.
_CACHED_TOKENS = 1024
CACHE_MARKER = {"cache_control": {"type": "ephemeral"}}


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
    # Only calls are of use, so the reply is not read past a few sentences, or into a loop.
    calls_only: bool = False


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
    # Whether another model would take over, so that a long wait for this one is not worth it.
    has_fallback: bool = False
    # Called with the arguments so far of a typed answer's call.
    on_answer: Callable[[Json], None] | None = None
    # Called with each call that is whole before the reply is, until it gives False.
    on_call: Callable[[ToolCall], bool] | None = None

    @property
    def forced(self) -> bool:
        return self.tool_choice not in ("auto", "none")

    @property
    def as_messages(self) -> tuple[Message, ...]:
        return (Message("system", self.instructions), *self.messages)

    @property
    def overhead(self) -> int:
        """The estimated tokens of the instructions and the tools."""
        return self.offer.tokens + estimate_tokens(self.instructions)

    @property
    def tokens(self) -> int:
        """An estimate."""
        return self.overhead + sum(message.tokens for message in self.messages)

    @property
    def marked_instructions(self) -> str | list[Json]:
        """With a cache marker of their own, so that other conversations read them from there."""
        if self.overhead < _CACHED_TOKENS:
            return self.instructions
        return [{"type": "text", "text": self.instructions, **CACHE_MARKER}]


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
