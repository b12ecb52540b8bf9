"""OpenAI Responses, without stored state: each request carries its whole history."""

import secrets
import time
from collections.abc import Iterator

from .error_bodies import describe
from .protocol import Protocol
from .received import Json, Received
from .refusal import Refused, require
from .script import Failure, Reply
from .signing import sign

_UNANSWERED = "No tool output found for function call {}."
_ORPHAN = "No tool call found for function call output with call_id {}."
_CHAT_ONLY = ("messages", "max_tokens", "max_completion_tokens", "response_format")
_INCOMPLETE: dict[str | None, str] = {
    "length": "max_output_tokens",
    "content_filter": "content_filter",
}


class Responses(Protocol):
    max_id = 64

    def check(self, request: Received) -> None:
        body, choice = request.body, request.body.get("tool_choice")
        for name in (*_CHAT_ONLY, "reasoning_effort", "previous_response_id"):
            require(body.get(name) is None, f"Unsupported parameter: '{name}'.")
        tools = body.get("tools") or ()
        require(all("name" in tool for tool in tools), "Missing required parameter: 'tools.name'.")
        named = choice["name"] if isinstance(choice, dict) else None
        self.check_tools(request, [tool.get("parameters") for tool in tools], named)
        for item in () if isinstance(body["input"], str) else body["input"]:
            _check_item(item)
        self.check_history(request.messages, _UNANSWERED, _ORPHAN)
        require(
            not self.lost_latest_reasoning(request.messages),
            "Item of type 'function_call' was provided without its required 'reasoning' item.",
        )

    def overflow(self, tokens: int, limit: int) -> Refused:
        words = "Your input exceeds the context window of this model. Please adjust your input."
        return Refused(words, "context_length_exceeded")

    def error_event(self, failure: Failure, position: int) -> Json:
        error = self.error(failure)["error"]
        # The documented shape is flat; the service nests a copy, which is what the SDK reads.
        flat = {"code": failure.code or error["type"], "message": describe(failure), "param": None}
        return {"type": "error", "sequence_number": position, "error": error} | flat

    def whole(self, reply: Reply, request: Received) -> Json:
        used, reason = reply.usage or {}, _INCOMPLETE.get(reply.finish)
        output = list(_items(reply))
        if reason and output:
            output[-1]["status"] = "incomplete"
        return {
            "id": f"resp_{secrets.token_hex(8)}",
            "object": "response",
            "created_at": int(time.time()),
            "model": request.body["model"],
            "status": "incomplete" if reason else "completed",
            "incomplete_details": {"reason": reason} if reason else None,
            "error": None,
            "output": output,
            "parallel_tool_calls": request.body.get("parallel_tool_calls", True),
            "tool_choice": request.body.get("tool_choice", "auto"),
            "tools": request.body.get("tools", []),
            "usage": {
                "input_tokens": used["input"],
                "input_tokens_details": {"cached_tokens": used["cached"], "cache_write_tokens": 0},
                "output_tokens": used["output"],
                "output_tokens_details": {"reasoning_tokens": used["reasoning"]},
                "total_tokens": used["input"] + used["output"],
            },
        }

    def events(self, reply: Reply, request: Received) -> Iterator[Json]:
        for number, (kind, fields) in enumerate(self._steps(self.whole(reply, request))):
            yield {"type": f"response.{kind}", "sequence_number": number} | fields

    def _steps(self, response: Json) -> Iterator[tuple[str, Json]]:
        empty: Json = {"output": [], "usage": None, "incomplete_details": None}
        yield "created", {"response": response | empty | {"status": "in_progress"}}
        for index, item in enumerate(response["output"]):
            yield "output_item.added", {"output_index": index, "item": _just_begun(item)}
            for kind, fields in self._item_steps(item):
                yield kind, fields | {"output_index": index, "item_id": item["id"]}
            yield "output_item.done", {"output_index": index, "item": item}
        yield response["status"], {"response": response}

    def _item_steps(self, item: Json) -> Iterator[tuple[str, Json]]:
        if item["type"] == "function_call":
            for piece in self.pieces(item["arguments"]):
                yield "function_call_arguments.delta", {"delta": piece}
            yield "function_call_arguments.done", {"arguments": item["arguments"]}
            return
        place: Json
        if item["type"] == "reasoning":
            part, place = item["summary"][0], {"summary_index": 0}
            outer, inner = "reasoning_summary_part", "reasoning_summary_text"
        else:
            part, place = item["content"][0], {"content_index": 0, "logprobs": []}
            outer, inner = "content_part", "output_text"
        yield f"{outer}.added", place | {"part": part | {"text": ""}}
        yield from ((f"{inner}.delta", place | {"delta": p}) for p in self.pieces(part["text"]))
        yield f"{inner}.done", place | {"text": part["text"]}
        yield f"{outer}.done", place | {"part": part}


def _items(reply: Reply) -> Iterator[Json]:
    def item(kind: str, prefix: str, **fields: object) -> Json:
        return {"type": kind, "id": f"{prefix}_{secrets.token_hex(8)}", **fields}

    if reply.reasoning:
        thought = item(
            "reasoning", "rs", summary=[{"type": "summary_text", "text": reply.reasoning}]
        )
        yield thought | {"encrypted_content": sign("responses", thought["id"])}
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        yield item("message", "msg", role="assistant", content=content, status="completed")
    for call in reply.calls:
        fields = {"call_id": call.id, "name": call.name, "arguments": call.arguments_text}
        yield item("function_call", "fc", status="completed", **fields)


def _just_begun(item: Json) -> Json:
    if item["type"] == "reasoning":
        return item | {"summary": [], "encrypted_content": item["encrypted_content"][:8]}
    empty: Json = {"content": []} if item["type"] == "message" else {"arguments": ""}
    return item | empty | {"status": "in_progress"}


def _check_item(item: Json) -> None:
    kind = item.get("type", "message")
    if kind == "reasoning":
        require(
            item.get("encrypted_content") == sign("responses", item.get("id")),
            f"The encrypted content for item {item.get('id')} could not be verified.",
        )
    if kind == "message":
        require(item["role"] != "tool", "Invalid value: 'tool' is not a supported role.")
        require("tool_calls" not in item, "Unknown parameter: 'input.tool_calls'.")
        prefix = "output_" if item["role"] == "assistant" else "input_"
        for part in () if isinstance(item["content"], str) else item["content"]:
            words = f"Invalid value: '{part['type']}'. Supported values begin with '{prefix}'."
            require(part["type"].startswith(prefix), words)
