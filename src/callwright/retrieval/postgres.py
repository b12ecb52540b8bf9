"""An index in Postgres, in a schema of its own. SQL ranks its words, and pgvector its vectors."""

import json
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from callwright.errors import ConfigError
from callwright.extras import needing
from callwright.journal.formats import Execute
from callwright.redaction import redact
from callwright.retrieval.meaning import Vector
from callwright.retrieval.store import Scores, Store

with needing("postgres", "A Postgres index"):
    import psycopg

    from callwright.journal.postgres import read_url

_SCHEMA = "callwright_knowledge"
_DEFINING = int.from_bytes(b"CWKN")
_MATCHING = """
    WITH found AS MATERIALIZED (SELECT * FROM @terms WHERE term = ANY(?)),
    rarities AS (
        SELECT term, count(*)::float8 AS holders FROM found GROUP BY term)
    SELECT passage, sum(
        greatest(ln((passages::float8 - holders + 0.5) / (holders + 0.5)), 1e-6) * times * 2.2
        / (times + 1.2 * (0.25 + 0.75 * found.length / (totals.length / totals.passages)::float8)))
    FROM found JOIN rarities USING (term), @totals AS totals
    GROUP BY passage ORDER BY 2 DESC, 1 LIMIT ?"""


class PostgresStore(Store):
    key = "BIGSERIAL PRIMARY KEY"

    def __init__(self, source: str, url: str) -> None:
        super().__init__(source)
        self.name, self._settings = read_url(url, "The index's URL")

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Execute]:
        try:
            if self._db:
                with suppress(psycopg.OperationalError):  # Finds out that Postgres was restarted.
                    self._db.execute("")
            db = self._db = self._connect() if not self._db or self._db.closed else self._db

            def execute(statement: str, values: Sequence[Any]) -> Any:
                return db.execute(statement.replace("?", "%s"), values)

            with db.transaction():
                if write:  # One writer at a time, as in SQLite.
                    db.execute(f"SELECT FROM {self.prefix}totals FOR UPDATE")
                yield execute
        except psycopg.Error as error:
            cause = redact(" ".join(str(error).split())).rstrip(".")
            raise ConfigError(
                f"The index {self.name} cannot be used: {cause}. Check that Postgres is up, and "
                "that the URL names a database in which its user may create and write tables."
            ) from None

    def _connect(self) -> psycopg.Connection[Any]:
        db = psycopg.connect(**self._settings, autocommit=True)
        weakref.finalize(self, db.close).atexit = False
        # pgvector's type may be in any schema that the user's own path holds.
        path = f"concat_ws(', ', '{_SCHEMA}', nullif(current_setting('search_path'), ''))"
        db.execute(f"SELECT set_config('search_path', {path}, false); SET jit = off")
        with db.transaction():
            db.execute(f"SELECT pg_advisory_xact_lock({_DEFINING})")
            if _exists(db, f"{self.prefix}terms"):
                return db
            if not db.execute(f"SELECT FROM pg_namespace WHERE nspname = '{_SCHEMA}'").rowcount:
                db.execute(f"CREATE SCHEMA {_SCHEMA}")
            for statement in (
                *self._tables(),
                """CREATE TABLE @terms (
                    term TEXT COLLATE "C", passage BIGINT, times INTEGER, length INTEGER)""",
                "CREATE INDEX ON @terms (term) INCLUDE (passage, times, length)",
                "CREATE INDEX ON @terms (passage)",
            ):
                db.execute(statement.replace("@", self.prefix))
        return db

    def _define_vectors(self, execute: Execute) -> None:
        if _exists(self._db, f"{self.prefix}vectors"):
            return
        try:
            execute(f"SELECT pg_advisory_xact_lock({_DEFINING})", ())
            execute("CREATE EXTENSION IF NOT EXISTS vector", ())
        except psycopg.Error as error:
            raise ConfigError(
                f"Searching {self.name} by meaning needs pgvector: {error.diag.message_primary}. "
                "Install it and have a superuser run CREATE EXTENSION vector, or search by "
                "keywords alone with embedder=None."
            ) from None
        execute(
            """CREATE TABLE @vectors (
                passage BIGINT REFERENCES @passages ON DELETE CASCADE, embedder BIGINT,
                vector vector, PRIMARY KEY (passage, embedder))""",
            (),
        )

    def _add_terms(self, execute: Execute, added: Sequence[tuple[int, str]]) -> None:
        with self._db.cursor().copy(f"COPY {self.prefix}terms FROM STDIN") as copy:
            for id_, terms in added:  # A term has only letters and digits, so nothing to escape.
                counts = Counter(terms.split())
                end = f"\t{counts.total()}\n"
                copy.write("".join(f"{term}\t{id_}\t{n}{end}" for term, n in counts.items()))

    def _drop(self, execute: Execute, passage: int) -> None:
        execute("DELETE FROM @terms WHERE passage = ?", (passage,))

    def _encode(self, vector: Vector) -> str:
        return json.dumps(vector)

    def holders(self, terms: Sequence[str], most: int) -> list[int]:
        query = (
            "SELECT (SELECT count(*) FROM (SELECT FROM @terms WHERE term = wanted LIMIT ?) held) "
            "FROM unnest(?::text[]) WITH ORDINALITY AS asked (wanted, place) ORDER BY place"
        )
        with self.transaction() as execute:
            return [count for (count,) in execute(query, (most, list(terms)))]

    def matching(self, terms: Sequence[str], limit: int) -> Scores:
        with self.transaction() as execute:
            return dict(execute(_MATCHING, (list(terms), limit)).fetchall())

    def nearest(self, embedder: int, vector: Vector, limit: int) -> Scores:
        query = (
            "SELECT passage, -(vector <#> ?::vector) FROM @vectors WHERE embedder = ? "
            "ORDER BY 2 DESC, 1 LIMIT ?"
        )
        with self.transaction() as execute:
            return dict(execute(query, (self._encode(vector), embedder, limit)).fetchall())


def _exists(db: psycopg.Connection[Any], table: str) -> bool:
    query = "SELECT FROM pg_tables WHERE schemaname = %s AND tablename = %s"
    return bool(db.execute(query, (_SCHEMA, table)).rowcount)
