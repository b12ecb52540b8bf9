"""What MCP callers can call. Every call is a run, and so has a record, approval and a limit."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from callwright.agent import Agent
from callwright.errors import ConfigError, ToolError
from callwright.hosting.hosting import Hosting
from callwright.messages import to_json
from callwright.run.run import Run
from callwright.tools.tool import Tool
from callwright.tools.toolbox import working_for

# The agent under which the journal lists direct calls to tools.
DIRECT = "mcp-tools"


def direct_agent(models: Any, tools: Iterable[Any]) -> Agent:
    """Its model is asked only by tools that use one."""
    return Agent(models, tools=tools, name=DIRECT, strategy=_call_once)


async def _call_once(run: Run) -> None:
    call = run.part.ledger.state.start.meta
    with suppress(ToolError):  # The caller reads the call's own event.
        await run.call(call["tool"], **call["arguments"])
        return
    await run.stop("tool_error", "")


class Catalog:
    def __init__(self, host: Hosting, tools: Iterable[Any]) -> None:
        self.host = host
        self.agents = {
            name: agent.as_tool() for name, agent in host.agents.items() if name != DIRECT
        }
        first = next(iter(host.setups.values()))
        agent = direct_agent(first.models, tools)
        # A host of its own, which never hands a call to a cluster.
        context = first.find_context and first.find_context.function
        self.direct = Hosting(agent, journal=host.journal, max_runs=host.max_runs, context=context)
        self._toolbox = agent.setup.toolbox
        if shared := self.agents.keys() & self._toolbox.latest.by_name.keys():
            raise ConfigError(f"An agent and a tool are both named {min(shared)!r}. Rename one.")

    async def tools(self, owner: str) -> dict[str, Tool]:
        toolbox = self._toolbox
        if any(tool.when for tool in toolbox.latest.by_name.values()):
            toolbox = (await self.direct.setup(DIRECT).for_run(owner)).toolbox
        with working_for(owner):
            return (await toolbox.current()).by_name | self.agents

    def runner(self, name: str) -> tuple[Hosting, str]:
        """The host and the agent that carry out calls to `name`."""
        return (self.host, name) if name in self.agents else (self.direct, DIRECT)

    async def start(self, name: str, arguments: dict[str, Any], owner: str) -> str:
        if name in self.agents:
            task = self.agents[name].signature.validator.check(arguments)[0]["task"]
            return await self.host.start(name, task, owner)
        title = f"{name} {to_json(arguments)[:200]}"
        meta = {"served": False, "tool": name, "arguments": arguments}
        return await self.direct.start(DIRECT, title, owner, meta=meta)
