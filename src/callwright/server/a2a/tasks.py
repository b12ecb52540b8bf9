"""A run's events as an A2A task, and as the updates of its stream. No task is stored."""

import json
import mimetypes
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from a2a import types
from a2a.types import TaskState

from callwright import events as ev
from callwright.errors import ConfigError, RunNotFound
from callwright.hosting import files
from callwright.hosting.questions import to_ask
from callwright.journal import Journal, RunInfo
from callwright.messages import encodable, to_json
from callwright.record.state import State
from callwright.remote.a2a_parts import APPROVAL, data_part, text_part
from callwright.result import Pending
from callwright.server.a2a.approval import is_question, question

MAX_FILE_BYTES = 20 * 2**20

Update = types.TaskStatusUpdateEvent | types.TaskArtifactUpdateEvent

_ANSWER = "answer"
_STATES = {
    "running": TaskState.TASK_STATE_WORKING,
    "paused": TaskState.TASK_STATE_INPUT_REQUIRED,
    "done": TaskState.TASK_STATE_COMPLETED,
}


def conversation_of(agent: str, context_id: str) -> str:
    """Named after the agent too, or one agent could be asked what another was told."""
    return f"a2a/{agent}/{context_id}"


def is_task(info: RunInfo) -> bool:
    return info.conversation.startswith(conversation_of(info.agent, ""))


def state_of(info: RunInfo) -> TaskState:
    if (info.status, info.reason) == ("stopped", "cancelled"):
        return TaskState.TASK_STATE_CANCELED
    return _STATES.get(info.status, TaskState.TASK_STATE_FAILED)


class Record:
    """One reading of a run, so that everything derived from it agrees."""

    def __init__(self, journal: Journal, events: Sequence[ev.Event]) -> None:
        assert isinstance(events[0], ev.RunStarted)
        self.start, self._events, self._journal = events[0], events, journal
        self.info = RunInfo.of(self.start, "")
        # By the id and the digest of the message that carried them.
        self.replies: dict[tuple[str, str], list[ev.Decided]] = {}
        for event in events:
            self.info.advance(event)
            if isinstance(event, ev.Decided):
                carrier = event.message_id or str(event.seq), event.message_digest
                self.replies.setdefault(carrier, []).append(event)
        self.id, self.state = self.info.id, state_of(self.info)
        self.context_id = self.info.conversation.removeprefix(conversation_of(self.info.agent, ""))
        self.request: dict[str, str] = self.start.meta.get("a2a", {})
        # What each of the task's messages and updates says that it belongs to.
        self.ids: dict[str, Any] = {"task_id": self.id, "context_id": self.context_id}

    @property
    def pending(self) -> list[Pending]:
        return State([self._events]).pending

    def asked_at(self, seq: int) -> set[str]:
        """The ids of the calls that its status then put to the caller."""
        return {call.id for call in to_ask(State([self._events[:seq]]).pending)}

    @property
    def first_rest(self) -> int:
        """The seq that the caller's last message led to, or 0 if someone else decided first."""
        rest, is_own = 0, True
        for event in self._events:
            if isinstance(event, ev.Decided):
                is_own = bool(event.message_digest)
                rest = 0 if is_own else rest
            elif is_own and isinstance(event, ev.RunEnded | ev.RunFailed):
                rest, is_own = event.seq, False
        return rest

    def task(self, *, artifacts: bool = True) -> types.Task:
        """This reads the files that the run made, so call it off the event loop."""
        status = types.TaskStatus(state=self.state, message=self._explanation())
        status.timestamp.FromMicroseconds(round(self.info.updated * 1e6))
        task = types.Task(
            id=self.id, context_id=self.context_id, status=status, history=self._history()
        )
        if artifacts:
            if answer := self._answer():
                task.artifacts.add(artifact_id=_ANSWER, name=_ANSWER, parts=answer)
            task.artifacts.extend(self._files())
        return task

    def message(self, id_: str, parts: Sequence[types.Part], *, user: bool) -> types.Message:
        role = types.Role.ROLE_USER if user else types.Role.ROLE_AGENT
        return types.Message(message_id=id_, role=role, parts=parts, **self.ids)

    def _said(self, *parts: types.Part) -> types.Message:
        return self.message(f"{self.id}-{self.info.seq}", parts, user=False)

    def _explanation(self) -> types.Message | None:
        last = self._events[-1]
        if isinstance(last, ev.RunFailed):
            return self._said(text_part(f"{last.error}: {last.message}"))
        if self.state == TaskState.TASK_STATE_FAILED:
            return self._said(text_part(f"The task stopped early ({self.info.reason})."))
        if self.state != TaskState.TASK_STATE_INPUT_REQUIRED:
            return None
        asking = self._said(*question(pending := self.pending))
        if not is_question(pending):
            asking.extensions.append(APPROVAL)
        return asking

    def _history(self) -> Iterator[types.Message]:
        asked = text_part(self.request.get("text", self.start.messages[-1].text))
        yield self.message(self.request.get("message_id", self.id), [asked], user=True)
        requests = [event for event in self._events if isinstance(event, ev.ApprovalNeeded)]
        questions = {each.id for each in requests if each.question}
        for_approvers = {each.id for each in requests if each.approvers is not None}
        for (id_, _), decisions in self.replies.items():
            # An approver's decision is no message of the user's.
            if own := [
                _worded(d, d.id in questions) for d in decisions if d.id not in for_approvers
            ]:
                yield self.message(id_, [text_part(", ".join(own))], user=True)
        if self.state == TaskState.TASK_STATE_COMPLETED:
            yield self._said(*self._answer())

    def _answer(self) -> list[types.Part]:
        end = self._events[-1]
        if not (isinstance(end, ev.RunEnded) and (end.text or end.status == "done")):
            return []
        return [data_part(json.loads(end.text)) if end.is_json else text_part(end.text)]

    def _files(self) -> Iterator[types.Artifact]:
        if self.state == TaskState.TASK_STATE_WORKING:
            return
        calls = (event for event in self._events if isinstance(event, ev.CallFinished))
        room = MAX_FILE_BYTES
        for number, (path, call) in enumerate({f: c for c in calls for f in c.files}.items()):
            name = encodable(Path(path).name)
            try:
                with files.copy_of(self._journal, self.id, call, path, room) as copy:
                    mime = mimetypes.guess_type(name)[0] or "application/octet-stream"
                    part = types.Part(raw=copy.read(), filename=name, media_type=mime)
            except files.TooLarge:
                limit = MAX_FILE_BYTES // 2**20
                part = text_part(f"{name} is left out: a task carries {limit} MB of files.")
            except (ConfigError, RunNotFound) as refusal:
                part = text_part(str(refusal))
            room -= len(part.raw)
            yield types.Artifact(artifact_id=f"file{number + 1}", name=name, parts=[part])


