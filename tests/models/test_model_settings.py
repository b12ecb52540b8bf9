"""How a name becomes a request, and what is learnt from a server that refuses it."""

import os
import pickle
import socket
from urllib.parse import urlsplit

import pytest
from support.faults import B7, play, recording
from support.wire import as_if_distant

from callwright import Agent, Limits, Model, Price
from callwright.errors import ConfigError, RequestError
from callwright.models.families import SUCCESSORS
from callwright.models.providers import PROVIDERS
from callwright.testing import Call, Failure, Reply, ScriptedServer


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_BASE_URL", "_PROXY")):
            monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("name", "url", "expected"),
    [
        ("qwen4-max", None, "dashscope chat DASHSCOPE_API_KEY"),
        ("deepseek-flash", None, "deepseek chat DEEPSEEK_API_KEY"),
        ("gpt-5.4-mini", None, "openai chat OPENAI_API_KEY"),
        ("gpt-5.6-sol", None, "openai responses OPENAI_API_KEY"),
        ("gpt-6.3-astra", None, "openai responses OPENAI_API_KEY"),
        ("claude-fable-5-2", None, "anthropic anthropic ANTHROPIC_API_KEY"),
        ("gemini-3.8-flash", None, "gemini chat GEMINI_API_KEY"),
        ("kimi-k3", None, "moonshot chat MOONSHOT_API_KEY"),
        ("GLM-5", None, "zhipu chat ZHIPUAI_API_KEY"),
        ("openrouter:anthropic/claude-x:free", None, "openrouter chat OPENROUTER_API_KEY"),
        ("ollama:qwen3:8b", None, "ollama chat OLLAMA_API_KEY"),
        (
            "deepseek-flash",
            "https://w.cn-beijing.maas.aliyuncs.com/v1",
            "dashscope chat DASHSCOPE_API_KEY",
        ),
        ("m", "https://cn-hongkong.dashscope.aliyuncs.com/v1", "dashscope chat DASHSCOPE_API_KEY"),
        ("m", "https://bucket.oss-cn-beijing.aliyuncs.com/v1", "custom chat CALLWRIGHT_API_KEY"),
        ("m", "https://api.deepseek.com/anthropic", "deepseek anthropic DEEPSEEK_API_KEY"),
        ("m", "http://127.0.0.1:1/v1/responses", "custom responses CALLWRIGHT_API_KEY"),
        ("claude-x", "http://127.0.0.1:1/v1/chat/completions", "anthropic chat CALLWRIGHT_API_KEY"),
    ],
)
def test_the_name_and_address_choose_provider_protocol_and_key(name, url, expected):
    model = Model(name, base_url=url)
    assert f"{model.provider.name} {model.protocol} {model.key_variable}" == expected
    if model.hosted:
        with pytest.raises(ConfigError, match=f"Set {model.key_variable}"):
            model.key()


@pytest.mark.parametrize("provider", [name for name in PROVIDERS if name != "local"])
def test_each_provider_is_reached_through_its_variables(provider, stream, monkeypatch):
    with ScriptedServer(["Hi."], api_key="k-1") as server:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", f"{server.url}/ ")
        monkeypatch.setenv(
            PROVIDERS[provider].key_variable or f"{provider.upper()}_API_KEY", "k-1\n"
        )
        assert Agent(Model(f"{provider}:m", stream=stream)).run("Hi").text == "Hi."


@pytest.mark.parametrize("provider", [name for name in PROVIDERS if name != "local"])
def test_a_model_can_be_handed_to_another_process(provider):
    model = Model(f"{provider}:m", base_url="http://127.0.0.1:1/v1")
    assert pickle.loads(pickle.dumps(model)).dialect == model.dialect


def test_a_bare_host_gets_its_providers_path():
    for name, host, path in [
        ("m", "https://dashscope-intl.aliyuncs.com", "/compatible-mode/v1"),
        ("m", "https://api.anthropic.com", "/v1"),
        ("qwen3:8b", "http://127.0.0.1:11434", "/v1"),
        ("m", "http://127.0.0.1:1", ""),
    ]:
        assert Model(name, base_url=host).base_url == host + path


def test_a_providers_key_does_not_go_to_another_address(monkeypatch):
    monkeypatch.setenv("DASHSCOPE_API_KEY", "k-1")
    assert "Authorization" not in play(["Hi."], name="qwen3.8-max").requests[0].headers


def test_a_login_in_the_url_and_headers_of_the_users_own():
    with ScriptedServer(["Hi."] * 2) as server:
        Agent(Model("m", base_url=server.url.replace("//", "//a:b@"), api_key="k")).run("Hi")
        Agent(Model("m", base_url=server.url, api_key="k", headers={"authorization": "X"})).run(
            "Hi"
        )
    assert [r.headers.getall("Authorization") for r in server.requests] == [["Basic YTpi"], ["X"]]


