"""A reply as it arrives, whatever the protocol, and the judgement of it once it has ended."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from callwright.errors import ModerationError, ReplyTooLarge, ServiceError
from callwright.jsontext import BadJSON, CutOff, read_arguments
from callwright.messages import Message, ToolCall, Usage
from callwright.models.request import Json
from callwright.models.textcalls import TextCall, TextScanner, calls_ending_reasoning

MAX_REPLY_CHARACTERS = 16 * 2**20
MAX_CALLS = 256

# Called with a piece of the reply, and whether it is reasoning.
Show = Callable[[str, bool], None]

_CUT_OFF = (
    "This call was cut off before its arguments ended, so it was not run. "
    "Send it again in full; if it is very long, split the work into smaller calls."
)


@dataclass(slots=True)
class Piece:
    """One call, still arriving."""

    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra: Json | None = None
    cut_off: bool = False
    repairs: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Completion:
    message: Message
    usage: Usage
    # The model ran out of output tokens.
    truncated: bool = False
    # For each call, what was mended.
    repairs: list[list[str]] = field(default_factory=list)


class Draft:
    def __init__(
        self, tools: dict[str, tuple[str, Json]], tool_format: str | None, show: Show | None
    ) -> None:
        self.tools = tools
        self.pieces: list[Piece] = []
        self.usage: Usage | None = None
        self.state: Json = {}
        # Why the model stopped, in Chat Completions' words, and whether the stream said it ended.
        self.finish = ""
        self.ended = False
        self._schemas = {alias: spec["parameters"] for alias, (_, spec) in tools.items()}
        self._scanner = TextScanner(self._schemas, tool_format)
        self._prompted = tool_format is not None
        self._show = show
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._half = ""
        self._size = 0

    @property
    def started(self) -> bool:
        return bool(self._size or self.pieces)

    def add_text(self, delta: str) -> None:
        self._keep(*self._scanner.feed(self._admit(delta)))

    def add_reasoning(self, delta: str) -> None:
        self._keep("", self._admit(delta))

    def add_arguments(self, piece: Piece, delta: str) -> None:
        piece.arguments.append(self._admit(delta))

    def open_call(self, call_id: str = "", name: str = "") -> Piece:
        self.pieces.append(Piece(call_id, name))
        _check_count(len(self.pieces))
        return self.pieces[-1]

    def _admit(self, delta: str) -> str:
        self._size += len(delta)
        if self._size > MAX_REPLY_CHARACTERS:
            raise ReplyTooLarge(
                f"The reply passed {MAX_REPLY_CHARACTERS:,} characters and was dropped. "
                "The model is probably repeating itself; set Model(max_tokens=...)."
            )
        if self._half:  # Some gateways split an emoji between two deltas.
            pair = (self._half + delta[:1]).encode("utf-16", "surrogatepass")
            delta, self._half = pair.decode("utf-16", "replace") + delta[1:], ""
        if "\ud800" <= delta[-1:] <= "\udbff":
            delta, self._half = delta[:-1], delta[-1]
        return delta

    def _keep(self, text: str, reasoning: str) -> None:
        if reasoning:
            self._reasoning.append(reasoning)
            if self._show:
                self._show(reasoning, True)
        if text:
            self._text.append(text)
            if self._show:
                self._show(text, False)

    def complete(self, origin: str, max_tokens: int | None) -> Completion:
        self._check_ending()
        usage = self.usage or Usage()
        truncated = self.finish == "length" or usage.output_tokens >= (max_tokens or 2**62)
        # Without a finish reason nobody has vouched for the last thing in the reply.
        doubtful = truncated or not self.finish
        held, thought, written = self._scanner.finish(truncated)
        self._keep(held, thought)
        text, reasoning = "".join(self._text), "".join(self._reasoning)
        pieces = [piece for piece in self.pieces if piece.name or any(piece.arguments)]
        if pieces:
            pieces[-1].cut_off |= doubtful and not "".join(pieces[-1].arguments).strip()
        else:
            if reasoning and not (written or truncated or text.strip()):
                written = calls_ending_reasoning(reasoning, self._schemas)
            _check_count(len(written))
            pieces = [self._from_text(call) for call in written]
            if written and written[-1].format in ("qwen-xml", "dsml"):
                pieces[-1].cut_off |= truncated  # A value can hold what looks like the end tags.
        read = [pair for piece in pieces for pair in self._read(piece)]
        _check_count(len(read))
        message = Message(
            "assistant",
            text.rstrip() if read or text.isspace() else text,
            calls=tuple(call for call, _ in read),
            reasoning=reasoning,
            state=self.state or None,
            origin=origin,
        )
        return Completion(message, usage, truncated, [repairs for _, repairs in read])

    def _check_ending(self) -> None:
        if self.finish in ("content_filter", "sensitive"):
            raise ModerationError(
                "The service's content filter stopped the reply. Reword the task."
            )
        if self.finish in ("insufficient_system_resource", "error", "network_error", "abort"):
            raise ServiceError(f"The service interrupted the reply ({self.finish}).")
        if not (self.finish or self.ended):
            raise ServiceError("The connection closed before the reply ended.")

    def _from_text(self, call: TextCall) -> Piece:
        repairs = [] if self._prompted else [f"recovered a call written as {call.format} text"]
        return Piece("", call.name, [call.arguments], None, call.cut_off, repairs)

    def _read(self, piece: Piece) -> list[tuple[ToolCall, list[str]]]:
        name = piece.name.strip()[:200]
        name = self.tools[name][0] if name in self.tools else name
        raw = "".join(piece.arguments)
        try:
            if piece.cut_off:
                raise CutOff
            objects, repairs = read_arguments(raw)
        except BadJSON as problem:
            excerpt = raw if len(raw) <= 200 else f"{raw[:100]}…{raw[-100:]}"
            why = f"The arguments are not valid JSON ({problem}), so the call was not run."
            error = f"{_CUT_OFF if isinstance(problem, CutOff) else why} Received: {excerpt}"
            return [(ToolCall(piece.id, name, {}, error, raw, piece.extra), [])]
        # Servers also open with an empty object, or end by repeating the whole one.
        distinct: list[dict[str, Any]] = []
        for arguments in objects[: MAX_CALLS + 1]:
            if arguments and arguments not in distinct:
                distinct.append(arguments)
        kept = raw if repairs else ""
        return [
            (ToolCall(piece.id, name, arguments, "", kept, piece.extra), piece.repairs + repairs)
            for arguments in distinct or [{}]
        ]


def _check_count(calls: int) -> None:
    if calls > MAX_CALLS:
        raise ReplyTooLarge(
            f"The reply holds over {MAX_CALLS} calls and was dropped. "
            'For bulk work give a tool that takes a list, or use strategy="plan".'
        )
