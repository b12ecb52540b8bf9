"""The SQLite file, and what can go wrong with it."""

import asyncio
import os
import random
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from support.scenarios import EFFECTS, PROMPT, build, carry_on

from callwright import Agent, errors
from callwright.journal import open_journal
from callwright.testing import ScriptedModel


@pytest.fixture
def path(tmp_path):
    return tmp_path / "新 folder?" / "runs #1.db"


@pytest.fixture
def recorded(path, effects):
    """A closed journal that holds the finished runs "r" and "other"."""
    agent = build("single", effects, path)
    for run_id in ("r", "other"):
        agent.run(f"{PROMPT} 机密-{run_id}", run_id=run_id)
    agent.setup.journal.close()
    return path


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.mark.parametrize("exists", [False, True])
def test_every_file_is_private_to_its_owner(exists, path, effects):
    umask = os.umask(0)
    try:
        if exists:
            path.parent.mkdir(mode=0o700)
            path.touch()
        agent = build("react", effects, path)
        agent.run(PROMPT)
    finally:
        os.umask(umask)
    files = [path.parent, *path.parent.iterdir()]
    assert len(files) == 5
    assert {file.name for file in files if stat.S_IMODE(file.stat().st_mode) & 0o077} == set()


def test_a_full_disk_stops_the_run_at_any_event_and_loses_nothing(processes, tmp_path, effects):
    calm = build("react", effects)
    expected = carry_on(calm, effects, "r")
    for seq in range(1, calm.setup.journal.info("r").seq):
        effects.path.unlink()
        path = tmp_path / f"{seq}.db"
        place = {"scenario": "react", "address": str(path), "log": effects.path, "run_id": "r"}
        said, _ = processes.start("fill_disk", **place, at_event=seq)
        assert said["outcome"] == "JournalError" and "Free some" in said["message"]
        agent = build("react", effects, path)
        assert agent.setup.journal.info("r").seq >= seq
        assert carry_on(agent, effects, "r").text == expected.text
        assert effects.done == EFFECTS["react"]


def test_a_locked_file_is_named_and_the_run_resumes_elsewhere(path, effects):
    agent = build("reflexion", effects, path)
    journal = agent.setup.journal
    journal.lock_wait = journal.patience = 0.01
    journal.runs()
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        effects.after = lambda: other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(errors.JournalError, match="Close that program") as raised:
            agent.run(PROMPT, run_id="r")
    assert raised.value.run_id == "r" and str(path) in str(raised.value)
    effects.after = lambda: None
    assert carry_on(build("reflexion", effects, path), effects, "r").status == "done"
    assert effects.done == EFFECTS["reflexion"]


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_text("a shopping list\n" * 20), "not a journal"),
        (lambda path: os.truncate(path, 6000), "backup"),
        (lambda path: execute(path, "PRAGMA user_version = 9"), "format 9.*Upgrade Callwright"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "another program's"),
    ],
    ids=["text", "cut", "newer", "foreign"],
)
def test_a_file_that_cannot_be_used_is_left_as_it_is(harm, message, recorded, effects):
    harm(recorded)
    before, done = recorded.read_bytes(), effects.done
    agent = build("single", effects, recorded)
    for attempt in (lambda: agent.run(PROMPT), lambda: agent.resume("r")):
        with pytest.raises(errors.JournalError, match=message):
            attempt()
    assert (recorded.read_bytes(), effects.done) == (before, done)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM events",
        "UPDATE events SET data = substr(data, 1, 20)",
        "UPDATE events SET data = '[]'",
        "UPDATE events SET data = CAST(x'ff' AS TEXT)",
        "UPDATE events SET data = (SELECT data FROM events WHERE run = 1 AND seq = 3)",
    ],
)
def test_a_damaged_run_is_refused_and_the_others_open(harm, recorded, effects):
    execute(recorded, f"{harm} WHERE run = 1 AND seq = 5")
    agent = build("single", effects, recorded)
    with pytest.raises(errors.JournalError, match=r"is damaged.*backup"):
        agent.resume("r")
    assert agent.resume("other").status == "done"


