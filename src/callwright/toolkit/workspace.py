"""The one folder that the toolkit may read and write."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from callwright.data_folder import KEYS
from callwright.errors import ConfigError, ToolError
from callwright.journal.files import is_journal_file, refusal
from callwright.toolkit import owners
from callwright.tools.documents.limits import check_size


class Workspace:
    """A folder, by default the current one. `hidden=True` opens up names that start with a dot.

    A run that has an owner reads the folder's files and its owner's, and writes only the latter.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None, hidden: bool = False) -> None:
        self.root = Path(root or ".").expanduser().resolve()
        self.hidden = hidden
        if not self.root.is_dir():
            raise ConfigError(f"The workspace {self.root} is not a folder. Create it first.")

    @classmethod
    def of(cls, workspace: "Workspace | str | os.PathLike[str] | None") -> "Workspace":
        """The workspace itself, or one for that folder."""
        return workspace if isinstance(workspace, Workspace) else cls(workspace)

    def resolve(self, path: str, *, must_exist: bool = True) -> Path:
        """The real location of `path`, once it is known to be allowed.

        With `must_exist=False` it is the place to write to.
        """
        with _usable(path):
            if not must_exist:
                real = self.destination(path)
                if store := next((p for p in real.parents if p.parent.name == owners.STORE), None):
                    store.mkdir(parents=True, exist_ok=True)
            elif not (real := self.locate(path)).exists():
                raise ToolError(f"{path!r} does not exist in the workspace. {self._hint(real)}")
        return real

    def locate(self, path: str) -> Path:
        """Where `path` is, or else where a write would put it. Nothing is created."""
        with _usable(path):
            plain = self._plain(path)
            real = next(filter(os.path.lexists, owners.places(self.root, plain)), plain)
            if owners.key() and not real.exists():
                folder = next(filter(Path.exists, plain.parents))
                if not (folder.is_dir() and folder.is_relative_to(self.root)):
                    raise ToolError(f"{path!r} is not a usable path: {folder.name} is no folder.")
                real = owners.stored_in(folder, plain)
            # At a loop of links realpath gives up, and leaves the links after it unfollowed.
            if any(step.is_symlink() for end in {plain, real} for step in (end, *end.parents)):
                raise ToolError(f"{path!r} goes through a loop of links. Use another path.")
            if any(map(is_journal_file, {plain, real})):
                raise ToolError(refusal(repr(path)))
        return real

    def destination(self, path: str) -> Path:
        """Where a write to `path` goes, if this run may make it. Nothing is created."""
        real = self.locate(path)
        if owners.key() and owners.plain(self.root, real) == real and not real.is_dir():
            raise ToolError(
                f"{path!r} is shared by all users of this server, so it cannot be replaced. "
                "Save under another name."
            )
        return real

    def _plain(self, path: str) -> Path:
        real = Path(os.path.realpath(self.root / os.path.expanduser(path)))
        if not real.is_relative_to(self.root):
            raise ToolError(
                f"{path!r} is outside the workspace. Use a path inside it, such as 'notes.txt'."
            )
        plain = owners.plain(self.root, real)
        parts = plain.relative_to(self.root).parts
        if any(map(owners.is_store, parts)):
            raise ToolError(f"{path!r} is where other users' files are kept. Use another path.")
        if KEYS in (part.lower() for part in real.parts):
            raise ToolError(f"{path!r} is where sign-ins and keys are kept. Use another path.")
        if not self.hidden and any(part.startswith(".") for part in parts):
            raise ToolError(
                f"{path!r} is hidden, and hidden files are off limits "
                "unless the program sets Workspace(hidden=True)."
            )
        return plain

    def name(self, real: Path) -> str:
        """What to call a resolved path in front of the model."""
        return owners.plain(self.root, real).relative_to(self.root).as_posix()

    def entries(self, folder: Path) -> list[Path]:
        """What this run can see in a resolved folder, by name. Links are not followed."""
        plain = owners.plain(self.root, folder)
        own = [owners.stored_in(plain, plain)] if owners.key() else []
        layers = [*own, *owners.places(self.root, plain), plain]
        found: dict[str, Path] = {}
        for layer in filter(Path.is_dir, layers):
            for entry in layer.iterdir():
                is_private = owners.is_store(entry.name) or entry.name == KEYS
                if not is_private and (self.hidden or entry.name[0] != "."):
                    found.setdefault(entry.name, entry)
        return [found[name] for name in sorted(found)]

    def read(self, path: str) -> bytes:
        """The content of an ordinary file."""
        real = self.resolve(path)
        if not real.is_file():
            raise ToolError(f"{path!r} is a folder or a device. Give the name of a file.")
        try:
            check_size(real.stat().st_size, path)
            return real.read_bytes()
        except OSError as error:
            raise ToolError(
                f"{path!r} could not be read: {error.strerror}. "
                "Check its permissions, and close it if another program has it open."
            ) from None

    def would_overwrite(self, path: str) -> bool:
        """Whether writing to `path` would replace a file. A refused path replaces nothing."""
        try:
            return self.destination(path).is_file()
        except ToolError:
            return False

    def _hint(self, missing: Path) -> str:
        beside = self.entries(owners.plain(self.root, missing).parent)
        visible = {entry.name: entry for entry in beside}
        for name in difflib.get_close_matches(missing.name, visible):
            if not is_journal_file(visible[name]):
                return f"Did you mean {self.name(visible[name])!r}?"
        return "Check the name."


@contextmanager
def _usable(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ToolError(f"{path[:200]!r} is not a usable path: {reason}.") from None
