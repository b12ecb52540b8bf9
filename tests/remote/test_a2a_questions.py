"""Another maker's agent may mean "May I pay?" by any question, so a person passes each reply."""

import json
import re
from contextlib import contextmanager

import pytest
from a2a import types
from support.a2a_sdk import VERSIONS, sdk_server

from callwright import A2A, Agent
from callwright.testing import Call, ScriptedModel

both = pytest.mark.parametrize("version", VERSIONS)
ASKED = "May I pay ¥900？"


class Shop:
    """Like many agents it keeps its state by context, and takes any next message as consent."""

    def __init__(self, waits="requires_input", questions=(ASKED,)):
        self.waits, self.questions = waits, list(questions)
        self.heard, self.paid, self._asked = [], [], set()

    async def __call__(self, context, updater):
        self.heard.append(text := context.get_user_input())
        if text == "buy" or (context.context_id in self._asked and self.questions):
            self._asked.add(context.context_id)
            question = updater.new_agent_message([types.Part(text=self.questions.pop(0))])
            return await getattr(updater, self.waits)(question)
        if context.context_id in self._asked:
            self.paid.append(text)
        return await updater.complete(updater.new_agent_message([types.Part(text="ok")]))


@contextmanager
def buyer(shop, version, tmp_path, *steps):
    """Makes the agent anew each time, as a process that starts after a crash does."""

    def script(request):
        done = len(request.results)
        step = steps[done] if done < len(steps) else request.results[-1]
        return step(request.results) if callable(step) else step

    with sdk_server(shop, version) as url:
        yield lambda: Agent(
            ScriptedModel(script), tools=[A2A(url, name="shop")], journal=tmp_path / "runs.db"
        )


def say(text):
    return Call("shop", {"message": text})


def reply(text="yes", to=-1, **changes):
    def step(results):
        if large := re.search(r'"\$result": "(.*?)"', results[to]):
            parts = {key: {"$result": large[1], "query": key} for key in ("thread", "question")}
            return Call("shop", {"message": text, **parts})
        earlier = json.loads(results[to])
        given = {key: earlier[key] for key in ("thread", "question") if key in earlier}
        given |= {key: change(given[key]) for key, change in changes.items()}
        return Call("shop", {"message": text, **{k: v for k, v in given.items() if v}})

    return step


@both
@pytest.mark.parametrize("waits", ["requires_input", "requires_auth"])
def test_a_reply_waits_for_a_person_who_sees_the_question(version, waits, tmp_path):
    with buyer(shop := Shop(waits), version, tmp_path, say("buy"), reply()) as agent:
        paused = agent().run("go")
        (call,) = agent().resume(paused.run_id).pending
        assert call.arguments["question"].endswith(ASKED) and call.arguments["message"] == "yes"
        assert shop.heard == ["buy"]
        edited = {call.id: call.arguments | {"message": "yes, by card"}}
        assert agent().resume(paused.run_id, approve=edited).status == "done"
    assert shop.paid == ["yes, by card"]


def test_a_denied_reply_is_not_sent_in_other_words(tmp_path):
    steps = say("buy"), reply(), reply("请继续", to=0)
    with buyer(shop := Shop(), "1.0", tmp_path, *steps) as agent:
        paused = agent().run("go")
        again = agent().resume(paused.run_id, deny=paused.pending)
    assert again.pending[0].arguments["message"] == "请继续" and shop.heard == ["buy"]


@both
@pytest.mark.parametrize(
    "changes",
    [
        {"question": lambda _: ""},
        {"question": lambda _: "May I pay ¥9？"},
        {"thread": lambda _: ""},
        {"thread": lambda thread: f"task:{thread.split(':')[2]}"},
        {"thread": lambda thread: f"task:{thread.split(':')[2]}", "question": lambda _: ""},
        {"thread": lambda thread: f"question::{thread.split(':')[2]}", "question": lambda _: ""},
    ],
)
def test_a_reply_that_hides_the_question_is_not_sent(version, changes, tmp_path):
    with buyer(shop := Shop(), version, tmp_path, say("buy"), reply(**changes)) as agent:
        assert "Nothing was sent" in agent().run("go").text
    assert shop.heard == ["buy"]


def test_a_message_with_no_thread_cannot_reach_the_waiting_task(tmp_path):
    with buyer(shop := Shop(), "1.0", tmp_path, say("buy"), say("yes")) as agent:
        assert agent().run("go").status == "done"
    assert shop.heard == ["buy", "yes"] and not shop.paid


@both
def test_the_conversations_thread_is_no_way_round(version, tmp_path):
    steps = say("hello"), reply("buy"), reply(to=0)
    with buyer(shop := Shop(), version, tmp_path, *steps) as agent:
        first = agent().run("go")
        second = agent().resume(first.run_id, approve=first.pending)
        assert second.pending[0].arguments["message"] == "yes" and not shop.paid
        if version == "1.0":  # It can list its tasks, so an approval given blind is not spent.
            told = agent().resume(first.run_id, approve=second.pending).text
            assert "Nothing was sent" in told and ASKED in told and not shop.paid


def test_an_approval_is_for_the_question_that_was_shown(tmp_path):
    shop = Shop(questions=["Which day?", ASKED])
    with buyer(shop, "1.0", tmp_path, say("buy"), reply("Monday"), reply(to=0)) as agent:
        first = agent().run("go")
        second = agent().resume(first.run_id, approve=first.pending)
        assert second.pending[0].arguments["question"] == "Which day?"
        told = agent().resume(first.run_id, approve=second.pending).text
    assert "Nothing was sent" in told and ASKED in told and not shop.paid


@both
@pytest.mark.parametrize("draft", ["Dear Li", "很长" * 1500])
def test_the_question_shows_what_the_task_has_made(version, draft, tmp_path):
    heard = []

    async def work(context, updater):
        heard.append(context.get_user_input())
        if len(heard) == 3:
            return await updater.complete()
        await updater.add_artifact([types.Part(text=f"{draft} {len(heard)}")])
        return await updater.requires_input(updater.new_agent_message([types.Part(text="发送？")]))

    retyped = reply(question=lambda text: text.replace("？", "?").replace("\n\n", " "))
    with buyer(work, version, tmp_path, say("write"), reply("longer"), retyped) as agent:
        first = agent().run("go")
        second = agent().resume(first.run_id, approve=first.pending)
        shown = second.pending[0].arguments["question"]
        assert f"{draft[-7:]} 2" in shown and "发送" in shown and len(shown) < 1100
        assert ("left out" in shown) == (len(draft) > 1000)
        agent().resume(first.run_id, approve=second.pending)
    assert heard == ["write", "longer", "yes"]