def test_random_damage_gives_a_journal_error_and_repeats_nothing(recorded, effects):
    whole, done, chance, refused = recorded.read_bytes(), effects.done, random.Random(1), 0
    agent = build("single", effects, recorded)
    for _ in range(150):
        at, size = chance.randrange(100, len(whole) - 512), chance.choice([16, 512])
        recorded.write_bytes(whole[:at] + chance.randbytes(size) + whole[at + size :])
        try:
            assert agent.resume("r").status == "done"
        except (errors.JournalError, errors.RunNotFound):
            refused += 1
        agent.setup.journal.close()
    assert refused and effects.done == done


@pytest.mark.parametrize("where", ["", "file/runs.db"])
def test_a_path_that_cannot_be_a_journal_is_named(where, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(errors.JournalError, match="Check the path"):
        open_journal(tmp_path / where).runs()


def test_a_deleted_run_leaves_no_text_in_the_file(recorded):
    journal = open_journal(recorded)
    journal.delete("r")
    journal.close()
    stored = b"".join(file.read_bytes() for file in recorded.parent.iterdir() if file.is_file())
    assert "机密-other".encode() in stored and "机密-r".encode() not in stored


def test_the_marks_of_dead_processes_are_cleared(recorded, effects):
    mark = recorded.with_name(f"{recorded.name}-writers") / "0123abcd"
    mark.touch()
    os.utime(mark, (0, 0))
    build("single", effects, recorded).run(PROMPT)
    assert not mark.exists()


FORKS = """
import os, sys
from callwright import Agent
from callwright.testing import ScriptedModel

agent = Agent(ScriptedModel(lambda _: "ok"), journal=sys.argv[1])
agent.run("x", run_id="parent")
child_opened, parent_closed = os.pipe(), os.pipe()
if os.fork() == 0:
    agent.run("x", run_id="child-1")
    os.write(child_opened[1], b".")
    os.read(parent_closed[0], 1)
    agent.run("x", run_id="child-2")
    os._exit(0)
os.read(child_opened[0], 1)
agent.setup.journal.close()
os.write(parent_closed[1], b".")
os.wait()
"""


EXITS = """
import sys, threading
from callwright import Agent
from callwright.testing import Call, ScriptedModel

def hang():
    threading.Event().wait()

stream = Agent(ScriptedModel([Call("hang")]), tools=[hang], journal=sys.argv[1]).stream("x")
next(event for event in stream if event.type == "CallStarted")
"""


def test_a_process_that_exits_closes_its_run_and_leaves_one_file(path):
    subprocess.run([sys.executable, "-c", EXITS, path], check=True)
    assert [file for file in path.parent.rglob("*") if file.is_file()] == [path]
    assert open_journal(path).runs()[0].reason == "cancelled"


def test_a_forked_child_keeps_its_runs_when_the_parent_closes_the_file(path):
    subprocess.run([sys.executable, "-c", FORKS, path], check=True)
    runs = open_journal(path).runs(status="done")
    assert [info.id for info in runs] == ["child-2", "child-1", "parent"]


def test_waiting_for_a_lock_leaves_the_event_loop_free(path):
    async def workflow(run):
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN EXCLUSIVE")
            asyncio.get_running_loop().call_later(0.05, other.rollback)
            await run.note("Only this loop can unlock the file.")

    agent = Agent(ScriptedModel([]), strategy=workflow, journal=path)
    agent.setup.journal.lock_wait = 1000  # Past the test's own time limit.
    assert agent.run("go").status == "done"


def test_the_log_does_not_grow_with_the_run(path):
    async def workflow(run):
        for number in range(3000):
            await run.note(str(number))
        return os.path.getsize(f"{path}-wal")

    assert Agent(ScriptedModel([]), strategy=workflow, journal=path).run("go").output < 8_000_000
