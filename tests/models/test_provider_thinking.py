"""Thinking, forced calls, sampling and caching, as each model takes them."""

import pytest
from support.faults import B7, MODELS, play_at, shop

from callwright import Agent
from callwright import events as ev
from callwright.models import local
from callwright.models.local.engine import LocalServer
from callwright.testing import Call, Failure, Reply, ScriptedServer

THINKS = [Reply(reasoning="Hm.", calls=[Call(*B7)]), Reply("Done.", reasoning="So.")]
LOW, OFF = {"reasoning_effort": "low"}, {"thinking": {"type": "disabled"}}
SWITCHES = ("thinking", "enable_thinking", "reasoning_effort", "reasoning")


def switches(body):
    return {name: body[name] for name in SWITCHES if name in body}


@pytest.mark.parametrize(
    ("provider", "name", "sent"),
    [
        ("zhipu", "glm-5.2", OFF),
        ("zhipu", "glm-5.3", LOW),
        ("zhipu", "glm-5.3-flash", LOW),
        ("moonshot", "kimi-k2.6", OFF),
        ("moonshot", "kimi-k2.7-code", {}),
        ("moonshot", "kimi-k3", LOW),
        ("doubao", None, OFF),
        ("siliconflow", None, {"enable_thinking": False}),
        ("openai", "gpt-5-mini", LOW),
        ("openai", "gpt-6-sol", {"reasoning": {"effort": "none"}}),
        *[
            ("openai", name, {"reasoning": {"effort": "low"}})
            for name in ("gpt-6-astra", "gpt-6.1-sol", "gpt-6.2-sol", "gpt-6.3-astra")
        ],
    ],
)
def test_thinking_off_is_the_least_that_the_model_allows(provider, name, sent):
    assert switches(play_at(provider, THINKS, name, thinking=False).bodies[-1]) == sent


@pytest.mark.parametrize("thinking", [True, "low", "medium", "max"])
@pytest.mark.parametrize(
    ("provider", "name"), [("zhipu", "glm-5.3"), ("moonshot", "kimi-k2.7-code")]
)
def test_every_level_is_taken(provider, name, thinking):
    assert play_at(provider, THINKS, name, thinking=thinking).ran == [B7]


@pytest.mark.parametrize(
    ("provider", "name", "known_as", "sent"),
    [
        ("zhipu", "glm-5.3", "zhipu:m", LOW),
        ("moonshot", "kimi-k2.7-code", "moonshot:m", {}),
        ("openai", "gpt-5-mini", "openai:m", LOW),
        ("openai", "gpt-6-astra", "gpt-6-m", {"reasoning": {"effort": "low"}}),
    ],
)
def test_under_an_unknown_name_that_is_learnt_once(provider, name, known_as, sent):
    model = {"options": {"model": name}}
    played = play_at(provider, THINKS, known_as, model=model, thinking=False, refused=1)
    assert switches(played.bodies[-1]) == sent


def test_glms_words_in_english():
    words = "This model always engages in thinking and cannot be disabled; please use low, high"
    played = play_at("zhipu", [Failure(400, words, "1210"), "Hi."], "zhipu:m", thinking=False)
    assert switches(played.bodies[-1]) == LOW


@pytest.mark.parametrize("provider", MODELS)
def test_reasoning_is_shown_apart_from_the_answer(provider, stream):
    # Mistral is not among the client's providers, so it learns what Mistral takes back.
    played = play_at(provider, THINKS, model={"stream": stream}, refused=provider == "mistral")
    assert "".join(event.text for event in played.of(ev.ReasoningDelta)) == "Hm.So."
    assert (played.ran, played.shown, played.result.text) == ([B7], "Done.", "Done.")


