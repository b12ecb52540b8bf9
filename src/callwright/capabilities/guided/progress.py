"""How far a checklist has got. It is recorded with each turn, so it is stored format."""

from dataclasses import dataclass, field
from typing import Any

from callwright.capabilities import View
from callwright.messages import FINAL_ANSWER

MAX_MENDS = 7


@dataclass
class Progress:
    # The length of the run's record when the list was asked for.
    began: int
    # The tools that the user wants, and the steps that are left, each as its tool and purpose.
    wanted: list[str] = field(default_factory=list)
    todo: list[list[str]] = field(default_factory=list)
    # The ids of its calls, and the step of each whose result is yet to be taken in.
    made: list[str] = field(default_factory=list)
    awaited: dict[str, list[str]] = field(default_factory=dict)
    # The requests so far: the results that each showed, what it asked, and the reply.
    exchanges: list[dict[str, Any]] = field(default_factory=list)
    # The date that "tomorrow" counts from, if a tool takes dates or a condition names one.
    today: str = ""
    # The tools with side effects that a condition ruled out.
    skipped: list[str] = field(default_factory=list)
    # Those that the model listed, and then did not take to be asked for.
    doubted: list[str] = field(default_factory=list)
    # Each name that a tool did not know, and the spelling that was taken for it.
    respelt: list[list[str]] = field(default_factory=list)
    # What the last condition read.
    tested: str = ""
    # How often it has planned again, and the failed calls whose steps are back on the list.
    mends: int = 0
    retrying: list[str] = field(default_factory=list)
    # The look-ups that were added to find a value, and whether one was dropped for want of it.
    sought: list[str] = field(default_factory=list)
    dropped: bool = False
    # Whether the model did not find in the results what the user asked, and a name that it made up.
    unanswered: bool = False
    guess: str = ""
    # What to tell the user, once it has given up, and in which turn it did.
    report: str = ""
    gave_up_at: int = 0
    # Whose list it is.
    agent: str = ""

    def may_mend(self) -> bool:
        self.mends += 1
        return self.mends <= MAX_MENDS

    def is_over(self, view: View) -> bool:
        """Whether an answer, a hand-over or another model's turn has come, so a new list is due."""
        if self.agent not in ("", view.agent):
            return True
        for message in view.record[self.began :]:
            if message.role == "assistant":
                call = next(iter(message.calls), None)
                if call is None or call.id not in self.made:
                    return True
                if call.name == FINAL_ANSWER and not view.results[call.id].is_error:
                    return True
        return False
