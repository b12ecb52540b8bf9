import asyncio
import io
import sqlite3
import threading
import time
from contextlib import aclosing, closing, redirect_stderr
from dataclasses import dataclass

import pytest
from support.agents import everything_said

from callwright import Agent, Injected, Limits, Runs, errors, tool
from callwright.testing import Call, Failure, Reply, ScriptedModel


def prompt_of(request):
    return next(m["content"] for m in request.messages if m["role"] == "user")


class Mail:
    def __init__(self, journal):
        self.sent, self.journal = [], journal

    def send(self, text: str):
        self.sent.append(text)
        return f"sent {text}"

    def agent(self, *texts, down=False, **settings):
        """Its model sends each of `texts`, and then reports."""

        def script(request):
            done = len(request.results)
            if done < len(texts) and "must stop" not in request.messages[-1]["content"]:
                return Call("send", {"text": prompt_of(request) + texts[done]})
            return Failure(400, "Down.") if down else everything_said(request)

        self.model = ScriptedModel(script)
        return Agent(self.model, **{"tools": [self.send], "journal": self.journal} | settings)


@pytest.fixture
def mail(tmp_path):
    return Mail(tmp_path / "runs.db")


def test_results_keep_their_order_and_a_failure_ends_only_its_item(journal):
    broken = {"3"}

    def script(request):
        n = prompt_of(request)
        return Failure(400, "No.") if n in broken else Reply(n, delay=(9 - int(n)) / 1000)

    model = ScriptedModel(script)
    agent, prompts = Agent(model, journal=journal), [*"0123456", None, "0"]
    items = agent.map(iter(prompts))
    assert [item.text for item in items] == [*"012", "", *"456", "", "0"]
    assert [type(item.error) for item in items if item.status == "failed"] == [
        errors.RequestError,
        errors.ConfigError,
    ]
    assert len({item.key for item in items}) == 9 and items[3].run_id
    broken.clear()
    model.requests.clear()
    assert [item.text for item in agent.map(["7", *"6543210", "0"])] == [*"76543210", "0"]
    assert sorted(map(prompt_of, model.requests)) == ["3", "7"]


def test_no_more_are_at_work_or_read_than_the_concurrency():
    at_work, most, read = set(), 0, []

    async def workflow(run):
        nonlocal most
        at_work.add(run.id)
        most = max(most, len(at_work))
        await asyncio.sleep(0.001)
        at_work.discard(run.id)

    async def prompts():
        for n in range(10**9):
            read.append(n)
            yield str(n)

    async def take():
        async with aclosing(
            Agent("local", strategy=workflow).amap(prompts(), concurrency=3)
        ) as items:
            return [await anext(items) for _ in range(20)]

    assert len(asyncio.run(take())) == 20 and most == 3 and len(read) <= 24


def test_a_cursor_is_read_on_its_own_thread():
    with closing(sqlite3.connect(":memory:")) as db:
        rows = (text for (text,) in db.execute("SELECT 'a' UNION SELECT 'b'"))
        assert [item.text for item in Agent(ScriptedModel(prompt_of)).map(rows)] == ["a", "b"]


def test_a_source_that_breaks_raises_once_what_began_has_ended(mail):
    def prompts():
        yield "a"
        raise OSError("Lost.")

    async def take(found):
        async for item in mail.agent("").amap(prompts()):
            found.append(item.status)

    with pytest.raises(OSError, match="Lost"):
        asyncio.run(take(found := []))
    assert found == ["done"]


def test_a_failed_item_is_resumed_past_its_effect(mail):
    assert mail.agent("", down=True).map(["a"])[0].status == "failed"
    assert (mail.agent("").map(["a"])[0].status, mail.sent) == ("done", ["a"])


