"""The calls already made for a request that several runs serve, as a group's turns do."""

import json
from collections.abc import Callable, Sequence

from callwright.record.keys import signature

from ._history import to_openai
from .schema import Message

# In `extra`: a user message that holds only other agents' words, and so is no new request.
RELAYED = "relayed"


class EarlierCalls:
    def __init__(self, messages: Sequence[Message], failed: Callable[[Message], bool]) -> None:
        asked = (
            at
            for at, message in enumerate(messages)
            if message.role == "user" and not _marked(message, RELAYED)
        )
        since = messages[max(asked, default=0) :]
        results = (m for m in since if m.role == "function" and not _marked(m, "interrupted"))
        calls: dict[str, dict[str, str]] = {}
        self._results: dict[object, str] = {}
        for message in to_openai(since, vision=False):
            calls |= {call["id"]: call["function"] for call in message.get("tool_calls", ())}
            if message["role"] != "tool":
                continue
            result, call = next(results), calls.get(message["tool_call_id"])
            if call and not (_marked(result, "refused") or failed(result)):
                self._results[_key(call["name"], call["arguments"])] = message["content"]

    def take(self, name: str, params: str) -> str | None:
        """The call's result, once: the loop itself deals with a model that then insists."""
        return self._results.pop(_key(name, params), None)


def _marked(message: Message, mark: str) -> bool:
    return bool(message.get("extra", {}).get(mark))


def _key(name: str, params: str) -> object:
    try:
        return signature(name, json.loads(params))
    except ValueError:
        return name, params
