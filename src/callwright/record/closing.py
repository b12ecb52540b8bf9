"""The events that end a run, with the results of calls that it, or their agent, leaves open."""

import time
from collections.abc import Iterable
from dataclasses import replace

from callwright import events as ev
from callwright.messages import INTERRUPTED, NOT_RUN, UNANSWERED
from callwright.record.state import State
from callwright.redaction import redact_error


def closing_events(state: State, scope: str = "") -> list[ev.CallFinished]:
    """A result for each call, in `scope` or under it, that will now never get one."""
    records = [call for each in state.rounds[scope].all for call in each.calls]
    scopes = [scope, *(call.id for call in records if call.id in state.conversations)]
    waiting = {
        call.id: (call.name, each)
        for each in scopes
        for call in state.conversations[each].open.values()
    }
    waiting |= {record.id: (record.name, record.scope) for record in records}
    events = []
    for call_id, (name, owner) in reversed(waiting.items()):
        record = state.calls.get(call_id)
        if not (record and record.finished):
            if record and record.is_midway:
                events.append(ev.CallFinished(call_id, name, "skipped", UNANSWERED, scope=owner))
            elif record and record.started:
                event = ev.CallFinished(call_id, name, "unknown", INTERRUPTED, scope=owner)
                event.shown = record.edit_note + state.interruption_of(record)
                event.shown = "" if event.shown == INTERRUPTED else event.shown
                events.append(event)
            else:
                events.append(ev.CallFinished(call_id, name, "skipped", NOT_RUN, scope=owner))
    return events


def stopping_events(
    state: State, reason: str, text: str = "", *, at_work: bool = False
) -> list[ev.Event]:
    """What ends a run that no driver is taking to its end. `at_work`: it has a live writer."""
    events: list[ev.Event] = [*closing_events(state), ev.RunEnded("stopped", reason, text)]
    for event in events:
        event.idle = not at_work
    return events


def failure_of(error: Exception) -> ev.RunFailed:
    return ev.RunFailed(type(error).__name__, redact_error(str(error))[:2000])


def numbered(events: Iterable[ev.Event], after: int) -> list[ev.Event]:
    """Copies that follow the seq `after`, for a run that has no ledger just now."""
    return [replace(e, seq=seq, time=time.time()) for seq, e in enumerate(events, after + 1)]
