"""Rebuilds state from a journal: a run's own events, after those of its conversation."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import filterfalse, takewhile
from typing import Any
from zlib import crc32

from callwright.errors import RunError, RunNotFound
from callwright.events import Compacted, Event, ModelAsked, ModelReplied
from callwright.journal import Journal, RunInfo
from callwright.journal.base import Extent
from callwright.messages import Message
from callwright.openai_format import write_message
from callwright.record.state import State

_REFUSALS = ("ModerationError", "RequestError", "ContextTooLong")
# How many conversations stay folded for each journal, and how many characters they may hold.
_RECENT, _RECENT_SIZE = 256, 128 * 2**20

_keeping = threading.Lock()


@dataclass(frozen=True, slots=True)
class _Folded:
    """A conversation's first runs. It is good for as long as the journal gives the same extent."""

    state: State
    extent: Extent
    size: int


def earlier_runs(
    journal: Journal, conversation: str, owner: str, before: int | None = None
) -> list[list[Event]]:
    """Oldest first: those back to the last summary, and the ones before it that it carries."""
    found: dict[int, list[Event]] = {}
    listed = journal.every(conversation=conversation, owner=owner, before=before)
    for info in filterfalse(is_left_out, listed if conversation else ()):
        found[info.number] = journal.read(info.id)
        if (summary := _summary_in(found[info.number])) and summary.carried is not None:
            for run_id in summary.carried:
                with suppress(RunNotFound):  # Deleted since. Its id may even be another's now.
                    old = journal.info(run_id)
                    same = (old.conversation, old.owner) == (conversation, owner)
                    if same and old.number < info.number:
                        found[old.number] = journal.read(run_id)
            break
    return [found[number] for number in sorted(found)]


def is_left_out(info: RunInfo) -> bool:
    """A prompt that was refused outright would have every later turn refused along with it."""
    return info.reason in _REFUSALS and not info.usage.steps


def _summary_in(events: list[Event]) -> Compacted | None:
    summaries = (e for e in reversed(events) if isinstance(e, Compacted) and e.messages)
    return next((event for event in summaries if not event.scope), None)


def before_run(journal: Journal, conversation: str, owner: str, number: int | None = None) -> State:
    """The state that the conversation's run `number`, or its next, begins in.

    Only the runs since the last time are read, so a late turn starts as fast as an early one.
    """
    if not conversation:
        return State()
    known = journal.recent.get((conversation, owner))
    folded = _extended(journal, conversation, owner, number, known) if known else None
    if folded is None:
        extent = journal.extent(conversation, owner, number)
        runs = earlier_runs(journal, conversation, owner, extent.last_number + 1)
        folded = _folded(State(with_distinct_ids(runs)), extent)
    with _keeping:
        recent = journal.recent
        recent.pop((conversation, owner), None)
        recent[conversation, owner] = folded
        while len(recent) > _RECENT or sum(each.size for each in recent.values()) > _RECENT_SIZE:
            del recent[next(iter(recent))]
    return folded.state.sequel()


def _extended(
    journal: Journal, conversation: str, owner: str, number: int | None, known: _Folded
) -> _Folded | None:
    extent, beyond = known.extent, known.extent.last_number + 1
    if (number or beyond) < beyond or journal.extent(conversation, owner, beyond) != extent:
        return None
    listed = journal.every(conversation=conversation, owner=owner, before=number)
    runs: list[list[Event]] = []
    for info in takewhile(lambda info: info.number >= beyond, listed):
        extent = extent.plus(info)
        if not is_left_out(info):
            runs.append(journal.read(info.id, limit=info.seq))
            if _summary_in(runs[-1]) or _clashes(runs[-1], known.state):
                return None
    if extent == known.extent:
        return known
    state = known.state.sequel()
    state.extend(with_distinct_ids(runs[::-1]))
    return _folded(state, extent)


def _folded(state: State, extent: Extent) -> _Folded:
    state.end_run()
    view = state.conversations[""]
    view.verify()  # Once here, and not again in each copy.
    return _Folded(state, extent, 3 * view.tokens + view.media_bytes + view.kept)


def load(journal: Journal, run_id: str, until: int | None = None) -> State:
    """The state after the event whose seq is `until`, or after the last."""
    info, events = journal.info(run_id), journal.read(run_id, limit=until)
    state = before_run(journal, info.conversation, info.owner, info.number)
    if _clashes(events, state):
        history = earlier_runs(journal, info.conversation, info.owner, info.number)
        state = State(with_distinct_ids([*history, events])[:-1])
    state.extend([events])
    return _with_later_prompt(journal, info, state)


def alone(journal: Journal, info: RunInfo) -> State:
    """A run's state without its conversation's history, which its calls do not depend on."""
    return _with_later_prompt(journal, info, State([journal.read(info.id)]))


def _with_later_prompt(journal: Journal, info: RunInfo, state: State) -> State:
    if state.requests:
        state.later_prompt = later_prompt(journal, info)
    return state


def later_prompt(journal: Journal, info: RunInfo) -> str:
    """The start of its conversation's latest prompt, unless that is its own."""
    if not info.conversation:
        return ""
    latest = journal.runs(limit=1, conversation=info.conversation, owner=info.owner)
    return next((each.title or "…" for each in latest if each.number > info.number), "")


def _clashes(events: list[Event], state: State) -> bool:
    return not state.call_ids.isdisjoint(_own_call_ids(events))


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
        taken |= _own_call_ids(events)
        distinct.append(events)
    return distinct[::-1]


def _own_call_ids(events: Iterable[Event]) -> set[str]:
    return _call_ids(event for event in events if not isinstance(event, Compacted))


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
    changes: dict[str, Any] = {
        part: tuple(_renamed(each, names) for each in getattr(item, part))
        for part in ("messages", "calls")
        if hasattr(item, part)
    }
    if isinstance(item, ModelReplied):
        changes["message"] = _renamed(item.message, names)
    for label in ("id", "call_id", "scope", "parent", "repeats"):
        if (old := getattr(item, label, None)) in names:
            changes[label] = names[old]
    return replace(item, **changes)


def request_at(journal: Journal, run_id: str, seq: int) -> dict[str, Any]:
    """What the model was sent at the ModelAsked event `seq`, in OpenAI's format."""
    asked = next(iter(journal.read(run_id, max(0, seq - 1), 1)), None)
    if not isinstance(asked, ModelAsked):
        raise RunError(f"Event {seq} of run {run_id} is not a model request.")
    messages, tools = asked.aside, []
    if asked.with_tools or not asked.aside:
        view = load(journal, run_id, seq).conversations[asked.scope]
        messages = messages or (Message("system", view.instructions), *view.messages)
        sent = (name for name in view.offered if name not in view.functions)
        tools = [{"type": "function", "function": view.specs[name]} for name in sent]
    return {
        "model": asked.model,
        "messages": [write_message(m) for m in messages if m.text or m.role != "system"],
        "tools": tools,
        "tool_choice": asked.tool_choice,
    }
