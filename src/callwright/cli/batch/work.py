"""Runs the rows' tasks, and keeps count of how they end."""

import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import aclosing

from callwright.agent.batch import Batch
from callwright.agent.items import Item
from callwright.cli.approval import why_waiting
from callwright.cli.batch.spill import Outcome, Spill
from callwright.errors import AuthError, BillingError, CallwrightError, JournalError, ServiceError
from callwright.messages import Usage
from callwright.redaction import redact
from callwright.run.setup import Setup
from callwright.tools.rendering import as_shown

# Trouble that is no row's own. After this many in a row, the rest would fail too.
_GENERAL, _PATIENCE = (AuthError, BillingError, JournalError, ServiceError), 10


class Work:
    def __init__(self, setup: Setup, batch: Batch, spill: Spill) -> None:
        self._journal, self._batch, self._spill = setup.journal, batch, spill
        rows, self._total = spill.sizes()
        self.counts = Counter(unfinished=self._total, skipped=rows - self._total)
        # Of the rows that were at work this time; and how many were done before it.
        self.usage, self.reused = Usage(), 0
        # The first item to end with each status.
        self.first: dict[str, Item] = {}
        output = setup.output
        self._has_fields = bool(output and not output.wrapped)
        self.fields = dict.fromkeys(
            output.tool.parameters["properties"] if output and self._has_fields else ()
        )
        self.has_answers = not self._has_fields
        self._troubles, self.began = 0, time.time()

    async def do(self) -> None:
        async with aclosing(self._batch.do_keyed(self._pairs(), self._total)) as items:
            async for item in items:
                self._keep(item)
                if not item.error and await self._is_old(item):
                    self.reused += item.status == "done"
                    continue
                self.usage += item.usage
                if self._troubles < _PATIENCE:
                    self._troubles = self._troubles + 1 if isinstance(item.error, _GENERAL) else 0

    async def _pairs(self) -> AsyncIterator[tuple[str, str]]:
        for task in self._spill.tasks():
            if self._troubles >= _PATIENCE:
                return
            yield task.key, task.prompt

    async def _is_old(self, item: Item) -> bool:
        try:
            info = await self._journal.call(self._journal.info, item.run_id)
        except CallwrightError:  # A journal in memory forgets, and this is only for the summary.
            return False
        return info.updated < self.began

    def _keep(self, item: Item) -> None:
        answer, fields = item.text or None, None
        if item.output is not None:
            answer = as_shown(item.output)
            if self._has_fields and isinstance(answer, dict):
                self.fields |= dict.fromkeys(answer)
                answer, fields = None, answer
        self.has_answers |= answer is not None
        self._spill.add_outcome(
            item.key, Outcome(item.status, _why(item), item.run_id, answer, fields)
        )
        self.counts.update({item.status: 1, "unfinished": -1})
        self.first.setdefault(item.status, item)


def _why(item: Item) -> str:
    if item.error:
        return redact(f"{type(item.error).__name__}: {item.error}")
    waiting = [f"{call.id}: {call.name} {why_waiting(call)}" for call in item.pending]
    return "; ".join(waiting) or item.reason
