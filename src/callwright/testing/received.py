"""A request as a script sees it: the same shape whichever protocol carried it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Json = dict[str, Any]
_TEXT_PARTS = ("text", "input_text", "output_text")
_TOKENS_PER_FILE = 800


@dataclass
class Received:
    """One request. `Received(body)` takes a Chat Completions body."""

    body: Json
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    path: str = "/v1/chat/completions"

    @cached_property
    def messages(self) -> list[Json]:
        """The conversation as OpenAI chat messages."""
        if self.path.endswith("/messages"):
            return _from_anthropic(self.body)
        if self.path.endswith("/responses"):
            return _from_responses(self.body)
        return list(self.body["messages"])

    @cached_property
    def tools(self) -> list[str]:
        """The names of the tools on offer."""
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools") or ()]

    @cached_property
    def tool_choice(self) -> str:
        """One of "auto", "none" and "required", or a tool's name."""
        choice = self.body.get("tool_choice") or "auto"
        if isinstance(choice, dict):
            unnamed = "required" if choice.get("type") == "any" else choice.get("type")
            choice = choice.get("function", choice).get("name") or unnamed
        return str(choice)

    @property
    def results(self) -> list[str]:
        """The text of each tool result so far."""
        return [text_of(m["content"]) for m in self.messages if m["role"] == "tool"]

    @property
    def tokens(self) -> int:
        """An estimate of the input size."""
        tools = estimate(dumps(self.body["tools"])) if self.tools else 0
        return tools + sum(map(message_tokens, self.messages))


def dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def estimate(text: str) -> int:
    return (len(text.encode(errors="replace")) + 3) // 4


def message_tokens(message: Json) -> int:
    parts = parts_of(message.get("content"))
    files = sum(part["type"] not in _TEXT_PARTS for part in parts)
    calls = (call["function"] for call in message.get("tool_calls") or ())
    text = text_of(parts) + "".join(call["name"] + call["arguments"] for call in calls)
    return 4 + estimate(text) + files * _TOKENS_PER_FILE


def parts_of(content: Any) -> list[Json]:
    """Every protocol lets a string stand for one text part."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def text_of(content: Any) -> str:
    return "".join(part["text"] for part in parts_of(content) if part["type"] in _TEXT_PARTS)


def _chat_content(content: Any) -> str | list[Json]:
    parts = [_chat_part(part) for part in parts_of(content)]
    return text_of(parts) if all(part["type"] == "text" for part in parts) else parts


def _chat_part(part: Json) -> Json:
    if part["type"] in _TEXT_PARTS:
        return {"type": "text", "text": part["text"]}
    if part["type"] == "input_image":
        return {"type": "image_url", "image_url": {"url": part.get("image_url")}}
    if part["type"] == "image":
        source = part["source"]
        url = source.get("url") or f"data:{source['media_type']};base64,{source['data']}"
        return {"type": "image_url", "image_url": {"url": url}}
    return part


def _add_call(message: Json, call_id: str, name: str, arguments: str) -> None:
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    message.setdefault("tool_calls", []).append(call)


def _result(call_id: str, content: Any) -> Json:
    return {"role": "tool", "tool_call_id": call_id, "content": _chat_content(content)}


def _system(content: Any) -> list[Json]:
    return [{"role": "system", "content": text_of(content)}] if content else []


def _from_anthropic(body: Json) -> list[Json]:
    messages = _system(body.get("system"))
    for turn in body["messages"]:
        message: Json = {"role": turn["role"]}
        parts: list[Json] = []
        for block in parts_of(turn["content"]):
            if block["type"] == "tool_result":
                messages.append(_result(block["tool_use_id"], block.get("content")))
            elif block["type"] == "tool_use":
                _add_call(message, block["id"], block["name"], dumps(block["input"]))
            elif block["type"] == "thinking":
                message["reasoning_content"] = block["thinking"]
            elif block["type"] != "redacted_thinking":
                parts.append(block)
        if parts or turn["role"] == "assistant":
            messages.append(message | {"content": _chat_content(parts)})
    return messages


def _from_responses(body: Json) -> list[Json]:
    messages = _system(body.get("instructions"))
    given = body["input"]
    items: list[Json] = [{"role": "user", "content": given}] if isinstance(given, str) else given
    for item in items:
        kind = item.get("type", "message")
        if kind == "function_call_output":
            messages.append(_result(item["call_id"], item["output"]))
            continue
        if kind == "message" and item["role"] != "assistant":
            role = item["role"].replace("developer", "system")
            messages.append({"role": role, "content": _chat_content(item["content"])})
            continue
        # One assistant turn arrives as several items.
        if not messages or messages[-1]["role"] != "assistant":
            messages.append({"role": "assistant", "content": ""})
        if kind == "function_call":
            _add_call(messages[-1], item["call_id"], item["name"], item["arguments"])
        elif kind == "reasoning":
            messages[-1]["reasoning_content"] = "".join(part["text"] for part in item["summary"])
        else:
            messages[-1]["content"] += text_of(item["content"])
    return messages
