"""`callwright serve` and `callwright mcp`."""

import asyncio
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from callwright.callers import Caller
from callwright.cli.loading import load_served
from callwright.cli.options import MODEL_FLAGS, AgentOptions, JournalFlag, split_commas
from callwright.cli.text import harmless
from callwright.errors import ConfigError
from callwright.extras import needing
from callwright.hosting.home import default_journal


def serve(
    *agents: str,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: list[str] | None = None,
    role: list[str] | None = None,
    allow_host: list[str] | None = None,
    webhook_host: list[str] | None = None,
    mcp_tools: list[str] | None = None,
    max_runs: int = 1000,
    journal: JournalFlag = None,
    temporal: str | None = None,
    options: AgentOptions | None = None,
) -> None:
    """Serve agents over HTTP: a page, the OpenAI API, MCP, A2A and AG-UI.

    Args:
        agents: FILE.py:NAME, or FILE.py for all its agents. Default: one made from the flags.
        host: The address to listen on. Any but loopback needs a token.
        port: 0 takes a free one.
        token: TOKEN or OWNER:TOKEN for each caller. Default: CALLWRIGHT_TOKENS.
        role: OWNER:ROLE, for a token's owner who approves others' calls.
        allow_host: A name that callers use for this server, or that of a page which may call it.
        webhook_host: A host that A2A tasks may notify. For a private one, list its address too.
        mcp_tools: Tools that MCP clients may call directly, named as for --tools.
        max_runs: How many runs may be at work at once.
        temporal: Temporal's HOST:PORT. Runs are then queued for `callwright worker`.
    """
    with needing("server", "Serving"), _for_good():
        from callwright.server import create_app, listening, signing_in

    options, tokens = options or AgentOptions(), {}
    from_environment = os.environ.get("CALLWRIGHT_TOKENS", "").strip()
    for entry in token or ([from_environment] if from_environment else []):
        for item in entry.replace("，", ",").split(","):
            name, _, secret = (part.strip() for part in item.rpartition(":"))
            if (owner := name or signing_in.owner_of(secret)) in tokens:
                raise ConfigError("A token or an owner is given twice. List each once.")
            tokens[owner] = secret
    roles = [tuple(map(str.strip, each.rsplit(":", 1))) for each in split_commas(role or [])]
    if stray := [":".join(each) for each in roles if len(each) < 2 or each[0] not in tokens]:
        raise ConfigError(f"--role {stray[0]}: write OWNER:ROLE, for an OWNER who has a token.")
    callers = {Caller(o, [r for name, r in roles if name == o]): t for o, t in tokens.items()}
    host = host.strip("[]")
    listening.check_exposure(host, tokens.values(), "set CALLWRIGHT_TOKENS")
    if temporal and not agents:
        raise ConfigError("--temporal needs the FILE.py:agent that the workers are given.")
    if agents:
        _refuse_flags(options, {"workspace"} if mcp_tools else set(), "The file sets its agent")
        served = load_served(agents, journal)
    else:
        program = options.program(*split_commas(mcp_tools or []))
        served = [options.build(journal or default_journal(program))]
    app = create_app(
        served,
        tools=AgentOptions(tools=mcp_tools or [], workspace=options.workspace).load_tools(),
        tokens=callers,
        hosts=split_commas(allow_host or []),
        webhook_hosts=split_commas(webhook_host or []),
        max_runs=max_runs,
        temporal=temporal,
    )

    def announce(url: str) -> None:
        lines = [
            f"Serving {', '.join(app.hosting.agents)} at {url}",
            f"  OpenAI  {url}/v1",
            f"  MCP     {url}/mcp",
            *(f"  A2A     {url}/a2a/{name}" for name in app.hosting.agents),
            *(f"  AG-UI   {url}/ag-ui/{name}" for name in app.hosting.agents),
        ]
        print(harmless("\n".join(lines)), flush=True)

    listening.serve(app, host, port, announce)


def mcp(*agents: str, journal: JournalFlag = None, options: AgentOptions | None = None) -> None:
    """Serve tools or agents over MCP on standard input and output.

    Args:
        agents: FILE.py:NAME, or FILE.py for all its agents. Each is a tool, beside --tools.
    """
    with needing("mcp", "The MCP server"), _for_good():
        from callwright.server.mcp import catalog, transports
    from callwright.hosting.hosting import Hosting

    options = options or AgentOptions()
    usable = {"tools", "mcp", "openapi", "workspace", *(() if agents else ("model", *MODEL_FLAGS))}
    _refuse_flags(options, usable, "This command takes its agents from files")
    if not (agents or options.tools or options.mcp or options.openapi):
        raise ConfigError("Say what to serve: FILE.py:agent, or --tools calculator,FILE.py.")
    if agents:
        host = Hosting(load_served(agents, journal))
    else:
        direct = catalog.direct_agent(options.models(), ())
        host = Hosting(direct, journal=journal or default_journal(options.program()))
    asyncio.run(transports.stdio(catalog.Catalog(host, options.load_tools())))


@contextmanager
def _for_good() -> Iterator[None]:
    """Libraries last until the end, so the collector need not walk them now, later or at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _refuse_flags(options: AgentOptions, usable: set[str], why: str) -> None:
    if unused := sorted(options.given().keys() - usable):
        flag = unused[0].replace("_", "-")
        raise ConfigError(f"{why}, so --{flag} would do nothing. Set it in Agent(...) instead.")
