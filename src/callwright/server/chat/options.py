"""A chat request's options. What a caller would rely on is honoured or refused.

They shape the answer that the caller gets. The agent's own requests to its model stay its own:
a limit or a stop word there would cut a tool call in half.
"""

from dataclasses import dataclass
from typing import Any

from callwright import events as ev
from callwright.agent.terms import Terms
from callwright.errors import ConfigError
from callwright.messages import estimate_tokens
from callwright.run.setup import Setup
from callwright.server.chat.prompt import Json
from callwright.server.chat.response_format import Shape, read_format

_MAX_STOPS = 64
# Each is harmless while it is null, false, 0 or empty, as clients send it by default.
_NOT_OFFERED = (
    *("logprobs", "top_logprobs", "logit_bias", "audio", "stop_token_ids", "structured_outputs"),
    *("guided_json", "guided_regex", "guided_choice", "guided_grammar", "grammar", "json_schema"),
)


@dataclass(frozen=True, slots=True)
class Options:
    stops: tuple[str, ...]
    max_tokens: int | None
    shape: Shape | None
    terms: Terms

    def before_stop(self, text: str) -> str:
        return text[: min((at for s in self.stops if (at := text.find(s)) >= 0), default=None)]


def read_options(body: Json, setup: Setup, *, housekeeping: bool) -> Options:
    if body.get("stream") not in (None, True, False):
        raise ConfigError("stream is true or false.")
    if body.get("n") not in (None, 1):
        raise ConfigError("An agent gives one answer, since it acts. Leave n out.")
    choices = [body.get("tool_choice"), body.get("function_call")]
    if any(choice not in (None, "auto", "none") for choice in choices):
        raise ConfigError("An agent calls its own tools, never yours. Leave tool_choice out.")
    if body.get("web_search_options") is not None:
        raise ConfigError(
            "An agent searches only with its own tools. Leave web_search_options out."
        )
    if body.get("modalities") not in (None, [], ["text"]):
        raise ConfigError("An agent answers in text. Leave modalities out.")
    for key in _NOT_OFFERED:
        if body.get(key):
            raise ConfigError(f"An agent cannot honour {key}. Leave it out.")
    shape, schema = read_format(body.get("response_format"), None if housekeeping else setup)
    terms = Terms(no_calls="none" in choices, model_only=housekeeping, schema=schema)
    return Options(_stops(body.get("stop")), _limit(body), shape, terms)


def _stops(given: Any) -> tuple[str, ...]:
    stops = [given] if isinstance(given, str) else given or []
    usable = isinstance(stops, list) and all(isinstance(stop, str) for stop in stops)
    if not usable or len(stops) > _MAX_STOPS:
        raise ConfigError(f"stop is a string, or a list of up to {_MAX_STOPS}.")
    return tuple(filter(None, stops))


def _limit(body: Json) -> int | None:
    limits = [body.get(key) or 0 for key in ("max_tokens", "max_completion_tokens")]
    if not all(isinstance(limit, int) for limit in limits):
        raise ConfigError("max_tokens and max_completion_tokens are whole numbers.")
    return min((limit for limit in limits if limit > 0), default=None)  # -1 is "no limit".


class Allowance:
    """Spends `max_tokens` on a reply's text, with no tokenizer.

    A cautious estimate lets text through as it comes. The rest is held until the model's own
    count says how much of it fits.
    """

    def __init__(self, tokens: int | None) -> None:
        self._tokens = tokens
        self._pieces: list[str] = []
        self._sent = self._bytes = 0
        self._holding = False
        self._scale = 1.0

    def learn(self, reply: ev.ModelReplied) -> None:
        said, usage = reply.message, reply.usage
        counted = usage.output_tokens - usage.reasoning_tokens
        text_only = not said.calls and (usage.reasoning_tokens or not said.reasoning)
        if text_only and counted > 0 and (estimated := estimate_tokens(said.text)):
            self._scale = counted / estimated

    def let_through(self, text: str) -> str:
        if self._tokens is None:
            return text
        self._pieces.append(text)
        self._bytes += len(text.encode(errors="replace"))
        self._holding |= self._bytes // 3 > self._tokens
        if self._holding:
            return ""
        self._sent += len(text)
        return text

    def settle(self, last: str) -> tuple[str, bool]:
        """What is still to be sent, and whether any text is left out."""
        whole = "".join(self._pieces) + last
        size = round(estimate_tokens(whole) * self._scale)
        if self._tokens is None or size <= self._tokens:
            return whole[self._sent :], False
        end = max(self._sent, len(whole) * self._tokens // size)
        return whole[self._sent : end], end < len(whole)
