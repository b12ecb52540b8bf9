"""Rebuilds state from a journal: a run's own events, after those of its conversation."""

from typing import Any

from callwright.errors import RunError
from callwright.events import Compacted, Event, ModelAsked
from callwright.journal import Journal
from callwright.messages import Message
from callwright.openai_format import write_message
from callwright.run.state import State


def earlier_runs(
    journal: Journal, conversation: str, owner: str, before: int | None = None
) -> list[list[Event]]:
    """Oldest first, and only back to the last summary, which stands for all before it."""
    found: list[list[Event]] = []
    while conversation and (
        page := journal.runs(conversation=conversation, owner=owner, before=before)
    ):
        for info in page:
            found.append(journal.read(info.id))
            if any(isinstance(e, Compacted) and e.messages and not e.scope for e in found[-1]):
                return found[::-1]
        before = page[-1].number
    return found[::-1]


def load(journal: Journal, run_id: str, until: int | None = None) -> State:
    """The state after the event whose seq is `until`, or after the last."""
    info = journal.info(run_id)
    history = earlier_runs(journal, info.conversation, info.owner, info.number)
    return State([*history, journal.read(run_id, limit=until)])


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
