"""A run's state: a fold over its events, with no I/O.

The life of a call:

    (ApprovalNeeded → Decided) → CallStarted → CallFinished

- CallStarted consumes the decision, so one approval starts one attempt.
- A call that started and did not finish may start again only if it is repeatable, or after a new
  ApprovalNeeded, which has its own id so that an old approval cannot answer it.
- A call is *settled* once doing the same again would repeat a side effect or a question to a
  person. An identical call is then answered from the record.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from callwright import events as ev
from callwright.messages import Usage
from callwright.result import Pending
from callwright.run.conversation import Conversation, signature


@dataclass(slots=True)
class CallRecord:
    name: str
    scope: str
    # As the model or the workflow asked, before any edit.
    arguments: dict[str, Any]
    request: ev.ApprovalNeeded | None = None
    decision: ev.Decided | None = None
    started: ev.CallStarted | None = None
    finished: ev.CallFinished | None = None
    attempts: int = 0
    reviewed: bool = False


class State:
    def __init__(self, history: Iterable[Iterable[ev.Event]] = ()) -> None:
        """`history` holds the events of the conversation's earlier runs, oldest first."""
        self.conversations = {"": Conversation()}
        self.call_ids: set[str] = set()
        self._clear()
        for events in history:
            for event in events:
                self.apply(event)

    def _clear(self) -> None:
        self.conversations = {"": self.conversations[""]}
        self.seq = 0
        # Seconds spent working, which leaves out pauses and the time after a crash.
        self.active = self._time = 0.0
        self.end: ev.RunEnded | None = None
        self.calls: dict[str, CallRecord] = {}
        self.requests: dict[str, ev.ApprovalNeeded] = {}
        self.decisions: dict[str, ev.Decided] = {}
        self.settled: dict[str, ev.CallFinished] = {}
        self.replies: dict[str, ev.ModelReplied] = {}
        self.memory: dict[str, Any] = {}
        self.usage_by_model: dict[str, Usage] = {}
        self._unsettled: list[CallRecord] = []

    @property
    def final(self) -> bool:
        return self.end is not None and self.end.status != "paused"

    @property
    def pending(self) -> list[Pending]:
        return [
            Pending(asked.id, asked.name, asked.arguments, asked.outcome_unknown)
            for asked in self.requests.values()
            if asked.id not in self.decisions and not self.calls[asked.call_id].finished
        ]

    def apply(self, event: ev.Event) -> None:
        if isinstance(event, ev.RunStarted):
            self._clear()
        elif not isinstance(event, (ev.RunResumed, ev.Decided)):
            self.active += max(0.0, event.time - self._time)
        self.seq, self._time = event.seq, event.time
        if rule := _RULES.get(type(event)):
            rule(self, event)

    def _started(self, event: ev.RunStarted) -> None:
        self.start = event
        conversation = self.conversations[""]
        conversation.begin(event.instructions, event.messages, "", event.previews)
        conversation.documents |= event.documents
        conversation.held_back |= bool(event.documents or event.previews)
        self.call_ids.update(call.id for message in event.messages for call in message.calls)

    def _delegated(self, event: ev.Delegated) -> None:
        conversation = self.conversations[event.scope] = Conversation()
        conversation.begin(event.instructions, event.messages, event.parent)
        conversation.began = self.active

    def _offered(self, event: ev.ToolsOffered) -> None:
        conversation = self.conversations[event.scope]
        conversation.offered = event.names
        conversation.specs |= {spec["name"]: spec for spec in event.specs}

    def _replied(self, event: ev.ModelReplied) -> None:
        self.replies[event.key] = event
        self.call_ids.update(call.id for call in event.message.calls)
        earlier = self.usage_by_model.get(event.model)
        self.usage_by_model[event.model] = earlier + event.usage if earlier else event.usage
        scope = event.scope
        while scope:
            self.conversations[scope].usage += event.usage
            scope = self.conversations[scope].parent
        self.conversations[""].usage += event.usage
        if not event.aside:
            self.conversations[event.scope].replied(event)

    def _record(self, event: ev.ApprovalNeeded | ev.CallStarted | ev.CallFinished) -> CallRecord:
        if event.call_id not in self.calls:
            arguments = getattr(event, "arguments", {})
            self.calls[event.call_id] = CallRecord(event.name, event.scope, arguments)
        return self.calls[event.call_id]

    def _asked_for_approval(self, event: ev.ApprovalNeeded) -> None:
        record = self._record(event)
        record.request, record.reviewed = event, True
        self.requests[event.id] = event

    def _decided(self, event: ev.Decided) -> None:
        self.decisions[event.id] = self.calls[self.requests[event.id].call_id].decision = event
        self.end = None

    def _call_started(self, event: ev.CallStarted) -> None:
        record = self._record(event)
        record.started, record.request, record.decision = event, None, None
        record.attempts += 1
        self.conversations[event.scope].begun.add(event.call_id)

    def _call_finished(self, event: ev.CallFinished) -> None:
        record = self._record(event)
        record.finished = event
        side_effect = record.started is not None and not record.started.repeatable
        if (record.reviewed and event.outcome in ("ok", "denied", "unknown")) or (
            side_effect and event.outcome == "unknown"
        ):
            self._settle(record)
        elif side_effect and event.outcome == "ok":
            self._unsettled.append(record)
        self.conversations[event.scope].finished(event, record.started)

    def _settle(self, record: CallRecord) -> None:
        assert record.finished
        self.settled[signature(record.name, record.arguments)] = record.finished
        if record.started:
            self.settled[signature(record.name, record.started.arguments)] = record.finished

    def _new_attempt(self) -> None:
        """A new plan or a new attempt keeps the side effects of the ones before."""
        while self._unsettled:
            self._settle(self._unsettled.pop())

    def _noted(self, event: ev.Noted) -> None:
        self.memory[event.key] = event.text
        self.conversations[event.scope].noted(event)
        if event.lesson:
            self._new_attempt()

    def _remembered(self, event: ev.Remembered) -> None:
        self.memory[event.key] = event.value

    def _planned(self, event: ev.PlanMade) -> None:
        self.memory[f"plan {event.call_id}"] = event.steps
        self._new_attempt()

    def _plan_progressed(self, event: ev.PlanProgress) -> None:
        self.memory[f"plan {event.call_id} {event.step} {event.status}"] = True
        conversation = self.conversations[event.scope]
        if event.status == "done":
            conversation.plan_steps[event.step] = event
        else:
            conversation.plan_steps.pop(event.step, None)

    def _compacted(self, event: ev.Compacted) -> None:
        self.conversations[event.scope].compacted(event)
        self.call_ids.update(call.id for message in event.messages for call in message.calls)

    def _stopping(self, event: ev.Stopping) -> None:
        self.conversations[event.scope].stopping = event.reason

    def _ended(self, event: ev.RunEnded | ev.RunResumed) -> None:
        self.end = event if isinstance(event, ev.RunEnded) else None
        if self.end and self.end.text:
            self.conversations[""].answered(self.end.text)


_RULES: dict[type, Any] = {
    ev.RunStarted: State._started,
    ev.Delegated: State._delegated,
    ev.ToolsOffered: State._offered,
    ev.ModelReplied: State._replied,
    ev.ApprovalNeeded: State._asked_for_approval,
    ev.Decided: State._decided,
    ev.CallStarted: State._call_started,
    ev.CallFinished: State._call_finished,
    ev.Noted: State._noted,
    ev.Remembered: State._remembered,
    ev.PlanMade: State._planned,
    ev.PlanProgress: State._plan_progressed,
    ev.Compacted: State._compacted,
    ev.Stopping: State._stopping,
    ev.RunEnded: State._ended,
    ev.RunResumed: State._ended,
}
