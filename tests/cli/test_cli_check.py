"""`callwright check` says what works, and names a setting only where that mends it."""

from functools import partial

import pytest
from support.able_model import able

from callwright import Model
from callwright.errors import AuthError, RequestError, ServiceError
from callwright.evaluation.model_check import ModelCheck
from callwright.testing import Failure, Raw, ScriptedServer
from callwright.testing.providers import PROVIDERS

# A model of each scripted provider, and what it lacks.
MODELS = {
    "openai": ("gpt-5.4", []),
    "anthropic": ("claude-haiku-4-5", []),
    "dashscope": ("qwen3.7-plus", []),
    "deepseek": ("deepseek-v4-pro", ["a picture"]),
    "gemini": ("gemini-3.8-flash", []),
    "moonshot": ("kimi-k2.6", []),
    "zhipu": ("glm-5.3", ["thinking off", "a picture"]),
    "doubao": ("doubao-seed-2-0-pro", []),
    "minimax": ("MiniMax-M3", []),
    "siliconflow": ("siliconflow:Qwen/Qwen3.5-27B", []),
    "azure": ("azure:gpt-6-sol", []),
    "bedrock": ("bedrock:anthropic.claude-opus-5-6", ["thinking off"]),
    "openrouter": ("openrouter:anthropic/claude-sonnet-4.6", []),
    "mistral": ("mistral-large", ["thinking on"]),
    "vllm": ("vllm:m", []),
    "ollama": ("ollama:m", []),
    "llamacpp": ("llamacpp:m", []),
}


def checked(script, name="m", **server):
    with ScriptedServer(script, **server) as scripted:
        check = ModelCheck(partial(Model, name, base_url=scripted.url, retries=0))
        found = {finding.ability: finding for finding in check.findings()}
    return found, check.settings, scripted


def lacking(found):
    return {name: finding.mend for name, finding in found.items() if not finding.works}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_it_is_right_about_each_provider(provider):
    name, lacks = MODELS[provider]
    script = partial(able, thinks=lambda _: True) if "thinking off" in lacks else able
    found, settings, server = checked(script, name, provider=provider)
    # Mistral is no provider of ours, so its way to turn thinking on has to be found.
    mend = {"options": {"reasoning_effort": "medium"}} if provider == "mistral" else {}
    assert (len(found), lacking(found), settings) == (8, dict.fromkeys(lacks, mend), {})
    assert mend or (len(server.requests), len(server.refusals)) == (9, "a picture" in lacks)
    in_words = provider in ("moonshot", "zhipu", "minimax", "ollama", "bedrock")
    assert ("in words" in found["a forced call"].remark) == in_words


def ignores_tools(request):
    request.tools = []
    return able(request)


def loses_streamed_calls(request):
    return "…" if request.tools and request.body["stream"] else able(request)


def cannot_stream(request):
    return Failure(400, "No.") if request.body["stream"] else able(request)


def speaks_only_chat(request):
    return able(request) if "chat" in request.path else Failure(404)


def parallel_on_request(request):
    return able(request, parallel=request.body.get("parallel_tool_calls"))


def zhipus_spelling(body):
    return body.get("thinking") != {"type": "disabled"}


@pytest.mark.parametrize(
    ("script", "name", "ability", "mend"),
    [
        (ignores_tools, "m", "a call", {"tool_format": "hermes"}),
        (loses_streamed_calls, "m", "a call", {"stream": False}),
        (cannot_stream, "m", "streaming", {"stream": False}),
        (speaks_only_chat, "claude-x", "streaming", {"protocol": "chat"}),
        (parallel_on_request, "m", "parallel calls", {"options": {"parallel_tool_calls": True}}),
        (partial(able, parallel=False), "m", "parallel calls", {}),
        (partial(able, obeys=False), "ollama:m", "a forced call", {}),
        (partial(able, sees=False), "m", "a picture", {"vision": False}),
        (able, "qwen-plus", "a picture", {"vision": True}),
        (partial(able, thinks=lambda _: False), "m", "thinking on", {}),
        (
            partial(able, thinks=zhipus_spelling),
            "m",
            "thinking off",
            {"options": {"thinking": {"type": "disabled"}}},
        ),
    ],
)
def test_what_is_lacking_is_found_with_its_mend(script, name, ability, mend):
    found, settings, _ = checked(script, name)
    assert lacking(found) == {ability: mend}
    assert settings == ({} if "thinking" in ability else mend)


def test_what_a_refusal_taught_is_reported():
    found, settings, _ = checked(able, "vllm:m", provider="vllm", native_tools=False)
    assert (lacking(found), settings) == ({}, {})
    assert found["a call"].adapted == ["tools described in the prompt"]


def test_a_reply_in_one_piece_is_no_stream():
    whole = Raw(body={"choices": [{"message": {"content": "1, 2, 3"}}]})
    found, _, _ = checked(lambda r: whole if "Count" in str(r.messages) else able(r))
    assert lacking(found) == {"streaming": {}}


@pytest.mark.parametrize(("status", "kind"), [(401, AuthError), (404, RequestError)])
def test_a_model_that_never_replies_is_an_error(status, kind):
    with pytest.raises(kind):
        checked(lambda _: Failure(status))


@pytest.mark.parametrize("word", ["code of", "picture"])
def test_an_outage_is_not_taken_for_a_lack(word):
    def down_for(requests):
        left = []

        def script(request):
            if word in str(request.messages) and not left:
                left.append(requests)
            if left and left[0]:
                left[0] -= 1
                return Failure(503)
            return able(request)

        return script

    found, settings, _ = checked(down_for(1))
    assert (lacking(found), settings) == ({}, {})
    with pytest.raises(ServiceError):
        checked(down_for(99))


def test_the_command(cli):
    code, out, _ = cli("check", *cli.serve(ignores_tools))
    assert code == 1 and out.count("works") == 7
    assert 'Set tool_format="hermes".' in out and 'base_url=..., tool_format="hermes")' in out
    outcome = cli("check", "--json", *cli.serve(able))
    assert outcome.code == 0 and all(each["works"] for each in outcome.json["findings"])
    code, _, err = cli("check", *cli.serve(lambda _: Failure(401, "\x1b[2J")))
    assert code == 5 and "CALLWRIGHT_API_KEY" in err and "\x1b" not in err
