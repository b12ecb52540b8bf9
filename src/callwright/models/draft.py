"""A reply as it arrives, whatever the protocol, and the judgement of it once it has ended."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from callwright.errors import ContextTooLong, ModerationError, ReplyTooLarge, ServiceError
from callwright.jsontext import BadJSON, CutOff, as_written, check_depth
from callwright.messages import FINAL_ANSWER, Message, ToolCall, Usage
from callwright.models.arguments import read_call
from callwright.models.offer import WireTools
from callwright.models.partial_answer import PartialAnswer
from callwright.models.rules import Json
from callwright.models.textcalls import TextCall, TextScanner, calls_ending_reasoning

MAX_REPLY_CHARACTERS = 16 * 2**20
MAX_CALLS = 256

# Called with a piece of the reply, and whether it is reasoning.
Show = Callable[[str, bool], None]

_HALF = re.compile("[\ud800-\udfff]")
# No true fragment this long is the start of the next.
_SURELY_RESENT = 256
# The characters that a model may say before its first call, where only calls are wanted.
_PREAMBLE = 120
_CUT_OFF = (
    "This call was cut off before its arguments ended, so it was not run. "
    "Send it again in full; if it is very long, split the work into smaller calls."
)
# Why a model stopped, in the words of all three protocols and of the gateways between them.
_OUT_OF_TOKENS = ("length", "max_tokens", "max_output_tokens", "model_length")
_FILTERED = (
    *("content_filter", "content_filtered", "sensitive", "refusal", "safety", "image_safety"),
    *("prohibited_content", "recitation", "blocklist", "spii", "guardrail_intervened"),
)
_SLIPS = (
    *("function_call_filter", "malformed_function_call", "unexpected_tool_call"),
    *("malformed_tool_use", "malformed_model_output"),
)
_INTERRUPTED = (
    *("error", "network_error", "abort", "failed", "cancelled", "insufficient_system_resource"),
    *("schema_enforcement_failed", "pause_turn"),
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
    """A model's whole reply."""

    message: Message
    usage: Usage
    # The model ran out of output tokens.
    truncated: bool = False
    # For each call, what was mended.
    repairs: list[list[str]] = field(default_factory=list)
    # Its calls were read out of its text.
    written: bool = False

    def keeping(self, calls: Sequence[ToolCall]) -> "Completion":
        """The reply with only these of its calls."""
        proposed = self.message.calls
        kept = [at for at, call in enumerate(proposed) if any(call is each for each in calls)]
        if len(kept) == len(proposed):
            return self
        repairs = [self.repairs[at] for at in kept]
        if kept:
            left = ", ".join(call.name for at, call in enumerate(proposed) if at not in kept)
            repairs[0] = [*repairs[0], f"left out calls made too early or again: {left}"]
        message = replace(self.message, calls=tuple(proposed[at] for at in kept))
        return replace(self, message=message, repairs=repairs)


