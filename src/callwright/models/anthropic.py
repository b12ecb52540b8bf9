"""Anthropic Messages."""

from collections.abc import Sequence

from callwright.messages import Media, Message, Usage, to_json
from callwright.models import failures
from callwright.models.aliases import wire_id, wire_name
from callwright.models.draft import Draft, Piece
from callwright.models.media import visible
from callwright.models.model import Model
from callwright.models.offer import Offer
from callwright.models.request import CACHE_MARKER, Request, assemble, encode_history
from callwright.models.rules import Json

PATH = "/messages"
VERSION = "2026-10-21"
DEFAULT_MAX_TOKENS = 16_000
_BINDING_BETA = "thinking-binding-controls-2026-08-01"


def headers(model: Model) -> dict[str, str]:
    beta = {"anthropic-beta": _BINDING_BETA} if model.family.bound else {}
    return {"anthropic-version": VERSION, **beta}


def key_headers(model: Model) -> tuple[str, ...]:
    # Of the servers that imitate this protocol, some read only the other header.
    return ("x-api-key",) if model.hosted else ("x-api-key", "Authorization")


def settings(model: Model, request: Request) -> Json:
    limit = model.max_tokens or DEFAULT_MAX_TOKENS
    body: Json = {"max_tokens": limit, **_thinking(model, request, limit), **CACHE_MARKER}
    if request.instructions:
        marks = ("cache_control", body["cache_control"]) not in model.dialect.refused
        body["system"] = request.marked_instructions if marks else request.instructions
    if request.offer.specs and request.tool_choice != "auto":
        kind = {"none": "none", "required": "any"}.get(request.tool_choice)
        named = {"type": "tool", "name": wire_name(request.tool_choice, model.dialect.tools)}
        body["tool_choice"] = {"type": kind} if kind else named
    return body


