"""A file is replaced, sent or served only as it was when that was decided."""

import asyncio
import functools
import json
import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import pytest
from standins import SmtpServer
from support.a2a_sdk import Official, message
from support.agents import approve_all
from support.owners import Owner, after, attached, carry_out, mail, obedient, race, read, write
from support.servers import running
from support.toolkit import no_real_services  # noqa: F401

from callwright import Agent, Reflexion, ToolContext
from callwright.journal import open_journal
from callwright.record import kept_files
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import Email, Files


def test_the_second_write_of_a_reply_to_a_new_path_asks(tmp_path):
    agent = obedient(Files(tmp_path))
    paused = agent.run(json.dumps([write("notes.md", "first"), write("./notes.md", "second")]))
    assert [call.arguments["content"] for call in paused.pending] == ["second"]
    assert (tmp_path / "notes.md").read_text() == "first"
    approve_all(agent, paused)
    assert (tmp_path / "notes.md").read_text() == "second"


@pytest.mark.parametrize("case", ["new", "new without hard links", "existing", "processes"])
def test_of_runs_that_write_one_path_at_once_only_one_saves(tmp_path, monkeypatch, case):
    def no_link(*paths):
        raise PermissionError

    texts = ["one", "two"]
    if case == "existing":
        (tmp_path / "notes.md").write_text("old")
    elif case == "new without hard links":
        monkeypatch.setattr(os, "link", no_link)
    if case == "processes":
        spawn = multiprocessing.get_context("spawn")
        with spawn.Manager() as manager, ProcessPoolExecutor(2, spawn) as pool:
            said = list(pool.map(functools.partial(race, tmp_path, manager.Barrier(2)), texts))
    else:
        with ThreadPoolExecutor(2) as pool:
            said = list(pool.map(functools.partial(race, tmp_path, threading.Barrier(2)), texts))
    (saved,) = (text for text, result in zip(texts, said, strict=True) if "Saved" in result)
    assert sum("Not saved" in result for result in said) == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"notes.md": saved}


def test_a_later_attempt_writes_again_what_it_has_since_replaced(tmp_path):
    a, b = (Call("write_file", {"path": "a.md", "content": text}) for text in "AB")
    again = Reflexion(lambda answer: answer == "second" or "Again.")
    model = ScriptedModel([a, "first", b, a, "second"])
    agent = Agent(model, tools=[Files(tmp_path)], strategy=again)
    approve_all(agent, agent.run("go"))
    assert (tmp_path / "a.md").read_text() == "A"


def test_but_not_what_it_only_asks_for_again(tmp_path):
    a, b = (Call("write_file", {"path": "a.md", "content": text}) for text in "AB")
    again = Reflexion(lambda answer: answer == "second" or "Again.")
    model = ScriptedModel([a, b, "first", a, b, "second"])
    agent = Agent(model, tools=[Files(tmp_path)], strategy=again)
    paused = agent.run("go")
    assert agent.resume(paused.run_id, approve=paused.pending).text == "second"


def test_a_write_that_its_workflow_left_waiting_holds_up_no_other(tmp_path):
    async def fail():
        await asyncio.sleep(0.2)
        raise ValueError

    async def hasty(run):
        await asyncio.gather(run.call("write_file", path="a.md", content="B"), run.call(fail))

    (tmp_path / "a.md").write_text("A")
    clerk = Agent(ScriptedModel([]), name="clerk", tools=[Files(tmp_path)], strategy=hasty)
    script = [Call("clerk", {"task": "go"}), Call("list_files"), "Listed."]
    assert Agent(ScriptedModel(script), tools=[clerk, Files(tmp_path)]).run("go").text == "Listed."


def test_a_listing_waits_for_a_write_in_its_folder(tmp_path):
    calls = [Call("write_file", {"path": "a.md", "content": "x"}), Call("list_files")]
    model = ScriptedModel([calls, lambda request: request.results[-1]])
    assert "a.md" in Agent(model, tools=[Files(tmp_path)]).run("go").text


def test_an_approved_write_does_not_replace_a_later_edit(tmp_path):
    (path := tmp_path / "notes.md").write_text("old")
    late = after(lambda: path.write_text("edited"), Files(tmp_path).write_file)
    assert "Not saved" in carry_out(obedient(late), write("notes.md", "new"))
    assert path.read_text() == "edited"


@pytest.mark.parametrize("change", ["rewritten", "created", "relinked"])
def test_an_attachment_that_changes_after_its_approval_is_not_sent(tmp_path, change):
    quote = tmp_path / "quote.txt"
    for name in ("ann", "bo"):
        (tmp_path / name).write_text(f"for {name}")
    if change != "created":
        quote.symlink_to("ann")

    def meanwhile():
        if change == "relinked":
            quote.unlink()
            quote.symlink_to("bo")
        else:
            quote.write_text("for bo")

    with SmtpServer() as smtp:
        email = Email(smtp.url, sender=smtp.sender, workspace=tmp_path)
        said = carry_out(obedient(after(meanwhile, email.send_email)), mail("quote.txt"))
    assert "Nothing was sent" in said and "changed" in said and not smtp.messages


def test_a_file_rewritten_in_the_same_reply_is_read_and_sent_as_rewritten(tmp_path):
    (tmp_path / "report.txt").write_text("old")
    with SmtpServer() as smtp:
        agent = obedient(Files(tmp_path), Email(smtp.url, sender=smtp.sender, workspace=tmp_path))
        said = carry_out(agent, write("report.txt", "new"), read("report.txt"), mail("report.txt"))
    assert said.splitlines()[1] == "new" and attached(smtp) == [b"new"]


@pytest.mark.parametrize("digests", [True, False], ids=["record", "older record"])
def test_a_download_with_no_copy_is_what_the_call_made_or_refused(tmp_path, monkeypatch, digests):
    monkeypatch.setattr(kept_files, "MAX_KEPT_BYTES", 2**20)
    path, text = tmp_path / "report.txt", "made " * 2**21

    def report(context: ToolContext) -> str:
        path.write_text(text)
        context.made_file(path)
        return "saved"

    journal = open_journal(":memory:")
    if not digests:
        stored = journal.read
        monkeypatch.setattr(journal, "read", lambda *a, **k: list(map(older, stored(*a, **k))))
    with running(create_app(obedient(report), journal=journal)) as url:
        a2a, page = Official(f"{url}/a2a/agent"), Owner(url, "")
        task = a2a.send(message('[["report", {}]]'))
        (seq,) = (event.seq for event in journal.read(task.id) if event.type == "CallFinished")
        query = {"run": task.id, "seq": seq}
        assert page.request("GET", "file", params=query).text == text
        assert task.artifacts[1].parts[0].raw == text.encode()

        # A file that is moved into place keeps its earlier time, which only a digest sees through.
        path.write_text("someone else's")
        os.utime(path, (path.stat().st_mtime + (-60 if digests else 60),) * 2)
        refused = page.request("GET", "file", params=query)
        assert refused.status_code == 404 and "has been changed" in refused.text
        assert "has been changed" in a2a.get(task.id).artifacts[1].parts[0].text


def older(event):
    return replace(event, contents={}) if hasattr(event, "contents") else event