def test_proxy_variables_are_honoured(monkeypatch):
    with ScriptedServer(["Hi."]) as proxy, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        as_if_distant(monkeypatch)
        url = f"http://[::ffff:127.0.0.1]:{deaf.getsockname()[1]}/v1"
        monkeypatch.setenv("HTTP_PROXY", urlsplit(proxy.url).netloc)
        assert Agent(Model("m", base_url=url, retries=0)).run("Hi").text == "Hi."
        monkeypatch.setenv("HTTP_PROXY", f"socks5://{urlsplit(proxy.url).netloc}")
        with pytest.raises(ConfigError, match="its HTTP port"):
            Agent(Model("m", base_url=url)).run("Hi")


@pytest.mark.parametrize(
    "settings",
    [
        *[{"name": name} for name in ("", "mystery", "ollama:", None)],
        *[{"base_url": url} for url in ("localhost:8000", "http://", "http://a:b/v1")],
        *[{"thinking": "yes"}, {"protocol": "grpc"}, {"tool_format": "yaml"}, {"price": (1, 2)}],
        *[{"timeout": None}, {"retries": -1}, {"max_tokens": "9"}, {"context_window": 0}],
        *[{"headers": {"a": "b\nc"}}, {"options": {"tools": []}}, {"options": {"a": {1}}}],
    ],
    ids=str,
)
def test_a_bad_setting_is_refused_at_once(settings):
    with pytest.raises(ConfigError):
        Model(**{"name": "ollama:m"} | settings)


def test_a_retired_name_is_sent_and_its_successor_named():
    assert play(["Hi."], name="qwen-turbo").bodies[0]["model"] == "qwen-turbo"
    for name, successor in SUCCESSORS.items():
        assert f"use {successor}" in str(play([Failure(404)], name=name, fails=RequestError).error)


ADAPTIVE = {"type": "adaptive", "display": "summarized"}
THINKING = [
    (
        "qwen3.8-max",
        False,
        {"enable_thinking": False, "chat_template_kwargs": {"enable_thinking": False}},
    ),
    ("deepseek-flash", False, {"thinking": {"type": "disabled"}}),
    ("deepseek-flash", "medium", {"thinking": {"type": "enabled"}, "reasoning_effort": "high"}),
    ("gpt-5.4", True, {"reasoning_effort": "medium"}),
    ("gpt-6-sol", "high", {"reasoning": {"effort": "high", "summary": "auto"}}),
    ("gpt-6-sol", False, {"reasoning": {"effort": "none"}}),
    ("claude-opus-4-7", True, {"thinking": ADAPTIVE}),
    ("claude-opus-5-5", "high", {"output_config": {"effort": "high"}}),
    ("claude-opus-5-5", False, {"output_config": {"effort": "low"}}),
    ("claude-sonnet-5-5", False, {"thinking": {"type": "between_tools"}}),
    ("claude-haiku-5-5", False, {"thinking": {"type": "disabled"}}),
    (
        "claude-sonnet-4-6",
        "max",
        {"thinking": ADAPTIVE, "output_config": {"effort": "max"}},
    ),
    ("claude-haiku-4-5", True, {"thinking": {"type": "enabled", "budget_tokens": 8000}}),
    ("openrouter:a/b", "low", {"reasoning": {"effort": "low"}}),
    ("ollama:m", False, {"reasoning_effort": "none"}),
    ("vllm:m", True, {"chat_template_kwargs": {"enable_thinking": True}}),
]


@pytest.mark.parametrize(("name", "thinking", "spelling"), THINKING)
def test_one_thinking_switch(name, thinking, spelling):
    (plain,), (switched,) = (play(["Hi."], name=name, thinking=t).bodies for t in (None, thinking))
    assert {key: value for key, value in switched.items() if value != plain.get(key)} == spelling


@pytest.mark.parametrize("choice", ["required", "stock"])
@pytest.mark.parametrize(
    ("name", "provider", "thinking", "forced"),
    [
        ("gpt-5.4", "openai", None, True),
        ("gpt-6.2-sol", "openai", True, True),
        ("qwen3.8-max", "dashscope", None, True),
        ("qwen3.8-max", "dashscope", True, False),
        ("deepseek-flash", "deepseek", None, True),
        ("deepseek-flash", "deepseek", "high", False),
        ("claude-haiku-5-5", None, None, True),
        ("claude-haiku-4-5", None, True, False),
        ("claude-opus-5-5", None, None, False),
        ("ollama:m", "ollama", None, False),
    ],
)
def test_a_call_is_forced_or_else_asked_for(name, provider, thinking, forced, choice):
    agent = {"thinking": thinking, "tool_choice": choice}
    played = play([Call(*B7), "Done."], name=name, server={"provider": provider}, **agent)
    assert ["tool_choice" in body for body in played.bodies] == [forced, False]
    assert ("before you answer" in str(played.bodies[0])) != forced


