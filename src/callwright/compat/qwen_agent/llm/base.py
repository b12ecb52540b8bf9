"""A model that a program can also ask directly, one request at a time."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from callwright.models.dialect import Dialect
from callwright.models.model import Model

from .._errors import ModelServiceError as ModelServiceError
from .._missing import NotOffered, attribute
from ._history import as_given, read_input
from ._loop import converse
from ._settings import Endpoint
from .schema import Message

__getattr__ = attribute


class BaseChatModel:
    """A model, to ask without an agent."""

    def __init_subclass__(cls) -> None:
        raise NotOffered("register_llm or subclasses of BaseChatModel", "Give a model_server URL.")

    def __init__(self, cfg: Mapping[str, Any]) -> None:
        self._endpoint = Endpoint.read(cfg)
        self.model: str = cfg["model"].strip()
        self.model_type = self._endpoint.kind
        self.generate_cfg: dict[str, Any] = deepcopy(cfg.get("generate_cfg") or {})
        self._learnt: dict[str | None, Dialect] = {}
        self._native({}, False)  # A bad setting fails here, not at the first question.

    def _native(
        self, extra: Mapping[str, Any], has_tools: bool, tool_format: str | None = None
    ) -> tuple[Model, str]:
        model, choice = self._endpoint.model({**self.generate_cfg, **extra}, has_tools, tool_format)
        model.dialect = self._learnt.setdefault(model.dialect.tool_format, model.dialect)
        return model, choice

    def chat(
        self,
        messages: Sequence[Any],
        functions: Sequence[Mapping[str, Any]] | None = None,
        stream: bool = True,
        delta_stream: bool = False,
        extra_generate_cfg: Mapping[str, Any] | None = None,
    ) -> Any:
        """One reply, whose calls are the program's to run."""
        if delta_stream:
            raise NotOffered("delta_stream", "For deltas, use callwright.Agent.stream().")
        history, objects = read_input(messages)
        model, choice = self._native(extra_generate_cfg or {}, bool(functions))
        replies = converse(model, choice, history, functions or ())
        if stream:
            return (as_given(reply, objects) for reply in replies)
        return as_given(_whole(replies), objects)

    def quick_chat(self, prompt: str) -> str:
        """The text of the reply to one prompt."""
        reply = self.chat([{"role": "user", "content": prompt}], stream=False)
        return "".join(message["content"] for message in reply)


def _whole(replies: Iterator[list[Message]]) -> list[Message]:
    """Unstreamed, nothing half-written was shown, and reasoning is part of the first message."""
    last = deque(replies, maxlen=1).pop()
    whole = [message for message in last if not message.get("extra", {}).get("interrupted")]
    if len(whole) > 1 and whole[0].reasoning_content:
        whole[1].reasoning_content = whole[0].reasoning_content
        del whole[0]
    return whole
