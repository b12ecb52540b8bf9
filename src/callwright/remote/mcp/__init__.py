"""The tools of MCP servers, for `Agent(tools=[MCP(config)])`."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

from callwright import background
from callwright.errors import ConfigError, MissingExtra
from callwright.extras import needing
from callwright.remote.mcp.config import Config, read_config
from callwright.remote.mcp.prompts import Messages, Prompt, choose
from callwright.tools.context import run_owner
from callwright.tools.tool import Tool
from callwright.tools.toolbox import Derived, Personal

if TYPE_CHECKING:
    from callwright.remote.mcp.server import Server

__all__ = ["MCP"]

_CLOSED = "This MCP object is closed. Make a new one."


class MCP:
    """The tools and prompts of MCP servers.

    Connects on first use and stays connected, across runs, threads and event loops.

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
        self._servers: list[Server] | None = None
        self._joined: Derived[Sequence[Tool]] = Derived(_join)
        self._closed = False

    async def list_tools(self) -> Sequence[Tool]:
        """Every server's tools, as the run's owner has them: the same object until they change."""
        if self._closed:
            raise ConfigError(_CLOSED)
        each = [tools for server in self._servers or () if (tools := server.settled) is not None]
        if self._servers is None or len(each) < len(self._servers):
            each = await background.hop(self._refresh(run_owner.get()))
        return self._joined.of(each)

    def prompts(self, *, owner: str | None = None) -> list[Prompt]:
        """Every server's prompts. `owner` is whose sign-in to use."""
        return background.wait(self.aprompts(owner=owner))

    async def aprompts(self, *, owner: str | None = None) -> list[Prompt]:
        return await background.hop(self._prompts(_or_current(owner)))

    def prompt(
        self, name: str, arguments: Mapping[str, Any] | None = None, *, owner: str | None = None
    ) -> Messages:
        """Messages for `agent.run`. `name` is "server/prompt" or, if that is clear, "prompt"."""
        return background.wait(self.aprompt(name, arguments, owner=owner))

    async def aprompt(
        self, name: str, arguments: Mapping[str, Any] | None = None, *, owner: str | None = None
    ) -> Messages:
        return await background.hop(self._prompt(_or_current(owner), name, dict(arguments or {})))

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

    async def servers(self) -> "list[Server]":
        """For Callwright's own servers and commands, on the background loop. Nothing connects."""
        if self._servers is None:
            # In a thread: the import takes a second, and other runs share this loop.
            with needing("mcp", "Using MCP servers"):
                await background.in_thread(import_module, "callwright.remote.mcp.server")
            self._servers = self._servers or self._make_servers()
        if self._closed:
            raise ConfigError(_CLOSED)
        return self._servers

    async def _refresh(self, owner: str) -> list[tuple[Tool, ...]]:
        listings = [server.tools(owner) for server in await self.servers()]
        each = await asyncio.gather(*listings, return_exceptions=True)
        failures = [failure for failure in each if isinstance(failure, BaseException)]
        for failure in failures:
            if not isinstance(failure, ConfigError):
                raise failure
        if failures:
            raise ConfigError("\n".join(map(str, failures)))
        return [tools for tools in each if isinstance(tools, tuple)]

    async def _prompts(self, owner: str) -> list[Prompt]:
        each = await asyncio.gather(*(server.prompts(owner) for server in await self.servers()))
        return [prompt for prompts in each for prompt in prompts]

    async def _prompt(self, owner: str, name: str, arguments: dict[str, Any]) -> Messages:
        prompt = choose(await self._prompts(owner), name, arguments)
        server = next(each for each in await self.servers() if each.config.name == prompt.server)
        return await server.prompt(owner, prompt.name, arguments)

    def _make_servers(self) -> "list[Server]":
        from callwright.remote.mcp.server import Server
        from callwright.remote.mcp.tools import Policy

        servers = []
        for name, config in self._configs.items():
            if config is not None:
                named = self._approval.difference(self._configs)
                tools = frozenset(n[len(name) + 1 :] for n in named if n.rpartition("/")[0] == name)
                policy = Policy(name in self._trust, name in self._approval, tools, *self._timeouts)
                servers.append(Server(config, policy))
        return servers

    async def _close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._servers or ()))


def _or_current(owner: str | None) -> str:
    return run_owner.get() if owner is None else owner


def _join(each: Sequence[Sequence[Tool]]) -> Sequence[Tool]:
    kind = Personal if any(isinstance(tools, Personal) for tools in each) else tuple
    return kind(tool for tools in each for tool in tools)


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
