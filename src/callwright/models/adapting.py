"""Learns from a refusal what a server cannot take, so that the next request goes through."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from callwright.errors import ModelError, RequestError, ServiceError
from callwright.messages import Message
from callwright.models.media import visible, withhold
from callwright.models.model import Model
from callwright.models.providers import said
from callwright.models.refused_tools import learn_tools
from callwright.models.request import Constraint, Request
from callwright.models.rules import COMMON_PICTURES, NINE_LETTERS, Json, MediaRules

_UNKNOWN_SETTING = r"unknown|unrecogni[sz]ed|extra (input|field)|unavailable|not permitted"
# Settings that a run can do without, and how a refusal names each.
_OPTIONAL = {
    "stream_options": r"stream_options",
    "parallel_tool_calls": r"parallel.tool.calls",
    "cache_control": r"cache_control",
    "prompt_cache_key": r"prompt_cache_key",
    "chat_template_kwargs": r"chat_template_kwargs",
    "reasoning_split": r"reasoning_split",
    "reasoning_effort": r"reasoning.effort|does not support thinking|not supported with the",
    "enable_thinking": r"enable.thinking",
    "output_config": r"output_config|effort parameter",
    "thinking": r"thinking\.(type|adaptive|display)|unsupported thinking"
    r"|(parameter|argument|field)\W+(supplied: )?thinking\b",
    "reasoning": r"reasoning\.(effort|summary)|reasoning is mandatory|not supported with the",
    "include": r"\binclude\b",
    "stop": r"\bstop\b",
    "temperature": r"temperature",
}
_KIND_OF_PART = {
    "image_url": "image",
    "video_url": "video",
    "input_audio": "audio",
    "file": "document",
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
    if type(error) is not RequestError or error.status not in (400, 404, 413, 422, 500):
        return None
    words = str(error).lower()
    if model.dialect.lessons != lessons:  # Another run met the same refusal first.
        return Adapted(f"{error} Trying again with what was learnt meanwhile.")
    if said("stale state", words) and _unsealed(request) != request:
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
    if change := learn_tools(dialect, words, request) or _learn_media(model, words, request):
        return change
    if not model.stream and said("only streams", words):
        model.stream = True
        return "a streamed request"
    if request.forced and re.search(r"tool.choice", words):
        dialect.forcing = "no"
        return "the call asked for in words"
    if said("call id", words) and dialect.ids != NINE_LETTERS:
        dialect.ids = NINE_LETTERS
        return "call ids of nine letters"
    if request.thinking is not None and dialect.thinks != "one way":
        if said("thinks one way", words):
            dialect.thinks = "one way"
            return "thinking left on"
        if said("always thinks", words) and dialect.thinks != "always":
            dialect.thinks = "always"
            return "the least thinking that it allows"
    for name, pattern in _OPTIONAL.items():
        if name in sent and name not in model.options and re.search(pattern, words):
            # A cache key differs from agent to agent, and it is the setting that is refused.
            dialect.refused.append((name, ... if name == "prompt_cache_key" else sent[name]))
            return f"{name} left out"
    return ""


def _learn_chat(model: Model, words: str, sent: Json) -> str:
    dialect = model.dialect
    if said("only responses", words) and model.move_to_responses():
        return "the Responses protocol"
    if not dialect.tool_format and said("no tools", words):
        dialect.tool_format = model.family.text_format
        return "tools described in the prompt"
    if not dialect.alternates and said("alternation", words):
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


def _learn_media(model: Model, words: str, request: Request) -> str:
    """Only tools' media is left out. An answer about a user's, never seen, would be invented."""
    dialect, rules = model.dialect, model.dialect.media
    holders = [message for message in request.messages if visible(message, rules)[1]]
    if said("no images", words) and {message.role for message in holders} == {"tool"}:
        pictures = any(m.kind == "image" for each in holders for m in visible(each, rules)[1])
        dialect.media = rules._replace(kinds=() if pictures else ("image",))
        return f"the tools' {'images' if pictures else 'other media'} left out"
    if said("part type", words) and (part := re.search(r"(?:type|value): '?(\w+)", words)):
        kind = _KIND_OF_PART.get(part[1])
        fewer = rules._replace(kinds=tuple(each for each in rules.kinds if each != kind))
        if fewer != rules and _fits_the_users(holders, fewer):
            dialect.media = fewer
            return f"each {kind} from a tool left out"
    sounds = any(m.kind == "audio" and m.data for each in holders for m in each.media)
    if sounds and said("sound form", words) and not dialect.sound_changed:
        dialect.media = rules._replace(sound_as_url=not rules.sound_as_url)
        dialect.sound_changed = True
        return "sound as bare base64" if rules.sound_as_url else "sound in a data URL"
    if not (holders and (said("bad media", words) or said("large media", words))):
        return ""
    if (stricter := _stricter(rules, words)) != rules and _fits_the_users(holders, stricter):
        dialect.media = stricter
        return "pictures converted and made smaller"
    # Those of earlier turns have been taken before, unless the model is new to the conversation.
    latest = list(takewhile(lambda message: message.role != "assistant", request.messages[::-1]))
    suspects = [message for message in holders if message in latest] or holders
    for message in (from_tools := [each for each in suspects if each.role == "tool"]):
        withhold(message, rules)
    return "the tools' latest media left out" if from_tools else ""


def _stricter(rules: MediaRules, words: str) -> MediaRules:
    if pixels := re.search(r"(\d{3,5}) pixels", words):
        return rules._replace(pixels=int(pixels[1]))
    if size := re.search(r"(?:item ?: ?|> )(\d{5,})", words):
        return rules._replace(size=int(size[1]) - len("data:image/jpeg;base64,"))
    return rules._replace(pictures=rules.pictures or COMMON_PICTURES[:2])


def _fits_the_users(holders: list[Message], rules: MediaRules) -> bool:
    users = (message for message in holders if message.role != "tool")
    return all(len(visible(message, rules)[1]) == len(message.media) for message in users)


def _unsealed(request: Request) -> Request:
    """Signatures stop being valid when the key, or the account behind a gateway, changes."""
    messages = [
        replace(message, state=None, calls=tuple(replace(c, extra=None) for c in message.calls))
        for message in request.messages
    ]
    return replace(request, messages=messages)
