"""The tool that runs a skill's scripts, in the sandbox or not at all."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from callwright.capabilities.skills.folders import Skill, locate
from callwright.errors import ConfigError, ToolError
from callwright.toolkit.workspace import Workspace
from callwright.tools.context import ToolContext, run_owner
from callwright.tools.run_tool import parameters
from callwright.tools.tool import Tool
from callwright.tools.toolbox import working_for
from callwright.tools.touches import Touches

if TYPE_CHECKING:
    from callwright.toolkit.python import Python

RUN = "run_skill_script"


class Scripts:
    def __init__(self, skills: Mapping[str, Skill], workspace: Workspace | None) -> None:
        self._skills, self._workspace = skills, workspace

    def tool(self) -> Tool:
        schema = parameters(
            ["skill", "script"],
            skill={"type": "string", "enum": list(self._skills)},
            script={"type": "string"},
            script_args={"type": "array", "items": {"type": "string"}},
        )
        # A script can only add files, and it may print any that it reads, whoever wrote them.
        made = Tool(self._run, name=RUN, parameters=schema, repeatable=True, untrusted=True)
        folder = [self._workspace.root] if self._workspace else []
        return made.but(timeout=None, touches=lambda scripts, arguments: Touches(folder, folder))

    async def _run(
        self, skill: str, script: str, context: ToolContext, script_args: Sequence[str] = ()
    ) -> Any:
        """Run a skill's .py or .sh file, with no network. New files go to the user.

        Args:
            script: Its path in the skill, such as scripts/check.py.
            script_args: The user's files are in the current folder, and the skill's in /skill.
        """
        folder = self._skills[skill].folder
        path = locate(folder, script.removeprefix("/skill/")).relative_to(folder).as_posix()
        # A workspace keeps owners apart, so in the default one each run is an owner.
        try:
            with working_for("" if self._workspace else f"{context.run_id} {run_owner.get()}"):
                return await self._python.run_script(folder, path, script_args, context)
        except ConfigError as error:
            raise ToolError(f"The script was not run. {error}") from None

    @cached_property
    def _python(self) -> "Python":
        """Made on first use, so that the rest works where there is no sandbox."""
        from platformdirs import user_cache_path

        from callwright.toolkit.python import Python

        if self._workspace:
            return Python(self._workspace)
        folder = user_cache_path("callwright", False) / "skills"
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return Python(folder)
