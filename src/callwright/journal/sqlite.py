"""A journal in one SQLite file, shared by any number of processes on one machine."""

import atexit
import os
import shutil
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from callwright.errors import JournalError
from callwright.events import Event
from callwright.journal import files
from callwright.journal.formats import FORMAT_VERSION, MIGRATIONS, Database, Execute, newer_format
from callwright.journal.sql import SQLJournal

_APPLICATION_ID = int.from_bytes(files.APPLICATION_ID)
# A younger mark may belong to a process that is just about to lock it.
_SETTLED_SECONDS = 60
# Then one write goes the slow way, which also moves the log into the database.
_MAX_HURRIED = 100
# What the log shrinks back to after a large write, such as an upgrade.
_LOG_BYTES = 16 * 2**20
# Another process may be upgrading a large journal, so that lock is waited for this much longer.
_UPGRADE_WAITS = 60
_TRIGGER = "CREATE TRIGGER {name} AFTER {change} ON runs WHEN {condition} BEGIN {body} END"
_REMEDIES = {
    "SQLITE_FULL": "Free some disk space, then resume the run.",
    "SQLITE_IOERR": "The disk may be full or failing. Free some space, then resume the run.",
    "SQLITE_BUSY": "Another program has it locked. Close that program, then resume the run.",
    "SQLITE_CORRUPT": "Restore it from a backup, or salvage a copy with `sqlite3 FILE .recover`.",
    "SQLITE_NOTADB": "It is damaged or is not a journal. Restore it, or choose another path.",
}
_journals: "weakref.WeakSet[SQLiteJournal]" = weakref.WeakSet()
_registry = threading.Lock()


