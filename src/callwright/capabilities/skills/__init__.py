"""`Skills`: folders of instructions, files and scripts, which the model opens at need."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from callwright.capabilities import BoundCall, Capability, Completion, Run, Send, Turn
from callwright.capabilities.skills.choosing import chosen_call
from callwright.capabilities.skills.folders import MANIFEST, find_skills, listing, read
from callwright.capabilities.skills.opened import (
    MARK,
    OPEN,
    carry_past_summary,
    opened,
    room_for_skills,
    send_with,
)
from callwright.capabilities.skills.scripts import RUN, Scripts
from callwright.errors import ConfigError, ToolError
from callwright.messages import estimate_tokens, to_json
from callwright.toolkit.workspace import Workspace
from callwright.tools.run_tool import parameters
from callwright.tools.tool import Tool

READ = "read_skill_file"
_OPEN_FIRST = f"If one of these skills fits the task, first call {OPEN}, and then follow it."
_OPENED_FOR_IT = "These are your skills. Follow the instructions of any that has been opened."
_LEAST_TOKENS = 20


class Skills(Capability):
    """Instructions and scripts that the model opens when it needs them.

    `folder` is one skill, or holds several. Scripts can use the files in `workspace`; without
    one, each run gets an empty folder in the user's cache.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        workspace: Workspace | str | os.PathLike[str] | None = None,
    ) -> None:
        if not (isinstance(folder, str | os.PathLike) and str(folder).strip()):
            raise ConfigError("Skills() takes the path of one skill, or of a folder of them.")
        root = Path(os.path.abspath(os.path.expanduser(folder)))
        root = root.parent if root.name.lower() == MANIFEST and root.is_file() else root
        if not os.path.isdir(root):
            raise ConfigError(f"There is no folder {root}. Check the path, and unpack any archive.")
        self._skills = find_skills(root)
        name = {"type": "string", "enum": list(self._skills)}
        opening = Tool(self._open, name=OPEN, parameters=parameters(["name"], name=name))
        self._tools = [opening.but(repeatable=True, shown_whole=True)]
        if names := [each.name for each in self._skills.values() if each.has_files]:
            skill = {"type": "string", "enum": names}
            schema = parameters(["skill", "path"], skill=skill, path={"type": "string"})
            self._tools.append(Tool(self._read, name=READ, parameters=schema, repeatable=True))
        shared = None if workspace is None else Workspace.of(workspace)
        if scripted := {name: each for name, each in self._skills.items() if each.has_scripts}:
            self._tools.append(Scripts(scripted, shared).tool())

    def _open(self, name: str) -> str:
        """Get a skill's instructions."""
        skill = self._skills[name]
        files = listing(skill.folder, skill.folder)
        uses = f"{READ} and {RUN}" if skill.has_scripts else READ
        files = files and f"\n\nThis skill's files, for {uses}:\n{files}"
        return f"{MARK}{to_json(name)}>\n{skill.instructions}{files}\n</skill>"

    def _read(self, skill: str, path: str) -> str:
        """Read a text file of a skill, or list one of its folders.

        Args:
            path: From the skill's folder, as its instructions give it.
        """
        return read(self._skills[skill].folder, path)

    def tools(self) -> list[Tool]:
        return self._tools

    async def instructions(self, run: Run) -> str:
        share = max(_LEAST_TOKENS, run.window // 4 // len(self._skills))
        lines = (
            f"- {each.name}: {_start(each.description, share)}" for each in self._skills.values()
        )
        return "\n".join([_OPENED_FOR_IT if _is_guided(run) else _OPEN_FIRST, *lines])

    async def offer(self, run: Run, names: Sequence[str]) -> Sequence[str]:
        if not _is_guided(run):
            return names
        idle = {OPEN} if opened(run) else {tool.name for tool in self._tools}
        return [name for name in names if name not in idle]

    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        skills, first, reply = opened(run), run.view.messages[0], None
        if turn.model.small and not run.view.turns and turn.tool_choice == "auto":
            reply = await chosen_call(self._skills, run, turn, send)
        reply = reply or await (send_with(skills, run, turn, send) if skills else send(turn))
        if skills and run.view.messages[0] is not first:
            await carry_past_summary(list(skills), run)
        return reply

    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return True

    async def after_call(self, run: Run, call: BoundCall, value: Any) -> str | None:
        if call.name != OPEN or call.asker == "workflow" or not isinstance(value, str):
            return None
        if (size := estimate_tokens(value)) > room_for_skills(run):
            raise ToolError(
                f"this skill has about {size:,} tokens, over half of the context window. Tell the "
                "user to move parts of its SKILL.md to other files, or to use a larger model."
            )
        return "It is already open. Follow it." if value in opened(run).values() else None


def _is_guided(run: Run) -> bool:
    return run.model.small and run.router is None


def _start(text: str, tokens: int) -> str:
    size = estimate_tokens(text)
    return text if size <= tokens else text[: len(text) * tokens // size] + "…"
