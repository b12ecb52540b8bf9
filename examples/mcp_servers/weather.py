"""An MCP server on streamable HTTP. It prints its URL, and its weather is invented."""

import socket

import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

WEATHER = {"北京": "晴，气温 3°C", "上海": "小雨，气温 9°C"}

server = MCPServer("weather", log_level="WARNING")


@server.tool()
def get_weather(city: str) -> str:
    """查询城市的天气（示例数据）。城市名用中文。"""
    found = WEATHER.get(city.removesuffix("市"))
    if found is None:
        raise ToolError(f"只有这些城市的天气：{'、'.join(WEATHER)}")
    return found


listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="warning")).run([listener])
