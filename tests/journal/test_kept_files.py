"""A served run's files are kept in its journal, so that a download is the file as it was made."""

import asyncio
import json
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import pytest
from released import probes, stored
from support.a2a_sdk import Official, message
from support.owners import TOKENS, obedient
from support.servers import running

from callwright import ToolContext, errors
from callwright import events as ev
from callwright.agent import control
from callwright.agent.streaming import finish
from callwright.hosting.files import copy_of
from callwright.journal import open_journal
from callwright.record import kept_files
from callwright.run import driver
from callwright.server import create_app
from callwright.server.a2a import tasks

MB = 2**20


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def content(seed, size):
    return random.Random(seed).randbytes(size)


def make(sizes: dict[str, int], seed: str, context: ToolContext, fail: bool = False) -> str:
    for name, size in sizes.items():
        Path(name).write_bytes(content(seed + name, size))
        context.made_file(name)
    if fail:
        raise errors.ToolError("It got only so far.")
    return "made"


def prompt(sizes, seed, **more):
    return json.dumps([["make", {"sizes": sizes, "seed": seed, **more}]])


def opening(journal, run_id, sizes, *, served=True, **more):
    setup, text = obedient(make, journal=journal).setup, prompt(sizes, run_id, **more)
    meta = {"served": served}
    return partial(control.start, setup, text, run_id=run_id, conversation=run_id, meta=meta)


def run(journal, run_id, sizes, **options):
    return asyncio.run(finish(opening(journal, run_id, sizes, **options), None))


def finished(journal, run_id):
    (call,) = (event for event in journal.read(run_id) if isinstance(event, ev.CallFinished))
    return call


def download(journal, run_id, name):
    with copy_of(journal, run_id, finished(journal, run_id), str(Path.cwd() / name)) as copy:
        return copy.read()


def is_kept(journal, run_id, name):
    digest = finished(journal, run_id).contents[str(Path.cwd() / name)]
    return bool(list(journal.kept_file(run_id, digest)))


@pytest.mark.parametrize("fail", [False, True])
def test_a_file_outlasts_its_changes_and_its_deletion(fail, journal):
    sizes = {"empty": 0, "empty too": 0, "报告": 7, "whole": MB, "long": 2 * MB + 1}
    run(journal, "first", sizes, fail=fail)
    run(journal, "second", dict.fromkeys(sizes, 9))
    for name, size in sizes.items():
        Path(name).unlink()
        assert download(journal, "first", name) == content(f"first{name}", size)
        assert download(journal, "second", name) == content(f"second{name}", 9)


def test_a_file_with_no_copy_is_served_until_it_changes(journal, monkeypatch, caplog):
    monkeypatch.setattr(kept_files, "MAX_KEPT_BYTES", 100)
    run(journal, "script", {"own": 5}, served=False)
    run(journal, "served", {"a": 60, "over": 41, "b": 40})
    assert is_kept(journal, "served", "a") and is_kept(journal, "served", "b")
    assert "keeps no copy" in caplog.text
    for run_id, name, size in [("script", "own", 5), ("served", "over", 41)]:
        assert download(journal, run_id, name) == content(run_id + name, size)
        Path(name).write_text("someone else's")
        with pytest.raises(errors.RunNotFound, match="has been changed"):
            download(journal, run_id, name)


@pytest.mark.parametrize("change", [lambda path: path.write_bytes(bytes(2 * MB)), Path.unlink])
def test_a_file_that_changes_before_it_is_copied_is_not_kept(change, journal, monkeypatch):
    keep = journal.keep_file

    def late(*arguments):
        monkeypatch.setattr(journal, "keep_file", keep)
        change(Path("a"))
        keep(*arguments)

    monkeypatch.setattr(journal, "keep_file", late)
    assert run(journal, "r", {"a": 2 * MB, "b": 1}).text == "made"
    assert not is_kept(journal, "r", "a") and is_kept(journal, "r", "b")


