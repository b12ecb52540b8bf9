"""An MCP server on stdio, written with the official SDK."""

from mcp.server import MCPServer

server = MCPServer("arithmetic", log_level="WARNING")


@server.tool()
def add(a: float, b: float) -> float:
    """两数相加。"""
    return a + b


@server.tool()
def multiply(a: float, b: float) -> float:
    """两数相乘。"""
    return a * b


server.run()
