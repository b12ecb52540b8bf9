"""Tells a SQLite journal's files from all others. Ask here before opening a path from outside.

Closing any descriptor of a file drops all the POSIX locks that the process holds on it. Other
processes would then delete a log that is in use, and take a live writer for dead.
"""

import os
import re
import stat
import threading
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from callwright.errors import ConfigError

APPLICATION_ID = b"CWRT"
WRITERS = "-writers"

_COMPANION = re.compile(rf"(?<=.)(-wal|-shm|-journal|{WRITERS})\Z", re.IGNORECASE)
_MARK = re.compile(r"[0-9a-f]{16}")


class Reservation:
    """Keeps a file off limits for as long as something refers to this."""

    # Where the file was when its inode was reserved.
    path: str = ""

    def covers(self, status: os.stat_result) -> bool:
        """A file that has gone was either renamed while open, or has left its inode to another."""
        return _is_same(self.path, status) or _is_open(status)


# By a database's path, which need not exist yet, and by the device and inode of each open file.
_reserved: WeakValueDictionary[Path | tuple[int, int], Reservation] = WeakValueDictionary()
_reserving = threading.Lock()


def reserve(key: Path | tuple[int, int]) -> Reservation:
    with _reserving:
        return _reserved.setdefault(key, Reservation())


def reserve_files(database: Path) -> list[Reservation]:
    """Under any name. Let go once they are closed."""
    reservations = []
    for ending in ("", "-wal", "-shm"):
        if status := _status(path := f"{database}{ending}"):
            reservations.append(reserve((status.st_dev, status.st_ino)))
            reservations[-1].path = path
    return reservations


def is_journal_file(path: str | os.PathLike[str]) -> bool:
    """Whether `path` leads to a file of this process's journals or another's, or would make one."""
    status = _status(path)
    if status and (held := _reserved.get((status.st_dev, status.st_ino))) and held.covers(status):
        return True
    try:
        real = Path(os.path.realpath(path))
    except (OSError, ValueError):
        return False
    for step in (real, *real.parents):
        name, companion = _COMPANION.subn("", step.name)
        database = step.with_name(name) if companion else step
        if database in _reserved or ((companion or step is real) and _has_writers(database)):
            return True
    return bool(status and _is_linked_journal(real, status))


def check_not_journal(path: str | os.PathLike[str]) -> None:
    if is_journal_file(path):
        raise ConfigError(refusal(os.fspath(path)))


def refusal(name: str) -> str:
    return (
        f"{name} is part of a journal of runs, and opening it could lose records or repeat calls. "
        "Use another file. To get a run out of the journal, use `callwright export`."
    )


def _status(path: str | os.PathLike[str] | int) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (OSError, ValueError):
        return None


def _is_same(file: str | int, status: os.stat_result) -> bool:
    return (now := _status(file)) is not None and os.path.samestat(now, status)


def _is_open(status: os.stat_result) -> bool:
    try:
        descriptors = os.listdir("/dev/fd")
    except OSError:  # As on Windows, where an open file cannot be renamed.
        return False
    return any(_is_same(int(descriptor), status) for descriptor in descriptors)


def _has_writers(database: Path) -> bool:
    """Any journal that a process has run on has this folder, which holds only marks."""
    try:
        marks = os.listdir(f"{database}{WRITERS}")
    except PermissionError:  # Another user's journal.
        marks = []
    except (OSError, ValueError):
        return False
    return os.path.isfile(database) and all(_MARK.fullmatch(m) or m[0] == "." for m in marks)


def _is_linked_journal(real: Path, status: os.stat_result) -> bool:
    """A hard link's name says nothing. This process has no lock on the file, so it may look."""
    if status.st_nlink > 1 and stat.S_ISREG(status.st_mode):
        with suppress(OSError), real.open("rb") as file:
            header = file.read(72)
            return header.startswith(b"SQLite format 3\0") and header[68:] == APPLICATION_ID
    return False
