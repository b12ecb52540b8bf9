"""The tool that runs the model's code, and the way in for a skill's scripts."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from callwright import background
from callwright.errors import ConfigError, ToolError
from callwright.messages import Media
from callwright.toolkit.files import WritingTools, walk
from callwright.toolkit.python import confinement
from callwright.toolkit.python.sandbox import Sandbox
from callwright.toolkit.python.saving import Saving
from callwright.toolkit.python.session import Session, Sessions
from callwright.toolkit.python.view import MAX_SHOWN, View
from callwright.toolkit.workspace import Workspace
from callwright.tools.context import ToolContext
from callwright.tools.decorator import tool
from callwright.tools.tool import touching
from callwright.tools.touches import Touches, cleared
from callwright.written_code import as_run

Result = str | list[str | Media]

_GONE = "Variables and imports from earlier calls are gone. Files that were saved are still there."
_NEW = f"(This is a new interpreter. {_GONE})"


def _touches(python: Any, arguments: dict[str, Any]) -> Touches:
    """It may read or make any file there. That also puts a run's calls in order."""
    root = python.workspace.root
    return Touches([root], [root, *python._targets(arguments["overwrite"])])


def _replaces(self: Any, overwrite: list[str] | None) -> bool:
    return any(map(self.workspace.would_overwrite, overwrite or ()))


