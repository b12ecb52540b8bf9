"""What a conversation's later turns know of its earlier ones, and what that costs."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from support.agents import everything_said, last_result

from callwright import Agent, Limits, errors, tool
from callwright.journal import open_journal
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, ScriptedModel

PNG = b"\x89PNG\r\n\x1a\n"


@tool(approval=True)
def refund(order: str) -> str:
    return "refunded as R-77"


class Chat:
    """Each turn says what its model replies. Summaries keep nothing."""

    def __init__(self, journal, **settings):
        self.journal, self.summaries, self.replies = journal, 0, []
        summarizer = ScriptedModel(self._summarise)
        self.model = ScriptedModel(self._reply, context_window=settings.pop("window", 4000))
        settings.setdefault("tools", [refund])
        self.agent = Agent(self.model, journal=journal, summarizer=summarizer, **settings)

    def _summarise(self, request):
        self.summaries += 1
        return "They chatted."

    def _reply(self, request):
        reply = self.replies.pop(0) if self.replies else "ok"
        return reply(request) if callable(reply) else reply

    def say(self, text, *replies, **settings):
        self.replies = list(replies)
        return self.agent.run(text, conversation="c", **settings)

    def until_summaries(self, count):
        while self.summaries < count:
            self.say("chat " * 150)

    def seen(self):
        self.say("And?")
        return everything_said(self.model.requests[-1])


REFUND = Call("refund", {"order": "A1"})


def test_a_call_that_waits_inside_an_agent_is_said_to(address):
    clerk = Agent(ScriptedModel([REFUND]), name="clerk", tools=[refund])
    chat = Chat(address, tools=[clerk])
    chat.say("Refund it.", Call("clerk", {"task": "refund"}))
    assert "still waits" in chat.seen() and "unknown" not in chat.seen()


@pytest.mark.parametrize("summaries", [1, 3])
def test_a_document_outlives_summaries(address, summaries):
    chat = Chat(address)
    text = "Filler line.\n" * 3000 + "The code is 4711.\n"
    chat.say("Read this.", files=[("notes.txt", text.encode())])
    chat.until_summaries(summaries)
    assert '"notes.txt"' in chat.seen()
    reading = Call("read_result", {"id": "notes.txt", "query": "code"})
    assert "4711" in Chat(address).say("The code?", reading, last_result).text


@pytest.mark.parametrize("summaries", [1, 3])
def test_a_waiting_call_and_its_result_outlive_summaries(address, summaries, tmp_path):
    chat = Chat(address)
    paused = chat.say("Refund it.", REFUND)
    chat.until_summaries(summaries)
    assert 'refund({"order":"A1"}) still waits' in chat.seen()
    Chat(address).agent.resume(paused.run_id, approve=paused.pending)
    assert "R-77" in chat.seen() and "still waits" not in chat.seen()
    chat.until_summaries(summaries + 1)
    assert 'do not do these again:\n- refund({"order":"A1"})' in chat.seen()
    last = chat.say("Thanks.")
    export = tmp_path / "run.jsonl"
    export.write_text("\n".join(export_lines(chat.agent.setup.journal, last.run_id)))
    assert replay(chat.agent, export).text == "ok"


def test_the_stop_note_ends_with_its_run(address):
    chat = Chat(address, tools=[tool(lambda: 1, name="look")], limits=Limits(steps=1))
    stopped = chat.say("Look.", Call("look"), "I had to stop.")
    assert "no more tools" in everything_said(chat.model.requests[-1])
    assert "no more tools" not in chat.seen() + json.dumps(stopped.messages)


@pytest.mark.parametrize("source", ["user", "tool"])
def test_old_photos_give_way_by_size(source):
    photos = [PNG + os.urandom(3_000_000) for _ in range(8)]
    chat = Chat(None, window=100_000, tools=[tool(lambda n: photos[n], name="snap")])
    for number, photo in enumerate(photos):
        if source == "user":
            chat.say("Look.", files=[(f"{number}.png", photo)])
        else:
            chat.say("Snap.", Call("snap", {"n": number}))
    sent = json.dumps(chat.model.requests[-1].body)
    assert sent.count("data:image/png") == 3 and sent.count("left out to save space") == 5


def test_a_turn_reads_only_the_runs_since_the_last(address, monkeypatch):
    journal, read = open_journal(address), []
    chat = Chat(journal, window=100_000)
    for turn in range(30):
        chat.say(f"Turn {turn}.")
    real = journal.read
    monkeypatch.setattr(journal, "read", lambda *a, **k: read.append(a) or real(*a, **k))
    assert "Turn 0." in chat.seen() and len(read) == 1


def test_what_another_process_adds_or_deletes_is_seen(address):
    here, there = Chat(address), Chat(address)
    private = here.say("My PIN is 4711.")
    assert "4711" in here.seen()
    there.say("I am Li.")
    assert "I am Li." in here.seen()
    there.agent.setup.journal.delete(private.run_id)
    assert "4711" not in here.seen()


def with_system(text):
    return {"prompt": [{"role": "system", "content": text}, {"role": "user", "content": "go"}]}


def with_image(text):
    return {"prompt": "go", "files": [("a.png", PNG + text.encode())]}


def with_document(text):
    return {"prompt": "go", "files": [("a.txt", ("Filler line.\n" * 3000 + text).encode())]}


@pytest.mark.parametrize("given", [with_system, with_image, with_document])
def test_a_run_id_belongs_to_its_whole_prompt(address, given):
    agent = Chat(address).agent
    assert [agent.run(**given("a"), run_id="r").text for _ in range(2)] == ["ok", "ok"]
    with pytest.raises(errors.RunError, match="Use a new id"):
        agent.run(**given("b"), run_id="r")


def test_an_event_from_a_later_release_asks_for_an_upgrade(tmp_path):
    chat = Chat(tmp_path / "j")
    run_id = chat.say("Hello.").run_id
    lines = "\n".join(export_lines(chat.agent.setup.journal, run_id))
    (tmp_path / "run.jsonl").write_text(lines.replace('"ModelAsked"', '"Teleported"'))
    with closing(sqlite3.connect(tmp_path / "j")) as db, db:
        db.execute("UPDATE events SET data = replace(data, 'ModelAsked', 'Teleported')")
    with pytest.raises(errors.JournalError, match=r"Teleported.*Upgrade Callwright"):
        chat.say("Again.")
    with pytest.raises(errors.ConfigError, match=r"Teleported.*Upgrade Callwright"):
        replay(chat.agent, tmp_path / "run.jsonl")
