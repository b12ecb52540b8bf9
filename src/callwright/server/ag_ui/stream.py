"""The reply to a request: the thread so far, the rest of one run, and how that ended."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from ag_ui import core as ui
from pydantic import BaseModel

from callwright import events as ev
from callwright.errors import CallwrightError
from callwright.hosting.questions import awaited
from callwright.messages import to_bytes
from callwright.record.state import State
from callwright.redaction import redact_error
from callwright.server.ag_ui.interrupts import outcome_of, own_requests
from callwright.server.ag_ui.reading import OUTPUT, Input
from callwright.server.ag_ui.threads import Place, Thread
from callwright.server.ag_ui.turns import Changes, Turn

# The official client refuses an event of over 10 MB.
MAX_SNAPSHOT_BYTES = 8 * 2**20

_SHUTTING_DOWN = "The server is shutting down. Connect again for the rest."


class Stream:
    def __init__(self, thread: Thread, sent: Input, place: Place | None) -> None:
        self._thread, self._host, self._place = thread, thread.host, place
        self._ids: dict[str, Any] = {"thread_id": sent.thread_id, "run_id": sent.run_id}
        self._client_has, self._has_state = sent.ids, isinstance(sent.state, dict)
        self._resumes = bool(sent.resume)

    async def data(self) -> AsyncGenerator[bytes, None]:
        try:
            async with aclosing(self._events()) as events:
                async for event in events:
                    yield b"data: %b\n\n" % _encoded(event or self._snapshot())
        except CallwrightError as error:
            yield b"data: %b\n\n" % _encoded(_error(str(error), type(error).__name__))

    async def _events(self) -> AsyncGenerator[ui.BaseEvent | None, None]:
        yield ui.RunStartedEvent(**self._ids, protocol_version=ui.PROTOCOL_VERSION)
        snapshot = self._snapshot()
        if not self._ends_in_order(snapshot):
            # It keeps its reasoning too, unless a snapshot has some.
            thinks = any(each.role == "reasoning" for each in snapshot.messages)
            blank: list[ui.Message] = [ui.ReasoningMessage(id="blank", content="")]
            yield ui.MessagesSnapshotEvent(messages=blank * thinks)
        yield snapshot
        if self._place is None:
            yield ui.RunFinishedEvent(**self._ids, outcome=ui.RunFinishedSuccessOutcome())
            return
        (run_id, after), host = self._place, self._host
        turn = self._thread.turns[run_id]
        while True:
            async with aclosing(host.follow(run_id, after)) as events:
                async for event in events:
                    after = event.seq or after
                    for change in turn.take(event):
                        yield change
                    if isinstance(event, ev.OutputDelta):
                        yield self._output(event.partial)
            state = await self._thread.state(run_id)
            (last,) = await host.patiently(host.journal.read, run_id, state.seq - 1, 1)
            is_over = state.seq == after and isinstance(last, ev.RunEnded | ev.RunFailed)
            if is_over or host.closing:  # Else someone has decided in the meantime.
                break
        for change in (*turn.close(), *self._ending(turn, state, last if is_over else None)):
            yield change

    def _ending(self, turn: Turn, state: State, last: ev.Event | None) -> Changes:
        if late := self._thread.too_late:
            notice = (
                f"Your answer did not count, as it no longer waited: {', '.join(late.values())}."
            )
            yield from turn.remark("late/text", notice)
        if not isinstance(last, ev.RunEnded):
            if self._resumes:  # Only this makes a client drop the interrupts that it has answered.
                yield ui.RunFinishedEvent(**self._ids, outcome=ui.RunFinishedCancelledOutcome())
            failed = isinstance(last, ev.RunFailed) and _error(last.message, last.error)
            yield failed or _error(_SHUTTING_DOWN, "ShuttingDown")
            return
        outcome: ui.RunFinishedOutcome = ui.RunFinishedSuccessOutcome()
        if last.status == "stopped":
            outcome = ui.RunFinishedCancelledOutcome()
        elif last.status == "paused":
            outcome = outcome_of(state)
            if state.pending and not own_requests(state):
                notice = f"Waiting for approval by {awaited(state.pending)}."
                yield from turn.remark("approvers/text", notice)
        result = last.text if last.status == "done" else None
        if last.is_json:
            yield self._output(result := json.loads(last.text))
        about: dict[str, Any] = {"runId": turn.run_id, "status": last.status, "reason": last.reason}
        about |= {"tooLate": [*late]} if late else {}
        yield ui.RunFinishedEvent(
            **self._ids, outcome=outcome, result=result, metadata={"callwright": about}
        )

    def _output(self, value: Any) -> ui.BaseEvent:
        """The rest of the state is the client's, and stays as it is."""
        if not self._has_state:
            return ui.StateSnapshotEvent(snapshot={OUTPUT: value})
        change: Any = {"op": "add", "path": f"/{OUTPUT}", "value": value}
        return ui.StateDeltaEvent(delta=[change])

    def _snapshot(self) -> ui.MessagesSnapshotEvent:
        """The latest messages that fit."""
        messages = [each for turn in self._thread.turns.values() for each in turn.messages()]
        first, size = len(messages), 0
        while first and (size := size + len(_encoded(messages[first - 1]))) < MAX_SNAPSHOT_BYTES:
            first -= 1
        return ui.MessagesSnapshotEvent(messages=messages[first:])

    def _ends_in_order(self, snapshot: ui.MessagesSnapshotEvent) -> bool:
        """A client leaves the messages that it has where they are, and adds the others last."""
        true = [each.id for each in snapshot.messages if each.role != "tool"]
        known = set(true)
        kept = [id_ for id_ in self._client_has if isinstance(id_, str) and id_ in known]
        return kept == true[: len(kept)]


def _encoded(item: BaseModel) -> bytes:
    return to_bytes(item.model_dump(by_alias=True))


def _error(message: str, code: str) -> ui.RunErrorEvent:
    return ui.RunErrorEvent(message=redact_error(message), code=code)
