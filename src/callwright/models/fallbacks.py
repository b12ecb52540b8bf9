"""Asks one model after another, until one of them replies."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from callwright.errors import ConfigError, ModelError, ModerationError
from callwright.models.model import Model

T = TypeVar("T")


class Fallbacks:
    """For one run. A model that has failed in it goes last, or each step would wait for it."""

    def __init__(self) -> None:
        self._failed: set[Model] = set()

    async def first_reply(
        self,
        models: Sequence[Model],
        ask: Callable[[Model, bool], Awaitable[T]],
        on_failure: Callable[[Model, str], Awaitable[None]],
    ) -> T:
        """`ask` is also told whether another model would take over."""
        *others, last = sorted(models, key=self._failed.__contains__) if self._failed else models
        for model in others:
            try:
                await model.prepare()
                return await ask(model, True)
            except ModerationError:
                raise
            except (ModelError, ConfigError) as error:
                self._failed.add(model)
                await on_failure(model, f"{error} Trying the next model.")
        await last.prepare()
        return await ask(last, False)
