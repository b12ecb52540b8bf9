"""Chooses a model for each request."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from callwright.errors import ConfigError
from callwright.messages import estimate_tokens
from callwright.models.model import Model

Choice = str | Model | Sequence[str | Model]

_LONG_TASK_TOKENS = 250
_HARD_WORDS = (
    r"(?i)\b(prove|derive|analy[sz]e|design|architect|debug|refactor|optimi[sz]e|compare|evaluate"
    r"|implement|trade-?offs?|step[- ]by[- ]step|explain why|plan)\b|```"
    r"|证明|推导|分析|设计|架构|调试|重构|优化|比较|对比|评估|实现|权衡|论证|规划|方案|为什么|逐步"
)


@dataclass(frozen=True, slots=True)
class Situation:
    task: str
    has_media: bool = False
    tokens: int = 0
    # Replies in this run that were empty or held only unusable calls, and failed attempts.
    stumbles: int = 0


def chain(choice: Choice) -> list[Model]:
    """A model and its fallbacks."""
    given: Any = choice if isinstance(choice, list | tuple) else [choice]
    if not given or not all(isinstance(item, str | Model) for item in given):
        raise ConfigError('A model is a name such as "qwen3.7-plus", a Model, or a list of them.')
    return [Model(item) if isinstance(item, str) else item for item in given]


def looks_hard(task: str) -> str | None:
    if estimate_tokens(task) > _LONG_TASK_TOKENS:
        return "the task is long"
    found = re.search(_HARD_WORDS, task)
    return f"the task says {found[0]!r}" if found else None


class Router:
    """Media goes to `vision`, hard tasks to `flagship`, and the rest to `cheap`.

    `hard` replaces the built-in judgement: it takes the task and returns something true, such as
    a reason, for the flagship. `patience` is how often the cheap model may stumble in a run.
    """

    def __init__(
        self,
        cheap: Choice,
        flagship: Choice,
        vision: Choice | None = None,
        *,
        hard: Callable[[str], object] = looks_hard,
        patience: int = 2,
    ) -> None:
        self.cheap = chain(cheap)
        self.flagship = chain(flagship)
        self.vision = [] if vision is None else chain(vision)
        self.models = [*self.cheap, *self.flagship, *self.vision]
        self._hard = hard
        self._patience = patience

    def choose(self, situation: Situation) -> tuple[list[Model], str]:
        """The models to try in order, and why."""
        if situation.has_media:
            seeing = [model for model in self.flagship + self.cheap if model.dialect.vision]
            return self.vision or seeing or self.flagship, "the conversation holds media"
        if situation.stumbles >= self._patience:
            return self.flagship, f"the cheap model failed {situation.stumbles} times"
        windows = self.cheap[0].context_window, self.flagship[0].context_window
        if situation.tokens > windows[0] * 0.7 and windows[1] > windows[0]:
            return self.flagship, "the conversation is too long for the cheap model"
        if verdict := self._hard(situation.task):
            return self.flagship, verdict if isinstance(verdict, str) else "the task is hard"
        return self.cheap + self.flagship, "the task looks simple"
