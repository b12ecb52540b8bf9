"""When a run must stop. Every reason is checked here, before each model request."""

import math
from dataclasses import dataclass

from callwright.errors import ConfigError
from callwright.messages import Usage
from callwright.models.model import Price
from callwright.record.conversation import Conversation

_MAX_INVALID_ROUNDS = 4
_MAX_EMPTY_REPLIES = 3


@dataclass(frozen=True, slots=True)
class Limits:
    """When a run must stop.

    None lifts a limit. A run that nears one ends with a last request, without tools.
    """

    # Model requests.
    steps: int | None = 50
    tokens: int | None = None
    # In the currency of the models' prices.
    cost: float | None = None
    # Of work; time spent paused does not count.
    seconds: float | None = None
    # Consecutive rounds in which every call and its result had been seen before.
    repeats: int | None = 3
    # A longer result is kept whole, and the model is shown a preview.
    result_tokens: int = 4000

    def __post_init__(self) -> None:
        for name in ("steps", "tokens", "cost", "seconds", "repeats", "result_tokens"):
            value = getattr(self, name)
            lifted = value is None and name != "result_tokens"
            if not lifted and not (isinstance(value, int | float) and value > 0):
                raise ConfigError(f"Limits({name}={value!r}): give a number above 0.")


class Stopped(BaseException):
    """Unwinds a strategy. Not an Exception, so that a workflow's `except` lets it pass."""

    def __init__(self, reason: str, scope: str, text: str | None = None) -> None:
        self.reason = reason
        self.scope = scope
        # The answer to end with; None asks the model for one.
        self.text = text


def reason_to_stop(limits: Limits, conversation: Conversation, in_flight: int) -> str:
    usage = conversation.usage
    if conversation.empty >= _MAX_EMPTY_REPLIES:
        return "empty_reply"
    if conversation.invalid >= _MAX_INVALID_ROUNDS:
        return "invalid_calls"
    if limits.repeats and conversation.stale >= limits.repeats and not conversation.invalid:
        return "loop"
    if limits.steps and usage.steps + in_flight >= limits.steps:
        return "steps"
    return ""


def affordable(
    limits: Limits, conversation: Conversation, size: int, price: Price | None, *, untried: bool
) -> tuple[float, str]:
    """How many more requests of `size` input tokens fit, and under which limit the fewest do.

    Each is taken to be as dear as the dearest so far, and more so by what the input has grown. An
    `untried` model may be dearer than those so far, so its own price counts too.
    """
    spent, most = conversation.usage, conversation.dearest
    growth = max(0, size - most.input_tokens)
    cost = (most.cost or 0) + (growth * price.input / 1e6 if price else 0)
    if untried and price:
        cost = max(cost, price.of(Usage(most.input_tokens + growth, most.output_tokens)))
    counts = [(math.inf, "")]
    for name, limit, used, each in (
        ("tokens", limits.tokens, spent.total_tokens, most.total_tokens + growth),
        ("cost", limits.cost, conversation.known_cost, cost),
    ):
        if limit:
            counts.append(((limit - used) / each + 1e-9 if each else math.inf, name))
    return min(counts)


def advice(limits: Limits, conversation: Conversation) -> str:
    """The warning that comes before a stop."""
    if conversation.empty:
        return "Your last reply was empty. Call a tool if you need one; otherwise answer in words."
    if conversation.stale and limits.repeats and not conversation.invalid:
        return (
            "You have made that call before, and got the same result. Do not repeat it: "
            "try something different, or answer with what you have."
        )
    return ""
