"""The one folder that the toolkit may read and write."""

import difflib
import os
from pathlib import Path

from callwright.errors import ConfigError, ToolError
from callwright.journal.files import is_journal_file, refusal
from callwright.tools.documents.base import check_size


class Workspace:
    """A folder, by default the current one. `hidden=True` opens up names that start with a dot."""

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
        """The real location of `path`, once it is known to be allowed."""
        try:
            real = Path(os.path.realpath(self.root / os.path.expanduser(path)))
            if not real.is_relative_to(self.root):
                raise ToolError(
                    f"{path!r} is outside the workspace. Use a path inside it, such as 'notes.txt'."
                )
            if not self.hidden and any(
                p.startswith(".") for p in real.relative_to(self.root).parts
            ):
                raise ToolError(
                    f"{path!r} is hidden, and hidden files are off limits "
                    "unless the program sets Workspace(hidden=True)."
                )
            # At a loop of links realpath gives up, and leaves the links after it unfollowed.
            if any(step.is_symlink() for step in (real, *real.parents)):
                raise ToolError(f"{path!r} goes through a loop of links. Use another path.")
            if is_journal_file(real):
                raise ToolError(refusal(repr(path)))
            if must_exist and not real.exists():
                raise ToolError(f"{path!r} does not exist in the workspace. {self._hint(real)}")
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise ToolError(f"{path[:200]!r} is not a usable path: {reason}.") from None
        return real

    def name(self, real: Path) -> str:
        """What to call a resolved path in front of the model."""
        return real.relative_to(self.root).as_posix()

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
            return self.resolve(path).is_file()
        except ToolError:
            return False

    def _hint(self, missing: Path) -> str:
        names = os.listdir(missing.parent) if missing.parent.is_dir() else []
        visible = [name for name in names if self.hidden or not name.startswith(".")]
        for name in difflib.get_close_matches(missing.name, visible):
            if not is_journal_file(close := missing.with_name(name)):
                return f"Did you mean {self.name(close)!r}?"
        return "Check the name."
