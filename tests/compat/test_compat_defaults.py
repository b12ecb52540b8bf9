"""Where a ported program's keys and prompts go, and how it learns that a reply is unfinished."""

import pytest
from support.qwen import ASK, llm_at

from callwright.compat.openai import Tools
from callwright.compat.qwen_agent.agents import Assistant, ReActChat
from callwright.compat.qwen_agent.llm import ModelServiceError, get_chat_model
from callwright.errors import ConfigError
from callwright.testing import Call, Reply, ScriptedServer

KEY = "sk-provider-0123456789"
CUT = Reply("The dose is 1", finish="length")


def llm(server, **more):
    return {"model": "m", "model_server": server.url, **more}


@pytest.mark.parametrize(
    ("prefix", "kind"), [("OPENAI", "oai"), ("OPENAI", None), ("DASHSCOPE", "qwen_dashscope")]
)
def test_a_providers_key_goes_only_to_its_own_address(prefix, kind, monkeypatch):
    monkeypatch.setenv(f"{prefix}_API_KEY", KEY)
    with ScriptedServer(lambda _: "Hi", api_key=KEY) as server:
        cfg = llm(server, model_type=kind)
        with pytest.raises(ModelServiceError, match=r"401.*api_key"):
            get_chat_model(cfg).quick_chat("Go.")
        monkeypatch.setenv(f"{prefix}_BASE_URL", server.url)
        assert get_chat_model(cfg).quick_chat("Go.") == "Hi"


def test_a_misspelt_address_does_not_send_the_prompts_to_a_hosted_service():
    with pytest.raises(ConfigError, match=r"model_sever.*model_server"):
        get_chat_model({"model": "qwen3-8b", "model_sever": "http://127.0.0.1:1/v1"})


@pytest.mark.parametrize("kind", [Assistant, ReActChat, None])
def test_a_reply_that_was_cut_off_says_so(kind):
    with ScriptedServer([CUT]) as server:
        model = get_chat_model(llm(server))
        (last,) = kind(llm=model).run_nonstream(ASK) if kind else model.chat(ASK, stream=False)
    assert "The dose is 1\n\n[Unfinished: the reply was cut off" in last["content"]
    assert last["extra"]["unfinished"] == "length"


def test_a_label_that_is_cut_on_purpose_keeps_its_text():
    with ScriptedServer([Reply("A", finish="length")]) as server:
        (last,) = get_chat_model(llm(server, generate_cfg={"max_tokens": 1})).chat(
            ASK, stream=False
        )
    assert (last["content"], last["extra"]) == ("A", {"unfinished": "length"})


def test_a_run_that_reached_its_limit_says_so(monkeypatch):
    def look() -> str:
        return "seen"

    monkeypatch.setenv("QWEN_AGENT_MAX_LLM_CALL_PER_RUN", "1")
    with ScriptedServer([Call("look"), "So far, 3."]) as server:
        bot = Assistant([look], llm_at(server))
        last = bot.run_nonstream(ASK)[-1]
    assert last["content"] == "So far, 3.\n\n[Unfinished: the run stopped early (steps).]"


def test_a_side_effect_that_one_reply_holds_twice_runs_once_in_your_own_loop():
    paid = []

    def pay(n: int) -> str:
        paid.append(n)
        return "paid"

    written = ['{"n": 5}', '{"n": "5"}', '{"n": 6}']
    calls = [{"id": "c", "function": {"name": "pay", "arguments": each}} for each in written]
    assert "next reply" in Tools([pay]).run(calls)[1]["content"]
    assert sorted(paid) == [5, 6]
