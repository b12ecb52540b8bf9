"""The vendors' own clients, with their response validation on, accept what the server says."""

import json
from dataclasses import dataclass, field

import anthropic
import openai
import pytest

from callwright.testing import Call, Failure, Reply, ScriptedServer

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
OPTIONS = {"api_key": "key", "max_retries": 0, "_strict_response_validation": True}


@dataclass
class Turn:
    text: str
    reasoning: str
    calls: list
    finish: str
    usage: tuple


@dataclass
class Client:
    server: ScriptedServer
    stream: bool
    history: list = field(default_factory=lambda: [{"role": "user", "content": "Weather?"}])


class Chat(Client):
    cut_off = "length"

    def ask(self):
        tools = [{"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}]
        request = {"model": "m", "messages": self.history, "tools": tools}
        with openai.OpenAI(base_url=self.server.url, **OPTIONS) as client:
            if self.stream:
                usage = {"include_usage": True}
                with client.chat.completions.stream(**request, stream_options=usage) as stream:
                    reply = stream.until_done().current_completion_snapshot
            else:
                reply = client.chat.completions.create(**request)
        message, used = reply.choices[0].message, reply.usage
        self.history.append(message.model_dump(exclude_none=True))
        calls = [call.function for call in message.tool_calls or ()]
        return Turn(
            message.content or "",
            getattr(message, "reasoning_content", ""),
            [(call.name, json.loads(call.arguments)) for call in calls],
            reply.choices[0].finish_reason,
            (used.prompt_tokens, used.completion_tokens, used.prompt_tokens_details.cached_tokens),
        )

    def answer(self, text):
        for call in self.history[-1]["tool_calls"]:
            self.history.append({"role": "tool", "tool_call_id": call["id"], "content": text})


class Responses(Client):
    cut_off = "incomplete"

    def ask(self):
        tools = [{"type": "function", "name": "weather", "parameters": SCHEMA, "strict": False}]
        request = {"model": "gpt-5.4", "input": self.history, "tools": tools}
        with openai.OpenAI(base_url=self.server.url, **OPTIONS) as client:
            if self.stream:
                with client.responses.stream(**request) as stream:
                    events = list(stream)
                reply = events[-1].response
                deltas = [e.delta for e in events if e.type == "response.output_text.delta"]
                assert "".join(deltas) == reply.output_text
            else:
                reply = client.responses.create(**request)
        self.history += [item.model_dump(exclude_none=True) for item in reply.output]
        used = reply.usage
        return Turn(
            reply.output_text,
            "".join(item.summary[0].text for item in reply.output if item.type == "reasoning"),
            [(i.name, json.loads(i.arguments)) for i in reply.output if i.type == "function_call"],
            reply.status,
            (used.input_tokens, used.output_tokens, used.input_tokens_details.cached_tokens),
        )

    def answer(self, text):
        ids = [item["call_id"] for item in self.history if item.get("type") == "function_call"]
        self.history += [
            {"type": "function_call_output", "call_id": i, "output": text} for i in ids
        ]


class Messages(Client):
    cut_off = "max_tokens"

    def ask(self):
        tools = [{"name": "weather", "input_schema": SCHEMA}]
        request = {"model": "claude-fable-5-2", "messages": self.history, "tools": tools}
        with anthropic.Anthropic(base_url=self.server.url.removesuffix("/v1"), **OPTIONS) as client:
            if self.stream:
                with client.messages.stream(**request, max_tokens=99) as stream:
                    reply = stream.get_final_message()
            else:
                reply = client.messages.create(**request, max_tokens=99)
        blocks = [block.model_dump(exclude_none=True) for block in reply.content]
        self.history.append({"role": "assistant", "content": blocks})
        cached = reply.usage.cache_read_input_tokens
        return Turn(
            "".join(block.get("text", "") for block in blocks),
            "".join(block.get("thinking", "") for block in blocks),
            [(block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"],
            reply.stop_reason,
            (reply.usage.input_tokens + cached, reply.usage.output_tokens, cached),
        )

    def answer(self, text):
        ids = [block["id"] for block in self.history[-1]["content"] if "id" in block]
        results = [{"type": "tool_result", "tool_use_id": i, "content": text} for i in ids]
        self.history.append({"role": "user", "content": results})


pytestmark = [
    pytest.mark.parametrize("sdk", [Chat, Responses, Messages]),
    pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"]),
]
CALLS = [Call("weather", {"city": "苏州"}), Call("weather")]


def test_every_kind_of_reply_arrives_intact(sdk, stream):
    replies = [
        Reply(),
        Reply("晴,\n25 °C \u2028🌞"),
        Reply(calls=CALLS),
        Reply("Hm.", CALLS, "Why?"),
    ]
    with ScriptedServer(replies, chunk_size=3, api_key="key") as server:
        for reply in replies:
            turn = sdk(server, stream).ask()
            assert (turn.text, turn.reasoning) == (reply.text, reply.reasoning)
            assert turn.calls == [(call.name, call.arguments) for call in reply.calls]


def test_finish_and_usage(sdk, stream):
    reply = Reply("Dear", finish="length", usage={"input": 50, "output": 9, "cached": 20})
    with ScriptedServer([reply]) as server:
        turn = sdk(server, stream).ask()
    assert (turn.finish, turn.usage) == (sdk.cut_off, (50, 9, 20))


def test_a_tool_round_trip_looks_the_same_to_the_script(sdk, stream):
    script = [Reply("Checking.", CALLS, "I need data."), lambda request: "+".join(request.results)]
    with ScriptedServer(script) as server:
        client = sdk(server, stream)
        client.ask()
        client.answer("sunny")
        assert client.ask().text == "sunny+sunny"
    first, second = server.requests
    assert [m["role"] for m in second.messages] == ["user", "assistant", "tool", "tool"]
    said = second.messages[1]
    assert (said["content"], said["reasoning_content"]) == ("Checking.", "I need data.")
    assert said["tool_calls"][0]["function"]["arguments"] == '{"city": "苏州"}'
    assert second.tools == ["weather"]
    assert 0 < first.tokens < second.tokens


def test_failures_raise_the_sdks_errors(sdk, stream):
    script = [
        Failure(429, "Slow down", headers={"Retry-After": "7"}),
        Reply("Half of an answer", error=Failure(529, "Too busy")),
    ]
    with ScriptedServer(script) as server:
        with pytest.raises((openai.RateLimitError, anthropic.RateLimitError), match="Slow") as e:
            sdk(server, stream).ask()
        assert e.value.response.headers["retry-after"] == "7"
        with pytest.raises((openai.APIError, anthropic.APIError), match="Too busy"):
            sdk(server, stream).ask()
        with pytest.raises((openai.BadRequestError, anthropic.BadRequestError), match="no item"):
            sdk(server, stream).ask()
