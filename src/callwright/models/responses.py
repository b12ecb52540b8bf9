"""OpenAI Responses, with nothing stored at the provider: each request carries its history."""

import zlib
from collections.abc import Sequence

from callwright.messages import Media, Message, ToolCall, Usage, to_json
from callwright.models import failures
from callwright.models.aliases import wire_id, wire_name
from callwright.models.chat import headers as headers
from callwright.models.chat import key_headers as key_headers
from callwright.models.draft import Draft, Piece
from callwright.models.media import visible
from callwright.models.model import Model
from callwright.models.offer import Offer
from callwright.models.request import Request, assemble, encode_history
from callwright.models.rules import Json

PATH = "/responses"


def settings(model: Model, request: Request) -> Json:
    body: Json = {"store": False, "include": ["reasoning.encrypted_content"]}
    if request.instructions and not model.family.late_instructions:
        body["instructions"] = request.instructions
    if model.provider.caching == "key":  # Requests with one key go to one cache.
        shared = zlib.crc32(request.instructions.encode(errors="replace"))
        body["prompt_cache_key"] = f"callwright-{shared:08x}"
    if model.max_tokens:
        body["max_output_tokens"] = model.max_tokens
    if request.thinking:
        effort = request.thinking if isinstance(request.thinking, str) else "medium"
        body["reasoning"] = {"effort": effort, "summary": "auto"}
    elif request.thinking is False:
        body["reasoning"] = {"effort": "low" if model.dialect.thinks == "always" else "none"}
    if request.offer.specs and request.tool_choice != "auto":
        named = {"type": "function", "name": wire_name(request.tool_choice, model.dialect.tools)}
        plain = request.tool_choice in ("none", "required")
        body["tool_choice"] = request.tool_choice if plain else named
    return body


def encode(model: Model, request: Request, body: Json) -> bytes:
    parts = encode_history(
        request,
        model.encoding,
        lambda message: _items(model, request.offer, message),
        lambda turn, results: [
            _result(model, *pair) for pair in zip(turn.calls, results, strict=True)
        ],
    )
    if request.instructions and model.family.late_instructions:
        system = {"role": "system", "content": request.instructions}
        parts = [request.encoded.fixed("system", system), *parts]
    tools = request.offer.encoded(_tool, model.dialect.tools) if request.offer.specs else None
    return assemble(request, body, b"input", parts, tools)


def _tool(spec: Json) -> Json:
    # Strict mode, the default here, would make every optional parameter required.
    return {"type": "function", **spec, "strict": False}


def _content(text: str, media: Sequence[Media]) -> str | list[Json]:
    return [*map(_media, media), {"type": "input_text", "text": text}] if media else text


def _media(media: Media) -> Json:
    if media.kind == "image":
        return {"type": "input_image", "image_url": media.address}
    inline = {"filename": media.name, "file_data": media.address}
    return {"type": "input_file", **({"file_url": media.url} if media.url else inline)}


def _items(model: Model, offer: Offer, message: Message) -> list[Json]:
    if message.role != "assistant":
        return [{"role": "user", "content": _content(*visible(message, model.dialect.media))}]
    own = (message.state if message.origin == model.origin else None) or {}
    items: list[Json] = list(own.get("reasoning", ()))
    if message.text:
        phase = {"phase": own["phase"]} if "phase" in own else {}
        items.append({"role": "assistant", "content": message.text, **phase})
    for call in (
        offer.as_written(each, model.dialect.ids, model.dialect.tools) for each in message.calls
    ):
        function = {"name": call.name, "arguments": to_json(call.arguments)}
        items.append({"type": "function_call", "call_id": call.id, **function})
    return items


def _result(model: Model, call: ToolCall, result: Message) -> Json:
    output = _content(*visible(result, model.dialect.media))
    call_id = wire_id(call, model.dialect.ids, model.dialect.tools)
    return {"type": "function_call_output", "call_id": call_id, "output": output}


class Reader:
    """An item may come three times: in deltas, when it is done, and in the closing response.
    Gateways leave out any of them, so each fills in what the ones before did not bring."""

    def __init__(self, model: Model, draft: Draft) -> None:
        self._provider = model.provider.name
        self._draft = draft
        self._calls: dict[object, Piece] = {}
        self._state: Json = {}
        # The kinds of item whose text came in deltas, and the kinds of which any was done.
        self._streamed: set[str] = set()
        self._done: set[str] = set()

    def state(self) -> Json:
        return self._state

    def whole(self, response: Json) -> None:
        if response.get("error") or not ("output" in response or "status" in response):
            raise failures.from_event(response, self._provider)
        done = self._done.copy()
        for index, item in enumerate(response.get("output") or ()):
            if item["type"] not in done:
                self._item_done(index, item)
        status = response.get("status") or "completed"
        if status == "incomplete":
            filtered = (response.get("incomplete_details") or {}).get("reason") == "content_filter"
            self._draft.finish = "content_filter" if filtered else "length"
        else:
            self._draft.finish = "stop" if status == "completed" else "error"
        if usage := response.get("usage"):
            self._draft.usage = Usage(
                int(usage.get("input_tokens") or 0),
                int(usage.get("output_tokens") or 0),
                int((usage.get("input_tokens_details") or {}).get("cached_tokens") or 0),
                int((usage.get("output_tokens_details") or {}).get("reasoning_tokens") or 0),
            )

    def event(self, event: Json) -> bool:
        index = event.get("output_index")
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self._streamed.add("message")
                self._draft.add_text(event["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self._streamed.add("reasoning")
                self._draft.add_reasoning(event["delta"])
            case "response.function_call_arguments.delta" if index in self._calls:
                self._draft.add_arguments(self._calls[index], event["delta"])
            case "response.output_item.added" if event["item"]["type"] == "function_call":
                item = event["item"]
                piece = self._draft.open_call(item.get("call_id"), item.get("name"))
                self._calls[index], piece.cut_off = piece, True
            case "response.output_item.done":
                self._done.add(event["item"]["type"])
                self._item_done(index, event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                self.whole({"status": event["type"][9:]} | event["response"])
                return True
            case "error":
                raise failures.from_event(event, self._provider)
            case None:
                self.whole(event)
        return False

    def _item_done(self, index: object, item: Json) -> None:
        draft, kind = self._draft, item["type"]
        if kind == "function_call":
            begun = [p for p in draft.pieces if p.cut_off and p.id == (item.get("call_id") or "")]
            numbered = self._calls.pop(index, None)
            piece = numbered if numbered and numbered.cut_off else None
            if begun and not any(piece is other for other in begun):
                piece = begun[0]  # Gateways number items less reliably than they name them.
            piece = piece or draft.open_call(item.get("call_id"))
            piece.name = item.get("name") or piece.name
            piece.cut_off = item.get("status") == "incomplete"
            if item.get("arguments"):
                draft.set_arguments(piece, item["arguments"])
        elif kind == "reasoning" and item.get("encrypted_content"):
            draft.charge(len(to_json(item)))
            self._state.setdefault("reasoning", []).append(item)
        elif kind == "message" and item.get("phase"):
            self._state["phase"] = item["phase"]
        if kind in ("message", "reasoning") and kind not in self._streamed:
            add = draft.add_text if kind == "message" else draft.add_reasoning
            for part in [*(item.get("summary") or ()), *(item.get("content") or ())]:
                add(part.get("text") or part.get("refusal") or "")
