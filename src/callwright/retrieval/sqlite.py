"""An index in a SQLite file or in memory. FTS5 ranks its words, and NumPy its vectors."""

import sqlite3
import weakref
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from callwright.errors import ConfigError
from callwright.extras import library
from callwright.journal.formats import Execute
from callwright.retrieval.meaning import Vector
from callwright.retrieval.store import Scores, Store

_APPLICATION_ID = int.from_bytes(b"CWKN")
_LOCK_SECONDS = 60


class SQLiteStore(Store):
    key = "INTEGER PRIMARY KEY AUTOINCREMENT"

    def __init__(self, source: str, path: Path | None = None) -> None:
        super().__init__(source)
        self.path = path
        # What the vectors were when they were loaded, their passages, and themselves.
        self._loaded: tuple[Any, list[int], Any] = None, [], None

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Execute]:
        try:
            db = self._db = self._db or self._connect()
            with db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db.execute
        except (sqlite3.Error, OSError) as error:
            raise ConfigError(
                f"The index {self.path} cannot be used: {error}. Check its path, its permissions "
                "and the free space. If it is damaged, delete it: it is built again."
            ) from None

    def _connect(self) -> sqlite3.Connection:
        if self.path:  # It holds the documents' text.
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with suppress(FileExistsError):
                self.path.touch(mode=0o600, exist_ok=False)
        db = sqlite3.connect(
            self.path or ":memory:", _LOCK_SECONDS, isolation_level=None, check_same_thread=False
        )
        weakref.finalize(self, db.close).atexit = False
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA cache_size = -32000")
        with db:
            db.execute("BEGIN IMMEDIATE")
            about = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
            application, tables = db.execute(about).fetchone()
            if tables and application != _APPLICATION_ID:
                raise ConfigError(
                    f"{self.path} is a journal, or another program's database. "
                    "Give the index a file of its own."
                )
            if not tables:
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            for statement in (
                *self._tables(),
                # The terms are made in Python. This tokenizer only parts them at the spaces.
                "CREATE VIRTUAL TABLE IF NOT EXISTS @terms USING fts5(terms, tokenize = ascii)",
                """CREATE TABLE IF NOT EXISTS @vectors (
                    passage INTEGER, embedder INTEGER, vector BLOB, PRIMARY KEY (passage, embedder))
                """,
            ):
                db.execute(statement.replace("@", self.prefix))
        return db

    def _define_vectors(self, execute: Execute) -> None:
        library("numpy", "embeddings", "Searching by meaning")

    def _add_terms(self, execute: Execute, added: Sequence[tuple[int, str]]) -> None:
        for row in added:
            execute("INSERT INTO @terms (rowid, terms) VALUES (?, ?)", row)

    def _drop(self, execute: Execute, passage: int) -> None:
        execute("DELETE FROM @terms WHERE rowid = ?", (passage,))
        execute("DELETE FROM @vectors WHERE passage = ?", (passage,))

    def _encode(self, vector: Vector) -> bytes:
        return array("f", vector).tobytes()

    def holders(self, terms: Sequence[str], most: int) -> list[int]:
        query = "SELECT count(*) FROM (SELECT 1 FROM @terms WHERE terms MATCH ? LIMIT ?)"
        with self.transaction() as execute:
            return [execute(query, (f'"{term}"', most)).fetchone()[0] for term in terms]

    def matching(self, terms: Sequence[str], limit: int) -> Scores:
        query = (
            "SELECT rowid, -bm25(@terms) FROM @terms WHERE terms MATCH ? ORDER BY 2 DESC, 1 LIMIT ?"
        )
        with self.transaction() as execute:
            return dict(execute(query, (" OR ".join(f'"{term}"' for term in terms), limit)))

    def nearest(self, embedder: int, vector: Vector, limit: int) -> Scores:
        import numpy as np

        own = "FROM @vectors WHERE embedder = ?"
        with self.transaction() as execute:
            extent = (
                embedder,
                execute(f"SELECT count(*), sum(passage) {own}", (embedder,)).fetchone(),
            )
            if extent != self._loaded[0]:
                rows = execute(f"SELECT passage, vector {own}", (embedder,)).fetchall()
                flat = np.frombuffer(b"".join(row[1] for row in rows), "float32")
                self._loaded = extent, [row[0] for row in rows], flat.reshape(-1, len(vector))
            _, ids, matrix = self._loaded
        scores = matrix @ np.array(vector, "float32")
        return {ids[at]: float(scores[at]) for at in np.argsort(-scores, kind="stable")[:limit]}
