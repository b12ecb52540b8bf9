"""Anthropic Messages."""

import re
import secrets
from collections.abc import Iterator

from .error_bodies import describe
from .protocol import Protocol, parse_json
from .received import Json, Received, parts_of
from .refusal import Refused, is_model, require
from .script import Failure, Reply
from .signing import sign

_VERSION, _OLD_VERSION = "2026-10-21", "2023-06-01"
_UNANSWERED = "`tool_use` ids were found without `tool_result` blocks immediately after: {}."
_ORPHAN = "unexpected `tool_use_id` found in `tool_result` blocks: {}."
_BINDS_THINKING = r"claude-((opus|sonnet|haiku)-5-5|fable-5-[12])"
_REFUSES_OFF: dict[str | None, str] = {
    "disabled": r"claude-(fable|(opus|sonnet)-5-5)",
    "between_tools": r"(?!claude-sonnet-5-5)",
}
_BLOCKS = ("text", "image", "document", "tool_use", "tool_result", "thinking", "redacted_thinking")
_STOP_REASONS: dict[str | None, str] = {
    "stop": "end_turn",
    "tool_calls": "tool_use",
    "length": "max_tokens",
    "content_filter": "refusal",
}
_ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


class Anthropic(Protocol):
    max_name = 128

    def check(self, request: Received) -> None:
        body, choice = request.body, request.body.get("tool_choice") or {}
        _check_options(request)
        schemas = [tool.get("input_schema") for tool in body.get("tools") or ()]
        self.check_tools(request, schemas, choice.get("name"))
        for i, turn in enumerate(body["messages"]):
            _check_turn(turn, f"messages.{i}", self.provider.plain_ids)
            for block in parts_of(turn["content"]):
                if block["type"] == "thinking":
                    _check_thinking(block, body, i)
        self.check_history(request.messages, _UNANSWERED, _ORPHAN)
        require(
            _thinking(body) == "disabled" or not self.lost_latest_reasoning(request.messages),
            "Expected `thinking` or `redacted_thinking`: a final `assistant` message must start "
            "with a thinking block.",
        )

    def has_reasoning(self, message: Json) -> bool:
        return "reasoning_content" in message  # It may be a signature alone.

    def overflow(self, tokens: int, limit: int) -> Refused:
        return Refused(f"prompt is too long: {tokens} tokens > {limit} maximum")

    def error(self, failure: Failure) -> Json:
        other = "api_error" if failure.status >= 500 else "invalid_request_error"
        error: Json = {"type": _ERROR_TYPES.get(failure.status, other)}
        if failure.code:
            error["details"] = {"error_code": failure.code}
        return {"type": "error", "error": error | {"message": describe(failure)}}

    def error_body(self, failure: Failure) -> Json:
        return self.error(failure)

    def whole(self, reply: Reply, request: Received) -> Json:
        body, used = request.body, reply.usage or {}
        blocks: list[Json] = []
        if reply.reasoning:
            hidden = is_model(request, self.provider.hides_thinking)
            display = (body.get("thinking") or {}).get("display")
            shown = "" if display == "omitted" or (hidden and not display) else reply.reasoning
            signature = f"{sign('anthropic', shown)}.{_prefix(body, None)}"
            blocks.append({"type": "thinking", "thinking": shown, "signature": signature})
        if reply.text:
            blocks.append({"type": "text", "text": reply.text})
        for call in reply.calls:
            arguments = parse_json(call.arguments_text or "{}")
            blocks.append(
                {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments}
            )
        return {
            "id": f"msg_{secrets.token_hex(8)}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": blocks,
            "stop_reason": _STOP_REASONS.get(reply.finish, reply.finish),
            "stop_sequence": None,
            "usage": {
                "input_tokens": used["input"] - used["cached"],
                "cache_read_input_tokens": used["cached"],
                "cache_creation_input_tokens": 0,
                "output_tokens": used["output"],
                "output_tokens_details": {"thinking_tokens": used["reasoning"]},
            },
        }

    def events(self, reply: Reply, request: Received) -> Iterator[Json]:
        message = self.whole(reply, request)
        early = message["usage"] | {"output_tokens": 1, "output_tokens_details": None}
        start: Json = message | {"content": [], "stop_reason": None, "usage": early}
        yield {"type": "message_start", "message": start}
        yield {"type": "ping"}
        arguments = (call.arguments_text for call in reply.calls)
        for index, block in enumerate(message["content"]):
            kind = block["type"]
            if kind == "tool_use":
                empty: Json = {"input": {}}
                pieces = ["", *self.pieces(next(arguments))]
                deltas = [{"type": "input_json_delta", "partial_json": p} for p in pieces]
            else:
                empty = {key: "" for key in block if key != "type"}
                deltas = [{"type": f"{kind}_delta", kind: p} for p in self.pieces(block[kind])]
            if kind == "thinking":
                deltas.append({"type": "signature_delta", "signature": block["signature"]})
            yield {"type": "content_block_start", "index": index, "content_block": block | empty}
            yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
            yield {"type": "content_block_stop", "index": index}
        stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
        yield {"type": "message_delta", "delta": stop, "usage": message["usage"]}
        yield {"type": "message_stop"}


