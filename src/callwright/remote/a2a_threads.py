"""Where a message may go, and which messages a person must see first.

A `thread` is one of:

- `context:ID`, which follows up a conversation;
- `task:ID`, which decides the calls that a Callwright agent holds for approval;
- `wait:ID`, which sends nothing, and looks again at a task that waits for its own approver;
- `question:MARK:ID`, which replies to a waiting task. The mark is a digest of its question.

A2A does not say whether a question is "Which day?" or "May I pay?", so every reply waits for a
person. That follows from the call's arguments alone, so it comes out the same in any process.
"""

import unicodedata
from hashlib import sha256
from typing import NamedTuple

from callwright.errors import ToolError


class Thread(NamedTuple):
    kind: str = ""
    id: str = ""
    mark: str = ""

    @classmethod
    def read(cls, text: str) -> "Thread":
        kind, _, id_ = text.partition(":")
        mark = ""
        if kind == "question":
            mark, _, id_ = id_.partition(":")
        if text and not (id_ and kind in ("context", "task", "wait", "question")):
            raise ToolError("thread must be copied from this tool's last result, or left out.")
        return cls(kind, id_, mark)

    @classmethod
    def asking(cls, task_id: str, question: str) -> "Thread":
        return cls("question", task_id, _mark(question))

    def asks(self, question: str) -> bool:
        return self.mark == _mark(question)

    def __str__(self) -> str:
        return ":".join(filter(None, [self.kind, self.mark, self.id]))


def needs_person(thread: str, question: str, *, marks_approvals: bool) -> bool:
    """False also for a call that will be refused, so that nobody is shown a misquoted question."""
    try:
        place = Thread.read(thread)
    except ToolError:
        return False
    if place.kind == "question":
        return place.asks(question)
    # Many agents keep their state by context, and take its next message as the reply.
    return place.kind == "context" and not (marks_approvals or question)


def _mark(question: str) -> str:
    """A model may retype spaces and full-width signs."""
    plain = " ".join(unicodedata.normalize("NFKC", question).split())
    return sha256(plain.encode(errors="replace")).hexdigest()[:16]
