"""What a scripted model says, as plain data."""

import secrets
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from .received import Json, Received, dumps, estimate

_USAGE_KEYS = ("input", "output", "cached", "reasoning")


@dataclass(frozen=True)
class Call:
    """A tool call. Text `arguments` are sent verbatim; an `id` of None is generated."""

    name: str
    arguments: Json | str = field(default_factory=dict)
    id: str | None = None

    @property
    def arguments_text(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else dumps(self.arguments)


@dataclass(frozen=True)
class Failure:
    """An HTTP error, in the error shape of the protocol that was spoken."""

    status: int
    message: str = ""
    code: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    """One turn of the model.

    `cut` ends the stream after that many events (negative: that many early), by a connection
    reset if `reset`, or with `error` as its last event. Either alone cuts it half way.
    """

    text: str = ""
    calls: Sequence[Call] = ()
    reasoning: str = ""
    finish: str | None = None
    usage: Mapping[str, int] | None = None
    delay: float = 0
    cut: int | None = None
    reset: bool = False
    error: Failure | None = None

    def __post_init__(self) -> None:
        if unknown := set(self.usage or ()).difference(_USAGE_KEYS):
            raise ValueError(f"Unknown usage keys {sorted(unknown)}; use {_USAGE_KEYS}.")


@dataclass(frozen=True)
class Raw:
    """An exact response: `body` if given, otherwise a stream of `events`, with nothing added.

    A dict or a str is the data of one server-sent event; bytes go out as they are.
    """

    events: Iterable[Json | str | bytes] = ()
    body: Json | str | bytes | None = None
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    pause: float = 0
    reset: bool = False


Item: TypeAlias = "str | Call | Sequence[Call] | Reply | Failure | Raw | Callable[[Received], Item]"


def usual_id(name: str, number: int) -> str:
    return f"call_{secrets.token_hex(8)}"


class Script:
    """A list of items, one for each request, or a function from the request to an item."""

    def __init__(self, script: Iterable[Item] | Callable[[Received], Item]) -> None:
        if isinstance(script, str | Call | Reply | Failure | Raw):
            raise TypeError("A script is a list or a function; put a single item in a list.")
        self._source = script if callable(script) else iter(script)
        self._count = 0
        self._lock = threading.Lock()

    def next(
        self, request: Received, new_id: Callable[[str, int], str] = usual_id
    ) -> Reply | Failure | Raw:
        """The answer to `request`. A Reply has its ids, `finish` and `usage` filled in."""
        item = self._take()
        while callable(item):
            item = item(request)
        if isinstance(item, Failure | Raw):
            return item
        return _complete(_as_reply(item), request, new_id)

    def _take(self) -> Item:
        if callable(self._source):
            return self._source
        with self._lock:
            self._count += 1
            message = f"The script has no item left for request {self._count}."
            return next(self._source, Failure(400, message, "script_exhausted"))


def _as_reply(item: Any) -> Reply:
    if isinstance(item, Reply):
        return item
    if isinstance(item, str):
        return Reply(item)
    calls = item if isinstance(item, list | tuple) else [item]
    if not all(isinstance(call, Call) for call in calls):
        raise TypeError(f"A script item is a str, Call(s), Reply, Failure or Raw, not {item!r}.")
    return Reply(calls=calls)


def _complete(reply: Reply, request: Received, new_id: Callable[[str, int], str]) -> Reply:
    earlier = sum(len(message.get("tool_calls") or ()) for message in request.messages)
    calls = tuple(
        replace(call, id=new_id(call.name, number)) if call.id is None else call
        for number, call in enumerate(reply.calls, earlier)
    )
    said = reply.text + "".join(call.name + call.arguments_text for call in calls)
    usage = {"input": request.tokens, "cached": 0, "reasoning": estimate(reply.reasoning)}
    usage.update(reply.usage or {})
    usage.setdefault("output", estimate(said) + usage["reasoning"])
    finish = reply.finish or ("tool_calls" if calls else "stop")
    return replace(reply, calls=calls, finish=finish, usage=usage)
