"""What a person does to a conversation: send, stop, try again, rename and delete.

A conversation has one turn at a time, whichever tab asks. A message's id is its run's id, so
however often it is sent, it runs once.
"""

import asyncio
import hashlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field
from starlette.requests import Request

from callwright.callers import MAX_NAME_LENGTH
from callwright.errors import RunError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.hosting.records import start_of
from callwright.journal import Journal, RunInfo
from callwright.record.history import later_prompt
from callwright.redaction import redact
from callwright.server import access
from callwright.server.page.requests import Json, body_of, run_of

# How many stopped sends are remembered, in case the message is still on its way.
_STOPPED = 1000


class _Upload(BaseModel):
    name: str
    data: str


class _Conversation(BaseModel):
    conversation: str = Field(pattern=r"^[^\x00]+$")


class _Name(_Conversation):
    name: str = Field(max_length=1000)


class _Send(_Conversation):
    run_id: str = Field(max_length=MAX_NAME_LENGTH)
    # Tells one send of a message from the next, so that stopping one does not stop them all.
    attempt: str = Field("", max_length=200)


Sent = TypeVar("Sent", bound=_Send)


class _Message(_Send):
    agent: str
    prompt: str
    files: list[_Upload] = []


class _Arrival(NamedTuple):
    """A message whose files are being read, and which has no run yet."""

    message: _Message
    task: asyncio.Task[None]


class Conversations:
    def __init__(self, host: Hosting, changed: Callable[[str], None]) -> None:
        """`changed(owner)` is called when a message begins to arrive."""
        self._host, self._journal, self._changed = host, host.journal, changed
        # These two are by owner and conversation.
        self._arrivals: dict[tuple[str, str], _Arrival] = {}
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._stopped: deque[tuple[str, str, str]] = deque(maxlen=_STOPPED)

    def arriving(self, owner: str, conversation: str) -> Json | None:
        if not (arrival := self._arrivals.get((owner, conversation))):
            return None
        message = arrival.message
        names = [file.name for file in message.files]
        return {"id": message.run_id, "text": message.prompt, "files": names}

    async def start(self, request: Request) -> Json:
        owner, message = request.state.owner, await _read(request, _Message)
        key = owner, message.conversation
        while earlier := self._arrivals.get(key):
            if earlier.message.run_id != message.run_id:
                raise _busy()
            await asyncio.wait([earlier.task])
        if (owner, message.run_id, message.attempt) in self._stopped:
            raise _withdrawn()
        starting = asyncio.create_task(self._start(owner, message))
        self._arrivals[key] = _Arrival(message, starting)
        starting.add_done_callback(lambda _: self._arrivals.pop(key))
        await asyncio.wait([starting])
        if starting.cancelled():
            raise _withdrawn()
        starting.result()
        return {"id": message.run_id}

    async def _start(self, owner: str, message: _Message) -> None:
        async with self._turn(owner, message.conversation):
            with suppress(RunNotFound):
                await self._check_same(await self._host.info(message.run_id, owner), message)
                return
            if await self._open_runs(owner, message.conversation):
                raise _busy()
            self._changed(owner)
            files = [await access.safe_file(access.decode(f.data), f.name) for f in message.files]
            await self._host.start(
                message.agent,
                message.prompt,
                owner,
                files=files,
                conversation=message.conversation,
                run_id=message.run_id,
            )

    async def _check_same(self, info: RunInfo, message: _Message) -> None:
        """Its run is left as it is: a resend is no wish to try a failed one again."""
        start = await self._journal.call(start_of, self._journal, info.id)
        text, documents = start.as_sent()
        same_text = (info.conversation, text) == (message.conversation, redact(message.prompt))
        # Files do not outlast a reload, so a resend may have fewer.
        if not same_text or len(message.files) > len(documents) + len(start.task.media):
            raise RunError("An earlier form of this message was already sent.").coded("sent_before")

    async def withdraw(self, request: Request) -> None:
        """Stop a message wherever it has got to."""
        owner, send = request.state.owner, await _read(request, _Send)
        if send.attempt:
            self._stopped.append((owner, send.run_id, send.attempt))
        await self._withdraw(owner, send.conversation, send.run_id)
        with suppress(RunNotFound):
            await self._host.cancel((await self._host.info(send.run_id, owner)).id)

    async def _withdraw(self, owner: str, conversation: str, run_id: str | None = None) -> None:
        arrival = self._arrivals.get((owner, conversation))
        if arrival and run_id in (None, arrival.message.run_id):
            arrival.task.cancel()
            await asyncio.wait([arrival.task])

    async def stop(self, request: Request) -> None:
        await self._host.cancel((await run_of(self._host, request)).id)

    async def retry(self, request: Request) -> None:
        """Carry a failed or interrupted run on, unless a later turn may have done its work."""
        info = await run_of(self._host, request)
        async with self._turn(info.owner, info.conversation):
            if await self._journal.call(later_prompt, self._journal, info):
                raise RunError("The conversation has gone on. Send a new message.").coded("went_on")
            await self._host.decide(info.id, ())

    async def rename(self, request: Request) -> None:
        body = await body_of(request, _Name)
        rename = self._journal.rename
        await self._journal.call(rename, body.conversation, request.state.owner, body.name)

    async def forget(self, request: Request) -> None:
        """What is still at work in it is stopped first."""
        owner = request.state.owner
        conversation = (await body_of(request, _Conversation)).conversation

        def delete() -> None:
            for info in list(self._journal.every(conversation=conversation, owner=owner)):
                self._journal.delete(info.id)

        await self._withdraw(owner, conversation)
        async with self._turn(owner, conversation):
            for info in await self._open_runs(owner, conversation):
                await self._host.cancel(info.id)
            await self._journal.call(delete)

    def _turn(self, owner: str, conversation: str) -> asyncio.Lock:
        return self._turns.setdefault((owner, conversation), asyncio.Lock())

    async def _open_runs(self, owner: str, conversation: str) -> list[RunInfo]:
        return await self._journal.call(open_runs, self._journal, owner, conversation)


def id_prefix(owner: str) -> str:
    """The page chooses its runs' ids. These keep it from coming upon another owner's."""
    return owner and f"{hashlib.sha256(owner.encode()).hexdigest()[:12]}-"


async def _read(request: Request, shape: type[Sent]) -> Sent:
    sent, prefix = await body_of(request, shape), id_prefix(request.state.owner)
    sent.run_id = prefix + sent.run_id.removeprefix(prefix)
    return sent


def open_runs(journal: Journal, owner: str, conversation: str) -> list[RunInfo]:
    return [
        info
        for status in ("running", "paused", "running")  # One may be resumed between two reads.
        for info in journal.every(conversation=conversation, owner=owner, status=status)
    ]


def _busy() -> RunError:
    return RunError("The conversation's last turn is open. Wait, or stop it.").coded("turn_open")


def _withdrawn() -> RunError:
    return RunError("The message was stopped before it was sent.").coded("withdrawn")
