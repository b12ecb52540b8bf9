"""What is particular to Postgres. tests/journal runs the rest on both stores."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psycopg
import pytest
from support.agents import serving
from support.cluster import CALLWRIGHT

from callwright import Memories, tool
from callwright import events as ev
from callwright.errors import JournalError, RunError, Superseded
from callwright.journal import open_journal
from callwright.messages import Message
from callwright.testing import Call

pytestmark = pytest.mark.cluster


def start(run_id, text="hi"):
    return ev.RunStarted(run_id, "agent", "", (Message("user", text),), seq=1, time=1)


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as db:
        cursor = db.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_many_workers_can_meet_a_new_database_at_once(postgres_url):
    sql(postgres_url, "CREATE TABLE runs (theirs TEXT)")
    together = threading.Barrier(8)

    def first_use(number):
        with closing(open_journal(postgres_url)) as journal:
            together.wait()
            journal.create(start(f"run{number}"), named=True, hold=False)

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(first_use, range(8)))
    assert sql(postgres_url, "SELECT count(*) FROM callwright.runs") == [(8,)]
    assert sql(postgres_url, "SELECT * FROM callwright.format") == [(4,)]
    assert sql(postgres_url, "SELECT * FROM public.runs") == []


def test_a_newer_format_is_refused_and_left_alone(postgres_url):
    open_journal(postgres_url).runs()
    sql(postgres_url, "UPDATE callwright.format SET version = 99")
    with pytest.raises(JournalError, match=r"format 99.*Upgrade"):
        open_journal(postgres_url).runs()
    assert sql(postgres_url, "SELECT * FROM callwright.format") == [(99,)]


def test_refusals_name_their_cause_and_no_password(postgres):
    with pytest.raises(JournalError, match="password authentication failed") as raised:
        open_journal(f"postgresql://callwright:wrong@127.0.0.1:{postgres.port}/postgres").runs()
    assert "wrong" not in str(raised.value)
    with pytest.raises(JournalError, match='"absent" does not exist'):
        open_journal(postgres.url("absent")).runs()
    sql(postgres.url(), "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(JournalError, match="encoded in LATIN1"):
        open_journal(postgres.url("latin")).runs()


def test_a_writer_frozen_inside_a_transaction_cannot_block_a_takeover(postgres_url):
    frozen, successor = open_journal(postgres_url), open_journal(postgres_url)
    lease = frozen.create(start("run"), named=True)
    with pytest.raises(JournalError), frozen._transaction(write=True) as execute:
        execute("UPDATE runs SET seq = seq", ())
        assert successor.claim("run", [ev.RunResumed("run", seq=2)], takeover=True)
    with pytest.raises(Superseded):
        frozen.append("run", lease, ev.CallStarted("c", "send", {}, seq=2))
    successor.revoke("run", lease)
    assert frozen.is_live(frozen.info("run"))


def test_a_run_rides_out_a_restart(postgres, postgres_url):
    def restart():
        postgres.stop()
        threading.Thread(target=postgres.start).start()
        return "restarting"

    with serving([Call("restart"), "ok"], tools=[restart], journal=postgres_url) as (agent, _):
        result = agent.run("go")
    assert (result.text, result.messages[2]["content"]) == ("ok", "restarting")


def copy(*arguments):
    command = [*CALLWRIGHT, "copy", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_copied_journal_carries_on_in_postgres(tmp_path, postgres_url):
    paid, path = [], tmp_path / "旧 runs.db"

    @tool(approval=True)
    def pay():
        paid.append(1)

    script = ["你好", Call("pay"), Call("pay"), "later"]
    with serving(script, tools=[pay], journal=path) as (agent, _):
        agent.run("我叫小明\0", conversation="c")
        paused, other = agent.run("pay", conversation="c"), agent.run("pay too")
        old, new = open_journal(path), open_journal(postgres_url)
        before = [(i.id, i.status, i.usage, old.read(i.id)) for i in old.runs()]
        fact = Memories(old, "ann").save("我叫小明")
        first = copy(path, postgres_url)
        assert (Memories(old, "ann").list(), Memories(new, "ann").list()) == ([], [fact])
        assert first.stdout.startswith("3 copied, 0 already there, 0 left out\n2 unfinished")
        assert [(i.id, i.status, i.usage, new.read(i.id)) for i in new.runs()] == before
        assert agent.resume(other.run_id).reason == "moved"
        with suppress(RunError):
            agent.resume(paused.run_id, approve=paused.pending)
        assert paid == [] and agent.run("more").text == "later"
    assert copy(path, postgres_url).stdout == "1 copied, 3 already there, 0 left out\n"

    with serving(["paid"], tools=[pay], journal=postgres_url) as (agent, server):
        assert agent.resume(paused.run_id, approve=paused.pending).text == "paid"
    assert paid == [1] and "我叫小明" in server.requests[0].messages[0]["content"]


def test_copy_changes_nothing_that_it_cannot_copy_safely(tmp_path, postgres_url):
    path = tmp_path / "runs.db"
    assert "no journal at" in copy(path, postgres_url).stderr and not path.exists()
    old, new = open_journal(path), open_journal(postgres_url)
    lease = old.create(start("same id"), named=True)
    old.create(start("fine"), named=True, hold=False)
    assert "is at work" in copy(path, postgres_url).stderr and new.runs() == []

    old.release("same id", lease)
    new.create(start("same id", "another run"), named=True, hold=False)
    done = copy(path, postgres_url)
    assert done.returncode == 6 and "same id differs" in done.stderr
    assert [info.title for info in new.runs()] == ["hi", "another run"]
