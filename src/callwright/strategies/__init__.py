"""Ways to get from a prompt to an answer. Each is plain async Python over a `Run`."""

import inspect

from callwright.errors import ConfigError
from callwright.run.setup import Strategy
from callwright.strategies.code import Code
from callwright.strategies.plan import Plan
from callwright.strategies.react import react, single
from callwright.strategies.reflexion import Reflexion

__all__ = ["Reflexion", "find_strategy"]

NAMES: dict[str, Strategy] = {
    "single": single,
    "react": react,
    "plan": Plan(),
    "code": Code(),
    "reflexion": Reflexion(),
}


def find_strategy(strategy: str | Strategy) -> Strategy:
    if isinstance(strategy, str) and strategy in NAMES:
        return NAMES[strategy]
    if inspect.isclass(strategy):
        raise ConfigError(f"strategy= takes an object, not its class. Write {strategy.__name__}().")
    if callable(strategy) and (
        inspect.iscoroutinefunction(strategy) or inspect.iscoroutinefunction(strategy.__call__)  # type: ignore[operator]
    ):
        return strategy
    raise ConfigError(
        f"strategy={strategy!r}: choose from {', '.join(NAMES)}, or give `async def workflow(run)`."
    )