class Updates:
    """The answer streams as one artifact. A chunk that does not append replaces the draft."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._draft: list[str] = []
        self._sent = 0

    def of(self, event: ev.Event) -> Iterator[Update]:
        if isinstance(event, ev.CallStarted):
            yield self._working(f"Calling {event.name}", event)
        elif isinstance(event, ev.ToolProgress):
            yield self._working(event.text, event)
        elif event.scope:
            return
        elif isinstance(event, ev.TextDelta):
            yield self._chunk(event.text, append=bool(self._draft))
            self._draft.append(event.text)
        elif self._draft and _discards_draft(event):
            self._draft = []
            yield self._chunk("", append=False)

    def closing(self, task: types.Task) -> Iterator[Update]:
        artifacts = list(task.artifacts)
        answer = next((each for each in artifacts if each.artifact_id == _ANSWER), None)
        if answer and self._draft and list(answer.parts) == [text_part("".join(self._draft))]:
            artifacts.remove(answer)
            yield self._chunk("", append=True, last=True)
        elif self._draft and not answer:
            yield self._chunk("", append=False)
        for artifact in artifacts:
            yield self._artifact(artifact, append=False, last=True)
        yield self._status(task.status)

    def _chunk(self, text: str, *, append: bool, last: bool = False) -> Update:
        artifact = types.Artifact(artifact_id=_ANSWER, name=_ANSWER, parts=[text_part(text)])
        return self._artifact(artifact, append=append, last=last)

    def _artifact(self, artifact: types.Artifact, *, append: bool, last: bool) -> Update:
        return types.TaskArtifactUpdateEvent(
            artifact=artifact, append=append, last_chunk=last, **self._record.ids
        )

    def _working(self, text: str, event: ev.Event) -> Update:
        self._sent += 1
        id_ = f"{self._record.id}-{event.time}-{self._sent}"
        message = self._record.message(id_, [text_part(text)], user=False)
        return self._status(types.TaskStatus(state=TaskState.TASK_STATE_WORKING, message=message))

    def _status(self, status: types.TaskStatus) -> Update:
        return types.TaskStatusUpdateEvent(status=status, **self._record.ids)


def _worded(decision: ev.Decided, is_answer: bool) -> str:
    if is_answer and decision.verdict == "result":
        return decision.value if isinstance(decision.value, str) else to_json(decision.value)
    return f"{decision.verdict} {decision.id}"


def _discards_draft(event: ev.Event) -> bool:
    if isinstance(event, ev.ModelReplied):
        return bool(event.message.calls)
    return isinstance(event, ev.Retrying | ev.ModelAsked)
