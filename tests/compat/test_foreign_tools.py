"""Real LangChain tools, and tools of Qwen-Agent's shape, in a native agent."""

import asyncio
import base64
import json
import threading
from typing import Annotated

import pytest
from langchain_core.tools import (
    BaseTool,
    InjectedToolArg,
    InjectedToolCallId,
    StructuredTool,
    Tool,
    ToolException,
)
from langchain_core.tools import tool as langchain_tool
from pydantic import BaseModel
from support.agents import serving
from support.qwen import ASK, llm_at

from callwright import Agent, tool
from callwright.compat.qwen_agent.agents import Assistant
from callwright.errors import ConfigError
from callwright.testing import Call, ScriptedServer
from callwright.tools.foreign import qwen_schema

PNG = b"\x89PNG\r\n\x1a\n" + bytes(16)


def results(tools, *calls):
    with serving([list(calls), "Done."], tools=tools) as (agent, server):
        assert agent.run("Go.").text == "Done."
    return server.requests[-1].results, server


def test_sync_and_async_langchain_tools_run_together():
    both = threading.Barrier(2, timeout=60)

    @langchain_tool(parse_docstring=True)
    def add(a: int, b: int = 1) -> int:
        """Add two numbers.

        Args:
            a: The first.
            b: The second.
        """
        both.wait()
        return a + b

    @langchain_tool
    async def weather(city: str) -> dict:
        """查询天气。"""
        await asyncio.to_thread(both.wait)
        return {"city": city, "sky": "晴"}

    seen, server = results(
        [add, weather], Call("add", {"a": "41"}), Call("weather", {"city": "北京"})
    )
    assert seen == ["42", '{"city": "北京", "sky": "晴"}']
    assert server.requests[0].body["tools"][0]["function"] == {
        "name": "add",
        "description": "Add two numbers.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {"description": "The first.", "type": "integer"},
                "b": {"default": 1, "description": "The second.", "type": "integer"},
            },
            "required": ["a"],
        },
    }


def test_every_way_to_write_a_langchain_tool():
    class Place(BaseModel):
        city: str

    class Shout(BaseTool):
        name: str = "shout"
        description: str = "Shout."

        def _run(self, text: str) -> str:
            return text.upper()

    class Whisper(Shout):
        name: str = "whisper"

        async def _arun(self, text: str) -> str:
            return text.lower()

    @langchain_tool(response_format="content_and_artifact")
    def visit(place: Place, call_id: Annotated[str, InjectedToolCallId]) -> tuple:
        """Visit."""
        return f"{place.city} {call_id}", object()

    @langchain_tool
    def now() -> str:
        """The time."""
        return "noon"

    schema = {"type": "object", "properties": {"x": {"type": "integer"}}}
    seen, _ = results(
        [
            Shout(),
            Whisper(),
            visit,
            now,
            Tool("reverse", lambda text: text[::-1], "Reverse."),
            StructuredTool(name="raw", description="Raw.", args_schema=schema, func=lambda **k: k),
        ],
        Call("shout", {"text": "Hi"}),
        Call("whisper", {"text": "Hi"}),
        Call("visit", {"place": {"city": "Oslo"}}, id="c7"),
        Call("now"),
        Call("reverse", {"tool_input": "abc"}),
        Call("raw", {"x": 1, "y": 2}),
    )
    assert seen == ["HI", "hi", "Oslo c7", "noon", "cba", '{"x": 1, "y": 2}']


def test_langchain_errors_reach_the_model():
    def fail(city: str) -> str:
        """Fail."""
        raise ToolException(f"No {city}.")

    handled = StructuredTool.from_function(fail, name="handled", handle_tool_error=True)
    seen, _ = results(
        [StructuredTool.from_function(fail), handled],
        Call("fail", {"city": "Oz"}),
        Call("handled", {"city": "Oz"}),
        Call("fail"),
    )
    assert seen[0].endswith("ToolException: No Oz.") and seen[1].endswith("No Oz.")
    assert "Invalid arguments" in seen[2]


def test_the_model_cannot_set_an_injected_argument():
    @langchain_tool
    def balance(user: Annotated[str, InjectedToolArg] = "guest") -> str:
        """The balance."""
        return user

    @langchain_tool
    def pay(user: Annotated[str, InjectedToolArg]) -> str:
        """Pay."""

    seen, _ = results([balance], Call("balance", {"user": "admin"}), Call("balance"))
    assert "no parameter 'user'" in seen[0] and seen[1] == "guest"
    with pytest.raises(ConfigError, match=r"'user' injected.*Injected\["):
        Agent("qwen-plus", tools=[pay])


