"""The files that one sandbox is shown: those that the workspace lets its owner read."""

import os
import stat
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath

from callwright.errors import ToolError
from callwright.retrieval.folder import GENERATED
from callwright.toolkit.workspace import Workspace
from callwright.tools.documents.plain import without_remark

MAX_SHOWN = 3000  # files and folders
_FOLDER = [0, 0]
_ATTACHED_AT = 17 * 10**17  # nanoseconds; zip files take no date before 1980
# A document is attached as its text, which must not pass for the file itself.
_NOT_TEXT = (".pdf", ".doc", ".dot", ".ppt", ".pps", ".pot", ".xl")


class View:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.is_partial = False
        self.attached: dict[str, bytes] = {}
        # What the sandbox has been told of each: its size and time.
        self._shown: dict[str, list[int]] = {}

    def update(self, attachments: Mapping[str, str | bytes]) -> dict[str, list[int] | None]:
        """What has changed since the last time. None stands for a file that is gone."""
        now = dict(islice(self._listing(), MAX_SHOWN + 1))
        self.is_partial = len(now) > MAX_SHOWN
        for given, content in attachments.items():
            name = "".join(filter(str.isprintable, PurePath(given).name)).lstrip(".") or "file"
            if isinstance(content, str):
                name += ".txt" * PurePath(name).suffix.lower().startswith(_NOT_TEXT)
                content = without_remark(content).encode(errors="replace")
            self.attached[name] = content
            now[name] = [len(content), _ATTACHED_AT + hash(content) % 10**9]
        gone = dict.fromkeys(sorted(self._shown.keys() - now.keys(), reverse=True))
        news = {name: about for name, about in now.items() if about != self._shown.get(name)}
        self._shown = now
        return gone | news

    def _listing(self) -> Iterator[tuple[str, list[int]]]:
        """The shallowest first."""
        waiting = deque([("", self._workspace.root)])
        while waiting:
            above, folder = waiting.popleft()
            entries = []
            with suppress(OSError):
                entries = self._workspace.entries(folder)
            for entry in entries:
                with suppress(OSError, ToolError):
                    name, status = above + entry.name, entry.stat()
                    if stat.S_ISREG(status.st_mode) and os.access(entry, os.R_OK):
                        about = [status.st_size, status.st_mtime_ns]
                        # The check is slow; `content` repeats it.
                        if about != self._shown.get(name):
                            self._workspace.resolve(f"./{name}")
                        yield name, about
                    elif entry.is_dir() and not (entry.is_symlink() or entry.name in GENERATED):
                        self._workspace.resolve(f"./{name}")
                        waiting.append((f"{name}/", entry))
                        yield f"{name}/", _FOLDER

    def content(self, name: str) -> Iterator[bytes]:
        if name in self.attached:
            yield self.attached[name]
            return
        try:
            if not (real := self._workspace.resolve(f"./{name}")).is_file():
                raise ToolError(f"{name!r} is no longer a file.")
            with real.open("rb") as file:
                yield from iter(lambda: file.read(2**20), b"")
        except OSError as error:
            raise ToolError(f"{name!r} could not be read: {error.strerror}.") from None

    def note_saved(self, name: str, real: Path | None) -> None:
        """The sandbox's own copy stays, since the code may hold it open."""
        self._shown.pop(name, None)
        if real:
            self._shown[name] = [(status := real.stat()).st_size, status.st_mtime_ns]

    def restore(self, name: str) -> None:
        """The next call finds it as the workspace has it."""
        self._shown.pop(name, None)
