"""What the three wire protocols share: their interface, and the rules common to all."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from . import error_bodies
from .providers import Provider
from .received import Json, Received, dumps
from .refusal import Refused, require
from .rules.history import KIMI_ID
from .script import Failure, Raw, Reply
from .signing import sign

MAX_TOOLS = 128


def parse_json(text: str) -> Any:
    """The value that `text` holds, or the text itself if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


class Protocol(ABC):
    max_name = 64
    max_id = 256

    def __init__(self, provider: Provider, chunk_size: int) -> None:
        self.provider = provider
        self.chunk_size = chunk_size
        self._reasoned: set[str] = set()

    @abstractmethod
    def check(self, request: Received) -> None:
        """Raise Refused if the hosted service would refuse the request."""

    @abstractmethod
    def whole(self, reply: Reply, request: Received) -> Json:
        """The unstreamed response."""

    @abstractmethod
    def events(self, reply: Reply, request: Received) -> Iterator[Json | str]:
        """The streamed response."""

    def error(self, failure: Failure) -> Json:
        return error_bodies.openai(failure)

    def error_body(self, failure: Failure) -> Json | list[Json]:
        return self.provider.error_body(failure)

    def http_error(self, failure: Failure) -> Raw:
        if failure.status == 429 and not (failure.message or failure.code):
            failure = replace(self.provider.rate_limit, headers=failure.headers)
        headers = {
            name: value
            for name, value in failure.headers.items()
            if self.provider.sends_retry_after or name.lower() != "retry-after"
        }
        return Raw(body=encode(self.error_body(failure)), status=failure.status, headers=headers)

    def error_event(self, failure: Failure, position: int) -> Json:
        return self.error(failure)

    def overflow(self, tokens: int, limit: int) -> Refused | None:
        words, code = self.provider.overflow, self.provider.overflow_code
        return Refused(words.format(tokens=tokens, limit=limit), code) if words else None

    def pieces(self, text: str) -> Iterator[str]:
        return (text[i : i + self.chunk_size] for i in range(0, len(text), self.chunk_size))

    def remember(self, reply: Reply) -> None:
        """Note which turns came with reasoning, to notice when a client leaves it out."""
        turn = reply.calls[0].id if reply.calls else reply.text
        if reply.reasoning and turn:
            self._reasoned.add(sign(turn))
        elif self._reasoned:
            self._reasoned.discard(sign(turn))

    def has_reasoning(self, message: Json) -> bool:
        return bool(message.get("reasoning_content"))

    def lost_reasoning(self, message: Json) -> bool:
        if message["role"] != "assistant" or self.has_reasoning(message):
            return False
        calls = message.get("tool_calls")
        return sign(calls[0]["id"] if calls else message.get("content")) in self._reasoned

    def lost_latest_reasoning(self, messages: list[Json]) -> bool:
        """Whether the turn whose calls are being answered has come back without its reasoning."""
        turn = next((m for m in reversed(messages) if m["role"] == "assistant"), {})
        return "tool_calls" in turn and self.lost_reasoning(turn)

    def check_name(self, name: str, where: str) -> None:
        pattern = f"^[a-zA-Z0-9_-]{{1,{self.max_name}}}$"
        words = f"Invalid '{where}': string does not match pattern '{pattern}'."
        require(re.fullmatch(pattern, name), words)

    def check_tools(self, request: Received, schemas: list[Any], forced: str | None) -> None:
        names, body = request.tools, request.body
        require(body.get("tools") != [], "Invalid 'tools': empty array. Expected at least 1 item.")
        require(
            len(names) <= MAX_TOOLS,
            f"Invalid 'tools': array too long. Expected an array with maximum length {MAX_TOOLS}, "
            f"but got an array with length {len(names)} instead.",
        )
        require(len(set(names)) == len(names), "tools: Tool names must be unique.")
        for i, (name, schema) in enumerate(zip(names, schemas, strict=True)):
            self.check_name(name, f"tools[{i}].name")
            require(
                isinstance(schema, dict) and schema.get("type") == "object",
                f"Invalid schema for function '{name}': schema must be a JSON Schema of "
                "'type: \"object\"'.",
            )
        for option in ("tool_choice", "parallel_tool_calls"):
            words = f"'{option}' is only allowed when 'tools' are specified."
            require(names or body.get(option) is None, words)
        require(forced in (None, *names), f"Invalid 'tool_choice': no tool named '{forced}'.")

    def check_history(self, messages: list[Json], unanswered: str, orphan: str) -> None:
        """Check calls and results; the last two arguments are this protocol's words for faults."""
        require(messages, "Invalid 'messages': at least one message is required.")
        seen: set[str] = set()
        waiting: list[str] = []
        for i, message in enumerate(messages):
            if message["role"] == "tool":
                require(message["tool_call_id"] in waiting, orphan.format(message["tool_call_id"]))
                waiting.remove(message["tool_call_id"])
                continue
            require(not waiting, unanswered.format(", ".join(waiting)))
            leads = i == 0 or message["role"] not in ("system", "developer")
            require(leads, "System message must be at the beginning.")
            for call in message.get("tool_calls") or ():
                self._check_call(call, f"messages[{i}]")
                require(call["id"] not in seen, f"Tool call ids must be unique: {call['id']}")
                seen.add(call["id"])
                waiting.append(call["id"])
        require(not waiting, unanswered.format(", ".join(waiting)))

    def _check_call(self, call: Json, where: str) -> None:
        require(
            0 < len(call["id"]) <= self.max_id or re.fullmatch(KIMI_ID, call["id"]),
            f"Invalid '{where}' tool call id: expected a string of length 1 to {self.max_id}.",
        )
        self.check_name(call["function"]["name"], f"{where}.function.name")
        require(
            isinstance(parse_json(call["function"]["arguments"]), dict),
            f"Invalid '{where}': the \"function.arguments\" parameter must be a JSON object.",
        )


def frame(event: Json | str | bytes) -> bytes:
    """One server-sent event. Typed events are named, as Messages and Responses name theirs."""
    if isinstance(event, bytes):
        return event
    name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
    return name.encode() + b"data: " + encode(event) + b"\n\n"


def encode(value: Json | list[Json] | str | bytes) -> bytes:
    if isinstance(value, bytes):
        return value
    # A lone surrogate becomes its JSON escape.
    return (value if isinstance(value, str) else dumps(value)).encode(errors="backslashreplace")
