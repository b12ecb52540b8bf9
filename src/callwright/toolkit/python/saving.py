"""Decides which of the code's changes reach the workspace, and makes them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from callwright.errors import ToolError
from callwright.messages import Media
from callwright.toolkit.python.sandbox import Outcome, Sandbox, Stopped
from callwright.toolkit.python.session import Session
from callwright.toolkit.workspace import Workspace
from callwright.toolkit.writing.atomic import Overtaken, place
from callwright.tools.context import ToolContext
from callwright.tools.touches import ABSENT, digest, digests

MAX_SAVED = 200  # files in one call
_MAX_PICTURES, _MAX_PICTURE_BYTES = 8, 3_500_000
_NAMED = 20
HOW_TO_ASK = "To change it, use run_python and name it in `overwrite`, which asks them."


@dataclass
class Saving:
    workspace: Workspace
    session: Session
    sandbox: Sandbox
    context: ToolContext
    # Those that the user lets it change, each with the digest that they saw, if they were asked.
    approved: Mapping[Path, str | None]
    room: int
    pictures: list[Media] = field(default_factory=list)

    def apply(self, outcome: Outcome) -> list[str]:
        """Lines that tell the model what came of each change."""
        names: dict[str, list[str]] = defaultdict(list)
        # A file that is moved goes from its old place only once it is safe in the new one.
        changes = sorted(outcome.changes.items(), key=lambda c: (self._danger(*c), c[0]))
        written = [name for name, size in changes if size is not None]
        surplus = set(written[MAX_SAVED:])
        is_whole = not surplus
        for name, size in changes:
            try:
                if name in surplus:
                    raise ToolError(f"One call may save {MAX_SAVED} files. Put them in a zip.")
                if not is_whole and (size is None or self._is_approved(name)):
                    raise ToolError("Another file was not saved, and this may be its only copy.")
                verdict = self._change(name, size, outcome.failed)
            except Stopped:
                raise
            except (ToolError, OSError, Overtaken) as error:
                self.sandbox.view.restore(name)
                is_whole &= size is None
                why = getattr(error, "strerror", error)
                why = "Something else has just written to it." if type(error) is Overtaken else why
                verdict = f"Not {'deleted' if size is None else 'saved'}: {{}}. {why}"
            names[verdict].append(name if name.isprintable() else ascii(name))
        lines = [
            verdict.replace("{}", _some(each), 1) for verdict, each in names.items() if verdict
        ]
        return [line[:2000] for line in lines[:_NAMED]]

    def _danger(self, name: str, size: int | None) -> int:
        return 2 if size is None else self._is_approved(name)

    def _is_approved(self, name: str) -> bool:
        """Whether it is one of the user's files, which this call may change."""
        try:
            target = self.workspace.destination(f"./{name}")
            return target in self.approved and target.exists()
        except ToolError:
            return False

    def _change(self, name: str, size: int | None, failed: bool) -> str:
        if not name.isprintable() or "\\" in name:
            raise ToolError("Use a name without control characters or backslashes.")
        session, path = self.session, f"./{name}"
        if size is None and not self._exists(path):
            self.sandbox.view.restore(name)
            return ""
        target = self.workspace.destination(path)
        if size and size + sum(n for p, n in session.sizes.items() if p != target) > self.room:
            raise ToolError(f"A run may save {self.room // 10**6:,} MB of files.")
        if target.exists() and not target.is_file():
            raise ToolError("A folder or a device has that name.")
        data = None if size is None else self.sandbox.read(name, size)
        found = digests([target])[str(target)]
        is_own = found == ABSENT or session.made.get(str(target)) == found
        if data is not None and digest(data) == found:
            # To list a user's file as made would let a later call replace it unasked.
            if not (is_own or target.stat().st_mtime >= session.first_tried):
                self._show(name, data)
                return "Unchanged: {}."
        elif not is_own and target not in self.approved:
            raise ToolError(f"It is the user's file. {HOW_TO_ASK}")
        elif not is_own and failed:
            raise ToolError("The code failed, so the user's file was left as it was.")
        elif not is_own and self.approved[target] not in (None, found):
            raise Overtaken
        elif data is not None:
            place(self.workspace.resolve(path, must_exist=False), data, found)
        if data is None:
            target.unlink()
            session.sizes.pop(target, None)
            self.sandbox.view.note_saved(name, None)
            return "Deleted: {}."
        if is_own:
            session.made[str(target)] = digest(data)
        session.sizes[target] = len(data)
        self.sandbox.view.note_saved(name, target)
        self.context.made_file(target)
        self._show(name, data)
        return "Saved: {}."

    def _exists(self, path: str) -> bool:
        try:
            return self.workspace.locate(path).is_file()
        except ToolError:
            return False

    def _show(self, name: str, data: bytes) -> None:
        if len(data) <= _MAX_PICTURE_BYTES and len(self.pictures) < _MAX_PICTURES:
            media = Media.sniff(data, Path(name).name)
            self.pictures += [media] if media and media.mime in ("image/png", "image/jpeg") else []


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(name[:200] for name in names[:_NAMED]) + more
