"""Keeps webhooks across restarts. They hold credentials, so they stay out of the journal."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from callwright.data_folder import keys_folder
from callwright.errors import ConfigError, JournalError, Overloaded
from callwright.hosting.home import program_name
from callwright.journal import Journal, RunInfo
from callwright.server.a2a.delivery import Config

MAX_FOR_TASK, MAX_FOR_OWNER, MAX_IN_ALL = 10, 2000, 5000

_SCHEMA = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS hooks (
        number INTEGER PRIMARY KEY AUTOINCREMENT, task, created, agent, legacy, seen,
        owner, id, config, UNIQUE (task, created, id));
    CREATE INDEX IF NOT EXISTS by_owner ON hooks (owner)"""
_SELECT = "SELECT number, task, created, agent, legacy, seen, config FROM hooks"


class Hook(NamedTuple):
    number: int
    task: str
    # The task's, since a deleted task's id can be used again.
    created: float
    agent: str
    # Whether it was registered over 0.3.
    legacy: bool
    # The seq up to which it has been told.
    seen: int
    encoded: bytes

    @property
    def config(self) -> Config:
        return Config.FromString(self.encoded)


class HookStore:
    """Its methods block. The servers of one journal on one machine share its file."""

    def __init__(self, journal: Journal) -> None:
        place = getattr(journal, "path", None)
        if settings := getattr(journal, "settings", None):
            parts = (settings.get(part, "") for part in ("service", "host", "port", "dbname"))
            place = "/".join(map(str, parts))
        self._path = keys_folder("webhooks") / f"{program_name(str(place))}.db" if place else None
        self._db: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db or self._open() as db:
                yield db
        except (sqlite3.Error, OSError) as error:
            raise JournalError(
                f"Webhooks cannot be kept in {self._path}: {error}. Check the file, or set "
                "CALLWRIGHT_HOME to a folder that can be written."
            ) from None

    def _open(self) -> sqlite3.Connection:
        if self._path and not self._path.exists():
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
        db = sqlite3.connect(self._path or ":memory:", check_same_thread=False)
        db.executescript(_SCHEMA)
        self._db = db
        return db

    def close(self) -> None:
        with self._lock:
            if self._db and self._path:
                self._db.close()
                self._db = None

    def where(self, **equal: object) -> list[Hook]:
        test = " AND ".join(f"{name} = :{name}" for name in equal)
        with self._transaction() as db:
            rows = db.execute(f"{_SELECT} WHERE {test} ORDER BY number", equal)
            return [Hook(*row) for row in rows]

    def check_room(self, owner: str, task: str, id_: str) -> None:
        with self._transaction() as db:
            _check_room(db, owner, task, id_)

    def put(self, info: RunInfo, config: Config, legacy: bool) -> Hook | None:
        """None if it is there already, as when a client sends it with every message."""
        key, encoded = (info.id, info.created, config.id), config.SerializeToString()
        with self._transaction() as db:
            db.execute(
                "DELETE FROM hooks WHERE (task, created, id) = (?, ?, ?) "
                "AND (config, legacy) <> (?, ?)",
                (*key, encoded, legacy),
            )
            _check_room(db, info.owner, info.id, config.id)
            # From before the last event, so that a task which has just stopped says so.
            head = info.id, info.created, info.agent, legacy, info.seq - 1
            added = db.execute(
                "INSERT OR IGNORE INTO hooks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*head, info.owner, config.id, encoded),
            )
            return Hook(added.lastrowid or 0, *head, encoded) if added.rowcount else None

    def advance(self, hook: Hook, seen: int) -> None:
        with self._transaction() as db:
            db.execute("UPDATE hooks SET seen = max(seen, ?) WHERE number = ?", (seen, hook.number))

    def delete(self, hook: Hook) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM hooks WHERE number = ?", (hook.number,))


def _check_room(db: sqlite3.Connection, owner: str, task: str, id_: str) -> None:
    ids = [row[0] for row in db.execute("SELECT id FROM hooks WHERE task = ?", (task,))]
    if id_ in ids:
        return
    if len(ids) >= MAX_FOR_TASK:
        raise ConfigError(f"A task takes up to {MAX_FOR_TASK} webhooks. Delete one first.")
    in_all, own = db.execute("SELECT count(*), total(owner = ?) FROM hooks", (owner,)).fetchone()
    if in_all >= MAX_IN_ALL or (owner and own >= MAX_FOR_OWNER):
        raise Overloaded("Too many webhooks are waiting. Delete some, or cancel their tasks.")
