"""A journal in one SQLite file, shared by any number of processes on one machine."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from callwright.errors import JournalError
from callwright.journal.sql import FORMAT_VERSION, MIGRATIONS, Execute, SQLJournal, newer_format

_APPLICATION_ID = int.from_bytes(b"CWRT")
_LOCK_WAIT_SECONDS = 10
_REMEDIES = {
    "SQLITE_FULL": "Free some disk space, then resume the run.",
    "SQLITE_IOERR": "The disk may be full or failing. Free some space, then resume the run.",
    "SQLITE_BUSY": "Another program has it locked. Close that program, then resume the run.",
    "SQLITE_CORRUPT": "Restore it from a backup, or salvage a copy with `sqlite3 FILE .recover`.",
    "SQLITE_NOTADB": "It is damaged or is not a journal. Restore it, or choose another path.",
}
_inherited: list[object] = []


class SQLiteJournal(SQLJournal):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = Path(path).expanduser().resolve()
        # Each writing process keeps a file here locked, which the system unlocks when it dies.
        self._writers = self.path.with_name(self.path.name + "-writers")
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None
        self._token = ""
        self._closers: list[weakref.finalize[..., SQLiteJournal]] = []

    @contextmanager
    def _guard(self) -> Iterator[None]:
        if self._pid != os.getpid():  # Closing a parent's connection could damage the file.
            _inherited.extend(closer.detach() for closer in self._closers)
            self._held.clear()
            self._reset()
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
                remedy = _REMEDIES.get(code, "Check the path, its permissions and the free space.")
                raise JournalError(
                    f"The journal {self.path} cannot be used: {error}. {remedy}"
                ) from error

    @contextmanager
    def _transaction(self, *, write: bool = False, durable: bool = False) -> Iterator[Execute]:
        with self._guard():
            db = self._db or self._open()
            if durable:
                db.execute("PRAGMA synchronous = FULL")
            try:
                with db:
                    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield db.execute
            finally:
                if durable:
                    db.execute("PRAGMA synchronous = NORMAL")

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Opening and closing an existing file would drop this process's SQLite locks on it.
        with suppress(FileExistsError):
            self.path.touch(mode=0o600, exist_ok=False)
        db = _connect(self.path, _LOCK_WAIT_SECONDS)
        try:
            if self._version(db) < FORMAT_VERSION:
                self._migrate(db)
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync does not reach the disk.
            db.execute("PRAGMA secure_delete = ON")
        except BaseException:
            db.close()
            raise
        self._closers.append(weakref.finalize(self, _close, self._pid, db, None))
        self._db = db
        return db

    def _version(self, db: sqlite3.Connection) -> int:
        application, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise JournalError(f"{self.path} is another program's database. Choose another path.")
        if version > FORMAT_VERSION:
            raise newer_format(str(self.path), version)
        return int(version)

    def _migrate(self, db: sqlite3.Connection) -> None:
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while True:  # SQLite does not wait for this lock by itself.
            try:
                db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        with db:
            db.execute("BEGIN IMMEDIATE")
            for migration in MIGRATIONS[self._version(db) :]:
                for statement in migration:
                    db.execute(statement.format(key="INTEGER PRIMARY KEY AUTOINCREMENT"))
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _presence(self) -> str:
        with self._guard():
            if not self._token:
                if self._db is None:
                    self._open()
                self._writers.mkdir(mode=0o700, exist_ok=True)
                token = os.urandom(8).hex()
                lock = _connect(self._writers / token, _LOCK_WAIT_SECONDS)
                self._closers.append(
                    weakref.finalize(self, _close, self._pid, lock, self._writers / token)
                )
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
                self._token = token
            return self._token

    def _is_present(self, token: str) -> bool:
        path = self._writers / token
        if not (token.isalnum() and path.exists()):
            return False
        with self._guard():
            try:
                with closing(_connect(path, 0)) as probe:
                    probe.execute("SELECT count(*) FROM sqlite_master")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname == "SQLITE_BUSY":
                    return True
            path.unlink(missing_ok=True)
        return False

    def close(self) -> None:
        with self._guard():
            for closer in self._closers:
                closer()
            self._db, self._token, self._closers = None, "", []


def _connect(path: Path, timeout: float) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout, isolation_level=None, check_same_thread=False)


def _close(pid: int, db: sqlite3.Connection, file: Path | None) -> None:
    if pid != os.getpid():
        _inherited.append(db)
        return
    db.close()
    if file:
        file.unlink(missing_ok=True)
