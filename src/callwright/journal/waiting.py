"""What an event does to the index of waiting calls. No I/O.

The index only says which runs to read: their events say what waits.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from callwright import events as ev
from callwright.messages import INTERRUPTED

# In place of a role, which is printable: the run's owner decides, or a function says who does.
OWNER, FUNCTION = "", "\t"


class Wait(NamedTuple):
    call_id: str
    id: str
    role: str
    expires: float | None


class Change(NamedTuple):
    """The waits of these calls go, or only those under `id`. Then the `added` come."""

    call_ids: tuple[str, str]
    id: str | None = None
    added: tuple[Wait, ...] = ()


def change_by(
    event: ev.Event, status: str, read: Callable[[], Iterable[ev.Event]]
) -> Change | None:
    """`status` is the run's before the event, and `read` gives its events so far."""
    match event:
        case ev.ApprovalNeeded():
            return _asking(event.call_id, event.id, event.approvers, event.expires)
        case ev.Decided():  # A later question about a call has the call's id and a number.
            return Change((event.id, re.sub(r"[.~]\d+$", "", event.id)), event.id)
        case ev.CallFinished(call_id=id_) if event.text == INTERRUPTED:
            starts = [e for e in read() if isinstance(e, ev.CallStarted) and e.call_id == id_]
            if starts and not starts[-1].repeatable:
                return _asking(id_, f"{id_}.{len(starts)}", starts[-1].approvers, None)
            return Change((id_, id_))
        case ev.CallFinished() if event.outcome in ("skipped", "denied") or status != "running":
            return Change((event.call_id, event.call_id))
    return None


def _asking(call_id: str, id_: str, approvers: list[str] | None, expires: float | None) -> Change:
    roles = [OWNER] if approvers is None else approvers or [FUNCTION]
    return Change((call_id, call_id), None, tuple(Wait(call_id, id_, r, expires) for r in roles))


def store(change: Change, execute: Callable[..., object], number: int, owner: str) -> None:
    """In a SQL journal, for the run of that number."""
    only = () if change.id is None else (change.id,)
    delete = "DELETE FROM waiting WHERE run = ? AND call_id IN (?, ?)" + " AND id = ?" * len(only)
    execute(delete, (number, *change.call_ids, *only))
    for wait in change.added:
        execute("INSERT INTO waiting VALUES (?, ?, ?, ?, ?, ?)", (number, owner, *wait))
