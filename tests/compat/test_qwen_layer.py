"""What a Qwen-Agent program gains from our loop, and what it is told when something is missing."""

import base64
import json
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from standins import AmapServer, SearchServer
from support.qwen import ASK, llm_at, typed

from callwright import events as ev
from callwright import tool
from callwright.compat.qwen_agent.agents import Assistant, ReActChat
from callwright.compat.qwen_agent.llm import ModelServiceError, get_chat_model
from callwright.compat.qwen_agent.llm._reply import Reply as Fold
from callwright.compat.qwen_agent.llm.schema import ContentItem
from callwright.compat.qwen_agent.tools import BaseTool
from callwright.compat.qwen_agent.utils.output_beautify import typewriter_print
from callwright.errors import ConfigError
from callwright.messages import Message, Usage
from callwright.run import driver
from callwright.testing import Call, Failure, Reply, ScriptedServer

PNG = b"\x89PNG\r\n\x1a\n" + bytes(16)


class Echo(BaseTool):
    name = "echo"
    description = "Echo."
    parameters = ({"name": "n", "type": "integer", "required": True},)

    def __init__(self, value=None):
        super().__init__()
        self.runs, self.value = [], value

    def call(self, params, **kwargs):
        self.runs.append(params)
        return self.value or f"got {json.loads(params)['n']}"


@contextmanager
def assistant(script, tools=(), kind=Assistant, llm=None, **generate_cfg):
    with ScriptedServer(script) as scripted:
        yield kind(list(tools), llm_at(scripted, **generate_cfg) | (llm or {})), scripted
        assert scripted.refusals == []


def test_calls_are_repaired_or_refused_and_results_keep_their_order():
    echo = Echo()
    calls = [Call("echo", "{'n': '1',}"), Call("echo", {}), Call("ecko"), Call("echo", {"n": 2})]
    with assistant([calls, Call("echo", '{"n": 3'), "Done."], [echo]) as (bot, _):
        reply = typed(bot.run(ASK))
    assert echo.runs == ['{"n": 1}', '{"n": 2}']
    results = [message["content"] for message in reply if message["role"] == "function"]
    expected = ["got 1", "Invalid arguments", "no tool 'ecko'", "got 2", "cut off"]
    assert all(words in result for words, result in zip(expected, results, strict=True))


def test_a_retry_takes_nothing_back_and_its_remains_stay_out_of_the_history():
    echo = Echo()
    script = [
        Call("echo", {"n": 1}),
        Reply("A first try that breaks off.", cut=4),
        Reply("Another answer, in full.", cut=3),
        "Another answer, in full.",
        "Next.",
    ]
    with assistant(script, [echo]) as (bot, server):
        reply = typed(bot.run(ASK))
        bot.run_nonstream([*ASK, *reply, *ASK])
    assert len(echo.runs) == 1 and len(reply) == 4
    assert reply[2]["extra"] == {"interrupted": True}
    assert reply[3] == {"role": "assistant", "content": "Another answer, in full."}
    assert "first try" not in str(server.requests[-1].messages)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.lists(st.tuples(st.lists(st.text("a ", max_size=2)), st.lists(st.text("b c", max_size=2))))
)
def test_whatever_was_retried_the_reply_only_grows_and_ends_with_the_answer(attempts):
    fold, replies = Fold(prompted=False), [[]]
    for thoughts, words in [*attempts, (["a"], ["b ", "c"])]:
        deltas = [*map(ev.ReasoningDelta, thoughts), *map(ev.TextDelta, words)]
        replies += [fold.messages for e in [ev.Retrying("", "", ""), *deltas] if fold.hear(e)]
    said = Message("assistant", "b c", reasoning="a")
    fold.close_turn(ev.ModelReplied("", "", said, Usage(), 0))
    kept = [m for m in typed([*replies, fold.messages]) if not m.extra]
    assert [(m.reasoning_content, m.content) for m in kept] == [("a", ""), (None, "b c")]


@pytest.mark.parametrize(("varied", "reason", "runs"), [(False, "loop", 1), (True, "steps", 6)])
def test_an_endless_run_ends_with_an_answer(monkeypatch, varied, reason, runs):
    def script(request):
        n = len(request.results) if varied else 0
        return Call("echo", {"n": n}) if request.tools else "I could not finish."

    monkeypatch.setenv("QWEN_AGENT_MAX_LLM_CALL_PER_RUN", "6")
    echo = Echo()
    with assistant(script, [echo]) as (bot, _):
        last = typed(bot.run(ASK))[-1]
    assert last["content"].startswith("I could not finish.\n\n[Unfinished")
    assert len(echo.runs) == runs and last["extra"]["unfinished"] == reason