def test_langchain_images_reach_the_model():
    data = base64.b64encode(PNG).decode()

    @langchain_tool
    def draw() -> list:
        """Draw."""
        image = {"type": "image", "base64": data, "mime_type": "image/png"}
        return [{"type": "text", "text": "A cat."}, image]

    seen, server = results([draw], Call("draw"))
    assert seen == ["A cat."] and f"data:image/png;base64,{data}" in str(server.requests[-1].body)


@langchain_tool(return_direct=True)
def quote(symbol: str) -> str:
    """A share's price."""
    if symbol == "?":
        raise ValueError("no such share")
    return f'{{"price": {len(symbol)}}}'


def note() -> str:
    return "Noted."


def test_return_direct_ends_the_run_once_a_round_has_only_such_results():
    script = [
        Call("quote", {"symbol": "?"}),
        [Call("quote", {"symbol": "A"}), Call("note")],
        [Call("quote", {"symbol": "AB"}), Call("quote", {"symbol": "ABC"})],
        "You are welcome.",
    ]
    with serving(script, tools=[quote, note]) as (agent, server):
        result = agent.run("Go.", conversation="c")
        assert (result.status, result.text) == ("done", '{"price": 2}\n\n{"price": 3}')
        assert len(server.requests) == 3
        assert agent.run("Thanks.", conversation="c").text == "You are welcome."


def test_return_direct_survives_approval():
    with serving([Call("quote", {"symbol": "A"})], tools=[tool(quote, approval=True)]) as (
        agent,
        _,
    ):
        paused = agent.run("Go.")
        assert agent.resume(paused.run_id, approve=paused.pending).text == '{"price": 1}'


@pytest.mark.parametrize(("kind", "expected"), [(dict[str, int], {"price": 1}), (int, 7)])
def test_a_direct_result_is_the_typed_answer_only_if_it_fits(kind, expected):
    script = [Call("quote", {"symbol": "A"}), Call("final_answer", {"value": 7})]
    with serving(script, tools=[quote], output=kind) as (agent, _):
        assert agent.run("Go.").output == expected


def test_return_direct_in_a_qwen_agent_program():
    with ScriptedServer([Call("quote", {"symbol": "A"})]) as server:
        last = Assistant([quote], llm_at(server)).run_nonstream(ASK)[-1]
    assert (last["role"], last["content"]) == ("function", '{"price": 1}')


def test_a_foreign_tool_can_be_put_behind_approval():
    sent = []

    @langchain_tool
    def send(to: str) -> None:
        """Send."""
        sent.append(to)

    script = [Call("send", {"to": "a"}), "Sent."]
    with serving(script, tools=[tool(send, approval=True)]) as (agent, server):
        paused = agent.run("Go.")
        assert paused.status == "paused" and not sent
        agent.resume(paused.run_id, approve=[paused.pending[0].id])
    assert sent == ["a"]
    assert server.requests[0].body["tools"][0]["function"]["description"] == "Send."


def test_qwen_tools_get_json_text_one_at_a_time():
    class Counter:
        name, description = "count", "Count."
        parameters = ({"name": "n", "type": "int", "required": True},)

        def __init__(self):
            self.log = []

        def call(self, params, **kwargs):
            self.log.append(params)
            threading.Event().wait(0.01)  # Gives an overlapping call its chance.
            self.log.append("end")
            return {"n": json.loads(params)["n"]}

    counter = Counter()
    seen, _ = results([counter], *(Call("count", {"n": str(n)}) for n in range(3)))
    assert seen == ['{"n":0}', '{"n":1}', '{"n":2}']
    assert counter.log == ['{"n": 0}', "end", '{"n": 1}', "end", '{"n": 2}', "end"]


@pytest.mark.parametrize(
    ("entry", "member"),
    [
        ({"type": "String", "description": "d"}, {"type": "string", "description": "d"}),
        ({"type": float}, {"type": "number"}),
        ({"type": "list"}, {"type": "array", "items": {}}),
        ({"type": "List[str]", "description": "d"}, {"description": "d (List[str])"}),
        ({"type": "str", "enum": ["a"], "required": "false"}, {"type": "string", "enum": ["a"]}),
        ({"schema": {"type": "string"}}, {"type": "string"}),
        ({}, {}),
    ],
)
def test_the_list_form_is_read_leniently(entry, member):
    schema = qwen_schema([{"name": "x", **entry}])
    assert schema == {"type": "object", "properties": {"x": member}, "required": []}


def test_a_parameter_without_a_name_is_refused():
    with pytest.raises(ConfigError, match="with a 'name'"):
        qwen_schema(["city"])
