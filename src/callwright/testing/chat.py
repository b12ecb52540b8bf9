"""OpenAI Chat Completions, with the quirks of the providers that imitate it."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import replace

from .protocol import Protocol
from .received import Json, Received, parts_of
from .refusal import require
from .rules.history import GEMINI_SIGNATURE, LOST_REASONING
from .rules.settings import is_thinking_off
from .script import Call, Reply
from .signing import sign

_UNANSWERED = (
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
    "'tool_call_id'. The following tool_call_ids did not have response messages: {}"
)
_ORPHAN = "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'."
_ROLES = ("system", "developer", "user", "assistant", "tool")


class Chat(Protocol):
    def check(self, request: Received) -> None:
        for rule in self.provider.chat_rules:
            rule(request)
        body, choice = request.body, request.body.get("tool_choice")
        schemas = [tool["function"].get("parameters") for tool in body.get("tools") or ()]
        named = choice["function"]["name"] if isinstance(choice, dict) else None
        self.check_tools(request, schemas, named)
        self.check_history(request.messages, _UNANSWERED, _ORPHAN)
        require(
            body.get("stream") or not body.get("stream_options"),
            "The 'stream_options' parameter is only allowed when 'stream' is enabled.",
        )
        for i, message in enumerate(request.messages):
            _check_message(message, f"messages[{i}]", self.provider.parts_in_any_role)
        if self.provider.misses_reasoning and request.tools and not is_thinking_off(request):
            require(not any(map(self.lost_reasoning, request.messages)), LOST_REASONING)

    def whole(self, reply: Reply, request: Received) -> Json:
        reply = self._with_tags(reply, request)
        message: Json = {"role": "assistant", "content": reply.text}
        if reply.calls:
            message["content"] = reply.text or None
            message["tool_calls"] = [_call(call) | self._signature() for call in reply.calls]
        if reply.reasoning:
            message |= self._thought(reply.reasoning)
        if reply.text and isinstance(message["content"], list):
            message["content"].append({"type": "text", "text": reply.text})
        choice = {"index": 0, "message": message, "finish_reason": self._finish(reply)}
        head = _head("chat.completion", request)
        return head | {"choices": [choice], "usage": self._usage(reply)}

    def events(self, reply: Reply, request: Received) -> Iterator[Json | str]:
        head, usage = _head("chat.completion.chunk", request), self._usage(reply)
        if self.provider.name == "gemini":
            head["usage"] = usage
        for delta in self._deltas(self._with_tags(reply, request)):
            yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": self._finish(reply)}]}
        if (request.body.get("stream_options") or {}).get("include_usage"):
            yield head | {"choices": [], "usage": usage}
        yield "[DONE]"

    def _with_tags(self, reply: Reply, request: Received) -> Reply:
        tagged = self.provider.reasoning_form == "split" and not request.body.get("reasoning_split")
        text = f"<think>\n{reply.reasoning}\n</think>\n\n{reply.text}"
        return replace(reply, text=text, reasoning="") if tagged and reply.reasoning else reply

    def _thought(self, text: str) -> Json:
        match self.provider.reasoning_form:
            case "split":
                return {"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": text}]}
            case "parts":
                thought = {"type": "thinking", "thinking": [{"type": "text", "text": text}]}
                return {"content": [thought]}
        return {self.provider.reasoning_field: text}

    def _deltas(self, reply: Reply) -> Iterator[Json]:
        yield {"role": "assistant", "content": ""}
        yield from map(self._thought, self.pieces(reply.reasoning))
        yield from ({"content": piece} for piece in self.pieces(reply.text))
        for index, call in enumerate(reply.calls):
            place = {} if self.provider.name == "gemini" else {"index": index}
            yield from ({"tool_calls": [place | part]} for part in self._fragments(call))

    def _fragments(self, call: Call) -> Iterator[Json]:
        if self.provider.whole_calls:
            yield _call(call)
            return
        yield _call(Call(call.name, "", call.id))
        later: Json = {"id": "", "type": "function"} if self.provider.repeats_empty_id else {}
        for piece in self.pieces(call.arguments_text):
            yield later | {"function": {"arguments": piece}}
        if signature := self._signature():
            yield signature

    def _signature(self) -> Json:
        extra = {"extra_content": {"google": {"thought_signature": sign(GEMINI_SIGNATURE)}}}
        return extra if self.provider.name == "gemini" else {}

    def _finish(self, reply: Reply) -> str | None:
        return self.provider.finishes.get(reply.finish, reply.finish)

    def _usage(self, reply: Reply) -> Json:
        used = reply.usage or {}
        usage: Json = {
            "prompt_tokens": used["input"],
            "completion_tokens": used["output"],
            "total_tokens": used["input"] + used["output"],
            "prompt_tokens_details": {"cached_tokens": used["cached"]},
            "completion_tokens_details": {"reasoning_tokens": used["reasoning"]},
        }
        if self.provider.name == "gemini":
            usage["completion_tokens"] -= used["reasoning"]
            del usage["completion_tokens_details"]
        if self.provider.name == "deepseek":
            usage["prompt_cache_hit_tokens"] = used["cached"]
            usage["prompt_cache_miss_tokens"] = used["input"] - used["cached"]
            del usage["prompt_tokens_details"]
        return usage


def _head(kind: str, request: Received) -> Json:
    name, model = f"chatcmpl-{secrets.token_hex(8)}", request.body["model"]
    return {"id": name, "object": kind, "created": int(time.time()), "model": model}


def _call(call: Call) -> Json:
    function = {"name": call.name, "arguments": call.arguments_text}
    return {"id": call.id, "type": "function", "function": function}


def _check_message(message: Json, where: str, any_parts: bool) -> None:
    role, content, calls = message["role"], message.get("content"), message.get("tool_calls")
    require(role in _ROLES, f"Invalid value for '{where}.role': '{role}'.")
    require(calls != [], f"Invalid '{where}.tool_calls': empty array.")
    if role == "assistant":
        require(content or calls, f"Invalid '{where}': content or tool_calls must be set.")
    else:
        require(isinstance(content, str | list), f"Invalid '{where}.content': expected a string.")
    require(
        role == "user" or any_parts or all(part["type"] == "text" for part in parts_of(content)),
        f"Invalid '{where}'. Image URLs are only allowed for messages with role 'user'.",
    )
