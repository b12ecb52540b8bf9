"""Learns from a refusal what a server cannot take, so that the next request goes through."""

import re
from collections.abc import Callable
from dataclasses import replace

from callwright.errors import ModelError, RequestError, ServiceError
from callwright.models import providers
from callwright.models.model import Model
from callwright.models.request import Constraint, Json, Request

_NO_NATIVE_TOOLS = (
    r"does not support (tools|function)|enable-auto-tool-choice|tools param requires --jinja"
    r"|(?<!parallel )\b(tools?|functions?)( use| calls| calling)? (is|are) not supported"
    r"|that support tool use"
)
_ONLY_STREAMS = r"only supports? stream|false for non-streaming|streaming is required"
_ALTERNATION = r"roles must alternate|system role not supported|role 'user' after role 'tool'"
_NO_IMAGES = (
    r"not a multimodal model|unknown variant `image_url`|image input is not supported"
    r"|(does not|doesn't) support (image|vision|multimodal)|image_url is only supported"
)
_UNKNOWN_SETTING = r"unknown|unrecogni[sz]ed|extra (input|field)|unavailable|not permitted"
_STALE_STATE = (
    r"invalid `?signature|encrypted content.{0,200}(verified|decrypted)|corrupted thought"
)
# Settings that a run can do without, and how a refusal names each.
_OPTIONAL = {
    "stream_options": r"stream_options",
    "parallel_tool_calls": r"parallel.tool.calls",
    "cache_control": r"cache_control",
    "chat_template_kwargs": r"chat_template_kwargs",
    "reasoning_effort": r"reasoning.effort|does not support thinking",
    "enable_thinking": r"enable_thinking",
    "output_config": r"output_config|effort parameter",
    "thinking": r"thinking\.(type|adaptive)|(parameter|argument|field)\W+(supplied: )?thinking\b",
    "reasoning": r"reasoning\.(effort|summary)|reasoning is mandatory",
    "include": r"\binclude\b",
    "stop": r"\bstop\b",
    "temperature": r"temperature",
}


class Adapted(ServiceError):
    """The server cannot take the request as it was, and the next one will be different."""

    retry_after = 0.0
    # For a fault of this conversation, which says nothing about the server.
    change: Callable[[Request], Request] | None = None


def adapt(
    model: Model, error: ModelError, request: Request, sent: Json, lessons: int
) -> Adapted | None:
    """`lessons` is how much had been learnt when the request was made."""
    if type(error) is not RequestError or error.status not in (400, 404, 422):
        return None
    words = str(error).lower()
    if model.dialect.lessons != lessons:  # Another run met the same refusal first.
        return Adapted(f"{error} Trying again with what was learnt meanwhile.")
    if re.search(_STALE_STATE, words) and _unsealed(request) != request:
        adapted = Adapted(f"{error} Trying again without the signed reasoning.")
        adapted.change = _unsealed
        return adapted
    if change := _learn(model, words, request, sent):
        model.dialect.lessons += 1
        return Adapted(f"{error} Trying again with {change}.")
    # What a server says of a grammar or a schema that it cannot compile has no set wording.
    if sent.keys() & set(model.dialect.constraints):
        adapted = Adapted(f"{error} Trying again without constrained decoding.")
        adapted.change = lambda request: replace(request, constraint=Constraint())
        return adapted
    return None


def _learn(model: Model, words: str, request: Request, sent: Json) -> str:
    dialect = model.dialect
    if model.protocol == "chat" and (change := _learn_chat(model, words, sent)):
        return change
    if not model.stream and re.search(_ONLY_STREAMS, words):
        model.stream = True
        return "a streamed request"
    if request.forced and re.search(r"tool.choice", words):
        dialect.forcing = "no"
        return "the call asked for in words"
    if dialect.media and re.search(_NO_IMAGES, words):
        # An answer about a picture that the user gave and the model never saw would be invented.
        holders = {message.role for message in request.messages if message.media}
        if holders == {"tool"}:
            dialect.media = ()
            return "the tools' images left out"
    for name, pattern in _OPTIONAL.items():
        if name in sent and name not in model.options and re.search(pattern, words):
            dialect.refused.append((name, sent[name]))
            return f"{name} left out"
    return ""


def _learn_chat(model: Model, words: str, sent: Json) -> str:
    dialect = model.dialect
    if "/v1/responses" in words and model.move_to_responses():
        return "the Responses protocol"
    if not dialect.tool_format and re.search(_NO_NATIVE_TOOLS, words):
        dialect.tool_format = providers.text_format(model.name)
        return "tools described in the prompt"
    if not dialect.alternates and re.search(_ALTERNATION, words):
        dialect.alternates = True
        return "turns that alternate"
    named = [name for name in dialect.constraints if name in sent and name in words]
    if named and re.search(_UNKNOWN_SETTING, words):
        dialect.constraints = tuple(name for name in dialect.constraints if name not in named)
        return f"{named[0]} left out"
    if "max_tokens" in sent and re.search(r"use .?max_completion_tokens", words):
        dialect.max_tokens_field = "max_completion_tokens"
        return "max_completion_tokens"
    replay = "always" if re.search("passed back|missing", words) else "never"
    if "reasoning_content" in words and dialect.replay != replay:
        dialect.replay = replay
        return f"reasoning {replay} sent back"
    return ""


def _unsealed(request: Request) -> Request:
    """Signatures stop being valid when the key, or the account behind a gateway, changes."""
    messages = [
        replace(message, state=None, calls=tuple(replace(c, extra=None) for c in message.calls))
        for message in request.messages
    ]
    return replace(request, messages=messages)
