"""Fetches addresses chosen by a model or a caller, without reaching into private networks.

The check sits where each socket is made, so it sees the very address about to be connected to:
after DNS, on every redirect, and with no second look-up that could answer differently.
"""

import ipaddress
import socket
from collections.abc import Collection, Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from typing import Any, NamedTuple

import aiohttp
from yarl import URL

from callwright.errors import ConfigError, ToolError
from callwright.net import bodies, failures, pool
from callwright.net.addresses import is_web_address

MAX_REDIRECTS = 10

Network = IPv4Network | IPv6Network

_EVERYWHERE = ("0.0.0.0/0", "::/0")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# `is_global` passes these on some or all Python versions. The second is Azure's host agent.
_ALSO_PRIVATE = (IPv4Network("192.0.0.0/24"), IPv4Network("168.63.129.16/32"))
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Callwright)",
    "Accept": "text/html,text/*;q=0.9,*/*;q=0.8",
}


class Blocked(ToolError):
    """The address is private and was not allowed."""


class Fetched(NamedTuple):
    body: bytes
    # Lower case, such as "image/png". Text keeps a declared charset: "text/html; charset=gbk".
    mime: str
    url: str


def networks(allow_private: bool | Iterable[str]) -> tuple[Network, ...]:
    """What `allow_private` stands for: everything, nothing, or the listed addresses and ranges."""
    if isinstance(allow_private, bool):
        allow_private = _EVERYWHERE if allow_private else ()
    try:
        return tuple(ipaddress.ip_network(entry, strict=False) for entry in allow_private)
    except ValueError as error:
        raise ConfigError(f"{error}. List allowed addresses like 10.0.0.0/8 or ::1.") from None


def is_allowed(address: str, allowed: Iterable[Network] = ()) -> bool:
    """Whether an IP address is on the public internet or inside one of the `allowed` networks."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, IPv6Address):
        ip = _carried_ipv4(ip) or ip
    if any(ip in network for network in allowed):
        return True
    if isinstance(ip, IPv6Address):
        return ip.is_global and ip in _GLOBAL_UNICAST
    return ip.is_global and not ip.is_multicast and not any(ip in n for n in _ALSO_PRIVATE)


def _carried_ipv4(ip: IPv6Address) -> IPv4Address | None:
    return IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour


async def fetch(
    url: str,
    *,
    allow_private: bool | Iterable[str] = False,
    max_bytes: int = 10 * 2**20,
    timeout: float = 30,
) -> Fetched:
    """GET `url`. Every failure is a ToolError; `timeout` covers redirects and the whole body."""
    target, allowed = _web_address(url), networks(allow_private)
    with await pool.claim("tool"):
        return await _get(target, allowed, max_bytes, timeout)


def connector(allowed: Collection[Network], verdicts: dict[str, bool]) -> aiohttp.TCPConnector:
    """Connects only to public and `allowed` addresses, and notes whether each one passed."""

    def open_socket(candidate: tuple[Any, ...]) -> socket.socket:
        family, kind, protocol, _, (address, *_) = candidate
        if not verdicts.setdefault(address, is_allowed(address, allowed)):
            raise PermissionError(address)  # An OSError, so the host's other addresses are tried.
        return socket.socket(family, kind, protocol)

    return aiohttp.TCPConnector(socket_factory=open_socket)


async def _get(
    target: URL, allowed: tuple[Network, ...], max_bytes: int, timeout: float
) -> Fetched:
    verdicts: dict[str, bool] = {}
    # No proxy from the environment: it would connect on our behalf, out of the guard's sight.
    guarded = connector(allowed, verdicts)
    limit = aiohttp.ClientTimeout(total=timeout)
    try:
        async with (
            aiohttp.ClientSession(connector=guarded, headers=_HEADERS, timeout=limit) as session,
            session.get(target, max_redirects=MAX_REDIRECTS + 1) as response,
        ):
            if response.status >= 300:
                raise ToolError(f"{response.url.host} answered HTTP {response.status}.")
            body = await bodies.whole(response, max_bytes)
            return Fetched(body, _mime(response), str(response.url))
    except TimeoutError:
        raise ToolError(f"{target.host} did not finish within {timeout:g} seconds.") from None
    except aiohttp.TooManyRedirects:
        raise ToolError(f"{target.host} redirected over {MAX_REDIRECTS} times.") from None
    except aiohttp.RedirectClientError:
        raise ToolError(f"{target.host} redirected to something that is no web address.") from None
    except (aiohttp.ClientError, ValueError) as error:
        refused = [address for address, passed in verdicts.items() if not passed]
        if refused and isinstance(error, aiohttp.ClientConnectorError):
            raise Blocked(
                f"Refused: {error.host} is at {refused[-1]}, a private or local address."
            ) from None
        raise ToolError(f"Could not fetch from {target.host}: {failures.cause(error)}.") from None


def _web_address(text: str) -> URL:
    with suppress(ValueError):
        if is_web_address(text):
            return URL(text)
    raise ToolError(f"{text[:100]!r} is not a web address. Give one like https://example.com/.")


def _mime(response: aiohttp.ClientResponse) -> str:
    kind = response.content_type.lower()
    if response.charset and (kind.startswith("text/") or kind.endswith(("xml", "json"))):
        return f"{kind}; charset={response.charset.lower()}"
    return kind