def _thinking(model: Model, request: Request, limit: int) -> Json:
    family, thinking, thinks = model.family, request.thinking, model.dialect.thinks
    claude = family.protocol == "anthropic"
    if thinks == "one way":
        return {}
    if thinking is False and thinks == "always":
        return {"output_config": {"effort": "low"}}
    if thinking is False:
        return {"thinking": {"type": "between_tools" if family.only_pauses else "disabled"}}
    if thinking and family.budgeted:
        return {"thinking": {"type": "enabled", "budget_tokens": max(1024, limit // 2)}}
    if not (thinking or (claude and thinks != "if asked" and not request.forced)):
        return {}
    # Unless asked for a summary, newer models send their thinking as a signature alone.
    adaptive: Json = {"type": "adaptive"} | ({"display": "summarized"} if claude else {})
    if family.bound:  # Compaction and tool search change what came before.
        adaptive["block_binding"] = {"prefix_mismatch_behavior": "drop_block"}
    effort = {"output_config": {"effort": thinking}} if isinstance(thinking, str) else {}
    return {"thinking": adaptive, **effort}


def encode(model: Model, request: Request, body: Json) -> bytes:
    parts = encode_history(
        request,
        model.encoding,
        lambda message: [_message(model, request.offer, message)],
        lambda turn, results: [_results(model, turn, results)],
    )
    tools = request.offer.encoded(_tool, model.dialect.tools) if request.offer.specs else None
    return assemble(request, body, b"messages", parts, tools)


def _tool(spec: Json) -> Json:
    schema = spec["parameters"]
    return {"name": spec["name"], "description": spec["description"], "input_schema": schema}


def _blocks(text: str, media: Sequence[Media]) -> list[Json]:
    return [*map(_media, media), *([{"type": "text", "text": text}] if text.strip() else [])]


def _media(media: Media) -> Json:
    inline = {"type": "base64", "media_type": media.mime, "data": media.data}
    return {
        "type": media.kind,
        "source": {"type": "url", "url": media.url} if media.url else inline,
    }


def _message(model: Model, offer: Offer, message: Message) -> Json:
    if message.role != "assistant":
        return {"role": "user", "content": _blocks(*visible(message, model.dialect.media))}
    calls = (
        offer.as_written(call, model.dialect.ids, model.dialect.tools) for call in message.calls
    )
    blocks = _blocks(message.text, ()) + [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        for call in calls
    ]
    if message.state and message.origin == model.origin:
        for position, thought in message.state["thoughts"]:
            blocks.insert(position, thought)
    return {"role": "assistant", "content": blocks}


def _results(model: Model, turn: Message, results: Sequence[Message]) -> Json:
    blocks = [
        {
            "type": "tool_result",
            "tool_use_id": wire_id(call, model.dialect.ids, model.dialect.tools),
            "content": _blocks(*visible(result, model.dialect.media)),
            "is_error": result.is_error,
        }
        for call, result in zip(turn.calls, results, strict=True)
    ]
    return {"role": "user", "content": blocks}


class Reader:
    def __init__(self, model: Model, draft: Draft) -> None:
        self._provider = model.provider.name
        self._draft = draft
        self._calls: dict[int, Piece] = {}
        self._thoughts: dict[int, tuple[Json, list[str]]] = {}
        self._usage: Json = {}

    def state(self) -> Json:
        thoughts = [
            [
                index,
                block | {"thinking": block.get("thinking", "") + "".join(more)} if more else block,
            ]
            for index, (block, more) in self._thoughts.items()
            if block.get("signature") or block["type"] == "redacted_thinking"
        ]
        return {"thoughts": thoughts} if thoughts else {}

    def whole(self, body: Json) -> None:
        if "content" not in body:
            raise failures.from_event(body, self._provider)
        for index, block in enumerate(body["content"]):
            self._start(index, block)
        self._count(body.get("usage"))
        self._draft.finish = body.get("stop_reason") or ""
        self._draft.ended = True

    def event(self, event: Json) -> bool:
        match event.get("type"):
            case "content_block_delta":
                self._delta(event["index"], event["delta"])
            case "content_block_start":
                self._start(event["index"], event["content_block"])
            case "message_start":
                self._count(event["message"].get("usage"))
            case "message_delta":
                self._count(event.get("usage"))
                self._draft.finish = event["delta"].get("stop_reason") or self._draft.finish
            case "message_stop":
                return True
            case "message":
                self.whole(event)
            case "error" | None if event.get("error"):
                raise failures.from_event(event, self._provider)
        return False

    def _start(self, index: int, block: Json) -> None:
        if block["type"] == "text":
            self._draft.add_text(block["text"])
        elif block["type"] == "tool_use":
            piece = self._calls[index] = self._draft.open_call(block.get("id"), block["name"])
            if block.get("input"):
                self._draft.set_arguments(piece, block["input"])
                if isinstance(block["input"], str):
                    piece.repairs.append("decoded arguments that came as text")
        elif block["type"] in ("thinking", "redacted_thinking"):
            self._thoughts[index] = block, []
            self._draft.charge(len(to_json(block | {"thinking": ""})))
            self._draft.add_reasoning(block.get("thinking") or "")

    def _delta(self, index: int, delta: Json) -> None:
        match delta["type"]:
            case "text_delta":
                self._draft.add_text(delta["text"])
            case "input_json_delta" if index in self._calls:
                self._draft.add_arguments(self._calls[index], delta["partial_json"])
            case "thinking_delta":
                self._thoughts[index][1].append(delta["thinking"])
                self._draft.add_reasoning(delta["thinking"])
            case "signature_delta":
                self._thoughts[index][0]["signature"] = delta["signature"]

    def _count(self, usage: Json | None) -> None:
        used = self._usage = self._usage | {k: v for k, v in (usage or {}).items() if v is not None}
        cached = int(used.get("cache_read_input_tokens", 0))
        fresh = int(used.get("input_tokens", 0) + used.get("cache_creation_input_tokens", 0))
        thinking = int(used.get("output_tokens_details", {}).get("thinking_tokens") or 0)
        self._draft.usage = Usage(
            fresh + cached, int(used.get("output_tokens", 0)), cached, thinking
        )
