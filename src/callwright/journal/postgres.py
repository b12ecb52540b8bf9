"""A journal in Postgres, shared by any number of machines. Its tables have their own schema."""

import os
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from callwright import events as ev
from callwright.errors import ConfigError, JournalError
from callwright.extras import needing
from callwright.journal import waiting
from callwright.journal.base import RunInfo
from callwright.journal.formats import FORMAT_VERSION, MIGRATIONS, Database, Execute, newer_format
from callwright.journal.sql import SQLJournal, Statement, new_row, swap
from callwright.redaction import redact, register_key

with needing("postgres", "A Postgres journal"):
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
    from psycopg_pool import ConnectionPool

_POOL_SIZE = 10
_WAIT_SECONDS = 10
_MIGRATION_LOCK = int.from_bytes(b"CWRT")
# The URL's own values win. Without these, a server that vanished is waited on for many minutes.
_DEFAULTS = {
    "application_name": "callwright",
    "connect_timeout": _WAIT_SECONDS,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
# Every commit waits for the disk: Postgres can crash, and forget one, under a writer that lives on.
# The idle limit ends the transaction of a frozen process, whose row lock would block a takeover.
_SESSION = """
    SET search_path = callwright;
    SET idle_in_transaction_session_timeout = '4s';
    SET lock_timeout = '30s';
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""
_TRIGGER = """
    CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SET search_path = callwright
    AS $$ BEGIN {body} RETURN NULL; END $$;
    CREATE TRIGGER {name} AFTER {change} ON runs FOR EACH ROW WHEN ({condition})
    EXECUTE FUNCTION {name}()"""
_WITH_EVENT = """
    WITH changed AS ({change} RETURNING number)
    INSERT INTO events (run, seq, data) SELECT number, ?, ? FROM changed RETURNING seq"""
_inherited: list[object] = []


class Unreachable(JournalError):
    """Postgres did not answer, which may pass."""


def read_url(url: str, subject: str) -> tuple[str, dict[str, Any]]:
    """A name that is fit to show, and the settings to connect with."""
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, ValueError):  # Its text would quote the password.
        given = None
    # An unescaped @ or / leaves part of the password in a field that errors quote.
    if given is None or any("@" in str(given.get(n)) for n in ("host", "port", "dbname")):
        raise ConfigError(
            f"{subject} is not valid. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with special characters percent-encoded."
        )
    register_key(str(given.get("password", "")))
    name = f"postgresql://{given.get('host', '')}/{given.get('dbname', '')}"
    return name, {**_DEFAULTS, **given, "client_encoding": "UTF8"}


class PostgresJournal(SQLJournal):
    # Long enough for a restart or a failover.
    patience = 60.0

    def __init__(self, url: str) -> None:
        super().__init__()
        self.name, self.settings = read_url(url, "The journal's URL")
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._lock = threading.Lock()
        self._pool: ConnectionPool | None = None
        # Each pooled connection holds the advisory lock of this number until the process ends.
        self._token = int.from_bytes(os.urandom(7))
        # Each run's row as this process last wrote it, by run and lease.
        self._written: dict[tuple[str, str], RunInfo] = {}

    def _leave_parent(self) -> None:
        if self._pid != os.getpid():
            _inherited.append(self._pool)
            self._held.clear()
            self._reset()

    def append(self, run_id: str, lease: str, event: ev.Event, *, durable: bool = False) -> None:
        """Most events take one round trip. The rest, and any that is refused, take the long way."""
        info = self._written.pop((run_id, lease), None) or self.info(run_id)
        if not (self._is_plain(info, event) and self._move_at_once(info, lease, event)):
            super().append(run_id, lease, event, durable=durable)
        elif not info.lease:
            self._held.discard(lease)

    def _add(self, start: ev.RunStarted, lease: str) -> bool:
        return self._write(new_row(start, lease), start) or self._holds(start.run_id, lease)

    def _move(self, info: RunInfo, expected: str, events: Sequence[ev.Event]) -> bool:
        if not (isinstance(events[0], ev.RunResumed) and len(events) == 1 and info.lease):
            return super()._move(info, expected, events)
        return self._move_at_once(info, expected, events[0]) or self._holds(info.id, info.lease)

    def _is_plain(self, info: RunInfo, event: ev.Event) -> bool:
        """Whether it is the next, and leaves the index of waiting calls alone."""
        so_far = partial(self.read, info.id)
        return info.seq == event.seq - 1 and not waiting.change_by(event, info.status, so_far)

    def _move_at_once(self, info: RunInfo, expected: str, event: ev.Event) -> bool:
        status = info.status
        info.advance(event)
        moved = self._write(swap(info, status, expected, event.seq - 1), event)
        if moved and info.lease:
            self._written[info.id, info.lease] = info
        return moved

    def _write(self, change: Statement, event: ev.Event) -> bool:
        """Changes a run's row and adds the event, or does neither, in one statement."""
        query, values = change
        data = event.seq, ev.dumps(event)
        return bool(self._rows(_WITH_EVENT.format(change=query), (*values, *data)))

    def _holds(self, run_id: str, lease: str) -> bool:
        """A write whose acknowledgement was lost is made again, and so may refuse itself."""
        query = "SELECT 1 FROM runs WHERE id = ? AND lease = ?"
        return bool(lease and self._rows(query, (run_id, lease)))

    def release(self, run_id: str, lease: str) -> None:
        self._written.pop((run_id, lease), None)
        super().release(run_id, lease)

    @contextmanager
    def _transaction(self, *, write: bool = False, durable: bool = False) -> Iterator[Execute]:
        begin = "BEGIN" if write else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with self._after(begin, ()) as cursor, cursor.connection:
            yield partial(_execute, cursor)

    def _rows(self, query: str, values: Sequence[Any]) -> list[Any]:
        with self._after(query, values) as cursor:
            return cursor.fetchall()

    @contextmanager
    def _after(self, query: str, values: Sequence[Any]) -> Iterator[psycopg.Cursor[Any]]:
        """A pooled connection's cursor, once it has run a statement that is safe to repeat."""
        try:
            pool = self._open()
            cursor = _begin(pool, query, values)
            try:
                yield cursor
            finally:
                pool.putconn(cursor.connection)
        except psycopg.Error as error:
            cause = redact(" ".join(str(error).split())).rstrip(".")
            passing = isinstance(error, psycopg.OperationalError)
            raise (Unreachable if passing else JournalError)(
                f"The journal {self.name} cannot be used: {cause}. Check that Postgres is up, and "
                "that the URL names a database in which its user may create and write tables."
            ) from None

    def _open(self) -> ConnectionPool:
        self._leave_parent()
        if pool := self._pool:
            return pool
        # Not through the pool, which would hide the reason for a refusal behind a timeout.
        with psycopg.connect(**self.settings, autocommit=True) as db, self._lock:
            if self._pool is None:
                self._migrate(db)
                self._pool = ConnectionPool(
                    kwargs={**self.settings, "autocommit": True},
                    min_size=2,
                    max_size=_POOL_SIZE,
                    open=True,
                    configure=partial(_configure, self._token),
                    timeout=_WAIT_SECONDS,
                    # Start over, or the pauses between tries would outgrow the outage.
                    reconnect_timeout=2,
                    reconnect_failed=ConnectionPool.check,
                )
                self._closer = weakref.finalize(self, _close, self._pid, self._pool)
            return self._pool

    def _migrate(self, db: psycopg.Connection[Any]) -> None:
        if (encoding := db.info.parameter_status("server_encoding")) != "UTF8":
            raise JournalError(
                f"The database {self.name} is encoded in {encoding}, which cannot hold every "
                "language. Make one with: createdb --encoding=UTF8 --template=template0 NAME"
            )
        db.execute(_SESSION)
        db.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        with db.transaction():
            # Another process may be upgrading a large journal.
            db.execute("SET LOCAL lock_timeout = '10min'")
            db.execute("SELECT pg_advisory_xact_lock(%s)", (_MIGRATION_LOCK,))
            # Looked up, since IF NOT EXISTS needs rights that a worker's user may lack.
            if not db.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'callwright'").rowcount:
                db.execute("CREATE SCHEMA callwright")
            known = (
                "SELECT 1 FROM pg_tables WHERE (schemaname, tablename) = ('callwright', 'format')"
            )
            if not db.execute(known).rowcount:
                db.execute("CREATE TABLE format (version INTEGER PRIMARY KEY)")
                db.execute("INSERT INTO format VALUES (0)")
            ((version,),) = db.execute("SELECT version FROM format").fetchall()
            if version > FORMAT_VERSION:
                raise newer_format(self.name, version)
            execute, many = partial(_execute, db.cursor()), partial(_execute_many, db.cursor())
            for migration in MIGRATIONS[version:]:
                # It may have much to work out between two statements.
                db.execute("SET LOCAL idle_in_transaction_session_timeout = '1min'")
                migration(Database(execute, many, "BIGSERIAL PRIMARY KEY", "BYTEA", _TRIGGER))
                db.execute("UPDATE format SET version = version + 1")
            if 0 < version < FORMAT_VERSION:  # Or queries are planned blind until autovacuum comes.
                db.execute("ANALYZE runs, conversations, waiting")

    def _presence(self) -> str:
        self._leave_parent()
        return str(self._token)

    def _is_present(self, token: str) -> bool:
        held = (
            "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' "
            "AND (classid::bigint << 32 | objid::bigint)::text = ?"
        )
        return bool(self._rows(held, (token,)))

    def close(self) -> None:
        self._leave_parent()
        with self._lock:
            if self._pool:
                self._closer()
                self._pool = None


def _execute(cursor: psycopg.Cursor[Any], query: str, values: Sequence[Any]) -> psycopg.Cursor[Any]:
    prepare = False if query.startswith("BEGIN") else None
    return cursor.execute(query.replace("?", "%s"), values, prepare=prepare)


def _execute_many(cursor: psycopg.Cursor[Any], query: str, rows: Sequence[Sequence[Any]]) -> None:
    cursor.executemany(query.replace("?", "%s"), rows)


def _configure(token: int, db: psycopg.Connection[Any]) -> None:
    db.execute(f"{_SESSION}; SELECT pg_advisory_lock_shared({token})")


def _begin(pool: ConnectionPool, query: str, values: Sequence[Any]) -> psycopg.Cursor[Any]:
    """The first statement finds the connections that a restart broke, at no cost to the others."""
    for tries_left in reversed(range(_POOL_SIZE + 1)):
        db = pool.getconn()
        try:
            cursor = _execute(db.cursor(), query, values)
            break
        except BaseException as error:
            is_broken = db.closed and isinstance(error, psycopg.OperationalError)
            pool.putconn(db)
            if not (tries_left and is_broken):
                raise
    return cursor


def _close(pid: int, pool: ConnectionPool) -> None:
    if pid == os.getpid():  # A child's goodbye would end its parent's sessions.
        pool.close(timeout=1)
