"""The rounds that an agent's calls were made in, by which a repeat is told from a new call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from callwright.events import ScriptMade
from callwright.messages import ToolCall
from callwright.record.calls import CallRecord


@dataclass(slots=True)
class Round:
    """What came of one reply: its calls, with those of its plans and of the agents it called."""

    calls: list[CallRecord] = field(default_factory=list)
    steps: list[dict[str, Any]] = field(default_factory=list)
    # The reply's own calls, in its order.
    asked: Sequence[ToolCall] = ()
    seq: int = 0
    # Whether one of its side effects has succeeded.
    acted: bool = False


class Rounds:
    """One agent's rounds. A workflow has just the one."""

    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.all = [Round()]
        # The latest side effect of this agent, or of one that it called.
        self.last_effect: CallRecord | None = None
        # Where each attempt after the first began.
        self.lessons: list[int] = []
        # The first round of the work that plans or scripts have yet to finish.
        self.unfinished_since = 0
        # The rounds in which a script failed, or one of its calls did.
        self.failed_scripts: dict[int, None] = {}
        # The tool of each step that a plan left undone, with the round that left it.
        self._owed: dict[str, int] = {}

    def open(self, seq: int, asked: Sequence[ToolCall]) -> None:
        if not self._owed:
            self.unfinished_since = len(self.all)
        self.all.append(Round(asked=asked, seq=seq))

    @property
    def try_began(self) -> int:
        """The seq at which the attempt or the plan in hand began; 0 if there is none."""
        if self.lessons:
            return self.all[self.lessons[-1]].seq
        return self.all[-1].seq if self.all[-1].steps else 0

    def progressed(self, tool: str, status: str) -> None:
        now = len(self.all)
        if status in ("failed", "skipped"):
            self._owed[tool] = now
        elif status == "done" and self._owed.get(tool, now) < now:
            del self._owed[tool]

    def script_ended(self, script: ScriptMade, *, failed: bool) -> None:
        """One that fails owes all its tools, so that a look at the data does not settle it."""
        own = [c for c in self.all[-1].calls if c.id.startswith(script.prefix)]
        left = {call.name for call in own if not call.finished or call.finished.is_error}
        if failed or left:
            self.failed_scripts[len(self.all) - 1] = None
        left |= {step["tool"] for step in script.steps if failed}
        for tool in left | {call.name for call in own}:
            self.progressed(tool, "failed" if failed or tool in left else "done")
