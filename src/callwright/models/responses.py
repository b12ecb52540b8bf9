"""OpenAI Responses, with nothing stored at the provider: each request carries its history."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from callwright.messages import Media, Message, Usage, to_json
from callwright.models import failures
from callwright.models.chat import headers as headers
from callwright.models.draft import Draft
from callwright.models.request import (
    Json,
    Request,
    assemble,
    encode_history,
    unsupported,
    visible,
    wire_name,
)

if TYPE_CHECKING:
    from callwright.models.model import Model

PATH = "/responses"


def settings(model: "Model", request: Request) -> Json:
    body: Json = {"store": False, "include": ["reasoning.encrypted_content"]}
    if request.instructions:
        body["instructions"] = request.instructions
    if model.max_tokens:
        body["max_output_tokens"] = model.max_tokens
    if request.thinking:
        effort = request.thinking if isinstance(request.thinking, str) else "medium"
        body["reasoning"] = {"effort": effort, "summary": "auto"}
    elif request.thinking is False:
        body["reasoning"] = {"effort": "none"}
    if request.offer.specs and request.tool_choice != "auto":
        named = {"type": "function", "name": wire_name(request.tool_choice)}
        plain = request.tool_choice in ("none", "required")
        body["tool_choice"] = request.tool_choice if plain else named
    return body


def encode(model: "Model", request: Request, body: Json) -> bytes:
    parts = encode_history(
        request.messages,
        model.encoding,
        lambda message: _items(model, message),
        lambda _, results: [_result(model, result) for result in results],
    )
    tools = request.offer.encoded(_tool) if request.offer.specs else None
    return assemble(body, b"input", parts, tools)


def _tool(spec: Json) -> Json:
    # Strict mode, the default here, would make every optional parameter required.
    return {"type": "function", **spec, "strict": False}


def _content(text: str, media: Sequence[Media]) -> str | list[Json]:
    return [*map(_media, media), {"type": "input_text", "text": text}] if media else text


def _media(media: Media) -> Json:
    if media.kind == "image":
        return {"type": "input_image", "image_url": media.address}
    if media.kind != "document":
        raise unsupported(media, "Responses")
    inline = {"filename": media.name, "file_data": media.address}
    return {"type": "input_file", **({"file_url": media.url} if media.url else inline)}


def _items(model: "Model", message: Message) -> list[Json]:
    if message.role != "assistant":
        return [{"role": "user", "content": _content(*visible(message, model.dialect.vision))}]
    own = message.state if message.origin == model.origin else None
    items: list[Json] = list(own["reasoning"]) if own else []
    if message.text:
        items.append({"role": "assistant", "content": message.text})
    for call in message.calls:
        function = {"name": wire_name(call.name), "arguments": to_json(call.arguments)}
        items.append({"type": "function_call", "call_id": call.id, **function})
    return items


def _result(model: "Model", result: Message) -> Json:
    output = _content(*visible(result, model.dialect.vision))
    return {"type": "function_call_output", "call_id": result.call_id, "output": output}


class Reader:
    def __init__(self, model: "Model", draft: Draft) -> None:
        self._provider = model.provider.name
        self._draft = draft

    def whole(self, response: Json) -> None:
        for item in response.get("output") or ():
            if item["type"] == "reasoning":
                for part in [*(item.get("summary") or ()), *(item.get("content") or ())]:
                    self._draft.add_reasoning(part["text"])
            elif item["type"] == "message":
                for part in item["content"]:
                    self._draft.add_text(part.get("text") or part.get("refusal") or "")
            self._item_done(item)
        self._end(response)

    def event(self, event: Json) -> None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self._draft.add_text(event["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self._draft.add_reasoning(event["delta"])
            case "response.output_item.done":  # The copy in `.added` may be incomplete.
                self._item_done(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                self._end(event["response"])
            case "error":
                raise failures.from_event(event, self._provider)

    def _item_done(self, item: Json) -> None:
        if item["type"] == "function_call":
            piece = self._draft.open_call(item.get("call_id") or "", item["name"])
            self._draft.add_arguments(piece, item.get("arguments") or "")
            piece.cut_off = item.get("status") == "incomplete"
        elif item["type"] == "reasoning" and item.get("encrypted_content"):
            self._draft.state.setdefault("reasoning", []).append(item)

    def _end(self, response: Json) -> None:
        if response.get("error"):
            raise failures.from_event(response, self._provider)
        if response["status"] == "incomplete":
            filtered = (response.get("incomplete_details") or {}).get("reason") == "content_filter"
            self._draft.finish = "content_filter" if filtered else "length"
        else:
            self._draft.finish = "stop" if response["status"] == "completed" else "error"
        if usage := response.get("usage"):
            self._draft.usage = Usage(
                int(usage["input_tokens"]),
                int(usage["output_tokens"]),
                int((usage.get("input_tokens_details") or {}).get("cached_tokens") or 0),
                int((usage.get("output_tokens_details") or {}).get("reasoning_tokens") or 0),
            )
