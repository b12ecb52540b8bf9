"""What a run's owner is asked next, and what their words answer, wherever there is only text."""

import re
from collections.abc import Sequence

from callwright.events import Decided
from callwright.result import Pending
from callwright.yes_or_no import plain

# Any plain word could be a field's value. So could this, which a second slash says.
_DECLINE = re.compile("/(/*)(?:decline|拒绝)")
_HOW_TO_DECLINE = "To decline, reply /decline. 不想回答，请回复 /拒绝。"


def to_ask(pending: Sequence[Pending]) -> list[Pending]:
    """One question or, with none, the approvals that are the owner's to give.

    Never both, or a "yes" to the question would approve a call.
    """
    own = [call for call in pending if call.approvers is None]
    return [call for call in own if call.kind == "question"][:1] or own


def worded(question: Pending) -> str:
    parts = [question.question, "\n".join(listed(question.choices))]
    return "\n\n".join(filter(None, [*parts, _HOW_TO_DECLINE * bool(question.form)]))


def listed(choices: Sequence[str]) -> list[str]:
    marks = _numbers(choices) or ["-"] * len(choices)
    return [f"{mark} {choice}" for mark, choice in zip(marks, choices, strict=True)]


def answer_to(question: Pending, typed: str) -> Decided:
    """A choice may be given by its number."""
    typed, words = typed.strip(), plain(typed).rstrip(".。")
    if question.form and typed not in question.choices and (found := _DECLINE.fullmatch(words)):
        if not found[1]:
            return Decided(question.id, "deny")
        typed = typed[1:]
    numbered = dict(zip(_numbers(question.choices), question.choices, strict=False))
    return Decided(question.id, "result", numbered.get(f"{words}.", typed))


def _numbers(choices: Sequence[str]) -> list[str]:
    """None where a number could be meant as itself: among "2 nights", or beside a lone "Skip"."""
    if len(choices) < 2 or any(choice.strip().lstrip("+-")[:1].isdigit() for choice in choices):
        return []
    return [f"{number}." for number in range(1, len(choices) + 1)]


def awaited(pending: Sequence[Pending]) -> str:
    """Who the run waits for, if it is not its owner."""
    roles = (role for call in pending for role in call.approvers or ())
    return ", ".join(dict.fromkeys(roles)) or "an approver"
