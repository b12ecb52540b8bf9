"""One agent's part in one run: its scope in the record, and when it has to stop."""

import asyncio
from collections.abc import Callable
from typing import Any, NoReturn

from callwright import events as ev
from callwright.models.offer import Offer
from callwright.record.holding import may_hold_answer
from callwright.record.keys import Keys
from callwright.run.budget import Budget, Exceeded
from callwright.run.head_starts import HeadStarts
from callwright.run.ledger import Ledger
from callwright.run.limits import Stopped
from callwright.run.settings import Settings
from callwright.tools.tool import Tool
from callwright.tools.toolbox import ToolSet


class Part:
    def __init__(
        self, settings: Settings, ledger: Ledger, scope: str = "", parent: "Part | None" = None
    ) -> None:
        self.settings, self.ledger, self.scope = settings, ledger, scope
        self.view = ledger.state.conversations[scope]
        self.keys = Keys(scope)
        # The one that was asked last.
        self.model = settings.models[0]
        # Offered beside the agent's own: the one for a typed answer, and any that a strategy adds.
        self.strategy_tools: dict[str, Tool] = {}
        if settings.output:
            self.strategy_tools[settings.output.tool.name] = settings.output.tool
        # How a strategy has the tools on offer sent to the model, if not as they are.
        self.present: Callable[[Offer, ToolSet], Offer] | None = None
        # Whether what its model says may yet be refused as the answer.
        self.holds_words: bool = bool(parent and parent.holds_words)
        self.head_starts = HeadStarts()
        self.over = False
        above = parent.budget if parent else None
        self.budget: Budget = Budget(settings, ledger.state, scope, above)
        self._above: tuple[Part, ...] = parent.lineage() if parent else ()
        self._own_deadline = None
        if seconds := settings.limits.seconds:
            spent = ledger.state.active - self.view.began
            self._own_deadline = asyncio.get_running_loop().time() + seconds - spent
        ends = [part._own_deadline for part in self.lineage() if part._own_deadline is not None]
        self.deadline = min(ends, default=None)

    def lineage(self) -> tuple["Part", ...]:
        return (self, *self._above)

    async def record(self, event: ev.Event, *, durable: bool = False) -> None:
        event.scope = self.scope
        event.held = self.holds_words and may_hold_answer(event, self.ledger.state.conversations)
        await self.ledger.record(event, durable=durable)

    async def note(
        self, key: str, text: str, *, lesson: bool = False, private: bool = False
    ) -> None:
        if key not in self.ledger.state.memory:
            await self.record(ev.Noted(key, self.ledger.hide(text), lesson, private))

    async def remember(self, key: str, value: Any) -> None:
        await self.record(ev.Remembered(key, self.ledger.hide_in(value)))

    @property
    def view_size(self) -> int:
        return min(self.model.context_window, int(self.view.tokens * self.view.scale))

    def check_wanted(self) -> None:
        """A branch that outlives its workflow takes no further step."""
        for part in self.lineage():
            if part.over:
                raise asyncio.CancelledError

    async def park(self) -> NoReturn:
        self.check_wanted()
        await self.ledger.park(self.scope)

    async def admit(self, size: int) -> None:
        """Returns once a request of `size` tokens may go, or stops the agent that cannot pay."""
        while (hindrance := self.budget.check(size)) is not None:
            if isinstance(hindrance, Exceeded):
                spent = next(part for part in self.lineage() if part.scope == hindrance.scope)
                await spent.stop(hindrance.reason)
            await hindrance
            await self.check_time()

    async def check_time(self) -> None:
        for part in self.lineage():
            if part.view.stopping:
                raise Stopped(part.view.stopping, part.scope)
        if self.deadline is not None and asyncio.get_running_loop().time() >= self.deadline:
            await self.out_of_time()

    async def out_of_time(self) -> NoReturn:
        spent = next((part for part in self.lineage() if part._own_deadline == self.deadline), self)
        await spent.stop("seconds")

    def time_for(self, timeout: float | None) -> float | None:
        if self.deadline is None:
            return timeout
        left = max(0.001, self.deadline - asyncio.get_running_loop().time())
        return min(left, timeout or left)

    async def stop(self, reason: str, text: str | None = None) -> NoReturn:
        if not self.view.stopping:
            await self.record(ev.Stopping(reason))
        raise Stopped(self.view.stopping, self.scope, text)
