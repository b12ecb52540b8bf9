"""OpenAI Chat Completions, as the many servers that imitate it speak it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from callwright.jsontext import as_written
from callwright.messages import Message, ToolCall, Usage, to_bytes, to_json
from callwright.models import failures
from callwright.models.draft import Draft, Piece
from callwright.models.model import Model
from callwright.models.request import (
    Constraint,
    Json,
    Request,
    assemble,
    encode_history,
    visible,
    wire_name,
)
from callwright.models.textcalls import FORMATS
from callwright.openai_format import write_call, write_content

PATH = "/chat/completions"
# Gemini's stand-in for calls that it did not sign.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
# In a message's state: the name under which its reasoning came, where that was a surprise.
_FIELD = "reasoning_field"


def headers(model: Model, key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def settings(model: Model, request: Request) -> Json:
    provider, form = model.provider, model.dialect.tool_format
    body: Json = {}
    if model.stream:
        body["stream_options"] = {"include_usage": True}
    if model.max_tokens:
        body[model.dialect.max_tokens_field] = model.max_tokens
    if request.thinking is not None:
        body |= _thinking(provider.thinking, request.thinking)
        if provider.thinking == "flag" and not model.hosted:
            # A Qwen at another address may be on vLLM, which ignores DashScope's spelling.
            body |= _thinking("template", request.thinking)
    if request.constraint:
        body |= _constraining(request.constraint, model.dialect.constraints)
    if not request.offer.specs or request.tool_choice == "none":
        return body
    if form:
        return body | {"stop": FORMATS[form].stop}
    if provider.parallel_is_opt_in:
        body["parallel_tool_calls"] = True
    if request.forced:
        named = {"name": wire_name(request.tool_choice, provider.reserved_names)}
        required = request.tool_choice == "required"
        body["tool_choice"] = "required" if required else {"type": "function", "function": named}
    return body


def _constraining(constraint: Constraint, taken: Sequence[str]) -> Json:
    grammar, schema = constraint.grammar, constraint.schema
    spellings = {
        "grammar": grammar,
        "structured_outputs": grammar and {"grammar": grammar},
        "response_format": schema
        and {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
    }
    return {"temperature": 0} | {name: spellings[name] for name in taken if spellings[name]}


def _thinking(spelling: str, thinking: bool | str) -> Json:
    effort = {"reasoning_effort": thinking} if isinstance(thinking, str) else {}
    match spelling:
        case "flag":
            effort = {"reasoning_effort": "xhigh"} if thinking == "max" else effort
            return {"enable_thinking": bool(thinking)} | effort
        case "type":
            effort = {"reasoning_effort": "high"} if thinking == "medium" else effort
            return {"thinking": {"type": "enabled" if thinking else "disabled"}} | effort
        case "effort":
            return effort or {"reasoning_effort": "medium" if thinking else "none"}
        case "object":
            return {"reasoning": {"effort": thinking} if effort else {"enabled": thinking}}
    return {"chat_template_kwargs": {"enable_thinking": bool(thinking)}}


def encode(model: Model, request: Request, body: Json) -> bytes:
    reserved, form = model.provider.reserved_names, model.dialect.tool_format
    offer, instructions, tools = request.offer, request.instructions, None
    if offer.specs and request.tool_choice != "none":
        if form:
            specs = [spec for _, spec in offer.on_wire(reserved).values()]
            described = offer.cached((form, reserved), lambda: FORMATS[form].describe(specs))
            instructions = f"{instructions}\n\n{described}".lstrip()
        else:
            tools = offer.encoded(_tool, reserved)
    parts = encode_history(
        request,
        model.encoding,
        lambda message: [_message(model, message)],
        lambda turn, results: _results(model, turn, results),
    )
    if instructions:
        system = {"role": "system", "content": instructions}
        parts = [request.encoded.fixed("system", system), *parts]
    if model.dialect.alternates:
        parts = _alternating(parts)
    return assemble(request, body, b"messages", parts, tools)


def _alternating(parts: Sequence[bytes]) -> list[bytes]:
    """For Gemma's and Mistral's templates: no system turn, and no two user turns in a row."""
    turns: list[Json] = []
    for turn in json.loads(b"[" + b",".join(filter(None, parts)) + b"]"):
        turn["role"] = turn["role"].replace("system", "user")
        if not (turns and turn["role"] == "user" and turns[-1]["role"] in ("user", "tool")):
            turns.append(turn)
            continue
        both = turns[-1]["content"], turn["content"]
        if all(isinstance(content, str) for content in both):
            turns[-1]["content"] = "\n\n".join(both)
        else:
            listed = ([{"type": "text", "text": c}] if isinstance(c, str) else c for c in both)
            turns[-1]["content"] = [part for content in listed for part in content]
    return [to_bytes(turns)[1:-1]]


def _tool(spec: Json) -> Json:
    return {"type": "function", "function": spec}


def _message(model: Model, message: Message) -> Json:
    dialect, reserved = model.dialect, model.provider.reserved_names
    if message.role != "assistant":
        return {"role": "user", "content": write_content(*visible(message, dialect.media))}
    own = message.origin == model.origin
    if dialect.tool_format:
        calls = [replace(call, name=wire_name(call.name, reserved)) for call in message.calls]
        written = FORMATS[dialect.tool_format].write_calls(message.text, calls)
        return {"role": "assistant", "content": written}
    item: Json = {"role": "assistant", "content": message.text}
    if own and message.state:
        item |= message.state
    field = item.pop(_FIELD, dialect.reasoning_field)
    remembered = message.reasoning and (own or not message.origin)
    if dialect.replay == "always" or (dialect.replay == "own" and remembered):
        item[field] = message.reasoning
    if message.calls:
        item["tool_calls"] = sent = [_call(model, call, own) for call in message.calls]
        if model.provider.name == "gemini" and "extra_content" not in sent[0]:
            for unsigned in sent:
                unsigned.setdefault("extra_content", _UNSIGNED)
    return item


def _call(model: Model, call: ToolCall, own: bool) -> Json:
    item = write_call(call, wire_name(call.name, model.provider.reserved_names))
    if own and call.extra:
        item["extra_content"] = call.extra
    return item


def _results(model: Model, turn: Message, results: Sequence[Message]) -> list[Json]:
    seen = [visible(result, model.dialect.media) for result in results]
    media = [item for _, items in seen for item in items]
    if form := model.dialect.tool_format:
        named = [(call.name, text) for call, (text, _) in zip(turn.calls, seen, strict=True)]
        return [
            {"role": "user", "content": write_content(FORMATS[form].write_results(named), media)}
        ]
    items: list[Json] = [
        {"role": "tool", "tool_call_id": result.call_id, "content": text}
        for result, (text, _) in zip(results, seen, strict=True)
    ]
    if media:  # Only a user message may hold them.
        items.append(
            {"role": "user", "content": write_content("(Returned by the tools above.)", media)}
        )
    return items


class Reader:
    def __init__(self, model: Model, draft: Draft) -> None:
        self._model = model
        self._draft = draft
        self._latest: dict[Any, Piece] = {}
        self._field = model.provider.reasoning_field
        self._sealed: list[str] = []
        self._details: list[Json] = []

    def state(self) -> Json:
        state: Json = {}
        if self._field != self._model.provider.reasoning_field:
            state[_FIELD] = self._field
        if self._sealed:
            state["encrypted_content"] = "".join(self._sealed)
        if self._details:
            state["reasoning_details"] = _joined(self._details)
        return state

    def whole(self, body: Json) -> None:
        message = self._choice(body).get("message")
        if message is None:
            raise failures.from_event(body, self._model.provider.name)
        self._delta(message, whole=True)
        self._draft.ended = True

    def event(self, event: Json) -> None:
        choice = self._choice(event)
        if delta := choice.get("delta"):
            self._delta(delta, whole=False)
        elif choice.get("message") and not self._draft.started:
            self._delta(choice["message"], whole=True)

    def _choice(self, body: Json) -> Json:
        choices = body.get("choices")
        if body.get("error") or (choices is None and "message" in body):
            raise failures.from_event(body, self._model.provider.name)
        choice: Json = choices[0] if choices else {}
        if usage := body.get("usage") or choice.get("usage"):
            self._draft.usage = _usage(usage)
        if (finish := choice.get("finish_reason")) and finish != "null":
            self._draft.finish = finish
        return choice

    def _delta(self, delta: Json, *, whole: bool) -> None:
        draft = self._draft
        for name in ("reasoning_content", "reasoning"):
            if thought := delta.get(name):
                draft.add_reasoning(thought)
                self._field = self._model.dialect.reasoning_field = name
                break
        if text := delta.get("content") or delta.get("refusal"):
            draft.add_text(text if isinstance(text, str) else _text_of(text))
        if sealed := delta.get("encrypted_content"):
            draft.charge(len(sealed))
            self._sealed.append(sealed)
        if details := delta.get("reasoning_details"):
            draft.charge(len(to_json(details)))
            self._details += details
        legacy = delta.get("function_call")
        for fragment in delta.get("tool_calls") or ([{"function": legacy}] if legacy else ()):
            self._fragment(fragment, whole)

    def _fragment(self, fragment: Json, whole: bool) -> None:
        function = fragment.get("function") or {}
        call_id, name = str(fragment.get("id") or ""), str(function.get("name") or "")
        arguments, index = function.get("arguments"), fragment.get("index")
        piece = None if whole else self._continued(index, call_id, name, arguments)
        piece = self._latest[index] = piece or self._draft.open_call()
        piece.id = piece.id or call_id
        # A name may come whole each time, or in pieces.
        piece.name = name if name.startswith(piece.name) else (piece.name + name)[:200]
        piece.extra = fragment.get("extra_content") or piece.extra
        if arguments is not None:
            text = arguments if isinstance(arguments, str) else as_written(arguments)
            self._draft.add_arguments(piece, text)

    def _continued(self, index: Any, call_id: str, name: str, arguments: Any) -> Piece | None:
        """The call that a fragment belongs to, or None if it starts one."""
        piece = self._latest.get(index)
        if piece is None:
            # Some servers number only the first fragment of each call.
            bare = index is None and not (call_id or name) and self._draft.pieces
            return self._draft.pieces[-1] if bare else None
        if call_id and piece.id and call_id != piece.id:
            earlier = next((p for p in self._draft.pieces if p.id == call_id), None)
            # A new id with no name, in the middle of a call, is a server that renumbers deltas.
            closed = "".join(piece.arguments[-3:]).rstrip().endswith("}")
            fresh = name or (closed and str(arguments or "{").startswith("{"))
            return earlier or (None if fresh else piece)
        renamed = name and piece.name and name != piece.name
        known = piece.name in self._draft.tools and piece.name + name not in self._draft.tools
        return None if renamed and (any(piece.arguments) or known) else piece


def _joined(details: list[Json]) -> list[Json]:
    """OpenRouter streams each block of reasoning in pieces, and its signature covers the whole."""
    blocks = []
    for (kind, _), group in groupby(details, lambda piece: (piece.get("type"), piece.get("index"))):
        pieces = list(group)
        if key := {"reasoning.text": "text", "reasoning.summary": "summary"}.get(kind or ""):
            given = {name: value for piece in pieces for name, value in piece.items() if value}
            pieces = [pieces[0] | given | {key: "".join(p.get(key) or "" for p in pieces)}]
        blocks += pieces
    return blocks


def _text_of(parts: list[Json]) -> str:
    return "".join(part.get("text") or "" for part in parts)


def _usage(usage: Json) -> Usage:
    given, made = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    reasoning = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    # Gemini counts its thinking in the total alone.
    hidden = max(0, int(usage.get("total_tokens") or 0) - given - made)
    cost = usage.get("cost")
    return Usage(
        given,
        made + hidden,
        int(cached or usage.get("prompt_cache_hit_tokens") or usage.get("cached_tokens") or 0),
        int(reasoning or hidden),
        cost if isinstance(cost, (int, float)) else None,
    )
