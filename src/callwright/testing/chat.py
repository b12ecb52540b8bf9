"""OpenAI Chat Completions, with the quirks of the providers that imitate it."""

import re
import secrets
import time
from collections.abc import Iterator

from .protocol import Protocol, require, sign
from .received import Json, Received, parts_of
from .script import Call, Reply

_UNANSWERED = (
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
    "'tool_call_id'. The following tool_call_ids did not have response messages: {}"
)
_ORPHAN = "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'."
_FORCED = "The tool_choice parameter does not support 'required' or an object in thinking mode."
_ROLES = ("system", "developer", "user", "assistant", "tool")
_TOOLS_ONLY_WITHOUT_REASONING = r"gpt-5\.4|gpt-5\.6-|gpt-6-(sol|luna)|gpt-6\.1-terra"
_TOOLS_ONLY_ON_RESPONSES = r"gpt-6(\.[23])?-astra|gpt-6\.[12]-sol"
# Gemini takes this placeholder for calls that another model made.
_GEMINI_SIGNATURES = (sign("gemini"), "skip_thought_signature_validator")


class Chat(Protocol):
    max_id = 40

    def check(self, request: Received) -> None:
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
            _check_message(message, f"messages[{i}]")
        forced = bool(named) or choice == "required"
        match self.provider.name:
            case "dashscope":
                thinking = body.get("enable_thinking", body["model"].startswith("qwen3.8"))
                require(not (thinking and forced), _FORCED)
            case "deepseek":
                self._check_deepseek(request, forced)
            case "openai":
                _check_openai(body)
            case "gemini":
                _check_gemini(request.messages)
            case "ollama":
                _check_ollama(request.messages)

    def _check_deepseek(self, request: Received, forced: bool) -> None:
        body = request.body
        kind = (body.get("response_format") or {}).get("type")
        require(kind != "json_schema", "This response_format type is unavailable now")
        require(request.messages[0]["role"] != "developer", "role: unknown variant `developer`")
        if (body.get("thinking") or {}).get("type") == "disabled" or not request.tools:
            return
        require(not forced, "Thinking mode does not support this tool_choice")
        for message in request.messages:
            absent = message.get("tool_calls") and message.get("reasoning_content") is None
            require(
                not (absent or self.lost_reasoning(message)),
                "The `reasoning_content` in the thinking mode must be passed back to the API.",
            )

    def whole(self, reply: Reply, request: Received) -> Json:
        message: Json = {"role": "assistant", "content": reply.text}
        if reply.reasoning:
            message[self.provider.reasoning_field] = reply.reasoning
        if reply.calls:
            message["content"] = reply.text or None
            message["tool_calls"] = [_call(call) | self._signature() for call in reply.calls]
        choice = {"index": 0, "message": message, "finish_reason": self._finish(reply)}
        head = _head("chat.completion", request)
        return head | {"choices": [choice], "usage": self._usage(reply)}

    def events(self, reply: Reply, request: Received) -> Iterator[Json | str]:
        head, usage = _head("chat.completion.chunk", request), self._usage(reply)
        if self.provider.name == "gemini":
            head["usage"] = usage
        for delta in self._deltas(reply):
            yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": self._finish(reply)}]}
        if (request.body.get("stream_options") or {}).get("include_usage"):
            yield head | {"choices": [], "usage": usage}
        yield "[DONE]"

    def _deltas(self, reply: Reply) -> Iterator[Json]:
        yield {"role": "assistant", "content": ""}
        yield from ({self.provider.reasoning_field: p} for p in self.pieces(reply.reasoning))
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
        extra = {"extra_content": {"google": {"thought_signature": _GEMINI_SIGNATURES[0]}}}
        return extra if self.provider.name == "gemini" else {}

    def _finish(self, reply: Reply) -> str | None:
        hidden = self.provider.name == "gemini" and reply.finish == "tool_calls"
        return "stop" if hidden else reply.finish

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


def _check_message(message: Json, where: str) -> None:
    role, content, calls = message["role"], message.get("content"), message.get("tool_calls")
    require(role in _ROLES, f"Invalid value for '{where}.role': '{role}'.")
    require(calls != [], f"Invalid '{where}.tool_calls': empty array.")
    if role == "assistant":
        require(content or calls, f"Invalid '{where}': content or tool_calls must be set.")
    else:
        require(isinstance(content, str | list), f"Invalid '{where}.content': expected a string.")
    require(
        role == "user" or all(part["type"] == "text" for part in parts_of(content)),
        f"Invalid '{where}'. Image URLs are only allowed for messages with role 'user'.",
    )


def _check_openai(body: Json) -> None:
    model = body["model"]
    default = "none" if model.startswith("gpt-5.4") else "medium"
    reasons = body.get("reasoning_effort", default) != "none"
    refused = re.match(_TOOLS_ONLY_ON_RESPONSES, model) or (
        reasons and re.match(_TOOLS_ONLY_WITHOUT_REASONING, model)
    )
    require(
        not (refused and body.get("tools")),
        f"Function tools with reasoning_effort are not supported for {model} in "
        "/v1/chat/completions. Please use /v1/responses instead.",
    )
    require(
        "max_tokens" not in body or not re.match(r"gpt-[5-9]|o\d", model),
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    )
    for name in ("enable_thinking", "thinking"):
        require(name not in body, f"Unknown parameter: '{name}'.")


def _check_gemini(messages: list[Json]) -> None:
    for message in reversed(messages):
        if message["role"] == "user":  # Earlier turns are not checked.
            return
        for call in message.get("tool_calls") or ():
            signature = call.get("extra_content", {}).get("google", {}).get("thought_signature")
            require(signature, "Function call is missing a thought_signature.")
            require(signature in _GEMINI_SIGNATURES, "Corrupted thought signature.")


def _check_ollama(messages: list[Json]) -> None:
    for part in (part for message in messages for part in parts_of(message.get("content"))):
        inline = part["type"] != "image_url" or part["image_url"]["url"].startswith("data:")
        require(inline, "image URLs are not currently supported, please use base64 encoded data")