class SQLiteJournal(SQLJournal):
    # Seconds to wait for another program's lock.
    lock_wait = 10.0

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = Path(path).expanduser().resolve()
        # Each writing process keeps a mark here locked, which the system unlocks when it dies.
        self._writers = self.path.with_name(self.path.name + files.WRITERS)
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None
        self._token = ""
        # Whether the write in hand may not wait, and whether the connection is set up for that.
        self._hurry = self._hurried = False
        self._unchecked = 0
        self._close_db: Callable[[], object] = tuple
        self._close_mark: Callable[[], object] = tuple
        self._open_files: list[files.Reservation] = []
        self._open_mark: list[files.Reservation] = []
        with _registry:
            self._name = files.reserve(self.path)
            _journals.add(self)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except UnicodeDecodeError:
                raise JournalError(
                    f"The journal {self.path} is damaged. {_REMEDIES['SQLITE_CORRUPT']}"
                ) from None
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
            if self._hurry != self._hurried:
                db.execute(
                    f"PRAGMA busy_timeout = {0 if self._hurry else self.lock_wait * 1000:.0f}"
                )
                db.execute(f"PRAGMA wal_autocheckpoint = {0 if self._hurry else 1000}")
                self._hurried = self._hurry
            if durable:
                db.execute("PRAGMA synchronous = FULL")
            try:
                with db:
                    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield db.execute
            finally:
                if durable:
                    db.execute("PRAGMA synchronous = NORMAL")

    def try_append(self, run_id: str, lease: str, event: Event) -> bool:
        """Handing a write to a thread costs more than the write, which only reaches the cache."""
        if not self._lock.acquire(blocking=False):
            return False
        try:
            self._hurry = self._db is not None and self._unchecked < _MAX_HURRIED
            self._unchecked = self._unchecked + 1 if self._hurry else 0
            if self._hurry:
                self.append(run_id, lease, event)
            return self._hurry
        except JournalError:
            return False
        finally:
            self._hurry = False
            self._lock.release()

    def has_room(self, size: int) -> bool:
        # It is written twice: to the log, and from there to the database.
        return shutil.disk_usage(self.path.parent).free > 2 * size + _LOG_BYTES

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Opening and closing an existing file would drop this process's SQLite locks on it.
        with suppress(FileExistsError):
            self.path.touch(mode=0o600, exist_ok=False)
        self._open_files = files.reserve_files(self.path)
        db = _connect(self.path, self.lock_wait)
        try:
            db.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync does not reach the disk.
            db.execute("PRAGMA secure_delete = ON")
            if (version := self._version(db)) < FORMAT_VERSION:
                self._migrate(db, self.lock_wait * (_UPGRADE_WAITS if version else 1))
            db.text_factory = bytes.decode  # So that damaged text raises an error of its own kind.
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
        except BaseException:
            db.close()
            self._open_files = []
            raise
        self._open_files = files.reserve_files(self.path)  # Now with its log.
        self._close_db = self._when_dropped(db.close)
        self._db, self._hurried = db, False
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

    def _migrate(self, db: sqlite3.Connection, wait: float) -> None:
        if not self.path.stat().st_size:  # Perhaps made by `touch`, for anyone to read.
            with suppress(PermissionError):
                self.path.chmod(0o600)
        _insist(db, "PRAGMA journal_mode = WAL", wait)  # SQLite does not wait for this lock.
        # One run's damaged text must not keep the others in the old format.
        db.text_factory = partial(bytes.decode, errors="replace")
        key = "INTEGER PRIMARY KEY AUTOINCREMENT"
        with db:
            _insist(db, "BEGIN IMMEDIATE", wait)
            for migration in MIGRATIONS[self._version(db) :]:
                migration(Database(db.execute, db.executemany, key, "BLOB", _TRIGGER))
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        db.execute("PRAGMA wal_checkpoint")  # So that the file's own header says what it is.

    def _presence(self) -> str:
        with self._guard():
            if not self._token:
                if self._db is None:
                    self._open()
                self._writers.mkdir(mode=0o700, exist_ok=True)
                for old in self._writers.iterdir():
                    with suppress(OSError, JournalError):
                        if old.stat().st_mtime < time.time() - _SETTLED_SECONDS:
                            self._is_present(old.name)
                path = self._writers / os.urandom(8).hex()
                mark = _connect(path, self.lock_wait)
                self._close_mark = self._when_dropped(partial(_unmark, os.getpid(), mark, path))
                self._open_mark = files.reserve_files(path)
                mark.execute("PRAGMA journal_mode = OFF")
                mark.execute("BEGIN EXCLUSIVE")
                self._token = path.name
            return self._token

    def _is_present(self, token: str) -> bool:
        """Also clears the mark of a process that has died."""
        path = self._writers / token
        with self._guard():
            if not (token.isalnum() and path.exists()):
                return False
            try:
                with closing(_connect(path, 0)) as probe:
                    probe.execute("SELECT count(*) FROM sqlite_master")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname == "SQLITE_BUSY":
                    return True
            path.unlink(missing_ok=True)
        return False

    def _with_lease(self, hold: bool, take: Callable[[str], bool]) -> str | None:
        with self._lock:  # So that `release` cannot drop the mark that this lease names.
            return super()._with_lease(hold, take)

    def release(self, run_id: str, lease: str) -> None:
        with self._lock:
            try:
                super().release(run_id, lease)
            except JournalError:
                if not self._held:  # Without its mark, the lease counts as a dead process's.
                    self.close()
                raise

    def _when_dropped(self, close: Callable[[], None]) -> Callable[[], object]:
        finalizer = weakref.finalize(self, close)
        finalizer.atexit = False  # A run that is cancelled at exit still has events to write.
        return lambda: close() if finalizer.detach() else None

    def _disconnect(self) -> None:
        self._db = None
        self._close_db()
        self._open_files = []

    def close(self) -> None:
        with self._guard():
            self._token = ""
            self._disconnect()
            self._close_mark()
            self._open_mark = []


def _connect(path: Path, timeout: float) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)


def _insist(db: sqlite3.Connection, statement: str, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            db.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _unmark(pid: int, mark: sqlite3.Connection, path: Path) -> None:
    mark.close()
    if pid == os.getpid():
        path.unlink(missing_ok=True)


@atexit.register
def _close_all() -> None:
    for journal in list(_journals):
        with suppress(JournalError):
            journal.close()


def _before_fork() -> None:
    """A child would believe that it held its parent's locks, and write to a log that the parent
    is free to delete. So no connection is open during a fork."""
    _registry.acquire()
    for journal in _journals:
        journal._lock.acquire()
        journal._disconnect()


def _after_fork_in_parent() -> None:
    for journal in _journals:
        journal._lock.release()
    _registry.release()


def _after_fork_in_child() -> None:
    for journal in _journals:
        journal._lock = threading.RLock()
        journal._held.clear()
        journal.close()
    _registry.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=_after_fork_in_parent,
        after_in_child=_after_fork_in_child,
    )
