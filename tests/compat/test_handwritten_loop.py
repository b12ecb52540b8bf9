"""Our tools around the official OpenAI client."""

import asyncio
import threading

import pytest
from openai import AsyncOpenAI, OpenAI

from callwright import Agent, Injected, ToolContext, tool
from callwright.compat.openai import Tools
from callwright.errors import ConfigError
from callwright.testing import Call, ScriptedServer


def add(a: int, b: int) -> int:
    """Add."""
    return a + b


def called(name, arguments="{}"):
    return {"id": "c", "type": "function", "function": {"name": name, "arguments": arguments}}


def test_a_loop_runs_calls_at_once_and_answers_in_order():
    both = threading.Barrier(2, timeout=60)

    def 天气(city: str) -> dict:
        both.wait()
        return {"city": city}

    def script(request):
        if request.results:
            return " ".join(request.results)
        return [Call(request.tools[0], {"city": city}) for city in ("北京", "上海")]

    tools, messages = Tools([天气]), [{"role": "user", "content": "Go."}]
    with ScriptedServer(script) as server, OpenAI(base_url=server.url, api_key="k") as client:
        while True:
            reply = client.chat.completions.create(
                model="m", messages=messages, tools=tools.schemas()
            )
            message = reply.choices[0].message
            if not (results := tools.run(message.tool_calls)):
                break
            messages += [message, *results]
    assert message.content == '{"city":"北京"} {"city":"上海"}' and not server.refusals


def test_the_async_form():
    async def main(url):
        tools = Tools([add])
        async with AsyncOpenAI(base_url=url, api_key="k") as client:
            reply = await client.chat.completions.create(
                model="m",
                messages=[{"role": "user", "content": "Go."}],
                tools=await tools.aschemas(),
            )
        return await tools.arun(reply.choices[0].message.tool_calls)

    with ScriptedServer([Call("add", {"a": 1, "b": 2}, "c1")]) as server:
        results = asyncio.run(main(server.url))
    assert results == [{"role": "tool", "tool_call_id": "c1", "content": "3"}]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (called("add", "```json\n{'a': '40', 'b': 2,}\n```"), "42"),
        (called("add", '{"a": 1, "b": 2'), "cut off"),
        (called("add", '{"a": 1, "b": 2}{"a": 3, "b": 4}'), "several objects"),
        (called("add", '{"a": "x", "b": 2}'), "Invalid arguments: a:"),
        (called("add", "[1, 2]"), "not valid JSON"),
        (called("ad"), "the nearest are add"),
        (called("fail"), "ZeroDivisionError"),
    ],
)
def test_every_call_gets_a_message(call, words):
    def fail():
        return 1 / 0

    (message,) = Tools([add, fail]).run([call])
    assert words in message["content"]


def test_approval_is_never_skipped():
    sent = []

    @tool(approval=True)
    def send(to: str) -> str:
        sent.append(to)
        return "Sent."

    calls = [called("send", '{"to": "all"}'), called("send", '{"to": "ada"}')]
    with pytest.raises(ConfigError, match="approve="):
        Tools([send]).run(calls)
    results = Tools([send], approve=lambda call: call.arguments["to"] != "all").run(calls)
    assert sent == ["ada"] and "denied" in results[0]["content"]


def test_a_missing_context_fails_before_any_call_runs():
    ran = []

    @tool(repeatable=True)
    def first(call: ToolContext):
        ran.append(call.idempotency_key)

    def whose(user: Injected[str]):
        return user

    tools, calls = Tools([first, whose]), [called("first"), called("first"), called("whose")]
    with pytest.raises(ConfigError, match="context="):
        tools.run(calls)
    assert not ran
    assert tools.run(calls, context="ada")[2]["content"] == "ada" and len(set(ran)) == 2


def test_wrong_input_is_named():
    with pytest.raises(ConfigError, match="tool_calls"):
        Tools([add]).run(called("add"))
    with pytest.raises(ConfigError, match="is an agent"):
        Tools([Agent("qwen-plus")]).schemas()


@pytest.mark.parametrize(
    ("provider", "model"),
    [("moonshot", "kimi-k3"), ("openrouter", "openrouter:anthropic/claude-opus-5.6")],
)
def test_schemas_are_translated_for_a_named_model(provider, model):
    def place(货号, at: tuple[float, float]) -> str:
        return f"{货号} at {at}"

    def script(request):
        key, _ = request.body["tools"][0]["function"]["parameters"]["properties"]
        return Call("place", {key: "B7", "at": [1, 2]})

    tools = Tools([place], model=model)
    with ScriptedServer(script, provider=provider) as server:
        client, name = OpenAI(base_url=server.url, api_key="none"), model.rpartition(":")[2]
        asked = {"model": name, "messages": [{"role": "user", "content": "Go."}]}
        with client:
            reply = client.chat.completions.create(**asked, tools=tools.schemas())
    assert tools.run(reply.choices[0].message.tool_calls)[0]["content"] == "B7 at (1.0, 2.0)"
