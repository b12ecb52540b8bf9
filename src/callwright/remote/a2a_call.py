"""One message to a remote agent, seen through until its task ends or asks something."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import Any

from a2a import types
from a2a.client import A2AClientError, Client
from a2a.helpers import get_message_text, get_text_parts
from a2a.utils import errors
from a2a.utils.constants import INTERRUPTED_TASK_STATES, TERMINAL_TASK_STATES

from callwright.errors import OutcomeUnknown, ToolError
from callwright.net import retries
from callwright.redaction import redact, redact_error
from callwright.remote.a2a_http import Refused, TooLarge

_SETTLED = TERMINAL_TASK_STATES | INTERRUPTED_TASK_STATES
_CANCEL_SECONDS = 3
_SHOWN = 200
_KEPT = 4096  # More than is shown, so that a key is masked whole before the text is cut.


class Call:
    def __init__(self, client: Client, report: Callable[[str], None]) -> None:
        self._client, self._report = client, report
        # A reply with no task is kept as a completed task with no id.
        self._task = types.Task()
        self._artifacts: dict[str, types.Artifact] = {}
        self._tail = ""

    async def send(self, message: types.Message) -> types.Task:
        try:
            await self._listen(message)
        except Exception as error:
            if not self._task.id:
                raise (ToolError if _started_nothing(error) else OutcomeUnknown)(
                    _trouble(error)
                ) from None
            if isinstance(error, TooLarge):
                raise OutcomeUnknown(_trouble(error)) from None
            self._task.ClearField("status")
        if self._task.status.state in _SETTLED:
            self._task.artifacts.extend(self._artifacts.values())
            return self._task
        if not self._task.id:
            raise OutcomeUnknown(_trouble(EOFError("it sent no answer")))
        return await self.wait(self._task.id)

    async def wait(self, task_id: str) -> types.Task:
        """Polls, and outlasts a server that restarts. The message is never sent again."""
        self._task.id, polls = task_id, 0
        while True:
            try:
                task = await self._client.get_task(types.GetTaskRequest(id=task_id))
                if task.status.state in _SETTLED:
                    return task
                self._report_status(task.status)
            except (Refused, A2AClientError, errors.InternalError):
                pass
            except Exception as error:
                raise OutcomeUnknown(_trouble(error)) from None
            await asyncio.sleep(retries.pause(polls := polls + 1, first=0.05, longest=2))

    async def cancel(self) -> None:
        if self._task.id:
            with suppress(Exception):
                async with asyncio.timeout(_CANCEL_SECONDS):
                    await self._client.cancel_task(types.CancelTaskRequest(id=self._task.id))

    async def _listen(self, message: types.Message) -> None:
        updates: Any = self._client.send_message(types.SendMessageRequest(message=message))
        async with aclosing(updates):
            async for update in updates:
                # Not at a whole task: after a reply, some servers first repeat their question.
                if self._apply(update) and self._task.status.state in _SETTLED:
                    return

    def _apply(self, update: types.StreamResponse) -> bool:
        task, kind = self._task, update.WhichOneof("payload")
        if kind == "task":
            task.CopyFrom(update.task)
            task.ClearField("artifacts")
            self._artifacts = {each.artifact_id: each for each in update.task.artifacts}
        elif kind == "message":
            task.context_id = update.message.context_id or task.context_id
            done = types.TaskState.TASK_STATE_COMPLETED
            task.status.CopyFrom(types.TaskStatus(state=done, message=update.message))
        elif kind == "status_update":
            change = update.status_update
            task.id, task.context_id = change.task_id, change.context_id
            self._report_status(change.status)
        elif kind == "artifact_update":
            self._add(update.artifact_update)
        return kind in ("message", "status_update")

    def _add(self, chunk: types.TaskArtifactUpdateEvent) -> None:
        self._task.id, artifact = chunk.task_id, chunk.artifact
        if chunk.append and artifact.artifact_id in self._artifacts:
            self._artifacts[artifact.artifact_id].parts.extend(artifact.parts)
        else:
            self._artifacts[artifact.artifact_id], self._tail = artifact, ""
        if text := "".join(get_text_parts(artifact.parts)):
            self._tail = (self._tail + text)[-_KEPT:]
            self._report(redact(self._tail)[-_SHOWN:])

    def _report_status(self, status: types.TaskStatus) -> None:
        text = get_message_text(status.message)
        if text and status.state not in _SETTLED and status.message != self._task.status.message:
            self._report(redact(text)[:_SHOWN])
        self._task.status.CopyFrom(status)


def _started_nothing(error: Exception) -> bool:
    if isinstance(error, A2AClientError):
        return getattr(getattr(error.__cause__, "response", None), "status_code", 0) in (400, 404)
    unclear = errors.InternalError | errors.InvalidAgentResponseError
    return isinstance(error, Refused | errors.A2AError) and not isinstance(error, unclear)


def _trouble(error: Exception) -> str:
    cause = redact_error(str(error)).partition("\n")[0][:1000].rstrip(". :") or type(error).__name__
    if _started_nothing(error):
        return f"The agent did not take the message: {cause}."
    return f"The agent's answer was lost: {cause}. It may have acted, so do not send it again."
