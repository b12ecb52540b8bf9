"""The working folder: a copy of the workspace in which a file is filled when it is first opened.

Until then it is a hole of the right size, under a lease (see fcntl(2)). The kernel holds up whoever
opens it, be that Python, a C library or another program, and sends this process SIGIO.
"""

import fcntl
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_Stamp = tuple[int, int, int]


def _stamp(status: os.stat_result) -> _Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns


class Mirror:
    def __init__(self, fill: Callable[[str, int], None]) -> None:
        """`fill(name, descriptor)` writes a file's content."""
        self._fill = fill
        self._known: dict[str, _Stamp] = {}
        self._unfilled: dict[int, tuple[str, int]] = {}  # names and descriptors, by inode

    def update(self, files: dict[str, list[int] | None]) -> None:
        """Each has its size and time, or None if it is gone. A folder's name ends in a slash."""
        for name, about in files.items():
            path = Path(name)
            if (old := self._known.pop(name, None)) and old[0] in self._unfilled:
                os.close(self._unfilled.pop(old[0])[1])
            with suppress(OSError):  # The code may have put anything in the way.
                if name.endswith("/"):
                    path.mkdir(parents=True, exist_ok=True) if about else path.rmdir()
                    continue
                path.unlink(missing_ok=True)
                if about:
                    self._add(name, *about)

    def _add(self, name: str, size: int, time: int) -> None:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        file = os.open(name, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o644)
        os.ftruncate(file, size)
        os.utime(file, ns=(time, time))
        self._known[name] = stamp = _stamp(os.fstat(file))
        self._unfilled[stamp[0]] = name, file
        try:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        except OSError:  # Leases are switched off.
            self._load(stamp[0])

    def fill_opened(self) -> None:
        for inode, (_, file) in list(self._unfilled.items()):
            if fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_WRLCK:
                self._load(inode)

    def _load(self, inode: int) -> None:
        name, file = self._unfilled.pop(inode)
        before = os.fstat(file)
        self._fill(name, file)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        if self._known.get(name) == _stamp(before):
            self._known[name] = _stamp(os.fstat(file))
        os.close(file)

    def changes(self) -> dict[str, int | None]:
        """The size of each ordinary file written since the last look, or None if it was deleted."""
        found: dict[str, os.stat_result] = {}
        for folder, _, names in os.walk("."):
            for name in (os.path.join(folder, each)[2:] for each in names):
                with suppress(OSError):
                    if stat.S_ISREG((status := os.lstat(name)).st_mode):
                        found[name] = status
        changes: dict[str, int | None] = dict.fromkeys(self._known.keys() - found.keys())
        for name in changes:
            del self._known[name]
        for name, status in found.items():
            if _stamp(status) != self._known.get(name):
                # It was moved and never opened. The workspace has its content only until then.
                if status.st_ino in self._unfilled:
                    self._load(status.st_ino)
                # So that a write within the same tick of the clock still shows.
                os.utime(name, ns=(status.st_atime_ns, status.st_mtime_ns - 1))
                self._known[name], changes[name] = _stamp(os.lstat(name)), status.st_size
        return changes

    def read(self, name: str) -> bytes:
        with open(os.open(name, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
            return file.read()