def test_with_tool_choice_none_nothing_runs(wire):
    played = play([Reply("No.", [Call(*B7)])], wire, tool_choice="none")
    assert (played.ran, played.result.text) == ([], "No.")


@pytest.mark.parametrize("name", ["qwen3.8-max", "claude-opus-5-5", "gpt-6.2-sol"])
def test_names_that_a_provider_refuses_get_an_alias(name):
    ran, names = [], ["search", "查库存", "查订单", "a" * 65]
    tools = [recording(ran, tool, {"type": "object"}) for tool in names]
    script = [lambda request: [Call(alias) for alias in request.tools], "Done."]
    play(
        script, name=name, tools=tools, server={"provider": "dashscope" if "qwen" in name else None}
    )
    assert [tool for tool, _ in ran] == names


REFUSALS = {
    "Extra inputs are not permitted: stream_options": lambda body: "stream_options" in body,
    "Unknown field chat_template_kwargs": lambda body: "chat_template_kwargs" in body,
    "Use 'max_completion_tokens' instead.": lambda body: "max_tokens" in body,
    "tool_choice is not supported": lambda body: "tool_choice" in body,
    "property 'reasoning_content' is unsupported": lambda body: "reasoning_content" in str(body),
    "Conversation roles must alternate": lambda body: body["messages"][0]["role"] == "system",
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_refusal_is_learnt_from_once(words):
    def script(request):
        if REFUSALS[words](request.body):
            refusals.append(request)
            return Failure(400, words)
        return "Done." if request.results else Reply(reasoning="Hm.", calls=[Call("now")])

    refusals = []
    with ScriptedServer(script) as server:
        model = Model("m", base_url=server.url, max_tokens=999, thinking=True, retries=0)
        now = recording([], "now", {"type": "object"})
        agent = Agent(model, tools=[now], tool_choice="now", instructions="Be brief.")
        assert [agent.run("Go.").text for _ in range(2)] == ["Done."] * 2
    assert len(refusals) == 1 and "Be brief." in str(server.requests[-1].body)


@pytest.mark.parametrize("words", ["parallel_tool_calls is", "Parallel tool calls are"])
def test_a_refusal_of_parallel_calls_is_no_refusal_of_tools(words):
    script = [Failure(400, f"{words} not supported"), "Hi."]
    second = play(script, name="qwen3.8-max").requests[1]
    assert second.tools and "parallel_tool_calls" not in second.body


def test_a_model_that_reasons_with_tools_only_on_responses_moves_there():
    script, server = [Call(*B7), "Done."], {"provider": "openai"}
    played = play(script, name="gpt-5.4", server=server, thinking="high", refused=1)
    assert [request.path for request in played.requests[1:]] == ["/v1/responses"] * 2
    assert (played.ran, played.bodies[2]["reasoning"]["effort"]) == ([B7], "high")


def test_a_model_that_only_streams_is_streamed():
    refusal = Failure(400, "parameter.enable_thinking only support stream call")
    played = play([refusal, "Hi."], name="qwen3-32b", model={"stream": False}, thinking=True)
    assert played.bodies[1]["stream"] and played.bodies[1]["enable_thinking"]


def test_a_refusal_of_one_level_of_thinking_leaves_the_others():
    with ScriptedServer([Failure(400, "Bad reasoning_effort"), "Hi.", "Hi."]) as server:
        model = Model("gpt-5.4", base_url=server.url)
        for thinking in ("max", "low"):
            Agent(model, thinking=thinking).run("Hi")
    assert [r.body.get("reasoning_effort") for r in server.requests] == ["max", None, "low"]


def test_deepseek_under_another_name_gets_its_reasoning_back():
    played = play([Call(*B7), "Done."], server={"provider": "deepseek"}, refused=1)
    assert played.requests[-1].messages[1]["reasoning_content"] == ""


@pytest.mark.parametrize(
    "name", ["m", "deepseek-flash", "gemini-3.8-flash", "claude-x", "gpt-6-sol"]
)
def test_usage_and_cost_mean_the_same_everywhere(name, stream):
    reply = Reply("Hi.", usage={"input": 1000, "cached": 600, "output": 100, "reasoning": 70})
    server = {"provider": name.partition("-")[0] if "flash" in name else None}
    model = {"stream": stream, "price": Price(2, 10, cached=0.5)}
    used = play([reply], name=name, server=server, model=model, limits=Limits(cost=1)).result.usage
    counts = (used.input_tokens, used.cached_tokens, used.output_tokens, used.reasoning_tokens)
    assert counts == (1000, 600, 100, 70)
    assert used.cost == pytest.approx((400 * 2 + 600 * 0.5 + 100 * 10) / 1e6)
