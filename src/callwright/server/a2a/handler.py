"""A2A's methods, for one caller and one agent.

The SDK's own handler keeps tasks in a store that resumes nothing. Here a task is a run.
"""

import asyncio
import hashlib
import logging
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager, suppress
from copy import deepcopy
from typing import Any, NoReturn

from a2a import types
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers.request_handler import RequestHandler, validate_request_params
from a2a.types import TaskState
from a2a.utils import errors
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE, TERMINAL_TASK_STATES
from a2a.utils.task import (
    ListTasksCursor,
    apply_history_length,
    decode_list_tasks_cursor,
    encode_list_tasks_cursor,
    validate_history_length,
    validate_page_size,
)

from callwright import background
from callwright.errors import ConfigError, Overloaded, RunError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.journal import RunInfo
from callwright.redaction import redact_error
from callwright.server.a2a import tasks
from callwright.server.a2a.delivery import Config
from callwright.server.a2a.intake import Intake, check_id
from callwright.server.a2a.shown import Shown
from callwright.server.a2a.tasks import Record, Update, Updates
from callwright.server.a2a.webhooks import Webhooks

MAX_LISTED = 10_000

_UNREADABLE_KINDS = ("file_format", "file_not_text", "file_no_reader")


class Handler(RequestHandler):
    def __init__(
        self, host: Hosting, agent: str, owner: str, webhooks: Webhooks | None, shown: Shown
    ) -> None:
        self._host, self._agent, self._owner, self._webhooks = host, agent, owner, webhooks
        self._intake, self._shown = Intake(host, agent, owner, shown), shown
        # Whether the request was turned away for now, which HTTP must say too.
        self.overloaded = False

    @validate_request_params
    async def on_message_send(
        self, params: types.SendMessageRequest, context: ServerCallContext
    ) -> types.Task:
        with self._translating():
            record = await self._accept(params, context)
            if not params.configuration.return_immediately:
                await self._host.wait(record.id, record.info.seq)
                record = await self._intake.read(record.id)
            return await self._show(record, params.configuration)

    @validate_request_params
    async def on_message_send_stream(
        self, params: types.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[types.Task | Update]:
        with self._translating():
            record = await self._accept(params, context)
            async with aclosing(self._stream(record, params.configuration)) as stream:
                async for update in stream:
                    yield update

    @validate_request_params
    async def on_subscribe_to_task(
        self, params: types.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[types.Task | Update]:
        with self._translating():
            record = await self._intake.read(params.id)
            if record.state in TERMINAL_TASK_STATES:
                raise errors.UnsupportedOperationError("The task has ended. Get it instead.")
            async with aclosing(self._stream(record, None)) as stream:
                async for update in stream:
                    yield update

    @validate_request_params
    async def on_get_task(
        self, params: types.GetTaskRequest, context: ServerCallContext
    ) -> types.Task:
        validate_history_length(params)
        with self._translating():
            return await self._show(await self._intake.read(params.id), params)

    @validate_request_params
    async def on_cancel_task(
        self, params: types.CancelTaskRequest, context: ServerCallContext
    ) -> types.Task:
        with self._translating():
            record = await self._intake.read(params.id)
            if record.state not in TERMINAL_TASK_STATES:
                await self._host.cancel(record.id)
                record = await self._intake.read(record.id)
            if record.state != TaskState.TASK_STATE_CANCELED:
                raise errors.TaskNotCancelableError("The task has already ended.")
            return await _task(record, None)

    async def on_list_tasks(
        self, params: types.ListTasksRequest, context: ServerCallContext
    ) -> types.ListTasksResponse:
        size = params.page_size if params.HasField("page_size") else DEFAULT_LIST_TASKS_PAGE_SIZE
        validate_page_size(size)
        validate_history_length(params)
        with self._translating():
            found = await self._matching(params)
            page = types.ListTasksResponse(page_size=size, total_size=len(found))
            if params.page_token:
                if not (cursor := decode_list_tasks_cursor(params.page_token)):
                    raise ConfigError("pageToken must be the nextPageToken of an earlier page.")
                found = [info for info in found if _place(info).sort_key() < cursor.sort_key()]
            for info in found[:size]:
                with suppress(RunNotFound):  # Deleted just now.
                    record = await self._intake.read(info.id)
                    page.tasks.append(await _task(record, params, params.include_artifacts))
            if len(found) > size:
                page.next_page_token = encode_list_tasks_cursor(_place(found[size - 1]))
            return page

    async def on_create_task_push_notification_config(
        self, params: Config, context: ServerCallContext
    ) -> Config:
        with self._translating():
            hooks, info = self._hooks, await self._intake.info(params.task_id)
            await hooks.check(self._owner, info.id, _named(params, info.id, context))
            await hooks.add(info, params, legacy=_is_legacy(context))
            return params

    async def on_get_task_push_notification_config(
        self, params: types.GetTaskPushNotificationConfigRequest, context: ServerCallContext
    ) -> Config:
        with self._translating():
            for config in await self._hooks.configs(await self._intake.info(params.task_id)):
                if params.id in ("", config.id):  # 0.3 may name none.
                    return config
            raise errors.TaskNotFoundError("The task has no such webhook. One ends with its task.")

    async def on_list_task_push_notification_configs(
        self, params: types.ListTaskPushNotificationConfigsRequest, context: ServerCallContext
    ) -> types.ListTaskPushNotificationConfigsResponse:
        with self._translating():
            configs = await self._hooks.configs(await self._intake.info(params.task_id))
            return types.ListTaskPushNotificationConfigsResponse(configs=configs)

    async def on_delete_task_push_notification_config(
        self, params: types.DeleteTaskPushNotificationConfigRequest, context: ServerCallContext
    ) -> None:
        with self._translating():
            await self._hooks.delete(await self._intake.info(params.task_id), params.id)

    async def on_get_extended_agent_card(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.UnsupportedOperationError("This agent has only its public card.")

    @property
    def _hooks(self) -> Webhooks:
        if not self._webhooks:
            raise errors.PushNotificationNotSupportedError("Stream the task, or poll it, instead.")
        return self._webhooks

    async def _accept(self, params: types.SendMessageRequest, context: ServerCallContext) -> Record:
        validate_history_length(params.configuration)
        if not params.configuration.HasField("task_push_notification_config"):
            return (await self._intake.take(params.message))[0]
        hooks, config = self._hooks, params.configuration.task_push_notification_config
        if task_id := params.message.task_id:
            await self._intake.info(task_id)
        await hooks.check(self._owner, task_id, _named(deepcopy(config), task_id, context))

        async def take() -> Record:
            record, had_ended = await self._intake.take(params.message)
            if not had_ended:  # Else its webhook has been told, and is gone.
                named = _named(config, record.id, context)
                await hooks.add(record.info, named, legacy=_is_legacy(context))
            return record

        return await asyncio.shield(self._host.live.errand(take()))  # Even if its caller hangs up.

    async def _show(self, record: Record, wanted: Any) -> types.Task:
        task = await _task(record, wanted)
        if record.state == TaskState.TASK_STATE_INPUT_REQUIRED:
            self._shown.note(record)
        return task

    async def _stream(self, record: Record, wanted: Any) -> AsyncGenerator[types.Task | Update]:
        task = await self._show(record, wanted)
        yield task
        updates = Updates(record)
        if record.state == TaskState.TASK_STATE_WORKING:
            async with aclosing(self._host.follow(record.id, record.info.seq)) as events:
                async for event in events:
                    for update in updates.of(event):
                        yield update
            task = await self._show(await self._intake.read(record.id), None)
        else:
            task = types.Task(status=task.status)
        for update in updates.closing(task):
            yield update

    async def _matching(self, params: types.ListTasksRequest) -> list[RunInfo]:
        """Most recently changed first."""
        journal, equal = self._host.journal, {"agent": self._agent, "owner": self._owner}
        if params.context_id:
            check_id("contextId", params.context_id)
            equal["conversation"] = tasks.conversation_of(self._agent, params.context_id)
        since = params.status_timestamp_after.ToNanoseconds()
        found = [
            info
            for info in await journal.call(journal.runs, limit=MAX_LISTED, **equal)
            if tasks.is_task(info)
            and params.status in (TaskState.TASK_STATE_UNSPECIFIED, tasks.state_of(info))
            and (_place(info).timestamp_ns or 0) >= since
        ]
        return sorted(found, key=lambda info: _place(info).sort_key(), reverse=True)

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except errors.A2AError:
            raise
        except RunNotFound:
            raise errors.TaskNotFoundError("This agent has no task with that id.") from None
        except Overloaded as error:
            self.overloaded = True
            raise errors.InternalError(str(error)) from None
        except (ConfigError, RunError) as error:
            if error.code in _UNREADABLE_KINDS:
                raise errors.ContentTypeNotSupportedError(redact_error(str(error))) from None
            raise errors.InvalidParamsError(redact_error(str(error))) from None
        except Exception as error:
            cause = redact_error(f"{type(error).__name__}: {error}")
            logging.getLogger("callwright").warning("An A2A request failed. %r", cause)
            raise errors.InternalError(cause) from None


async def _task(record: Record, wanted: Any, artifacts: bool = True) -> types.Task:
    task = await background.in_thread(record.task, artifacts=artifacts)
    return apply_history_length(task, wanted)


def _is_legacy(context: ServerCallContext) -> bool:
    return "/" in context.state["method"]


def _named(config: Config, task_id: str, context: ServerCallContext) -> Config:
    """With no id, 0.3 has one webhook for a task, and 1.0 one for each address."""
    check_id("A webhook's id", config.id)
    usual = task_id if _is_legacy(context) else hashlib.sha256(config.url.encode()).hexdigest()[:32]
    config.task_id, config.id, config.tenant = task_id, config.id or usual, ""
    return config


def _place(info: RunInfo) -> ListTasksCursor:
    return ListTasksCursor(round(info.updated * 1e6) * 1000, info.id)
