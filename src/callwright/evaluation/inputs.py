"""The code and the data that results rest on, so that none is reused once those have changed.

Every run's id holds a stamp, which is kept beside the runs with the state of each file that the
evaluation imported or read. A change to one of them draws a new stamp.
"""

import json
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from callwright.data_folder import home
from callwright.errors import ConfigError
from callwright.journal.files import check_not_journal

_READS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})
_STARTS = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn"})
_IMPORTERS = ("importlib", "_frozen_importlib", "zipimport")

# Python has no way to remove an audit hook, so there is one, and it serves whoever is listed here.
_watching: list["Inputs"] = []


class Inputs:
    def __init__(self, folder: Path, own: Sequence[Path], *, fresh: bool) -> None:
        """`own` are the evaluation's own files, whose changes are handled elsewhere."""
        self._file = folder / "inputs.json"
        self._own = tuple(map(os.path.abspath, (folder, *own)))
        self._ignored = (*self._own, os.path.join(home(), ""), "/proc/", "/sys/", "/dev/")
        self._code: dict[str, str] = {}
        self._data: dict[str, str] = {}
        self._modules = 0
        # Another program took part, and nothing shows whether it has changed.
        self.unseen = False
        self.stamp, self.change = os.urandom(8).hex(), ""
        try:
            if not fresh:
                self._compare(json.loads(self._file.read_bytes()))
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            self.change = "there is no record of the code that gave them"

    def _compare(self, stored: dict[str, Any]) -> None:
        # An unfinished evaluation carries on past changed data, which its own tools may have
        # written: starting over would repeat their side effects.
        files = stored["code"] | (stored["data"] if stored["finished"] else {})
        if changed := next((p for p, state in files.items() if self._state(p) != state), None):
            self.change = f"{changed} has changed"
        elif stored["finished"] and stored["unseen"]:
            self.change = "the tools use another program, which may have changed"
        else:
            self.stamp, self.unseen = stored["stamp"], stored["unseen"]
            self._code, self._data = stored["code"], stored["data"]

    @contextmanager
    def watched(self) -> Iterator[None]:
        _listen()
        _watching.append(self)
        try:
            yield
        finally:
            _watching.remove(self)

    def note_imports(self) -> None:
        """Called as cases finish, since a tool may import more when it runs."""
        if len(sys.modules) != self._modules:
            self.save(finished=False)

    def save(self, *, finished: bool) -> None:
        self._modules = len(sys.modules)
        for name, module in sys.modules.copy().items():
            package = name.partition(".")[0]
            if package != "callwright" and package not in sys.stdlib_module_names:
                # Not getattr, which would wake a module that loads lazily.
                with suppress(AttributeError):
                    path = object.__getattribute__(module, "__dict__").get("__file__")
                    if isinstance(path, str) and path not in self._code:
                        self._code[path] = self._state(path)
        record = {"stamp": self.stamp, "finished": finished, "unseen": self.unseen}
        draft = self._file.with_suffix(f".{os.getpid()}.tmp")
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(json.dumps(record | {"code": self._code, "data": self._data.copy()}))
            draft.replace(self._file)
        except OSError as error:
            raise ConfigError(
                f"Cannot use {self._file}: {error.strerror}. Name another place with --results."
            ) from None

    def saw(self, given: str) -> None:
        path = os.path.abspath(given)
        if path not in self._data and not path.startswith(self._ignored):
            self._data[path] = ""  # First, since looking at it comes back here.
            self._data[path] = self._state(path)

    def _state(self, path: str) -> str:
        try:
            found = os.stat(path)
            if stat.S_ISDIR(found.st_mode):
                names = sorted(os.path.join(path, name) for name in os.listdir(path))
                kept = [n for n in names if not n.startswith(self._own) and "__pycache__" not in n]
                return blake2b(ascii(kept).encode(), digest_size=8).hexdigest()
            # Only source is opened: closing a database's file would drop its owner's locks.
            if path.endswith(".py") and "site-packages" not in path:
                check_not_journal(path)
                return blake2b(Path(path).read_bytes(), digest_size=8).hexdigest()
        except (OSError, ValueError, ConfigError):
            return ""
        return f"{found.st_size} {found.st_mtime_ns}"


@cache
def _listen() -> None:
    sys.addaudithook(_heard)


def _heard(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watching:
        return
    if event in _STARTS:
        _watching[-1].unseen = True
    elif event in _READS:
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC):
            return
        # An error here would surface in the tool that opened the file.
        with suppress(TypeError, ValueError, OSError):
            if sys._getframe(1).f_globals.get("__name__", "").startswith(_IMPORTERS):
                return
            path = os.fsdecode("." if arguments[0] is None else arguments[0])
            if event == "sqlite3.connect":
                path = path.removeprefix("file:").partition("?")[0]
                _watching[-1].saw(f"{path}-wal")
            _watching[-1].saw(path)