@pytest.mark.parametrize("runs", [0, 1, 2])
def test_a_program_that_leaves_runs_no_more_calls_and_waits_for_none(monkeypatch, runs):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 3600)
    echo = Echo()
    with assistant([[Call("echo", {"n": n}) for n in range(2)]], [echo]) as (bot, server):
        replies = bot.run(ASK)
        next(reply for reply in replies if len(reply) == 2 + runs)
        replies.close()
    assert len(echo.runs) == runs and len(server.requests) == 1


def test_a_huge_result_is_whole_for_the_program_and_paged_for_the_model():
    script = [Call("echo", {"n": 1}, "c1"), Call("read_result", {"id": "c1"}), "Done."]
    with assistant(script, [Echo("word " * 50_000)], max_input_tokens=20_000) as (bot, server):
        reply = typed(bot.run(ASK))
    assert len(reply[1]["content"]) == 250_000 and reply[3]["name"] == "read_result"
    assert server.requests[-1].tokens < 10_000


def test_text_mode_history_with_repeated_ids_pairs_up():
    def turn(n):
        return f'<tool_call>\n{{"name": "echo", "arguments": {{"n": {n}}}}}\n</tool_call>'

    with assistant([turn(1), turn(2), "A.", "B."], [Echo()], use_raw_api=False) as (bot, server):
        reply = bot.run_nonstream(ASK)
        bot.run_nonstream([*ASK, *reply, *ASK])
    assert {m["extra"].get("function_id") for m in reply} == {"1", None}
    assert server.requests[3].messages[:6] == [*server.requests[2].messages]
    assert not any(request.tools for request in server.requests)


def test_react_text_only_grows_and_is_read_back_as_steps():
    script = [
        'Thought: Both.\nAction: echo\nAction Input: {"n": 1}\n'
        'Action: echo\nAction Input: {"n": 2}',
        'No label.\nAction: echo\nAction Input: {"n": 3}',
        "Plain words.",
        "Thought: Easy.\nFinal Answer: Yes.",
    ]
    with assistant(script, [Echo()], ReActChat) as (bot, server):
        reply = typed(bot.run(ASK))
        typed(bot.run([*ASK, *reply, *ASK]))
    assert reply[0]["content"].endswith(
        'got 2\nThought: No label.\nAction: echo\nAction Input: {"n": 3}\nObservation: got 3\n'
        "Thought: Final Answer: Plain words."
    )
    sent = [message["content"] for message in server.requests[-1].messages]
    assert sent[-3:] == ["Observation: got 3", "Final Answer: Plain words.", "Go."]


def test_images_reach_a_vision_model_and_are_named_to_any_other(tmp_path):
    path = tmp_path / "cat.png"
    path.write_bytes(PNG)
    question = [{"role": "user", "content": [{"image": str(path)}, {"text": "What?"}]}]
    for kind, count in (("qwenvl_oai", 2), ("oai", 0)):
        script, tools = [Call("echo", {"n": 1}), "A cat."], [Echo([ContentItem(image=str(path))])]
        with assistant(script, tools, llm={"model_type": kind}) as (bot, server):
            assert bot.run_nonstream(question)[1]["content"] == [{"image": str(path)}]
        sent = json.dumps(server.requests[-1].messages)
        assert sent.count(base64.b64encode(PNG).decode()) == count and f"[image: {path}]" in sent
    path.unlink()
    with (
        assistant([], llm={"model_type": "qwenvl_oai"}) as (bot, _),
        pytest.raises(ConfigError, match=r"cat\.png cannot be read: No such file"),
    ):
        bot.run_nonstream(question)


def test_built_in_names_use_our_toolkit(monkeypatch):
    with AmapServer() as amap, SearchServer() as search:
        serper = {"SERPER_API_KEY": search.key, "SERPER_URL": f"{search.url}/search"}
        for name, value in (
            search.env | serper | {"SEARXNG_URL": "", "AMAP_URL": amap.url}
        ).items():
            monkeypatch.setenv(name, value)
        calls = [
            Call("amap_weather", {"location": "吉林市"}),
            Call("web_search", {"query": "tea"}),
            Call("web_extractor", {"url": f"{search.url}/page/0"}),
        ]
        tools = [{"name": "amap_weather", "token": amap.key}, "web_search", "web_extractor"]
        with assistant([calls, "Done."], tools) as (bot, server):
            bot.run_nonstream(ASK)
    weather, found, page = server.requests[-1].results
    assert "小雪" in weather and "green tea" in found and "末班车" in page
    assert search.requests[0].json == {"q": "tea"}


