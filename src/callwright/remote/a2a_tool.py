"""A remote agent as the model sees it: one tool, and what its answers and questions look like.

The model may answer the agent's questions, but not its requests for approval. It can only pass
those on, in a call that waits for a person here.
"""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from a2a import types
from a2a.client import Client
from a2a.types import TaskState
from a2a.utils.constants import TERMINAL_TASK_STATES

from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media, clip, to_json
from callwright.redaction import redact_error
from callwright.remote.a2a_call import Call
from callwright.remote.a2a_http import Remote
from callwright.remote.a2a_parts import APPROVAL, data_part, portable, read_data, text_part
from callwright.tools.context import ToolContext
from callwright.tools.tool import Tool

_DESCRIPTION_TOKENS = 600
_PARAMETERS = {
    "message": {
        "type": "string",
        "minLength": 1,
        "description": "The whole task, or your reply; it sees nothing else.",
    },
    "thread": {
        "type": "string",
        "description": "To reply or follow up: `thread` from its last result. Else leave it out.",
    },
}
_APPROVE = {
    "type": "array",
    "items": {"type": "object"},
    "description": "Only when a result lists `pending` calls: those to run, copied whole.",
}
_REPLY = "Call this tool again with your reply as message, and this thread."
_DECIDE = (
    "Call this tool again with this thread, and in approve the pending calls to run, copied whole. "
    "The user will then be asked. Those left out are refused, with message as the reason; "
    "approve=[] refuses all."
)


def make_tool(remote: Remote, name: str | None, approval: bool, timeout: float) -> Tool:
    async def ask(context: ToolContext, message: str, thread: str = "", approve: Any = None) -> Any:
        async with remote.connect() as client:
            call = Call(client, context.progress)
            # The same on every attempt, so that an agent that knows the id starts nothing new.
            outgoing = types.Message(
                message_id=context.idempotency_key,
                role=types.Role.ROLE_USER,
                parts=[text_part(message)],
            )
            try:
                async with asyncio.timeout(timeout):
                    if await _address(client, outgoing, thread, approve):
                        return _result(await call.send(outgoing))
                    return _result(await call.wait(outgoing.task_id))
            except TimeoutError:
                await call.cancel()
                raise OutcomeUnknown(
                    f"The agent did not finish within {timeout:.3g} s. It may have acted, so do "
                    "not send it again."
                ) from None
            except asyncio.CancelledError:
                await call.cancel()
                raise

    card = remote.card
    gated = any(extension.uri == APPROVAL for extension in card.capabilities.extensions)
    properties = _PARAMETERS | ({"approve": _APPROVE} if gated else {})
    skills = (f"- {skill.name}: {skill.description}" for skill in card.skills)
    about = "\n".join([f"Hands a task to the agent {card.name}. {card.description}", *skills])
    return Tool(
        ask,
        name=name or card.name or "remote_agent",
        description=clip(about, _DESCRIPTION_TOKENS),
        parameters={"type": "object", "properties": properties, "required": ["message"]},
        approval=approval or (gated and (lambda approve: bool(approve))),
        timeout=None,
        source="a2a",
    )


async def _address(client: Client, message: types.Message, thread: str, approve: Any) -> bool:
    """Places the message in its thread. False if an earlier attempt delivered it."""
    kind, _, id_ = thread.partition(":")
    if thread and not (id_ and kind in ("task", "context")):
        raise ToolError("thread must be copied from this tool's last result, or left out.")
    if kind != "task":
        if approve:
            raise ToolError("approve needs the thread of the result that listed those calls.")
        message.context_id = id_
        return True
    try:
        task = await client.get_task(types.GetTaskRequest(id=id_))
    except Exception as error:
        raise ToolError(redact_error(f"Nothing was sent: {error}")[:1000]) from None
    message.task_id, message.context_id = task.id, task.context_id
    if any(earlier.message_id == message.message_id for earlier in task.history):
        return False
    if task.status.state in TERMINAL_TASK_STATES:
        if approve is not None:
            raise ToolError("Nothing was sent: that task has ended, and waits for no approval.")
        message.task_id = ""
    elif pending := _pending(task):
        if approve is None or any(call not in pending for call in portable(approve)):
            raise ToolError(f"Nothing was sent. {_DECIDE} Pending: {to_json(pending)}")
        approved = [call["id"] for call in approve]
        denied = {c["id"]: message.parts[0].text for c in pending if c["id"] not in approved}
        message.parts[0].CopyFrom(data_part({"approve": approved, "deny": denied}))
    elif task.status.state != TaskState.TASK_STATE_INPUT_REQUIRED:
        # By the time a "yes" arrived, the task might be waiting for approval.
        raise ToolError("Nothing was sent: that task is not waiting for a reply.")
    return True


