"""The life of a call, with no I/O.

- `start` uses up the approval, so one approval starts one attempt.
- A call that started and did not finish starts again only if it is repeatable. Otherwise a person
  is asked, under a new id, so that an old approval cannot answer that.
- An approval can be taken back until it is used. It is asked for again if the call's files have
  changed, or if its edit does not fit.
- A tool may stop to ask a question. An answer, or a refusal to give one, starts it again.
- A side effect that its run cut off is in doubt, until a person says what became of it.

repeats.py says which new calls are answered from the record.
"""

from dataclasses import dataclass
from typing import Any, Literal

from callwright import events as ev
from callwright.messages import EDITED, INTERRUPTED, to_json

Stage = Literal[
    "new",
    "waiting",
    "approved",
    "overruled",
    "started",
    "asking",
    "answered",
    "in doubt",
    "finished",
]
Move = Literal["ask", "ask midway", "approve", "deny", "result", "start", "finish", "cut off"]
CallEvent = ev.ApprovalNeeded | ev.Decided | ev.CallStarted | ev.CallFinished

_ENDS: dict[Move, Stage] = {"finish": "finished", "cut off": "in doubt"}
LIFE: dict[Stage, dict[Move, Stage]] = {
    "new": {"ask": "waiting", "start": "started", "finish": "finished"},
    "waiting": {"approve": "approved", "deny": "overruled", "result": "overruled", **_ENDS},
    "approved": {"start": "started", "ask": "waiting", "deny": "overruled", **_ENDS},
    "overruled": _ENDS,
    "started": {"start": "started", "ask": "waiting", "ask midway": "asking", **_ENDS},
    "asking": {"deny": "answered", "result": "answered", "finish": "finished"},
    "answered": {"start": "started", "finish": "finished"},
    "in doubt": {"deny": "finished", "result": "in doubt", "finish": "finished"},
    "finished": {},
}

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
    stage: Stage = "new"
    request: ev.ApprovalNeeded | None = None
    decision: ev.Decided | None = None
    started: ev.CallStarted | None = None
    finished: ev.CallFinished | None = None
    # Its tool's latest question that has had an answer.
    answered: tuple[ev.ApprovalNeeded, ev.Decided] | None = None
    attempts: int = 0
    reviewed: bool = False
    edited: bool = False

    def move_of(self, event: CallEvent) -> Move:
        match event:
            case ev.CallFinished():
                return "cut off" if self.side_effect and event.text == INTERRUPTED else "finish"
            case ev.CallStarted():
                return "start"
            case ev.Decided():
                return event.verdict
        return "ask midway" if event.midway else "ask"

    def advance(self, event: CallEvent) -> None:
        # A stored record always opens, even if a move in it is none that today's code makes.
        self.stage = LIFE[self.stage].get(self.move_of(event), self.stage)
        match event:
            case ev.CallFinished():
                self.finished = event
                if self.stage == "in doubt":
                    self._asked(self.question_about_outcome())
            case ev.CallStarted():
                self.edited |= self.edit is not None
                self.started, self.request, self.decision = event, None, None
                self.attempts += 1
            case ev.Decided():
                self.decision = event
                if self.request and self.request.midway:
                    self.answered = self.request, event
            case ev.ApprovalNeeded():
                self._asked(event)

    def _asked(self, request: ev.ApprovalNeeded) -> None:
        """Asking again under the same id gives back a decision that could not be acted on."""
        if self.decision and self.decision.id != request.id:
            self.edited |= self.decision.verdict == "approve" and bool(self.decision.value)
        self.request, self.decision, self.reviewed = request, None, True

    def question_about_outcome(self) -> ev.ApprovalNeeded:
        assert self.started
        call = self.id, self.name, self.started.arguments
        return ev.ApprovalNeeded(
            self.question, *call, True, approvers=self.started.approvers, scope=self.scope
        )

    @property
    def edit(self) -> dict[str, Any] | None:
        """The arguments that a person has approved in place of its own."""
        given = self.decision
        return given.value if given and given.verdict == "approve" else None

    @property
    def is_midway(self) -> bool:
        """Whether its tool has stopped at a question."""
        return self.stage in ("asking", "answered")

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
        decided = self.stage in ("approved", "overruled", "answered")
        return decided or (self.stage == "started" and self.side_effect)

    @property
    def present_arguments(self) -> dict[str, Any]:
        """Those that it would run with now."""
        if self.edit is not None:
            return dict(self.edit)
        latest = self.request if self.request and not self.request.midway else self.started
        return latest.arguments if latest else self.arguments

    @property
    def question(self) -> str:
        """The id under which a person is asked about its latest attempt."""
        return f"{self.id}.{self.attempts}"

    @property
    def edit_note(self) -> str:
        return EDITED.format(to_json(self.present_arguments)) if self.edit or self.edited else ""

    def __str__(self) -> str:
        arguments = self.started.arguments if self.started else self.arguments
        return f"{self.name}({to_json(arguments)[:_SHOWN_ARGUMENTS]})"
