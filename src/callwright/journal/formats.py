"""The tables of SQLite and Postgres journals, as the steps that lead from each format to the next.

A step is never edited once released. All that are due run in one transaction.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from callwright import events as codec
from callwright.errors import JournalError
from callwright.events import Event, RunStarted
from callwright.journal import waiting
from callwright.journal.base import RunInfo
from callwright.journal.titles import folded

# Runs one statement, with ? placeholders, and returns a cursor.
Execute = Callable[[str, Sequence[Any]], Any]

_BATCH = 200
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


@dataclass(frozen=True, slots=True)
class Database:
    """An open transaction, and what SQLite and Postgres spell differently."""

    execute: Execute
    execute_many: Callable[[str, Sequence[Sequence[Any]]], object]
    # The types of an auto-numbered primary key, and of bytes.
    key: str
    blob: str
    # Makes a trigger on `runs` of {name}, {change}, {condition} and {body}.
    trigger: str

    def define(self, *statements: str) -> None:
        for statement in statements:
            self.execute(statement, ())

    def after(self, change: str, name: str, condition: str, *statements: str) -> None:
        body = "".join(f"{statement}; " for statement in statements)
        self.define(self.trigger.format(name=name, change=change, condition=condition, body=body))


def _runs_and_events(db: Database) -> None:
    db.define(
        f"""CREATE TABLE runs (
            number {db.key}, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL,
            conversation TEXT NOT NULL, owner TEXT NOT NULL, title TEXT NOT NULL,
            created DOUBLE PRECISION NOT NULL, updated DOUBLE PRECISION NOT NULL,
            status TEXT NOT NULL, reason TEXT NOT NULL, seq BIGINT NOT NULL, lease TEXT NOT NULL,
            input_tokens BIGINT NOT NULL DEFAULT 0, output_tokens BIGINT NOT NULL DEFAULT 0,
            cached_tokens BIGINT NOT NULL DEFAULT 0, reasoning_tokens BIGINT NOT NULL DEFAULT 0,
            cost DOUBLE PRECISION, steps BIGINT NOT NULL DEFAULT 0)""",
        """CREATE TABLE events (
            run BIGINT NOT NULL, seq BIGINT NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (run, seq))""",
        "CREATE INDEX runs_by_conversation ON runs (conversation, number)",
        "CREATE INDEX runs_by_status ON runs (status, number)",
    )


def _conversations_and_files(db: Database) -> None:
    """A process that opened format 1 may still be writing. So the new columns may be null, and
    triggers keep the new tables in step with `runs`."""
    db.define(
        "ALTER TABLE runs ADD COLUMN folded_title TEXT",
        "ALTER TABLE runs ADD COLUMN folded_id TEXT",
    )
    _summarise_again(db)
    db.define(
        # Ordered by an expression, or Postgres would walk all runs by their key to find an owner's.
        "CREATE INDEX runs_by_owner ON runs (owner, (-number))",
        "CREATE INDEX runs_by_owner_status ON runs (owner, status, (-number))",
        """CREATE TABLE conversations (
            owner TEXT NOT NULL, id TEXT NOT NULL, earliest BIGINT NOT NULL, latest BIGINT NOT NULL,
            name TEXT NOT NULL DEFAULT '', folded_name TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (owner, id))""",
        """INSERT INTO conversations (owner, id, earliest, latest)
            SELECT owner, conversation, min(number), max(number) FROM runs
            WHERE conversation <> '' GROUP BY owner, conversation""",
        "CREATE INDEX conversations_by_use ON conversations (owner, latest)",
        f"""CREATE TABLE files (
            run BIGINT NOT NULL, digest TEXT NOT NULL, piece BIGINT NOT NULL,
            data {db.blob} NOT NULL, PRIMARY KEY (run, digest, piece))""",
    )
    db.after(
        "INSERT",
        "turn_added",
        "NEW.conversation <> ''",
        # In Postgres, runs may commit out of their numbers' order.
        """INSERT INTO conversations (owner, id, earliest, latest)
            VALUES (NEW.owner, NEW.conversation, NEW.number, NEW.number)
            ON CONFLICT (owner, id) DO UPDATE SET
            earliest = CASE WHEN conversations.earliest < NEW.number
                THEN conversations.earliest ELSE NEW.number END,
            latest = CASE WHEN conversations.latest > NEW.number
                THEN conversations.latest ELSE NEW.number END""",
    )
    its = "owner = OLD.owner AND id = OLD.conversation"
    # The || keeps the search off the index by owner, which holds all their runs.
    turns = (
        "SELECT number FROM runs WHERE conversation = OLD.conversation AND owner || '' = OLD.owner"
    )
    db.after(
        "DELETE",
        "turn_deleted",
        "OLD.conversation <> ''",
        # This waits for whoever else is adding or deleting a turn, so that the rest sees theirs.
        f"UPDATE conversations SET name = name WHERE {its}",
        f"DELETE FROM conversations WHERE {its} AND NOT EXISTS ({turns})",
        f"""UPDATE conversations SET earliest = ({turns} AND number > OLD.number
            ORDER BY number LIMIT 1) WHERE {its} AND earliest = OLD.number""",
        f"""UPDATE conversations SET latest = ({turns} AND number < OLD.number
            ORDER BY number DESC LIMIT 1) WHERE {its} AND latest = OLD.number""",
    )
    db.after("DELETE", "files_deleted", "1 = 1", "DELETE FROM files WHERE run = OLD.number")


def _summarise_again(db: Database) -> None:
    """Format 1 put documents' text in titles, left images' names out, and summed partial costs."""
    update = "UPDATE runs SET title = ?, cost = ?, folded_title = ?, folded_id = ? WHERE number = ?"
    for batch in _batches(db):
        replies = _priced_replies(db, batch[0][0], batch[-1][0])
        rows = []
        for number, run_id, title, cost, steps in batch:
            # Any "<", since a title may end part of the way through a document's tag.
            if not title or "<" in title:
                with suppress(*_DAMAGE):
                    title = RunInfo.of(_start(db, number), "").title
            if cost is not None:
                with suppress(*_DAMAGE):
                    cost = _cost(replies[number], steps)
            rows.append((title, cost, folded(title), folded(run_id), number))
        db.execute_many(update, rows)


def _batches(db: Database) -> Iterator[list[Any]]:
    query = "SELECT number, id, title, cost, steps FROM runs WHERE number > ? ORDER BY number"
    after = 0
    while batch := db.execute(f"{query} LIMIT {_BATCH}", (after,)).fetchall():
        yield batch
        after = batch[-1][0]


def _start(db: Database, number: int) -> RunStarted:
    (data,) = db.execute("SELECT data FROM events WHERE run = ? AND seq = 1", (number,)).fetchone()
    if not isinstance(start := codec.loads(data), RunStarted):
        raise ValueError("the first event is missing")
    return start


def _priced_replies(db: Database, first: int, last: int) -> dict[int, list[str]]:
    query = (
        "SELECT run, data FROM runs JOIN events ON run = number WHERE number BETWEEN ? AND ? "
        "AND run BETWEEN ? AND ? AND cost IS NOT NULL AND data LIKE ? ORDER BY run, events.seq"
    )
    replies = defaultdict(list)
    for number, data in db.execute(query, (first, last, first, last, '{"type":"ModelReplied"%')):
        replies[number].append(data)
    return replies


def _cost(replies: list[str], steps: int) -> float | None:
    info = RunInfo("", "", "", "", "", 0, 0)
    for data in replies:
        info.advance(codec.loads(data))
    if not replies or info.usage.steps != steps:
        raise ValueError("replies are missing")
    return info.usage.cost


def _metadata_and_waiting_calls(db: Database) -> None:
    db.define(
        "ALTER TABLE runs ADD COLUMN metadata TEXT NOT NULL DEFAULT ''",
        "CREATE INDEX runs_by_date ON runs (created)",
        """CREATE TABLE waiting (
            run BIGINT NOT NULL, owner TEXT NOT NULL, call_id TEXT NOT NULL, id TEXT NOT NULL,
            role TEXT NOT NULL, expires DOUBLE PRECISION, PRIMARY KEY (run, call_id, role))""",
        "CREATE INDEX waiting_by_owner ON waiting (owner, run)",
        "CREATE INDEX waiting_by_role ON waiting (role, run)",
        "CREATE INDEX waiting_by_expiry ON waiting (expires) WHERE expires IS NOT NULL",
    )
    db.after("DELETE", "waiting_deleted", "1 = 1", "DELETE FROM waiting WHERE run = OLD.number")
    unfinished = "SELECT number, owner FROM runs WHERE status <> 'done'"
    for number, owner in db.execute(unfinished, ()).fetchall():
        rows = db.execute("SELECT data FROM events WHERE run = ? ORDER BY seq", (number,))
        with suppress(*_DAMAGE):
            _index_waiting(db, number, owner, [codec.loads(data) for (data,) in rows.fetchall()])


def _index_waiting(db: Database, number: int, owner: str, events: list[Event]) -> None:
    info = RunInfo("", "", "", "", "", 0, 0)
    for event in events:
        if change := waiting.change_by(event, info.status, lambda: events):
            waiting.store(change, db.execute, number, owner)
        info.advance(event)


def _memories(db: Database) -> None:
    db.define(
        """CREATE TABLE memories (
            owner TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL,
            updated DOUBLE PRECISION NOT NULL, PRIMARY KEY (owner, id))"""
    )


MIGRATIONS = (_runs_and_events, _conversations_and_files, _metadata_and_waiting_calls, _memories)
FORMAT_VERSION = len(MIGRATIONS)


def newer_format(where: str, version: int) -> JournalError:
    return JournalError(
        f"The journal {where} has format {version}, and this Callwright reads up to "
        f"{FORMAT_VERSION}. Upgrade Callwright; the journal was not changed."
    )
