"""The tools of MCP servers, for `Agent(tools=[MCP(config)])`."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from callwright import background
from callwright.errors import ConfigError, MissingExtra
from callwright.extras import needing
from callwright.remote.mcp.config import Config, read_config
from callwright.tools.tool import Tool

if TYPE_CHECKING:
    from callwright.remote.mcp.tools import ServerTools

__all__ = ["MCP"]


class MCP:
    """Connects on first use and stays connected, across runs, threads and event loops.

    Args:
        config: An `mcpServers` dict, with or without that key, or the path of a JSON file.
        trust: The servers whose read-only and idempotent hints are believed.
        approval: What needs approval: True for everything, or names like "crm" and "crm/delete".
            Tools that their server marks as destructive need it in any case.
        timeout: Seconds allowed for each call.
        connect_timeout: Seconds allowed for a server to start, and again to list its tools.
    """

    def __init__(
        self,
        config: Config,
        *,
        trust: Iterable[str] = (),
        approval: bool | Iterable[str] = False,
        timeout: float = 120,
        connect_timeout: float = 60,
    ) -> None:
        if find_spec("mcp") is None:
            raise MissingExtra("mcp", "Using MCP servers")
        self._configs = read_config(config)
        self._trust = _names("trust", trust, self._configs)
        if isinstance(approval, bool):
            approval = self._configs if approval else ()
        self._approval = _names("approval", approval, self._configs, or_tools=True)
        for option, seconds in (("timeout", timeout), ("connect_timeout", connect_timeout)):
            if not isinstance(seconds, int | float) or not seconds > 0:
                raise ConfigError(f"{option} must be a positive number of seconds.")
        self._timeouts = (timeout, connect_timeout)
        self._servers: list[ServerTools] | None = None
        self._tools: tuple[Tool, ...] = ()
        self._merged: list[tuple[Tool, ...]] | None = None
        self._closed = False

    async def list_tools(self) -> Sequence[Tool]:
        """Every server's tools: the same object until they change."""
        if self._closed:
            raise ConfigError("This MCP object is closed. Make a new one.")
        if self._merged is None or not all(
            server.current and server.tools is merged
            for server, merged in zip(self._servers or (), self._merged, strict=True)
        ):
            await background.hop(self._refresh())
        return self._tools

    def close(self) -> None:
        """Stops the servers that were started, and hangs up on the others."""
        self._closed = True
        if self._servers:
            closing = asyncio.run_coroutine_threadsafe(self._close(), background.loop())
            if not background.is_current():  # Where waiting would block the closing itself.
                closing.result()

    async def aclose(self) -> None:
        self._closed = True
        if self._servers:
            closing = asyncio.run_coroutine_threadsafe(self._close(), background.loop())
            await asyncio.shield(asyncio.wrap_future(closing))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    def __repr__(self) -> str:
        return f"<MCP {', '.join(self._configs)}>"

    async def _refresh(self) -> None:
        if self._servers is None:
            # In a thread: the import takes a second, and other runs share this loop.
            with needing("mcp", "Using MCP servers"):
                await background.in_thread(import_module, "callwright.remote.mcp.tools")
            self._servers = self._servers or self._make_servers()
        if self._closed:
            raise ConfigError("This MCP object is closed. Make a new one.")
        refreshes = [server.refresh() for server in self._servers]
        failures = [f for f in await asyncio.gather(*refreshes, return_exceptions=True) if f]
        for failure in failures:
            if not isinstance(failure, ConfigError):
                raise failure
        if failures:
            raise ConfigError("\n".join(map(str, failures)))
        each = [server.tools for server in self._servers]
        if each != self._merged:
            self._tools = tuple(tool for tools in each for tool in tools)
        self._merged = each

    def _make_servers(self) -> "list[ServerTools]":
        from callwright.remote.mcp.tools import Policy, ServerTools

        servers = []
        for name, config in self._configs.items():
            if config is not None:
                named = self._approval.difference(self._configs)
                tools = frozenset(n[len(name) + 1 :] for n in named if n.rpartition("/")[0] == name)
                policy = Policy(name in self._trust, name in self._approval, tools, *self._timeouts)
                servers.append(ServerTools(config, policy))
        return servers

    async def _close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._servers or ()))


def _names(
    option: str, given: Iterable[str], servers: Collection[str], *, or_tools: bool = False
) -> frozenset[str]:
    if not isinstance(given, Iterable):
        raise ConfigError(f"{option} takes a list of server names.")
    names = frozenset([given] if isinstance(given, str) else given)
    for name in names:
        if name not in servers and not (or_tools and name.rpartition("/")[0] in servers):
            hint = ' Name one tool as "server/tool".' if or_tools else ""
            raise ConfigError(
                f"{option} names '{name}', but the MCP servers are: {', '.join(servers)}.{hint}"
            )
    return names
