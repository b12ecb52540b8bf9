"""What the fold keeps about each call, and about the rounds that calls were made in."""

from dataclasses import dataclass, field
from typing import Any

from callwright import events as ev
from callwright.messages import EDITED, to_json

_SHOWN_ARGUMENTS = 160


@dataclass(slots=True, eq=False)
class CallRecord:
    id: str
    name: str
    scope: str
    # As the model or the workflow asked, before any edit.
    arguments: dict[str, Any]
    # The run's seconds of work when it got to this call.
    reached: float
    request: ev.ApprovalNeeded | None = None
    decision: ev.Decided | None = None
    started: ev.CallStarted | None = None
    finished: ev.CallFinished | None = None
    attempts: int = 0
    reviewed: bool = False
    edited: bool = False

    @property
    def side_effect(self) -> bool:
        """Whether it began, and is not safe to make again."""
        return self.started is not None and not self.started.repeatable

    @property
    def weighty(self) -> bool:
        """Whether making it again would repeat a side effect or a question to a person."""
        return self.reviewed or self.side_effect

    @property
    def unattended(self) -> bool:
        """Whether it has a decision to act on, or was interrupted and nobody has been asked."""
        if self.finished:
            return False
        return self.decision is not None or (self.side_effect and self.request is None)

    @property
    def present_arguments(self) -> dict[str, Any]:
        """Those that it would run with now."""
        if self.decision and self.decision.verdict == "approve" and self.decision.value is not None:
            return dict(self.decision.value)
        latest = self.request or self.started
        return latest.arguments if latest else self.arguments

    @property
    def question(self) -> str:
        """The id under which a person is asked about its latest attempt."""
        return f"{self.id}.{self.attempts}"

    @property
    def edit_note(self) -> str:
        decided = self.decision and self.decision.verdict == "approve" and self.decision.value
        return EDITED.format(to_json(self.present_arguments)) if decided or self.edited else ""

    def __str__(self) -> str:
        arguments = self.started.arguments if self.started else self.arguments
        return f"{self.name}({to_json(arguments)[:_SHOWN_ARGUMENTS]})"


@dataclass(slots=True)
class Round:
    """What came of one reply: its calls, with those of its plans and of the agents it called."""

    calls: list[CallRecord] = field(default_factory=list)
    steps: list[dict[str, Any]] = field(default_factory=list)
    # The ids of the reply's own calls, in its order.
    asked: list[str] = field(default_factory=list)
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
        # The first round of the work that plans have yet to finish.
        self.unfinished_since = 0
        # The tool of each step that a plan left undone, with the round that left it.
        self._owed: dict[str, int] = {}

    def open(self, seq: int, asked: list[str]) -> None:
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
