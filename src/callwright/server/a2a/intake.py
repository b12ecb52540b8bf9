"""Finds a caller's tasks, and has each message start one or answer one, once."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from a2a import types
from a2a.types import TaskState
from a2a.utils import errors
from a2a.utils.constants import TERMINAL_TASK_STATES

from callwright.agent.attachments import MAX_FILES
from callwright.errors import ConfigError, RunBusy, RunError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.journal import RunInfo
from callwright.remote.a2a_parts import read_data
from callwright.server import access
from callwright.server.a2a import approval, tasks
from callwright.server.a2a.repeats import Place, Sent
from callwright.server.a2a.shown import Shown
from callwright.server.a2a.tasks import Record

MAX_ID_LENGTH = 128


class Intake:
    def __init__(self, host: Hosting, agent: str, owner: str, shown: Shown) -> None:
        self._host, self._agent, self._owner, self._shown = host, agent, owner, shown

    async def info(self, task_id: str) -> RunInfo:
        if not tasks.is_task(info := await self._host.info(task_id, self._owner, self._agent)):
            raise RunNotFound
        return info

    async def read(self, task_id: str, limit: int | None = None) -> Record:
        journal = self._host.journal
        await self.info(task_id)
        return await journal.call(lambda: Record(journal, journal.read(task_id, limit=limit)))

    async def _find(self, task_id: str) -> Record | None:
        with suppress(RunNotFound):
            return await self.read(task_id)
        return None

    async def take(self, message: types.Message) -> tuple[Record, bool]:
        """Its task, and whether that had ended before the message came, as when it is resent."""
        check_id("messageId", message.message_id)
        check_id("contextId", message.context_id)
        record = await (
            self.read(message.task_id) if message.task_id else self._begin(Sent(message))
        )
        had_ended = record.state in TERMINAL_TASK_STATES
        return await self._reply(message, record) if message.task_id else record, had_ended

    async def _begin(self, sent: Sent) -> Record:
        if not (sent.files or sent.text.strip()):
            raise ConfigError("The message is empty. Say what you want done.")
        first, later = sent.places(self._owner, self._agent)
        # Looked for before all else, since the first place may have been freed by deletion.
        if record := await self._find(later.run_id):
            return record
        record = await self._find(first.run_id) or await self._start(sent, first)
        return record if sent.began(record) else await self._start(sent, later)

    async def _start(self, sent: Sent, place: Place) -> Record:
        """The task in that place, which is another message's if that one got there first."""
        request = {"message_id": sent.id, "digest": sent.digest}
        starting = self._host.start(
            self._agent,
            sent.text,
            self._owner,
            files=await _fetch(sent.files),
            conversation=tasks.conversation_of(self._agent, place.context_id),
            run_id=place.run_id,
            # With files, the prompt holds their text too, which a history should not repeat.
            meta={"a2a": request | {"text": sent.text} if sent.files else request},
        )
        try:
            await asyncio.shield(self._host.live.errand(starting))  # Even if its caller hangs up.
        except RunError:
            if not await self._find(place.run_id):
                raise
        return await self.read(place.run_id, limit=1)  # So that a stream misses no call.

    async def _reply(self, message: types.Message, record: Record) -> Record:
        sent = Sent(message)
        if message.context_id not in ("", record.context_id):
            raise ConfigError("The task belongs to another contextId. Leave contextId out.")
        if sent.began(record) or sent.answered(record):
            return record
        if record.state != TaskState.TASK_STATE_INPUT_REQUIRED:
            raise errors.UnsupportedOperationError(
                "The task is not waiting for a reply. To carry on the conversation, send its "
                "contextId with no taskId."
            )
        if not (read_data(message.parts) or self._shown.covers(record, sent)):
            return record
        decisions = [
            replace(decision, by=self._owner, message_id=sent.id, message_digest=sent.digest)
            for decision in approval.read_reply(message, record.pending)
        ]
        try:
            await self._host.decide(record.id, decisions)
        except RunBusy:
            if not sent.answered(await self.read(record.id)):
                raise
        return await self.read(record.id)


def check_id(name: str, value: str) -> None:
    if len(value) > MAX_ID_LENGTH or not value.isprintable():
        raise ConfigError(f"{name} must be printable text of up to {MAX_ID_LENGTH} characters.")


async def _fetch(parts: list[types.Part]) -> list[tuple[str, bytes]]:
    if len(parts) > MAX_FILES:
        raise ConfigError(f"A message takes up to {MAX_FILES} files, not {len(parts)}.")
    files, room = [], access.MAX_BODY_BYTES
    for part in parts:
        files.append(await access.safe_file(part.url or part.raw, part.filename, part.media_type))
        if (room := room - len(files[-1][1])) < 0:
            raise ConfigError(f"The files are over {access.MAX_BODY_BYTES // 2**20} MB in all.")
    return files
