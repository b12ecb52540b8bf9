"""What plans and scripts share: many calls within one, and what the model is told of them."""

import asyncio
from collections.abc import Sequence

from callwright.events import CallFinished
from callwright.messages import ToolCall, edit_note
from callwright.record.repeats import Asker
from callwright.run.ledger import on_park
from callwright.run.run import Run

_AT_ONCE = 16
_EDITS_TOLD = 20


class Slots:
    """Makes a few calls at a time. One that waits for a person does not count."""

    def __init__(self, run: Run, asker: Asker) -> None:
        self._run, self._asker, self._free = run, asker, asyncio.Semaphore(_AT_ONCE)

    async def call(self, call: ToolCall) -> CallFinished:
        held = [await self._free.acquire()]

        def give_up() -> None:
            if held:
                held.clear()
                self._free.release()

        token = on_park.set((*on_park.get(), give_up))
        try:
            return await self._run.steps.call(self._run, call, self._asker, None)
        finally:
            on_park.reset(token)
            give_up()


def edits(finished: Sequence[CallFinished], labels: Sequence[str]) -> list[str]:
    """A person's changes to the calls, which the results alone would not show."""
    notes = zip(labels, (edit_note(result.shown) for result in finished), strict=True)
    told = [label + note.strip() for label, note in notes if note]
    if len(told) > _EDITS_TOLD:
        told[_EDITS_TOLD:] = [f"(The user changed {len(told) - _EDITS_TOLD:,} more calls too.)"]
    return told
