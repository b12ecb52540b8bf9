"""A remote agent as the model sees it: one tool, and what its answers and questions look like.

The model cannot answer a question or give an approval by itself. It can only propose one, in a
call that waits for a person here.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from a2a import types
from a2a.client import Client
from a2a.types import TaskState
from a2a.utils.constants import INTERRUPTED_TASK_STATES, TERMINAL_TASK_STATES

from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media, clip, to_json
from callwright.redaction import redact_error
from callwright.remote.a2a_call import Call
from callwright.remote.a2a_http import Remote
from callwright.remote.a2a_parts import APPROVAL, data_part, portable, read_data, text_part
from callwright.remote.a2a_threads import Thread, needs_person
from callwright.tools.context import ToolContext
from callwright.tools.tool import Tool, public

_DESCRIPTION_TOKENS = 600
# The model has to copy it.
_QUESTION_CHARACTERS = 1000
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
    "question": {
        "type": "string",
        "description": "Only when you reply to a result's `question`: that text, copied whole.",
    },
}
_APPROVE = {
    "type": "array",
    "items": {"type": "object"},
    "description": "Only when a result lists `pending` calls: those to run, copied whole.",
}
_REPLY = (
    "Call this tool again with your reply as message, this thread, and this question copied whole. "
    "The user will then be asked to approve your reply."
)
_DECIDE = (
    "Call this tool again with this thread, and in approve the pending calls to run, copied whole. "
    "The user will then be asked. Those left out are refused, with message as the reason; "
    "approve=[] refuses all."
)
_WAIT = (
    "Tell the user so. Nobody here can decide it. When the user asks again, call this tool with "
    "this thread, which sends nothing and gives the task's state."
)


def make_tool(remote: Remote, name: str | None, approval: bool, timeout: float) -> Tool:
    card = remote.card
    gated = any(extension.uri == APPROVAL for extension in card.capabilities.extensions)

    def asks_person(thread: str, question: str, approve: Any = None) -> bool:
        return bool(approve) or needs_person(thread, question, marks_approvals=gated)

    async def ask(
        context: ToolContext,
        message: str,
        thread: str = "",
        approve: Any = None,
        question: str = "",
    ) -> Any:
        place = Thread.read(thread)
        _check(place, question, approve)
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
                    if place.kind == "context" and not gated:
                        await _check_nothing_waits(client, place.id, outgoing)
                    if await _address(client, outgoing, place, approve, gated=gated):
                        return _result(await _whole(client, await call.send(outgoing)))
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

    properties = _PARAMETERS | ({"approve": _APPROVE} if gated else {})
    skills = (f"- {skill.name}: {skill.description}" for skill in card.skills)
    about = "\n".join([f"Hands a task to the agent {card.name}. {card.description}", *skills])
    made = Tool(
        ask,
        name=name or card.name or "remote_agent",
        description=clip(about, _DESCRIPTION_TOKENS),
        parameters={"type": "object", "properties": properties, "required": ["message"]},
        approval=approval or asks_person,
        timeout=None,
        source="a2a",
    )
    return public(made)


def _check(place: Thread, question: str, approve: Any) -> None:
    if approve and place.kind != "task":
        raise ToolError("approve needs the thread of the result that listed those calls.")
    if not place.asks(question) if place.kind == "question" else question:
        raise ToolError(
            "Nothing was sent. To reply, copy both thread and question exactly from the result "
            "that asked. Otherwise leave question out."
        )


async def _check_nothing_waits(client: Client, context_id: str, message: types.Message) -> None:
    """Or a follow-up could answer a question that whoever approved it was not shown."""
    for state in sorted(INTERRUPTED_TASK_STATES):
        request = types.ListTasksRequest(context_id=context_id, status=state)
        try:
            tasks = (await client.list_tasks(request)).tasks
        except Exception:  # Version 0.3 has no such list. The follow-up has had its approval.
            return
        for listed in tasks:
            if (listed.context_id, listed.status.state) == (context_id, state):
                task = await _get(client, listed.id)
                if not _delivered(message, task):
                    raise _still_asking(task)


async def _address(
    client: Client, message: types.Message, place: Thread, approve: Any, *, gated: bool
) -> bool:
    """Places the message in its thread. False if it need not be sent."""
    if place.kind in ("", "context"):
        message.context_id = place.id
        return True
    task = await _get(client, place.id)
    message.task_id, message.context_id = task.id, task.context_id
    if place.kind == "wait" or _delivered(message, task) or _waits_for_others(task):
        return False
    if task.status.state in TERMINAL_TASK_STATES:
        if approve is not None:
            raise ToolError("Nothing was sent: that task has ended, and waits for no approval.")
        if place.kind == "question" or not gated:
            ending = f"The task is now {_state(task)}, and says: {_question(task)}"
            follow = f"To follow up, use the thread context:{task.context_id}"
            raise ToolError(f"Nothing was sent, as no reply is awaited. {ending}\n{follow}")
        message.task_id = ""
    elif pending := _pending(task):
        if approve is None or any(call not in pending for call in portable(approve)):
            raise ToolError(f"Nothing was sent. {_DECIDE} Pending: {to_json(pending)}")
        approved = [call["id"] for call in approve]
        denied = {c["id"]: message.parts[0].text for c in pending if c["id"] not in approved}
        message.parts[0].CopyFrom(data_part({"approve": approved, "deny": denied}))
    elif task.status.state not in INTERRUPTED_TASK_STATES:
        # By the time a "yes" arrived, the task might be waiting for approval.
        raise ToolError("Nothing was sent: that task is not waiting for a reply.")
    elif not place.asks(_question(task)):
        raise _still_asking(task)
    return True


async def _get(client: Client, task_id: str) -> types.Task:
    try:
        return await client.get_task(types.GetTaskRequest(id=task_id))
    except Exception as error:
        raise ToolError(redact_error(f"Nothing was sent: {error}")[:1000]) from None


async def _whole(client: Client, task: types.Task) -> types.Task:
    """A stream may leave out earlier artifacts, and the reply will be checked against them all."""
    if task.status.state in INTERRUPTED_TASK_STATES and not _pending(task):
        with suppress(ToolError):
            if (stored := await _get(client, task.id)).status.message == task.status.message:
                return stored if stored.status.state == task.status.state else task
    return task


def _delivered(message: types.Message, task: types.Task) -> bool:
    return any(earlier.message_id == message.message_id for earlier in task.history)


def _still_asking(task: types.Task) -> ToolError:
    return ToolError(f"Nothing was sent, as the agent now asks this: {to_json(_asking(task))}")


def _asking(task: types.Task) -> dict[str, Any]:
    question = _question(task)
    return {"thread": str(Thread.asking(task.id, question)), "question": question, "next": _REPLY}


def _question(task: types.Task) -> str:
    """With what the task has made so far, since it may ask only "Shall I send this?"."""
    made = [item for artifact in task.artifacts for item in _read(artifact.parts)]
    items = [*made, *(item for item in _read(task.status.message.parts) if item not in made)]
    words = (item for item in items if not isinstance(item, Media))
    text = "\n\n".join(item if isinstance(item, str) else to_json(item) for item in words)
    if (over := len(text) - _QUESTION_CHARACTERS) > 0:
        text = f"[The first {over:,} characters are left out.] {text[over:]}"
    signing_in = task.status.state == TaskState.TASK_STATE_AUTH_REQUIRED
    return f"[The agent needs authorization.] {text}".strip() if signing_in else text


def _state(task: types.Task) -> str:
    return TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower().replace("_", "-")


def _pending(task: types.Task) -> list[dict[str, Any]]:
    asking = task.status.message
    if APPROVAL not in asking.extensions:
        return []
    return [
        {key: call[key] for key in ("id", "name", "arguments", "outcome_unknown") if call.get(key)}
        for data in read_data(asking.parts)
        for call in data["pending"]
    ]


def _waits_for_others(task: types.Task) -> bool:
    return APPROVAL in task.status.message.extensions and not _pending(task)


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
    elif state not in INTERRUPTED_TASK_STATES:
        words = _joined([item for item in (*said, *made) if not isinstance(item, Media)])
        text = clip(
            redact_error(f"The agent's task ended as {_state(task)}. {words}".strip()), 2000
        )
        if state in (TaskState.TASK_STATE_FAILED, TaskState.TASK_STATE_CANCELED):
            raise OutcomeUnknown(f"{text}\nPart of it may have been done, so do not send it again.")
        raise ToolError(text)
    elif pending := _pending(task):
        result = {"pending": pending, "thread": f"task:{task.id}", "next": _DECIDE}
    elif _waits_for_others(task):
        notice = next((item for item in said if isinstance(item, str)), "")
        result = {"waiting": notice, "thread": f"wait:{task.id}", "next": _WAIT}
    else:
        result = _asking(task)
        if len(result["question"]) > _QUESTION_CHARACTERS:
            result["whole"] = content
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