def test_leaving_lets_a_call_finish_and_the_next_map_goes_on(mail):
    entered, release = threading.Event(), threading.Event()

    def slow(text: str):
        entered.set()
        assert release.wait(30)
        return mail.send(text)

    def agent():
        return mail.agent("", tools=[tool(slow, name="send")])

    async def interrupted():
        async def take():
            return [item async for item in agent().amap(["a"])]

        taking = asyncio.create_task(take())
        await asyncio.to_thread(entered.wait)
        taking.cancel()
        asyncio.get_running_loop().call_later(0.05, release.set)
        await asyncio.wait([taking])

    asyncio.run(interrupted())
    assert Runs(mail.journal).list()[0].interrupted
    assert (agent().map(["a"])[0].status, mail.sent) == ("done", ["a"])


def test_a_stopped_item_is_tried_again_without_its_effects(mail):
    for steps, sent in ((1, ["a1"]), (2, ["a1", "a2"]), (9, ["a1", "a2", "a3"])):
        (item,) = mail.agent("1", "2", "3", limits=Limits(steps=steps)).map(["a"])
        assert (mail.sent, item.status) == (sent, "stopped" if steps < 9 else "done")
    assert 'send({"text":"a2"}): "sent a2"' in item.text and "not run again" in item.text


def test_a_workflows_equal_steps_are_each_made_once_over_all_tries(mail):
    def agent(count):
        async def workflow(run):
            results = [await run.call("send", text="x") for _ in range(count)]
            return results if count == 3 else await run.stop("quota", "")

        return mail.agent(strategy=workflow)

    agent(2).map(["a"])
    assert (agent(3).map(["a"])[0].output, mail.sent) == (["sent x"] * 3, ["x"] * 3)


@pytest.mark.parametrize(
    "change",
    [
        {"instructions": "Shout."},
        {"instructions": lambda: "Shout."},
        {"output": list[int]},
        {"strategy": "plan"},
        {"tools": [tool(lambda: 0, name="new")]},
        {"model": "other"},
        {"prompt": "b"},
    ],
)
def test_an_answer_made_under_other_settings_is_made_again(tmp_path, change):
    def ask(model="scripted", prompt="a", **settings):
        scripted = ScriptedModel(["[1]"], model)
        (item,) = Agent(scripted, journal=tmp_path / "runs.db", **settings).map({"k": prompt})
        assert (item.key, item.status) == ("k", "done")
        return len(scripted.requests)

    assert [ask(), ask(), ask(**change), ask(**change)] == [1, 0, 1, 0]


def test_under_new_instructions_an_effect_is_not_repeated_even_in_other_words(mail):
    mail.agent("").map(["a"])
    assert "Shout." in mail.agent("", instructions="Shout.").map(["a"])[0].text
    agent = mail.agent("!", instructions="Whisper.")
    (item,) = agent.map(["a"])
    assert (item.status, mail.sent) == ("paused", ["a"]) and "may repeat" in item.pending[0].note
    assert agent.map(["a"])[0].pending == item.pending
    agent.resume(item.run_id, deny=item.pending)
    assert (agent.map(["a"])[0].status, mail.sent) == ("done", ["a"])


def test_an_outdated_approval_can_no_longer_be_given(mail):
    def agent(text):
        return mail.agent("", tools=[tool(mail.send, approval=True)], instructions=text)

    (old,), (new,) = agent("Old.").map(["a"]), agent("New.").map(["a"])
    assert agent("Old.").resume(old.run_id, approve=old.pending).reason == "cancelled"
    assert (new.status, mail.sent) == ("paused", [])


def test_an_item_whose_call_is_in_doubt_waits_for_a_person(mail):
    async def send(text: str):
        mail.send(text)
        await agent.acancel(Runs(mail.journal).list()[0].run_id)
        raise OSError

    agent = mail.agent("", tools=[send])
    agent.map(["a"])
    (item,) = agent.map(["a"])
    assert (item.status, item.pending[0].kind) == ("stopped", "outcome_unknown")
    agent.resume(item.run_id, results={item.pending[0].id: "It went."})
    assert "It went." in agent.map(["a"])[0].text and mail.sent == ["a"]


