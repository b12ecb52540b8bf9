"""A journal of format 1 becomes one of today's format when it is first opened."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from released import stored

from callwright import Runs
from callwright import events as ev
from callwright.journal import ConversationInfo, formats, open_journal
from callwright.messages import Media, Message, Usage
from callwright.record.state import State

DOCUMENT = '<file name="R&amp;D.txt">\nthe text\n</file>'


class Release:
    """Writes as a process of the release does, on a connection that stays open."""

    def __init__(self, address):
        self.on_disk = not address.startswith("postgresql://")
        if self.on_disk:
            self.db = sqlite3.connect(address, isolation_level=None)
        else:
            self.db = psycopg.connect(address, autocommit=True, options="-c search_path=callwright")

    def execute(self, statement, *values):
        return self.db.execute(statement if self.on_disk else statement.replace("?", "%s"), values)

    def add(self, run_id, text, *, media=(), costs=(), conversation="", owner="ann"):
        prompt = Message("user", text, media=media)
        events = [ev.RunStarted(run_id, "agent", "", (prompt,), conversation, owner)]
        for cost in costs:
            usage = Usage(5, 5, cost=cost, steps=1)
            events.append(ev.ModelReplied("#", "m", Message("assistant"), usage, 1))
        self.execute(
            "INSERT INTO runs (id, agent, conversation, owner, title, created, updated, status, "
            "reason, seq, lease, cost, steps) "
            "VALUES (?, 'agent', ?, ?, ?, 0, 0, 'done', '', ?, '', ?, ?)",
            *(run_id, conversation, owner, " ".join(text.split())[:200], len(events)),
            *(sum(filter(None, costs)) or None, len(costs)),
        )
        ((number,),) = self.execute("SELECT number FROM runs WHERE id = ?", run_id)
        for seq, event in enumerate(events, 1):
            event.seq = seq
            self.execute("INSERT INTO events VALUES (?, ?, ?)", number, event.seq, ev.dumps(event))
        return number

    def version(self):
        ((version,),) = self.execute("PRAGMA user_version" if self.on_disk else "TABLE format")
        return version


@pytest.fixture
def release(address):
    writer = Release(address)
    with closing(writer.db):
        yield writer


@pytest.fixture
def journal(address):
    with closing(open_journal(address)) as unopened:
        yield unopened


def test_titles_and_partial_costs_are_mended_and_no_event_changes(
    address, release, journal, monkeypatch
):
    monkeypatch.setattr(formats, "_BATCH", 3)
    titles = {
        f"Ärger\n\n{DOCUMENT}": "Ärger",
        DOCUMENT: "R&D.txt",
        f"{'x' * 195}\n\n{DOCUMENT}": "x" * 195,
        'a < b, and <file name="a.txt"> is typed': 'a < b, and <file name="a.txt"> is typed',
    }
    costs = {(0.25, 0.5): 0.75, (0.25, None): None, (None, 0.25): None, (None,): None}
    for n, (text, paid) in enumerate(zip(titles, costs, strict=True)):
        release.add(f"r{n}", text, costs=paid)
    release.add("image", "", media=(Media.of(b"png", "image/png", "猫.png"),))
    events = stored.query(address, "SELECT * FROM events ORDER BY run, seq")

    image, *runs = journal.runs(owner="ann")
    assert [run.title for run in reversed(runs)] == list(titles.values())
    assert [run.usage.cost for run in reversed(runs)] == list(costs.values())
    assert image.title == "猫.png"
    assert [run.id for run in journal.runs(search="äRGER")] == ["r0"]
    assert journal.runs(search="the text") == []
    assert stored.query(address, "SELECT * FROM events ORDER BY run, seq") == events
    assert release.version() == 4


def test_the_conversations_that_it_held_are_listed(release, journal):
    release.add("1", "first", conversation="a")
    b = release.add("2", "other", conversation="b")
    a = release.add("3", "second", conversation="a")
    release.add("4", "his", conversation="b", owner="bo")
    release.add("5", "alone")
    listed = [ConversationInfo("a", "first", a), ConversationInfo("b", "other", b)]
    assert journal.conversations("ann") == listed
    assert journal.conversations("ann", search="SECOND") == listed[:1]


def test_a_damaged_run_keeps_its_row_and_holds_up_no_other(release, journal):
    harms = [
        "DELETE FROM events",
        "UPDATE events SET data = substr(data, 1, 30)",
        "UPDATE events SET data = '[]'",
        """UPDATE events SET data = '{"type":"FromTheFuture"}'""",
        """UPDATE events SET data = '{"type":"ModelReplied","usage":7}'""",
        """UPDATE events SET data = '{"type":"Stopping","reason":""}'""",
        *["UPDATE events SET data = data || CAST(x'ff' AS TEXT)"] * release.on_disk,
    ]
    for n, harm in enumerate(harms):
        number = release.add(f"r{n}", DOCUMENT, costs=(0.25, 0.5))
        release.execute(f"{harm} WHERE run = ? AND seq < 3", number)
    release.add("whole", DOCUMENT, costs=(0.25, None))
    whole, *damaged = ((run.title, run.usage.cost) for run in journal.runs(owner="ann"))
    assert whole == ("R&D.txt", None)
    assert damaged == [(" ".join(DOCUMENT.split()), 0.75)] * len(harms)


def test_an_upgrade_that_is_cut_short_changes_nothing(address, release, journal, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    before = stored.query(address, "SELECT * FROM runs ORDER BY number")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(formats.Database, "after", interrupt)
        journal.runs()
    assert stored.query(address, "SELECT * FROM runs ORDER BY number") == before
    assert release.version() == 1
    assert len(journal.runs()) == len(before) and release.version() == 4


def test_others_wait_for_an_upgrade_longer_than_for_a_lock(address, release, monkeypatch):
    release.add("r", DOCUMENT, conversation="c")
    summarise, upgrades, together = formats._summarise_again, [], threading.Barrier(4)

    def slowly(db):
        upgrades.append(db)
        threading.Event().wait(1.5)
        summarise(db)

    def first_use(_):
        with closing(open_journal(address)) as journal:
            journal.lock_wait = 0.5
            together.wait()
            return [found.title for found in journal.conversations("ann")]

    monkeypatch.setattr(formats, "_summarise_again", slowly)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(first_use, range(4))) == [["R&D.txt"]] * 4
    assert (len(upgrades), release.version()) == (1, 4)


def test_a_process_of_the_release_that_is_still_at_work_spoils_nothing(address, release, journal):
    release.add("1", "first", conversation="c")
    journal.rename("c", "ann", "Named")
    journal.keep_file("1", "digest", [b"bytes"])
    number = release.add("2", "Second", conversation="c")
    assert journal.conversations("ann", search="SECOND") == [ConversationInfo("c", "Named", number)]
    for run_id in "12":
        assert release.execute("DELETE FROM runs WHERE id = ?", run_id).rowcount == 1
    assert journal.conversations("ann") == stored.query(address, "SELECT * FROM files") == []
    release.add("3", "anew", conversation="c")
    assert [found.title for found in journal.conversations("ann")] == ["anew"]


def test_the_calls_that_waited_are_found(address, journal):
    found = {(call.run_id, call.id) for call in Runs(journal).pending(limit=999)}
    states = (State([journal.read(info.id)]) for info in journal.every())
    assert found == {(call.run_id, call.id) for state in states for call in state.pending}
    assert len(found) > 5 and len(journal.waiting(limit=999)) == len({run for run, _ in found})
    assert {str(run.metadata) for run in Runs(journal).list()} == {"{}"}
