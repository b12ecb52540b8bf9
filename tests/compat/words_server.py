"""An MCP server on stdio, for the comparison."""

from mcp.server import MCPServer

server = MCPServer("maths", log_level="WARNING")


@server.tool()
def add(a: int, b: int) -> str:
    """Add two numbers."""
    return f"{a} plus {b} is {a + b}"


server.run()
