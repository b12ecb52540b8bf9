"""The client that the conformance suite runs. The server's URL is its last argument."""

import asyncio
import json
import os
import sys

from callwright.remote.mcp import MCP
from callwright.tools.context import ToolContext


def calls(tools):
    match os.environ["MCP_CONFORMANCE_SCENARIO"]:
        case "tools_call":
            return [("add_numbers", {"a": 3, "b": 5})]
        case "http-custom-headers":
            given = json.loads(os.environ["MCP_CONFORMANCE_CONTEXT"])["toolCalls"]
            return [(each["name"], each["arguments"]) for each in given]
        case "http-standard-headers":
            return [
                (name, {"uri": "file:///path/to/file%20name.txt"} if "read" in name else {})
                for name in tools
            ]
        case "json-schema-ref-no-deref" | "initialize" | "request-metadata":
            return []
    return [(name, {}) for name in tools]


async def main():
    async with MCP({"suite": {"url": sys.argv[-1].replace("localhost", "127.0.0.1")}}) as mcp:
        tools = {tool.name: tool for tool in await mcp.list_tools()}
        for name, arguments in calls(tools):
            print(await tools[name].function(ToolContext(), **arguments))


asyncio.run(main())