class Python(WritingTools):
    """Full Python in a sandbox that sees the workspace and nothing else.

    A call is stopped after `timeout` seconds, or past `memory_mb` or `disk_mb`. At most
    `interpreters` runs keep their variables at once. `font` is a font file for figures.
    """

    def __init__(
        self,
        workspace: Workspace | str | os.PathLike[str] | None = None,
        *,
        timeout: float = 60,
        memory_mb: int = 2000,
        disk_mb: int = 500,
        interpreters: int = 8,
        font: str | os.PathLike[str] | None = None,
    ) -> None:
        super().__init__(workspace, font=font)
        if not (0 < timeout <= 86400 and memory_mb >= 100 and disk_mb >= 1 and interpreters >= 1):
            raise ConfigError(
                "Give Python a timeout above 0 seconds and up to a day, memory_mb of 100 or more, "
                "and disk_mb and interpreters of 1 or more."
            )
        confinement.find_bubblewrap()
        self._limits = confinement.Limits(timeout, int(memory_mb * 10**6), int(disk_mb * 10**6))
        self._sessions = Sessions(int(interpreters))

    @touching(_touches)
    @tool(repeatable=True, untrusted=True, timeout=None, approval=_replaces)
    async def run_python(
        self, code: str, overwrite: list[str] | None = None, context: ToolContext | None = None
    ) -> Result:
        """Run Python as in a notebook, with pandas and matplotlib but no network. Variables last.

        The user's files are in the current folder. New files there, and figures, go to the user.

        Args:
            code: You get what it prints, and the value of its last line.
            overwrite: Only if the code changes or deletes files that the user had: their names.
        """
        return await _in_thread(
            partial(self._run_code, as_run(code), overwrite, context or _no_run())
        )

    async def run_script(
        self, folder: Path, script: str, arguments: Sequence[str], context: ToolContext
    ) -> Result:
        """Runs a .py or .sh file of `folder`, which it sees read-only as /skill.

        It has a sandbox of its own. It may make files, but not replace or delete the user's.
        """
        return await _in_thread(partial(self._run_script, folder, script, arguments, context))

    def _targets(self, overwrite: list[str] | None) -> list[Path]:
        return [self.workspace.destination(name) for name in overwrite or ()]

    def _run_code(
        self, code: str, overwrite: list[str] | None, context: ToolContext, cancel: Future[None]
    ) -> Result:
        with self._sessions.use(context.run_id) as session:
            session.catch_up(context)
            if session.missed_calls(context):
                session.lose_variables()
            if not code.strip():
                raise ToolError("The code is empty. Give the Python to run.")
            approved = {path: cleared.get({}).get(str(path)) for path in self._targets(overwrite)}
            if session.interpreter and not session.interpreter.is_usable:
                session.lose_variables()
            is_new, notes = not session.interpreter, [_NEW] * session.is_loss_untold
            sandbox = session.interpreter = session.interpreter or self._start()
            session.is_loss_untold = False
            try:
                return self._run({"code": code}, sandbox, session, context, cancel, approved, notes)
            except ToolError as error:
                if sandbox.is_usable:
                    if is_new and not notes and "NameError: " in str(error):
                        raise ToolError(f"{error}\n{_NEW}") from None  # As in a later turn.
                    raise
                session.interpreter = None
                raise ToolError(f"{error} This call's files were not saved. {_GONE}") from None

    def _run_script(
        self,
        folder: Path,
        script: str,
        arguments: Sequence[str],
        context: ToolContext,
        cancel: Future[None],
    ) -> Result:
        skill = Workspace(folder)
        name = skill.name(real := skill.resolve(script))
        if real.suffix not in (".py", ".sh") or not real.is_file():
            raise ToolError(f"{script!r} cannot be run. Give a .py or .sh file.")
        job = {"command": [f"/skill/{name}", *map(str, arguments)]}
        with self._sessions.use(context.run_id) as session, tempfile.TemporaryDirectory() as copy:
            session.catch_up(context)
            sandbox = self._start("--ro-bind", _copied(skill, Path(copy, "skill")), "/skill")
            try:
                return self._run(job, sandbox, session, context, cancel, {}, [])
            finally:
                sandbox.kill()

    def _start(self, *mounted: str) -> Sandbox:
        fonts = [self.font] if self.font else []
        with suppress(ImportError):
            import pylopdf_fonts_zh_cn

            fonts.append(pylopdf_fonts_zh_cn.sans_path())
        words = [*confinement.mounts(self.workspace.root, fonts), *mounted]
        return Sandbox(words, self._limits, View(self.workspace))

    def _run(
        self,
        job: dict[str, Any],
        sandbox: Sandbox,
        session: Session,
        context: ToolContext,
        cancel: Future[None],
        approved: Mapping[Path, str | None],
        notes: list[str],
    ) -> Result:
        cancel.add_done_callback(lambda _: sandbox.kill())
        outcome = sandbox.run(job | {"files": sandbox.view.update(context.attachments)})
        saving = Saving(self.workspace, session, sandbox, context, approved, self._limits.disk)
        lines = [*notes, outcome.output, *saving.apply(outcome)]
        if outcome.failed and sandbox.view.attached:
            lines.append(f"(The attachments are here as: {', '.join(sandbox.view.attached)}.)")
        if sandbox.view.is_partial:
            lines.append(f"(Only the workspace's first {MAX_SHOWN:,} files and folders are here.)")
        text = "\n".join(filter(None, lines)) or "It ran, and printed nothing."
        if outcome.failed:
            raise ToolError(text)
        return [text, *saving.pictures] if saving.pictures else text


def _no_run() -> ToolContext:
    """Calls that a program makes itself share one interpreter."""
    return ToolContext(run_id="")


async def _in_thread(work: Callable[[Future[None]], Result]) -> Result:
    cancel: Future[None] = Future()
    try:
        return await background.in_thread(work, cancel)
    except asyncio.CancelledError:
        cancel.cancel()
        raise


def _copied(skill: Workspace, copy: Path) -> str:
    """A copy leaves out hidden files and links to elsewhere, and any user may read it."""
    files = dict(islice(walk(skill, skill.root), MAX_SHOWN + 1))
    if len(files) > MAX_SHOWN or sum(status.st_size for status in files.values()) > 10**8:
        raise ToolError(f"{skill.root.name} has over {MAX_SHOWN:,} files or 100 MB. Trim it.")
    for name in files:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(skill.resolve(f"./{name}"), copy / name)
    for path in (copy, *copy.rglob("*")):
        path.chmod(0o755)
    return str(copy)