class Draft:
    def __init__(self, tools: WireTools, tool_format: str | None, show: Show | None) -> None:
        self.tools = tools
        self.pieces: list[Piece] = []
        self.usage: Usage | None = None
        # Why the model stopped, in the server's words, and whether the stream said it ended.
        self.finish = ""
        self.ended = False
        self.answer: PartialAnswer | None = None
        self._tool_format = tool_format
        # Made by the first text, since many replies hold only calls.
        self._scanner: TextScanner | None = None
        self._show = show
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._half = ""
        self._size = 0

    @property
    def started(self) -> bool:
        return bool(self._size or self.pieces)

    @property
    def _reason(self) -> str:
        """Gemini adds a detail, as in "content_filter: RECITATION"."""
        return self.finish.partition(":")[0].strip().lower()

    @property
    def is_stopped_short(self) -> bool:
        return self._reason in (*_FILTERED, *_SLIPS, *_INTERRUPTED, *_OUT_OF_TOKENS)

    def end_if_idle(self) -> bool:
        """Ends a reply that has gone on for a while without a call, or that goes round again."""
        if not self.pieces:
            self.ended |= sum(map(len, self._text)) > _PREAMBLE
        elif "".join(self.pieces[-1].arguments[-1:]).rstrip().endswith("}"):
            self.ended |= begins_again([(p.name, "".join(p.arguments)) for p in self.pieces])
        return self.ended

    def _schemas(self) -> dict[str, Json]:
        return {alias: tool.schema for alias, tool in self.tools.items()}

    def add_text(self, delta: str) -> None:
        self._scanner = self._scanner or TextScanner(self._schemas(), self._tool_format)
        self._keep(*self._scanner.feed(self._readable(delta)))

    def add_reasoning(self, delta: str) -> None:
        self._keep("", self._readable(delta))

    def add_arguments(self, piece: Piece, delta: str) -> None:
        parts = piece.arguments
        if (
            parts
            and len(parts[-1]) > _SURELY_RESENT
            and delta.startswith(parts[-1])
            and _is_resent(parts)
        ):
            self.charge(-sum(map(len, parts)))  # Or a long argument would cost its square.
            parts.clear()
        self.charge(len(delta))
        if delta:
            parts.append(delta)
            if self.answer and piece.name == FINAL_ANSWER:
                self.answer.grew(parts)

    def set_arguments(self, piece: Piece, whole: Any) -> None:
        self.charge(-sum(map(len, piece.arguments)))
        piece.arguments.clear()
        self.add_arguments(piece, whole if isinstance(whole, str) else as_written(whole))

    def open_call(self, call_id: Any = "", name: Any = "") -> Piece:
        self.pieces.append(Piece(str(call_id or ""), str(name or "")))
        _check_count(len(self.pieces))
        return self.pieces[-1]

    def charge(self, characters: int) -> None:
        self._size += characters
        if self._size > MAX_REPLY_CHARACTERS:
            raise ReplyTooLarge(
                f"The reply passed {MAX_REPLY_CHARACTERS:,} characters and was dropped. "
                "The model is probably repeating itself; set Model(max_tokens=...)."
            )

    def _readable(self, delta: str) -> str:
        """Some gateways split an emoji between two deltas, and half of one cannot be printed."""
        self.charge(len(delta))
        if not self._half and (delta.isascii() or not _HALF.search(delta)):
            return delta
        delta, self._half = self._half + delta, ""
        if "\ud800" <= delta[-1] <= "\udbff":
            delta, self._half = delta[:-1], delta[-1]
        return _paired(delta, "replace")

    def _keep(self, text: str, reasoning: str) -> None:
        if reasoning:
            self._reasoning.append(reasoning)
            if self._show:
                self._show(reasoning, True)
        if text:
            self._text.append(text)
            if self._show:
                self._show(text, False)

    def complete(self, origin: str, state: Json, max_tokens: int | None) -> Completion:
        usage = self.usage or Usage()
        # A count above the limit shows that the limit did not apply to it, as with Qwen's thinking.
        counts = (usage.output_tokens, usage.output_tokens - usage.reasoning_tokens)
        truncated = self._ran_out() or max_tokens in counts
        written: list[TextCall] = []
        if self._scanner:
            held, thought, written = self._scanner.finish(truncated)
            self._keep(held, thought)
        text, reasoning = "".join(self._text), "".join(self._reasoning)
        if self._scanner and (start := self._scanner.answer_starts) and not reasoning:
            text, reasoning = text[start:].lstrip(), text[:start]
        if pieces := self._native_calls(truncated):
            written = []
        else:
            if reasoning and not (written or truncated or text.strip()):
                written = calls_ending_reasoning(reasoning, self._schemas())
            _check_count(len(written))
            pieces = [self._from_text(call) for call in written]
            if written and written[-1].unescaped:
                pieces[-1].cut_off |= truncated  # A value can hold what looks like the end tags.
        read = [pair for piece in pieces for pair in self.read(piece)]
        _check_count(len(read))
        for kept in (state, *(piece.extra for piece in pieces)):
            if kept:
                check_depth(kept)
        message = Message(
            "assistant",
            text.rstrip() if read or text.isspace() else text,
            calls=tuple(call for call, _ in read),
            reasoning=reasoning,
            state=state or None,
            origin=origin,
        )
        return Completion(message, usage, truncated, [fixes for _, fixes in read], bool(written))

    def _ran_out(self) -> bool:
        """Whether the model ran out of tokens. Any worse ending raises."""
        finish = self._reason
        if finish in _SLIPS:
            slip = ServiceError(
                f"The model wrote a call that the service could not read ({finish})."
            )
            slip.retry_after = 0
            raise slip
        if finish in _FILTERED:
            raise ModerationError(
                "The service's content filter stopped the reply. Reword the task."
            )
        if finish in _INTERRUPTED:
            raise ServiceError(f"The service interrupted the reply ({finish}).")
        if finish == "model_context_window_exceeded":
            raise ContextTooLong("The reply ran into the end of the model's context window.")
        if not (finish or self.ended):
            raise ServiceError("The connection closed before the reply ended.")
        return finish in _OUT_OF_TOKENS

    def _native_calls(self, truncated: bool) -> list[Piece]:
        pieces: list[Piece] = []
        for piece in self.pieces:
            if pieces and not piece.name and piece.id in ("", pieces[-1].id):
                pieces[-1].arguments += piece.arguments  # The index rose with each delta.
            elif piece.name or any(piece.arguments):
                pieces.append(piece)
        if pieces and truncated:
            # Servers close the brackets themselves, so even tidy JSON may lack its end.
            pieces[-1].cut_off = True
        if truncated or not self.finish:  # Nobody has said that no arguments were to come.
            schemas = self._schemas()
            for piece in pieces:
                takes_some = schemas.get(piece.name, {}).get("properties")
                piece.cut_off |= bool(takes_some) and "".join(piece.arguments).strip() in ("", "{}")
        return pieces

    def _from_text(self, call: TextCall) -> Piece:
        repairs = [] if self._tool_format else [f"recovered a call written as {call.format} text"]
        return Piece(call.id, call.name, [call.arguments], None, call.cut_off, repairs)

    def read(self, piece: Piece) -> list[tuple[ToolCall, list[str]]]:
        tool = self.tools.get(name := piece.name.strip()[:200])
        name = tool.own["name"] if tool else name
        raw = "".join(piece.arguments)
        if len(piece.arguments) > 1 and _is_resent(piece.arguments) and not _is_json(raw):
            raw = piece.arguments[-1]
        raw = raw if raw.isascii() else _paired(raw, "surrogatepass")
        try:
            if piece.cut_off:
                raise CutOff
            objects, repairs = read_call(raw, name, self.tools)
        except BadJSON as problem:
            excerpt = raw if len(raw) <= 200 else f"{raw[:100]}…{raw[-100:]}"
            why = f"The arguments are not valid JSON ({problem}), so the call was not run."
            error = f"{_CUT_OFF if isinstance(problem, CutOff) else why} Received: {excerpt}"
            return [(ToolCall(piece.id, name, {}, error, raw, piece.extra), [])]
        # Servers also open with an empty object, or end by repeating the whole one.
        distinct: list[dict[str, Any]] = []
        _check_count(len(objects))
        for arguments in objects:
            if arguments and arguments not in distinct:
                distinct.append(arguments)
        kept = raw if repairs or tool is None or tool.relays else ""
        calls = [ToolCall(piece.id, name, arguments, "", kept) for arguments in distinct or [{}]]
        calls[0].extra = piece.extra
        return [(call, piece.repairs + repairs) for call in calls]


def begins_again(calls: Sequence[object]) -> bool:
    """Whether the last is an earlier one. Twice in a row may be meant."""
    return calls[-1] in calls[:-2]


def _is_resent(parts: list[str]) -> bool:
    """Some servers send all of the arguments so far in each delta."""
    opens = parts[0].lstrip().startswith("{")
    return opens and all(later.startswith(earlier) for earlier, later in pairwise(parts))


def _is_json(text: str) -> bool:
    """True fragments can each start the next, as `{"a":` does `{"a":1}}`."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _paired(text: str, lone_halves: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", lone_halves)


def _check_count(calls: int) -> None:
    if calls > MAX_CALLS:
        raise ReplyTooLarge(
            f"The reply holds over {MAX_CALLS} calls and was dropped. "
            'For bulk work give a tool that takes a list, or use strategy="plan" or "code".'
        )