def test_owners_and_names_are_jobs_of_their_own(mail):
    for about in ({}, {"owner": "ann"}, {"name": "march"}) * 2:
        mail.agent("").map(["a"], **about)
    assert mail.sent == ["a"] * 3


def test_with_no_journal_effects_are_remembered_and_a_name_is_refused():
    mail, prompts = Mail(None), list(map(str, range(150)))
    agent = mail.agent("")
    agent.map(prompts)
    agent.map(prompts)
    assert sorted(mail.sent) == sorted(prompts)
    with pytest.raises(errors.ConfigError, match="journal="):
        agent.map(prompts, name="march")
    (plain := Agent(ScriptedModel(prompt_of))).map(prompts)
    assert len(Runs(plain).list(limit=999)) == 100


def test_the_bar_counts_the_items():
    with redirect_stderr(io.StringIO()) as shown:
        Agent(ScriptedModel(prompt_of)).map(["a", "b", ""], progress=True)
    assert "3/3" in shown.getvalue()


@pytest.mark.parametrize(
    ("prompts", "settings", "remedy"),
    [
        ("abc", {}, "not one prompt"),
        (["a"], {"concurrency": 0}, "whole number"),
        (5, {}, "iterable"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(prompts, settings, remedy):
    with pytest.raises(errors.ConfigError, match=remedy):
        Agent(ScriptedModel([])).map(prompts, **settings)


@dataclass
class User:
    name: str
    mails: int = 0


def test_another_users_context_gets_neither_the_answer_nor_a_false_done(tmp_path):
    def remind(user: Injected[User]):
        user.mails += 1
        return f"reminded {user.name}"

    model = ScriptedModel(lambda request: [*request.results, Call("remind")][0])
    agent, prompts = Agent(model, tools=[remind], journal=tmp_path / "runs.db"), ["a", "b"]
    for _ in range(2):  # What its own tools do to a shared context is no change.
        texts = [item.text for item in agent.map(prompts, context=User("ann"), concurrency=1)]
        assert texts == ["reminded ann"] * 2
    refused = agent.map(prompts, context=(bo := User("bo")))
    assert [(item.text, type(item.error)) for item in refused] == [("", errors.RunError)] * 2
    assert agent.map(prompts, context=bo, change_context=True)[0].text == "reminded ann"
    assert agent.map(prompts, context=bo, owner="bo")[0].text == "reminded bo" and bo.mails == 2

    for _ in range(2):
        assert agent.run("a", run_id="r", context=bo).text == "reminded bo"
    with pytest.raises(errors.RunError, match="another User"):
        agent.run("a", run_id="r", context=User("cy"))


@pytest.mark.parametrize("last_steps", [0, 20])
def test_a_loop_that_ends_after_a_break_keeps_what_blocking_calls_did(mail, last_steps):
    began, left, send = threading.Semaphore(0), threading.Event(), mail.send

    def slow_send(text: str):
        if text != "a":
            began.release()
            left.wait(10)
            time.sleep(0.1)
        return send(text)

    agent = mail.agent("", tools=[tool(slow_send, name="send")])

    async def main():
        async for _ in agent.amap(["a", "b", "c"]):
            await asyncio.to_thread(lambda: [began.acquire(timeout=10) for _ in "bc"])
            break
        for _ in range(last_steps):
            await asyncio.sleep(0)
        left.set()

    asyncio.run(main())
    assert [item.status for item in agent.map(["a", "b", "c"])] == ["done"] * 3
    assert sorted(mail.sent) == ["a", "b", "c"]


def test_a_mappings_keys_come_back_as_they_were_given():
    agent = Agent(ScriptedModel(prompt_of))
    assert {item.key: item.text for item in agent.map({17: "a", (1, "x"): "b"})} == {
        17: "a",
        (1, "x"): "b",
    }
    table = type("Table", (list,), {"columns": ["text"]})(["text"])
    for prompts, remedy in ({1: "a", "1": "b"}, "ids"), ({object(): "a"}, "ids"), (table, "column"):
        with pytest.raises(errors.ConfigError, match=remedy):
            agent.map(prompts)