def _pending(task: types.Task) -> list[dict[str, Any]]:
    asking = task.status.message
    if APPROVAL not in asking.extensions:
        return []
    return [
        {key: call[key] for key in ("id", "name", "arguments", "outcome_unknown") if call.get(key)}
        for data in read_data(asking.parts)
        for call in data["pending"]
    ]


def _result(task: types.Task) -> Any:
    state = task.status.state
    said = list(_read(task.status.message.parts))
    made = [item for artifact in task.artifacts for item in _read(artifact.parts)]
    if not (said or made) and state == TaskState.TASK_STATE_COMPLETED:
        last = [each for each in task.history[-1:] if each.role == types.Role.ROLE_AGENT]
        said = [item for each in last for item in _read(each.parts)]
    items = [*made, *(item for item in said if item not in made)]
    media = [item for item in items if isinstance(item, Media)]
    content = _joined([item for item in items if not isinstance(item, Media)])
    if state == TaskState.TASK_STATE_COMPLETED:
        result = {"answer": content, "thread": task.context_id and f"context:{task.context_id}"}
    elif state != TaskState.TASK_STATE_INPUT_REQUIRED:
        how = TaskState.Name(state).removeprefix("TASK_STATE_").lower().replace("_", "-")
        words = _joined([item for item in (*said, *made) if not isinstance(item, Media)])
        text = clip(redact_error(f"The agent's task ended as {how}. {words}".strip()), 2000)
        if state in (TaskState.TASK_STATE_FAILED, TaskState.TASK_STATE_CANCELED):
            raise OutcomeUnknown(f"{text}\nPart of it may have been done, so do not send it again.")
        raise ToolError(text)
    elif pending := _pending(task):
        result = {"pending": pending, "thread": f"task:{task.id}", "next": _DECIDE}
    else:
        result = {"question": content, "thread": f"task:{task.id}", "next": _REPLY}
    return [result, *media] if media else result


def _read(parts: Iterable[types.Part]) -> Iterator[Any]:
    """Text that follows text is joined as it is, since a stream cuts it anywhere."""
    for kind, run in groupby(parts, lambda part: part.WhichOneof("content")):
        if kind == "text":
            yield from filter(None, ["".join(part.text for part in run)])
        elif kind == "data":
            yield from read_data(list(run))
        elif kind:
            yield from map(_file, run)


def _file(part: types.Part) -> str | Media:
    """A link is passed on and never fetched."""
    label = " ".join(filter(None, ["File", part.filename, part.media_type]))
    if part.url:
        return f"[{label}: {part.url}]"
    if media := Media.sniff(part.raw, part.filename):
        return media
    if part.raw.startswith(b"%PDF-"):
        return Media.of(part.raw, "application/pdf", part.filename)
    try:
        return f"[{label}]\n{part.raw.decode('utf-8-sig')}"
    except UnicodeDecodeError:
        return f"[{label}: {len(part.raw):,} bytes that a model cannot read]"


def _joined(items: list[Any]) -> Any:
    if len(items) == 1:
        return items[0]
    return "\n\n".join(items) if all(isinstance(item, str) for item in items) else items
