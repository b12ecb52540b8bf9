"""A run's state: a fold over its events, with no I/O. calls.py has the life of a call."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from callwright import events as ev
from callwright.messages import INTERRUPTED, UNANSWERED, Usage, clip
from callwright.record.calls import CallEvent, CallRecord
from callwright.record.conversation import Conversation
from callwright.record.earlier import WHILE_WAITING, EarlierRun, account, since
from callwright.record.rounds import Rounds
from callwright.record.sources.collection import Sources
from callwright.result import Pending

# What a later turn is told of a call that has no result yet.
_WAITING = "Waiting: this call still waits for a person's approval, and runs once they give it."
_PART_WAITING = "Waiting: this call has begun, and part of it still waits for a person."
_UNANSWERED = "Waiting: the user has not answered this question, unless their next message does."
_ASKING = "Waiting: this call has begun, and goes on once the user has answered its question."
_DECIDED = "Waiting: a person has decided on this call, and its run is yet to act on that."
_NOT_BEGUN = "Not run yet: its run has not ended, and makes this call when it goes on."


class State:
    def __init__(self, history: Iterable[Iterable[ev.Event]] = ()) -> None:
        """`history` holds the events of the conversation's earlier runs, oldest first."""
        self.conversations = {"": Conversation()}
        self.call_ids: set[str] = set()
        self.sources = Sources()
        # The earlier runs in which a call waits for approval.
        self.waiting: tuple[EarlierRun, ...] = ()
        # Whether a key has been masked anywhere in the conversation.
        self.masked = False
        self._clear()
        self.extend(history)

    def extend(self, runs: Iterable[Iterable[ev.Event]]) -> None:
        for events in runs:
            for event in events:
                self.apply(event)

    def end_run(self) -> None:
        """Put the latest run behind, whether or not it has ended."""
        if self.seq:
            self.conversations[""].end_run(self.standing())
            start, pending, view = self.start, self.pending, self.conversations[""]
            if not (view.turns or self.final) and (text := account(self.calls.values())):
                view.tell(f"[That request is not finished.]\n{text}")  # A workflow has no replies.
            view.earlier.append(
                EarlierRun(
                    start.run_id,
                    self.seq,
                    self.calls,
                    open=not self.final or bool(pending),
                    has_documents=bool(start.documents),
                )
            )
            if any(not call.outcome_unknown for call in pending):
                self.waiting += (view.earlier[-1],)
            self._clear()

    def sequel(self) -> "State":
        """After `end_run`, a copy in which the next run can begin."""
        state = State()
        state.conversations[""] = self.conversations[""].copy()
        state.call_ids, state.sources = self.call_ids.copy(), self.sources.copy()
        state.masked, state.waiting = self.masked, self.waiting
        return state

    def _clear(self) -> None:
        self.conversations = {"": self.conversations[""]}
        self.rounds: dict[str, Rounds] = {}
        self.seq = 0
        # Seconds spent working, which leaves out pauses and the time after a crash.
        self.active = 0.0
        # Up to when they are counted; None from a pause, a failure or the end, until a resume.
        self._time: float | None = None
        self.end: ev.RunEnded | None = None
        # The start of the conversation's latest prompt, if that came after this run's.
        self.later_prompt = ""
        # The digests that each value in `context=` has had since it was last changed on purpose.
        self.context: dict[str, set[str]] = {}
        self.calls: dict[str, CallRecord] = {}
        self.requests: dict[str, ev.ApprovalNeeded] = {}
        self.decisions: dict[str, ev.Decided] = {}
        # The calls that a person denied, and those of unknown outcome.
        self.settled: list[CallRecord] = []
        # By path: the seq of the last call that wrote it.
        self.written: dict[str, int] = {}
        # The agents whose models have replied.
        self.heard: set[str] = set()
        # The ids of the calls that passed a conversation on.
        self.handed_over: set[str] = set()
        self.replies: dict[str, ev.ModelReplied] = {}
        self.memory: dict[str, Any] = {}
        # By the id of the call that made each: its steps; and each status that a step has had.
        self.plans: dict[str, list[dict[str, Any]]] = {}
        self.progress: set[tuple[str, str, str]] = set()
        self.scripts: dict[str, ev.ScriptMade] = {}
        self.usage_by_model: dict[str, Usage] = {}

    @property
    def final(self) -> bool:
        return self.end is not None and self.end.status != "paused"

    @property
    def pending(self) -> list[Pending]:
        waiting = filter(self.is_open, self.requests.values())
        return [self.as_pending(asked, self.note_on(asked)) for asked in waiting]

    @property
    def files(self) -> list[Path]:
        """Those that this run's calls made."""
        results = (call.finished for call in self.calls.values() if call.finished)
        return list(dict.fromkeys(Path(path) for result in results for path in result.files))

    def as_pending(self, asked: ev.ApprovalNeeded, note: str) -> Pending:
        return asked.pending(note, self.start.run_id, self.start.owner)

    def has_expired(self, now: float) -> bool:
        """Whether an approval has not come in time, which ends the run."""
        late = (each for each in self.requests.values() if each.expires and each.expires <= now)
        return not self.final and any(map(self.is_open, late))

    def unasked(self) -> list[ev.ApprovalNeeded]:
        """If the run has no writer: the questions that a resume would ask of its cut-off calls."""
        cut_off = (call for call in self.calls.values() if call.unattended and not call.decision)
        return [call.question_about_outcome() for call in cut_off]

    def note_on(self, asked: ev.ApprovalNeeded) -> str:
        went_on = self.later_prompt and f'The conversation went on: "{self.later_prompt}"'
        return " ".join(filter(None, [asked.note, went_on]))

    def is_open(self, asked: ev.ApprovalNeeded) -> bool:
        """Whether it waits for a decision."""
        call = self.calls[asked.call_id]
        waits = call.stage in ("waiting", "asking") or (call.stage == "in doubt" and self.final)
        return waits and asked is call.request

    def original(self, record: CallRecord) -> CallRecord:
        """The call whose result answered it, or else itself."""
        repeats = record.finished.repeats if record.finished else ""
        return self.calls[repeats] if repeats else record

    def has_finished(self, call_id: str) -> bool:
        return call_id in self.calls and self.calls[call_id].finished is not None

    def has_steps(self, call_id: str) -> bool:
        """Whether it is a plan, a script or a task for an agent."""
        return call_id in self.conversations or call_id in self.plans or call_id in self.scripts

    def lineage(self, scope: str) -> Iterator[str]:
        while scope:
            yield scope
            scope = self.conversations[scope].parent
        yield ""

    def route_to(self, scope: str) -> list[tuple[str, str]]:
        """For each agent on the way to this one, the tool that was called, if any, and its name."""
        scopes = reversed(list(self.lineage(scope)))
        return [(each and self.calls[each].name, self.conversations[each].agent) for each in scopes]

    def steps_of(self, call: CallRecord) -> list[CallRecord]:
        """The calls made within it. Two plans of one reply are not told apart."""
        if call.id in self.rounds:
            return [step for each in self.rounds[call.id].all for step in each.calls]

        def planned(step: CallRecord) -> bool:
            own, script = self.strand(call.scope, step), self.scripts.get(call.id)
            return own.startswith(script.prefix) if script else own not in self.call_ids

        return list(filter(planned, self.rounds[call.scope].all[-1].calls))

    def strand(self, scope: str, call: CallRecord) -> str:
        """The id of the call in `scope` that `call` is, or is made within."""
        return [call.id, *takewhile(lambda each: each != scope, self.lineage(call.scope))][-1]

    def interruption_of(self, call: CallRecord) -> str:
        if not self.has_steps(call.id):
            return UNANSWERED if call.is_midway else INTERRUPTED
        if done := account(step for step in self.steps_of(call) if step.side_effect):
            return f"Interrupted part of the way. Its only side effects:\n{done}"
        return "Interrupted before it had any side effect."

    def standing(self) -> dict[str, str]:
        """What there is to say of each call in the latest reply, if it has no result."""

        def describe(record: CallRecord) -> str:
            advice = WHILE_WAITING.format(record.id)
            if not record.started or record.is_midway:
                waits = _UNANSWERED if record.request and record.request.question else _WAITING
                waits = _ASKING if record.is_midway else waits
                return _DECIDED if record.decision else f"{waits} {advice}"
            if self.has_steps(record.id) and self.pending:
                done = account(step for step in self.steps_of(record) if step.side_effect)
                return f"{_PART_WAITING} {advice}" + (done and f"\nSo far:\n{done}")
            return self.interruption_of(record)

        return {
            id_: record.edit_note + describe(record)
            if (record := self.calls.get(id_))
            else _NOT_BEGUN
            for id_ in self.conversations[""].open
        }

    def apply(self, event: ev.Event) -> None:
        if isinstance(event, ev.RunStarted):
            self.end_run()
        if isinstance(event, (ev.RunStarted, ev.RunResumed)):
            self._time = event.time
        elif self._time is not None and self._shows_work(event):
            self.active += max(0.0, event.time - self._time)
            self._time = event.time
        if isinstance(event, (ev.RunEnded, ev.RunFailed)):
            self._time = None
        self.seq = event.seq
        self.masked |= event.masked
        if rule := _RULES.get(type(event)):
            rule(self, event)
        self.sources.take(event, self.calls, self.conversations)

    def _shows_work(self, event: ev.Event) -> bool:
        """A decision comes to live and dead runs alike, so the event after it tells."""
        if event.seq == 2 and isinstance(event, ev.RunEnded) and self.start.attached is None:
            return event.reason != "cancelled"  # In a queue, in a record from before `idle`.
        return not (event.idle or isinstance(event, ev.Decided))

    def _started(self, event: ev.RunStarted) -> None:
        self.start = event
        self._saw_context(event)
        conversation = self.conversations[""]
        conversation.agent = event.speaker or event.agent
        self.rounds[""] = Rounds(conversation.agent)
        conversation.begin(event.instructions, event.messages, "", event.previews)
        conversation.documents |= event.documents
        conversation.kept += sum(len(page) for pages in event.documents.values() for page in pages)
        conversation.held_back |= bool(event.documents or event.previews)
        self.call_ids.update(call.id for message in event.messages for call in message.calls)

    def _resumed(self, event: ev.RunResumed) -> None:
        self.end = None
        for label, digest in event.context.items():
            if digest not in self.context.get(label, ()):
                # It was let in, so it stands in place of what was there.
                self.context = {k: v for k, v in self.context.items() if k in event.context}
                self.context[label] = {digest}

    def _saw_context(self, event: ev.RunStarted | ev.RunEnded | ev.RunFailed) -> None:
        """The run's own tools may have changed it, and it is the same context still."""
        for label, digest in event.context.items():
            self.context.setdefault(label, set()).add(digest)

    def _delegated(self, event: ev.Delegated) -> None:
        self.rounds[event.scope] = Rounds(event.agent)
        conversation = self.conversations[event.scope] = Conversation()
        conversation.begin(event.instructions, event.messages, event.parent)
        conversation.began, conversation.agent = self.active, event.agent

    def _handed_over(self, event: ev.HandedOver) -> None:
        self.handed_over.add(event.call_id)
        self.rounds[event.scope].agent = event.agent
        self.conversations[event.scope].hand_over(event)

    def _instructed(self, event: ev.Instructed) -> None:
        self.conversations[event.scope].instruct(event.text)

    def _offered(self, event: ev.ToolsOffered) -> None:
        conversation = self.conversations[event.scope]
        conversation.offered, conversation.functions = event.names, event.functions
        conversation.last_offered = event.names if event.lasting else []
        conversation.specs |= {spec["name"]: spec for spec in event.specs}

    def _replied(self, event: ev.ModelReplied) -> None:
        self.replies[event.key] = event
        self.heard.add(self.rounds[event.scope].agent)
        self.call_ids.update(call.id for call in event.message.calls)
        earlier = self.usage_by_model.get(event.model)
        self.usage_by_model[event.model] = earlier + event.usage if earlier else event.usage
        for scope in self.lineage(event.scope):
            self.conversations[scope].count(event.usage)
        if not event.aside:
            self.conversations[event.scope].replied(event)
            self.rounds[event.scope].open(event.seq, event.message.calls)

    def _advance(self, event: CallEvent) -> CallRecord:
        about = self.requests[event.id] if isinstance(event, ev.Decided) else event
        if (record := self.calls.get(about.call_id)) is None:
            arguments = getattr(about, "arguments", {})
            record = CallRecord(about.call_id, about.name, about.scope, arguments, self.active)
            self.calls[about.call_id] = record
            for scope in self.lineage(about.scope):
                self.rounds[scope].all[-1].calls.append(record)
        record.advance(event)
        if record.request and not record.decision:
            self.requests[record.request.id] = record.request
            self.decisions.pop(record.request.id, None)
        return record

    def _decided(self, event: ev.Decided) -> None:
        self._advance(event)
        self.decisions[event.id], self.end = event, None

    def _call_started(self, event: ev.CallStarted) -> None:
        record = self._advance(event)
        if not event.repeatable:
            self._acted(record)

    def _acted(self, record: CallRecord) -> None:
        for scope in self.lineage(record.scope):
            self.rounds[scope].last_effect = record

    def _call_finished(self, event: ev.CallFinished) -> None:
        late = self.has_finished(event.call_id)
        record = self._advance(event)
        if late:
            told = f"[{record}, which was interrupted, took effect: {clip(event.text, 1000)}]"
            self.conversations[""].tell(told)
            return
        if (record.reviewed and event.outcome == "denied") or (
            record.weighty and event.outcome == "unknown"
        ):
            self.settled.append(record)
        elif record.reviewed and event.outcome == "ok" and not record.side_effect:
            self._acted(record)
        if record.side_effect and event.outcome == "ok":
            self.written |= dict.fromkeys(event.contents, event.seq)
            for scope in self.lineage(record.scope):
                self.rounds[scope].all[-1].acted = True
        if script := self.scripts.get(event.call_id):
            self.rounds[event.scope].script_ended(script, failed=event.is_error)
        self.conversations[event.scope].finished(event, record.started)

    def _noted(self, event: ev.Noted) -> None:
        self.memory[event.key] = event.text
        self.conversations[event.scope].noted(event)
        if event.lesson:
            rounds = self.rounds[event.scope]
            rounds.open(event.seq, [])
            rounds.lessons.append(len(rounds.all) - 1)

    def _remembered(self, event: ev.Remembered) -> None:
        self.memory[event.key] = event.value

    def _planned(self, event: ev.PlanMade) -> None:
        self.plans[event.call_id] = event.steps
        self.rounds[event.scope].all[-1].steps += event.steps

    def _scripted(self, event: ev.ScriptMade) -> None:
        self.scripts[event.call_id] = event
        self.rounds[event.scope].all[-1].steps += event.steps

    def _plan_progressed(self, event: ev.PlanProgress) -> None:
        self.progress.add((event.call_id, event.step, event.status))
        step = next(s for s in self.plans[event.call_id] if s["id"] == event.step)
        self.rounds[event.scope].progressed(step["tool"], event.status)
        conversation = self.conversations[event.scope]
        if event.status == "done":
            conversation.plan_steps[event.step] = event
        else:
            conversation.plan_steps.pop(event.step, None)

    def _compacted(self, event: ev.Compacted) -> None:
        self.conversations[event.scope].compacted(event)
        if event.messages and not event.scope:
            view = self.conversations[""]
            calls = since(view.earlier, event, self.start.time)
            for call in calls:
                if call.finished:
                    view.note_effect(call.started, call.finished)
            if calls:
                view.tell(f"[Calls from earlier turns, as they stand now:]\n{account(calls)}")
        self.call_ids.update(call.id for message in event.messages for call in message.calls)

    def _stopping(self, event: ev.Stopping) -> None:
        self.conversations[event.scope].stopping = event.reason

    def _ended(self, event: ev.RunEnded) -> None:
        self.end = event
        self._saw_context(event)
        if event.text:
            self.conversations[""].answered(event.text, cut_short=event.reason == "cancelled")


_RULES: dict[type, Any] = {
    ev.RunStarted: State._started,
    ev.Delegated: State._delegated,
    ev.HandedOver: State._handed_over,
    ev.Instructed: State._instructed,
    ev.ToolsOffered: State._offered,
    ev.ModelReplied: State._replied,
    ev.ApprovalNeeded: State._advance,
    ev.Decided: State._decided,
    ev.CallStarted: State._call_started,
    ev.CallFinished: State._call_finished,
    ev.Noted: State._noted,
    ev.Remembered: State._remembered,
    ev.PlanMade: State._planned,
    ev.PlanProgress: State._plan_progressed,
    ev.ScriptMade: State._scripted,
    ev.Compacted: State._compacted,
    ev.Stopping: State._stopping,
    ev.RunEnded: State._ended,
    ev.RunFailed: State._saw_context,
    ev.RunResumed: State._resumed,
}
