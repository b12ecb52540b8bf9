"""The documents in a folder that all of a program's users may read."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from callwright.errors import ConfigError, ToolError
from callwright.journal.files import is_journal_file, refusal
from callwright.retrieval.index import stamp_of
from callwright.tools.documents import images
from callwright.tools.documents.limits import check_size

MAX_FILES = 100_000
GENERATED = ("node_modules", "__pycache__", "site-packages")
# Hidden files, among them the folders of owners' own; and the locks that Office leaves.
_UNLISTED = (".", "~$")
# Such a name could be neither stored nor cited.
_UNSTORABLE = re.compile("[\ud800-\udfff\n]")


class Folder:
    """Or one file. `apart` holds paths that are no documents, such as the index itself."""

    def __init__(self, path: Path, apart: Collection[str] = ()) -> None:
        self.path, self._apart = path, apart
        self._root = path if path.is_dir() else path.parent

    def stamps(self) -> dict[str, str]:
        """By name. A folder that cannot be listed must not pass for one that was emptied."""
        found: dict[str, str] = {}
        try:
            if self.path != self._root:
                return {self.path.name: stamp_of(self.path.stat())}
            waiting = [("", str(self.path))]
            for above, folder in waiting:
                for entry in self._entries(folder):
                    if (name := entry.name).startswith(_UNLISTED) or _UNSTORABLE.search(name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        waiting += [(f"{above}{name}/", entry.path)] * (name not in GENERATED)
                    elif entry.is_file() and entry.path not in self._apart:
                        try:  # noqa: SIM105  (every search does this for every file)
                            found[above + name] = stamp_of(entry.stat())
                        except (FileNotFoundError, PermissionError):
                            pass
                if len(found) > MAX_FILES:
                    raise ConfigError(f"{self.path} has over {MAX_FILES:,} files. Choose a part.")
        except OSError as error:
            raise ConfigError(
                f"{self.path} cannot be listed: {error.strerror}. Check that it is there."
            ) from None
        return found

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return list(entries)
        except OSError:
            if folder == str(self.path):
                raise
            return []

    def read(self, name: str) -> bytes:
        if self.path == self._root:
            check_not_picture(name)
        real = Path(os.path.realpath(self._root / name))
        inside = real.is_relative_to(self._root) and real.relative_to(self._root).parts
        if real != self.path and (not inside or any(part[0] == "." for part in inside)):
            raise ToolError(f"{name} is a link to a file that is hidden or outside the folder.")
        if is_journal_file(real):
            raise ToolError(refusal(name))
        try:
            check_size(real.stat().st_size, name)
            return real.read_bytes()
        except OSError as error:
            raise ToolError(f"{name} could not be read: {error.strerror}.") from None


def check_not_picture(name: str) -> None:
    """A folder of photos would take hours of OCR."""
    if name.lower().endswith(images.SUFFIXES):
        raise ToolError(f"{name} is a picture, which is searched only when it is named.")
