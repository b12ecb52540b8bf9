"""The rows, their tasks and their outcomes, in a temporary database so that memory stays flat."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from callwright.cli.batch.table import Row

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE rows (number INTEGER PRIMARY KEY, row BLOB);
CREATE TABLE tasks (number INTEGER PRIMARY KEY, key TEXT UNIQUE, prompt BLOB);
CREATE TABLE outcomes (number INTEGER PRIMARY KEY, outcome BLOB);
CREATE TABLE counts (name TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID;
"""


class Task(NamedTuple):
    number: int
    key: str
    prompt: str


class Outcome(NamedTuple):
    status: str
    error: str = ""
    run_id: str = ""
    # Text or JSON data, unless the answer has fields.
    answer: Any = None
    fields: dict[str, Any] | None = None


class Spill:
    def __init__(self) -> None:
        # SQLite deletes a nameless database, even after a crash. One thread uses it at a time.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(_TABLES)

    def close(self) -> None:
        self._db.close()

    def add_rows(self, rows: Iterable[Row]) -> None:
        packed = ((row.number, pickle.dumps(row)) for row in rows)
        self._db.executemany("INSERT INTO rows VALUES (?, ?)", packed)

    def rows(self) -> Iterator[Row]:
        for (row,) in self._db.execute("SELECT row FROM rows ORDER BY number"):
            yield pickle.loads(row)

    def count(self, name: str) -> int:
        """How often `name` has been counted, this time included."""
        db = self._db
        found = db.execute("SELECT times FROM counts WHERE name = ?", [name]).fetchone()
        db.execute(
            "REPLACE INTO counts VALUES (?, ?)", [name, times := found[0] + 1 if found else 1]
        )
        return times

    def add_task(self, number: int, key: str, prompt: str) -> None:
        values = [number, key, pickle.dumps(prompt)]
        self._db.execute("INSERT OR IGNORE INTO tasks VALUES (?, ?, ?)", values)

    def task(self, key: str) -> Task | None:
        found = self._db.execute("SELECT number, prompt FROM tasks WHERE key = ?", [key]).fetchone()
        return Task(found[0], key, pickle.loads(found[1])) if found else None

    def tasks(self) -> Iterator[Task]:
        for number, key, prompt in self._db.execute("SELECT * FROM tasks ORDER BY number"):
            yield Task(number, key, pickle.loads(prompt))

    def sizes(self) -> tuple[int, int]:
        """How many rows there are, and how many of them have a task."""
        query = "SELECT (SELECT count(*) FROM rows), (SELECT count(*) FROM tasks)"
        rows, tasks = self._db.execute(query).fetchone()
        return rows, tasks

    def add_outcome(self, key: str, outcome: Outcome) -> None:
        query = "INSERT INTO outcomes SELECT number, ? FROM tasks WHERE key = ?"
        self._db.execute(query, [pickle.dumps(outcome), key])

    def results(self) -> Iterator[tuple[Row, Outcome]]:
        query = """SELECT row, key, outcome FROM rows
            LEFT JOIN tasks USING (number) LEFT JOIN outcomes USING (number) ORDER BY number"""
        skipped = Outcome("skipped", "The columns of the prompt are empty.")
        for row, key, outcome in self._db.execute(query):
            without = Outcome("unfinished") if key else skipped
            yield pickle.loads(row), pickle.loads(outcome) if outcome else without
