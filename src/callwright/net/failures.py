"""Why a request failed, in words. aiohttp's own messages can quote the URL, and with it a key."""

import errno
import os

import aiohttp
from yarl import URL

from callwright.errors import ModelError, RequestError, ServiceError
from callwright.net import sockets

AT_PROXY = (aiohttp.ClientProxyConnectionError, aiohttp.ClientHttpProxyError)
_SELF_EXPLAINED = (errno.ECONNREFUSED, errno.ECONNRESET, errno.ENETUNREACH, errno.EHOSTUNREACH)


def cause(error: Exception) -> str:
    if shortage := sockets.shortage(error):
        return shortage
    match error:
        case TimeoutError():
            return "it did not answer in time"
        case aiohttp.ClientConnectorDNSError():
            return "the host name was not found"
        case aiohttp.ClientSSLError():
            return "its TLS certificate or handshake was not valid"
        case aiohttp.ClientHttpProxyError():
            return f"HTTP {error.status}"
        case aiohttp.ServerDisconnectedError():
            return "the server closed the connection"
        case OSError(errno=int(number)) if number in _SELF_EXPLAINED:
            return os.strerror(number).lower()
        case aiohttp.ClientConnectorError():
            return "no connection could be made"
        case ValueError() | aiohttp.RedirectClientError():
            return "the address is not valid"
    return "the reply was cut off or damaged"


def explain(error: Exception, url: URL, proxy: URL | None) -> ModelError:
    """With what to do about it. Only a ServiceError may pass by itself."""
    server, why = f"{url.host}:{url.port}", cause(error)
    if sockets.shortage(error):
        return ServiceError(f"No connection to {server} could be opened: {why}.")
    if isinstance(error, aiohttp.ClientSSLError):
        return RequestError(
            f"TLS to {url.host} failed: {error.__cause__ or error}. "
            "Check the address, or name your CA bundle in SSL_CERT_FILE."
        )
    if proxy and isinstance(error, AT_PROXY):
        kind = RequestError if getattr(error, "status", 0) == 407 else ServiceError
        return kind(
            f"The proxy {proxy.host}:{proxy.port} did not connect to {server} ({why}). Check its "
            f"address and login in {url.scheme.upper()}_PROXY, or list {url.host} in NO_PROXY."
        )
    return ServiceError(
        f"The connection to {server} failed ({why}). Check the base URL, the network and any proxy."
    )
