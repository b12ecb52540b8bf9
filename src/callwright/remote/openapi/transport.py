"""Sends a request: a write at most once, and nothing to another origin.

As in net/route.py, the query and the headers are added in a middleware, below what tracing records.
"""

import asyncio
import re
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import TYPE_CHECKING

from yarl import URL

from callwright.errors import ConfigError, ModelError, OutcomeUnknown, ToolError
from callwright.net import bodies

if TYPE_CHECKING:
    from aiohttp import ClientHandlerType, ClientRequest, ClientResponse

READS = ("GET", "HEAD", "OPTIONS")
MAX_REPLY_BYTES = 32 * 2**20
MAY_HAVE_ACTED = "It may have taken effect, so check before you send it again."
_MAX_REDIRECTS = 5
_SIGN_IN = (
    r"(?i)/((to|user|sso)[-_]?)?((log|sign)[-_]?[io]n|sso|auth|authorize)(/index)?(\.\w+)?/?(;.*)?$"
    r"|/oauth2/authorization/"
)


@dataclass
class Request:
    method: str
    url: URL
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    body: bytes | None = None
    # Credentials for the query, which a redirect within the origin keeps.
    keys: dict[str, str] = field(default_factory=dict, repr=False)


@dataclass
class Reply:
    status: int
    headers: Mapping[str, str]
    media_type: str
    charset: str | None
    moved_to: URL | None = None
    body: bytes = b""
    # Why a write's body could not be read. Its status still says what happened.
    unread: str = ""


def origin_of(url: URL | str) -> str:
    url = URL(url)
    return f"{url.scheme}://{url.host_port_subcomponent}"


def is_sign_in(url: URL | None) -> bool:
    return url is not None and any(re.search(_SIGN_IN, part) for part in (url.path, url.fragment))


async def send(request: Request, seconds: float, max_bytes: int = MAX_REPLY_BYTES) -> Reply:
    for _ in range(_MAX_REDIRECTS + 1):
        reply = await _send_once(request, seconds, max_bytes)
        # Only these two say that a write was not carried out, and is to be sent as it is.
        repeats = reply.status in (307, 308)
        # A sign-in page would answer it with 200.
        repeats &= is_sign_in(request.url) or not is_sign_in(reply.moved_to)
        repeats |= request.method in READS
        if not (repeats and reply.moved_to and origin_of(reply.moved_to) == origin_of(request.url)):
            return reply
        request = replace(request, url=reply.moved_to.with_user(None).with_fragment(None))
    raise ToolError(f"The request was redirected over {_MAX_REDIRECTS} times.")


async def _send_once(request: Request, seconds: float, max_bytes: int) -> Reply:
    import aiohttp

    from callwright.net import failures, pool, proxies

    url, reads, reply = request.url, request.method in READS, None
    never_left = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, *failures.AT_PROXY)
    if keys := {name: key for name, key in request.keys.items() if url.query.get(name) != key}:
        query = filter(None, [url.raw_query_string, URL.build(query=keys).raw_query_string])
        url = URL(f"{url.with_query(None)}?{'&'.join(query)}", encoded=True)

    def failure(error: Exception) -> ToolError:
        if reads or isinstance(error, never_left):
            return ToolError(str(failures.explain(error, url, proxy)))
        return OutcomeUnknown(
            f"{url.host} gave no answer: {failures.cause(error)}. {MAY_HAVE_ACTED}"
        )

    async def below(outgoing: "ClientRequest", handler: "ClientHandlerType") -> "ClientResponse":
        outgoing.url = url
        outgoing.headers.update(request.headers)
        try:
            if reads:
                return await shared.send(outgoing, handler, pool.Use(claim, (url.host, url.port)))
            return await handler(outgoing)
        except (aiohttp.ClientError, OSError) as error:
            raise failure(error) from None  # Also keeps aiohttp from repeating a PUT or a DELETE.

    try:
        async with AsyncExitStack() as stack:
            proxy, shared = proxies.for_aiohttp(str(url)), await pool.current()
            claim = stack.enter_context(await pool.claim("tool"))
            await stack.enter_async_context(asyncio.timeout(seconds))
            # A write gets a new connection: a kept one that had died would leave it in doubt.
            session = aiohttp.ClientSession(
                connector=shared if reads else None,
                connector_owner=not reads,
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(connect=min(15, seconds / 2)),
                skip_auto_headers=["Content-Type"],
                middlewares=(below,),
            )
            await stack.enter_async_context(session)
            sending = session.request(
                request.method,
                url.with_query(None),
                data=BytesIO(request.body) if request.body else None,
                proxy=proxy,
                allow_redirects=False,
            )
            response = await stack.enter_async_context(sending)
            reply = Reply(
                response.status, response.headers, response.content_type, response.charset
            )
            if reply.status in (301, 302, 303, 307, 308):
                with suppress(KeyError, ValueError):
                    reply.moved_to = request.url.join(URL(response.headers["Location"]))
            if request.method != "HEAD":
                reply.body = await bodies.whole(response, max_bytes)
            return reply
    except (ConfigError, ModelError) as error:
        raise ToolError(str(error)) from None
    except (aiohttp.ClientError, OSError, ToolError) as error:
        if reply and not reads:
            why = str(error) if isinstance(error, ToolError) else failures.cause(error)
            return replace(reply, unread=why)
        raise error if isinstance(error, ToolError) else failure(error) from None
