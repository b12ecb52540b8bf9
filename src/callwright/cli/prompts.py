"""`/prompt` in a chat: the prompts of the agent's MCP servers."""

import shlex

from callwright.agent import Agent
from callwright.cli.text import harmless, note
from callwright.errors import ConfigError
from callwright.remote.mcp import MCP
from callwright.remote.mcp.prompts import Messages, choose


def read_prompt(agent: Agent, typed: str, owner: str) -> Messages:
    """With nothing typed, it lists them and gives no messages."""
    sources = [each for each in agent.setup.toolbox.sources if isinstance(each, MCP)]
    listed = [(source, each) for source in sources for each in source.prompts(owner=owner)]
    try:
        name, *words = shlex.split(typed.replace("\\", "\\\\")) or [""]
        arguments = dict(word.split("=", 1) for word in words)
    except ValueError:
        raise ConfigError('Write /prompt NAME KEY=VALUE, or KEY="several words".') from None
    if not name:
        for _, each in listed:
            takes = (f"{a}=..." if a in each.required else f"[{a}=...]" for a in each.arguments)
            usage = " ".join([f"{each.server}/{each.name}", *takes])
            note(harmless(" ".join(f"{usage}  {each.description}".splitlines())))
        if not listed:
            note("No server has a prompt.")
        return []
    chosen = choose([each for _, each in listed], name, arguments)
    source = next(source for source, each in listed if each is chosen)
    return source.prompt(f"{chosen.server}/{chosen.name}", arguments, owner=owner)
