"""Keeps what a model says from a run's watchers, when a check may yet refuse it as the answer."""

from collections.abc import Container, Sequence
from dataclasses import replace

from callwright import events as ev
from callwright.messages import FINAL_ANSWER, Message, ToolCall
from callwright.record.keys import REVIEW


def may_hold_answer(event: ev.Event, tasks: Container[str]) -> bool:
    """`tasks` holds the ids of calls to agents, whose answers may be passed on word for word."""
    if isinstance(event, ev.CallFinished) and event.call_id in tasks:
        return True
    if isinstance(event, ev.CallStarted | ev.CallFinished):
        return event.name == FINAL_ANSWER
    return isinstance(event, ev.ModelAsked | ev.ModelReplied | ev.Compacted)


def holds_refused_answer(events: Sequence[ev.Event]) -> bool:
    """Or one that has yet to be judged."""
    verdicts = [e for e in events if isinstance(e, ev.Remembered) and e.key.startswith(REVIEW)]
    unjudged = not isinstance(events[-1], ev.RunEnded) and any(event.held for event in events)
    return unjudged or any(verdict.value for verdict in verdicts)


def withheld(event: ev.Event) -> ev.Event:
    """The event as a watcher gets it. The record keeps it whole, for the model's sake."""
    if not event.held:
        return event
    match event:
        case ev.ModelReplied():
            return replace(event, message=silenced(event.message))
        case ev.ModelAsked():
            return replace(event, aside=())
        case ev.Compacted():
            return replace(event, messages=())
        case ev.CallStarted():
            return replace(event, arguments={})
        case ev.CallFinished():
            return replace(event, text="", is_json=False, shown="")
    return event


def silenced(message: Message) -> Message:
    calls = (ToolCall(c.id, c.name, {}) if c.name == FINAL_ANSWER else c for c in message.calls)
    return Message(message.role, calls=tuple(calls))
