"""OpenAI Chat Completions, as the many servers that imitate it speak it."""

import json
from collections.abc import Sequence

from callwright.messages import Media, Message, ToolCall, to_bytes
from callwright.models.aliases import wire_id, wire_name
from callwright.models.chat_reader import FIELD
from callwright.models.chat_reader import Reader as Reader
from callwright.models.media import visible
from callwright.models.model import Model
from callwright.models.offer import Offer
from callwright.models.providers import PROVIDERS
from callwright.models.request import CACHE_MARKER, Constraint, Request, assemble, encode_history
from callwright.models.rules import Json, Switch
from callwright.models.textcalls import FORMATS
from callwright.openai_format import write_call, write_content, write_part

PATH = "/chat/completions"


def headers(model: Model) -> dict[str, str]:
    return {}


def key_headers(model: Model) -> tuple[str, ...]:
    # Azure's paths, also at an address of the customer's own.
    deployed = "/openai/deployments/" in model.base_url
    return PROVIDERS["azure"].key_headers if deployed else ("Authorization",)


def settings(model: Model, request: Request) -> Json:
    provider, dialect, thinking = model.provider, model.dialect, request.thinking
    body = dict(provider.settings)
    if model.stream:
        body["stream_options"] = {"include_usage": True}
    if model.embedded:
        body |= model.family.sampling[bool(thinking)]
        body["max_tokens"] = model.context_window // (2 if thinking else 4)
    if model.max_tokens:
        body[dialect.max_tokens_field] = model.max_tokens
    if provider.caching == "markers" and model.family.protocol == "anthropic":
        body |= CACHE_MARKER
    if thinking is not None:
        body |= _thinking(provider.thinking, thinking, dialect.thinks)
        if provider.thinking_elsewhere and not model.hosted:
            body |= _thinking(provider.thinking_elsewhere, thinking, dialect.thinks)
    if request.constraint:
        body |= _constraining(request.constraint, dialect.constraints)
    if not request.offer.specs or request.tool_choice == "none":
        return body
    if dialect.tool_format:
        return body | {"stop": FORMATS[dialect.tool_format].stop}
    body |= provider.tool_settings
    if request.forced:
        named = {"name": wire_name(request.tool_choice, dialect.tools)}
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


def _thinking(switch: Switch, thinking: bool | str, thinks: str) -> Json:
    if thinks == "one way":
        return {}
    always = thinks == "always"
    level = "low" if always and not thinking else thinking
    effort = {}
    if switch.level and isinstance(level, str):
        effort = switch.level(switch.efforts.get(level, level))
    return effort if always else (switch.on if thinking else switch.off) | effort


def encode(model: Model, request: Request, body: Json) -> bytes:
    rules, form = model.dialect.tools, model.dialect.tool_format
    offer, instructions, tools = request.offer, request.instructions, None
    if offer.specs and request.tool_choice != "none":
        if form:
            specs = [tool.sent for tool in offer.on_wire(rules).values()]
            described = offer.cached((form, rules), lambda: FORMATS[form].describe(specs))
            instructions = f"{instructions}\n\n{described}".lstrip()
        else:
            tools = offer.encoded(_tool, rules)
    parts = encode_history(
        request,
        model.encoding,
        lambda message: [_message(model, request.offer, message)],
        lambda turn, results: _results(model, turn, results),
    )
    if instructions:
        marked = "cache_control" in body and not form
        system = {
            "role": "system",
            "content": request.marked_instructions if marked else instructions,
        }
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


def _content(model: Model, text: str, media: Sequence[Media]) -> str | list[Json]:
    rules = model.dialect.media

    def part(item: Media) -> Json:
        if item.kind == "document" and rules.document_as_image:
            return {"type": "image_url", "image_url": {"url": item.address}}
        written = write_part(item)
        if item.kind == "audio" and rules.sound_as_url:
            written["input_audio"]["data"] = item.address
        return written

    return write_content(text, media, part) if media else text


def _message(model: Model, offer: Offer, message: Message) -> Json:
    dialect = model.dialect
    if message.role != "assistant":
        return {"role": "user", "content": _content(model, *visible(message, dialect.media))}
    own = message.origin == model.origin
    calls = [offer.as_written(call, dialect.ids, dialect.tools) for call in message.calls]
    if dialect.tool_format:
        written = FORMATS[dialect.tool_format].write_calls(message.text, calls)
        return {"role": "assistant", "content": written}
    item: Json = {"role": "assistant", "content": message.text}
    if own and message.state:
        item |= message.state
    field = item.pop(FIELD, dialect.reasoning_field)
    remembered = message.reasoning and (own or not message.origin)
    if dialect.replay == "always" or (dialect.replay == "own" and remembered):
        item[field] = message.reasoning
    if calls:
        item["tool_calls"] = sent = [_call(call, own) for call in calls]
        if model.provider.unsigned_call and "extra_content" not in sent[0]:
            for unsigned in sent:
                unsigned.setdefault("extra_content", model.provider.unsigned_call)
    return item


def _call(call: ToolCall, own: bool) -> Json:
    item = write_call(call)
    if own and call.extra:
        item["extra_content"] = call.extra
    return item


def _results(model: Model, turn: Message, results: Sequence[Message]) -> list[Json]:
    dialect = model.dialect
    seen = [visible(result, dialect.media) for result in results]
    media = [item for _, items in seen for item in items]
    answered = [(call, text) for call, (text, _) in zip(turn.calls, seen, strict=True)]
    if form := dialect.tool_format:
        written = FORMATS[form].write_results([(call.name, text) for call, text in answered])
        return [{"role": "user", "content": _content(model, written, media)}]
    items: list[Json] = [
        {"role": "tool", "tool_call_id": wire_id(call, dialect.ids, dialect.tools), "content": text}
        for call, text in answered
    ]
    if media:  # Only a user message may hold them.
        content = _content(model, "(Returned by the tools above.)", media)
        items.append({"role": "user", "content": content})
    return items