@pytest.mark.parametrize("error", [errors.JournalError("It is full."), MemoryError()])
def test_a_failure_to_keep_costs_no_result(error, journal, monkeypatch):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(journal, "keep_file", fail)
    assert run(journal, "r", {"a": 5}).text == "made"
    assert download(journal, "r", "a") == content("ra", 5)


def test_a_copy_does_not_take_the_last_of_the_disk(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=18 * MB)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with closing(open_journal("runs.db")) as journal:
        assert run(journal, "r", {"large": 2 * MB, "small": 5}).text == "made"
        assert not is_kept(journal, "r", "large") and is_kept(journal, "r", "small")


def test_a_run_that_is_stopped_during_a_slow_copy_records_the_result(journal, monkeypatch):
    copying, over = threading.Event(), threading.Event()
    monkeypatch.setattr(journal, "keep_file", lambda *_: copying.set() or over.wait(60))
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0)

    async def stop():
        started = await opening(journal, "r", {"a": 5})()
        working = asyncio.create_task(started.run())
        await asyncio.to_thread(copying.wait, 60)
        started.cancel()
        return await working

    result = asyncio.run(stop())
    over.set()
    assert (result.reason, result.pending, finished(journal, "r").text) == ("cancelled", [], "made")


def test_copies_go_with_their_run(journal):
    run(journal, "r", {"a": 5})
    (digest,) = finished(journal, "r").contents.values()
    run(journal, "other", {"a": 5})
    journal.delete("r")
    with pytest.raises(errors.RunNotFound):
        journal.keep_file("r", digest, [b"late"])
    run(journal, "r", {})
    assert list(journal.kept_file("r", digest)) == [] and is_kept(journal, "other", "a")


def test_no_piece_is_left_by_a_run_that_is_deleted_during_its_copy(address):
    with closing(open_journal(address)) as one, closing(open_journal(address)) as other:
        run(one, "r", {"a": 5})
        other.runs()
        with ThreadPoolExecutor() as threads, suppress(errors.RunNotFound):

            def pieces():
                yield b"first"
                with suppress(TimeoutError):  # In SQLite, the deletion waits.
                    threads.submit(other.delete, "r").result(0.5)
                yield b"second"

            one.keep_file("r", "digest", pieces())
        assert one.runs() == stored.query(address, "SELECT * FROM files") == []


def test_either_server_gives_each_owner_the_file_that_was_theirs(address, monkeypatch):
    def server():
        return running(create_app(obedient(make), journal=address, tokens=TOKENS))

    def client(url, owner):
        return Official(f"{url}/a2a/agent", token=TOKENS[owner])

    monkeypatch.setattr(tasks, "MAX_FILE_BYTES", 100)
    with server() as one, server() as other:
        anns = client(one, "ann").send(message(prompt({"a": 60, "b": 60}, "ann"))).id
        bos = client(other, "bo").send(message(prompt({"a": 500, "b": 5}, "bo"))).id
        for url in (one, other):
            _, a, b = (each.parts[0] for each in client(url, "ann").get(anns).artifacts)
            assert a.raw == content("anna", 60) and "left out" in b.text
            _, a, b = (each.parts[0] for each in client(url, "bo").get(bos).artifacts)
            assert "left out" in a.text and b.raw == content("bob", 5)


@pytest.mark.cluster
def test_copying_a_journal_carries_its_names_and_files(postgres_url):
    with closing(open_journal("runs.db")) as old, closing(open_journal(postgres_url)) as new:
        for run_id in ("one", "two"):
            run(old, run_id, {"a": MB + 1})
            old.rename(run_id, "", f"Ärger {run_id}")
        Path("a").unlink()
        probes.command("copy", "runs.db", postgres_url)
        new.rename("two", "", "Ärger since")
        assert "2 already there" in probes.command("copy", "runs.db", postgres_url)
        named = [found.title for found in new.conversations("", search="ärger")]
        assert named == ["Ärger since", "Ärger one"]
        assert download(new, "one", "a") == content("onea", MB + 1)
