"""The one folder that the toolkit may read and write."""

import os
from pathlib import Path

from callwright.errors import ConfigError, ToolError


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
            real = Path(os.path.realpath(self.root / path))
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
            if must_exist and not real.exists():
                raise ToolError(f"{path!r} does not exist in the workspace. Check the name.")
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise ToolError(f"{path[:200]!r} is not a usable path: {reason}.") from None
        return real