@pytest.mark.parametrize(
    ("name", "thinking", "shown"),
    [
        ("claude-opus-4-7", True, "Hm.So."),
        ("claude-sonnet-5", None, "Hm.So."),
        ("claude-fable-5-2", "high", "Hm.So."),
        ("claude-opus-5-5", False, ""),
    ],
)
def test_claude_is_asked_for_a_summary_and_a_bare_signature_goes_back(
    name, thinking, shown, stream
):
    played = play_at("anthropic", THINKS, name, thinking=thinking, model={"stream": stream})
    assert "".join(event.text for event in played.of(ev.ReasoningDelta)) == shown
    assert played.bodies[-1]["messages"][1]["content"][0]["type"] == "thinking"


def test_minimax_gets_its_reasoning_back():
    (detail,) = play_at("minimax", THINKS).requests[-1].messages[1]["reasoning_details"]
    assert detail["text"] == "Hm."


def test_minimax_under_an_unknown_name_thinks_in_tags(stream):
    played = play_at("minimax", THINKS, disguised=True, model={"stream": stream})
    assert "".join(event.text for event in played.of(ev.ReasoningDelta)).split() == ["Hm.", "So."]
    assert (played.ran, played.shown) == ([B7], "Done.")


def test_kimi_under_an_unknown_name_gets_reasoning_on_every_turn():
    played = play_at("moonshot", [Call(*B7), Call("now"), "Done."], disguised=True, refused=1)
    assert played.result.text == "Done."


def obeying(request):
    """A model that makes only the calls that it must."""
    if request.tool_choice == "auto":
        return "Done."
    return Call(request.tools[-1] if request.tool_choice == "required" else request.tool_choice)


@pytest.mark.parametrize(
    ("provider", "name"),
    [
        ("llamacpp", None),
        ("llamacpp", "m"),
        *[("dashscope", f"qwen3.{minor}-plus") for minor in (5, 6, 7, 8)],
    ],
)
def test_a_named_call_is_forced(provider, name, stream):
    played = play_at(provider, obeying, name, tool_choice="purge", model={"stream": stream})
    assert played.ran == [("purge", {})]


@pytest.mark.parametrize("provider", MODELS)
def test_no_provider_refuses_a_named_call(provider):
    assert play_at(provider, [Call("now"), "Done."], tool_choice="now").ran == [("now", {})]


@pytest.mark.parametrize(
    ("thinking", "temperature", "top_p"), [(None, 0.7, 0.8), (False, 0.7, 0.8), (True, 0.6, 0.95)]
)
def test_local_qwen3_is_sampled_as_its_card_says(thinking, temperature, top_p, monkeypatch):
    with ScriptedServer(obeying, provider="llamacpp") as server:
        started = LocalServer("Qwen3-8B-Q4_K_M", server.url, "k", 32768)
        monkeypatch.setattr(local, "start", lambda spec: started)
        agent = Agent(
            "local:Qwen/Qwen3-8B-GGUF",
            tools=shop(ran := []),
            thinking=thinking,
            tool_choice="purge",
        )
        agent.run("Go.")
    body = server.requests[0].body
    sampling = [body[name] for name in ("temperature", "top_p", "top_k", "min_p")]
    assert sampling == [temperature, top_p, 20, 0] and body["max_tokens"] > 2048
    assert body["chat_template_kwargs"] == {"enable_thinking": bool(thinking)}
    assert ran == [("purge", {})]


@pytest.mark.parametrize(
    ("name", "leads"), [("gpt-6-sol", False), ("gpt-6.2-sol", True), ("gpt-6.3-astra", True)]
)
def test_instructions_go_where_they_are_cached(name, leads):
    for request in play_at("openai", THINKS, name, instructions="Be brief.").requests:
        assert request.messages[0] == {"role": "system", "content": "Be brief."}
        assert ("instructions" not in request.body) == leads


@pytest.mark.parametrize(
    ("name", "marked"), [("anthropic/claude-sonnet-4.6", True), ("a/b", False)]
)
def test_claude_through_openrouter_is_asked_to_cache(name, marked):
    instructions = "Be brief. " * 600
    for body in play_at(
        "openrouter", THINKS, f"openrouter:{name}", instructions=instructions
    ).bodies:
        assert (body.get("cache_control") == {"type": "ephemeral"}) == marked
        assert ("ephemeral" in str(body["messages"][0])) == marked