def test_native_tools_and_mcp_servers_go_in_function_list():
    def double(n: int) -> int:
        return 2 * n

    plain = {
        "command": sys.executable,
        "args": [Path(__file__).parents[1] / "remote/mcp/servers/plain.py"],
    }
    calls = [Call("double", {"n": 4}), Call("p-echo", {"a": 1})]
    with assistant([calls, "Done."], [double, {"mcpServers": {"p": plain}}]) as (bot, server):
        bot.run_nonstream(ASK)
    assert server.requests[-1].results == ["8", '{"a": 1}']
    with pytest.raises(ConfigError, match=r"approval.*callwright\.Agent"):
        Assistant([tool(double, approval=True)])


def test_dashscope_gets_native_calls_and_its_own_key(monkeypatch):
    script = [[Call("echo", {"n": 1}), Call("echo", {"n": 2})], "Done."]
    with ScriptedServer(script, provider="dashscope", api_key="sk-dashscope-1") as server:
        monkeypatch.setenv("DASHSCOPE_BASE_URL", server.url)
        monkeypatch.setenv("DASHSCOPE_API_KEY", "sk-dashscope-1")
        Assistant([Echo()], {"model": "qwen-plus"}).run_nonstream(ASK)
    assert server.requests[-1].results == ["got 1", "got 2"]


def test_settings_reach_the_request_and_errors_keep_their_status():
    cfg = {"function_choice": "echo", "parallel_function_calls": False, "max_retries": 0}
    with (
        assistant([Failure(503)], [Echo()], **cfg) as (bot, server),
        pytest.raises(ModelServiceError) as caught,
    ):
        bot.run_nonstream(ASK)
    (request,) = server.requests
    assert caught.value.code == "503" and request.body["parallel_tool_calls"] is False
    assert request.body["tool_choice"]["function"]["name"] == "echo"


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("from PACKAGE.agents import GroupChatCreator", "handoffs="),
        ("from PACKAGE.agents.doc_qa import ParallelDocQA", "files="),
        ("from PACKAGE.tools.base import BaseToolWithFileAccess", "file_access"),
        ("import PACKAGE.utils.utils", "migration.md"),
        ("Assistant(['image_gen'])", "MCP server"),
        ("Assistant(['nothing'])", "not registered.*amap_weather"),
        ("Assistant('web_search')", "is a list"),
        ("Assistant().run_nonstream(ASK)", "no model"),
        ("Assistant().run_nonstream('Hello')", "is a list"),
        ("Assistant().run_nonstream([{'role': 'tool', 'content': ''}])", "'function'"),
        ("type('A', (Assistant,), {'_call_llm': print})().run_nonstream(ASK)", "own _run"),
        ("get_chat_model('llama')", "model_server"),
        ("get_chat_model({'model': 'm', 'model_type': 'transformers'})", "model_server"),
        ("get_chat_model({'model': 'm', 'azure_endpoint': 'x'})", "openai/v1"),
        ("get_chat_model({'model': 'qwen', 'generate_cfg': {'cache_dir': 'x'}})", "journal"),
        (
            "get_chat_model({'model': 'qwen', 'generate_cfg': {'fncall_prompt_type': 'qwen'}})",
            "nous",
        ),
        ("get_chat_model('qwen').chat(ASK, delta_stream=True)", "stream"),
    ],
)
def test_what_is_not_offered_names_the_alternative(code, advice):
    with pytest.raises(ConfigError, match=advice):
        exec(code.replace("PACKAGE", "callwright.compat.qwen_agent"))


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ({"temperature": 0}, "temperature.*generate_cfg"),
        ({"generate_config": {"top_p": 0.8}}, "name it generate_cfg"),
        ({"apikey": "sk-other"}, "name it api_key"),
        ({"host": "gpu:8000"}, "model_server"),
    ],
)
def test_a_setting_that_would_be_lost_is_refused(setting, advice):
    with pytest.raises(ConfigError, match=advice):
        get_chat_model({"model": "qwen-plus", **setting})


def test_a_setting_that_changes_nothing_is_accepted():
    inert = {"api_version": "1", "name": "Main", "seed": None}
    assert get_chat_model({"model": "qwen-plus", **inert}).model == "qwen-plus"


def test_typewriter_keeps_escapes_from_the_terminal(capsys):
    typewriter_print([{"role": "assistant", "content": "a\x1b[2Jb"}], "")
    assert capsys.readouterr().out == "[ANSWER]\na[2Jb"
