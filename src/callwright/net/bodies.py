"""Reads a reply's body, without trusting it to end."""

import json
from typing import TYPE_CHECKING, Any

from callwright.errors import ToolError

if TYPE_CHECKING:
    from aiohttp import ClientResponse


async def start_of(response: "ClientResponse", size: int) -> bytes:
    """The body, or as soon as over `size` bytes of it have come, those."""
    body = bytearray()
    while len(body) <= size and (chunk := await response.content.readany()):
        body += chunk
    return bytes(body)


async def whole(response: "ClientResponse", size: int) -> bytes:
    """The body, refused as soon as it passes `size` bytes after decompression."""
    if (response.content_length or 0) > size or len(body := await start_of(response, size)) > size:
        raise ToolError(f"The reply from {response.url.host} is over {size:,} bytes.")
    return body


def as_json(body: bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None
