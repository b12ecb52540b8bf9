"""Starting the test servers, and calling tools as the agent does."""

import asyncio
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from callwright.tools.context import ToolContext

SERVERS = Path(__file__).parents[1] / "remote/mcp/servers"


def plain(**options):
    script = str(SERVERS / "plain.py")
    return {"command": sys.executable, "args": ["-S", script, json.dumps(options, default=str)]}


def official(*args, python=sys.executable):
    return {"command": str(python), "args": [str(SERVERS / "official.py"), *map(str, args)]}


def declared(name, **fields):
    return {"name": name, "inputSchema": {"type": "object"}, **fields}


@contextmanager
def listening(entry):
    """Runs a server that prints its port, and kills it afterwards."""
    with subprocess.Popen([entry["command"], *entry["args"]], stdout=subprocess.PIPE) as process:
        try:
            process.port = int(process.stdout.readline())
            process.url = f"http://127.0.0.1:{process.port}"
            yield process
        finally:
            process.kill()


def tools(mcp):
    return {tool.name: tool for tool in asyncio.run(mcp.list_tools())}


async def acall(mcp, name, /, progress=None, **arguments):
    tool = next(tool for tool in await mcp.list_tools() if tool.name == name)
    async with asyncio.timeout(30):
        return await tool.function(ToolContext(_report=progress), **arguments)


def call(mcp, name, /, **arguments):
    return asyncio.run(acall(mcp, name, **arguments))


def running(pid):
    """A zombie has stopped, though nothing may have collected it yet."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def events(log, prefix=""):
    lines = log.read_text().splitlines() if log.exists() else []
    return [line for line in lines if line.startswith(prefix)]


def asking(*args):
    return {"command": sys.executable, "args": [str(SERVERS / "asking.py"), *map(str, args)]}
