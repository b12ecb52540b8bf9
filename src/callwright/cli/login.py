"""`callwright login` and `callwright logout`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from callwright import background
from callwright.cli.loading import load_agents
from callwright.cli.programs import split_target
from callwright.cli.text import harmless, note
from callwright.errors import ConfigError, ToolError
from callwright.remote.mcp import MCP
from callwright.run.setup import agents_within

if TYPE_CHECKING:
    from callwright.remote.mcp.server import Server


def login(config: str, /, *servers: str, owner: str = "") -> None:
    """Sign in to MCP servers, in a browser.

    Args:
        config: The JSON file of MCP servers, or the Python file of an agent that uses them.
        servers: Their names. Default: each that refuses to list its tools without a sign-in.
        owner: Sign in for the runs of this owner. Default: for runs that have none.
    """
    for server in _chosen(config, servers):
        try:
            done = background.wait(server.sign_in(owner, unasked=bool(servers)))
        except ToolError as error:
            raise ConfigError(str(error)) from None
        name = server.config.name
        note(harmless(f"Signed in to {name}." if done else f"{name} asks for no sign-in."))


def logout(config: str, /, *servers: str, owner: str = "") -> None:
    """Sign out of MCP servers.

    Args:
        config: The JSON file of MCP servers, or the Python file of an agent that uses them.
        servers: Their names. Default: all.
        owner: Sign this owner out. Default: whoever runs the program.
    """
    for server in _chosen(config, servers):
        assert server.sign_ins
        try:
            had = background.wait(server.sign_ins.forget(owner))
        except ToolError as error:
            raise ConfigError(str(error)) from None
        note(harmless(f"{'Signed out of' if had else 'Not signed in to'} {server.config.name}."))


def _chosen(config: str, names: Sequence[str]) -> "list[Server]":
    if split_target(config)[0].endswith(".py"):
        setups = (each for a in load_agents(config, ":memory:") for each in agents_within(a.setup))
        found = (source for setup in setups for source in setup.toolbox.sources)
        sources = list(dict.fromkeys(each for each in found if isinstance(each, MCP)))
    else:
        sources = [MCP(config)]
    every = (server for source in sources for server in background.wait(source.servers()))
    servers = [each for each in every if each.config.oauth and not each.config.oauth.as_program]
    known = [server.config.name for server in servers]
    if not known:
        raise ConfigError(
            f"{config} has no server to sign in to. That takes one with a URL, and with neither "
            "an Authorization header nor client credentials."
        )
    if unknown := [name for name in names if name not in known]:
        raise ConfigError(f"Cannot sign in to {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return [server for server in servers if server.config.name in (names or known)]
