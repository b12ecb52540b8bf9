"""Lets a model request go only if it fits the limits of its agent and of each agent above it."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from callwright.record.state import State
from callwright.run.limits import affordable, reason_to_stop
from callwright.run.settings import Settings


class Exceeded(NamedTuple):
    scope: str
    reason: str


class Budget:
    def __init__(
        self, settings: Settings, state: State, scope: str, parent: "Budget | None"
    ) -> None:
        # Whether its agent holds a conversation, for which a stop asks for a last answer.
        self.conversational = False
        self._settings, self._state, self._scope = settings, state, scope
        self._conversation = state.conversations[scope]
        self._above: tuple[Budget, ...] = parent._payers() if parent else ()
        self._in_flight = 0
        self._landed: list[asyncio.Future[None]] = []

    def _payers(self) -> tuple["Budget", ...]:
        return (self, *self._above)

    def check(self, size: int) -> "Exceeded | asyncio.Future[None] | None":
        """For a request of `size` tokens. A future says to await it, and ask again."""
        for payer in self._payers():
            limits, conversation = payer._settings.limits, payer._conversation
            in_flight = payer._in_flight
            if reason := reason_to_stop(limits, conversation, in_flight):
                return Exceeded(payer._scope, reason)
            if limits.tokens or limits.cost:
                room, reason = self._room(payer, size)
                for_last_answer = payer.conversational and conversation.usage.steps > 0
                fits = room >= 1 + in_flight + for_last_answer
                # Until a model has shown what a request takes, they go one at a time.
                if in_flight and (self._untried() or not fits):
                    payer._landed.append(asyncio.get_running_loop().create_future())
                    return payer._landed[-1]
                if not fits:
                    return Exceeded(payer._scope, reason)
        return None

    def affords_last_answer(self, size: int) -> bool:
        return all(self._room(payer, size)[0] >= 1 + payer._in_flight for payer in self._payers())

    def steps_left(self) -> float:
        return min(
            (payer._settings.limits.steps or math.inf) - payer._conversation.usage.steps
            for payer in self._payers()
        )

    @contextmanager
    def spending(self) -> Iterator[None]:
        for payer in self._payers():
            payer._in_flight += 1
        try:
            yield
        finally:
            for payer in self._payers():
                payer._in_flight -= 1
                waiting, payer._landed = payer._landed, []
                for landed in waiting:
                    if not landed.done():
                        landed.set_result(None)

    def _room(self, payer: "Budget", size: int) -> tuple[float, str]:
        limits, price = payer._settings.limits, self._settings.models[0].price
        return affordable(limits, payer._conversation, size, price, untried=self._untried())

    def _untried(self) -> bool:
        return self._settings.name not in self._state.heard
