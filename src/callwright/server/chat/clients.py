"""Who is waiting for a reply, and which of the equal requests seen here a retry is a retry of."""

import asyncio
import os
import time
from collections import OrderedDict
from contextlib import suppress

from starlette.requests import Request
from starlette.types import Message

_MAX_REMEMBERED = 10_000
# The longest pause that OpenAI's clients make between tries, and their default timeout.
_PAUSE_SECONDS, _TIMEOUT_SECONDS = 120, 600
# By then a client that was refused, and means to try again, has done so.
_REFUSED_SECONDS = 10


class Client:
    """One HTTP request, whose body has been read. Call `release` once it is answered."""

    def __init__(self, request: Request, digest: str) -> None:
        self.digest = digest
        # OpenAI's clients send a request again when its reply fails to come, and count their tries.
        self.may_retry = "x-stainless-retry-count" in request.headers
        self.retry = _number(request, "retry-count")
        timeout = _number(request, "read-timeout") or _number(request, "timeout")
        # How long ago the first try may have been.
        self.reach = self.retry * ((timeout or _TIMEOUT_SECONDS) + _PAUSE_SECONDS)
        # After the body, the next message says that the caller has left.
        self.gone = asyncio.ensure_future(request.receive())

    def release(self) -> None:
        self.gone.cancel()


class Intent:
    """A request that a person or program made once, however often its client sends it."""

    def __init__(self, first: Client) -> None:
        self.id = os.urandom(8).hex()
        self.arrived = self.released = time.time()
        # Whether its first try went elsewhere, or has yet to arrive.
        self.begun_by_retry = bool(first.retry)
        self.run_id = ""
        self.recorded = False
        self.opening: asyncio.Task[None] | None = None
        self._may_retry, self._retry, self._answered = first.may_retry, first.retry, False
        self._callers: set[asyncio.Future[Message]] = set()

    def add(self, caller: Client) -> None:
        self._retry = max(self._retry, caller.retry)
        self._callers.add(caller.gone)
        caller.gone.add_done_callback(self._remove)

    def _remove(self, gone: asyncio.Future[Message]) -> None:
        self._callers.discard(gone)
        self.released, self._answered = time.time(), self.recorded and gone.cancelled()

    @property
    def awaited(self) -> bool:
        return any(not gone.done() for gone in self._callers)

    @property
    def current(self) -> bool:
        """If not, an equal request that comes now takes its place."""
        refused = not self.recorded and time.time() - self.released < _REFUSED_SECONDS
        return bool(self.awaited or self.opening or (refused and self._may_retry))

    def likelihood(self, caller: Client) -> tuple[bool, bool, bool, float]:
        """That the caller's retry is of this, and not of an equal request made alongside it."""
        return self._retry < caller.retry, not self.awaited, not self._answered, self.released


class Intents:
    """The latest, by digest. The journal still knows those that are forgotten."""

    def __init__(self) -> None:
        self._equal: OrderedDict[str, list[Intent]] = OrderedDict()

    def like(self, caller: Client) -> list[Intent]:
        return self._equal.get(caller.digest, [])

    def new(self, caller: Client) -> Intent:
        intent = Intent(caller)
        earlier = self._equal.pop(caller.digest, [])
        self._equal[caller.digest] = [*(each for each in earlier if each.current), intent]
        if len(self._equal) > _MAX_REMEMBERED:
            self._equal.popitem(last=False)
        return intent


def _number(request: Request, name: str) -> float:
    with suppress(ValueError):
        return max(0, float(request.headers.get(f"x-stainless-{name}", "")))
    return 0
