"""Rebuilds state from a journal: a run's own events, after those of its conversation."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from zlib import crc32

from callwright.errors import RunError
from callwright.events import Compacted, Event, ModelAsked, ModelReplied
from callwright.journal import Journal
from callwright.messages import Message, ToolCall
from callwright.openai_format import write_message
from callwright.run.state import State

# A prompt that was refused outright would have every later turn refused along with it.
_REFUSALS = ("ModerationError", "RequestError", "ContextTooLong")


def earlier_runs(
    journal: Journal, conversation: str, owner: str, before: int | None = None
) -> list[list[Event]]:
    """Oldest first, and only back to the last summary, which stands for all before it."""
    found: list[list[Event]] = []
    if conversation:
        for info in journal.every(conversation=conversation, owner=owner, before=before):
            if info.reason in _REFUSALS and not info.usage.steps:
                continue
            found.append(journal.read(info.id))
            if any(isinstance(e, Compacted) and e.messages and not e.scope for e in found[-1]):
                break
    return found[::-1]


def load(journal: Journal, run_id: str, until: int | None = None) -> State:
    """The state after the event whose seq is `until`, or after the last."""
    info = journal.info(run_id)
    history = earlier_runs(journal, info.conversation, info.owner, info.number)
    return State(with_distinct_ids([*history, journal.read(run_id, limit=until)]))


def with_distinct_ids(runs: list[list[Event]]) -> list[list[Event]]:
    """Runs of one conversation that overlapped in time may have been given the same call id.

    The later run keeps it, since its approvals and idempotency keys may still be in use.
    """
    taken: set[str] = set()
    distinct = []
    for events in reversed(runs):
        if clashing := taken & _call_ids(events):
            run_id = getattr(events[0], "run_id", "")
            names = {old: f"call_{crc32(f'{run_id} {old}'.encode()):08x}" for old in clashing}
            events = [_renamed(event, names) for event in events]
        taken |= _call_ids(event for event in events if not isinstance(event, Compacted))
        distinct.append(events)
    return distinct[::-1]


def _call_ids(events: Iterable[Event]) -> set[str]:
    return {
        call.id
        for event in events
        for message in (
            (event.message,) if isinstance(event, ModelReplied) else getattr(event, "messages", ())
        )
        for call in message.calls
    }


def _renamed(item: Any, names: dict[str, str]) -> Any:
    changes = {
        part: tuple(_renamed(each, names) for each in getattr(item, part))
        for part in ("messages", "calls")
        if hasattr(item, part)
    }
    if isinstance(item, ModelReplied):
        changes["message"] = _renamed(item.message, names)
    label = "id" if isinstance(item, ToolCall) else "call_id"
    if (old := getattr(item, label, None)) in names:
        return replace(item, **changes, **{label: names[old]})
    return replace(item, **changes)


def request_at(journal: Journal, run_id: str, seq: int) -> dict[str, Any]:
    """What the model was sent at the ModelAsked event `seq`, in OpenAI's format."""
    asked = next(iter(journal.read(run_id, max(0, seq - 1), 1)), None)
    if not isinstance(asked, ModelAsked):
        raise RunError(f"Event {seq} of run {run_id} is not a model request.")
    messages, tools = asked.aside, []
    if not asked.aside:
        view = load(journal, run_id, seq).conversations[asked.scope]
        messages = (Message("system", view.instructions), *view.messages)
        tools = [{"type": "function", "function": view.specs[name]} for name in view.offered]
    return {
        "model": asked.model,
        "messages": [write_message(m) for m in messages if m.text or m.role != "system"],
        "tools": tools,
        "tool_choice": asked.tool_choice,
    }
