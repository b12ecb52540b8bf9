"""A remote agent as a tool, for `Agent(tools=[A2A(url)])`."""

import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from urllib.parse import urlsplit
from uuid import UUID

from callwright import background
from callwright.errors import ConfigError, MissingExtra
from callwright.extras import needing
from callwright.net.addresses import is_web_address
from callwright.net.credentials import register_headers, register_settings
from callwright.remote.logs import hide_path
from callwright.tools.tool import Tool

__all__ = ["A2A"]


class A2A:
    """A remote agent as a tool.

    Reads the agent's card on first use. It holds no connection, so it needs no closing.

    Args:
        url: The agent's address, or that of its card if it ends in ".json".
        token: Sent as `Authorization: Bearer TOKEN`.
        headers: Sent with every request.
        name: The tool's name, in place of the card's.
        endpoint: Where to send tasks, in place of the address on the card.
        approval: Whether every message needs approval, and not only replies and follow-ups.
        timeout: Seconds allowed for each call, after which the remote task is cancelled.
    """

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        headers: Mapping[str, str] | None = None,
        name: str | None = None,
        endpoint: str | None = None,
        approval: bool = False,
        timeout: float = 600,
    ) -> None:
        if find_spec("a2a") is None:
            raise MissingExtra("a2a", "Using an A2A agent")
        self._url = _address("url", url)
        self._endpoint = _address("endpoint", endpoint) if endpoint else ""
        if not isinstance(token, str | None):
            raise ConfigError(f"token= takes the token as text, not {type(token).__name__}.")
        self._headers = _headers({} if headers is None else headers)
        if token:
            self._headers["Authorization"] = f"Bearer {token.strip()}"
        hide_path(self._url)
        hide_path(self._endpoint)
        register_settings([("", self._url), ("", self._endpoint)])
        register_headers(self._headers)
        for key, value in self._headers.items():
            if not (re.fullmatch(r"[\w-]+", key, re.A) and value.isascii() and value.isprintable()):
                raise ConfigError(f"The header {key!r} must be one line of ASCII. Copy it again.")
        if not isinstance(timeout, int | float) or not timeout > 0:
            raise ConfigError("timeout must be a positive number of seconds.")
        if not isinstance(approval, bool):
            raise ConfigError("approval= takes True or False.")
        self._name, self._approval, self._timeout = name, approval, timeout
        self._tools: tuple[Tool, ...] = ()

    async def list_tools(self) -> Sequence[Tool]:
        if not self._tools:
            # In a thread: the import is slow, and other runs share this loop.
            with needing("a2a", "Using an A2A agent"):
                await background.in_thread(import_module, "callwright.remote.a2a_tool")
            from callwright.remote.a2a_http import discover
            from callwright.remote.a2a_tool import make_tool

            remote = await discover(self._url, self._endpoint, self._headers)
            tool = make_tool(remote, self._name, self._approval, self._timeout)
            self._tools = self._tools or (tool,)
        return self._tools

    def __repr__(self) -> str:
        return f"<A2A {urlsplit(self._url).hostname}>"


def _headers(given: object) -> dict[str, str]:
    if not isinstance(given, Mapping) or not all(
        isinstance(name, str) and isinstance(value, str | int | float | UUID)
        for name, value in given.items()
    ):
        raise ConfigError('headers= takes names and their text, such as {"X-Team": "sales"}.')
    return {name: str(value).strip() for name, value in given.items()}


def _address(option: str, url: object) -> str:
    if isinstance(url, str) and is_web_address(url.strip()):
        return urlsplit(url.strip()).geturl()
    raise ConfigError(f"{option} must be an address such as http://127.0.0.1:8000/a2a/agent.")
