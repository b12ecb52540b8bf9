"""The server's rules, provider quirks and broken responses, seen from a bare HTTP client."""

import http.client
import itertools
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from callwright.testing import Call, Raw, Received, Reply, Script, ScriptedServer

CHAT, MESSAGES, RESPONSES = "/v1/chat/completions", "/v1/messages", "/v1/responses"
VERSION = {"anthropic-version": "2026-10-21"}
USER = {"role": "user", "content": "hi"}
SYSTEM = {"role": "system", "content": "Be brief."}
BASE = {
    CHAT: {"model": "m", "messages": [USER]},
    MESSAGES: {"model": "m", "messages": [USER], "max_tokens": 9},
    RESPONSES: {"model": "m", "input": [USER]},
}


@contextmanager
def send(server, path=CHAT, headers=VERSION, method="POST", **fields):
    body = json.dumps(BASE[path] | fields) if method == "POST" else None
    with closing(http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)) as link:
        link.request(method, path, body, headers)
        yield link.getresponse()


def post(server, path=CHAT, **fields):
    with send(server, path, **fields) as response:
        return response.status, json.load(response)


def refusal(server, path=CHAT, **fields):
    status, body = post(server, path, **fields)
    assert status == 400
    assert (body[0] if isinstance(body, list) else body)["error"]["message"] == server.refusals[-1]
    return server.refusals[-1]


def events(server, path=CHAT, **fields):
    with send(server, path, stream=True, **fields) as response:
        data = [line[6:].strip() for line in response if line.startswith(b"data: ")]
    return ["[DONE]" if item == b"[DONE]" else json.loads(item) for item in data]


def call_deltas(chunks):
    return [c for chunk in chunks[:-1] for c in chunk["choices"][0]["delta"].get("tool_calls", ())]


def tool(name="f", parameters=None):
    schema = {"type": "object"} if parameters is None else parameters
    return {"type": "function", "function": {"name": name, "parameters": schema}}


def asks(id="a", name="f", arguments="{}"):
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "tool_calls": [call]}


def result(id="a"):
    return {"role": "tool", "tool_call_id": id, "content": "ok"}


def uses(id="a", input=None):
    block = {"type": "tool_use", "id": id, "name": "f", "input": input or {}}
    return {"role": "assistant", "content": [block]}


def returns(id="a", first=()):
    return {"role": "user", "content": [*first, {"type": "tool_result", "tool_use_id": id}]}


def after(*messages):
    return {"messages": [USER, *messages]}


