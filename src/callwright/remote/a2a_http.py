"""Finds a remote agent from its card, and reaches it at no address but the one the user gave."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import httpx2
from a2a.client import Client, ClientConfig, ClientFactory
from a2a.client.card_resolver import parse_agent_card
from a2a.types import AgentCard
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH
from google.protobuf.json_format import ParseError

from callwright.errors import ConfigError
from callwright.net import pool
from callwright.redaction import redact_error
from callwright.remote.http import UNSENT, Http, Limited, answered, turns_away

MAX_CARD_BYTES = 2**20
MAX_REPLY_BYTES = 128 * 2**20

_CARD_SECONDS = 30
_CARD_PATHS = (AGENT_CARD_WELL_KNOWN_PATH, "/.well-known/agent.json")
_BINDINGS = ["JSONRPC", "HTTP+JSON"]
# What a server that is behind a proxy, or in a container, takes its own name to be.
_OWN_NAMES = ("", "localhost", "127.0.0.1", "::1", "0.0.0.0", "::")
_LOGIN = "Check token= or headers=; OAuth login is not supported"
_MOVED = "Redirects are not followed; give the final address"
_HINTS = {401: _LOGIN, 403: _LOGIN, **dict.fromkeys(range(300, 400), _MOVED)}


class Refused(Exception):
    """The request certainly started nothing."""


class TooLarge(Exception):
    """The reply is over the limit, or compressed, which could hide that."""


@dataclass(frozen=True)
class Remote:
    card: AgentCard
    headers: dict[str, str] = field(repr=False)

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        with await pool.claim("tool"):
            async with _Http(self.card.supported_interfaces[0].url, self.headers) as http:
                yield _factory(http).create(self.card)


async def discover(url: str, endpoint: str, headers: dict[str, str]) -> Remote:
    given = httpx2.URL(url)
    try:
        with await pool.claim("tool"):
            async with asyncio.timeout(_CARD_SECONDS), _Http(url, headers, MAX_CARD_BYTES) as http:
                card = parse_agent_card((await _get_card(http, given)).json())
                _aim(card, given, endpoint)
                _factory(http).create(card)
                return Remote(card, headers)
    except (Refused, TooLarge, ConfigError) as error:
        cause = str(error)
    except (httpx2.HTTPError, TimeoutError) as error:
        cause = f"it did not answer ({type(error).__name__}). Check that it is running."
    except (ValueError, RecursionError, ParseError, httpx2.InvalidURL):
        cause = "it has no card of version 1.0 or 0.3 that offers JSON-RPC or REST. Check the URL."
    raise ConfigError(redact_error(f"Cannot use the A2A agent at {_shown(given)}: {cause}"))


async def _get_card(http: httpx2.AsyncClient, given: httpx2.URL) -> httpx2.Response:
    for path in ("",) if given.path.endswith(".json") else _CARD_PATHS:
        start, mark, query = given.raw_path.partition(b"?")
        place = start.rstrip(b"/") + path.encode() + mark + query
        response = await http.get(given.copy_with(raw_path=place))
        if response.status_code != 404:
            if response.is_error:
                raise Refused(f"it answered HTTP {response.status_code}.")
            return response
    raise ConfigError("no agent card is there. Check the URL, or give that of the card itself.")


def _aim(card: AgentCard, given: httpx2.URL, endpoint: str) -> None:
    """A card must not send the user's token, or the task, to another server."""
    kept, foreign = [], None
    for interface in card.supported_interfaces:
        if interface.protocol_binding not in _BINDINGS:
            continue
        if interface.protocol_version.startswith("0."):  # Many 0.3 servers still say 0.2.
            interface.protocol_version = "0.3"
        stated = httpx2.URL(interface.url)
        if endpoint:
            interface.url = endpoint
        elif stated.host in _OWN_NAMES or (stated.host, stated.port) == (given.host, given.port):
            own = given.copy_with(raw_path=b"/" + stated.raw_path.lstrip(b"/"))
            interface.url = str(own.copy_merge_params(given.params) if given.query else own)
        else:
            foreign = foreign or stated
            continue
        kept.append(interface)
    if foreign and not kept:
        raise ConfigError(
            f"its card names another server, {_shown(foreign)!r}. If you trust that one, pass it "
            "as endpoint=; else pass the right address."
        )
    usable = AgentCard(supported_interfaces=kept)
    card.ClearField("supported_interfaces")
    card.MergeFrom(usable)


def _shown(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}{url.path}"[:300]


def _factory(http: httpx2.AsyncClient) -> ClientFactory:
    return ClientFactory(ClientConfig(httpx_client=http, supported_protocol_bindings=_BINDINGS))


class _Http(Http):
    def __init__(self, url: str, headers: dict[str, str], limit: int = MAX_REPLY_BYTES) -> None:
        # Uncompressed, so that the limit is on what has to be held in memory.
        super().__init__(url, {**headers, "Accept-Encoding": "identity"})
        self._limit = limit

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        streaming = options.pop("stream", False)
        try:
            response = await super().send(request, stream=True, **options)
        except UNSENT as error:
            raise Refused(f"it cannot be reached: {self.trouble(error)}.") from None
        status = response.status_code
        try:
            # The SDK reads A2A's own errors from a 400 or a 404.
            if turns_away(status) and status not in (400, 404):
                raise Refused(f"{answered(status, _HINTS)}.")
            if response.headers.get("content-encoding", "identity") != "identity":
                raise TooLarge("it sent a compressed reply, though asked not to.")
            over = f"its reply is over {self._limit // 2**20} MB."
            response.stream = Limited(response.stream, self._limit, lambda: TooLarge(over))
            if not streaming:
                await response.aread()
        except BaseException:
            await response.aclose()
            raise
        return response
