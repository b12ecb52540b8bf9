"""Each model is asked at the right path, with the right key, and is given its whole window."""

import os

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from support.faults import B7, MODELS, play_at

from callwright import Agent, Model
from callwright.testing import Call, ScriptedServer

DEPLOYED = "/openai/deployments/shop"
VERSION = "?api-version=2024-10-21"


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL"))]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("name", "provider"),
    [
        *[(name, "openai") for name in ("o3-pro", "gpt-5.5-pro", "gpt-5-pro-2025-10-06")],
        *[(name, "openai") for name in ("gpt-5.1-codex-max", "o4-mini-deep-research")],
        ("azure:gpt-5.3-codex", "azure"),
    ],
)
def test_a_model_that_chat_lacks_is_asked_on_responses(name, provider):
    played = play_at(provider, [Call(*B7), "Done."], name)
    assert played.ran == [B7] and all(r.path.endswith("/responses") for r in played.requests)


@pytest.mark.parametrize("name", ["o3-pro", "gpt-5.3-codex", "gpt-5.5-pro"])
def test_under_an_unknown_name_it_moves_there_once(name, stream):
    script, model = [Call(*B7), "Done."], {"stream": stream}
    played = play_at("openai", script, name, disguised=True, model=model, refused=1)
    assert [request.path for request in played.requests[1:]] == ["/v1/responses"] * 2


@pytest.mark.parametrize(
    ("provider", "variable", "address"),
    [
        ("doubao", "ARK_API_KEY", "https://ark.cn-beijing.volces.com/api/v3"),
        ("minimax", "MINIMAX_API_KEY", "https://api.minimaxi.com/v1"),
        ("siliconflow", "SILICONFLOW_API_KEY", "https://api.siliconflow.cn/v1"),
        ("azure", "AZURE_OPENAI_API_KEY", "https://shop.openai.azure.com/openai/v1"),
        ("bedrock", "AWS_BEARER_TOKEN_BEDROCK", "https://bedrock-mantle.r-1.api.aws/anthropic/v1"),
    ],
)
def test_the_address_and_the_key_come_from_the_name(provider, variable, address, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://shop.openai.azure.com/")
    monkeypatch.setenv("AWS_REGION", "r-1")
    assert Model(MODELS[provider]).base_url == address  # It is made, and never run.
    with ScriptedServer(["Hi."], provider=provider, api_key="k-1") as server:
        monkeypatch.setenv(variable, "k-1")
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
        model = Model(MODELS[provider])
        assert model.base_url.startswith("http://127.0.0.1:")
        assert Agent(model).run("Hi").text == "Hi."


def test_minimax_abroad():
    assert Model("m", base_url="https://api.minimax.io/v1").key_variable == "MINIMAX_API_KEY"


@pytest.mark.parametrize(
    ("name", "given", "asked", "key"),
    [
        ("azure:shop", "", "/openai/v1/chat/completions", "k-1"),
        ("azure:gpt-6.2-sol", "/openai/v1/", "/openai/v1/responses", "k-1"),
        ("azure:shop", DEPLOYED + VERSION, f"{DEPLOYED}/chat/completions", "k-1"),
        ("azure:shop", DEPLOYED + VERSION, f"{DEPLOYED}/chat/completions", "eyJ.token"),
        ("shop", f"{DEPLOYED}/chat/completions{VERSION}", f"{DEPLOYED}/chat/completions", "k-1"),
        ("bedrock:openai.gpt-oss-120b", "", "/openai/v1/chat/completions", "k-1"),
        ("bedrock:anthropic.claude-opus-5-5", "", "/anthropic/v1/messages", "k-1"),
        ("bedrock:us.anthropic.claude-opus-4-7", "/anthropic", "/anthropic/v1/messages", "k-1"),
        ("anthropic.claude-opus-4-7", "/anthropic", "/anthropic/v1/messages", "k-1"),
    ],
)
def test_azures_and_bedrocks_paths(name, given, asked, key):
    provider = "bedrock" if name.startswith(("bedrock", "anthropic")) else "azure"
    with ScriptedServer(["Hi."], provider=provider, api_key=key) as server:
        model = Model(name, base_url=server.url.removesuffix("/openai/v1") + given, api_key=key)
        assert Agent(model).run("Hi").text == "Hi."
    assert [request.path for request in server.requests] == [asked]


WINDOWS = {
    991_808: "qwen3.5-plus qwen3.6-flash qwen3.8-flash qwen3.7-max qwen3.8-max qwen-plus "
    "qwen-flash qwen3-coder-flash",
    1_000_000: "glm-5.2 glm-5.3-flash kimi-k3 gemini-3.8-flash gemini-3-pro claude-opus-4-6 "
    "claude-sonnet-4-6 claude-fable-5-2 openrouter:anthropic/claude-sonnet-4.6",
    922_000: "gpt-5.4 gpt-5.5 gpt-5.6-sol gpt-6-astra gpt-6.2-sol",
    272_000: "gpt-5 gpt-5-mini gpt-5.3-codex gpt-5.4-mini gpt-5.4-nano gpt-5.6-cyber",
    262_144: "kimi-k2.5 kimi-k2.7-code",
    200_000: "glm-4.6 glm-5 glm-5.1 claude-haiku-4-5 claude-sonnet-4-20250514",
    128_000: "gpt-5.2-chat-latest gpt-5.3-codex-spark",
}


@pytest.mark.parametrize("window", WINDOWS)
def test_windows(window):
    names = WINDOWS[window].split()
    found = {name: Model(name, base_url="http://127.0.0.1:1/v1").context_window for name in names}
    assert found == dict.fromkeys(names, window)


@pytest.mark.parametrize("provider", ["dashscope", "anthropic", "moonshot"])
def test_a_history_that_fits_is_not_summarised(provider):
    turns = [{"role": role, "content": "word " * 20_000} for role in ("user", "assistant")] * 5
    (request,) = play_at(provider, ["Hi."], prompt=[*turns, turns[0]]).requests
    assert request.tokens > 270_000


def test_moonshot_has_opentelemetrys_name(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)  # The public setter works only once.
    play_at("moonshot", ["Hi."])
    names = {span.attributes.get("gen_ai.provider.name") for span in exporter.get_finished_spans()}
    assert names - {None} == {"moonshot_ai"}