TEXT = {"type": "text", "text": "x"}
PICTURE = [{"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}]
FUNCTION_CALL = {"type": "function_call", "call_id": "a", "name": "f", "arguments": "{}"}
OUTPUT = {"type": "function_call_output", "call_id": "a", "output": "ok"}
FORCED = {"tools": [tool()], "tool_choice": "required"}
FORCED_USE = {
    "tools": [{"name": "f", "input_schema": {"type": "object"}}],
    "tool_choice": {"type": "any"},
}
RULES = [
    (CHAT, after(asks()), "did not have response messages: a"),
    (CHAT, after(asks(), USER, result()), "did not have response messages: a"),
    (CHAT, after(result()), "must be a response to a preceding"),
    (CHAT, after(asks(), result(), result()), "must be a response to a preceding"),
    (CHAT, after(asks(), result(), asks(), result()), "unique"),
    (CHAT, after(asks(""), result("")), "length 1 to"),
    (CHAT, after(asks("a" * 41), result("a" * 41)), "maximum length 40"),
    (CHAT, after(asks(name="查"), result()), "pattern"),
    (CHAT, after(asks(arguments='{"n": 3,'), result()), "JSON object"),
    (CHAT, after(asks(arguments="[]"), result()), "JSON object"),
    (CHAT, after(asks(arguments={}), result()), "malformed"),
    (CHAT, after(asks(), result() | {"content": PICTURE}), "role 'user'"),
    (CHAT, after(SYSTEM), "at the beginning"),
    (CHAT, {"messages": [SYSTEM, SYSTEM, USER]}, "at the beginning"),
    (CHAT, after({"role": "assistant", "content": ""}, USER), "must be set"),
    (CHAT, after({"role": "assistant", "content": "x", "tool_calls": []}), "empty array"),
    (CHAT, after({"role": "user"}), "expected a string"),
    (CHAT, after({"role": "robot", "content": "x"}), "robot"),
    (CHAT, {"messages": []}, "at least one"),
    (CHAT, {"model": ""}, "model parameter"),
    (CHAT, {"tools": []}, "empty array"),
    (CHAT, {"tools": [tool(f"f{i}") for i in range(129)]}, "too long"),
    (CHAT, {"tools": [tool(), tool()]}, "unique"),
    (CHAT, {"tools": [tool("f" * 65)]}, "pattern"),
    (CHAT, {"tools": [tool(parameters={})]}, "Invalid schema"),
    (CHAT, {"tool_choice": "none"}, "only allowed"),
    (CHAT, {"tools": [tool()], "tool_choice": tool("g")}, "no tool named 'g'"),
    (CHAT, {"stream_options": {"include_usage": True}}, "only allowed"),
    (MESSAGES, {"headers": {}}, "anthropic-version"),
    (MESSAGES, {"max_tokens": None}, "max_tokens"),
    (MESSAGES, {"temperature": 0}, "temperature"),
    (MESSAGES, {"messages": [SYSTEM, USER]}, "Unexpected role"),
    (MESSAGES, after(uses(), USER), "without `tool_result`"),
    (MESSAGES, after(returns()), "unexpected `tool_use_id`"),
    (MESSAGES, after(uses(), returns(first=[TEXT])), "must come first"),
    (MESSAGES, after(uses("f:0"), returns("f:0")), "pattern"),
    (MESSAGES, after(uses(input="{}"), returns()), "JSON object"),
    (MESSAGES, after({"role": "assistant", "content": " "}), "non-empty"),
    (MESSAGES, after({"role": "assistant", "content": []}), "non-empty"),
    (MESSAGES, after({"role": "user", "content": PICTURE}), "image_url"),
    (MESSAGES, FORCED_USE | {"model": "claude-opus-5-5"}, "forced tool use"),
    (MESSAGES, FORCED_USE | {"thinking": {"type": "enabled"}}, "forces tool use"),
    (MESSAGES, {"model": "claude-opus-5-6", "thinking": {"type": "enabled"}}, "adaptive"),
    (RESPONSES, {"input": [USER, FUNCTION_CALL]}, "No tool output"),
    (RESPONSES, {"input": [USER, OUTPUT]}, "No tool call"),
    (RESPONSES, {"input": [USER, asks()]}, "tool_calls"),
    (RESPONSES, {"input": [{"role": "user", "content": [TEXT]}]}, "input_"),
    (RESPONSES, {"tools": [tool()]}, "tools.name"),
    (RESPONSES, {"max_tokens": 9}, "Unsupported parameter"),
]
QUIRKS = [
    ("dashscope", {"tools": [tool("search")]}, "cannot be [search]"),
    ("dashscope", FORCED | {"enable_thinking": True}, "thinking mode"),
    ("dashscope", FORCED | {"model": "qwen3.8-max"}, "thinking mode"),
    ("deepseek", FORCED, "tool_choice"),
    ("deepseek", after(asks(), result()) | {"tools": [tool()]}, "reasoning_content"),
    ("deepseek", {"response_format": {"type": "json_schema"}}, "response_format"),
    ("deepseek", {"messages": [SYSTEM | {"role": "developer"}, USER]}, "developer"),
    ("openai", {"model": "gpt-6-astra", "tools": [tool()]}, "/v1/responses"),
    ("openai", {"model": "gpt-6-sol", "tools": [tool()]}, "/v1/responses"),
    ("openai", {"model": "gpt-5.4", "max_tokens": 9}, "max_completion_tokens"),
    ("openai", {"enable_thinking": False}, "Unknown parameter"),
    ("gemini", after(asks(), result()), "thought_signature"),
    ("ollama", after({"role": "user", "content": PICTURE}), "base64"),
]


@pytest.mark.parametrize(("path", "fields", "words"), RULES)
def test_rule(path, fields, words):
    with ScriptedServer(["ok"]) as server:
        assert words in refusal(server, path, **fields)
        assert post(server, path)[0] == 200, "a refusal must not use up the script"


@pytest.mark.parametrize(("provider", "fields", "words"), QUIRKS)
def test_rule_of_one_provider(provider, fields, words):
    with ScriptedServer(["ok"], provider=provider) as server, ScriptedServer(["ok"]) as plain:
        assert words in refusal(server, **fields)
        assert post(plain, **fields)[0] == 200


def thinks(request):
    return "done" if request.results else Reply(calls=[Call("f", id="a")], reasoning="hm")


def test_anthropic_thinking_must_come_back_unchanged():
    with ScriptedServer(thinks) as server:
        thought, use = post(server, MESSAGES)[1]["content"]

        def replay(*blocks):
            return after({"role": "assistant", "content": blocks}, returns())

        assert "must start with a thinking" in refusal(server, MESSAGES, **replay(use))
        for change in ({"thinking": "other"}, {"signature": "foreign"}):
            assert "`signature`" in refusal(server, MESSAGES, **replay(thought | change, use))
        moved = replay(thought, use) | {"system": "New.", "model": "claude-opus-5-5"}
        assert "different conversation" in refusal(server, MESSAGES, **moved)
        drop = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
        assert "block_binding" in refusal(server, MESSAGES, **moved, thinking=drop)
        beta = VERSION | {"anthropic-beta": "thinking-binding-controls-2026-08-01"}
        assert post(server, MESSAGES, **moved, thinking=drop, headers=beta)[0] == 200


def test_responses_reasoning_must_come_back_from_the_done_event():
    with ScriptedServer(thinks) as server:
        added, done, _, call = (e["item"] for e in events(server, RESPONSES) if "item" in e)
        assert "be verified" in refusal(server, RESPONSES, input=[USER, added, call, OUTPUT])
        assert "'reasoning' item" in refusal(server, RESPONSES, input=[USER, call, OUTPUT])
        assert post(server, RESPONSES, input=[USER, done, call, OUTPUT])[0] == 200


def test_deepseek_wants_the_reasoning_of_earlier_answers():
    with ScriptedServer([Reply("Yes.", reasoning="hm"), "ok"], provider="deepseek") as server:
        said = post(server)[1]["choices"][0]["message"]
        bare = after(said | {"reasoning_content": ""}, USER)
        assert "passed back" in refusal(server, tools=[tool()], **bare)
        assert post(server, tools=[tool()], **after(said, USER))[0] == 200


def test_gemini_stream_and_signature():
    with ScriptedServer(thinks, provider="gemini") as server:
        chunks = events(server)
        deltas, turn = call_deltas(chunks), asks()
        assert not any("index" in delta for delta in deltas)
        assert chunks[-2]["choices"][0]["finish_reason"] == "stop"
        assert all("usage" in chunk for chunk in chunks[:-1])
        turn["tool_calls"][0] |= deltas[-1]
        assert post(server, **after(turn, result()))[0] == 200
        turn["tool_calls"][0]["extra_content"]["google"]["thought_signature"] = "foreign"
        assert "Corrupted" in refusal(server, **after(turn, result()))


def test_dashscope_deltas_and_parallel_calls():
    calls = [Call("f", id="a"), Call("f", "{oops", id="b")]
    with ScriptedServer(lambda request: calls, provider="dashscope") as server:
        assert [delta["id"] for delta in call_deltas(events(server))] == ["a", ""]
        deltas = call_deltas(events(server, tools=[tool()], parallel_tool_calls=True))
    assert [delta["id"] for delta in deltas] == ["a", "", "b", ""]
    assert deltas[-1]["function"] == {"arguments": "{oops"}


@pytest.mark.parametrize(
    ("provider", "words"), [("ollama", "does not support tools"), ("vllm", "--enable-auto-tool")]
)
def test_local_servers_without_tools(provider, words):
    with ScriptedServer(thinks, provider=provider, native_tools=False) as server:
        assert words in refusal(server, tools=[tool()])
        assert post(server)[1]["choices"][0]["message"]["reasoning"] == "hm"


def test_llamacpp_ignores_tools_silently():
    script = [lambda request: Reply(f"offered {request.tools}", [Call("f")])]
    with ScriptedServer(script, provider="llamacpp", native_tools=False) as server:
        message = post(server, tools=[tool()])[1]["choices"][0]["message"]
        assert message == {"role": "assistant", "content": "offered []"}
        with send(server, "/props", method="GET") as response:
            assert response.headers["Server"] == "llama.cpp"
            assert json.load(response)["chat_template_caps"]["supports_tools"] is False


def test_context_window():
    long = [{"role": "user", "content": "x" * 999}, USER]
    with ScriptedServer([], context_window=99) as server:
        assert "maximum context length is 99" in refusal(server, messages=long)
        assert "prompt is too long" in refusal(server, MESSAGES, messages=long)
        assert "exceeds the context window" in refusal(server, RESPONSES, input=long)
    with ScriptedServer(["ok"], context_window=99, provider="ollama") as server:
        assert post(server, messages=[SYSTEM, *long])[0] == 200
    assert server.requests[0].messages == [SYSTEM, USER]


def test_key_and_recording():
    with ScriptedServer(["ok"], api_key="k", record=False) as server:
        assert post(server, headers={"Authorization": "Bearer wrong"})[0] == 401
        assert post(server, MESSAGES, headers=VERSION | {"x-api-key": "k"})[0] == 200
    assert server.requests == []


def test_cut_and_reset():
    script = [Reply("abc", cut=2), Reply("abc", cut=-1), Reply("abc", cut=0), Reply(reset=True)]
    with ScriptedServer(script, chunk_size=1) as server:
        assert [c["choices"][0]["delta"]["content"] for c in events(server)] == ["", "a"]
        assert events(server)[-1]["choices"][0]["finish_reason"] == "stop"
        with pytest.raises(json.JSONDecodeError):
            post(server)
        with pytest.raises(ConnectionResetError), send(server, stream=True) as response:
            response.read()


def test_raw_is_exact_and_an_endless_stream_blocks_nothing():
    page = Raw(body="<h1>Bad gateway</h1>", status=502)
    script = [Raw(itertools.repeat(b": wait\n\n")), page, Raw([{"a": "好"}, b": x\n\n", "[DONE]"])]
    with ScriptedServer(script) as server, send(server) as endless:
        assert endless.read(16) == b": wait\n\n" * 2
        with send(server) as response:
            assert (response.status, response.read()) == (502, b"<h1>Bad gateway</h1>")
        with send(server) as response:
            assert response.read().decode() == 'data: {"a": "好"}\n\n: x\n\ndata: [DONE]\n\n'


def test_a_delayed_reply_holds_up_neither_others_nor_the_exit():
    def script(request):
        return Reply("ok", delay=request.body.get("wait", 0))

    with ScriptedServer(script) as server:
        slow = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)
        slow.request("POST", CHAT, json.dumps(BASE[CHAT] | {"wait": 999}))
        while not server.requests:
            assert post(server)[0] == 200
    with closing(slow), pytest.raises(ConnectionError):
        slow.getresponse()


def test_a_broken_script_is_a_refusal_that_names_the_cause():
    with ScriptedServer([lambda request: 1 / 0, 42]) as server:
        assert "ZeroDivisionError" in refusal(server)
        assert "not 42" in refusal(server)
        assert "no item left for request 3" in refusal(server)


def test_script_alone_hands_each_item_out_once():
    script = Script([Call(f"f{i}") for i in range(200)] + [Call("f", id="")])
    request = Received({"messages": [USER]})
    with ThreadPoolExecutor(4) as pool:
        calls = [reply.calls[0] for reply in pool.map(script.next, [request] * 200)]
    assert len({call.name for call in calls}) == len({call.id for call in calls}) == 200
    assert script.next(request).calls[0].id == ""
