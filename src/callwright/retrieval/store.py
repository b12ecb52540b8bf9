"""The statements that SQLite and Postgres indexes share. Each source has tables of its own."""

import hashlib
import json
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

from callwright.journal.formats import Execute
from callwright.result import Passage
from callwright.retrieval.entries import Entry
from callwright.retrieval.meaning import Vector, cosine

# Scores by the ids of passages, the best first.
Scores = dict[int, float]

# An index holds nothing that its files do not, so a new format is built beside it from those.
_FORMAT = 1
_SAME_EMBEDDER = 0.999
_inherited: list[object] = []


class File(NamedTuple):
    # Changes when the file may have. Empty if it must be looked at again.
    stamp: str
    digest: str
    # Why it could not be read.
    problem: str = ""


class Store(ABC):
    # The type of an auto-numbered primary key that is never used twice.
    key: str

    def __init__(self, source: str) -> None:
        self.prefix = f"k{_FORMAT}_{hashlib.sha256(os.fsencode(source)).hexdigest()[:16]}_"
        self._lock, self._pid = threading.RLock(), os.getpid()
        self._db: Any = None
        self._files: tuple[Any, dict[str, File]] = None, {}

    @abstractmethod
    def _transaction(self, write: bool) -> AbstractContextManager[Execute]:
        """Connects if need be, and turns the database's errors into ConfigError."""

    @abstractmethod
    def _add_terms(self, execute: Execute, added: Sequence[tuple[int, str]]) -> None: ...

    @abstractmethod
    def _drop(self, execute: Execute, passage: int) -> None:
        """Its terms and its vectors."""

    @abstractmethod
    def _encode(self, vector: Vector) -> Any: ...

    @abstractmethod
    def _define_vectors(self, execute: Execute) -> None: ...

    @abstractmethod
    def holders(self, terms: Sequence[str], most: int) -> list[int]:
        """How many passages have each term. The count may stop at `most`."""

    @abstractmethod
    def matching(self, terms: Sequence[str], limit: int) -> Scores:
        """By BM25, as SQLite's FTS5 computes it."""

    @abstractmethod
    def nearest(self, embedder: int, vector: Vector, limit: int) -> Scores:
        """By cosine."""

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Execute]:
        """In a statement, @ stands before the name of one of this source's tables."""
        if self._pid != os.getpid():
            _inherited.append(self._db)  # Closing it would harm the parent's.
            self._lock, self._pid, self._db = threading.RLock(), os.getpid(), None
        with self._lock, self._transaction(write) as execute:
            yield lambda statement, values: execute(statement.replace("@", self.prefix), values)

    def _tables(self) -> list[str]:
        return [
            """CREATE TABLE IF NOT EXISTS @files (
                name TEXT PRIMARY KEY, stamp TEXT NOT NULL, digest TEXT NOT NULL,
                problem TEXT NOT NULL)""",
            f"""CREATE TABLE IF NOT EXISTS @passages (
                id {self.key}, file TEXT NOT NULL, key TEXT NOT NULL, page INTEGER NOT NULL,
                length INTEGER NOT NULL, context TEXT, text TEXT NOT NULL)""",
            "CREATE INDEX IF NOT EXISTS @passages_by_file ON @passages (file)",
            f"CREATE TABLE IF NOT EXISTS @embedders (id {self.key}, probe TEXT NOT NULL)",
            """CREATE TABLE IF NOT EXISTS @totals AS
                SELECT 0.0 AS passages, 0.0 AS length, CAST('' AS TEXT) AS version""",
        ]

    def files(self) -> dict[str, File]:
        with self.transaction() as execute:
            if (version := execute("SELECT version FROM @totals", ()).fetchone()) != self._files[0]:
                rows = execute("SELECT name, stamp, digest, problem FROM @files", ()).fetchall()
                self._files = version, {row[0]: File(*row[1:]) for row in rows}
            return self._files[1].copy()

    def size(self) -> int:
        with self.transaction() as execute:
            return int(execute("SELECT passages FROM @totals", ()).fetchone()[0])

    def put(self, changes: Iterable[tuple[str, File | None, Sequence[Entry] | None]]) -> None:
        """With no File, it is forgotten. With no entries, it keeps those that it has."""
        upsert = (
            "INSERT INTO @files VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET "
            "stamp = excluded.stamp, digest = excluded.digest, problem = excluded.problem"
        )
        with self.transaction(write=True) as execute:
            added: list[tuple[int, str]] = []
            for name, file, entries in changes:
                if file is None:
                    execute("DELETE FROM @files WHERE name = ?", (name,))
                    self._replace(execute, name, ())
                elif entries is None:
                    restamp = "UPDATE @files SET stamp = ? WHERE name = ? AND digest = ?"
                    execute(restamp, (file.stamp, name, file.digest))
                else:
                    execute(upsert, (name, *file))
                    added += self._replace(execute, name, entries)
            self._add_terms(execute, added)
            execute("UPDATE @totals SET version = ?", (os.urandom(8).hex(),))

    def _replace(
        self, execute: Execute, name: str, entries: Sequence[Entry]
    ) -> list[tuple[int, str]]:
        wanted, added, count, length = {entry.key: entry for entry in entries}, [], 0, 0
        held = execute("SELECT id, key, length FROM @passages WHERE file = ?", (name,)).fetchall()
        for id_, key, size in held:
            if wanted.pop(key, None) is None:
                self._drop(execute, id_)
                execute("DELETE FROM @passages WHERE id = ?", (id_,))
                count, length = count - 1, length - size
        insert = (
            "INSERT INTO @passages (file, key, page, length, context, text) "
            "VALUES (?, ?, ?, ?, ?, ?) RETURNING id"
        )
        for key, page, text, context, terms in wanted.values():
            size = terms.count(" ") + 1
            ((id_,),) = execute(insert, (name, key, page, size, context, text)).fetchall()
            added.append((id_, terms))
            count, length = count + 1, length + size
        execute("UPDATE @totals SET passages = passages + ?, length = length + ?", (count, length))
        return added

    def passages(self, ids: Sequence[int]) -> list[Passage]:
        query = "SELECT file, page, text FROM @passages WHERE id = ?"
        with self.transaction() as execute:
            return [Passage(*row) for id_ in ids for row in execute(query, (id_,)).fetchall()]

    def embedder_of(self, probe: Vector) -> int:
        """A function has no name to go by, so it is known by its vector for one sentence."""
        with self.transaction(write=True) as execute:
            self._define_vectors(execute)
            for id_, stored in execute("SELECT id, probe FROM @embedders", ()).fetchall():
                known = json.loads(stored)
                if len(known) == len(probe) and cosine(known, probe) > _SAME_EMBEDDER:
                    return int(id_)
            insert = "INSERT INTO @embedders (probe) VALUES (?) RETURNING id"
            return int(execute(insert, (json.dumps(probe),)).fetchall()[0][0])

    def unembedded(self, embedder: int, after: int) -> tuple[list[int], int]:
        """The ids, above `after`, of passages that lack a vector; and the highest id of all."""
        query = (
            "SELECT id FROM @passages WHERE id > ? AND context IS NOT NULL AND NOT EXISTS "
            "(SELECT 1 FROM @vectors WHERE passage = id AND embedder = ?) ORDER BY id"
        )
        with self.transaction() as execute:
            last = execute("SELECT coalesce(max(id), 0) FROM @passages", ()).fetchone()[0]
            return [id_ for (id_,) in execute(query, (after, embedder)).fetchall()], last

    def to_embed(self, ids: Sequence[int]) -> dict[int, str]:
        query = "SELECT id, context, text FROM @passages WHERE id = ?"
        with self.transaction() as execute:
            rows = [row for id_ in ids for row in execute(query, (id_,)).fetchall()]
        return {id_: f"{context}\n{text}" for id_, context, text in rows}

    def add_vectors(self, embedder: int, vectors: Iterable[tuple[int, Vector]]) -> None:
        insert = (
            "INSERT INTO @vectors SELECT id, ?, ? FROM @passages WHERE id = ? "
            "ON CONFLICT DO NOTHING"
        )
        with self.transaction(write=True) as execute:
            for id_, vector in vectors:
                execute(insert, (embedder, self._encode(vector), id_))
