"""The scripted model refuses any history that a provider would."""

import asyncio

import pytest
from support.scenarios import PAY, tools_for

from callwright import Agent, Model, errors
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.run import driver
from callwright.testing import Call, Failure, ScriptedModel, ScriptedServer


def transcript(request):
    return " / ".join(str(message["content"]) for message in request.messages if message["content"])


@pytest.fixture
def say(address, effects):
    """One turn, by an agent that has seen none of the others."""

    def say(prompt, *script, conversation="c", **more):
        say.agent = Agent(ScriptedModel(script), tools=tools_for(effects), journal=address)
        return say.agent.run(prompt, conversation=conversation, **more)

    return say


def test_history_outlives_the_agent_and_stays_in_its_conversation(say):
    say("我叫李雷", Call("send", {"to": "a"}), "你好")
    say("I am Wang", "hello", conversation="other")
    assert say("我是谁？", transcript).text == "我叫李雷 / send a: done / 你好 / 我是谁？"


def test_a_long_conversation_keeps_every_turn_in_order(say, address):
    agent = Agent(ScriptedModel(lambda _: "ok"), journal=address)
    for turn in range(55):
        agent.run(str(turn), conversation="c")
    assert say("55", transcript).text == " / ok / ".join(map(str, range(56)))


@pytest.mark.parametrize("protocol", ["chat", "anthropic", "responses"])
@pytest.mark.parametrize("how", ["task", "outside", "paused"])
def test_an_open_call_never_spoils_the_history(how, protocol, address, effects, monkeypatch):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0.05)

    async def scenario(url):
        began = asyncio.Event()

        async def slow():
            began.set()
            await asyncio.Future()

        def agent():
            model = Model("m", base_url=url, protocol=protocol)
            return Agent(model, tools=[slow, *tools_for(effects)], journal=address)

        task = asyncio.create_task(agent().arun("go", conversation="c", run_id="r"))
        await (task if how == "paused" else began.wait())
        if how == "outside":
            await agent().acancel("r")
        task.cancel()
        await asyncio.wait([task])
        return await agent().arun("never mind", conversation="c")

    with ScriptedServer([PAY if how == "paused" else [Call("slow"), PAY], transcript]) as server:
        text = asyncio.run(scenario(server.url)).text
    told = {part for part in ("Not run", "outcome unknown", "still waits") if part in text}
    assert told == ({"still waits"} if how == "paused" else {"Not run", "outcome unknown"})
    assert not server.refusals and effects.done == []


def test_a_run_resumed_late_may_reuse_a_later_turns_call_id(say, address, effects, tmp_path):
    """Some servers number their calls from zero in every reply."""
    paused = say("pay", Call("pay", {"to": "甲"}, id="c0"))
    say("tell a", Call("send", {"to": "a"}, id="c1"), "told a")
    script = [Call("send", {"to": "b"}, id="c1"), "paid"]
    late = Agent(ScriptedModel(script), tools=tools_for(effects), journal=address)
    assert late.resume(paused.run_id, approve=paused.pending).text == "paid"
    result = say("and?", transcript)
    first, second = "pay / pay 甲: done / send b: done / paid", "tell a / send a: done / told a"
    assert result.text == f"{first} / {second} / and?"
    export = tmp_path / "run.jsonl"
    export.write_text("\n".join(export_lines(late.setup.journal, result.run_id)), "utf-8")
    assert replay(say.agent, export).text == result.text


def test_two_paused_turns_may_both_go_on_with_one_call_id(say, address, effects):
    first = say("one", Call("pay", {"to": "甲"}, id="c0"))
    second = say("two", Call("pay", {"to": "乙"}, id="c1"))
    script = [Call("send", {"to": "a"}, id="c1"), "paid", transcript]
    agent = Agent(ScriptedModel(script), tools=tools_for(effects), journal=address)
    agent.resume(first.run_id, approve=first.pending)
    text = agent.resume(second.run_id, approve=second.pending).text
    assert text == "one / pay 甲: done / send a: done / paid / two / pay 乙: done"


@pytest.mark.parametrize(
    ("failure", "kept"),
    [(Failure(400, "No.", "data_inspection_failed"), False), (Failure(401, "No."), True)],
)
def test_a_prompt_that_was_refused_is_not_sent_again(failure, kept, say):
    say("hello", "hi")
    with pytest.raises(errors.ModelError):
        say("something", failure)
    assert ("something" in say("next", transcript).text) == kept


def test_a_deleted_turn_is_forgotten(say):
    secret = say("a secret", Call("send", {"to": "a"}), "kept")
    say("hello", "hi")
    say.agent.setup.journal.delete(secret.run_id)
    assert say("next", transcript).text == "hello / hi / next"
