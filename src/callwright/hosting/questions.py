"""What a run's owner is asked next, and what their words answer, wherever there is only text."""

from collections.abc import Sequence

from callwright.events import Decided
from callwright.hosting.yes_or_no import plain
from callwright.result import Pending


def to_ask(pending: Sequence[Pending]) -> list[Pending]:
    """One question or, with none, the approvals that are the owner's to give.

    Never both, or a "yes" to the question would approve a call.
    """
    own = [call for call in pending if call.approvers is None]
    return [call for call in own if call.kind == "question"][:1] or own


def worded(question: Pending) -> str:
    marks = _numbers(question) or ["-"] * len(question.choices)
    listed = (f"{mark} {choice}" for mark, choice in zip(marks, question.choices, strict=True))
    return "\n\n".join(filter(None, [question.question, "\n".join(listed)]))


def answer_to(question: Pending, typed: str) -> Decided:
    """A choice may be given by its number."""
    numbered = dict(zip(_numbers(question), question.choices, strict=False))
    chosen = numbered.get(plain(typed).rstrip(".。") + ".", typed.strip())
    return Decided(question.id, "result", chosen)


def _numbers(question: Pending) -> list[str]:
    """None where a number could be meant as itself, as among "2 nights" and "3 nights"."""
    if any(choice.strip()[:1].isdigit() for choice in question.choices):
        return []
    return [f"{number}." for number in range(1, len(question.choices) + 1)]


def awaited(pending: Sequence[Pending]) -> str:
    """Who the run waits for, if it is not its owner."""
    roles = (role for call in pending for role in call.approvers or ())
    return ", ".join(dict.fromkeys(roles)) or "an approver"