def _model(body: Json) -> str:
    """Without what Bedrock puts before it."""
    return str(body["model"]).rpartition("anthropic.")[2]


def _thinking(body: Json) -> str | None:
    return (body.get("thinking") or {}).get("type")


def _check_options(request: Received) -> None:
    body, version = request.body, request.headers.get("anthropic-version")
    require(version in (_VERSION, _OLD_VERSION), "anthropic-version: a valid header is required")
    require(isinstance(body.get("max_tokens"), int), "max_tokens: Field required")
    sampling = ("temperature", "top_p", "top_k") if version == _VERSION else ()
    for name in (*sampling, "stream_options", "parallel_tool_calls", "response_format"):
        require(name not in body, f"{name}: Extra inputs are not permitted")
    if (body.get("tool_choice") or {}).get("type") in ("any", "tool"):
        bound = re.match(_BINDS_THINKING, _model(body)) and "haiku" not in body["model"]
        require(not bound, "tool_choice: forced tool use is not supported for this model.")
        words = "Thinking may not be enabled when tool_choice forces tool use."
        require(_thinking(body) != "enabled", words)
    off = _REFUSES_OFF.get(_thinking(body))
    words = f'"thinking.type.{_thinking(body)}" is not supported for this model.'
    require(not (off and re.match(off, _model(body))), words)
    if "block_binding" in (body.get("thinking") or {}):
        enabled = "thinking-binding-controls" in request.headers.get("anthropic-beta", "")
        require(enabled, "thinking.adaptive.block_binding: Extra inputs are not permitted")
    require(
        _thinking(body) != "enabled" or not re.match(r"claude-[a-z]+-[5-9]", _model(body)),
        '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".',
    )


def _check_turn(turn: Json, where: str, plain_ids: bool) -> None:
    blocks = parts_of(turn["content"])
    require(turn["role"] in ("user", "assistant"), f'{where}: Unexpected role "{turn["role"]}".')
    require(blocks, f"{where}: all messages must have non-empty content")
    results = [block["type"] == "tool_result" for block in blocks]
    require(results == sorted(results, reverse=True), f"{where}: `tool_result` must come first.")
    for block in blocks:
        require(block["type"] in _BLOCKS, f"{where}: Input tag '{block['type']}' is not expected")
        if block["type"] == "text":
            require(block["text"].strip(), f"{where}: text content blocks must be non-empty")
        if block["type"] == "tool_use" and plain_ids:
            words = f"{where}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"
            require(re.fullmatch(r"[a-zA-Z0-9_-]+", block["id"]), words)


def _check_thinking(block: Json, body: Json, position: int) -> None:
    text, _, prefix = block.get("signature", "").partition(".")
    words = f"messages.{position}: Invalid `signature` in `thinking` block"
    require(text == sign("anthropic", block["thinking"]), words)
    binding = (body.get("thinking") or {}).get("block_binding") or {}
    if re.match(_BINDS_THINKING, _model(body)):
        tolerated = binding.get("prefix_mismatch_behavior") == "drop_block"
        same = tolerated or prefix == _prefix(body, position)
        require(same, f"{words}. The block is bound to a different conversation.")


def _prefix(body: Json, end: int | None) -> str:
    """A digest of what came before a thinking block. Cache marks may move, so they are left out."""
    earlier = Received(body | {"messages": body["messages"][:end]}, path="/v1/messages")
    tools = [tool | {"cache_control": None} for tool in body.get("tools") or ()]
    return sign(earlier.messages, tools)
